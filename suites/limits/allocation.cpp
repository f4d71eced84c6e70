// Buffers near CL_DEVICE_MAX_MEM_ALLOC_SIZE. Only a few elements of each are touched, so that little is resident.
#include <cstdint>

#include "launches.hpp"

namespace clq {
namespace {

constexpr cl_ulong gibibyte = 1 << 30;
constexpr cl_ulong modest_bytes = 1 << 20;

cl_ulong allocation_limit(const Gpu& gpu) {
  return std::min<cl_ulong>(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), SIZE_MAX - 1);
}

cl_int allocate(const Gpu& gpu, cl_ulong bytes) {
  return code_of([&] { const cl::Buffer buffer(gpu.context, CL_MEM_READ_WRITE, bytes); });
}

Need with_allocations_of(cl_ulong bytes) {
  return [=](const Gpu& gpu) {
    skip_unless(allocation_limit(gpu) >= bytes, text("the device has no buffers of ", bytes, " bytes"));
  };
}

cl_uint element_of(const Gpu& gpu, const cl::Buffer& buffer, cl_ulong place) {
  cl_uint value = 0;
  gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, place * sizeof value, sizeof value, &value);
  return value;
}

// A kernel marks these elements of a new buffer, and the host must find each mark in its place. Then the host does so.
void expect_places_usable(const Gpu& gpu, cl_ulong elements, const std::vector<cl_ulong>& places) {
  const cl::Buffer large(gpu.context, CL_MEM_READ_WRITE, elements * sizeof(cl_uint));
  gpu.launch(shared_kernel(gpu, kernel_file("limits/mark_places.cl")), places.size(), 1, large, gpu.buffer(places));
  for (cl_uint i = 0; i < places.size(); ++i) {
    expect_equal(text("element ", places[i]), element_of(gpu, large, places[i]), i + 1);
    const cl_uint mark = ~i;
    gpu.queue.enqueueWriteBuffer(large, CL_TRUE, places[i] * sizeof mark, sizeof mark, &mark);
  }
  for (cl_uint i = 0; i < places.size(); ++i) {
    expect_equal(text("element ", places[i], ", once written,"), element_of(gpu, large, places[i]), ~i);
  }
}

void expect_usable_throughout(const Gpu& gpu, cl_ulong bytes) {
  const cl_ulong elements = bytes / sizeof(cl_uint);
  expect_places_usable(gpu, elements, spread_places(elements));
}

}  // namespace

// NVIDIA accepts such a buffer, so an application that counts on the error never learns that it is past the limit.
// The buffer is never used, and drivers that accept it put off taking the memory until then.
PROBE({.id = "limits.allocation-above-maximum",
       .use = Use::invalid,
       .summary = "A buffer one byte above CL_DEVICE_MAX_MEM_ALLOC_SIZE is refused",
       .spec = api_spec("clCreateBuffer"),
       .rule = "Since revision 3.0.4, a size above the limit of every device in the context is CL_INVALID_BUFFER_SIZE.",
       .uses = {"clCreateBuffer"},
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_success("clCreateBuffer of 1 MiB", allocate(gpu, modest_bytes)); }
  TRIGGER { expect_code("clCreateBuffer", allocate(gpu, allocation_limit(gpu) + 1), {CL_INVALID_BUFFER_SIZE}); }
}

// Boost.Compute skips its test of this error on Apple's driver, which gives none.
PROBE({.id = "limits.allocation-above-maximum-before-3-0",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A device older than OpenCL 3.0 also refuses a buffer above CL_DEVICE_MAX_MEM_ALLOC_SIZE",
       .spec = api_spec("clCreateBuffer"),
       .rule = "Through OpenCL 2.2 a driver may give CL_INVALID_BUFFER_SIZE for such a size, but need not.",
       .uses = {"clCreateBuffer"},
       .risky = true}) {
  skip_unless(gpu.version() < Version{3, 0}, "limits.allocation-above-maximum asks this of later devices");
  CONTROL { expect_success("clCreateBuffer of 1 MiB", allocate(gpu, modest_bytes)); }
  TRIGGER { expect_code("clCreateBuffer", allocate(gpu, allocation_limit(gpu) + 1), {CL_INVALID_BUFFER_SIZE}); }
}

