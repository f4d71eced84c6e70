// The least that a device of each version has to offer. Where revisions differ, the lowest demand is the one made.
#include "probe.hpp"

namespace clq {
namespace {

void without_custom_devices(const Gpu& gpu) {
  skip_unless(gpu.info<cl_device_type>(CL_DEVICE_TYPE) != CL_DEVICE_TYPE_CUSTOM, "no minimum binds a custom device");
}

bool is_embedded(const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"; }

// The least for each profile.
struct Minimum {
  cl_ulong full;
  cl_ulong embedded;
};

template <class T>
void expect_minimum(const Gpu& gpu, cl_device_info query, Minimum least) {
  const auto due = T(is_embedded(gpu) ? least.embedded : least.full);
  expect_at_least(gpu.info<T>(query), due);
}

// Some devices of OpenCL 1.0 were 4096 pixels wide.
Minimum least_2d_side(const DeviceVersion& version) {
  if (version >= Version{2, 0}) return {.full = 16384, .embedded = 2048};
  if (version >= Version{1, 1}) return {.full = 8192, .embedded = 2048};
  return {.full = 4096, .embedded = 2048};
}

// An embedded device need not have 3D images.
constexpr Minimum least_3d_side{.full = 2048, .embedded = 0};

void expect_capabilities(const Gpu& gpu, cl_device_info query, cl_bitfield required) {
  const auto answer = gpu.info<cl_bitfield>(query);
  expect_truthful((answer & required) == required, text("the bits 0x", std::hex, required),
                  text("0x", std::hex, answer));
}

bool claims_pipes(const Gpu& gpu) { return gpu.info<cl_bool>(CL_DEVICE_PIPE_SUPPORT); }

bool claims_device_queues(const Gpu& gpu) { return gpu.info<cl_bitfield>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0; }

struct FeatureLimit {
  cl_device_info query;
  bool (*is_claimed)(const Gpu&);
  Minimum least;
};

Cases<FeatureLimit> feature_limits() {
  return {
      {"CL_DEVICE_MAX_PIPE_ARGS", {CL_DEVICE_MAX_PIPE_ARGS, claims_pipes, {.full = 16, .embedded = 16}}},
      {"CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS",
       {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, claims_pipes, {.full = 1, .embedded = 1}}},
      {"CL_DEVICE_PIPE_MAX_PACKET_SIZE",
       {CL_DEVICE_PIPE_MAX_PACKET_SIZE, claims_pipes, {.full = 1024, .embedded = 1024}}},
      {"CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE",
       {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, claims_device_queues, {.full = 16384, .embedded = 16384}}},
      {"CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE",
       {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, claims_device_queues, {.full = 262144, .embedded = 65536}}},
      {"CL_DEVICE_MAX_ON_DEVICE_QUEUES",
       {CL_DEVICE_MAX_ON_DEVICE_QUEUES, claims_device_queues, {.full = 1, .embedded = 1}}},
      {"CL_DEVICE_MAX_ON_DEVICE_EVENTS",
       {CL_DEVICE_MAX_ON_DEVICE_EVENTS, claims_device_queues, {.full = 1024, .embedded = 1024}}},
  };
}

void with_opencl_2_only(const Gpu& gpu) { skip_unless(gpu.version().major == 2, "only OpenCL 2.x requires it"); }

struct CoreExtension {
  std::string name;
  std::vector<Need> required_with;
};

Cases<CoreExtension> core_extensions() {
  Cases<CoreExtension> all;
  const auto add = [&](const std::vector<Need>& required_with, const std::vector<std::string>& names) {
    for (const std::string& name : names) all.push_back({name, {name, required_with}});
  };
  add({with_opencl(1, 1)},
      {"cl_khr_byte_addressable_store", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
       "cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"});
  add({with_opencl_2_only, with_images},
      {"cl_khr_3d_image_writes", "cl_khr_depth_images", "cl_khr_image2d_from_buffer"});
  add({with_opencl(3, 1)},
      {"cl_khr_device_uuid", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product", "cl_khr_spirv_queries",
       "cl_khr_subgroup_extended_types", "cl_khr_subgroup_rotate", "cl_khr_subgroup_shuffle",
       "cl_khr_subgroup_shuffle_relative", "cl_khr_suggested_local_work_size"});
  return all;
}

void expect_describes_itself(const Gpu& gpu) {
  expect_truthful(!gpu.info<std::string>(CL_DEVICE_PROFILE).empty(), "a CL_DEVICE_PROFILE", "an empty one");
}

}  // namespace

// Portable programs stay within these figures so as not to ask.
PROBE({.id = "limits.memory-minimums",
       .summary = "The limits on buffers, constant and local memory, arguments and printf reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives each a minimum, which is lower for OpenCL 1.0 and for the embedded profile.",
       .uses = {"clGetDeviceInfo"},
       .needs = {without_custom_devices}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    constexpr cl_ulong kib = 1024;
    constexpr cl_ulong mib = 1024 * kib;
    const bool is_1_0 = gpu.version() < Version{1, 1};
    cases.check<"CL_DEVICE_MAX_MEM_ALLOC_SIZE">([&] {
      const cl_ulong quarter = gpu.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4;
      expect_minimum<cl_ulong>(gpu, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                               {.full = std::clamp(quarter, 32 * mib, 1024 * mib), .embedded = mib});
    });
    cases.check<"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE">([&] {
      expect_minimum<cl_ulong>(gpu, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, {.full = 64 * kib, .embedded = kib});
    });
    cases.check<"CL_DEVICE_MAX_CONSTANT_ARGS">(
        [&] { expect_minimum<cl_uint>(gpu, CL_DEVICE_MAX_CONSTANT_ARGS, {.full = 8, .embedded = 4}); });
    cases.check<"CL_DEVICE_LOCAL_MEM_SIZE">([&] {
      expect_minimum<cl_ulong>(gpu, CL_DEVICE_LOCAL_MEM_SIZE, {.full = is_1_0 ? 16 * kib : 32 * kib, .embedded = kib});
    });
    cases.check<"CL_DEVICE_MAX_PARAMETER_SIZE">([&] {
      expect_minimum<size_t>(gpu, CL_DEVICE_MAX_PARAMETER_SIZE, {.full = is_1_0 ? 256 : kib, .embedded = 256});
    });
    cases.check<"CL_DEVICE_MEM_BASE_ADDR_ALIGN">([&] {
      with_opencl(1, 1)(gpu);
      expect_minimum<cl_uint>(gpu, CL_DEVICE_MEM_BASE_ADDR_ALIGN, {.full = 1024, .embedded = 512});
    });
    cases.check<"CL_DEVICE_PRINTF_BUFFER_SIZE">([&] {
      with_opencl(1, 2)(gpu);
      expect_minimum<size_t>(gpu, CL_DEVICE_PRINTF_BUFFER_SIZE, {.full = mib, .embedded = kib});
    });
  }
}

// A program that stays within these figures may well not ask. NVIDIA claims OpenCL 3.0 with 32 images to write.
PROBE({.id = "limits.image-minimums",
       .summary = "The limits on image sizes, image arguments and samplers reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "With image support each has a minimum, which is lower for OpenCL 1.x and for the embedded profile.",
       .uses = {"clGetDeviceInfo"},
       .needs = {without_custom_devices, with_images}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    cases.check<"CL_DEVICE_MAX_READ_IMAGE_ARGS">(
        [&] { expect_minimum<cl_uint>(gpu, CL_DEVICE_MAX_READ_IMAGE_ARGS, {.full = 128, .embedded = 8}); });
    cases.check<"CL_DEVICE_MAX_WRITE_IMAGE_ARGS">([&] {
      const cl_ulong full = gpu.version() >= Version{2, 0} ? 64 : 8;
      expect_minimum<cl_uint>(gpu, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, {.full = full, .embedded = 1});
    });
    cases.check<"CL_DEVICE_MAX_SAMPLERS">(
        [&] { expect_minimum<cl_uint>(gpu, CL_DEVICE_MAX_SAMPLERS, {.full = 16, .embedded = 8}); });
    cases.check<"CL_DEVICE_IMAGE2D_MAX_WIDTH">(
        [&] { expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE2D_MAX_WIDTH, least_2d_side(gpu.version())); });
    cases.check<"CL_DEVICE_IMAGE2D_MAX_HEIGHT">(
        [&] { expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE2D_MAX_HEIGHT, least_2d_side(gpu.version())); });
    cases.check<"CL_DEVICE_IMAGE3D_MAX_WIDTH">(
        [&] { expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE3D_MAX_WIDTH, least_3d_side); });
    cases.check<"CL_DEVICE_IMAGE3D_MAX_HEIGHT">(
        [&] { expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE3D_MAX_HEIGHT, least_3d_side); });
    cases.check<"CL_DEVICE_IMAGE3D_MAX_DEPTH">(
        [&] { expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE3D_MAX_DEPTH, least_3d_side); });
    cases.check<"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE">([&] {
      with_opencl(1, 2)(gpu);
      expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, {.full = 65536, .embedded = 2048});
    });
    cases.check<"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE">([&] {
      with_opencl(1, 2)(gpu);
      expect_minimum<size_t>(gpu, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, {.full = 2048, .embedded = 256});
    });
  }
}

