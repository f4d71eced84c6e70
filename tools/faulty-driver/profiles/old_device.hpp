// Dresses PoCL as an OpenCL 1.0 device that refuses what its version and limits refuse.
#pragma once

#include <array>

#include "fault.hpp"

namespace faulty {

// The defaults are typical of the GPUs of 2010, and stand in for figures that a thread does not give.
struct OldDevice {
  std::string platform;
  std::string platform_version;
  std::string vendor;
  std::string name;
  std::string version = "OpenCL 1.0 ";
  std::string driver_version;
  cl_device_type type = CL_DEVICE_TYPE_GPU;
  size_t group_size = 512;
  std::array<size_t, 3> item_sizes{512, 512, 64};
  cl_ulong global_memory = 256 << 20;
  cl_ulong largest_allocation = 128 << 20;
  cl_ulong local_memory = 16 << 10;
  bool images = true;
  std::array<size_t, 2> largest_2d_image{8192, 8192};
  bool doubles = false;
  bool denormals = false;
};

void play(const OldDevice& device);

}  // namespace faulty
