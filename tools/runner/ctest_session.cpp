#include "ctest_session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>

#include "driver_identity.hpp"
#include "environment.hpp"
#include "files.hpp"
#include "matrix_file.hpp"
#include "model_json.hpp"
#include "protocol_json.hpp"
#include "system.hpp"
#include "text.hpp"

namespace clq {

CLQ_DEFINE_JSON(Target) {
  field.required("device", value.device);
  field.required("driver", value.driver.name);
  field.required("library", value.driver.library);
  field.required("index", value.index);
  field.required("real_driver", value.real_driver);
}

CLQ_DEFINE_JSON(Session) {
  field.required("targets", value.targets);
  field.optional("baselines", value.baselines);
  field.required("unusable", value.unusable);
  field.required("unfinished_sweeps", value.unfinished_sweeps);
}

CLQ_DEFINE_JSON(CellVerdict) {
  field.required("code", value.code);
  field.required("text", value.text);
}

namespace {

namespace fs = std::filesystem;

std::vector<std::string> list_variable(const char* name) {
  const std::string text = replace_all(variable(name), {&this_system.list_separator, 1}, ";");
  std::vector<std::string> items;
  for (const auto item : split(text, ';')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

// The colon of `gpu:TEXT` separates nothing.
std::vector<std::string> requirements_variable() {
  const std::string text = variable("CLQUIRKS_REQUIRE");
  std::vector<std::string> items;
  for (const auto group : split(text, ';')) {
    bool after_gpu = false;
    for (const auto piece : split(group, ':')) {
      const std::string item(trim(piece)), word = lower_case(item);
      if (after_gpu && !word.empty() && word != "cpu" && word != "gpu") {
        items.back() += ":" + item;
      } else if (!item.empty()) {
        items.push_back(item);
      }
      after_gpu = word == "gpu";
    }
  }
  return items;
}

// ctest changes folder before it starts a test, but a relative path was meant from where its user stands.
fs::path from_callers_folder(const fs::path& path) { return fs::absolute(variable("PWD") / path); }

// An installed tree may be read-only.
fs::path usual_out() {
  if (is_writable(".")) return fs::absolute("clquirks-out");
  fs::path folder = fs::temp_directory_path() / fmt::format("clquirks-out-{}", user_tag());
  make_private_folder(folder);
  return folder;
}

// Only plain words may enter a test's name.
std::string test_name_of(const Device& device) {
  constexpr size_t max_model = 40;
  const DriverIdentity identity = identify(device);
  const std::string model = is_cpu(device) ? "" : identity.model.substr(0, max_model);
  return slug(fmt::format("{} {} {}", device.emulated ? "emulated" : "", identity.family.text, model));
}

// The id of a launch has the slashes of its path.
std::string file_name_of(const ProbeId& probe) { return replace_all(probe.text, "/", "%"); }

template <class Record>
Record read_record(const fs::path& file) {
  return Json::parse(read_file(file, max_matrix_bytes));
}

}  // namespace

RunOptions options_from_environment(const fs::path& usual_baselines) {
  RunOptions options{.devices = list_variable("CLQUIRKS_DEVICE"),
                     .required = requirements_variable(),
                     .is_test = true,
                     .label = variable("CLQUIRKS_LABEL")};
  if (const std::string impact = variable("CLQUIRKS_FAIL_ON"); !impact.empty()) {
    options.fail_on = parse_enum<Impact>(impact);
    if (!options.fail_on) {
      throw InputError(fmt::format("CLQUIRKS_FAIL_ON takes one of {}, not '{}'", fmt::join(spellings(Impact{}), ", "),
                                   one_line(impact)));
    }
  }
  for (const auto& driver : list_variable("CLQUIRKS_DRIVER")) {
    options.drivers.push_back(fs::exists(from_callers_folder(driver)) ? from_callers_folder(driver).string() : driver);
  }
  for (const auto& path : list_variable("CLQUIRKS_KERNELS")) options.kernels.push_back(from_callers_folder(path));
  const std::string baselines = variable("CLQUIRKS_BASELINE"), out = variable("CLQUIRKS_OUT");
  if (baselines.empty()) {
    if (fs::exists(usual_baselines)) options.baseline = fs::canonical(usual_baselines);
  } else if (baselines != "none") {
    options.baseline = from_callers_folder(baselines);
  }
  options.out = out.empty() ? usual_out() : from_callers_folder(out);
  return options;
}

NamedTargets named_for_tests(const std::vector<Target>& targets) {
  std::map<std::string, std::vector<Target>> alike;
  for (const Target& target : targets) alike[test_name_of(target.device)].push_back(target);
  NamedTargets named;
  for (const auto& [name, group] : alike) {
    for (int ordinal = 0; const Target& target : group) {
      named[group.size() == 1 ? name : fmt::format("{}-{}", name, ++ordinal)] = target;
    }
  }
  return named;
}

// Suites.cmake sets the variable anew for each start of ctest.
SessionFiles::SessionFiles(const fs::path& out)
    : folder_(out / ctest_folder_name / ("session-" + slug(variable("CLQUIRKS_CTEST_SESSION")))) {}

bool SessionFiles::has_begun() const {
  std::error_code ignored;
  return fs::exists(folder_ / "session.json", ignored);
}

void SessionFiles::remove_other_sessions() const {
  for (const auto& entry : fs::directory_iterator(folder_.parent_path())) {
    if (entry.path() != folder_) fs::remove_all(entry.path());
  }
}

void SessionFiles::choose(const ProbeId& probe) const {
  make_folder(folder_ / "chosen");
  if (!std::ofstream(folder_ / "chosen" / file_name_of(probe))) throw InputError("cannot write in " + folder_.string());
}

bool SessionFiles::is_chosen(const ProbeId& probe) const {
  return fs::exists(folder_ / "chosen" / file_name_of(probe));
}

void SessionFiles::write(const Session& session) const {
  replace_files({{folder_ / "session.json", json_text(session)}});
}

void SessionFiles::expect_begun() const {
  if (!has_begun()) throw InputError("clquirks.begin has not passed, or another run has taken over the output folder");
}

Session SessionFiles::session() const {
  expect_begun();
  return read_record<Session>(folder_ / "session.json");
}

void SessionFiles::write(const std::vector<ProbeEntry>& catalogue) const {
  replace_files({{folder_ / "catalogue.json", json_text(catalogue)}});
}

std::vector<ProbeEntry> SessionFiles::catalogue() const {
  expect_begun();
  return read_record<std::vector<ProbeEntry>>(folder_ / "catalogue.json");
}

void SessionFiles::write(const CellName& cell, const CellVerdict& verdict) const {
  if (!(std::ofstream(file_of(cell)) << json_text(verdict) << std::flush))
    throw InputError("cannot write in " + folder_.string());
}

std::optional<CellVerdict> SessionFiles::take_verdict(const CellName& cell) const {
  if (!fs::exists(file_of(cell))) return std::nullopt;
  auto verdict = read_record<CellVerdict>(file_of(cell));
  fs::remove(file_of(cell));
  return verdict;
}

fs::path SessionFiles::file_of(const CellName& cell) const {
  return folder_ / fmt::format("{}@{}.json", file_name_of(cell.probe), slug(cell.device));
}

}  // namespace clq
