// Programs given as SPIR-V.
#include "spirv_module.hpp"

namespace clq {

static Cases<cl_uint> spirv_minors() {
  Cases<cl_uint> cases;
  for (cl_uint minor = 0; minor <= newest_spirv_minor; ++minor)
    cases.push_back({text("version=1.", minor), minor, Use::valid});
  return cases;
}

static SpirvAdditions with_step_to_specialize() {
  constexpr cl_uint spec_id = 1;
  return {.decorations = instruction(SpirvOp::decorate, {spirv_id::step, spec_id, step_spec_id}),
          .step_op = SpirvOp::spec_constant};
}

static cl_int specialize(const cl::Program& program, cl_uint id, cl_uint value) {
  return clSetProgramSpecializationConstant(program(), id, sizeof value, &value);
}

// SYCL, HIP and Julia reach OpenCL only this way. Drivers that call an outside translator list versions that it lacks.
PROBE({.id = "build.spirv-modules",
       .use = Use::invalid,
       .summary = "A module of each listed SPIR-V version runs, is given back, and takes specialization constants",
       .spec = api_spec("clCreateProgramWithIL"),
       .rule = "CL_DEVICE_IL_VERSION lists what can be loaded; a constant has the last value set before the build.",
       .uses = {"clCreateProgramWithIL", "clSetProgramSpecializationConstant", "CL_PROGRAM_IL"},
       .needs = {with_spirv},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Ship the OpenCL C source as well, and build that when the module fails."},
      spirv_minors()) {
  TRIGGER {
    const auto minors = spirv_versions(gpu);
    cases.each([&](cl_uint minor) {
      skip_unless(std::count(minors.begin(), minors.end(), minor) > 0, "the device does not list this version");
      const Words module = increment_module(gpu, minor);
      const cl::Program program = expect_built(gpu.try_build(load_module(gpu, module)));
      expect_turns(gpu, program, 41, 42);
      Words given_back;
      program.getInfo(CL_PROGRAM_IL, &given_back);
      expect_truthful(given_back == module, text("CL_PROGRAM_IL to be the module's ", module.size(), " words"),
                      text(given_back.size(), " words that differ from them"));
    });

    // Both cases use one program, so that a refused call is also seen to leave the constant as it was.
    cl::Program specialized;
    const auto set_step_twice = [&] {
      skip_unless(gpu.version() >= Version{2, 2} && minors.back() >= 1, "kernels have them from SPIR-V 1.1");
      if (specialized()) return;
      const cl::Program program = load_module(gpu, increment_module(gpu, minors.back(), with_step_to_specialize()));
      for (const cl_uint step : {5, 30}) {
        expect_success("clSetProgramSpecializationConstant", specialize(program, step_spec_id, step));
      }
      specialized = program;
    };
    cases.check<"spec-constant;id=unknown">([&] {
      set_step_twice();
      expect_refused(gpu, {CL_INVALID_SPEC_ID}, [&] { return specialize(specialized, step_spec_id + 1, 0); });
    });
    cases.check<"spec-constant", Use::valid>([&] {
      set_step_twice();
      expect_turns(gpu, expect_built(gpu.try_build(specialized)), 12, 42);
    });
  }
  WORKAROUND { expect_turns(gpu, gpu.build(increment_source), 41, 42); }
}

// The usual translator from SPIR-V ends the process when it cannot read its input.
PROBE({.id = "build.malformed-spirv-refused",
       .use = Use::invalid,
       .summary = "Bytes that are no well-formed SPIR-V module give an error",
       .spec = api_spec("clCreateProgramWithIL"),
       .rule = "Input that is not well-formed intermediate language gives CL_INVALID_VALUE.",
       .uses = {"clCreateProgramWithIL"},
       .needs = {with_spirv},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Check the magic number and the lengths of the instructions before loading a module."}) {
  const Words whole = increment_module(gpu, spirv_versions(gpu).front());
  const Words no_magic(whole.size(), 0x41414141);
  const Words cut(whole.begin(), whole.end() - 5);
  TRIGGER {
    const auto refused = [&](const Words& module) {
      cl::Program program;
      const cl_int code = code_of([&] { program = load_module(gpu, module); });
      if (code != CL_SUCCESS) return expect_code("clCreateProgramWithIL", code, {CL_INVALID_VALUE});
      expect_truthful(gpu.try_build(program).code != CL_SUCCESS, "the load or the build to fail",
                      "CL_SUCCESS from both");
    };
    cases.check<"no-magic-number">([&] { refused(no_magic); });
    cases.check<"truncated">([&] { refused(cut); });
  }
  WORKAROUND {
    for (const Words& module : {no_magic, cut, whole}) {
      size_t at = spirv_header_words;
      while (at < module.size() && module[at] >> 16 != 0) at += module[at] >> 16;
      if (module[0] != spirv_magic || at != module.size()) continue;
      return expect_turns(gpu, expect_built(gpu.try_build(load_module(gpu, module))), 41, 42);
    }
    expect_accepted(false, "the intact module to pass the check", "that it does not");
  }
}

}  // namespace clq
