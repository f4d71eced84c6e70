#include "check_output.hpp"
#include "model_json.hpp"
#include "privacy.hpp"

namespace clq {
namespace {

Json device_json(const DeviceCheck& check, const DeviceRecord& record, const Redactor& redactor) {
  Json json = check.target.device;
  json.update({{"result", check.build.result},
               {"detail", redactor.clean(check.build.detail)},
               {"log", redactor.clean_log(check.build.log)},
               {"seconds", check.build.seconds},
               {"kernels", Json::array()},
               {"remedies", Json::array()},
               {"known_findings", Json::array()},
               {"resembles", record.resembles}});
  for (const KernelLimits& kernel : check.build.kernels) {
    json["kernels"].push_back(
        {{"name", kernel.name}, {"work_group_size", kernel.work_group_size}, {"local_memory", kernel.local_memory}});
  }
  for (const auto& [change, options, result] : check.remedies) {
    json["remedies"].push_back({{"change", change},
                                {"options", redactor.clean(options)},
                                {"result", result},
                                {"helps", result == BuildResult::built}});
  }
  for (const KnownFinding& finding : record.touched) {
    const auto impact = finding.result->impact;
    json["known_findings"].push_back({{"probe", finding.probe->id},
                                      {"impact", impact ? Json(*impact) : Json()},
                                      {"uses", finding.words},
                                      {"inferred", finding.inferred}});
  }
  return json;
}

Json launch_json(const DeviceTest& one, const Redactor& redactor) {
  Json remedies = Json::array();
  for (const TestRemedy& remedy : one.remedies) {
    remedies.push_back(
        {{"change", remedy.change}, {"options", redactor.clean(remedy.options)}, {"helps", remedy.helps}});
  }
  return {{"device", one.device->target.device.id},
          {"result", one.run.result},
          {"detail", redactor.clean(one.run.detail)},
          {"log", redactor.clean_log(one.run.log)},
          {"remedies", remedies}};
}

Json test_json(const TestCheck& check, const Redactor& redactor) {
  const std::string& gap = check.inspection.gap;
  Json json{{"id", check.test.id},
            {"name", check.test.name},
            {"result", check.result},
            {"passed", !check.is_red() && check.result != TestResult::skipped},
            {"cause", check.cause},
            {"minority", check.minority},
            {"not_cleared", gap.empty() ? Json() : Json(redactor.clean(gap))},
            {"notes", Json::array()},
            {"flaws", Json::array()},
            {"devices", Json::array()}};
  for (const std::string& note : check.notes) json["notes"].push_back(redactor.clean(note));
  for (const Flaw& flaw : check.inspection.flaws) {
    Json places = Json::array();
    for (const FlawPlace& place : flaw.places) {
      places.push_back({{"file", redactor.clean(place.file)}, {"line", place.line}});
    }
    json["flaws"].push_back({{"kind", flaw.kind}, {"message", flaw.message}, {"places", places}});
  }
  for (const DeviceTest& one : check.devices) json["devices"].push_back(launch_json(one, redactor));
  return json;
}

Json file_json(const FileCheck& file, const Redactor& redactor) {
  Json json{{"file", redactor.clean(file.kernel.file.string())},
            {"options", redactor.clean(file.kernel.options)},
            {"failed", file.is_red()},
            {"devices", Json::array()},
            {"tests", Json::array()}};
  for (size_t i = 0; i < file.builds.size(); ++i) {
    json["devices"].push_back(device_json(file.builds[i], file.records[i], redactor));
  }
  for (const TestCheck& check : file.tests) json["tests"].push_back(test_json(check, redactor));
  return json;
}

}  // namespace

std::string check_json(const CheckReport& report, const Scratch& scratch) {
  const Redactor redactor(scratch.path());
  Json files = Json::array();
  for (const FileCheck& file : report.files) files.push_back(file_json(file, redactor));
  Json json = files.size() == 1 ? files[0] : Json::object();
  json["files"] = files;
  json["driver_errors"] = report.driver_errors;
  if (const auto& reduction = report.reduction) {
    const Criteria& criteria = reduction->criteria;
    json["reduction"] = {{"file", redactor.clean(reduction->file->kernel.file.string())},
                         {"test", reduction->launch ? Json(criteria.kernel.tests[0].name) : Json()},
                         {"device", criteria.broken.device.id},
                         {"witness", criteria.witness ? Json(criteria.witness->device.id) : Json()},
                         {"failure", redactor.clean_log(criteria.signature)},
                         {"bytes_before", reduction->file->kernel.source.size()},
                         {"bytes_after", reduction->text().size()},
                         {"finished", reduction->stopped.empty()}};
  }
  return json_text(json, 2) + "\n";
}

}  // namespace clq
