// What cl_intel_unified_shared_memory says of pointers that it did not allocate.
#include "commands.hpp"
#include "extensions.hpp"
#include "svm.hpp"

namespace clq {

template <class T>
static T answer_about_pointer(const Gpu& gpu, const void* pointer, cl_mem_info_intel query) {
  T answer;
  std::memset(&answer, 0xff, sizeof answer);
  call_extension(gpu, "clGetMemAllocInfoINTEL", gpu.context(), pointer, query, sizeof answer, &answer, nullptr);
  return answer;
}

static void expect_unknown_pointer(const Gpu& gpu, const void* pointer) {
  expect_answer("CL_MEM_ALLOC_TYPE_INTEL", answer_about_pointer<cl_uint>(gpu, pointer, CL_MEM_ALLOC_TYPE_INTEL),
                CL_MEM_TYPE_UNKNOWN_INTEL);
  expect_answer("CL_MEM_ALLOC_SIZE_INTEL", answer_about_pointer<size_t>(gpu, pointer, CL_MEM_ALLOC_SIZE_INTEL), 0);
  expect_answer("CL_MEM_ALLOC_BASE_PTR_INTEL",
                answer_about_pointer<uintptr_t>(gpu, pointer, CL_MEM_ALLOC_BASE_PTR_INTEL), 0);
  expect_answer("CL_MEM_ALLOC_DEVICE_INTEL", answer_about_pointer<uintptr_t>(gpu, pointer, CL_MEM_ALLOC_DEVICE_INTEL),
                0);
}

// A runtime asks in order to choose the call that frees a pointer. PoCL 6 keeps shared virtual memory in the same list,
// and describes it as unified memory of no type.
PROBE({.id = "queues.queries-on-other-pointers",
       .summary = "clGetMemAllocInfoINTEL calls a pointer unknown unless it is into live unified shared memory",
       .spec = extension_spec("intel/cl_intel_unified_shared_memory.html"),
       .rule = "Any other pointer has the type CL_MEM_TYPE_UNKNOWN_INTEL, a size of 0, and no base or device.",
       .uses = {"cl_intel_unified_shared_memory"},
       .reports = {"https://github.com/pocl/pocl/pull/1751"},
       .needs = {with_opencl(2, 0), with_extension("cl_intel_unified_shared_memory")}}) {
  TRIGGER {
    const std::vector<cl_uint> words(64);
    cases.check<"heap">([&] { expect_unknown_pointer(gpu, words.data()); });
    cases.check<"svm;start">([&] {
      with_coarse_svm(gpu);
      expect_unknown_pointer(gpu, SvmWords(gpu, words).data);
    });
    cases.check<"svm;inside">([&] {
      with_coarse_svm(gpu);
      expect_unknown_pointer(gpu, SvmWords(gpu, words).data + 9);
    });
    cases.check<"freed">([&] {
      skip_unless(gpu.info<cl_bitfield>(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) != 0,
                  "the device does not claim host allocations");
      void* block =
          make_by_extension<void*>(gpu, "clHostMemAllocINTEL", gpu.context(), nullptr, size_t{256}, cl_uint{0});
      call_extension(gpu, "clMemBlockingFreeINTEL", gpu.context(), block);
      expect_unknown_pointer(gpu, block);
    });
  }
}

}  // namespace clq
