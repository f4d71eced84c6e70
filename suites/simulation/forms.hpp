// Runs a reaction-diffusion system on the device, in one of the forms that applications give their kernels. The
// `..._steps` functions build a form, and give the `advance(state, steps)` that runs it.
#pragma once

#include "rules.hpp"
#include "workload.hpp"

namespace clq {

struct KernelForm {
  std::string file;
  int lanes = 1;
  bool chosen_groups = false;  // Or else a null local size.
};

inline const KernelForm scalar_form{"simulation/forms/scalar.cl"};
inline const KernelForm grouped_scalar_form{"simulation/forms/scalar.cl", 1, true};
inline const KernelForm vector_form{"simulation/forms/vector.cl", 4};
inline const KernelForm grouped_vector_form{"simulation/forms/vector.cl", 4, true};
inline const KernelForm tile_form{"simulation/forms/tile.cl", 1, true};

cl::Program step_program(const Gpu& gpu, const auto& system, const std::string& form_source, int lanes) {
  return gpu.build(kernel_file("simulation/forms/lattice.cl") + kernel_file(system.rule_file) + form_source,
                   text("-DNX=", system.grid.x, " -DNY=", system.grid.y, " -DNZ=", system.grid.z, " -DLANES=", lanes,
                        " -DBYTES=", sizeof system.stencil[0], " -DSPECIES=", system.species.size(),
                        " -DWRAPPED=", system.edge == Edge::wrapped));
}

template <class Real>
auto device_steps(const Gpu& gpu, const Lattice<Real>& system, const KernelForm& form) {
  const cl::Kernel kernel(step_program(gpu, system, kernel_file(form.file), form.lanes), "k");
  auto sizes = whole_groups(gpu, kernel, {system.grid.x / form.lanes, system.grid.y, system.grid.z});
  if (!form.chosen_groups) sizes = {cl::NDRange(system.grid.x / form.lanes, system.grid.y, system.grid.z), {}};
  return [=, stencil = gpu.buffer(system.stencil), p = gpu.buffer(system.parameters)](const Samples& state, int steps) {
    auto now = gpu.buffer<Real>({state.begin(), state.end()}), next = gpu.buffer(std::vector<Real>(state.size(), NAN));
    for (; steps-- > 0; std::swap(now, next)) gpu.launch(kernel, sizes.first, sizes.second, now, next, stencil, p);
    const std::vector<Real> result = gpu.read<Real>(now);
    return Samples(result.begin(), result.end());
  };
}

inline auto image_steps(const Gpu& gpu, const Lattice<>& system) {
  const cl::Kernel kernel(step_program(gpu, system, kernel_file("simulation/forms/image.cl"), 1), "k");
  return [=, stencil = gpu.buffer(system.stencil), p = gpu.buffer(system.parameters)](Samples state, int steps) {
    const size_t x = system.grid.x, y = system.grid.y, cells = x * y;
    std::vector<float> texels(4 * cells);
    for (size_t i = 0; i < state.size(); ++i) texels[i % cells * 4 + i / cells] = float(state[i]);
    const cl_image_format format{CL_RGBA, CL_FLOAT};
    cl::Image2D now(clCreateImage2D(gpu.context(), CL_MEM_COPY_HOST_PTR, &format, x, y, 0, texels.data(), nullptr));
    cl::Image2D next(clCreateImage2D(gpu.context(), CL_MEM_COPY_HOST_PTR, &format, x, y, 0, texels.data(), nullptr));
    for (; steps-- > 0; std::swap(now, next)) gpu.launch(kernel, {x, y}, cl::NullRange, now, next, stencil, p);
    gpu.queue.enqueueReadImage(now, CL_TRUE, {}, {x, y, 1}, 0, 0, texels.data());
    for (size_t i = 0; i < state.size(); ++i) state[i] = texels[i % cells * 4 + i / cells];
    return state;
  };
}

// Each step starts from the expected state. Reading it back could hide a fault in ordering, so all then run unbroken.
void expect_history(const Gpu& gpu, const auto& system, const auto& advance) {
  const int steps = slow_device(gpu) ? 3 : 100;
  const bool exact = system.exact && (sizeof system.stencil[0] == 8 || owes_exact_floats(gpu));
  const double rounding = exact ? 0 : system.step_rounding(), drift = rounding * steps * system.sensitivity;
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
