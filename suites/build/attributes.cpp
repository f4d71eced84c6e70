// Attributes of kernels, types and variables.
#include "programs.hpp"

namespace clq {

const std::string requires_groups_of_2 = R"(
  __attribute__((reqd_work_group_size(2, 1, 1))) __attribute__((work_group_size_hint(4, 1, 1)))
  __attribute__((vec_type_hint(float4)))
  kernel void k(global int* out) { out[get_global_id(0)] = get_local_size(0); })";

// The compiler builds the size into the code, so a launch with another size computes something else without a word.
PROBE({.id = "build.required-group-size",
       .use = Use::invalid,
       .summary = "reqd_work_group_size is reported, and a launch with another local size is refused",
       .spec = c_spec("optional-attribute-qualifiers"),
       .rule = "The kernel's query gives the required size, and any other is CL_INVALID_WORK_GROUP_SIZE.",
       .uses = {"reqd_work_group_size", "CL_KERNEL_COMPILE_WORK_GROUP_SIZE"},
       .needs = {with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const cl::Kernel kernel = gpu.kernel(requires_groups_of_2);
    const auto in_groups_of = [&](size_t items) { return gpu.run<cl_int>(kernel, {0, 0, 0, 0}, 4, items); };
    cases.check<"CL_KERNEL_COMPILE_WORK_GROUP_SIZE", Use::valid>(
        [&] { expect_compiled_group_size(gpu, kernel, "2, 1, 1"); });
    cases.check<"local=required", Use::valid>([&] { expect_values("the local size", in_groups_of(2), {2, 2, 2, 2}); });
    cases.check<"local=other">([&] { expect_refused(gpu, {CL_INVALID_WORK_GROUP_SIZE}, [&] { in_groups_of(1); }); });
  }
}

// Tuners read the hints from here, since no other query gives them.
PROBE({.id = "build.kernel-attributes-query",
       .summary = "CL_KERNEL_ATTRIBUTES gives each attribute that the kernel was declared with",
       .spec = api_spec("CL_KERNEL_ATTRIBUTES"),
       .rule = "For a kernel built from source, the answer holds its attributes as they were declared.",
       .uses = {"clGetKernelInfo", "CL_KERNEL_ATTRIBUTES"},
       .needs = {with_opencl(1, 2), with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Read the attributes from the program's source."},
      Cases<std::string>{{"reqd_work_group_size", "reqd_work_group_size(2,1,1)"},
                         {"work_group_size_hint", "work_group_size_hint(4,1,1)"},
                         {"vec_type_hint", "vec_type_hint(float4)"}}) {
  const auto names_all = [&](std::string answer) {
    std::erase(answer, ' ');
    cases.each([&](const std::string& attribute) {
      expect_truthful(answer.find(attribute) != std::string::npos, attribute, "\"" + answer + "\"");
    });
  };
  TRIGGER {
    const std::string answer = gpu.kernel(requires_groups_of_2).getInfo<CL_KERNEL_ATTRIBUTES>();
    names_all(answer);
    cases.check<"nothing-around-them">([&] {
      const bool is_padded = answer.starts_with(' ') || answer.ends_with(' ');
      expect_truthful(!is_padded && answer.find("__attribute__") == std::string::npos,
                      "only what stands inside __attribute__((...))", "\"" + answer + "\"");
    });
  }
  WORKAROUND { names_all(gpu.build(requires_groups_of_2).getInfo<CL_PROGRAM_SOURCE>()); }
}

struct LayoutFact {
  size_t slot = 0;  // Where layout.cl stores it.
  std::string what;
  cl_int expected = 0;
};

// These attributes are how a kernel matches the layout of the host's structs and of file formats.
PROBE({.id = "build.packed-and-aligned",
       .summary = "packed and aligned set the layout of structs and the addresses of variables",
       .spec = c_spec("specifying-attributes-of-types"),
       .rule = "A packed struct has no padding, and an aligned type or variable has at least that alignment.",
       .uses = {"packed", "aligned"},
       .builds_on = {"build.trivial-kernel"}},
      Cases<LayoutFact>{{"packed;size", {3, "the size of a packed struct", 5}},
                        {"packed;member", {4, "a member at an odd address", 0x01010101}},
                        {"aligned;size", {5, "the size of an aligned struct", 32}},
                        {"aligned;member", {6, "the offset of an aligned member", 16}},
                        {"aligned;local", {7, "the misalignment of a local array", 0}},
                        {"aligned;constant", {8, "the misalignment of a constant array", 0}}}) {
  TRIGGER {
    const std::vector<cl_int> given = {0x01010101, 0x01010101, 0x01010101, 0, 0, 0, 0, 0, 0};
    const auto found = gpu.run(gpu.kernel(kernel_file("build/layout.cl")), given, 1);
    cases.each([&](const LayoutFact& fact) { expect_equal(fact.what, found[fact.slot], fact.expected); });
  }
}

}  // namespace clq
