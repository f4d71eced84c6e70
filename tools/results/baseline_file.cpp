#include <fmt/format.h>
#include <fmt/ranges.h>

#include "baseline.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {

CLQ_DEFINE_JSON(ExpectedCase) {
  field.required("status", value.status);
  field.required("impact", value.impact);
  field.optional("flaky", value.flaky);
}

CLQ_DEFINE_JSON(Expectation) {
  field.required("status", value.status);
  field.optional("flaky", value.flaky);
  field.optional("reason", value.reason);
  field.optional("workaround", value.workaround);
  field.optional("cases", value.cases);
}

CLQ_DEFINE_JSON(BaselineEntry) {
  fields_of_Expectation(field, value.usual);
  field.optional("instruction_sets", value.instruction_sets);
}

namespace {

namespace fs = std::filesystem;

constexpr size_t max_baseline_bytes = 4 << 20;
constexpr int max_baseline_depth = 8;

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
    std::map<std::string, BaselineEntry> probes;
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

}  // namespace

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

std::vector<Baseline> read_baselines(const fs::path& path) {
  if (!fs::is_directory(path)) return {read_baseline(path)};
  std::vector<Baseline> baselines;
  for (const auto& file : files_in(path, ".json")) baselines.push_back(read_baseline(file));
  return baselines;
}

}  // namespace clq
