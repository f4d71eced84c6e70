#include "program_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include "function_text.hpp"
#include "literals.hpp"
#include "text.hpp"

namespace clq {
namespace {

// A program has only the helpers that it names. Each may name those after it.
struct Helper {
  std::string_view name;
  std::string_view declaration;
  std::string_view body;
};

constexpr std::array program_helpers{
    Helper{"all_equal(",
           "template <class T, size_t N>\nstatic bool all_equal(const char* what, const T* observed, const T "
           "(&expected)[N])",
           R"(
  size_t i = 0;  // The first that differs, or else the last.
  while (i + 1 < N && observed[i] == expected[i]) ++i;
  std::cout << std::setprecision(17) << "expected " << what << "[" << i << "] to be " << +expected[i]
            << ", observed " << +observed[i] << '\n';
  return observed[i] == expected[i];
)"},
    Helper{"all_near(",
           "template <class T, size_t N>\nstatic bool all_near(const char* what, const T* observed, const T "
           "(&expected)[N], double tolerance)",
           R"(
  size_t i = 0;  // The first that differs, or else the last.
  while (i + 1 < N && std::abs(observed[i] - expected[i]) <= T(tolerance)) ++i;
  std::cout << "expected " << what << "[" << i << "] to be " << expected[i] << " within " << tolerance
            << ", observed " << observed[i] << '\n';
  return std::abs(observed[i] - expected[i]) <= T(tolerance);
)"},
    Helper{"print_log(", "static void print_log(cl_program program, cl_device_id device)", R"(
  static char log[1 << 20];
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log - 1, log, nullptr);
  std::cout << log << '\n';
)"},
    Helper{"has_extension(", "static bool has_extension(cl_device_id device, const std::string& name)", R"(
  return (" " + device_text(device, CL_DEVICE_EXTENSIONS) + " ").find(" " + name + " ") != std::string::npos;
)"},
    Helper{"device_info<", "template <class T>\nstatic T device_info(cl_device_id device, cl_device_info query)", R"(
  T answer = {};
  clGetDeviceInfo(device, query, sizeof answer, &answer, nullptr);
  return answer;
)"},
    Helper{"device_text(", "static std::string device_text(cl_device_id device, cl_device_info query)", R"(
  char text[16384] = "";
  clGetDeviceInfo(device, query, sizeof text - 1, text, nullptr);
  return text;
)"},
    Helper{"lower_case(", "static std::string lower_case(std::string text)", R"(
  for (char& letter : text) letter = char(std::tolower((unsigned char)letter));
  return text;
)"},
    Helper{"require(", "static void require(bool holds, const std::string& otherwise)", R"(
  if (holds) return;
  std::cout << "not run: " << otherwise << '\n';
  std::_Exit(2);
)"},
};

constexpr std::string_view check_macro =
    R"(#define CHECK(call) \
  if (cl_int error = (call)) require(false, "error " + std::to_string(error) + " at line " + std::to_string(__LINE__))
)";

constexpr std::string_view device_finder = R"(
static cl_device_id find_device(const std::string& wanted) {
  const bool is_index = wanted.find_first_not_of("0123456789") == std::string::npos;
  cl_platform_id platforms[64] = {};
  clGetPlatformIDs(63, platforms, nullptr);
  for (int p = 0, index = 0; platforms[p]; ++p) {
    char platform[1024] = "";
    clGetPlatformInfo(platforms[p], CL_PLATFORM_NAME, sizeof platform - 1, platform, nullptr);
    cl_device_id devices[64] = {};
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 63, devices, nullptr);
    for (int d = 0; devices[d]; ++d, ++index) {
      const std::string name = platform + (", " + device_text(devices[d], CL_DEVICE_NAME));
      if (is_index ? wanted != std::to_string(index) : lower_case(name).find(lower_case(wanted)) == std::string::npos) continue;
      std::cout << "device: " << name << ", " << device_text(devices[d], CL_DRIVER_VERSION) << '\n';
      return devices[d];
    }
  }
  return nullptr;
}
)";

