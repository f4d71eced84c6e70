// The pointers of cl_intel_unified_shared_memory, on which SYCL's runtimes rest.
#include "commands.hpp"
#include "extensions.hpp"
#include "host_system.hpp"

namespace clq {
namespace {

#define USM_FUNCTION(name) extension_function<decltype(name)>(gpu, #name)

struct UsmKind {
  cl_unified_shared_memory_type_intel type;
  cl_device_info capabilities;
  cl_kernel_exec_info indirect_access;
};

Cases<UsmKind> usm_kinds() {
  return {
      {"host",
       {CL_MEM_TYPE_HOST_INTEL, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL}},
      {"device",
       {CL_MEM_TYPE_DEVICE_INTEL, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL}},
      {"shared",
       {CL_MEM_TYPE_SHARED_INTEL, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL}}};
}

constexpr size_t usm_bytes = 512;

// Starts as `varied_bytes`.
struct UsmBlock {
  const Gpu& gpu;
  decltype(&clMemBlockingFreeINTEL) release = USM_FUNCTION(clMemBlockingFreeINTEL);
  cl_uchar* data = nullptr;

  UsmBlock(const Gpu& on, const UsmKind& kind, size_t seed) : gpu(on) {
    skip_unless(gpu.info<cl_bitfield>(kind.capabilities) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL,
                "the device does not claim that kind of memory");
    cl_int code = CL_SUCCESS;
    void* made = nullptr;
    if (kind.type == CL_MEM_TYPE_HOST_INTEL) {
      made = USM_FUNCTION(clHostMemAllocINTEL)(gpu.context(), nullptr, usm_bytes, 0, &code);
    } else {
      const bool is_shared = kind.type == CL_MEM_TYPE_SHARED_INTEL;
      const auto allocate = is_shared ? USM_FUNCTION(clSharedMemAllocINTEL) : USM_FUNCTION(clDeviceMemAllocINTEL);
      made = allocate(gpu.context(), gpu.device(), nullptr, usm_bytes, 0, &code);
    }
    expect_success("the allocation", code);
    data = static_cast<cl_uchar*>(made);
    copy(data, varied_bytes(usm_bytes, seed).data(), usm_bytes);
  }
  UsmBlock(const UsmBlock&) = delete;
  ~UsmBlock() {
    clFinish(gpu.queue());
    release(gpu.context(), data);
  }

