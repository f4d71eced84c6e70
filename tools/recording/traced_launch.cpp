#include "traced_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace clq {
namespace {

const TracedCall* last_call(const Trace& trace, std::string_view name) {
  const auto found =
      std::find_if(trace.calls.rbegin(), trace.calls.rend(), [&](const TracedCall& call) { return call.name == name; });
  return found == trace.calls.rend() ? nullptr : &*found;
}

std::string bytes_as_text(const TracedArgument& argument) { return {argument.bytes.begin(), argument.bytes.end()}; }

std::vector<size_t> sizes_in(const TracedArgument& argument) {
  return {argument.numbers.begin(), argument.numbers.end()};
}

bool has_only_a_launch(const Script& script) {
  const std::set<std::string> once{"clCreateCommandQueue", "clCreateProgramWithSource", "clBuildProgram",
                                   "clCreateKernel",       "clEnqueueNDRangeKernel",    "clEnqueueReadBuffer"};
  const std::set<std::string> often{"clCreateBuffer", "clSetKernelArg", "clFinish"};
  std::set<std::string> seen;
  for (const size_t index : script.calls) {
    const TracedCall& call = script.trace.calls[index];
    if (call.name == "clSetKernelArg" && seen.contains("clEnqueueNDRangeKernel")) return false;
    if (call.role == TracedCall::Role::release || often.contains(call.name)) continue;
    if (!once.contains(call.name) || seen.contains(call.name)) return false;
    seen.insert(call.name);
  }
  return seen.contains("clBuildProgram");
}

LaunchArgument listed_argument(unsigned index, Passing passing, Scalar scalar, const Bytes& bytes) {
  const size_t count = bytes.size() / size_of(scalar);
  if (passing == Passing::value) return {.index = index, .type = {scalar, count}, .bytes = bytes};
  return {.index = index, .passing = passing, .type = {scalar}, .length = count, .bytes = bytes};
}

std::optional<LaunchArgument> input_of(const Trace& trace, const TracedCall& setting) {
  const auto index = unsigned(setting.arguments[1].numbers[0]);
  const TracedArgument& value = setting.arguments[3];
  if (value.text == "nullptr") {
    return LaunchArgument{.index = index,
                          .passing = Passing::local,
                          .type = {Scalar::u8},
                          .length = setting.arguments[2].numbers[0],
                          .filling = Filling::none};
  }
  const std::vector<size_t> objects = objects_in(value.text);
  if (objects.empty()) {
    if (value.bytes.size() != size_of(value.scalar)) return std::nullopt;
    return listed_argument(index, Passing::value, value.scalar, value.bytes);
  }
  const TracedArgument& contents = trace.calls[objects[0] / 2].arguments[3];
  if (contents.bytes.empty()) return std::nullopt;
  return listed_argument(index, Passing::buffer, contents.scalar, contents.bytes);
}

std::optional<LaunchArgument> output_of(const TracedCheck& check, const LaunchArgument& input) {
  const bool is_plain = check.lowest.empty() && !check.sign_counts && !check.may_be_zero && check.first == 0;
  const bool is_whole = is_plain && check.expected.size() == input.bytes.size();
  const Bytes& expected = is_whole ? check.expected : check.whole_buffer;
  if (expected.size() != input.bytes.size() || check.scalar != input.type.scalar) return std::nullopt;
  LaunchArgument output = listed_argument(input.index, Passing::buffer, check.scalar, expected);
  if (check.tolerance > 0 || check.ulps > 0) output.tolerance = Tolerance{check.tolerance, check.ulps};
  return output;
}

std::optional<LaunchTest> test_of(const Script& script, const TracedCall& launch, const CaseId& id) {
  const Trace& trace = script.trace;
  LaunchTest test{.id = id,
                  .name = id.text,
                  .kernel = bytes_as_text(last_call(trace, "clCreateKernel")->arguments[1]),
                  .global = sizes_in(launch.arguments[4]),
                  .local = sizes_in(launch.arguments[5]),
                  .offset = sizes_in(launch.arguments[3])};
  const TracedCall* read = last_call(trace, "clEnqueueReadBuffer");
  const auto check = std::ranges::find(trace.checks, TracedCheck::Subject::numbers, &TracedCheck::subject);
  std::set<std::string> passed;
  for (const size_t index : script.calls) {
    const TracedCall& call = trace.calls[index];
    if (call.name != "clSetKernelArg") continue;
    const std::string& object = call.arguments[3].text;
    const auto input = input_of(trace, call);
    if (!input || input->index != test.inputs.size()) return std::nullopt;
    if (input->passing == Passing::buffer && !passed.insert(object).second) return std::nullopt;
    test.inputs.push_back(*input);
    if (check == trace.checks.end() || !read || object != "&" + read->arguments[1].text) continue;
    if (const auto output = output_of(*check, *input)) test.outputs.push_back(*output);
  }
  if (test.global.empty() || (check != trace.checks.end() && test.outputs.empty())) return std::nullopt;
  return test;
}

// Nothing if a launch file cannot say what the case needs.
std::optional<LaunchNeeds> needs_of(const Script& script) {
  LaunchNeeds needs;
  for (const TracedNeed& need : script.trace.needs) {
    if (need.kind == TracedNeed::Kind::version) {
      // It can ask only for a version of OpenCL C, which follows the device's up to 1.2.
      if (need.version > Version{1, 2}) return std::nullopt;
      needs.least_language = std::max(needs.least_language.value_or(need.version), need.version);
    } else if (need.kind != TracedNeed::Kind::extension) {
      return std::nullopt;
    } else if (std::ranges::count(needs.device_extensions, need.text) == 0) {
      needs.device_extensions.push_back(need.text);
    }
  }
  return needs;
}

}  // namespace

