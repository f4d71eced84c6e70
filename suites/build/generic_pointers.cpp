// Pointers that may point into any address space.
#include "extensions.hpp"
#include "programs.hpp"

namespace clq {

// What a helper of generic_pointers.cl returns and leaves in p[0], given the space and the value of p[0] before.
struct GenericUse {
  std::string helper;
  std::array<cl_int, 2> (*expected)(int space, int first);
};

static Cases<GenericUse> generic_uses() {
  const std::vector<GenericUse> uses{{"load",
                                      [](int, int first) {
                                        return std::array{first + 2, first};
                                      }},
                                     {"store",
                                      [](int, int first) {
                                        return std::array{0, 2 * first + 4};
                                      }},
                                     {"named_again",
                                      [](int, int first) {
                                        return std::array{first + 1, first};
                                      }},
                                     {"space_of",
                                      [](int space, int first) {
                                        return std::array{1 << space, first};
                                      }},
                                     {"fence_of",
                                      [](int, int first) {
                                        return std::array{0, first};
                                      }},
                                     {"in_record",
                                      [](int, int first) {
                                        return std::array{2 * first + 4, first};
                                      }},
                                     {"compared",
                                      [](int, int first) {
                                        return std::array{44, first};
                                      }},
                                     {"as_vector",
                                      [](int, int first) {
                                        return std::array{first + 1, first + 3};
                                      }},
                                     {"as_output",
                                      [](int, int) {
                                        return std::array{6, 7};
                                      }},
                                     {"as_atomic", [](int, int first) {
                                        return std::array{first, first + 5};
                                      }}};
  Cases<GenericUse> cases;
  for (const GenericUse& use : uses) cases.push_back({use.helper, use});
  return cases;
}

static void expect_generic_use(const Gpu& gpu, const GenericUse& use) {
  const std::vector<cl_int> spaces{1, 0, 2, 2, 1, 0, 0, 1};  // The first local int may well lie at address 0.
  const cl::Kernel kernel =
      gpu.kernel(kernel_file("build/generic_pointers.cl"), modern_c_option(gpu) + " -DHELPER=" + use.helper);
  const size_t items = spaces.size();
  skip_unless(gpu.group_limit(kernel) >= items, "the kernel has no work-groups of 8 items");
  std::vector<cl_int> expected;
  for (size_t i = 0; i < items; ++i) {
    for (const cl_int value : use.expected(spaces[i], 100 * spaces[i] + 10 * int(i))) expected.push_back(value);
  }
  const auto out = gpu.run(kernel, std::vector<cl_int>(2 * items), items, items, gpu.buffer(spaces),
                           gpu.buffer(std::vector<cl_int>(4 * items)));
  required_if(use.helper != "space_of", [&] { expect_values("out", out, expected); });
}

// Everything that SYCL compiles has such pointers. A compiler can often tell their space; here only the run can.
// On a processor the spaces are one, and to_global and its kin cannot be used to tell them apart.
PROBE({.id = "build.generic-pointers",
       .summary = "A generic pointer whose address space is known only at run time can be used, kept and asked about",
       .spec = c_spec("address-space-qualifier-functions"),
       .rule = "It stands for a global, local or private pointer. to_global and its kin give null for one that they "
               "cannot cast; whether they can cast one of another space is left open.",
       .uses = {"__opencl_c_generic_address_space", "to_global", "to_local", "to_private", "get_fence"},
       .needs = {with_feature("__opencl_c_generic_address_space")},
       .builds_on = {"build.trivial-kernel"}},
      generic_uses()) {
  TRIGGER {
    cases.each([&](const GenericUse& use) { expect_generic_use(gpu, use); });
  }
}

}  // namespace clq