// Programs divide by these, and index the list of item sizes up to z.
PROBE({.id = "limits.execution-minimums",
       .summary = "The device has a compute unit, three axes, and room for an item on each",
       .spec = api_spec("device-queries-table"),
       .rule = "There are at least three dimensions, with one item size for each, and none of these figures is 0.",
       .uses = {"clGetDeviceInfo"},
       .needs = {without_custom_devices}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    cases.check<"CL_DEVICE_MAX_COMPUTE_UNITS">(
        [&] { expect_at_least(gpu.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1); });
    cases.check<"CL_DEVICE_MAX_WORK_GROUP_SIZE">(
        [&] { expect_at_least(gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1); });
    cases.check<"CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS">(
        [&] { expect_at_least(gpu.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), 3); });
    cases.check<"CL_DEVICE_MAX_WORK_ITEM_SIZES">([&] {
      const auto sizes = gpu.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
      expect_answer("the number of sizes", sizes.size(), gpu.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS));
      expect_truthful(std::ranges::count(sizes, 0) == 0, "sizes of at least 1", "a size of 0");
    });
  }
}

// A program that checks these bits turns a device down for lacking what every device has.
PROBE({.id = "limits.mandated-capabilities",
       .summary = "The device claims the arithmetic, queue, execution and atomic capabilities that are mandatory",
       .spec = api_spec("device-queries-table"),
       .rule = "Each of these bit-fields has a mandated minimum.",
       .uses = {"clGetDeviceInfo"},
       .needs = {without_custom_devices, with_full_profile}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    constexpr cl_bitfield ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    constexpr cl_bitfield relaxed = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
    cases.check<"CL_DEVICE_SINGLE_FP_CONFIG">([&] { expect_capabilities(gpu, CL_DEVICE_SINGLE_FP_CONFIG, ieee); });
    cases.check<"CL_DEVICE_EXECUTION_CAPABILITIES">(
        [&] { expect_capabilities(gpu, CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL); });
    cases.check<"CL_DEVICE_QUEUE_PROPERTIES">(
        [&] { expect_capabilities(gpu, CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE); });
    cases.check<"CL_DEVICE_DOUBLE_FP_CONFIG">([&] {
      with_opencl(1, 2)(gpu);
      skip_unless(gpu.info<cl_bitfield>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0, "the device does not claim doubles");
      expect_capabilities(gpu, CL_DEVICE_DOUBLE_FP_CONFIG, ieee | CL_FP_FMA | CL_FP_DENORM);
    });
    cases.check<"CL_DEVICE_SVM_CAPABILITIES">([&] {
      with_opencl_2_only(gpu);
      expect_capabilities(gpu, CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    });
    cases.check<"CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES">([&] {
      with_opencl(3, 0)(gpu);
      expect_capabilities(gpu, CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, relaxed);
    });
    cases.check<"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES">([&] {
      with_opencl(3, 0)(gpu);
      expect_capabilities(gpu, CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, relaxed | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    });
  }
}

// OpenCL 3.0 made these features optional, and programs detect one by whichever of its queries they came across.
PROBE({.id = "limits.optional-feature-limits",
       .summary = "The limits of pipes, device queues and program-scope variables are zero or reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "Each is 0 on a device without the feature, and has a minimum on a device with it.",
       .uses = {"clGetDeviceInfo"},
       .needs = {with_opencl(3, 0), without_custom_devices}},
      feature_limits()) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    cases.each([&](const FeatureLimit& limit) {
      if (limit.is_claimed(gpu)) return expect_minimum<cl_uint>(gpu, limit.query, limit.least);
      const auto answer = gpu.info<cl_uint>(limit.query);
      expect_truthful(answer == 0, "0, as the feature is not claimed", text(answer));
    });
    cases.check<"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE">([&] {
      const auto bytes = gpu.info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
      // The specification writes "64 KB", and a driver may read that as 64000 bytes.
      if (bytes != 0) expect_at_least(bytes, 64000);
    });
  }
}

// Programs written for OpenCL 1.0 look for these names, though the features have been in the core since 1.1.
PROBE({.id = "limits.required-extensions",
       .summary = "The device lists the extensions that its version took into the core",
       .spec = api_spec("required-opencl-extensions"),
       .rule = "From OpenCL 1.1 on, byte stores and the 32-bit atomics are listed. OpenCL 2.x and 3.1 add more.",
       .uses = {"clGetDeviceInfo"},
       .needs = {with_opencl(1, 1), without_custom_devices, with_full_profile}},
      core_extensions()) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    cases.each([&](const CoreExtension& extension) {
      for (const Need& need : extension.required_with) need(gpu);
      expect_truthful(gpu.has_extension(extension.name), "it in CL_DEVICE_EXTENSIONS", "that it is missing");
    });
  }
}

}  // namespace clq
