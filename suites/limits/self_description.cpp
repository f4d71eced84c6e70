// What a device says of itself, against what it does and against its other answers.
#include "launches.hpp"
#include "query_tables.hpp"

namespace clq {
namespace {

bool stores_little_endian(const Gpu& gpu) {
  const auto bytes =
      gpu.run<cl_uchar>(shared_kernel(gpu, "kernel void k(global uint* out) { *out = 0x01020304; }"), {0, 0, 0, 0}, 1);
  const bool little = bytes == std::vector<cl_uchar>{4, 3, 2, 1};
  if (!little) expect_values("the bytes of 0x01020304", bytes, {1, 2, 3, 4});
  return little;
}

struct WidthQuery {
  cl_device_info query;
  std::string extension;
};

Cases<WidthQuery> width_queries() {
  return {
      {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, "cl_khr_fp64"}},
      {"CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE", {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, "cl_khr_fp64"}},
      {"CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF", {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, "cl_khr_fp16"}},
      {"CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF", {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, "cl_khr_fp16"}},
  };
}

// Those of the types other than 2D.
Cases<InfoQuery> image_size_limits() {
  Cases<InfoQuery> limits = device_queries();
  std::erase_if(limits, [](const Case<InfoQuery>& query) {
    return !query.id.starts_with("CL_DEVICE_IMAGE3D_MAX") && !query.id.starts_with("CL_DEVICE_IMAGE_MAX");
  });
  return limits;
}

}  // namespace

// A Radeon HD 6970M under Mac OS X 10.6 called itself big-endian. A program that believes that swaps every word.
PROBE({.id = "limits.byte-order",
       .summary = "CL_DEVICE_ENDIAN_LITTLE tells the order in which a kernel stores bytes",
       .spec = api_spec("CL_DEVICE_ENDIAN_LITTLE"),
       .rule = "The answer is true exactly when the device is little-endian.",
       .uses = {"clGetDeviceInfo"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .workaround = "Have a kernel store a known word, and go by the bytes that come back."}) {
  const bool little = stores_little_endian(gpu);
  CONTROL { expect_raw_launch_runs(gpu, rangeless_kernel(gpu)); }
  TRIGGER {
    const auto order = [](bool is_little) { return is_little ? "little-endian" : "big-endian"; };
    const bool claimed = gpu.info<cl_bool>(CL_DEVICE_ENDIAN_LITTLE);
    expect_truthful(claimed == little, text("the ", order(claimed), " stores that the device claims"), order(little));
  }
  WORKAROUND {
    const auto in_device_order = [&](std::vector<cl_uchar> bytes) {
      if (little) std::ranges::reverse(bytes);
      return bytes;
    };
    const auto sum = gpu.run(rangeless_kernel(gpu), in_device_order({0, 0, 0, 255}), 1);
    expect_values("the bytes of 255 + 1", sum, in_device_order({0, 0, 1, 0}));
  }
}

// The same Radeon had no image support, yet reported images of 8192 pixels a side and 128 samplers. A program that
// looks only at the limits goes on to create images.
PROBE({.id = "limits.image-limits-without-support",
       .kind = Kind::portability,
       .summary = "The image limits are zero exactly when the device has no image support",
       .spec = api_spec("CL_DEVICE_IMAGE_SUPPORT"),
       .rule = "OpenCL 3.0 wants zeroes from a device without images. Earlier versions leave those answers open.",
       .uses = {"clGetDeviceInfo"},
       .reports = {"Ready project list, \"work group size errors\", 2012"},
       .workaround = "Go by CL_DEVICE_IMAGE_SUPPORT alone, and keep the pixels in a buffer without it."},
      image_size_limits()) {
  const auto support = gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT);
  CONTROL { expect_truthful(support <= CL_TRUE, "CL_DEVICE_IMAGE_SUPPORT to be true or false", text(support)); }
  TRIGGER {
    const auto expect_agrees = [&](size_t limit) {
      expect_truthful((limit > 0) == (support == CL_TRUE),
                      support ? "a limit, as images are supported" : "0, as images are not supported", text(limit));
    };
    cases.check<"CL_DEVICE_IMAGE2D_MAX_WIDTH">([&] { expect_agrees(gpu.info<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH)); });
    cases.check<"CL_DEVICE_IMAGE2D_MAX_HEIGHT">([&] { expect_agrees(gpu.info<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT)); });
    cases.check<"CL_DEVICE_MAX_SAMPLERS">([&] { expect_agrees(gpu.info<cl_uint>(CL_DEVICE_MAX_SAMPLERS)); });
    cases.check<"CL_DEVICE_MAX_READ_IMAGE_ARGS">(
        [&] { expect_agrees(gpu.info<cl_uint>(CL_DEVICE_MAX_READ_IMAGE_ARGS)); });
    cases.check<"CL_DEVICE_MAX_WRITE_IMAGE_ARGS">(
        [&] { expect_agrees(gpu.info<cl_uint>(CL_DEVICE_MAX_WRITE_IMAGE_ARGS)); });
    cases.each([&](const InfoQuery& limit) {
      with_opencl(limit.since.major, limit.since.minor)(gpu);
      if (support) with_full_profile(gpu);  // An embedded device need not have 3D images.
      expect_agrees(gpu.info<size_t>(limit.name));
    });
  }
  WORKAROUND {
    expect_truthful(!support, "a device without images, for which the workaround is meant", "one with images");
    const auto transpose = gpu.kernel(
        "kernel void k(global int* out, global const int* in) {"
        "  out[get_global_id(0) * 2 + get_global_id(1)] = in[get_global_id(1) * 2 + get_global_id(0)]; }");
    const auto pixels = gpu.buffer<cl_int>({1, 2, 3, 4});
    expect_values("pixels", gpu.run<cl_int>(transpose, {0, 0, 0, 0}, {2, 2}, cl::NullRange, pixels), {1, 3, 2, 4});
  }
}

