// The element types and vector widths of OpenCL C, and which of them a device claims.
//
// `Exact` holds a value of any lane type without loss, and eleven more bits than a double. On Apple silicon it is a
// mere double, which serves for the types of up to 32 bits.
#pragma once

#include "api_versions.hpp"

#include <CL/cl_half.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <new>
#include <string>
#include <vector>

#include "language.hpp"
#include "needs.hpp"

namespace clq {

#ifndef CLQUIRKS_EXACT
#define CLQUIRKS_EXACT long double
#endif
using Exact = CLQUIRKS_EXACT;

inline cl_ulong twos_complement(Exact whole) { return whole < 0 ? -cl_ulong(-whole) : cl_ulong(whole); }

struct LaneType {
  std::string name;
  std::string spelling;  // In a kernel.
  int bytes = 0;
  int precision = 0;  // An integer type has none.
  Exact lowest = 0;
  Exact highest = 0;
  Exact (*load)(const void*) = nullptr;
  void (*store)(Exact, void*) = nullptr;  // Rounds to nearest, or wraps an integer.
  bool may_flush = true;                  // Denormals have probes of their own.

  bool is_real() const { return precision > 0; }
  bool is_signed() const { return lowest < 0; }
  int top_exponent() const { return std::ilogb(highest); }
  Exact least_normal() const { return std::ldexp(Exact(1), 1 - top_exponent()); }

  // The distance between the type's values around a finite one.
  Exact ulp_at(Exact value) const {
    if (!is_real()) return 1;
    return std::ldexp(Exact(1), std::max(std::ilogb(value), 1 - top_exponent()) + 1 - precision);
  }

  std::string show(Exact value) const {
    if (!is_real()) return text(value);
    return bytes < 8 ? text(float(value)) : text(double(value));
  }
};

template <class T>
LaneType lane_type(const std::string& name) {
  using Limits = std::numeric_limits<T>;
  return {
      .name = name,
      .spelling = name,
      .bytes = sizeof(T),
      .precision = Limits::is_integer ? 0 : Limits::digits,
      .lowest = Exact(Limits::lowest()),
      .highest = Exact(Limits::max()),
      .load = [](const void* from) { return Exact(*static_cast<const T*>(from)); },
      .store = [](Exact value, void* to) { new (to) T(Limits::is_integer ? T(twos_complement(value)) : T(value)); }};
}

inline LaneType half_spelled(const std::string& spelling) {
  constexpr Exact largest = 65504;
  return {.name = "half",
          .spelling = spelling,
          .bytes = sizeof(cl_half),
          .precision = 11,
          .lowest = -largest,
          .highest = largest,
          .load = [](const void* from) { return Exact(cl_half_to_float(*static_cast<const cl_half*>(from))); },
          .store = [](Exact value, void* to) { new (to) cl_half(cl_half_from_double(double(value), CL_HALF_RTE)); }};
}

inline const LaneType char_type = lane_type<cl_char>("char");
inline const LaneType uchar_type = lane_type<cl_uchar>("uchar");
inline const LaneType short_type = lane_type<cl_short>("short");
inline const LaneType ushort_type = lane_type<cl_ushort>("ushort");
inline const LaneType int_type = lane_type<cl_int>("int");
inline const LaneType uint_type = lane_type<cl_uint>("uint");
inline const LaneType long_type = lane_type<cl_long>("long");
inline const LaneType ulong_type = lane_type<cl_ulong>("ulong");
inline const LaneType float_type = lane_type<cl_float>("float");
inline const LaneType double_type = lane_type<cl_double>("double");
inline const LaneType half_type = half_spelled("half");
inline const LaneType stored_half_type = half_spelled("ushort");  // Only with cl_khr_fp16 can a variable be a half.

using LaneTypes = std::vector<const LaneType*>;

inline const LaneTypes real_types{&float_type, &double_type};
inline const LaneTypes integer_types{&int_type,  &uint_type,  &long_type,  &ulong_type,
                                     &char_type, &uchar_type, &short_type, &ushort_type};

inline Exact nearest_in(const LaneType& type, Exact exact) {
  alignas(8) char bytes[8];
  type.store(exact, bytes);
  return type.load(bytes);
}

inline void skip_unless_host_can_judge(const LaneType& type) {
  skip_unless(type.bytes < 8 || std::numeric_limits<Exact>::digits >= 64,
              "the host's long double is too short to judge 64-bit values");
}

inline bool is_embedded(const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) != "FULL_PROFILE"; }

inline bool has_ieee_754(cl_device_fp_config claims) {
  return (claims & CL_FP_ROUND_TO_NEAREST) && (claims & CL_FP_INF_NAN);
}

inline bool has_long_integers(const Gpu& gpu) { return !is_embedded(gpu) || gpu.has_extension("cles_khr_int64"); }

inline bool has_narrow_stores(const Gpu& gpu) {
  return gpu.version() >= Version{1, 1} || gpu.has_extension("cl_khr_byte_addressable_store");
}

inline std::vector<LaneType> all_lane_types(const Gpu& gpu) {
  std::vector types{int_type, uint_type};
  if (has_long_integers(gpu)) types.insert(types.end(), {long_type, ulong_type});
  if (has_narrow_stores(gpu)) types.insert(types.end(), {char_type, uchar_type, short_type, ushort_type});
  types.push_back(float_type);
  if (gpu.has_extension("cl_khr_fp64")) types.push_back(double_type);
  return types;
}

inline std::string width_suffix(int width) { return width > 1 ? std::to_string(width) : ""; }

inline std::vector<int> vector_widths(const Gpu& gpu) {
  return gpu.version() < Version{1, 1} ? std::vector{2, 4, 8, 16} : std::vector{2, 3, 4, 8, 16};
}

inline bool has_vector_unit(const Gpu& gpu) {
  return gpu.version() >= Version{1, 2} && gpu.info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) >= 4;
}

}  // namespace clq
