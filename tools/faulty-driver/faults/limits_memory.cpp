// Faults at the limits of global, local and constant memory, and of a kernel's arguments.
#include <algorithm>

#include "compiler.hpp"

namespace faulty {
namespace {

constexpr size_t mebibyte = 1 << 20;

void refuse_buffers_above(size_t bytes, cl_int code) {
  refuse<&Api::clCreateBuffer>(code, [=](cl_context, cl_mem_flags, size_t size, auto...) { return size > bytes; });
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

}  // namespace faulty
