// Calls on programs and kernels that are given a null device. One allows it, and the others owe an error.
#include "linking.hpp"

namespace clq {

static Cases<cl_kernel_work_group_info> work_group_queries() {
  return {{"CL_KERNEL_WORK_GROUP_SIZE", CL_KERNEL_WORK_GROUP_SIZE},
          {"CL_KERNEL_COMPILE_WORK_GROUP_SIZE", CL_KERNEL_COMPILE_WORK_GROUP_SIZE},
          {"CL_KERNEL_LOCAL_MEM_SIZE", CL_KERNEL_LOCAL_MEM_SIZE}};
}

// Code that is handed only a kernel has no device to name.
PROBE({.id = "build.work-group-queries-without-device",
       .summary = "clGetKernelWorkGroupInfo needs no device for a kernel that has only one",
       .spec = api_spec("clGetKernelWorkGroupInfo"),
       .rule = "Where a kernel's context has a single device, the device may be null.",
       .uses = {"clGetKernelWorkGroupInfo"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Name the device, which CL_CONTEXT_DEVICES of the kernel's context gives."},
      work_group_queries()) {
  const cl::Kernel kernel = gpu.kernel(increment_source);
  const auto answer = [&](cl_device_id device, cl_kernel_work_group_info query) {
    std::vector<cl_ulong> room(3);
    expect_success("clGetKernelWorkGroupInfo",
                   clGetKernelWorkGroupInfo(kernel(), device, query, 3 * sizeof(cl_ulong), room.data(), nullptr));
    return room;
  };
  const auto answers_for = [&](cl_device_id device) {
    cases.each([&](cl_kernel_work_group_info query) {
      const std::vector<cl_ulong> for_own = answer(gpu.device(), query);
      expect_truthful(answer(device, query) == for_own, "the answer that the named device gives", "another");
    });
  };
  CONTROL { answer(gpu.device(), CL_KERNEL_WORK_GROUP_SIZE); }
  TRIGGER { answers_for(nullptr); }
  WORKAROUND { answers_for(kernel.getInfo<CL_KERNEL_CONTEXT>().getInfo<CL_CONTEXT_DEVICES>().at(0)()); }
}

// The loader dispatches these by the program or the context, so the device reaches the driver unchecked.
PROBE({.id = "build.null-device-refused",
       .use = Use::invalid,
       .summary = "Building, compiling, linking and asking for a build's status refuse a null device",
       .spec = api_spec("clGetProgramBuildInfo"),
       .rule = "A device that is not one of the program's or the context's is CL_INVALID_DEVICE.",
       .uses = {"clGetProgramBuildInfo", "clBuildProgram", "clCompileProgram", "clLinkProgram"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    cl_device_id no_device = nullptr;
    const auto refuses = [&](const std::function<cl_int()>& call) { expect_refused(gpu, {CL_INVALID_DEVICE}, call); };
    cases.check<"clGetProgramBuildInfo">([&] {
      const cl::Program program = gpu.build(increment_source);
      cl_build_status status = CL_BUILD_NONE;
      refuses([&] {
        return clGetProgramBuildInfo(program(), no_device, CL_PROGRAM_BUILD_STATUS, sizeof status, &status, nullptr);
      });
    });
    cases.check<"clBuildProgram">([&] {
      const cl::Program program(gpu.context, increment_source);
      refuses([&] { return clBuildProgram(program(), 1, &no_device, "", nullptr, nullptr); });
    });
    cases.check<"clCompileProgram">([&] {
      with_linker(gpu);
      const cl::Program program(gpu.context, increment_source);
      refuses([&] { return clCompileProgram(program(), 1, &no_device, "", 0, nullptr, nullptr, nullptr, nullptr); });
    });
    cases.check<"clLinkProgram">([&] {
      with_linker(gpu);
      const cl::Program object = compiled(gpu, increment_source);
      refuses([&] {
        cl_int code = CL_SUCCESS;
        const cl::Program made(clLinkProgram(gpu.context(), 1, &no_device, "", 1, &object(), nullptr, nullptr, &code));
        return code;
      });
    });
  }
}

}  // namespace clq