// Host code lays out shared structs from this answer.
PROBE({.id = "limits.address-bits",
       .summary = "size_t and its kin are as wide in a kernel as CL_DEVICE_ADDRESS_BITS says",
       .spec = c_spec("built-in-scalar-data-types"),
       .rule = "size_t, ptrdiff_t, intptr_t and uintptr_t have 32 or 64 bits, as CL_DEVICE_ADDRESS_BITS has it.",
       .uses = {"clGetDeviceInfo", "size_t", "ptrdiff_t", "intptr_t", "uintptr_t"},
       .builds_on = {"build.trivial-kernel"}},
      Cases<size_t>{{"size_t", 0}, {"ptrdiff_t", 1}, {"intptr_t", 2}, {"uintptr_t", 3}}) {
  TRIGGER {
    const auto kernel = gpu.kernel(
        "kernel void k(global uint4* out) {"
        "  *out = 8 * (uint4)(sizeof(size_t), sizeof(ptrdiff_t), sizeof(intptr_t), sizeof(uintptr_t)); }");
    const auto widths = gpu.run<cl_uint>(kernel, {0, 0, 0, 0}, 1);
    cases.each(
        [&](size_t place) { expect_answer("the width", widths[place], gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS)); });
  }
}

// Programs take the largest buffer for a share of the memory, and the memory for something that can be addressed.
PROBE({.id = "limits.memory-sizes-nest",
       .kind = Kind::portability,
       .summary = "A constant buffer fits in the largest buffer, and that in global memory and the address space",
       .spec = api_spec("CL_DEVICE_MAX_MEM_ALLOC_SIZE"),
       .rule = "The specification gives these limits floors, but no ceilings.",
       .uses = {"clGetDeviceInfo"}}) {
  const auto memory = gpu.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  CONTROL { expect_truthful(memory > 0, "some global memory", "none"); }
  TRIGGER {
    const auto largest = gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    cases.check<"allocation;within=memory">([&] {
      expect_truthful(largest <= memory, text("an allocation limit within the ", memory, " bytes of memory"),
                      text(largest));
    });
    cases.check<"constant;within=allocation">([&] {
      const auto constant = gpu.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
      expect_truthful(constant <= largest, text("a constant limit within the allocation limit of ", largest),
                      text(constant));
    });
    cases.check<"allocation;within=address_space">([&] {
      const auto bits = gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS);
      expect_truthful(bits >= 64 || largest <= cl_ulong{1} << bits, text("an allocation limit within ", bits, " bits"),
                      text(largest));
    });
  }
}

// Programs test for doubles and halves in three ways, and each has to lead to the same answer.
PROBE({.id = "limits.precision-claims-agree",
       .summary = "The vector widths of double and half are zero unless the device has those types",
       .spec = api_spec("CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE"),
       .rule = "A device without the type answers 0, and one with doubles lists cl_khr_fp64 and describes them.",
       .uses = {"clGetDeviceInfo"},
       .needs = {with_opencl(1, 1)}},
      width_queries()) {
  CONTROL { expect_truthful(gpu.info<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT) > 0, "a width for float", "0"); }
  TRIGGER {
    cases.each([&](const WidthQuery& width) {
      skip_unless(!gpu.has_extension(width.extension), "the device lists " + width.extension);
      expect_answer("the width without " + width.extension, gpu.info<cl_uint>(width.query), 0);
    });
    cases.check<"CL_DEVICE_DOUBLE_FP_CONFIG">([&] {
      with_opencl(1, 2)(gpu);
      const auto config = gpu.info<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG);
      const bool listed = gpu.has_extension("cl_khr_fp64");
      expect_truthful((config != 0) == listed,
                      listed ? "capabilities, as cl_khr_fp64 is listed" : "0 without cl_khr_fp64", text(config));
    });
  }
}

}  // namespace clq
