// The origins and regions that commands on images and rectangles take.
#pragma once

#include <array>

#include "text_of.hpp"

namespace clq {

using Triple = std::array<size_t, 3>;

inline std::string shown_triple(const Triple& values) {
  return text("{", values[0], ", ", values[1], ", ", values[2], "}");
}

}  // namespace clq