// Programs size their largest buffer from this limit. Clover segfaulted on 1 GiB on a Radeon, and hashcat caps its
// buffers on Apple's driver, which aborts above 2 GiB.
PROBE({.id = "limits.allocation-at-maximum",
       .kind = Kind::portability,
       .summary = "A buffer of exactly CL_DEVICE_MAX_MEM_ALLOC_SIZE can be used from its first element to its last",
       .spec = api_spec("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
       .rule = "The size is valid, but the memory is not promised: any allocation may fail with an error code.",
       .uses = {"clCreateBuffer"},
       .reports = {"https://github.com/llvm/llvm-project/issues/55696"},
       .needs = {with_full_profile},
       .workaround = "Keep each buffer to half the limit, and to 1 GiB.",
       .risky = true,
       .exclusive = true}) {
  CONTROL { expect_usable_throughout(gpu, modest_bytes); }
  TRIGGER { expect_usable_throughout(gpu, allocation_limit(gpu)); }
  WORKAROUND { expect_usable_throughout(gpu, std::min(allocation_limit(gpu) / 2, gibibyte)); }
}

// A ViennaCL user's matrix gave CL_INVALID_BUFFER_SIZE on a GeForce 9400M, whose whole memory was 256 MiB.
PROBE({.id = "limits.large-matrix",
       .kind = Kind::portability,
       .summary = "A 10000x10000 matrix of floats fits in one buffer",
       .spec = api_spec("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
       .rule = "The limit may be far below these 400 MB, and a larger buffer is refused.",
       .uses = {"clCreateBuffer"},
       .reports = {"viennacl-support list, \"my recent viennacl troubles\", 2010"},
       .needs = {with_full_profile},
       .workaround =
           "Split the matrix into bands of rows that fit CL_DEVICE_MAX_MEM_ALLOC_SIZE, and take one at a time."}) {
  constexpr cl_ulong rows = 10000;
  constexpr cl_ulong row_bytes = 10000 * sizeof(cl_float);
  CONTROL { expect_usable_throughout(gpu, row_bytes); }
  TRIGGER {
    note(text("the limit is ", allocation_limit(gpu), " bytes"));
    expect_usable_throughout(gpu, rows * row_bytes);
    expect_truthful(allocation_limit(gpu) >= rows * row_bytes, "a limit that allows it",
                    "a buffer that was let past the limit");
  }
  WORKAROUND {
    const cl_ulong band = std::max<cl_ulong>(1, allocation_limit(gpu) / row_bytes);
    for (cl_ulong row = 0; row < rows; row += band)
      expect_usable_throughout(gpu, std::min(band, rows - row) * row_bytes);
  }
}

// Offsets held in 32 bits wrap without an error. Intel's Arc GPUs gave nonsense for buffers above 4 GiB.
PROBE({.id = "limits.offsets-above-4-gib",
       .summary = "Kernels, reads and writes agree on the elements that lie 2 GiB and 4 GiB into a buffer",
       .spec = api_spec("clEnqueueReadBuffer"),
       .rule = "Every byte of a buffer can be addressed, and offsets are size_t.",
       .uses = {"clCreateBuffer", "clEnqueueReadBuffer", "clEnqueueWriteBuffer"},
       .reports = {"https://github.com/intel/compute-runtime/issues/627"},
       .needs = {with_full_profile, with_allocations_of(4 * gibibyte + 4096)},
       .workaround = "Split the data into buffers of less than 2 GiB.",
       .risky = true,
       .exclusive = true}) {
  constexpr cl_ulong per_gib = gibibyte / sizeof(cl_uint);
  CONTROL { expect_usable_throughout(gpu, modest_bytes); }
  TRIGGER {
    skip_if_exhausted([&] { expect_places_usable(gpu, 4 * per_gib + 1024, {5, 2 * per_gib + 5, 4 * per_gib + 5}); });
  }
  WORKAROUND {
    for (int piece = 0; piece < 4; ++piece) expect_usable_throughout(gpu, gibibyte + 1024);
  }
}

// On NVIDIA's Pascal GPUs such a fill hung, and on Volta it spoiled the next call. PyOpenCL fills with a kernel there.
PROBE({.id = "limits.fill-of-2-gib",
       .summary = "clEnqueueFillBuffer fills 2 GiB in one call",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "Any size that lies within the buffer, and is a multiple of the pattern's, is filled.",
       .uses = {"clEnqueueFillBuffer"},
       .reports = {"https://github.com/inducer/pyopencl/issues/395"},
       .needs = {with_opencl(1, 2), with_allocations_of(2 * gibibyte)},
       .workaround = "Fill with a kernel.",
       .risky = true,
       .exclusive = true}) {
  constexpr cl_uint4 pattern{{0x5eed0102, 0x03045eed, 0x5e0506ed, 0x075eed08}};
  const auto expect_filled = [&](cl_ulong bytes, const std::function<void(const cl::Buffer&, cl_ulong)>& fill) {
    skip_if_exhausted([&] {
      const cl::Buffer large(gpu.context, CL_MEM_READ_WRITE, bytes);
      fill(large, bytes);
      for (const cl_ulong place : spread_places<cl_ulong>(bytes / sizeof(cl_uint))) {
        expect_equal(text("element ", place), element_of(gpu, large, place), pattern.s[place % 4]);
      }
    });
  };
  const auto by_command = [&](const cl::Buffer& large, cl_ulong bytes) {
    gpu.queue.enqueueFillBuffer(large, pattern, 0, bytes);
  };
  CONTROL { expect_filled(4096, by_command); }
  TRIGGER { expect_filled(2 * gibibyte, by_command); }
  WORKAROUND {
    expect_filled(2 * gibibyte, [&](const cl::Buffer& large, cl_ulong bytes) {
      const auto fill =
          gpu.kernel("kernel void k(global uint16* out, uint4 p) { out[get_global_id(0)] = (uint16)(p, p, p, p); }");
      gpu.launch(fill, bytes / sizeof(cl_uint16), cl::NullRange, large, pattern);
    });
  }
}

}  // namespace clq
