// Faults in what a platform and its devices say of themselves.
#include <array>

#include "fault.hpp"

namespace faulty {

FAULT("claims-big-endian") { claim<cl_bool>(CL_DEVICE_ENDIAN_LITTLE, CL_FALSE); }

FAULT("image-limits-without-images") {
  claim<cl_bool>(CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
  claim<size_t>(CL_DEVICE_IMAGE2D_MAX_WIDTH, 8192);
  claim<size_t>(CL_DEVICE_IMAGE2D_MAX_HEIGHT, 8192);
  claim<cl_uint>(CL_DEVICE_MAX_SAMPLERS, 128);
}

// A 64-bit driver that kept the answers of its 32-bit build.
FAULT("claims-32-bit-addresses") {
  claim<cl_uint>(CL_DEVICE_ADDRESS_BITS, 32);
  claim<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{8} << 30);
}

FAULT("doubles-undescribed") { claim<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG, 0); }

// The figures of a small OpenCL 1.0 device, under a later version's name.
FAULT("claims-below-minimums") {
  claim<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE, 16384);
  claim(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::array<size_t, 3>{512, 512, 0});
  claim<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_ZERO);
  claim<cl_bool>(CL_DEVICE_PIPE_SUPPORT, CL_TRUE);
  claim<cl_uint>(CL_DEVICE_MAX_PIPE_ARGS, 1);
  claim<cl_uint>(CL_DEVICE_MAX_SAMPLERS, 4);
  claim(CL_DEVICE_EXTENSIONS, "cl_khr_fp64");
}

// The version was raised in its string, and nowhere else.
FAULT("version-raised-in-name-only") {
  claim(CL_DEVICE_VERSION, "OpenCL 3.0");
  claim<cl_version>(CL_DEVICE_NUMERIC_VERSION, CL_MAKE_VERSION(1, 2, 0));
  claim(CL_DEVICE_OPENCL_C_ALL_VERSIONS, cl_name_version{CL_MAKE_VERSION(1, 2, 0), "OpenCL C"});
  refuse<&Api::clGetDeviceInfo>(CL_INVALID_VALUE,
                                [](auto, cl_uint query, auto...) { return query == CL_DEVICE_ILS_WITH_VERSION; });
  refuse<&Api::clGetPlatformInfo>(
      CL_INVALID_VALUE, [](auto, cl_uint query, auto...) { return query == CL_PLATFORM_HOST_TIMER_RESOLUTION; });
}

FAULT("answers-of-the-wrong-form") {
  edit_answer_bytes<&Api::clGetDeviceInfo>(CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE,
                                           [](const Bytes& answer) { return answer + Bytes(4, '\0'); });
  edit_answer_bytes<&Api::clGetDeviceInfo>(CL_DEVICE_BUILT_IN_KERNELS, [](const Bytes&) { return "unterminated"; });
  claim<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT, 0x40);
}

FAULT("answer-left-unwritten") {
  edit_arguments<&Api::clGetDeviceInfo>([](auto&, cl_uint& query, auto&, void*& value, auto&) {
    if (query == CL_DEVICE_VENDOR_ID) value = nullptr;
  });
}

FAULT("query-errors-unreported") { swap_code<&Api::clGetDeviceInfo>(CL_INVALID_VALUE, CL_SUCCESS); }

FAULT("query-wants-exact-size") {
  refuse<&Api::clGetDeviceInfo>(CL_INVALID_VALUE, [](auto, cl_uint query, size_t size, auto...) {
    return query == CL_DEVICE_MAX_CLOCK_FREQUENCY && size > sizeof(cl_uint);
  });
}

FAULT("roomy-query-writes-nothing") {
  edit_arguments<&Api::clGetDeviceInfo>([](auto&, cl_uint& query, size_t& size, void*& value, auto&) {
    if (query == CL_DEVICE_ADDRESS_BITS && size > sizeof(cl_uint)) value = nullptr;
  });
}

}  // namespace faulty
