#include "hook_messages.hpp"

namespace clq {

CLQ_DEFINE_JSON(BuiltInFix) {
  field.required("name", value.name);
  field.required("macro", value.macro);
  field.required("built_ins", value.built_ins);
  field.required("definitions", value.definitions);
  field.required("redirects", value.redirects);
}

CLQ_DEFINE_JSON(HookPlan) {
  field.required("forced", value.forced);
  field.required("needed", value.needed);
  field.required("journal", value.journal);
  field.required("capture_folder", value.capture_folder);
  field.required("capture_bytes", value.capture_bytes);
  field.required("built_in_fixes", value.built_in_fixes);
}

CLQ_DEFINE_JSON(HookNote) {
  field.required("what", value.what);
  field.required("device", value.device);
  field.required("text", value.text);
}

CLQ_DEFINE_JSON(CapturedArgument) {
  field.required("form", value.form);
  field.required("type", value.type);
  field.required("size", value.size);
  field.required("is_read", value.is_read);
  field.required("is_written", value.is_written);
  field.required("figures", value.figures);
}

CLQ_DEFINE_JSON(CapturedLaunch) {
  field.required("kernel", value.kernel);
  field.required("options", value.options);
  field.required("working_folder", value.working_folder);
  field.required("global", value.global);
  field.required("local", value.local);
  field.required("offset", value.offset);
  field.required("arguments", value.arguments);
}

}  // namespace clq
