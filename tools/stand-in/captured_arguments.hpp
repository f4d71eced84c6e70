// What a kernel's arguments are, and what they hold at a launch.
#pragma once

#include <stdexcept>

#include "session.hpp"

namespace stand_in {

// Says why.
struct NotCapturable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// As clSetKernelArg was given it. Local memory has a size and no bytes.
struct SetArgument {
  size_t size = 0;
  Bytes bytes;
};

// Throws NotCapturable.
clq::CapturedArgument describe_argument(cl_kernel kernel, cl_uint index, const SetArgument& set);

// Replaces the names of the source's own types by those of OpenCL C that they stand for, as far as they do.
void resolve_typedefs(cl_program program, cl_device_id device, std::vector<clq::CapturedArgument>& arguments);

// Waits for the queue and the events. Throws NotCapturable.
Bytes contents_of(const clq::CapturedArgument& argument, const SetArgument& set, cl_command_queue queue,
                  const std::vector<cl_event>& waits);

template <class Handle>
Handle handle_in(const SetArgument& set) {
  Handle handle = nullptr;
  set.bytes.copy(reinterpret_cast<char*>(&handle), sizeof handle);
  return handle;
}

}  // namespace stand_in
