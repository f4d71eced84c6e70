// Programs given as SPIR-V.

#include "programs.hpp"

namespace clq {

using Words = std::vector<cl_uint>;

constexpr cl_uint spirv_magic = 0x07230203;
constexpr size_t spirv_header_words = 5;
constexpr cl_uint newest_spirv_minor = 6;
constexpr cl_uint step_spec_id = 7;

enum class SpirvOp : cl_uint {
  source = 3,
  memory_model = 14,
  entry_point = 15,
  capability = 17,
  type_void = 19,
  type_int = 21,
  type_pointer = 32,
  type_function = 33,
  constant = 43,
  spec_constant = 50,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  load = 61,
  store = 62,
  decorate = 71,
  integer_add = 128,
  label = 248,
  return_void = 253,
};

// The minor numbers of the SPIR-V 1.x that the device lists, oldest first.
static std::vector<cl_uint> spirv_versions(const Gpu& gpu) {
  std::vector<cl_uint> minors;
  const auto listed = gpu.info<std::string>(CL_DEVICE_IL_VERSION);
  for (cl_uint minor = 0; minor <= newest_spirv_minor; ++minor) {
    if (listed.find(text("SPIR-V_1.", minor)) != std::string::npos) minors.push_back(minor);
  }
  return minors;
}

static void with_spirv(const Gpu& gpu) {
  with_opencl(2, 1)(gpu);
  skip_unless(!spirv_versions(gpu).empty(), "the device lists no version of SPIR-V");
}

// kernel void k(global int* out) { *out += step; }, where the step is 1, and `step_op` says what kind of constant.
static Words increment_module(const Gpu& gpu, cl_uint minor, SpirvOp step_op = SpirvOp::constant) {
  enum Id : cl_uint { nothing = 1, word, pointer, signature, step, k, out, entry, before, after, bound };
  enum Operand : cl_uint {
    addresses_capability = 4,
    kernel_capability = 6,
    physical_32 = 1,
    physical_64 = 2,
    opencl_memory = 2,
    kernel_model = 6,
    opencl_c = 3,
    version_1_2 = 102000,
    spec_id = 1,
    cross_workgroup = 5,
    aligned = 2,
  };
  const Operand addressing = gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 ? physical_64 : physical_32;
  Words module = {spirv_magic, 0x10000 | minor << 8, 0, bound, 0};
  const auto emit = [&](SpirvOp op, const Words& operands) {
    module.push_back((operands.size() + 1) << 16 | static_cast<cl_uint>(op));
    module.insert(module.end(), operands.begin(), operands.end());
  };
  emit(SpirvOp::capability, {addresses_capability});
  emit(SpirvOp::capability, {kernel_capability});
  emit(SpirvOp::memory_model, {addressing, opencl_memory});
  emit(SpirvOp::entry_point, {kernel_model, k, 'k'});
  emit(SpirvOp::source, {opencl_c, version_1_2});
  if (step_op == SpirvOp::spec_constant) emit(SpirvOp::decorate, {step, spec_id, step_spec_id});
  emit(SpirvOp::type_void, {nothing});
  emit(SpirvOp::type_int, {word, 32, 0});
  emit(SpirvOp::type_pointer, {pointer, cross_workgroup, word});
  emit(SpirvOp::type_function, {signature, nothing, pointer});
  emit(step_op, {word, step, 1});
  emit(SpirvOp::function, {nothing, k, 0, signature});
  emit(SpirvOp::function_parameter, {pointer, out});
  emit(SpirvOp::label, {entry});
  emit(SpirvOp::load, {word, before, out, aligned, sizeof(cl_int)});
  emit(SpirvOp::integer_add, {word, after, before, step});
  emit(SpirvOp::store, {out, after, aligned, sizeof(cl_int)});
  emit(SpirvOp::return_void, {});
  emit(SpirvOp::function_end, {});
  return module;
}

static cl::Program load_module(const Gpu& gpu, const Words& module) {
  cl_int code = CL_SUCCESS;
  cl::Program program(clCreateProgramWithIL(gpu.context(), module.data(), module.size() * sizeof(cl_uint), &code));
  if (code != CL_SUCCESS) throw cl::Error(code, "clCreateProgramWithIL");
  return program;
}

static Cases<cl_uint> spirv_minors() {
  Cases<cl_uint> cases;
  for (cl_uint minor = 0; minor <= newest_spirv_minor; ++minor)
    cases.push_back({text("version=1.", minor), minor, Use::valid});
  return cases;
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
      const cl::Program program = load_module(gpu, increment_module(gpu, minors.back(), SpirvOp::spec_constant));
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
