// Catches what kernels print, and holds it against what is due.
#pragma once

#include <cstdio>
#include <map>
#include <sstream>

#include "host_system.hpp"
#include "programs.hpp"

namespace clq {

struct PrintfCall {
  std::string format;
  std::string arguments;
  std::string expected;
  bool needs_doubles = false;
  std::string (*restyled)(const std::string&) =
      nullptr;  // Where a driver may choose a style, turns it into the host's.
};

template <class T>
std::string printed_by_host(const std::string& format, T value) {
  std::string printed(std::snprintf(nullptr, 0, format.c_str(), value), '\0');
  std::snprintf(printed.data(), printed.size() + 1, format.c_str(), value);
  return printed;
}

inline std::string printed_during(const std::function<void()>& calls) {
  cl_int code = CL_SUCCESS;
  std::string printed = output_during([&] { code = code_of(calls); }, scratch_folder() / "printed");
  expect_success("the launch", code);
  return printed;
}

// Of a kernel with no arguments that prints something.
inline std::string printed_by(const Gpu& gpu, const cl::Kernel& kernel) {
  std::string printed = printed_during([&] {
    gpu.launch(kernel, 1, cl::NullRange);
    gpu.queue.finish();
  });
  skip_unless(!printed.empty(), "the driver prints to another stream than standard output");
  return printed;
}

inline std::vector<std::string> printed_lines(const std::string& printed) {
  std::vector<std::string> lines;
  std::istringstream stream(printed);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

// A call's output stands between its number and a semicolon. Without that number, the line in its place is shown.
inline void expect_printed_line(const std::string& printed, size_t number, const PrintfCall& call) {
  const std::string mark = text("<", number, ">");
  const size_t start = printed.find(mark);
  const size_t end = printed.find(";\n", start);
  const std::string expected = text('"', call.expected, "\" from \"", call.format, '"');
  if (end == std::string::npos) {
    auto lines = printed_lines(printed);
    lines.resize(number + 2);
    return expect(false, expected + " after " + mark, '"' + lines.back() + '"', printed);
  }
  const std::string observed = printed.substr(start + mark.size(), end - start - mark.size());
  expect((call.restyled ? call.restyled(observed) : observed) == call.expected, expected, '"' + observed + '"',
         printed);
}

// One kernel prints a numbered line for each chosen case. `call_of` turns a case into its call.
template <class Param, class CallOf>
void expect_printed(const Gpu& gpu, const CaseTable<Param>& cases, const CallOf& call_of) {
  std::map<const Param*, size_t> numbers;
  std::string source = "kernel void k(void) {\n  printf(\"plain text\\n\");\n";
  for (const auto& one : cases.all) {
    const PrintfCall& call = call_of(one.param);
    if (!is_chosen(one.id) || (call.needs_doubles && !gpu.has_extension("cl_khr_fp64"))) continue;
    const size_t number = numbers.size();
    numbers[&one.param] = number;
    const char* comma = call.arguments.empty() ? "" : ", ";
    source += text("  printf(\"<", number, ">", call.format, ";\\n\"", comma, call.arguments, ");\n");
  }
  const std::string printed = printed_by(gpu, gpu.kernel(source + "}"));
  cases.each([&](const Param& param) {
    const PrintfCall& call = call_of(param);
    if (call.needs_doubles) with_doubles(gpu);
    expect_printed_line(printed, numbers.at(&param), call);
  });
}

}  // namespace clq
