// Local memory up to CL_DEVICE_LOCAL_MEM_SIZE, and beyond it.
#include "launches.hpp"

namespace clq {
namespace {

constexpr size_t small_scratch_bytes = 256;

size_t local_limit(const Gpu& gpu) { return gpu.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE); }

size_t local_use(const Gpu& gpu, const cl::Kernel& kernel) {
  return kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(gpu.device);
}

cl::Kernel argument_kernel(const Gpu& gpu, const std::string& space = "local") {
  return shared_kernel(gpu, kernel_file("limits/scratch_argument.cl"), "-DSPACE=" + space);
}

std::string array_of(size_t bytes) { return text("-DELEMENTS=", bytes / sizeof(cl_uint)); }

cl::Kernel array_kernel(const Gpu& gpu, size_t bytes, const std::string& options = "") {
  return shared_kernel(gpu, kernel_file("limits/scratch_array.cl"), array_of(bytes) + options);
}

// Uses elements all over the first `reach` bytes of the scratch memory. A spare place follows those, so that a driver
// with the fault of build.guarded-loads does not index by whatever lies behind the buffer.
template <class... Scratch>
void expect_marks(const Gpu& gpu, const cl::Kernel& kernel, size_t reach, const Scratch&... scratch) {
  auto places = spread_places<cl_uint>(reach / sizeof(cl_uint));
  auto marks = complements_of(places);
  const auto count = cl_uint(places.size());
  places.push_back(0);
  marks.push_back(0);
  expect_values("the marks", gpu.run(kernel, places, 1, 1, scratch..., count), marks);
}

void expect_marks_in_global_memory(const Gpu& gpu, size_t bytes) {
  expect_marks(gpu, argument_kernel(gpu, "global"), bytes, cl::Buffer(gpu.context, CL_MEM_READ_WRITE, bytes));
}

}  // namespace

// NVIDIA takes a few bytes for itself, so a tile sized from the device's limit gives CL_OUT_OF_RESOURCES.
PROBE({.id = "limits.local-argument-at-limit",
       .kind = Kind::portability,
       .summary = "A local argument of exactly CL_DEVICE_LOCAL_MEM_SIZE can be used from end to end",
       .spec = api_spec("CL_KERNEL_LOCAL_MEM_SIZE"),
       .rule = "A driver may use some local memory itself, so the whole of it is not promised to an argument.",
       .uses = {"clSetKernelArg", "local", "__local"},
       .workaround =
           "Take off what CL_KERNEL_LOCAL_MEM_SIZE gives before the argument is set, rounded up to 128 bytes."}) {
  const auto kernel = argument_kernel(gpu);
  const auto use = [&](size_t bytes) { expect_marks(gpu, kernel, bytes, cl::Local(bytes)); };
  CONTROL { use(small_scratch_bytes); }
  TRIGGER { use(local_limit(gpu)); }
  WORKAROUND { use(local_limit(gpu) - (local_use(gpu, kernel) + 127) / 128 * 128); }
}

// Apple's compiler for AMD GPUs refuses a kernel that takes all the local memory that the device reports, so hashcat
// believes no more than 32 KiB there.
PROBE({.id = "limits.local-array-at-limit",
       .kind = Kind::portability,
       .summary = "A local array of exactly CL_DEVICE_LOCAL_MEM_SIZE builds, and can be used from end to end",
       .spec = api_spec("CL_DEVICE_LOCAL_MEM_SIZE"),
       .rule = "A driver may use some local memory itself, so the whole of it is not promised to a kernel.",
       .uses = {"local", "__local"},
       .workaround = "Use at most 32 KiB, and leave 1 KiB of a smaller limit free."}) {
  const auto use = [&](size_t bytes) { expect_marks(gpu, array_kernel(gpu, bytes), bytes); };
  CONTROL { use(small_scratch_bytes); }
  TRIGGER { use(local_limit(gpu)); }
  WORKAROUND { use(std::min<size_t>(32768, local_limit(gpu) - 1024)); }
}

