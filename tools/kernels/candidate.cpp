#include "candidate.hpp"

#include <fmt/format.h>

#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

Json target_json(const std::optional<Target>& target) {
  if (!target) return nullptr;
  return {{"device", target->device}, {"library", target->driver.library}, {"index", target->index}};
}

std::optional<Target> target_from(const Json& json) {
  if (json.is_null()) return std::nullopt;
  return Target{json.at("device").get<Device>(), {.library = json.at("library")}, json.at("index")};
}

}  // namespace

std::string failure_signature(const TestRun& run) {
  const std::string words = run.result == TestResult::crashed ? telling_words(run.log) : "";
  // A launch's death is met in whichever call is running at that moment.
  const bool has_died = run.result == TestResult::crashed || run.result == TestResult::timed_out;
  const size_t call = has_died ? std::min(run.detail.find(" in cl"), run.detail.find(" after cl")) : std::string::npos;
  const std::string stage = run.detail.find("clBuildProgram") == std::string::npos ? "" : " in the build";
  return valid_utf8(fmt::format("{}: {}{}{}{}", name_of(run.result), run.detail.substr(0, call), stage,
                                words.empty() ? "" : "; ", words));
}

bool meets(const Criteria& criteria, const std::string& source, const Scratch& scratch) {
  // An empty source is an error of its own to clCreateProgramWithSource.
  if (trim(source).empty()) return false;
  UserKernel kernel = criteria.kernel;
  kernel.source = source;
  const Supervision supervision{scratch, criteria.timeout};
  const auto& witness = criteria.witness;
  if (kernel.tests.empty()) {
    return failure_signature(build_kernel(kernel, criteria.broken, supervision)) == criteria.signature &&
           (!witness || build_kernel(kernel, *witness, supervision).result == BuildResult::built);
  }

  // Oclgrind goes first: it is the quickest to refuse what does not compile.
  const Inspection inspection = inspect(kernel, {0}, criteria.inspector, scratch).at(0);
  const auto run_on = [&](const Target& target) { return run_tests(kernel, {0}, target, supervision).at(0); };
  const auto passes = [](const TestRun& run) {
    return run.result == TestResult::right || run.result == TestResult::ran;
  };
  return inspection.is_clean() && witness && passes(is_oclgrind(witness->device) ? inspection.run : run_on(*witness)) &&
         failure_signature(run_on(criteria.broken)) == criteria.signature;
}

std::string criteria_text(const Criteria& criteria) {
  return json_text({{"file", criteria.kernel.file.string()},
                    {"options", criteria.kernel.options},
                    {"folder", criteria.kernel.folder.string()},
                    {"broken", target_json(criteria.broken)},
                    {"witness", target_json(criteria.witness)},
                    {"oclgrind", target_json(criteria.inspector.oclgrind)},
                    {"oclgrind_seconds", criteria.inspector.seconds},
                    {"signature", criteria.signature},
                    {"timeout", criteria.timeout.value_or(2 * long_allowance)}});
}

Criteria parse_criteria(const std::string& text) {
  const Json json = Json::parse(text);
  UserKernel kernel = with_options(read_kernel(json.at("file").get<std::string>(), ""), json.at("options"));
  kernel.folder = json.at("folder").get<std::string>();
  return {kernel,
          *target_from(json.at("broken")),
          target_from(json.at("witness")),
          {target_from(json.at("oclgrind")), json.at("oclgrind_seconds")},
          json.at("signature"),
          json.at("timeout").get<double>()};
}

}  // namespace clq
