// Structs that one function of a program passes to another.
#include <numeric>

#include "probe.hpp"

namespace clq {

struct RecordShape {
  std::string type;
  size_t ints = 0;
};

static void expect_struct_kept(const Gpu& gpu, const cl::Kernel& kernel, cl_int which, const RecordShape& shape) {
  const cl_int step = 7;
  std::vector<cl_int> given(shape.ints);
  std::iota(given.begin(), given.end(), 100);
  std::vector<cl_int> expected = given;
  expected.push_back(std::accumulate(given.begin(), given.end(), step * static_cast<cl_int>(given.size())));
  const auto out = gpu.run(kernel, std::vector<cl_int>(expected.size()), 1, 1, gpu.buffer(given), which, step);
  expect_values("out", out, expected);
}

// Rusticl and Clover 22.3 let the helper write to the caller's own struct, with or without noinline.
PROBE({.id = "build.struct-parameter-is-a-copy",
       .summary = "A helper that changes a struct passed by value leaves the caller's struct as it was",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "As in C99, a parameter is an object of its own, which starts with the value of the argument.",
       .uses = {"struct", "noinline"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass a pointer to the struct, and let the helper change a copy of its own."},
      combined(Cases<RecordShape>{{"struct=small", {"Small", 2}}, {"struct=large", {"Large", 32}}},
               Cases<std::string>{{"helper=plain", ""}, {"helper=noinline", "__attribute__((noinline))"}})) {
  const auto keeps_struct = [&](const std::string& macros) {
    const auto chosen = cases.chosen();
    std::string source = macros + "#define CHOSEN(X)";
    for (size_t n = 0; n < chosen.size(); ++n) {
      const auto& [shape, attribute] = chosen[n].param;
      source += text(" X(", n, ", ", shape.type, ", ", attribute, ")");
    }
    const cl::Kernel kernel = gpu.kernel(source + "\n" + kernel_file("build/struct_parameters.cl"));
    for (size_t n = 0; n < chosen.size(); ++n) {
      run_case(chosen[n].id, [&] { expect_struct_kept(gpu, kernel, cl_int(n), chosen[n].param.first); });
    }
  };
  CONTROL { keeps_struct("#define ONLY_READS\n"); }
  TRIGGER { keeps_struct(""); }
  WORKAROUND { keeps_struct("#define OWN_COPY\n"); }
}

}  // namespace clq