constexpr std::string_view main_function = R"(
int main(int argc, char** argv) {{
  std::cout << std::unitbuf;
  std::string wanted = "0";
  auto* run = reproduce;
  for (int i = 1; i < argc; ++i) {{
    if (!strcmp(argv[i], "--workaround")) {workaround};
    else if (!strcmp(argv[i], "--case")) require(++i < argc && !strcmp(argv[i], {case}), {other_case});
    else wanted = argv[i];
  }}
  const cl_device_id device = find_device(wanted);
  require(device, "no device matches " + wanted);
{guards}  std::_Exit(run(device) ? 0 : 1);
}}
)";

constexpr std::string_view exit_guard = R"(  std::atexit([] {
    std::cout << "observed a call of exit() in the driver\n";
    std::_Exit(1);
  });
)";

constexpr std::string_view hang_guard = R"(  std::thread([] {{
    std::this_thread::sleep_for(std::chrono::seconds({0}));
    std::cout << "observed no answer for {0} s\n";
    std::_Exit(1);
  }}).detach();
)";

// The second is long enough for a cold compiler.
constexpr int seconds_for_a_known_hang = 30, seconds_for_any_hang = 180;

constexpr std::string_view libm_guard =
    R"(  // This links libm: Intel's 2022 runtime seeks a kernel's fma among the program's own libraries.
  [[maybe_unused]] double (*volatile from_libm)(double, double, double) = fma;
)";

// A driver's words are among these, so none may end the comment or continue it.
std::string comment_lines(const std::string& text) {
  constexpr size_t columns = 110;
  const std::string plain = replace_all(replace_all(one_line(valid_utf8(text)), "\\", "/"), "??", "? ?");
  std::string lines;
  std::string line = "//";
  for (const std::string_view word : split(plain, ' ')) {
    if (line.size() > 2 && line.size() + word.size() >= columns) lines += std::exchange(line, "//") + "\n";
    line += fmt::format(" {}", word);
  }
  return lines + line + "\n";
}

std::string opening_comment(const ProgramParts& parts) {
  const Probe& probe = parts.probe;
  const CaseResult& finding = parts.finding;
  const std::string of_case = finding.id == whole_case ? "" : ", case " + finding.id.text;
  std::string comment = comment_lines(fmt::format("{}{}: {}.", probe.id.text, of_case, probe.summary));
  if (!probe.rule.empty()) comment += comment_lines(probe.rule);
  if (!probe.spec.empty()) comment += comment_lines(probe.spec);
  if (parts.was_met) {
    comment += "//\n" + comment_lines("Expected: " + finding.expected) + comment_lines("Observed: " + finding.observed);
  }
  return comment + R"(//
//   c++ -std=c++20 -g -static-libstdc++ repro.cpp -lOpenCL -o repro
//   ./repro [DEVICE: an index, or text in its name])" +
         (parts.workaround_body.empty() ? "" : " [--workaround]") + R"(
// Exits with 0 if the device is healthy, 1 if it is affected, and 2 if the question could not be put to it.
// Copyright (c) The clquirks authors. SPDX-License-Identifier: MIT
)" +
         (probe.suite == Suite::kernels ? "// That does not cover the kernel and its data, which are the reporter's.\n"
                                        : "");
}