// Where nothing objects, a tile that is too large overwrites other memory, or works until the program meets a GPU.
// The kernel stays within the limit, so that only the request is at fault.
PROBE({.id = "limits.local-argument-above-limit",
       .kind = Kind::portability,
       .use = Use::spoiling,
       .summary = "A local argument of four times CL_DEVICE_LOCAL_MEM_SIZE gives an error",
       .spec = api_spec("clEnqueueNDRangeKernel"),
       .rule = "No error is tied to this limit. CL_OUT_OF_RESOURCES is due only if an allocation really fails.",
       .uses = {"clSetKernelArg", "local", "__local"},
       .symptom = Symptom::crash,
       .workaround = "Compare the size with the limit on the host, and use a global buffer when it is above.",
       .risky = true}) {
  const size_t bytes = 4 * local_limit(gpu);
  CONTROL { expect_marks(gpu, argument_kernel(gpu), small_scratch_bytes, cl::Local(small_scratch_bytes)); }
  TRIGGER {
    const auto kernel = argument_kernel(gpu);
    const cl_int code = code_of([&] { gpu.run<cl_uint>(kernel, {0, 1, 0}, 1, 1, cl::Local(bytes), 2U); });
    expect_truthful(code != CL_SUCCESS, text("an error for ", bytes, " bytes of local memory"), "CL_SUCCESS");
  }
  WORKAROUND { expect_marks_in_global_memory(gpu, bytes); }
}

// On Intel's HD 530 such an array built and ran, with its second half lying on its first. PoCL aborts up to 6.0.
PROBE({.id = "limits.local-array-above-limit",
       .kind = Kind::portability,
       .use = Use::spoiling,
       .summary = "A local array of twice CL_DEVICE_LOCAL_MEM_SIZE is refused, or else works",
       .spec = api_spec("CL_DEVICE_LOCAL_MEM_SIZE"),
       .rule = "No error is tied to this limit, and nothing says what a kernel that exceeds it does.",
       .uses = {"local", "__local"},
       .reports = {"https://github.com/intel/compute-runtime/issues/186"},
       .symptom = Symptom::crash,
       .workaround = "Compare the size with the limit on the host, and use a global buffer when it is above.",
       .risky = true}) {
  const size_t limit = local_limit(gpu);
  CONTROL { expect_marks(gpu, array_kernel(gpu, small_scratch_bytes), small_scratch_bytes); }
  TRIGGER {
    const Build built = gpu.try_build(kernel_file("limits/scratch_array.cl"), array_of(2 * limit));
    expect_refused_or_right(built.code, [&] { expect_marks(gpu, {built.program, "k"}, limit + sizeof(cl_uint)); });
  }
  WORKAROUND { expect_marks_in_global_memory(gpu, 2 * limit); }
}

// Clang turns local arrays into variables of the whole program, and Oclgrind once charged all of them to each kernel.
PROBE({.id = "limits.local-memory-per-kernel",
       .kind = Kind::portability,
       .summary = "Two kernels of one program can each take three quarters of local memory",
       .spec = api_spec("CL_KERNEL_LOCAL_MEM_SIZE"),
       .rule = "A kernel uses the local variables that it declares, though any launch may run out of resources.",
       .uses = {"local", "__local"},
       .reports = {"https://github.com/jrprice/Oclgrind/issues/162"},
       .workaround = "Put such kernels in programs of their own."}) {
  const size_t bytes = local_limit(gpu) / 4 * 3;
  CONTROL { expect_marks(gpu, array_kernel(gpu, small_scratch_bytes), small_scratch_bytes); }
  TRIGGER { expect_marks(gpu, array_kernel(gpu, bytes, " -DTWO_KERNELS"), bytes); }
  WORKAROUND { expect_marks(gpu, array_kernel(gpu, bytes), bytes); }
}

// This answer is how a program learns whether a kernel fits before it launches it.
PROBE({.id = "limits.local-memory-accounting",
       .summary = "CL_KERNEL_LOCAL_MEM_SIZE counts a kernel's local arrays, and its local arguments once they are set",
       .spec = api_spec("CL_KERNEL_LOCAL_MEM_SIZE"),
       .rule = "The answer includes the kernel's local variables and the sizes given to clSetKernelArg.",
       .uses = {"clGetKernelWorkGroupInfo"},
       .needs = {with_opencl(1, 1)}}) {
  const auto with_array = array_kernel(gpu, small_scratch_bytes);
  CONTROL { expect_marks(gpu, with_array, small_scratch_bytes); }
  TRIGGER {
    const auto expect_counted = [&](const cl::Kernel& kernel, size_t bytes) {
      const size_t counted = local_use(gpu, kernel);
      const Checking checking(
          {.what = "the answer", .type = number_type<size_t>(), .observed = &counted, .lowest = &bytes});
      expect_truthful(counted >= bytes, text("at least ", bytes, " bytes"), text(counted));
    };
    cases.check<"array">([&] { expect_counted(with_array, small_scratch_bytes); });
    cases.check<"argument">([&] {
      constexpr size_t bytes = 512;
      auto with_argument = argument_kernel(gpu);
      with_argument.setArg(1, cl::Local(bytes));
      expect_counted(with_argument, bytes);
    });
  }
}

}  // namespace clq
