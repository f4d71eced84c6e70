// Runs a reaction-diffusion system on the device, in one of the forms that applications give their kernels.
#pragma once

#include "rules.hpp"
#include "workload.hpp"

namespace clq {

struct KernelForm {
  std::string file;
  int lanes;
  bool chosen_groups;  // Or else a null local size.
};

inline const KernelForm scalar_form{"simulation/forms/scalar.cl", 1, false};
inline const KernelForm grouped_scalar_form{"simulation/forms/scalar.cl", 1, true};
inline const KernelForm vector_form{"simulation/forms/vector.cl", 4, false};
inline const KernelForm grouped_vector_form{"simulation/forms/vector.cl", 4, true};
inline const KernelForm tile_form{"simulation/forms/tile.cl", 1, true};

template <class Real>
cl::Kernel step_kernel(const Gpu& gpu, const Lattice<Real>& system, const KernelForm& form,
                       const std::string& more = "") {
  return gpu.kernel(
      kernel_file("simulation/forms/lattice.cl") + kernel_file(system.rule_file) + kernel_file(form.file) + more,
      text("-DBYTES=", sizeof(Real), " -DLANES=", form.lanes, " -DSPECIES=", system.species.size(),
           " -DNX=", system.grid.x, " -DNY=", system.grid.y, " -DNZ=", system.grid.z,
           " -DWRAPPED=", system.edge == Edge::wrapped));
}

template <class Real>
cl::Buffer step_constants(const Gpu& gpu, Lattice<Real> system) {
  system.parameters.insert(system.parameters.begin(), system.stencil.begin(), system.stencil.end());
  return gpu.buffer(system.parameters);
}

// `advance(state, steps)` runs on the device. Taking one step at a time finds the first that goes wrong. Reading
// between launches could hide a fault in their ordering, so all the steps are then taken again without a pause.
template <class Real, class Advance>
void expect_history(const Gpu& gpu, const Lattice<Real>& system, const Advance& advance) {
  const size_t steps = slow_device(gpu) ? 2 : system.steps;
  const bool exact = system.exact && (sizeof(Real) == 8 || owes_exact_floats(gpu));
  const std::string size = text(system.grid.x, "x", system.grid.y, "x", system.grid.z);
  note(text("size ", size, ", ", steps, " steps, ", exact ? "bit for bit" : "within the drift bound"));
  const std::string name = text(system.name, "-", size, "-", int(system.edge), "-", sizeof(Real));
  const Samples start = first_state(system), bounds = exact ? Samples(steps) : drift_bounds(system, steps);
  const Samples expected = reference_result(
      name, [&] { return history_of(start, steps, [&](const Samples& state) { return next_state(system, state); }); });
  size_t done = 0;
  const auto checked = [&](const Samples& state, size_t step, const std::string& how) {
    expect_agreement(text(" after step ", step + 1, how), system.grid, state, &expected.at(step * start.size()),
                     {bounds[step]});
    return state;
  };
  const Samples history =
      history_of(start, steps, [&](const Samples& state) { return checked(advance(state, 1), done++, ""); });
  checked(advance(start, steps), steps - 1, " of launches back to back");
  offer_reference(name, history);
}

template <class Real>
void simulate(const Gpu& gpu, const Lattice<Real>& system, const KernelForm& form) {
  const cl::Kernel kernel = step_kernel(gpu, system, form);
  const cl::Buffer constants = step_constants(gpu, system);
  const Grid items{system.grid.x / form.lanes, system.grid.y, system.grid.z};
  const auto sizes = form.chosen_groups ? whole_groups(gpu, kernel, items)
                                        : std::pair(cl::NDRange(items.x, items.y, items.z), cl::NullRange);
  expect_history(gpu, system, [&](const Samples& state, size_t steps) {
    cl::Buffer now = gpu.buffer<Real>({state.begin(), state.end()}),
               next = gpu.buffer(std::vector<Real>(state.size(), NAN));
    for (; steps-- > 0; std::swap(now, next)) gpu.launch(kernel, sizes.first, sizes.second, now, next, constants);
    const std::vector<Real> result = gpu.read<Real>(now);
    return Samples(result.begin(), result.end());
  });
}

}  // namespace clq
