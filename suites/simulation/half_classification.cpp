// The built-ins that tell what class of number a half is.
#include "probe.hpp"

namespace clq {
namespace {

constexpr int half_sign_bit = 0x8000, half_infinity_bits = 0x7c00, half_least_normal_bits = 0x0400;

struct HalfClass {
  std::string function;
  bool (*holds)(int magnitude, int sign);
};

Cases<HalfClass> half_classes() {
  const std::vector<HalfClass> classes{
      {"isfinite", [](int magnitude, int) { return magnitude < half_infinity_bits; }},
      {"isinf", [](int magnitude, int) { return magnitude == half_infinity_bits; }},
      {"isnan", [](int magnitude, int) { return magnitude > half_infinity_bits; }},
      {"isnormal",
       [](int magnitude, int) { return magnitude >= half_least_normal_bits && magnitude < half_infinity_bits; }},
      {"signbit", [](int, int sign) { return sign != 0; }}};
  Cases<HalfClass> cases;
  for (const HalfClass& one : classes) cases.push_back({one.function, one});
  return cases;
}

// Both ends of each class, with both signs.
std::vector<cl_ushort> halves_of_each_class() {
  std::vector<cl_ushort> halves;
  for (const cl_ushort magnitude : {0x0000, 0x0001, 0x03ff, 0x0400, 0x7bff, 0x7c00, 0x7e00, 0x7fff}) {
    halves.push_back(magnitude);
    halves.push_back(magnitude | half_sign_bit);
  }
  return halves;
}

std::string classifying_kernel(const std::string& function, size_t width) {
  const std::string lanes = width > 1 ? text(width) : "";
  return text("kernel void ", function, "_", width, "(global int", lanes, "* out, global const half", lanes,
              "* in) {\n", "  out[get_global_id(0)] = convert_int", lanes, "(", function,
              "(in[get_global_id(0)]));\n}\n");
}

}  // namespace

// The library of halves is written apart from that of floats. PoCL's gave -1 for a scalar too.
PROBE({.id = "simulation.half-classification",
       .summary = "isfinite, isinf, isnan, isnormal and signbit of halves give 1 for a scalar and -1 in a lane",
       .spec = c_spec("relational-functions"),
       .rule = "True is 1 for a scalar and all bits set in a vector, for halves as for floats.",
       .uses = {"half", "cl_khr_fp16", "isfinite", "isinf", "isnan", "isnormal", "signbit"},
       .reports = {"https://github.com/pocl/pocl/pull/2227"},
       .needs = {with_extension("cl_khr_fp16")},
       .builds_on = {"build.trivial-kernel"}},
      combined(half_classes(), Cases<size_t>{{"half", 1}, {"half2", 2}, {"half16", 16}})) {
  TRIGGER {
    std::string source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
    for (const auto& one : cases.chosen()) source += classifying_kernel(one.param.first.function, one.param.second);
    const cl::Program program = gpu.build(source);
    const std::vector<cl_ushort> halves = halves_of_each_class();
    cases.each([&](const HalfClass& asked, size_t width) {
      const cl_int truth = width > 1 ? -1 : 1;
      std::vector<cl_int> expected(halves.size());
      std::transform(halves.begin(), halves.end(), expected.begin(),
                     [&](int bits) { return asked.holds(bits & ~half_sign_bit, bits & half_sign_bit) ? truth : 0; });
      const cl::Kernel kernel(program, text(asked.function, "_", width).c_str());
      const std::vector<cl_int> unwritten(halves.size(), 7);
      expect_values("out", gpu.run(kernel, unwritten, halves.size() / width, cl::NullRange, gpu.buffer(halves)),
                    expected);
    });
  }
}

}  // namespace clq
