// The drivers of the five founding bug threads, with the strings and figures that the threads give.
#include "old_device.hpp"

namespace faulty {
namespace {

OldDevice nvidia(const std::string& name, const std::string& driver_version) {
  return {.platform = "NVIDIA CUDA",
          .platform_version = "OpenCL 1.0 CUDA",
          .vendor = "NVIDIA Corporation",
          .name = name,
          .version = "OpenCL 1.0 CUDA",
          .driver_version = driver_version};
}

OldDevice apple(const std::string& vendor, const std::string& name) {
  return {.platform = "Apple",
          .platform_version = "OpenCL 1.0 (Jan 2 2011 18:00:11)",
          .vendor = vendor,
          .name = name,
          .driver_version = "1.0"};
}

OldDevice radeon(const std::string& name) {
  OldDevice device = apple("AMD", name);
  device.group_size = 1024;
  device.item_sizes = {1024, 1024, 1024};
  device.global_memory = 536870912;
  device.images = false;
  return device;
}

}  // namespace

FAULT("past-nvidia-260.19") {
  OldDevice device = nvidia("GeForce GTX 460", "260.19.26");
  device.doubles = device.denormals = true;
  play(device);
  plant("ptx-binaries");
  plant("unused-3d-image-crashes-compiler");
}

// The thread names neither the card nor the driver's release.
FAULT("past-nvidia-sm11") {
  plant("empty-ptx-entry");  // First, so that a failed build's binary is not dressed up again.
  play(nvidia("sm_11 GPU", "unknown"));
  plant("const-sampler-loses-modes");
  plant("integer-read-of-normalized-image-gives-float-bits");
  plant("read-back-after-larger-launch-crashes");
  plant("release-after-shutdown-crashes");
}

FAULT("past-nvidia-295.20") {
  OldDevice device = nvidia("GeForce 8600M GT", "295.20");
  device.platform_version = "OpenCL 1.1 CUDA 4.2.1";
  device.global_memory = 268107776;
  device.largest_2d_image = {4096, 16383};
  play(device);
  plant("ptx-binaries");
  plant("large-kernel-invalid-binary");
  plant("fractal-invalid-binary");
  plant("empty-build-log");
}

// It had no fault but its size.
FAULT("past-apple-geforce-9400m") {
  OldDevice device = apple("NVIDIA", "GeForce 9400M");
  device.platform_version = "OpenCL 1.0 ";
  device.driver_version = "CLH 1.0";
  play(device);
  claim<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS, 2);
}

FAULT("past-apple-cpu") {
  OldDevice device = apple("Intel", "Intel(R) Core(TM) i5-2400 CPU @ 3.10GHz");
  device.type = CL_DEVICE_TYPE_CPU;
  device.group_size = 1;
  device.item_sizes = {1, 1, 1};
  device.global_memory = cl_ulong{4} << 30;
  device.largest_allocation = 1 << 30;
  device.doubles = device.denormals = true;
  play(device);
}

FAULT("past-apple-radeon-powered-off") {
  play(radeon("ATI Radeon HD 6750M"));
  plant("queue-refused");
}

FAULT("past-apple-radeon-hd-6970m") {
  play(radeon("ATI Radeon HD 6970M"));
  claim<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY, 149);
  claim<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 32768);
  plant("claims-big-endian");
  plant("image-limits-without-images");
}

}  // namespace faulty
