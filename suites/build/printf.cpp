// printf in a kernel.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <sstream>

#include "programs.hpp"

namespace clq {

struct Conversion {
  std::string format;
  std::string arguments;
  std::string expected;
};

static std::string printed_by(const Gpu& gpu, const cl::Kernel& kernel) {
  const auto path = scratch_folder() / "printed";
  std::fflush(stdout);
  const int saved = dup(STDOUT_FILENO), file = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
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

static void expect_printed(const Gpu& gpu, const std::vector<Conversion>& conversions) {
  std::string source = "kernel void k(void) {\n  printf(\"plain text\\n\");\n";
  for (size_t i = 0; i < conversions.size(); ++i) {
    source += text("  printf(\"<", i, ">", conversions[i].format, ";\\n\", ", conversions[i].arguments, ");\n");
  }
  const std::string printed = printed_by(gpu, gpu.kernel(source + "}"));
  skip_unless(!printed.empty(), "the driver prints to another stream than standard output");
  Cases cases;
  std::istringstream lines(printed);
  std::string line;
  std::getline(lines, line);
  for (size_t i = 0; i < conversions.size(); ++i) {
    const std::string expected = text("<", i, ">", conversions[i].expected, ";");
    if (!std::getline(lines, line)) line.clear();
    const bool found = printed.find(expected + "\n") != std::string::npos;
    cases.check(conversions[i].format, [&] { expect(found, '"' + expected + '"', '"' + line + '"', printed); });
  }
  cases.expect_all_held();
}

// Each driver has a formatter of its own, and printf is the only debugger that most kernels get.
PROBE({.id = "build.printf-scalars",
       .summary = "printf formats integers, floats, characters and strings, with flags, widths and precisions",
       .spec = c_spec("printf-format-string"),
       .rule = "Each conversion prints as in C99, and clFinish flushes the output.",
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    expect_printed(gpu, {{"%d %i %u", "-42, 7, 4000000000u", "-42 7 4000000000"},
                         {"%x %#X %#o", "255, 255, 8", "ff 0XFF 010"},
                         {"%5d|%-5d|%05d|%+d|%.3d", "1, 2, -3, 4, 5", "    1|2    |-0003|+4|005"},
                         {"%hhd %hu", "(char)-5, (ushort)65535", "-5 65535"},
                         {"%ld %lx", "-5000000000L, 0x123456789abUL", "-5000000000 123456789ab"},
                         {"%f %.2f %8.3f", "1.5f, -0.25f, 2.125f", "1.500000 -0.25    2.125"},
                         {"%e %.1E", "1024.0f, 0.5f", "1.024000e+03 5.0E-01"},
                         {"%g %G", "0.5f, 1e10f", "0.5 1E+10"},
                         {"%.1a", "1.5f", "0x1.8p+0"},
                         {"%c%3c", "'a', 'b'", "a  b"},
                         {"%s|%5s|%.2s", R"("one", "two", "three")", "one|  two|th"},
                         {"%d%%", "100", "100%"}});
  }
}

// Vectors travel through C's variable arguments, which know nothing of them. PoCL has printed wrong lanes for several
// types, and NVIDIA drops the text in front of a vector.
PROBE({.id = "build.printf-vectors",
       .summary = "printf prints vectors of each lane size and width, and the text around them",
       .spec = c_spec("printf-format-string"),
       .rule = "With a vector specifier and a length modifier, the lanes are printed with commas between them.",
       .reports = {"https://github.com/pocl/pocl/pull/1007"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Print each lane as a scalar."}) {
  const auto check = [&](bool as_vectors) {
    const std::vector<std::array<std::string, 4>> lanes = {{"uchar", "%", "hhu", "%u"},
                                                           {"short", "%", "hd", "%d"},
                                                           {"int", "%", "hld", "%d"},
                                                           {"ulong", "%", "lu", "%lu"},
                                                           {"float", "%.0", "hlf", "%.0f"}};
    std::vector<Conversion> conversions;
    for (const auto& [type, prefix, suffix, scalar_format] : lanes) {
      for (const int width : {2, 3, 4, 8, 16}) {
        Conversion each;
        for (int i = 1; i <= width; ++i) {
          const std::string comma = i > 1 ? "," : "";
          each.format += comma + scalar_format;
          each.arguments += text(comma, "(", type, ")", i);
          each.expected += text(comma, i);
        }
        const Conversion whole{text(prefix, "v", width, suffix), text("(", type, width, ")(", each.arguments, ")"),
                               each.expected};
        conversions.push_back(as_vectors ? whole : each);
      }
    }
    expect_printed(gpu, conversions);
  };
  TRIGGER { check(true); }
  WORKAROUND { check(false); }
}

}  // namespace clq
