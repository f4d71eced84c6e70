// The element types and vector widths over which built-ins are swept, as far as the device claims them.
//
// `Exact` holds a value of any lane type without loss, and eleven more bits than a double. The host's results assume
// rounding to nearest and infinities, which the embedded profile may lack.
//
// Without a vector unit, and in compilers of OpenCL 1.1's age, each lane gets a copy of a function's code. Wide vectors
// of long functions then take minutes to compile, and are not among the affordable widths.
#pragma once

#include "api_versions.hpp"

#include <CL/cl_half.h>

#include <cmath>
#include <limits>
#include <new>
#include <string>
#include <vector>

#include "needs.hpp"

namespace clq {

using Exact = long double;

inline cl_ulong twos_complement(Exact whole) { return whole < 0 ? -cl_ulong(-whole) : cl_ulong(whole); }

struct LaneType {
  std::string name;
  int bytes = 0, precision = 0;  // An integer type has no precision.
  Exact lowest = 0, highest = 0;
  Exact (*load)(const void*) = nullptr;
  void (*store)(Exact, void*) = nullptr;  // Rounds to nearest, or wraps an integer.
  bool may_flush = true;                  // Denormals have probes of their own.

  std::string show(Exact v) const { return precision == 0 ? text(v) : bytes < 8 ? text(float(v)) : text(double(v)); }
};

template <class T>
LaneType lane_type(const std::string& name) {
  using Of = std::numeric_limits<T>;
  const auto load = [](const void* from) { return Exact(*static_cast<const T*>(from)); };
  const auto store = [](Exact v, void* to) { new (to) T(Of::is_integer ? T(twos_complement(v)) : T(v)); };
  return {name, sizeof(T), Of::is_integer ? 0 : Of::digits, Exact(Of::lowest()), Exact(Of::max()), load, store};
}

inline Exact nearest_in(const LaneType& type, Exact exact) {
  alignas(8) char bytes[8];
  type.store(exact, bytes);
  return type.load(bytes);
}

inline bool is_embedded(const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) != "FULL_PROFILE"; }

inline std::vector<LaneType> real_lane_types(const Gpu& gpu) {
  const auto claims = gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  skip_unless((claims & CL_FP_ROUND_TO_NEAREST) && (claims & CL_FP_INF_NAN), "the device lacks IEEE 754 arithmetic");
  if (!gpu.has_extension("cl_khr_fp64")) return {lane_type<cl_float>("float")};
  return {lane_type<cl_float>("float"), lane_type<cl_double>("double")};
}

inline bool has_long_integers(const Gpu& gpu) { return !is_embedded(gpu) || gpu.has_extension("cles_khr_int64"); }

inline std::vector<LaneType> integer_lane_types(const Gpu& gpu) {
  std::vector types{lane_type<cl_int>("int"), lane_type<cl_uint>("uint")};
  if (has_long_integers(gpu)) types.insert(types.end(), {lane_type<cl_long>("long"), lane_type<cl_ulong>("ulong")});
  if (gpu.version() < Version{1, 1} && !gpu.has_extension("cl_khr_byte_addressable_store")) return types;
  types.insert(types.end(), {lane_type<cl_char>("char"), lane_type<cl_uchar>("uchar"), lane_type<cl_short>("short"),
                             lane_type<cl_ushort>("ushort")});
  return types;
}

inline std::vector<LaneType> all_lane_types(const Gpu& gpu) {
  auto types = integer_lane_types(gpu);
  types.push_back(lane_type<cl_float>("float"));
  if (gpu.has_extension("cl_khr_fp64")) types.push_back(lane_type<cl_double>("double"));
  return types;
}

// Half-precision values, which a kernel knows as `name`: only with cl_khr_fp16 can that be half.
inline LaneType half_lane_type(const std::string& name, bool may_flush) {
  const auto load = [](const void* from) { return Exact(cl_half_to_float(*static_cast<const cl_half*>(from))); };
  const auto store = [](Exact v, void* to) { new (to) cl_half(cl_half_from_double(double(v), CL_HALF_RTE)); };
  return {name, 2, 11, -65504, 65504, load, store, may_flush};
}

inline std::vector<int> vector_widths(const Gpu& gpu) {
  return gpu.version() < Version{1, 1} ? std::vector{2, 4, 8, 16} : std::vector{2, 3, 4, 8, 16};
}

inline std::vector<int> every_width(const Gpu& gpu) {
  return gpu.version() < Version{1, 1} ? std::vector{1, 2, 4, 8, 16} : std::vector{1, 2, 3, 4, 8, 16};
}

inline bool has_vector_unit(const Gpu& gpu) {
  return gpu.version() >= Version{1, 2} && gpu.info<cl_uint>(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) >= 4;
}

inline std::vector<int> affordable_widths(const Gpu& gpu) {
  return has_vector_unit(gpu) ? std::vector{1, 2, 3, 4, 8, 16} : std::vector{1, 2};
}

// The option that selects OpenCL C 2.0 or later, without which a compiler gives OpenCL C 1.x.
inline std::string modern_c_option(const Gpu& gpu) {
  if (gpu.version() >= Version{3, 0}) return "-cl-std=CL3.0";
  const bool has_2_0 = gpu.version() >= Version{2, 0} &&
                       parse_version(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION)) >= Version{2, 0};
  return has_2_0 ? "-cl-std=CL2.0" : "";
}

inline void with_modern_c(const Gpu& gpu) {
  skip_unless(!modern_c_option(gpu).empty(), "the device does not claim OpenCL C 2.0 or later");
}

}  // namespace clq
