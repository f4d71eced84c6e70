// Runs a reaction-diffusion system on the device, in one of the forms that applications give their kernels. The
// `..._steps` functions build a form, and give the `advance(state, steps)` that runs it.
#pragma once

#include "rules.hpp"
#include "workload.hpp"

namespace clq {

enum class FormGroups { null_local_size, chosen };

struct KernelForm {
  std::string file;
  int lanes = 1;
  FormGroups groups = FormGroups::null_local_size;
};

inline const KernelForm scalar_form{"simulation/forms/scalar.cl"};
inline const KernelForm grouped_scalar_form{"simulation/forms/scalar.cl", 1, FormGroups::chosen};
inline const KernelForm vector_form{"simulation/forms/vector.cl", 4};
inline const KernelForm grouped_vector_form{"simulation/forms/vector.cl", 4, FormGroups::chosen};
inline const KernelForm tile_form{"simulation/forms/tile.cl", 1, FormGroups::chosen};

cl::Program step_program(const Gpu& gpu, const auto& system, const std::string& form_source, int lanes) {
  return gpu.build(kernel_file("simulation/forms/lattice.cl") + kernel_file(system.rule_file) + form_source,
                   text("-DNX=", system.grid.x, " -DNY=", system.grid.y, " -DNZ=", system.grid.z, " -DLANES=", lanes,
                        " -DBYTES=", sizeof system.stencil[0], " -DSPECIES=", system.species.size(),
                        " -DWRAPPED=", system.edge == Edge::wrapped));
}

template <class Real>
auto device_steps(const Gpu& gpu, const Lattice<Real>& system, const KernelForm& form) {
  const cl::Kernel kernel(step_program(gpu, system, kernel_file(form.file), form.lanes), "k");
  const Grid blocks{system.grid.x / form.lanes, system.grid.y, system.grid.z};
  LaunchRanges ranges{cl::NDRange(blocks.x, blocks.y, blocks.z), cl::NullRange};
  if (form.groups == FormGroups::chosen) ranges = whole_groups(gpu, kernel, blocks);
  const cl::Buffer stencil = gpu.buffer(system.stencil);
  const cl::Buffer parameters = gpu.buffer(system.parameters);
  return [=](const Samples& state, int steps) {
    cl::Buffer now = gpu.buffer<Real>({state.begin(), state.end()});
    cl::Buffer next = gpu.buffer(std::vector<Real>(state.size(), NAN));
    for (int step = 0; step < steps; ++step) {
      gpu.launch(kernel, ranges.global, ranges.local, now, next, stencil, parameters);
      std::swap(now, next);
    }
    const std::vector<Real> result = gpu.read<Real>(now);
    return Samples(result.begin(), result.end());
  };
}

inline auto image_steps(const Gpu& gpu, const Lattice<>& system) {
  const cl::Kernel kernel(step_program(gpu, system, kernel_file("simulation/forms/image.cl"), 1), "k");
  const cl::Buffer stencil = gpu.buffer(system.stencil);
  const cl::Buffer parameters = gpu.buffer(system.parameters);
  const size_t x = system.grid.x;
  const size_t y = system.grid.y;
  const size_t cells = x * y;
  return [=](Samples state, int steps) {
    // A state has a plane for each species, and an image a channel.
    const auto channel_of = [&](size_t sample) { return sample % cells * 4 + sample / cells; };
    std::vector<float> texels(4 * cells);
    for (size_t i = 0; i < state.size(); ++i) texels[channel_of(i)] = float(state[i]);
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl::Image2D now(clCreateImage2D(gpu.context(), CL_MEM_COPY_HOST_PTR, &format, x, y, 0, texels.data(), nullptr));
    cl::Image2D next(clCreateImage2D(gpu.context(), CL_MEM_COPY_HOST_PTR, &format, x, y, 0, texels.data(), nullptr));
    for (int step = 0; step < steps; ++step) {
      gpu.launch(kernel, {x, y}, cl::NullRange, now, next, stencil, parameters);
      std::swap(now, next);
    }
    gpu.queue.enqueueReadImage(now, CL_TRUE, {}, {x, y, 1}, 0, 0, texels.data());
    for (size_t i = 0; i < state.size(); ++i) state[i] = texels[channel_of(i)];
    return state;
  };
}

// Each step starts from the expected state. Reading it back could hide a fault in ordering, so all then run unbroken.
void expect_history(const Gpu& gpu, const auto& system, const auto& advance) {
  const int steps = slow_device(gpu) ? 3 : 100;
  const bool exact = system.exact && (sizeof system.stencil[0] == sizeof(cl_double) || owes_exact_floats(gpu));
  const double rounding = exact ? 0 : system.step_rounding();
  const double drift = rounding * steps * system.sensitivity;
  note(text(system.grid.x, "x", system.grid.y, "x", system.grid.z, ", ", steps, " steps", exact ? ", bit-exact" : ""));
  Samples state = first_state(system);
  for (int step = 1; step <= steps; ++step) {
    const auto on_host = [&] { return next_state(system, state); };
    state = expect_reference(text("step ", step), system.grid, advance(state, 1), {rounding}, on_host);
  }
  expect_agreement(text(steps, " unbroken steps"), system.grid, advance(first_state(system), steps), state, {drift});
}

void simulate(const Gpu& gpu, const auto& system, const KernelForm& form) {
  expect_history(gpu, system, device_steps(gpu, system, form));
}

}  // namespace clq