  void copy(void* to, const void* from, size_t bytes) const {
    expect_success("clEnqueueMemcpyINTEL",
                   USM_FUNCTION(clEnqueueMemcpyINTEL)(gpu.queue(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
  }

  Octets read() const {
    Octets contents(usm_bytes);
    copy(contents.data(), data, usm_bytes);
    return contents;
  }

  template <class T>
  T info_at(size_t offset, cl_mem_info_intel query) const {
    T answer{};
    expect_success("clGetMemAllocInfoINTEL", USM_FUNCTION(clGetMemAllocInfoINTEL)(gpu.context(), data + offset, query,
                                                                                  sizeof answer, &answer, nullptr));
    return answer;
  }
};

void copies_inside_blocks(const Gpu& gpu, const UsmKind& kind) {
  constexpr size_t from = 3, to = 130, bytes = 77;
  const UsmBlock source(gpu, kind, 1), target(gpu, kind, 2);
  target.copy(target.data + to, source.data + from, bytes);
  Octets expected = varied_bytes(usm_bytes, 2);
  std::copy_n(varied_bytes(usm_bytes, 1).begin() + from, bytes, expected.begin() + to);
  expect_values("the target", target.read(), expected);
}

void fills_inside_block(const Gpu& gpu, const UsmKind& kind) {
  constexpr size_t offset = 32, bytes = 96;
  const UsmBlock block(gpu, kind, 1);
  Octets expected = varied_bytes(usm_bytes, 1);
  for (const size_t pattern_size : {1, 4, 16}) {
    const Octets pattern = varied_bytes(pattern_size, pattern_size);
    expect_success("clEnqueueMemFillINTEL",
                   USM_FUNCTION(clEnqueueMemFillINTEL)(gpu.queue(), block.data + offset, pattern.data(), pattern_size,
                                                       bytes, 0, nullptr, nullptr));
    for (size_t i = 0; i < bytes; ++i) expected[offset + i] = pattern[i % pattern_size];
    expect_values(text("after a pattern of ", pattern_size, " bytes, the block"), block.read(), expected);
  }
}

// Migration is a hint, which leaves the contents as they are.
void migrates_block(const Gpu& gpu, const UsmKind& kind) {
  const UsmBlock block(gpu, kind, 1);
  skip_unless(kind.type == CL_MEM_TYPE_SHARED_INTEL, "only shared memory migrates");
  expect_success("clEnqueueMigrateMemINTEL",
                 USM_FUNCTION(clEnqueueMigrateMemINTEL)(gpu.queue(), block.data, usm_bytes, CL_MIGRATE_MEM_OBJECT_HOST,
                                                        0, nullptr, nullptr));
  expect_values("the block", block.read(), varied_bytes(usm_bytes, 1));
}

void describes_block(const Gpu& gpu, const UsmKind& kind) {
  constexpr size_t inside = 100;
  const UsmBlock block(gpu, kind, 1);
  expect_answer("CL_MEM_ALLOC_TYPE_INTEL", block.info_at<cl_uint>(inside, CL_MEM_ALLOC_TYPE_INTEL), kind.type);
  expect_answer("CL_MEM_ALLOC_SIZE_INTEL", block.info_at<size_t>(inside, CL_MEM_ALLOC_SIZE_INTEL), usm_bytes);
  expect_truthful(block.info_at<void*>(inside, CL_MEM_ALLOC_BASE_PTR_INTEL) == block.data,
                  "CL_MEM_ALLOC_BASE_PTR_INTEL to be the allocation's start", "another address");
}

void expect_one_byte_raised(const Gpu& gpu, const cl::Kernel& kernel, const UsmBlock& block, size_t offset) {
  gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
  Octets expected = varied_bytes(usm_bytes, 1);
  ++expected[offset];
  expect_values("the block", block.read(), expected);
}

void passes_inner_pointer(const Gpu& gpu, const UsmKind& kind) {
  constexpr size_t offset = 128;
  const UsmBlock block(gpu, kind, 1);
  const cl::Kernel kernel = gpu.kernel("kernel void k(global uchar* byte) { ++*byte; }");
  expect_success("clSetKernelArgMemPointerINTEL",
                 USM_FUNCTION(clSetKernelArgMemPointerINTEL)(kernel(), 0, block.data + offset));
  expect_one_byte_raised(gpu, kernel, block, offset);
}

// Room for one pointer, right before a page that cannot be read.
void** last_readable_pointer() {
  static void* const page = page_before_gap();
  skip_unless(page != nullptr, "the host gives no pages");
  return static_cast<void**>(page) + page_bytes() / sizeof(void*) - 1;
}

enum class Allowed { by_list, by_kind };

template <Allowed How>
void follows_stored_pointer(const Gpu& gpu, const UsmKind& kind) {
  const UsmBlock block(gpu, kind, 1), holder(gpu, kind, 2);
  holder.copy(holder.data, &block.data, sizeof block.data);
  const cl::Kernel kernel = gpu.kernel("kernel void k(global const uintptr_t* held) { ++*(global uchar*)*held; }");
  expect_success("clSetKernelArgMemPointerINTEL",
                 USM_FUNCTION(clSetKernelArgMemPointerINTEL)(kernel(), 0, holder.data));
  if constexpr (How == Allowed::by_list) {
    void** list = last_readable_pointer();
    *list = block.data;
    expect_success("clSetKernelExecInfo",
                   clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof *list, list));
  } else {
    const cl_bool allowed = CL_TRUE;
    expect_success("clSetKernelExecInfo",
                   clSetKernelExecInfo(kernel(), kind.indirect_access, sizeof allowed, &allowed));
  }
  expect_one_byte_raised(gpu, kernel, block, 0);
}

#undef USM_FUNCTION

using UsmUse = void (*)(const Gpu&, const UsmKind&);
constexpr UsmUse follows_listed = follows_stored_pointer<Allowed::by_list>;
constexpr UsmUse follows_any = follows_stored_pointer<Allowed::by_kind>;

}  // namespace

// PoCL 7 takes the size of a list of pointers for their number, and reads far past its end. Intel's CPU runtime
// refuses to launch a kernel that has such a list.
PROBE(
    {.id = "queues.unified-shared-memory",
     .summary = "Each kind of unified shared memory can be copied, filled, asked about, passed and pointed to",
     .spec = extension_spec("intel/cl_intel_unified_shared_memory.html"),
     .rule = "Calls take pointers to anywhere in an allocation, and a kernel may follow those that are listed for it.",
     .uses = {"cl_intel_unified_shared_memory", "clSetKernelExecInfo"},
     .reports = {"https://github.com/pocl/pocl/pull/2188"},
     .needs = {with_opencl(2, 0), with_extension("cl_intel_unified_shared_memory")},
     .builds_on = {"build.trivial-kernel"},
     .symptom = Symptom::crash,
     .workaround = "Allow indirect access to the whole kind of memory, instead of listing pointers."},
    combined(usm_kinds(), Cases<UsmUse>{{"copy", copies_inside_blocks},
                                        {"fill", fills_inside_block},
                                        {"migrate", migrates_block},
                                        {"queries", describes_block},
                                        {"argument", passes_inner_pointer},
                                        {"pointer-list", follows_listed},
                                        {"indirect-access", follows_any}})) {
  TRIGGER {
    cases.each([&](const UsmKind& kind, UsmUse use) { use(gpu, kind); });
  }
  WORKAROUND {
    cases.each([&](const UsmKind& kind, UsmUse use) { (use == follows_listed ? follows_any : use)(gpu, kind); });
  }
}

}  // namespace clq
