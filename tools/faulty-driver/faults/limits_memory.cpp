// Faults at the limits of global, local and constant memory, and of a kernel's arguments.
#include <algorithm>
#include <regex>

#include "fault.hpp"

namespace faulty {
namespace {

constexpr size_t mebibyte = 1 << 20;

void refuse_buffers_above(size_t bytes, cl_int code) {
  refuse<&Api::clCreateBuffer>(code, [=](cl_context, cl_mem_flags, size_t size, auto...) { return size > bytes; });
}

constexpr cl_ulong constant_bank = 65536;

// An index into a kernel's last argument, if that is constant, is cut to the words of one bank.
void wrap_constant_indices() {
  edit_source([](const std::string& source) {
    const std::string parameter = R"(constant \w+\* (\w+)\))";
    std::smatch found;
    if (!std::regex_search(source, found, std::regex(parameter))) return source;
    return replace_matches(source, "\\b" + found.str(1) + "\\[", "$&" + std::to_string(constant_bank / 4 - 1) + " & ");
  });
}

// A launch is refused when `charge(kernel, bytes that it uses)` is above a local memory of 64 KiB.
void limit_local_memory(const std::function<cl_ulong(cl_kernel, cl_ulong)>& charge) {
  constexpr cl_ulong limit = 65536;
  claim(CL_DEVICE_LOCAL_MEM_SIZE, limit);
  refuse<&Api::clEnqueueNDRangeKernel>(CL_OUT_OF_RESOURCES, [=](auto, cl_kernel kernel, auto...) {
    return charge(kernel, ask<cl_ulong>(real().clGetKernelWorkGroupInfo, kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE)) >
           limit;
  });
}

}  // namespace

FAULT("allocations-of-128-mib") {
  claim<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 * mebibyte);
  claim<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE, 256 * mebibyte);
  refuse_buffers_above(128 * mebibyte, CL_INVALID_BUFFER_SIZE);
}

FAULT("allocation-limit-not-enforced") { claim<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 128 * mebibyte); }

FAULT("allocation-limit-overstated") {
  claim<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 256 * mebibyte);
  refuse_buffers_above(200 * mebibyte, CL_MEM_OBJECT_ALLOCATION_FAILURE);
}

FAULT("transfer-sizes-held-in-an-int") {
  edit_arguments<&Api::clEnqueueReadBuffer>([](auto&, auto&, auto&, size_t& offset, auto&...) { offset &= INT32_MAX; });
  refuse<&Api::clEnqueueFillBuffer>(
      CL_INVALID_VALUE, [](auto, auto, auto, auto, auto, size_t size, auto...) { return size > INT32_MAX; });
}

FAULT("constant-limit-overstated") {
  claim<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 4 * constant_bank);
  wrap_constant_indices();
}

FAULT("constant-limit-not-enforced") {
  claim<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, constant_bank);
  wrap_constant_indices();
}

FAULT("one-constant-bank-reserved") {
  claim<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS, 8);
  reject_source(R"((constant \w+\* \w+,\s*){7}constant)", "error: too many constant banks");
}

FAULT("argument-table-too-small") {
  refuse<&Api::clSetKernelArg>(CL_INVALID_ARG_INDEX, [](auto, cl_uint index, auto...) { return index >= 64; });
  refuse<&Api::clSetKernelArg>(CL_INVALID_ARG_SIZE,
                               [](auto, auto, size_t size, const void* value) { return value && size > 512; });
}

FAULT("sampler-limit-overstated") { reject_source(R"((sampler_t \w+,\s*){8}sampler_t)", "error: too many samplers"); }

FAULT("ninth-sampler-is-the-first") { replace_in_source(R"((read_imagef\(\w+, [a-z]+)8,)", "$010,"); }

FAULT("long-arguments-cut-short") {
  claim<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE, 1024);
  wrap<&Api::clSetKernelArg>([](auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    if (!value) return next(kernel, index, size, value);
    Bytes kept(static_cast<const char*>(value), std::min<size_t>(size, 1024));
    kept.resize(size);
    return next(kernel, index, size, kept.data());
  });
}

FAULT("global-variable-limit-overstated") {
  claim<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 65536);
  reject_source(R"((^|\n)global \w+ \w+\[\d{5})", "error: the variable is too large");
}

// As on NVIDIA, the driver keeps one word of local memory for itself.
FAULT("local-word-reserved") {
  edit_answer<&Api::clGetKernelWorkGroupInfo, cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE, [](cl_ulong use) { return use + 4; });
  limit_local_memory([](cl_kernel, cl_ulong use) { return use + 4; });
}

FAULT("local-memory-charged-per-program") {
  limit_local_memory([](cl_kernel kernel, cl_ulong use) {
    auto* program = ask<cl_program>(real().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    return use * ask<size_t>(real().clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS);
  });
}

FAULT("local-memory-uncounted") {
  edit_answer<&Api::clGetKernelWorkGroupInfo, cl_ulong>(CL_KERNEL_LOCAL_MEM_SIZE, [](cl_ulong) { return 0; });
}

// Stores and loads agree on the wrong address, so only two that meet there can tell.
FAULT("local-addresses-wrap") {
  edit_source([](const std::string& source) {
    std::smatch found;
    if (!std::regex_search(source, found, std::regex(R"(local (?:volatile )?\w+ (\w+)\[)"))) return source;
    return replace_matches(source, "\\b" + found.str(1) + "\\[(?=[a-z])", "$& 16383 & ");
  });
}

FAULT("write-offsets-held-in-32-bits") {
  edit_arguments<&Api::clEnqueueWriteBuffer>(
      [](auto&, auto&, auto&, size_t& offset, auto&...) { offset &= UINT32_MAX; });
}

FAULT("image-table-wraps") { replace_in_source(R"(((read|write)_imagef\([a-z]+)\d+(\d),)", "$1$3,"); }

}  // namespace faulty
