#pragma once

#include <limits>
#include <sstream>
#include <string>
#include <type_traits>

namespace clq {

// Joins its arguments. Floating-point values get all their digits, and 8-bit integers print as numbers.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  const auto put = [&]<class T>(const T& part) {
    if constexpr (std::is_floating_point_v<T>) out.precision(std::numeric_limits<T>::max_digits10);
    constexpr bool byte = std::is_same_v<T, signed char> || std::is_same_v<T, unsigned char>;
    out << static_cast<std::conditional_t<byte, int, const T&>>(part);
  };
  (put(parts), ...);
  return out.str();
}

}  // namespace clq
