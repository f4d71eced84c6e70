// What a launch file calls OpenCL's image formats and sampler modes.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <array>
#include <string_view>

namespace clq {

struct ImageWord {
  std::string_view word;
  cl_uint code = 0;
  size_t size = 0;  // The channels of an order, and the bytes of a type's channel.
};

// RGB and RGBx go with the packed types, which hold a whole pixel.
inline constexpr auto channel_orders = std::to_array<ImageWord>({
    {"R", CL_R, 1},
    {"Rx", CL_Rx, 2},
    {"A", CL_A, 1},
    {"INTENSITY", CL_INTENSITY, 1},
    {"LUMINANCE", CL_LUMINANCE, 1},
    {"RG", CL_RG, 2},
    {"RGx", CL_RGx, 3},
    {"RA", CL_RA, 2},
    {"RGB", CL_RGB, 1},
    {"RGBx", CL_RGBx, 1},
    {"RGBA", CL_RGBA, 4},
    {"ARGB", CL_ARGB, 4},
    {"BGRA", CL_BGRA, 4},
});

inline constexpr auto channel_types = std::to_array<ImageWord>({
    {"SNORM_INT8", CL_SNORM_INT8, 1},
    {"SNORM_INT16", CL_SNORM_INT16, 2},
    {"UNORM_INT8", CL_UNORM_INT8, 1},
    {"UNORM_INT16", CL_UNORM_INT16, 2},
    {"UNORM_SHORT_565", CL_UNORM_SHORT_565, 2},
    {"UNORM_SHORT_555", CL_UNORM_SHORT_555, 2},
    {"UNORM_INT_101010", CL_UNORM_INT_101010, 4},
    {"SIGNED_INT8", CL_SIGNED_INT8, 1},
    {"SIGNED_INT16", CL_SIGNED_INT16, 2},
    {"SIGNED_INT32", CL_SIGNED_INT32, 4},
    {"UNSIGNED_INT8", CL_UNSIGNED_INT8, 1},
    {"UNSIGNED_INT16", CL_UNSIGNED_INT16, 2},
    {"UNSIGNED_INT32", CL_UNSIGNED_INT32, 4},
    {"HALF_FLOAT", CL_HALF_FLOAT, 2},
    {"FLOAT", CL_FLOAT, 4},
});

inline constexpr auto addressing_modes = std::to_array<ImageWord>({
    {"NONE", CL_ADDRESS_NONE},
    {"CLAMP_TO_EDGE", CL_ADDRESS_CLAMP_TO_EDGE},
    {"CLAMP", CL_ADDRESS_CLAMP},
    {"REPEAT", CL_ADDRESS_REPEAT},
    {"MIRRORED_REPEAT", CL_ADDRESS_MIRRORED_REPEAT},
});

inline constexpr auto filter_modes = std::to_array<ImageWord>({
    {"NEAREST", CL_FILTER_NEAREST},
    {"LINEAR", CL_FILTER_LINEAR},
});

}  // namespace clq
