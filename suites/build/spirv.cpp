// Programs given as SPIR-V.

#include "programs.hpp"

namespace clq {

using Words = std::vector<cl_uint>;

constexpr cl_uint spirv_magic = 0x07230203;
constexpr cl_uint step_spec_id = 7;

// The minor numbers of the SPIR-V 1.x that the device lists, oldest first.
static std::vector<cl_uint> spirv_versions(const Gpu& gpu) {
  std::vector<cl_uint> minors;
  const auto listed = gpu.info<std::string>(CL_DEVICE_IL_VERSION);
  for (cl_uint minor = 0; minor <= 6; ++minor) {
    if (listed.find(text("SPIR-V_1.", minor)) != std::string::npos) minors.push_back(minor);
  }
  return minors;
}

static void with_spirv(const Gpu& gpu) {
  with_opencl(2, 1)(gpu);
  skip_unless(!spirv_versions(gpu).empty(), "the device lists no version of SPIR-V");
}

// kernel void k(global int* out) { *out += step; }, where the step is 1 and may be a specialization constant.
static Words increment_module(const Gpu& gpu, cl_uint minor, bool specializable = false) {
  enum Id : cl_uint { nothing = 1, word, pointer, signature, step, k, out, entry, before, after, bound };
  Words module = {spirv_magic, 0x10000 | minor << 8, 0, bound, 0};
  const auto emit = [&](cl_uint opcode, const Words& operands) {
    module.push_back((operands.size() + 1) << 16 | opcode);
    module.insert(module.end(), operands.begin(), operands.end());
  };
  emit(17, {4});                                                  // OpCapability Addresses
  emit(17, {6});                                                  // OpCapability Kernel
  emit(14, {gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) / 32, 2});  // OpMemoryModel Physical32 or 64, OpenCL
  emit(15, {6, k, 'k'});                                          // OpEntryPoint Kernel
  emit(3, {3, 102000});                                           // OpSource OpenCL_C 1.2
  if (specializable) emit(71, {step, 1, step_spec_id});           // OpDecorate SpecId
  emit(19, {nothing});                                            // OpTypeVoid
  emit(21, {word, 32, 0});                                        // OpTypeInt
  emit(32, {pointer, 5, word});                                   // OpTypePointer CrossWorkgroup
  emit(33, {signature, nothing, pointer});                        // OpTypeFunction
  emit(specializable ? 50 : 43, {word, step, 1});                 // OpSpecConstant or OpConstant
  emit(54, {nothing, k, 0, signature});                           // OpFunction
  emit(55, {pointer, out});                                       // OpFunctionParameter
  emit(248, {entry});                                             // OpLabel
  emit(61, {word, before, out, 2, 4});                            // OpLoad Aligned
  emit(128, {word, after, before, step});                         // OpIAdd
  emit(62, {out, after, 2, 4});                                   // OpStore Aligned
  emit(253, {});                                                  // OpReturn
  emit(56, {});                                                   // OpFunctionEnd
  return module;
}

static cl::Program load_module(const Gpu& gpu, const Words& module) {
  cl_int code = CL_SUCCESS;
  cl::Program program(clCreateProgramWithIL(gpu.context(), module.data(), module.size() * sizeof(cl_uint), &code));
  if (code != CL_SUCCESS) throw cl::Error(code, "clCreateProgramWithIL");
  return program;
}

// SYCL, HIP and Julia reach OpenCL only this way. Drivers that call an outside translator list versions that it lacks.
PROBE({.id = "build.spirv-modules",
       .use = Use::invalid,
       .summary = "A module of each listed SPIR-V version runs, is given back, and takes specialization constants",
       .spec = api_spec("clCreateProgramWithIL"),
       .rule = "CL_DEVICE_IL_VERSION lists what can be loaded; a constant has the last value set before the build.",
       .needs = {with_spirv},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Ship the OpenCL C source as well, and build that when the module fails."}) {
  TRIGGER {
    Cases cases;
    const auto minors = spirv_versions(gpu);
    for (const cl_uint minor : minors) {
      cases.check(text("SPIR-V 1.", minor), [&] {
        const Words module = increment_module(gpu, minor);
        const cl::Program program = expect_built(gpu.try_build(load_module(gpu, module)));
        expect_turns(gpu, program, 41, 42);
        Words given_back;
        program.getInfo(CL_PROGRAM_IL, &given_back);
        expect_values("CL_PROGRAM_IL", given_back, module);
      });
    }
    cases.check("a specialization constant", [&] {
      skip_unless(gpu.version() >= Version{2, 2} && minors.back() >= 1, "kernels have them from SPIR-V 1.1");
      const cl::Program program = load_module(gpu, increment_module(gpu, minors.back(), true));
      const auto set = [&](cl_uint id, cl_uint value) {
        return clSetProgramSpecializationConstant(program(), id, sizeof value, &value);
      };
      for (const cl_uint step : {5, 30}) expect_success("clSetProgramSpecializationConstant", set(step_spec_id, step));
      expect_code("setting an unknown constant", set(step_spec_id + 1, 0), {CL_INVALID_SPEC_ID});
      expect_turns(gpu, expect_built(gpu.try_build(program)), 12, 42);
    });
    cases.expect_all_held();
  }
  WORKAROUND { expect_turns(gpu, gpu.build(increment_source), 41, 42); }
}

// The usual translator from SPIR-V ends the process when it cannot read its input.
PROBE({.id = "build.malformed-spirv-refused",
       .use = Use::invalid,
       .summary = "Bytes that are no well-formed SPIR-V module give an error",
       .spec = api_spec("clCreateProgramWithIL"),
       .rule = "Input that is not well-formed intermediate language gives CL_INVALID_VALUE.",
       .needs = {with_spirv},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Check the magic number and the lengths of the instructions before loading a module."}) {
  const Words whole = increment_module(gpu, spirv_versions(gpu).front());
  const Words no_magic(whole.size(), 0x41414141), cut(whole.begin(), whole.end() - 5);
  TRIGGER {
    Cases cases;
    const auto refused = [&](const std::string& name, const Words& module) {
      cases.check(name, [&] {
        cl::Program program;
        const cl_int code = code_of([&] { program = load_module(gpu, module); });
        if (code != CL_SUCCESS) return expect_code("clCreateProgramWithIL", code, {CL_INVALID_VALUE});
        expect(gpu.try_build(program).code != CL_SUCCESS, "the load or the build to fail", "CL_SUCCESS from both");
      });
    };
    refused("no magic number", no_magic);
    refused("cut inside an instruction", cut);
    cases.expect_all_held();
  }
  WORKAROUND {
    for (const Words& module : {no_magic, cut, whole}) {
      size_t at = 5;
      while (at < module.size() && module[at] >> 16 != 0) at += module[at] >> 16;
      if (module[0] != spirv_magic || at != module.size()) continue;
      return expect_turns(gpu, expect_built(gpu.try_build(load_module(gpu, module))), 41, 42);
    }
    expect(false, "the intact module to pass the check", "that it does not");
  }
}

}  // namespace clq
