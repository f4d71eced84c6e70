// Faults in what a platform and its devices say of themselves.
#include "calls.hpp"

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

}  // namespace faulty
