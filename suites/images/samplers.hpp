// Samplers made on the host.
#pragma once

#include <map>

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

inline std::string addressing_name(cl_addressing_mode mode) {
  const std::array names{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
  return names.at(mode - CL_ADDRESS_NONE);
}

inline std::string filter_name(cl_filter_mode filter) { return filter == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST"; }

// As a kernel would spell them.
inline std::string sampler_literal(const SamplerModes& modes) {
  return text("CLK_NORMALIZED_COORDS_", modes.normalized ? "TRUE" : "FALSE", " | CLK_ADDRESS_",
              addressing_name(modes.addressing), " | CLK_FILTER_", filter_name(modes.filter));
}

inline Case<SamplerModes> sampler_case(const SamplerModes& modes) {
  return {text("normalized=", modes.normalized ? "TRUE" : "FALSE", ";address=", addressing_name(modes.addressing),
               ";filter=", filter_name(modes.filter)),
          modes};
}

// Every valid sampler with one of these filters. Repeating needs normalised coordinates.
inline Cases<SamplerModes> sampler_cases(const std::vector<cl_filter_mode>& filters) {
  Cases<SamplerModes> cases;
  for (const cl_filter_mode filter : filters) {
    for (cl_addressing_mode mode = CL_ADDRESS_NONE; mode <= CL_ADDRESS_MIRRORED_REPEAT; ++mode) {
      if (mode <= CL_ADDRESS_CLAMP) cases.push_back(sampler_case({CL_FALSE, mode, filter}));
      cases.push_back(sampler_case({CL_TRUE, mode, filter}));
    }
  }
  return cases;
}

inline bool has_sampler_modes(const Gpu& gpu, const SamplerModes& modes) {
  return modes.addressing != CL_ADDRESS_MIRRORED_REPEAT || gpu.version() >= Version{1, 1};
}

inline void skip_without_sampler_modes(const Gpu& gpu, const SamplerModes& modes) {
  skip_unless(has_sampler_modes(gpu, modes), "mirroring came with OpenCL 1.1");
}

inline cl::Kernel point_sampler(const Gpu& gpu, cl_mem_object_type type, const std::string& options = "") {
  return gpu.kernel(kernel_file("images/sample_points.cl"), image_type_options(type) + " " + options);
}

// That kernel for each type of image, built when a case first needs it.
struct PointSamplers {
  std::string options;
  std::map<cl_mem_object_type, cl::Kernel> built;

  const cl::Kernel& suiting(const Gpu& gpu, cl_mem_object_type type) {
    if (!built.contains(type)) built.emplace(type, point_sampler(gpu, type, options));
    return built.at(type);
  }
};

// `points` holds four coordinates for each, and the result four channels.
inline std::vector<cl_float> colours_at(const Gpu& gpu, const cl::Kernel& kernel, const AnyImage& image,
                                        const SamplerModes& modes, const std::vector<cl_float>& points) {
  return gpu.run(kernel, points, points.size() / 4, 1, image, make_sampler(gpu, modes));
}

}  // namespace clq
