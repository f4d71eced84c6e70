#include "protocol_json.hpp"

namespace clq {

CLQ_DEFINE_JSON(ProbeEntry) {
  field.required("probe", value.probe);
  field.required("role", value.role);
  field.required("use", value.use);
  field.required("exclusive", value.exclusive);
  field.required("source_file", value.source_file);
  field.required("source_line", value.source_line);
  field.required("builds_on", value.builds_on);
  field.required("invalid_cases", value.invalid_cases);
  field.optional("written_workaround", value.written_workaround);
  field.optional("launch_file", value.launch_file);
}

CLQ_DEFINE_JSON(ListedDevice) {
  field.required("device", value.device);
  field.required("address", value.address);
  field.required("real_driver", value.real_driver);
}

CLQ_DEFINE_JSON(Listing) {
  field.required("loader", value.loader);
  field.required("library", value.library);
  field.required("error", value.error);
  field.required("idle", value.idle);
  field.required("devices", value.devices);
}

CLQ_DEFINE_JSON(KernelArgument) {
  field.required("type", value.type);
  field.required("space", value.space);
  field.required("is_written", value.is_written);
}

CLQ_DEFINE_JSON(LaunchOrder) {
  field.required("file", value.file);
  field.required("options", value.options);
  field.required("output_folder", value.output_folder);
  field.required("source_file", value.source_file);
  field.required("is_generated", value.is_generated);
}

CLQ_DEFINE_JSON(KernelLimits) {
  field.required("name", value.name);
  field.required("work_group_size", value.work_group_size);
  field.required("local_memory", value.local_memory);
  field.required("tells_arguments", value.tells_arguments);
  field.required("arguments", value.arguments);
  field.required("required_group", value.required_group);
}

CLQ_DEFINE_JSON(Job) {
  field.required("task", value.task);
  field.required("probe", value.probe);
  field.required("launch", value.launch);
  field.required("device_index", value.device_index);
  field.required("device_name", value.device_name);
  field.required("driver_version", value.driver_version);
  field.required("reference_folder", value.reference_folder);
  field.required("large", value.large);
  field.required("thorough", value.thorough);
  field.required("cases", value.cases);
  field.required("failed_controls", value.failed_controls);
  field.required("passed_controls", value.passed_controls);
  field.optional("trace_file", value.trace_file);
  field.optional("sought", value.sought);
}

CLQ_DEFINE_JSON(CaseReport) {
  field.required("case", value.result);
  field.optional("log", value.log);
}

CLQ_DEFINE_JSON(Outcome) {
  field.required("status", value.status);
  field.required("detail", value.detail);
  field.required("log", value.log);
  field.required("blocked_by_known_fault", value.blocked_by_known_fault);
  field.required("blocked_by", value.blocked_by);
  field.required("notes", value.notes);
  field.required("impact", value.impact);
  field.required("pictures", value.pictures);
  field.required("figures", value.figures);
  field.required("kernels", value.kernels);
  field.required("build_seconds", value.build_seconds);
  field.optional("own_error", value.own_error);
}

}  // namespace clq
