// The least that a device of each version has to offer. Where revisions differ, the lowest demand is the one made.
#include "probe.hpp"

namespace clq {
namespace {

void without_custom_devices(const Gpu& gpu) {
  skip_unless(gpu.info<cl_device_type>(CL_DEVICE_TYPE) != CL_DEVICE_TYPE_CUSTOM, "no minimum binds a custom device");
}

bool is_embedded(const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"; }

void check_at_least(Cases& cases, const std::string& name, cl_ulong answer, cl_ulong least) {
  cases.check(name, [&] { expect(answer >= least, text("at least ", least), text(answer)); });
}

void check_bits(Cases& cases, const std::string& name, cl_bitfield answer, cl_bitfield required) {
  cases.check(name, [&] {
    expect((answer & required) == required, text("the bits 0x", std::hex, required), text("0x", std::hex, answer));
  });
}

void expect_describes_itself(const Gpu& gpu) {
  expect(!gpu.info<std::string>(CL_DEVICE_PROFILE).empty(), "a CL_DEVICE_PROFILE", "an empty one");
}

}  // namespace

// Portable programs stay within these figures so as not to ask.
PROBE({.id = "limits.memory-minimums",
       .summary = "The limits on buffers, constant and local memory, arguments and printf reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives each a minimum, which is lower for OpenCL 1.0 and for the embedded profile.",
       .needs = {without_custom_devices}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    const bool embedded = is_embedded(gpu), first = gpu.version() < Version{1, 1};
    const auto quarter = std::min<cl_ulong>(gpu.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 4, 1 << 30);
    Cases cases;
    check_at_least(cases, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                   embedded ? 1 << 20 : std::max<cl_ulong>(quarter, 32 << 20));
    check_at_least(cases, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", gpu.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                   embedded ? 1024 : 65536);
    check_at_least(cases, "CL_DEVICE_MAX_CONSTANT_ARGS", gpu.info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS),
                   embedded ? 4 : 8);
    check_at_least(cases, "CL_DEVICE_LOCAL_MEM_SIZE", gpu.info<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE),
                   embedded ? 1024
                   : first  ? 16384
                            : 32768);
    check_at_least(cases, "CL_DEVICE_MAX_PARAMETER_SIZE", gpu.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE),
                   embedded || first ? 256 : 1024);
    if (!first)
      check_at_least(cases, "CL_DEVICE_MEM_BASE_ADDR_ALIGN", gpu.info<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN),
                     embedded ? 512 : 1024);
    if (gpu.version() >= Version{1, 2})
      check_at_least(cases, "CL_DEVICE_PRINTF_BUFFER_SIZE", gpu.info<size_t>(CL_DEVICE_PRINTF_BUFFER_SIZE),
                     embedded ? 1024 : 1 << 20);
    cases.expect_all_held();
  }
}

