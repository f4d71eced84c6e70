// The model of commands that move a rectangle of bytes.
#pragma once

#include "commands.hpp"

namespace clq {

// Where a box of bytes lies in flat memory.
struct Placement {
  Triple origin;
  size_t row_pitch;
  size_t slice_pitch;
};

// Calls `row(source offset, target offset)` for each row of a box. A pitch of 0 means tightly packed.
inline void for_each_row(const Triple& box, const Placement& from, const Placement& to,
                         const std::function<void(size_t, size_t)>& row) {
  const auto offset = [&](const Placement& in, size_t y, size_t z) {
    const size_t row_pitch = in.row_pitch ? in.row_pitch : box[0];
    const size_t slice_pitch = in.slice_pitch ? in.slice_pitch : box[1] * row_pitch;
    return in.origin[0] + (in.origin[1] + y) * row_pitch + (in.origin[2] + z) * slice_pitch;
  };
  for (size_t z = 0; z < box[2]; ++z) {
    for (size_t y = 0; y < box[1]; ++y) row(offset(from, y, z), offset(to, y, z));
  }
}

}  // namespace clq
