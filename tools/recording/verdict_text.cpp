#include "verdict_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "literals.hpp"

namespace clq {
namespace {

std::string requirement(const std::string& condition, const std::string& otherwise) {
  return body_line(fmt::format("require({}, {});", condition, string_literal(otherwise)));
}

std::string version_requirement(std::string_view relation, Version version, const std::string& otherwise) {
  return requirement(fmt::format("device_text(device, CL_DEVICE_VERSION) {} \"OpenCL {}\"", relation, version.text()),
                     otherwise);
}

std::string same_answer_line(const Script& script, const TracedCall& call) {
  const std::string& query = call.arguments[1].text;
  const Bytes& answer = call.arguments[3].bytes;
  if (answer.size() == sizeof(std::uint32_t)) {
    const std::string number = number_literal(Scalar::u32, answer, 0);
    const bool is_flag = query != "CL_DEVICE_ADDRESS_BITS" && number == "1";
    const std::string asked = fmt::format("device_info<cl_uint>(device, {})", query);
    if (is_flag) return requirement(asked, query + " is false");
    return requirement(asked + " == " + number, query + " is not " + number);
  }
  const std::string text(answer.begin(), std::ranges::find(answer, 0));
  if (query == "CL_DEVICE_OPENCL_C_VERSION") {
    const std::string language = "OpenCL C " + parse_version(text).text();
    // What is expected may differ in a later language, but a crash is wrong in all of them.
    if (script.fatal_call) {
      return requirement(fmt::format("device_text(device, {}) >= \"{}\"", query, language), "it needs " + language);
    }
    return requirement(fmt::format("device_text(device, {}).starts_with(\"{}\")", query, language),
                       "it is written for " + language);
  }
  return requirement(fmt::format("device_text(device, {}) == {}", query, string_literal(text)),
                     query + " is not " + text);
}

std::string need_line(const TracedNeed& need) {
  const std::string listed = fmt::format("has_extension(device, {})", string_literal(need.text));
  switch (need.kind) {
    case TracedNeed::Kind::older_version:
      return version_requirement("<", need.version, "the rule ended with OpenCL " + need.version.text());
    case TracedNeed::Kind::extension:
      return requirement(listed, "the device does not list " + need.text);
    case TracedNeed::Kind::no_extension:
      return requirement("!" + listed, "the device lists " + need.text);
    case TracedNeed::Kind::denormals:
      return requirement("device_info<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM",
                         "the device does not claim denormals");
    default:
      return "";
  }
}

bool is_of_array(const TracedCheck& check) { return check.expected.size() > size_of(check.scalar); }

// A half is compared as the float that it stands for.
std::string comparable_literal(Scalar scalar, const Bytes& bytes) {
  if (scalar != Scalar::f16) return number_literal(scalar, bytes, 0);
  Bytes widened(sizeof(float));
  set_bits_at(widened, Scalar::f32, 0, bits_of_real(Scalar::f32, real_of(scalar, bits_at(bytes, scalar, 0))));
  return number_literal(Scalar::f32, widened, 0);
}

std::string in_words(Scalar scalar, const Bytes& bytes) { return number_text(scalar, bits_at(bytes, scalar, 0)); }

VerdictText one_number_verdict(const TracedCheck& check, const std::string& observed) {
  const Scalar scalar = check.scalar;
  std::string number = fmt::format("{}[{}]", observed, check.first);
  if (scalar == Scalar::f16) number = "cl_half_to_float(" + number + ")";
  std::string words;
  std::string healthy;
  if (check.expected.empty()) {
    words = "at least " + in_words(scalar, check.lowest);
    healthy = fmt::format("{} >= {}", number, comparable_literal(scalar, check.lowest));
  } else if (!check.lowest.empty()) {
    words = fmt::format("from {} to {}", in_words(scalar, check.lowest), in_words(scalar, check.highest));
    healthy = fmt::format("{0} >= {1} && {0} <= {2}", number, comparable_literal(scalar, check.lowest),
                          comparable_literal(scalar, check.highest));
  } else {
    words = in_words(scalar, check.expected);
    const bool is_nan = is_real(scalar) && std::isnan(real_of(scalar, bits_at(check.expected, scalar, 0)));
    healthy = fmt::format("{} == {}", number, comparable_literal(scalar, check.expected));
    if (is_nan) healthy = "std::isnan(" + number + ")";
  }
  if (check.sign_counts) {
    const bool is_negative = std::signbit(real_of(scalar, bits_at(check.expected, scalar, 0)));
    const std::string sign = fmt::format("{}std::signbit({})", is_negative ? "" : "!", number);
    if (check.lowest.empty()) {
      healthy += " && " + sign;
    } else {
      words = fmt::format("{} (or another number {})", in_words(scalar, check.expected), words);
      healthy = fmt::format("{} == 0 ? {} : {}", number, sign, healthy);
    }
  }
  if (check.may_be_zero) {
    words += ", or 0";
    healthy = fmt::format("({}) || {} == 0", healthy, number);
  }
  std::string shown = size_of(scalar) == 1 ? "+" + number : number;
  if (is_real(scalar)) shown = fmt::format("std::setprecision({}) << {}", scalar == Scalar::f64 ? 17 : 9, number);
  return {print_line(fmt::format("expected {} to be {}, observed ", check.what, words), shown), healthy};
}

}  // namespace

std::string requirement_lines(const Script& script) {
  constexpr Version first_version{1, 0};
  Version least = first_version;
  for (const size_t call : script.calls) least = std::max(least, script.trace.calls[call].since);
  std::vector<std::string> lines;
  for (const TracedNeed& need : script.trace.needs) {
    if (need.kind == TracedNeed::Kind::version) least = std::max(least, need.version);
    lines.push_back(need_line(need));
  }
  for (const size_t call : script.assumed) lines.push_back(same_answer_line(script, script.trace.calls[call]));
  std::string text;
  if (least > first_version) text = version_requirement(">=", least, "it needs OpenCL " + least.text());
  for (const std::string& line : lines) {
    if (text.find(line) == std::string::npos) text += line;
  }
  return text;
}

std::string print_line(const std::string& words, const std::string& value) {
  constexpr size_t columns = 110;
  const std::string start = "  std::cout << " + string_literal(words);
  if (value.empty()) return start + ";\n";
  const std::string rest = " << " + value + " << '\\n';\n";
  return start + (start.size() + rest.size() > columns ? "\n           " : "") + rest;
}

std::string allowed_words(const TracedCheck& check) {
  return check.allowed.empty() ? "an error" : fmt::to_string(fmt::join(check.allowed, " or "));
}

VerdictText code_verdict(const TracedCheck& check, const std::string& opening) {
  std::vector<std::string> tests;
  for (const std::string& code : check.allowed) tests.push_back("code == " + code);
  return {print_line(opening, "name_of(code)"),
          tests.empty() ? "code != CL_SUCCESS" : fmt::to_string(fmt::join(tests, " || "))};
}

VerdictText numbers_verdict(const TracedCheck& check, const std::string& observed, const std::string& expected) {
  if (!is_of_array(check)) return one_number_verdict(check, observed);
  const std::string first = check.first == 0 ? observed : fmt::format("{} + {}", observed, check.first);
  const std::string tolerance = check.tolerance > 0 ? fmt::format(", {}", float(check.tolerance)) : "";
  return {array_lines(expected, check.scalar, check.expected),
          fmt::format("all_{}({}, {}, {}{})", tolerance.empty() ? "equal" : "near", string_literal(check.what), first,
                      expected, tolerance)};
}

}  // namespace clq