// A program that stays within these figures may well not ask. NVIDIA claims OpenCL 3.0 with 32 images to write.
PROBE({.id = "limits.image-minimums",
       .summary = "The limits on image sizes, image arguments and samplers reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "With image support each has a minimum, which is lower for OpenCL 1.x and for the embedded profile.",
       .needs = {without_custom_devices, with_images}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    const bool embedded = is_embedded(gpu), second = gpu.version().major >= 2;
    Cases cases;
    const auto count = [&](const std::string& name, cl_device_info query, cl_uint full, cl_uint small) {
      check_at_least(cases, name, gpu.info<cl_uint>(query), embedded ? small : full);
    };
    const auto size = [&](const std::string& name, cl_device_info query, size_t full, size_t small) {
      check_at_least(cases, name, gpu.info<size_t>(query), embedded ? small : full);
    };
    count("CL_DEVICE_MAX_READ_IMAGE_ARGS", CL_DEVICE_MAX_READ_IMAGE_ARGS, 128, 8);
    count("CL_DEVICE_MAX_WRITE_IMAGE_ARGS", CL_DEVICE_MAX_WRITE_IMAGE_ARGS, second ? 64 : 8, 1);
    count("CL_DEVICE_MAX_SAMPLERS", CL_DEVICE_MAX_SAMPLERS, 16, 8);
    // Some devices of OpenCL 1.0 were 4096 pixels wide, and an embedded one need not have 3D images.
    const size_t side = second ? 16384 : gpu.version() >= Version{1, 1} ? 8192 : 4096;
    size("CL_DEVICE_IMAGE2D_MAX_WIDTH", CL_DEVICE_IMAGE2D_MAX_WIDTH, side, 2048);
    size("CL_DEVICE_IMAGE2D_MAX_HEIGHT", CL_DEVICE_IMAGE2D_MAX_HEIGHT, side, 2048);
    size("CL_DEVICE_IMAGE3D_MAX_WIDTH", CL_DEVICE_IMAGE3D_MAX_WIDTH, 2048, 0);
    size("CL_DEVICE_IMAGE3D_MAX_HEIGHT", CL_DEVICE_IMAGE3D_MAX_HEIGHT, 2048, 0);
    size("CL_DEVICE_IMAGE3D_MAX_DEPTH", CL_DEVICE_IMAGE3D_MAX_DEPTH, 2048, 0);
    if (gpu.version() >= Version{1, 2}) {
      size("CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, 65536, 2048);
      size("CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, 2048, 256);
    }
    cases.expect_all_held();
  }
}

// Programs divide by these, and index the list of item sizes up to z.
PROBE({.id = "limits.execution-minimums",
       .summary = "The device has a compute unit, three axes, and room for an item on each",
       .spec = api_spec("device-queries-table"),
       .rule = "There are at least three dimensions, with one item size for each, and none of these figures is 0.",
       .needs = {without_custom_devices}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    const auto axes = gpu.info<cl_uint>(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS);
    Cases cases;
    check_at_least(cases, "CL_DEVICE_MAX_COMPUTE_UNITS", gpu.info<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    check_at_least(cases, "CL_DEVICE_MAX_WORK_GROUP_SIZE", gpu.info<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1);
    check_at_least(cases, "CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", axes, 3);
    cases.check("CL_DEVICE_MAX_WORK_ITEM_SIZES", [&] {
      const auto sizes = gpu.info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
      expect_equal("the number of sizes", sizes.size(), axes);
      expect(std::ranges::count(sizes, 0) == 0, "sizes of at least 1", "a size of 0");
    });
    cases.expect_all_held();
  }
}

// A program that checks these bits turns a device down for lacking what every device has.
PROBE({.id = "limits.mandated-capabilities",
       .summary = "The device claims the arithmetic, queue, execution and atomic capabilities that are mandatory",
       .spec = api_spec("device-queries-table"),
       .rule = "Each of these bit-fields has a mandated minimum.",
       .needs = {without_custom_devices, with_full_profile}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    Cases cases;
    const auto check = [&](const std::string& name, cl_device_info query, cl_bitfield required) {
      check_bits(cases, name, gpu.info<cl_bitfield>(query), required);
    };
    constexpr cl_bitfield ieee = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
    check("CL_DEVICE_SINGLE_FP_CONFIG", CL_DEVICE_SINGLE_FP_CONFIG, ieee);
    check("CL_DEVICE_EXECUTION_CAPABILITIES", CL_DEVICE_EXECUTION_CAPABILITIES, CL_EXEC_KERNEL);
    check("CL_DEVICE_QUEUE_PROPERTIES", CL_DEVICE_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE);
    if (gpu.version() >= Version{1, 2} && gpu.info<cl_bitfield>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0) {
      check("CL_DEVICE_DOUBLE_FP_CONFIG", CL_DEVICE_DOUBLE_FP_CONFIG, ieee | CL_FP_FMA | CL_FP_DENORM);
    }
    if (gpu.version().major == 2)
      check("CL_DEVICE_SVM_CAPABILITIES", CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
    if (gpu.version().major >= 3) {
      constexpr cl_bitfield relaxed = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
      check("CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, relaxed);
      check("CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", CL_DEVICE_ATOMIC_FENCE_CAPABILITIES,
            relaxed | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
    }
    cases.expect_all_held();
  }
}

// OpenCL 3.0 made these features optional, and programs detect one by whichever of its queries they came across.
PROBE({.id = "limits.optional-feature-limits",
       .summary = "The limits of pipes, device queues and program-scope variables are zero or reach their minimums",
       .spec = api_spec("device-queries-table"),
       .rule = "Each is 0 on a device without the feature, and has a minimum on a device with it.",
       .needs = {with_opencl(3, 0), without_custom_devices}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    Cases cases;
    const auto check = [&](const std::string& name, cl_ulong answer, bool claimed, cl_ulong least) {
      if (claimed) return check_at_least(cases, name, answer, least);
      cases.check(name, [&] { expect(answer == 0, "0, as the feature is not claimed", text(answer)); });
    };
    const auto number = [&](cl_device_info query) { return gpu.info<cl_uint>(query); };
    const bool pipes = number(CL_DEVICE_PIPE_SUPPORT);
    check("CL_DEVICE_MAX_PIPE_ARGS", number(CL_DEVICE_MAX_PIPE_ARGS), pipes, 16);
    check("CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS", number(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS), pipes, 1);
    check("CL_DEVICE_PIPE_MAX_PACKET_SIZE", number(CL_DEVICE_PIPE_MAX_PACKET_SIZE), pipes, 1024);
    const bool queues = gpu.info<cl_bitfield>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) != 0;
    check("CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE", number(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE), queues, 16384);
    check("CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE", number(CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), queues,
          is_embedded(gpu) ? 65536 : 262144);
    check("CL_DEVICE_MAX_ON_DEVICE_QUEUES", number(CL_DEVICE_MAX_ON_DEVICE_QUEUES), queues, 1);
    check("CL_DEVICE_MAX_ON_DEVICE_EVENTS", number(CL_DEVICE_MAX_ON_DEVICE_EVENTS), queues, 1024);
    // The specification writes "64 KB", and a driver may read that as 64000 bytes.
    const auto variable = gpu.info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE);
    check("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", variable, variable != 0, 64000);
    cases.expect_all_held();
  }
}

// Programs written for OpenCL 1.0 look for these names, though the features have been in the core since 1.1.
PROBE({.id = "limits.required-extensions",
       .summary = "The device lists the extensions that its version took into the core",
       .spec = api_spec("required-opencl-extensions"),
       .rule = "From OpenCL 1.1 on, byte stores and the 32-bit atomics are listed. OpenCL 2.x and 3.1 add more.",
       .needs = {with_opencl(1, 1), without_custom_devices, with_full_profile}}) {
  CONTROL { expect_describes_itself(gpu); }
  TRIGGER {
    std::string names =
        "byte_addressable_store global_int32_base_atomics global_int32_extended_atomics local_int32_base_atomics "
        "local_int32_extended_atomics";
    if (gpu.version().major == 2 && gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT))
      names += " 3d_image_writes depth_images image2d_from_buffer";
    if (gpu.version() >= Version{3, 1}) {
      names +=
          " device_uuid extended_bit_ops integer_dot_product spirv_queries subgroup_extended_types subgroup_rotate "
          "subgroup_shuffle subgroup_shuffle_relative suggested_local_work_size";
    }
    Cases cases;
    std::istringstream words(names);
    for (std::string word; words >> word;) {
      const std::string name = "cl_khr_" + word;
      cases.check(name, [&] { expect(gpu.has_extension(name), "it in CL_DEVICE_EXTENSIONS", "that it is missing"); });
    }
    cases.expect_all_held();
  }
}

}  // namespace clq
