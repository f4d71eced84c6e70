#include "model_json.hpp"

#include <algorithm>
#include <cmath>

template <>
struct nlohmann::adl_serializer<clq::InfoValue> {
  static void to_json(clq::Json& json, const clq::InfoValue& value) {
    std::visit([&](const auto& held) { json = held; }, value);
  }

  // JSON Schema counts 4096.0 as an integer, and some programs write numbers so.
  static bool is_unsigned(const clq::Json& json) {
    if (!json.is_number_float()) return json.is_number_unsigned();
    const auto number = json.get<double>();
    return number >= 0 && number < 0x1p64 && number == std::floor(number);
  }

  static void from_json(const clq::Json& json, clq::InfoValue& value) {
    if (json.is_boolean()) {
      value = json.get<bool>();
    } else if (is_unsigned(json)) {
      value = json.get<std::uint64_t>();
    } else if (json.is_array() && std::all_of(json.begin(), json.end(), is_unsigned)) {
      value = json.get<std::vector<std::uint64_t>>();
    } else if (json.is_string()) {
      value = json.get<std::string>();
    } else {
      throw clq::ShapeError("expected a boolean, a string or unsigned integers, found " + clq::json_text(json));
    }
  }
};

namespace clq {

CLQ_DEFINE_JSON(DriverError) {
  field.required("driver", value.driver);
  field.required("status", value.status);
  field.required("detail", value.detail);
}

CLQ_DEFINE_JSON(Run) {
  field.required("id", value.id);
  field.required("label", value.label);
  field.required("suite_version", value.suite_version);
  field.required("date", value.date);
  field.required("os", value.os);
  field.required("cpu", value.cpu);
  field.required("loader", value.loader);
  field.required("flags", value.flags);
  field.required("complete", value.complete);
  field.optional("reference", value.reference);
  field.optional("driver_errors", value.driver_errors);
  field.optional("problems", value.problems);
  field.optional("notes", value.notes);
  field.optional("fail_on", value.fail_on);
}

CLQ_DEFINE_JSON(Probe) {
  field.required("id", value.id);
  field.required("suite", value.suite);
  field.required("kind", value.kind);
  field.optional("required_from", value.required_from);
  field.required("summary", value.summary);
  field.required("spec", value.spec);
  field.optional("rule", value.rule);
  field.required("reports", value.reports);
  field.required("workaround", value.workaround);
  field.optional("workaround_code", value.workaround_code);
  field.optional("fix", value.fix);
  field.optional("symptom", value.symptom);
  field.optional("risky", value.risky);
  field.optional("uses_reference", value.uses_reference);
  field.optional("uses", value.uses);
  field.optional("cases", value.cases);
  field.optional("default_cases", value.default_cases);
}

CLQ_DEFINE_JSON(Device) {
  field.required("id", value.id);
  field.required("platform", value.platform);
  field.required("platform_version", value.platform_version);
  field.required("name", value.name);
  field.required("driver_version", value.driver_version);
  field.required("emulated", value.emulated);
  field.required("info", value.info);
  field.optional("instruction_set", value.instruction_set);
  field.optional("settings", value.settings);
}

CLQ_DEFINE_JSON(Picture) {
  field.required("name", value.name);
  field.required("png", value.png);
}

CLQ_DEFINE_JSON(CaseResult) {
  field.required("id", value.id);
  field.required("status", value.status);
  field.required("impact", value.impact);
  field.required("expected", value.expected);
  field.required("observed", value.observed);
  field.optional("flaky", value.flaky);
  field.optional("backtrace", value.backtrace);
}

CLQ_DEFINE_JSON(NotRun) {
  field.required("reason", value.reason);
  field.required("cases", value.cases);
}

CLQ_DEFINE_JSON(Difference) {
  field.required("shift", value.shift);
  field.optional("case", value.in_case);
  field.required("was", value.was);
  field.required("now", value.now);
  field.optional("was_impact", value.was_impact);
  field.optional("impact", value.impact);
}

CLQ_DEFINE_JSON(Result) {
  field.required("probe", value.probe);
  field.required("device", value.device);
  field.required("run", value.run);
  field.required("status", value.status);
  field.required("detail", value.detail);
  field.required("workaround", value.workaround);
  field.optional("workaround_detail", value.workaround_detail);
  field.required("flaky", value.flaky);
  field.required("seconds", value.seconds);
  field.optional("log", value.log);
  field.optional("pictures", value.pictures);
  field.optional("inherited", value.inherited);
  field.optional("baseline", value.baseline);
  field.optional("sequence", value.sequence);
  field.optional("impact", value.impact);
  field.optional("cases", value.cases);
  field.optional("asked", value.asked);
  field.optional("not_run", value.not_run);
  field.optional("differences", value.differences);
}

CLQ_DEFINE_JSON(Figure) {
  field.required("device", value.device);
  field.required("run", value.run);
  field.required("name", value.name);
  field.required("unit", value.unit);
  field.required("median", value.median);
  field.required("low", value.low);
  field.required("high", value.high);
  field.required("detail", value.detail);
}

// In ASCII and without "##", so that a driver's text steers neither a terminal nor a CI service's log.
std::string json_text(const Json& json, int indent) {
  std::string text = json.dump(indent, ' ', true, Json::error_handler_t::replace);
  if (text.find("##") == std::string::npos) return text;
  std::string escaped;
  for (const char c : text) escaped += c == '#' ? std::string("\\u0023") : std::string(1, c);
  return escaped;
}

}  // namespace clq
