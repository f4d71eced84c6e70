#include "probe.hpp"

namespace clq {
namespace {

cl_int allocate(const Gpu& gpu, cl_ulong bytes) {
  return code_of([&] { const cl::Buffer buffer(gpu.context, CL_MEM_READ_WRITE, bytes); });
}

}  // namespace

// NVIDIA accepts such a buffer, so an application that counts on the error never learns that it is past the limit.
PROBE({.id = "limits.allocation-above-maximum",
       .summary = "A buffer one byte above CL_DEVICE_MAX_MEM_ALLOC_SIZE is refused",
       .spec = api_spec("clCreateBuffer"),
       .rule = "Since revision 3.0.4, a size above the limit of every device in the context is CL_INVALID_BUFFER_SIZE.",
       .needs = {with_opencl(3, 0)}}) {
  const auto limit = gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  CONTROL { expect_success("clCreateBuffer of 1 MiB", allocate(gpu, 1 << 20)); }
  TRIGGER { expect_code("clCreateBuffer", allocate(gpu, limit + 1), {CL_INVALID_BUFFER_SIZE}); }
}

}  // namespace clq
