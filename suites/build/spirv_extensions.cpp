// The extensions of OpenCL that let a SPIR-V module hold more.
#include "extensions.hpp"
#include "spirv_module.hpp"

namespace clq {

static Words spirv_extension(const std::string& name) { return instruction(SpirvOp::extension, spirv_string(name)); }

static SpirvAdditions with_no_wrap() {
  constexpr cl_uint no_signed_wrap = 4469, no_unsigned_wrap = 4470;
  return {.extensions = spirv_extension("SPV_KHR_no_integer_wrap_decoration"),
          .decorations = joined_words({instruction(SpirvOp::decorate, {spirv_id::after, no_signed_wrap}),
                                       instruction(SpirvOp::decorate, {spirv_id::after, no_unsigned_wrap})})};
}

// The assumption holds, and the expectation does not, as it need not.
static SpirvAdditions with_hints() {
  using namespace spirv_id;
  constexpr cl_uint capability = 5629;
  return {.capabilities = instruction(SpirvOp::capability, {capability}),
          .extensions = spirv_extension("SPV_KHR_expect_assume"),
          .types = instruction(SpirvOp::type_bool, {truth}),
          .statements = joined_words({instruction(SpirvOp::integer_not_equal, {truth, condition, loaded, step}),
                                      instruction(SpirvOp::assume_true, {condition}),
                                      instruction(SpirvOp::expect, {word, before, loaded, step})})};
}

static SpirvAdditions with_shuffle_from_itself() {
  using namespace spirv_id;
  constexpr cl_uint capability = 5568;
  return {.capabilities = instruction(SpirvOp::capability, {capability}),
          .extensions = spirv_extension("SPV_INTEL_subgroups"),
          .types = instruction(SpirvOp::constant, {word, zero, 0}),
          .statements = instruction(SpirvOp::sub_group_shuffle_intel, {word, before, loaded, zero})};
}

// int same(int x) { return x; }, which any number of modules may define.
static SpirvAdditions with_shared_helper(cl_uint kernel_letter) {
  using namespace spirv_id;
  constexpr cl_uint linkage_capability = 5, linkage_attributes = 41, link_once = 2;
  return {.capabilities = instruction(SpirvOp::capability, {linkage_capability}),
          .extensions = spirv_extension("SPV_KHR_linkonce_odr"),
          .decorations = instruction(SpirvOp::decorate,
                                     joined_words({{helper, linkage_attributes}, spirv_string("same"), {link_once}})),
          .types = instruction(SpirvOp::type_function, {helper_signature, word, word}),
          .functions =
              joined_words({instruction(SpirvOp::function, {word, helper, 0, helper_signature}),
                            instruction(SpirvOp::function_parameter, {word, helper_argument}),
                            instruction(SpirvOp::label, {helper_entry}),
                            instruction(SpirvOp::return_value, {helper_argument}), instruction(SpirvOp::function_end)}),
          .statements = instruction(SpirvOp::function_call, {word, before, helper, loaded}),
          .kernel_letter = kernel_letter};
}

static cl::Program compiled_module(const Gpu& gpu, const Words& module) {
  cl::Program program = load_module(gpu, module);
  expect_success("clCompileProgram",
                 clCompileProgram(program(), 1, &gpu.device(), "", 0, nullptr, nullptr, nullptr, nullptr));
  return program;
}

// Compilers of C++ put these into every module once the device lists them, so one that is refused stops them all.
PROBE({.id = "build.spirv-extensions",
       .summary = "A module that uses a listed extension of SPIR-V builds and runs",
       .spec = "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_Env.html#opencl_extensions",
       .rule = "A device that lists one of these must accept modules that declare and use its SPIR-V extension.",
       .uses = {"cl_khr_il_program", "cl_khr_spirv_no_integer_wrap_decoration", "cl_khr_expect_assume",
                "cl_khr_spirv_linkonce_odr", "cl_intel_spirv_subgroups"},
       .needs = {with_spirv},
       .builds_on = {"build.trivial-kernel"}}) {
  const cl_uint minor = spirv_versions(gpu).front();
  const auto runs_with = [&](const SpirvAdditions& added) {
    expect_turns(gpu, expect_built(gpu.try_build(load_module(gpu, increment_module(gpu, minor, added)))), 41, 42);
  };
  TRIGGER {
    cases.check<"clCreateProgramWithILKHR">([&] {
      with_extension("cl_khr_il_program")(gpu);
      const Words module = increment_module(gpu, minor);
      const cl::Program program(make_by_extension<cl_program>(gpu, "clCreateProgramWithILKHR", gpu.context(),
                                                              module.data(), module.size() * sizeof(cl_uint)));
      expect_turns(gpu, expect_built(gpu.try_build(program)), 41, 42);
    });
    cases.check<"no_integer_wrap_decoration">([&] {
      with_extension("cl_khr_spirv_no_integer_wrap_decoration")(gpu);
      runs_with(with_no_wrap());
    });
    cases.check<"expect_assume">([&] {
      with_extension("cl_khr_expect_assume")(gpu);
      runs_with(with_hints());
    });
    cases.check<"subgroups">([&] {
      with_extension("cl_intel_spirv_subgroups")(gpu);
      runs_with(with_shuffle_from_itself());
    });
    cases.check<"linkonce_odr">([&] {
      with_extension("cl_khr_spirv_linkonce_odr")(gpu);
      const cl::Program first = compiled_module(gpu, increment_module(gpu, minor, with_shared_helper('k')));
      const cl::Program second = compiled_module(gpu, increment_module(gpu, minor, with_shared_helper('m')));
      const std::array objects{first(), second()};
      cl_int code = CL_SUCCESS;
      const cl::Program linked(
          clLinkProgram(gpu.context(), 1, &gpu.device(), "", objects.size(), objects.data(), nullptr, nullptr, &code));
      expect_success("clLinkProgram", code);
      expect_turns(gpu, linked, 41, 42);
    });
  }
}

}  // namespace clq
