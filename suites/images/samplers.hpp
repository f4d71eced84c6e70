// Samplers made on the host.
#pragma once

#include "image_types.hpp"

namespace clq {

struct SamplerModes {
  cl_bool normalized = CL_FALSE;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

// The bindings would use the call of OpenCL 2.0.
inline cl::Sampler make_sampler(const Gpu& gpu, const SamplerModes& modes = {}) {
  cl_int code = CL_SUCCESS;
  cl::Sampler made(clCreateSampler(gpu.context(), modes.normalized, modes.addressing, modes.filter, &code));
  if (code != CL_SUCCESS) throw cl::Error(code, "clCreateSampler");
  return made;
}

// Skips before OpenCL 2.0. An empty list is passed as a null pointer.
inline cl::Sampler sampler_from_properties(const Gpu& gpu, const std::vector<cl_sampler_properties>& list) {
  skip_unless(gpu.version() >= Version{2, 0}, "samplers have no property lists");
  cl_int code = CL_SUCCESS;
  cl::Sampler made(clCreateSamplerWithProperties(gpu.context(), list.empty() ? nullptr : list.data(), &code));
  if (code != CL_SUCCESS) throw cl::Error(code, "clCreateSamplerWithProperties");
  return made;
}

// As a kernel would spell them.
inline std::string sampler_literal(const SamplerModes& modes) {
  const std::array addressing{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
  return text("CLK_NORMALIZED_COORDS_", modes.normalized ? "TRUE" : "FALSE", " | CLK_ADDRESS_",
              addressing.at(modes.addressing - CL_ADDRESS_NONE), " | CLK_FILTER_",
              modes.filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST");
}

// Repeating needs normalised coordinates, and mirroring came with OpenCL 1.1.
inline std::vector<SamplerModes> valid_modes(const Gpu& gpu, cl_filter_mode filter) {
  std::vector<SamplerModes> modes;
  for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode) {
    if (mode <= CL_ADDRESS_CLAMP) modes.push_back({CL_FALSE, mode, filter});
    if (mode <= CL_ADDRESS_REPEAT || gpu.version() >= Version{1, 1}) modes.push_back({CL_TRUE, mode, filter});
  }
  return modes;
}

inline cl::Kernel point_sampler(const Gpu& gpu, cl_mem_object_type type, const std::string& options = "") {
  return gpu.kernel(kernel_file("images/sample_points.cl"), image_type_options(type) + " " + options);
}

// `points` holds four coordinates for each, and the result four channels.
inline std::vector<cl_float> colours_at(const Gpu& gpu, const cl::Kernel& kernel, const AnyImage& image,
                                        const SamplerModes& modes, const std::vector<cl_float>& points) {
  return gpu.run(kernel, points, points.size() / 4, 1, image, make_sampler(gpu, modes));
}

}  // namespace clq
