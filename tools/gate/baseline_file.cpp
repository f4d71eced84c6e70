#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "baseline.hpp"
#include "driver_identity.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {

CLQ_DEFINE_JSON(Expectation) {
  field.required("status", value.status);
  field.optional("flaky", value.flaky);
  field.optional("reason", value.reason);
}

namespace {

namespace fs = std::filesystem;

constexpr size_t max_baseline_bytes = 4 << 20;
constexpr int max_baseline_depth = 8;
constexpr size_t max_reason_bytes = 400;

Baseline read_baseline(const fs::path& file) {
  const auto refusal = [&](std::string_view cause) {
    return InputError(fmt::format("{} is not a baseline: {}", file.string(), cause));
  };
  const auto within_depth = [&](int depth, Json::parse_event_t, const Json&) {
    if (depth > max_baseline_depth) throw refusal(fmt::format("it nests deeper than {} levels", max_baseline_depth));
    return true;
  };
  try {
    const Json json = Json::parse(read_file(file, max_baseline_bytes), within_depth);
    FieldReader field(json);
    int format = 0;
    field.required("format", format);
    if (format != baseline_format) {
      throw InputError(
          fmt::format("{} has format {}, and this clquirks reads format {}", file.string(), format, baseline_format));
    }
    if (json.contains("results")) throw refusal("it is a matrix; `clquirks baseline` makes baselines from one");
    Baseline baseline{file};
    std::map<std::string, Expectation> probes;
    field.required("device", baseline.device);
    field.required("probes", probes);
    for (const auto& [id, expectation] : probes) baseline.probes[{id}] = expectation;
    return baseline;
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw refusal(shorten(message.substr(message.find(']') + 2), 200));
  } catch (const ShapeError& error) {
    throw refusal(error.what());
  }
}

// One probe a line, so that a change reads well in a review.
std::string baseline_text(const Baseline& baseline) {
  std::vector<std::string> lines;
  lines.reserve(baseline.probes.size());
  for (const auto& [id, expectation] : baseline.probes) {
    // People write reasons in their own language, so these are not escaped to ASCII.
    const std::string entry = Json(expectation).dump(-1, ' ', false, Json::error_handler_t::replace);
    lines.push_back(fmt::format("    {}: {}", json_text(id), entry));
  }
  return fmt::format("{{\n  \"format\": {},\n  \"device\": {},\n  \"probes\": {{\n{}\n  }}\n}}\n", baseline_format,
                     json_text(baseline.device), fmt::join(lines, ",\n"));
}

std::string file_name_for(const Device& device) {
  constexpr size_t max_name = 120;
  const DriverIdentity identity = identify(device);
  const bool says_release = contains_any_case(device.driver_version, identity.version.text);
  const std::string release = says_release ? device.driver_version : identity.version.text;
  const std::string family = contains_any_case(release, identity.family.text) ? "" : identity.family.text;
  const std::string name = fmt::format("{} {} {} {}", device.emulated ? "emulated" : "", family, release,
                                       is_cpu(device) ? "" : identity.model);
  return slug(name).substr(0, max_name) + ".json";
}

// Only what `identify` and `is_cpu` read, so that an update from another machine changes little.
Device essentials_of(Device device) {
  std::erase_if(device.info, [](const auto& answer) {
    return answer.first != "CL_DEVICE_TYPE" && answer.first != "CL_DEVICE_VERSION";
  });
  device.instruction_set.clear();
  device.settings.clear();
  return device;
}

std::string reason_for(const Result& result, const std::vector<Probe>& probes) {
  if (result.status == Status::pass) return "";
  const std::string observed = shorten(one_line(result.detail), max_reason_bytes);
  const auto probe = std::find_if(probes.begin(), probes.end(), [&](auto& p) { return p.id == result.probe; });
  return is_finding(result.status) && probe != probes.end() ? fmt::format("{} Here: {}", probe->rule, observed)
                                                            : observed;
}

// Identical devices, or merged runs, may disagree. A finding then stands, as a flaky one.
void observe(std::map<ProbeId, Expectation>& observed, const Result& result, const std::string& reason) {
  // Whether a run meets a finding of the device depends on which probes share a process.
  const bool flaky = result.flaky || !result.sequence.empty();
  const auto [seen, is_first] = observed.try_emplace(result.probe, Expectation{result.status, flaky, reason});
  Expectation& expectation = seen->second;
  if (is_first || expectation.status == result.status) {
    expectation.flaky |= flaky;
  } else {
    if (!is_finding(expectation.status) && result.status != Status::pass) expectation = {result.status, true, reason};
    expectation.flaky = true;
  }
}

}  // namespace

std::vector<Baseline> read_baselines(const fs::path& path) {
  if (!fs::is_directory(path)) return {read_baseline(path)};
  std::vector<Baseline> baselines;
  for (const auto& file : files_in(path, ".json")) baselines.push_back(read_baseline(file));
  return baselines;
}

std::vector<fs::path> update_baselines(const Matrix& matrix, const fs::path& folder) {
  for (const auto& run : matrix.runs) {
    if (!run.complete) throw InputError("the matrix is incomplete; finish it with `clquirks run --resume` first");
  }
  if (matrix.devices.empty()) throw InputError("the matrix has no device to make a baseline for");
  make_folder(folder);
  const std::vector<Baseline> existing = read_baselines(folder);

  std::map<fs::path, Baseline> observed;
  std::map<DeviceId, Baseline*> of_device;
  for (const auto& device : matrix.devices) {
    const Baseline* nearest = baseline_for(device, existing);
    const bool same_driver = nearest && nearest->device.driver_version == device.driver_version &&
                             identify(nearest->device).version.text == identify(device).version.text;
    const fs::path file = same_driver ? nearest->file : folder / file_name_for(device);
    const Baseline fresh{file, same_driver ? nearest->device : essentials_of(device)};
    of_device[device.id] = &observed.try_emplace(file, fresh).first->second;
  }
  for (const auto& result : matrix.results) {
    observe(of_device.at(result.device)->probes, result, reason_for(result, matrix.probes));
  }

  std::vector<FileContents> files;
  std::vector<fs::path> written;
  for (auto& [file, baseline] : observed) {
    if (const Baseline* earlier = baseline_for(baseline.device, existing)) {
      for (const auto& [id, expected] : earlier->probes) {
        Expectation& now = baseline.probes.try_emplace(id, expected).first->second;
        if (now.status == expected.status || (expected.flaky && now.status == Status::pass)) {
          now = {expected.status, now.flaky || expected.flaky, expected.reason.empty() ? now.reason : expected.reason};
        }
      }
    }
    files.push_back({file, baseline_text(baseline)});
    written.push_back(file);
  }
  replace_files(files);
  return written;
}

}  // namespace clq
