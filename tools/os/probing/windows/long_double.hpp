// MinGW's functions of a long double are too rough to judge a driver by: its sinl, for one, knows pi to 66 bits, and is
// wrong in every digit for a large angle. These take their place, and round the results of GCC's libquadmath.
#include <quadmath.h>

#include <bit>
#include <cerrno>

#define CLQ_OF_ONE(name) \
  extern "C" long double name##l(long double x) { return static_cast<long double>(name##q(x)); }
#define CLQ_OF_TWO(name) \
  extern "C" long double name##l(long double x, long double y) { return static_cast<long double>(name##q(x, y)); }

// clang-format off
CLQ_OF_ONE(sin) CLQ_OF_ONE(cos) CLQ_OF_ONE(tan) CLQ_OF_ONE(asin) CLQ_OF_ONE(acos) CLQ_OF_ONE(atan) CLQ_OF_TWO(atan2)
CLQ_OF_ONE(sinh) CLQ_OF_ONE(cosh) CLQ_OF_ONE(tanh) CLQ_OF_ONE(asinh) CLQ_OF_ONE(acosh) CLQ_OF_ONE(atanh)
CLQ_OF_ONE(exp) CLQ_OF_ONE(exp2) CLQ_OF_ONE(expm1) CLQ_OF_TWO(pow) CLQ_OF_ONE(cbrt) CLQ_OF_TWO(hypot)
CLQ_OF_ONE(log) CLQ_OF_ONE(log2) CLQ_OF_ONE(log10) CLQ_OF_ONE(log1p)
CLQ_OF_ONE(erf) CLQ_OF_ONE(erfc) CLQ_OF_ONE(round)
    // clang-format on

    // libquadmath's does not tell of an underflow, which is the only way to a zero.
    extern "C" long double tgammal(long double x) {
  const auto gamma = static_cast<long double>(tgammaq(x));
  if (gamma == 0) errno = ERANGE;
  return gamma;
}

// MinGW's fma does not round once, in any type. Here the product is exact, and a sum that is not is given an odd last
// bit, so that rounding it again does no harm.
static __float128 product_plus(__float128 x, __float128 y, __float128 z) {
  const __float128 product = x * y, sum = product + z, share_of_z = sum - product;
  const __float128 lost = (product - (sum - share_of_z)) + (z - share_of_z);
  const bool is_even = std::bit_cast<unsigned __int128>(sum) % 2 == 0;
  return finiteq(sum) && lost != 0 && is_even ? nextafterq(sum, lost > 0 ? 2 * fabsq(sum) : -2 * fabsq(sum)) : sum;
}

extern "C" float fmaf(float x, float y, float z) { return static_cast<float>(product_plus(x, y, z)); }
extern "C" double fma(double x, double y, double z) { return static_cast<double>(product_plus(x, y, z)); }
extern "C" long double fmal(long double x, long double y, long double z) {
  return static_cast<long double>(fmaq(x, y, z));
}
