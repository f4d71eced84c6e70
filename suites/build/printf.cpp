// printf in a kernel.
#include "printing.hpp"

namespace clq {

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
      {"format=percent+d", {"%%%d|%%d|%d", "3, 4", "%3|%d|4"}},
      {"format=F+A", {"%F %.1A", "1.5f, 1.5f", "1.500000 0X1.8P+0"}},
  };
}

// Each driver has a formatter of its own, and printf is the only debugger that most kernels get.
PROBE({.id = "build.printf-scalars",
       .summary = "printf formats integers, floats, characters and strings, with flags, widths and precisions",
       .spec = c_spec("printf-format-string"),
       .rule = "Each conversion prints as in C99, and clFinish flushes the output.",
       .uses = {"printf"},
       .reports = {"https://github.com/ROCm/rocm-systems/pull/1105"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      scalar_conversions()) {
  TRIGGER { expect_printed(gpu, cases, std::identity()); }
}

struct PrintedLane {
  std::string type;
  std::string style;      // Flags, width and precision.
  std::string in_vector;  // The length modifier and the conversion.
  std::string alone;
  cl_long step = 1;  // From one lane's value to the next.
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
  const std::vector<PrintedLane> styled = {{"char", "+5", "hhd", "d", -31},
                                           {"ushort", "#", "hx", "x", 16001},
                                           {"uint", "010", "hlX", "X", 1000000007},
                                           {"long", "-15", "ld", "ld", -50000000021},
                                           {"double", ".10", "le", "e", -70001}};
  for (const PrintedLane& lane : styled) {
    for (const int width : {2, 3, 4}) cases.push_back({text(lane.type, width), {lane, width}});
  }
  return cases;
}

static PrintfCall printed_by_lanes(const PrintedVector& vector) {
  const PrintedLane& lane = vector.lane;
  PrintfCall call{.needs_doubles = lane.type == "double"};
  const bool is_real = call.needs_doubles || lane.type == "float";
  for (int i = 1; i <= vector.width; ++i) {
    const std::string comma = i > 1 ? "," : "";
    const long long value = i * lane.step;
    call.format += text(comma, "%", lane.style, lane.alone);
    call.arguments += text(comma, "(", lane.type, ")", value);
    call.expected += comma + (is_real ? printed_by_host("%" + lane.style + lane.alone, double(value))
                                      : printed_by_host("%" + lane.style + "ll" + lane.alone.back(), value));
  }
  return call;
}

static PrintfCall printed_whole(const PrintedVector& vector) {
  PrintfCall call = printed_by_lanes(vector);
  call.format = text("%", vector.lane.style, "v", vector.width, vector.lane.in_vector);
  call.arguments = text("(", vector.lane.type, vector.width, ")(", call.arguments, ")");
  return call;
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

// Work-items may print at once, so that even their characters mix. Whole lines are what a reader needs.
static void expect_lines_in_any_order(std::string printed, std::string expected) {
  auto lines = printed_lines(printed), expected_lines = printed_lines(expected);
  const std::string log = printed;
  std::ranges::sort(printed);
  std::ranges::sort(expected);
  expect(printed == expected, text("the ", expected.size(), " characters of ", expected_lines.size(), " lines"),
         text(printed.size(), " that differ, in ", lines.size()), log);
  std::ranges::sort(lines);
  std::ranges::sort(expected_lines);
  not_required([&] { expect_nicety(lines == expected_lines, "each line in one piece", "lines that are mixed"); });
}

// The output goes through a buffer that all work-items share, and that the driver has to empty after each launch.
PROBE({.id = "build.printf-from-launches",
       .summary = "printf loses and repeats nothing over many work-items, kernels and launches, and returns 0",
       .spec = c_spec("printf-output-synchronization"),
       .rule = "A launch's output is flushed when its event completes, in any order of work-items. Success gives 0.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const cl::Program program = gpu.build(kernel_file("build/printing.cl"));
    printed_by(gpu, {program, "greet"});
    const cl::Kernel first(program, "first"), second(program, "second");
    const auto expect_output = [](const std::string& printed, const std::string& expected) {
      expect(printed == expected, '"' + expected + '"', '"' + printed + '"');
    };
    cases.check<"items=300">([&] {
      constexpr int items = 300;
      std::string expected;
      for (int item = 0; item < items; ++item) {
        for (int turn = 0; turn < item % 4; ++turn) expected += text("item ", item, " turn ", turn, "\n");
        if (item % 3 == 0) expected += text(item % 2 ? "odd " : "even ", item / 2, item % 2 ? ".5\n" : ".0\n");
      }
      const std::string printed = printed_during([&] {
        gpu.launch({program, "diverge"}, items, cl::NullRange);
        gpu.queue.finish();
      });
      expect_lines_in_any_order(printed, expected);
    });
    cases.check<"launches=12">([&] {
      std::string expected;
      const std::string printed = printed_during([&] {
        for (cl_int launch = 0; launch < 12; ++launch) {
          gpu.launch(launch % 3 ? first : second, 1, cl::NullRange, launch);
          expected += launch % 3 ? text("first ", launch, ";") : text(launch, " second;");
        }
        gpu.queue.finish();
      });
      expect_output(printed, expected);
    });
    cases.check<"flush=event">([&] {
      const std::string printed = printed_during([&] {
        cl::Kernel kernel = first;
        cl::Event done;
        kernel.setArg(0, 7);
        gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, cl::NullRange, nullptr, &done);
        done.wait();
      });
      expect_output(printed, "first 7;");
    });
    cases.check<"return-value">([&] {
      std::vector<cl_int> returned;
      printed_during([&] { returned = gpu.run<cl_int>({program, "returning"}, {7, 7, 7}, 1); });
      expect_values("the value returned by call", returned, {0, 0, 0});
    });
  }
}

}  // namespace clq
