// Faults in finding devices, making contexts for them, and partitioning them.
#include "fault.hpp"

namespace faulty {

FAULT("device-listing-unchecked") {
  edit_arguments<&Api::clGetDeviceIDs>([](auto&, cl_device_type& type, auto&...) { type = CL_DEVICE_TYPE_ALL; });
  swap_code<&Api::clGetDeviceIDs>(CL_INVALID_VALUE, CL_SUCCESS);
}

FAULT("no-context-from-type") { refuse<&Api::clCreateContextFromType>(CL_DEVICE_NOT_FOUND); }

FAULT("context-properties-forgotten") {
  edit_answer_bytes<&Api::clGetContextInfo>(CL_CONTEXT_PROPERTIES, [](const Bytes&) { return Bytes(); });
}

// Whatever is asked for, the device is split into one part that has all of its compute units.
FAULT("partition-scheme-ignored") {
  wrap<&Api::clCreateSubDevices>([](auto& next, cl_device_id device, auto, auto... made) {
    const auto units = ask<cl_uint>(real().clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
    const std::vector<cl_device_partition_property> whole{CL_DEVICE_PARTITION_EQUALLY, units, 0};
    return next(device, whole.data(), made...);
  });
}

FAULT("sub-devices-copy-their-parent") {
  claim<cl_device_id>(CL_DEVICE_PARENT_DEVICE, nullptr);
  claim<cl_uint>(CL_DEVICE_REFERENCE_COUNT, 1);
}

FAULT("contexts-of-one-device-only") {
  refuse<&Api::clCreateContext>(CL_INVALID_DEVICE, [](auto, cl_uint devices, auto...) { return devices > 1; });
}

FAULT("claims-opencl-3-1") { claim(CL_DEVICE_VERSION, "OpenCL 3.1 emulated"); }

FAULT("type-has-the-default-bit") {
  claim<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT);
}

}  // namespace faulty
