// printf in a kernel.
#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <sstream>

#include "programs.hpp"

namespace clq {

struct PrintfCall {
  std::string format;
  std::string arguments;
  std::string expected;
};

static std::string printed_by(const Gpu& gpu, const cl::Kernel& kernel) {
  const auto path = scratch_folder() / "printed";
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO);
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  dup2(file, STDOUT_FILENO);
  const cl_int code = code_of([&] {
    gpu.launch(kernel, 1, cl::NullRange);
    gpu.queue.finish();
  });
  std::fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  close(file);
  expect_success("the launch", code);
  std::ifstream printed(path);
  return {std::istreambuf_iterator<char>(printed), {}};
}

// One kernel prints a numbered line for each chosen case. `call_of` turns a case into its call.
template <class Param, class CallOf>
static void expect_printed(const Gpu& gpu, const CaseTable<Param>& cases, const CallOf& call_of) {
  std::map<const Param*, size_t> numbers;
  std::string source = "kernel void k(void) {\n  printf(\"plain text\\n\");\n";
  for (const auto& one : cases.all) {
    if (!is_chosen(one.id)) continue;
    const size_t number = numbers.size();
    numbers[&one.param] = number;
    const PrintfCall& call = call_of(one.param);
    source += text("  printf(\"<", number, ">", call.format, ";\\n\", ", call.arguments, ");\n");
  }
  const std::string printed = printed_by(gpu, gpu.kernel(source + "}"));
  skip_unless(!printed.empty(), "the driver prints to another stream than standard output");
  std::vector<std::string> lines;
  std::istringstream stream(printed);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  lines.resize(1 + numbers.size());
  cases.each([&](const Param& param) {
    const size_t number = numbers.at(&param);
    const std::string expected = text("<", number, ">", call_of(param).expected, ";");
    const bool found = printed.find(expected + "\n") != std::string::npos;
    expect(found, '"' + expected + '"', '"' + lines[1 + number] + '"', printed);
  });
}

static Cases<PrintfCall> scalar_conversions() {
  return {
      {"format=d+i+u", {"%d %i %u", "-42, 7, 4000000000u", "-42 7 4000000000"}},
      {"format=x+X+o", {"%x %#X %#o", "255, 255, 8", "ff 0XFF 010"}},
      {"format=flags", {"%5d|%-5d|%05d|%+d|%.3d", "1, 2, -3, 4, 5", "    1|2    |-0003|+4|005"}},
      {"format=hhd+hu", {"%hhd %hu", "(char)-5, (ushort)65535", "-5 65535"}},
      {"format=ld+lx", {"%ld %lx", "-5000000000L, 0x123456789abUL", "-5000000000 123456789ab"}},
      {"format=f", {"%f %.2f %8.3f", "1.5f, -0.25f, 2.125f", "1.500000 -0.25    2.125"}},
      {"format=e+E", {"%e %.1E", "1024.0f, 0.5f", "1.024000e+03 5.0E-01"}},
      {"format=g+G", {"%g %G", "0.5f, 1e10f", "0.5 1E+10"}},
      {"format=a", {"%.1a", "1.5f", "0x1.8p+0"}},
      {"format=c", {"%c%3c", "'a', 'b'", "a  b"}},
      {"format=s", {"%s|%5s|%.2s", R"("one", "two", "three")", "one|  two|th"}},
      {"format=percent", {"%d%%", "100", "100%"}},
  };
}

// Each driver has a formatter of its own, and printf is the only debugger that most kernels get.
PROBE({.id = "build.printf-scalars",
       .summary = "printf formats integers, floats, characters and strings, with flags, widths and precisions",
       .spec = c_spec("printf-format-string"),
       .rule = "Each conversion prints as in C99, and clFinish flushes the output.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      scalar_conversions()) {
  TRIGGER { expect_printed(gpu, cases, std::identity()); }
}

struct PrintedLane {
  std::string type;
  std::string precision;
  std::string in_vector;  // The length modifier and the conversion.
  std::string alone;
};

struct PrintedVector {
  PrintedLane lane;
  int width = 0;
};

static Cases<PrintedVector> printed_vectors() {
  const std::vector<PrintedLane> lanes = {{"uchar", "", "hhu", "u"},
                                          {"short", "", "hd", "d"},
                                          {"int", "", "hld", "d"},
                                          {"ulong", "", "lu", "lu"},
                                          {"float", ".0", "hlf", "f"}};
  Cases<PrintedVector> cases;
  for (const PrintedLane& lane : lanes) {
    for (const int width : {2, 3, 4, 8, 16}) cases.push_back({text(lane.type, width), {lane, width}});
  }
  return cases;
}

static PrintfCall printed_by_lanes(const PrintedVector& vector) {
  PrintfCall call;
  for (int i = 1; i <= vector.width; ++i) {
    const std::string comma = i > 1 ? "," : "";
    call.format += text(comma, "%", vector.lane.precision, vector.lane.alone);
    call.arguments += text(comma, "(", vector.lane.type, ")", i);
    call.expected += text(comma, i);
  }
  return call;
}

static PrintfCall printed_whole(const PrintedVector& vector) {
  const PrintfCall lanes = printed_by_lanes(vector);
  return {.format = text("%", vector.lane.precision, "v", vector.width, vector.lane.in_vector),
          .arguments = text("(", vector.lane.type, vector.width, ")(", lanes.arguments, ")"),
          .expected = lanes.expected};
}

// Vectors travel through C's variable arguments, which know nothing of them. PoCL has printed wrong lanes for several
// types, and NVIDIA drops the text in front of a vector.
PROBE({.id = "build.printf-vectors",
       .summary = "printf prints vectors of each lane size and width, and the text around them",
       .spec = c_spec("printf-format-string"),
       .rule = "With a vector specifier and a length modifier, the lanes are printed with commas between them.",
       .uses = {"printf"},
       .reports = {"https://github.com/pocl/pocl/pull/1007"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Print each lane as a scalar."},
      printed_vectors()) {
  TRIGGER { expect_printed(gpu, cases, printed_whole); }
  WORKAROUND { expect_printed(gpu, cases, printed_by_lanes); }
}

}  // namespace clq
