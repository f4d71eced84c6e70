// Runtimes that mishandle program and kernel objects: linking, binaries, queries and arguments.
#include <map>
#include <set>

#include "fault.hpp"

namespace faulty {

FAULT("linker-takes-one-input") {
  refuse<&Api::clLinkProgram>(CL_LINK_PROGRAM_FAILURE,
                              [](auto, auto, auto, auto, cl_uint inputs, auto...) { return inputs > 1; });
}

FAULT("linker-knows-no-options") {
  refuse<&Api::clLinkProgram>(CL_INVALID_LINKER_OPTIONS,
                              [](auto, auto, auto, const char* options, auto...) { return options && *options; });
}

FAULT("header-names-must-be-flat") {
  refuse<&Api::clCompileProgram>(CL_COMPILE_PROGRAM_FAILURE,
                                 [](auto, auto, auto, auto, cl_uint count, auto, const char** names, auto...) {
                                   return count > 0 && names && std::strchr(names[0], '/');
                                 });
}

FAULT("binaries-never-load") { refuse<&Api::clCreateProgramWithBinary>(CL_INVALID_BINARY); }

FAULT("spirv-listed-without-translator") {
  claim(CL_DEVICE_IL_VERSION, "SPIR-V_1.0");
  refuse<&Api::clCreateProgramWithIL>(CL_INVALID_OPERATION);
}

FAULT("program-and-kernel-queries-stubbed") {
  edit_answer<&Api::clGetProgramBuildInfo, cl_program_binary_type>(
      CL_PROGRAM_BINARY_TYPE, [](auto) { return CL_PROGRAM_BINARY_TYPE_EXECUTABLE; });
  edit_text_answer<&Api::clGetProgramBuildInfo>(CL_PROGRAM_BUILD_OPTIONS, [](const auto&) { return ""; });
  edit_answer<&Api::clGetKernelInfo, cl_context>(CL_KERNEL_CONTEXT, [](auto) { return nullptr; });
  edit_answer<&Api::clGetKernelArgInfo, cl_bitfield>(CL_KERNEL_ARG_TYPE_QUALIFIER, [](auto) { return 0; });
  edit_text_answer<&Api::clGetKernelInfo>(CL_KERNEL_ATTRIBUTES, [](const auto&) { return ""; });
}

FAULT("program-calls-give-wrong-codes") {
  swap_code<&Api::clCreateProgramWithSource>(CL_INVALID_VALUE, CL_OUT_OF_HOST_MEMORY);
  swap_code<&Api::clCompileProgram>(CL_INVALID_VALUE, CL_INVALID_OPERATION);
  swap_code<&Api::clCompileProgram>(CL_COMPILE_PROGRAM_FAILURE, CL_BUILD_PROGRAM_FAILURE);
  swap_code<&Api::clCreateKernel>(CL_INVALID_KERNEL_NAME, CL_INVALID_VALUE);
  swap_code<&Api::clSetKernelArg>(CL_INVALID_ARG_SIZE, CL_SUCCESS);
}

// The runtime copies one register of an argument that the compiler expects in two.
FAULT("second-register-of-argument-lost") {
  wrap<&Api::clSetKernelArg>([](auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (size != 16 || !value) return next(kernel, index, size, value);
    cl_ulong registers[2] = {};
    std::memcpy(registers, value, 8);
    return next(kernel, index, size, registers);
  });
}

FAULT("launch-unsets-arguments") {
  static std::map<cl_kernel, std::set<cl_uint>> set_since_launch;
  before<&Api::clSetKernelArg>(
      [](cl_kernel kernel, cl_uint index, auto...) { set_since_launch[kernel].insert(index); });
  refuse<&Api::clEnqueueNDRangeKernel>(CL_INVALID_KERNEL_ARGS, [](auto, cl_kernel kernel, auto...) {
    const size_t count = set_since_launch[kernel].size();
    set_since_launch.erase(kernel);
    return count < ask<cl_uint>(real().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
  });
}

FAULT("clone-has-no-arguments") {
  wrap<&Api::clCloneKernel>([](auto&, cl_kernel original, cl_int* code) {
    return dispatch().clCreateKernel(ask<cl_program>(real().clGetKernelInfo, original, CL_KERNEL_PROGRAM),
                                     ask_text(real().clGetKernelInfo, original, CL_KERNEL_FUNCTION_NAME).c_str(), code);
  });
}

FAULT("null-buffer-refused") {
  refuse<&Api::clSetKernelArg>(CL_INVALID_MEM_OBJECT, [](auto, auto, size_t size, const void* value) {
    return size == sizeof(cl_mem) && value && !*static_cast<const cl_mem*>(value);
  });
}

FAULT("null-buffer-leaves-the-last") {
  static std::set<std::pair<cl_kernel, cl_uint>> already_set;
  refuse<&Api::clSetKernelArg>(CL_SUCCESS, [](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const bool is_first = already_set.emplace(kernel, index).second;
    return !is_first && size == sizeof(cl_mem) && value && !*static_cast<const cl_mem*>(value);
  });
}

FAULT("long-argument-loses-high-word") {
  wrap<&Api::clSetKernelArg>([](auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (size != sizeof(cl_long16) || !value) return next(kernel, index, size, value);
    cl_ulong16 lanes{};
    std::memcpy(&lanes, value, size);
    for (cl_ulong& lane : lanes.s) lane &= UINT32_MAX;
    return next(kernel, index, size, &lanes);
  });
}

// The storage of a wide argument moves to the launch, and the kernel is left with zeros.
FAULT("wide-argument-lasts-one-launch") {
  static std::map<cl_kernel, std::map<cl_uint, size_t>> wide_sizes;
  before<&Api::clSetKernelArg>([](cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (value && size > sizeof(cl_uint4)) wide_sizes[kernel][index] = size;
  });
  wrap<&Api::clEnqueueNDRangeKernel>([](auto& next, cl_command_queue queue, cl_kernel kernel, auto... rest) {
    const cl_int code = next(queue, kernel, rest...);
    for (const auto& [index, size] : wide_sizes[kernel])
      real().clSetKernelArg(kernel, index, size, Bytes(size, 0).data());
    wide_sizes.erase(kernel);
    return code;
  });
}

FAULT("library-keeps-first-object") {
  edit_arguments<&Api::clLinkProgram>([](auto, auto, auto, const char* options, cl_uint& inputs, auto...) {
    if (options && matches(options, "-create-library")) inputs = std::min(inputs, 1U);
  });
}

}  // namespace faulty
