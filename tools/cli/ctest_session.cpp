#include "ctest_session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>

#include "files.hpp"
#include "matrix_file.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {

CLQ_DEFINE_JSON(Target) {
  field.required("device", value.device);
  field.required("driver", value.driver.name);
  field.required("library", value.driver.library);
  field.required("index", value.index);
  field.required("real_driver", value.real_driver);
}

CLQ_DEFINE_JSON(Reference) {
  field.required("folder", value.folder);
  field.required("description", value.description);
}

CLQ_DEFINE_JSON(Session) {
  field.required("targets", value.targets);
  field.optional("baselines", value.baselines);
  field.required("reference", value.reference);
}

CLQ_DEFINE_JSON(BatchResult) {
  field.required("results", value.results);
  field.required("figures", value.figures);
  field.required("baseline_line", value.baseline_line);
  field.required("complete", value.complete);
  field.required("usable", value.usable);
}

namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

std::vector<std::string> list_variable(const char* name) {
  const std::string text = replace_all(variable(name), ";", ":");
  std::vector<std::string> items;
  for (const auto item : split(text, ':')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  return items;
}

// ctest changes folder before it starts a test, but a relative path was meant from where its user stands.
fs::path from_callers_folder(const fs::path& path) { return fs::absolute(variable("PWD") / path); }

// An installed tree may be read-only.
fs::path usual_out() {
  if (access(".", W_OK) == 0) return fs::absolute("clquirks-out");
  return fs::temp_directory_path() / fmt::format("clquirks-out-{}", getuid());
}

template <class Record>
Record read_record(const fs::path& file) {
  return Json::parse(read_file(file, max_matrix_bytes));
}

}  // namespace

RunOptions options_from_environment(const fs::path& usual_baselines) {
  RunOptions options{.devices = list_variable("CLQUIRKS_DEVICE"),
                     .required = list_variable("CLQUIRKS_REQUIRE"),
                     .label = variable("CLQUIRKS_LABEL")};
  for (const auto& driver : list_variable("CLQUIRKS_DRIVER")) {
    options.drivers.push_back(fs::exists(from_callers_folder(driver)) ? from_callers_folder(driver).string() : driver);
  }
  const std::string baselines = variable("CLQUIRKS_BASELINE"), out = variable("CLQUIRKS_OUT");
  if (baselines.empty()) {
    if (fs::exists(usual_baselines)) options.baseline = fs::canonical(usual_baselines);
  } else if (baselines != "none") {
    options.baseline = from_callers_folder(baselines);
  }
  options.out = out.empty() ? usual_out() : from_callers_folder(out);
  return options;
}

void SessionFiles::clear() const {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void SessionFiles::write(const Session& session) const {
  replace_files({{folder_ / "session.json", json_text(session)}});
}

Session SessionFiles::session() const { return read_record<Session>(folder_ / "session.json"); }

void SessionFiles::write(const Matrix& frame) const { replace_files({{folder_ / "frame.json", matrix_json(frame)}}); }

Matrix SessionFiles::frame() const { return read_matrix(folder_ / "frame.json"); }

void SessionFiles::write(const Batch& batch, const BatchResult& result) const {
  replace_files({{file_of(batch), json_text(result)}});
}

bool SessionFiles::has(const Batch& batch) const { return fs::exists(file_of(batch)); }

BatchResult SessionFiles::result_of(const Batch& batch) const { return read_record<BatchResult>(file_of(batch)); }

fs::path SessionFiles::file_of(const Batch& batch) const {
  return folder_ / fmt::format("{}.{}.json", name_of(batch.suite), slug(batch.device.text));
}

}  // namespace clq