std::string last_source(const Trace& trace) {
  const TracedCall* call = last_call(trace, "clCreateProgramWithSource");
  return call ? bytes_as_text(call->arguments[2]) : "";
}

std::string last_launch_size(const Trace& trace) {
  const TracedCall* call = last_call(trace, "clEnqueueNDRangeKernel");
  if (!call) return "";
  const auto sides = [&](size_t place) {
    const auto& numbers = call->arguments[place].numbers;
    return numbers.empty() ? "NULL" : fmt::to_string(fmt::join(numbers, " x "));
  };
  return fmt::format("global {}, local {}", sides(4), sides(5));
}

std::optional<Launch> launch_of(const Script& script, const Probe& probe, const CaseId& id) {
  const Trace& trace = script.trace;
  const auto needs = needs_of(script);
  const auto is_of_kernel = [&](const TracedCheck& check) {
    const std::string& call = trace.calls[check.calls.back()].name;
    if (check.subject == TracedCheck::Subject::numbers) return call == "clEnqueueReadBuffer";
    return check.expects_success() && call == "clBuildProgram";
  };
  if (!needs || !has_only_a_launch(script) || trace.checks.size() > 1 ||
      !std::ranges::all_of(trace.checks, is_of_kernel)) {
    return std::nullopt;
  }
  Launch launch{.name = probe.id.text,
                .header = {probe.kind, probe.rule, probe.spec, probe.reports, probe.uses},
                .needs = *needs,
                .source = last_source(trace),
                .options = bytes_as_text(last_call(trace, "clBuildProgram")->arguments[3])};
  // A line of the file's header cannot keep every kind of space.
  const std::string& options = launch.options;
  if (options.find_first_of("\t\r\n#") != std::string::npos || options.find("  ") != std::string::npos)
    return std::nullopt;
  const TracedCall* launched = last_call(trace, "clEnqueueNDRangeKernel");
  if (!launched) return last_call(trace, "clCreateKernel") ? std::nullopt : std::optional(launch);
  const auto test = test_of(script, *launched, id);
  if (!test) return std::nullopt;
  launch.tests.push_back(*test);
  return launch;
}

}  // namespace clq