std::string header_lines(const std::string& code) {
  const std::array<std::pair<const char*, const char*>, 3> deprecations{
      {{"1_0", "clSetCommandQueueProperty"},
       {"1_1", "clCreateImage[23]D|clEnqueue(Marker|Barrier|WaitForEvents)|clUnloadCompiler"},
       {"1_2", "clCreateCommandQueue|clCreateSampler|clEnqueueTask"}}};
  const std::array<std::pair<const char*, const char*>, 9> headers{
      {{"CL/cl_half.h", "cl_half_to_float"},
       {"bit", "bit_cast"},
       {"cmath", "INFINITY|NAN|isnan|signbit|abs|from_libm"},
       {"cstdint", "SIZE_MAX"},
       {"cstdlib", "_Exit"},
       {"cstring", "strcmp"},
       {"iomanip", "setprecision"},
       {"iostream", "cout"},
       {"thread", "thread"}}};
  const auto names = [&](const char* pattern) {
    return std::regex_search(code, std::regex(fmt::format("\\b({})\\b", pattern)));
  };
  std::string lines = "#define CL_TARGET_OPENCL_VERSION 300\n";
  for (const auto& [version, calls] : deprecations) {
    if (names(calls)) lines += fmt::format("#define CL_USE_DEPRECATED_OPENCL_{}_APIS\n", version);
  }
  lines += "#include <CL/cl.h>\n";
  for (const auto& [header, needed_for] : headers) {
    if (names(needed_for)) lines += fmt::format("#include <{}>\n", header);
  }
  return lines;
}

// It knows the codes that the finding is about.
std::string code_namer(const ProgramParts& parts, const std::string& functions) {
  std::set<std::string> codes{"CL_SUCCESS"};
  const std::regex compared("code == (CL_\\w+)");
  for (std::sregex_iterator match(functions.begin(), functions.end(), compared), end; match != end; ++match) {
    codes.insert(match->str(1));
  }
  for (const TracedCall& call : parts.trigger.trace.calls) {
    if (call.role == TracedCall::Role::command && call.code_name.starts_with("CL_")) codes.insert(call.code_name);
  }
  std::string body = "\n";
  for (const std::string& code : codes) body += fmt::format("  if (code == {0}) return \"{0}\";\n", code);
  return body + "  return \"error \" + std::to_string(code);\n";
}

std::string main_text(const ProgramParts& parts, const std::string& functions) {
  const CaseResult& finding = parts.finding;
  std::string guards =
      fmt::format(hang_guard, finding.status == Status::timeout ? seconds_for_a_known_hang : seconds_for_any_hang);
  if (finding.observed.starts_with("exit(")) guards += exit_guard;
  if (functions.find("fma(") != std::string::npos) guards += libm_guard;
  const std::string no_workaround = fmt::format("require(false, {})", string_literal(parts.why_no_workaround));
  return fmt::format(
      main_function, fmt::arg("workaround", parts.workaround_body.empty() ? no_workaround : "run = work_around"),
      fmt::arg("case", string_literal(finding.id.text)),
      fmt::arg("other_case", string_literal("its only case is " + finding.id.text)), fmt::arg("guards", guards));
}

}  // namespace

std::string program_text(const ProgramParts& parts) {
  std::string functions =
      "\n// Returns whether the device is healthy.\nstatic bool reproduce(cl_device_id device) {\n" +
      function_body(parts.trigger) + "}\n";
  if (!parts.workaround_body.empty()) {
    functions += "\n" + comment_lines("The workaround: " + parts.workaround) +
                 "static bool work_around(cl_device_id device) {\n" + parts.workaround_body + "}\n";
  }
  const std::string ending = std::string(device_finder) + main_text(parts, functions);
  const std::string namer = code_namer(parts, functions);
  std::vector<Helper> helpers{{"name_of(", "static std::string name_of(cl_int code)", namer}};
  helpers.insert(helpers.end(), program_helpers.begin(), program_helpers.end());
  std::string declarations;
  std::string definitions;
  for (const Helper& helper : helpers) {
    const auto is_in = [&](const std::string& code) { return code.find(helper.name) != std::string::npos; };
    if (!is_in(functions) && !is_in(definitions) && !is_in(ending)) continue;
    declarations += fmt::format("{};\n", helper.declaration);
    definitions += fmt::format("\n{} {{{}}}\n", helper.declaration, helper.body);
  }
  if (functions.find("CHECK(") != std::string::npos) declarations += check_macro;
  const std::string code =
      declarations + functions + "\n// Nothing below is particular to this bug.\n" + definitions + ending;
  return opening_comment(parts) + header_lines(code) + "\n" + code;
}

}  // namespace clq
