// The reaction-diffusion patterns that Ready's users ran while they chased work-group errors. Gray-Scott owns the
// faults of each form, and gives their workarounds; the other systems build on it, and add a rule or an edge.
#include "forms.hpp"

namespace clq {

inline const std::string ready_thread = "Ready project's list, \"work group size errors\", 2012";
inline const std::string exact_arithmetic_rule =
    "Sums and products are correctly rounded, and are not contracted under FP_CONTRACT OFF, so a device that claims "
    "denormals and round-to-nearest has one right answer.";
inline const std::string tile_rule =
    "After a barrier, every work-item of a group sees what the others wrote to local memory before it.";
inline const std::string vector_rule = "An operation on vectors gives in each component what it gives on scalars.";
inline const std::string group_rule = "Every work-item of a launch runs once, whatever the local size.";
inline const std::string scalar_workaround = "Use a scalar kernel on global memory, with a null local size.";

// The smallest real simulation, in its plainest form. A hundred launches feed each other, so one wrong bit, a
// contracted product or a lost launch is still there at the end.
PROBE({.id = "simulation.gray-scott-2d",
       .summary = "Gray-Scott on a wrapped 2D grid, a cell to a work-item, follows the reference step by step",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = exact_arithmetic_rule,
       .uses = {"FP_CONTRACT", "clEnqueueNDRangeKernel"},
       .reports = {ready_thread},
       .builds_on = {"build.trivial-kernel"},
       .uses_reference = true}) {
  const auto system = gray_scott({61, 47}, Edge::wrapped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, scalar_form); }
}

// Ready's default form: four cells along x to a work-item, with the neighbours made by swizzling.
PROBE({.id = "simulation.gray-scott-float4",
       .summary = "Gray-Scott in float4 blocks follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-2d"},
       .workaround = scalar_workaround,
       .uses_reference = true}) {
  const auto system = gray_scott({68, 47}, Edge::wrapped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, vector_form); }
  WORKAROUND { simulate(gpu, system, scalar_form); }
}

// The usual optimisation of a stencil. The grid's sides are primes, so the last groups hang over its edges.
PROBE({.id = "simulation.gray-scott-local-tile",
       .summary = "Gray-Scott through a tile of local memory with a barrier follows the reference",
       .spec = c_spec("synchronization-functions"),
       .rule = tile_rule,
       .uses = {"barrier"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-2d"},
       .workaround = scalar_workaround,
       .uses_reference = true}) {
  const auto system = gray_scott({61, 47}, Edge::wrapped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, tile_form); }
  WORKAROUND { simulate(gpu, system, scalar_form); }
}

// A dozen of Ready's patterns need doubles, for which denormals and round-to-nearest are never optional.
PROBE({.id = "simulation.gray-scott-double",
       .summary = "Gray-Scott in double4 blocks with clamped edges follows the reference",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = exact_arithmetic_rule,
       .uses = {"__opencl_c_fp64", "double4", "cl_khr_fp64"},
       .reports = {ready_thread},
       .needs = {with_doubles},
       .builds_on = {"simulation.gray-scott-float4"},
       .uses_reference = true}) {
  const auto system = gray_scott<double>({68, 47}, Edge::clamped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_vector_form); }
}

// A grid that is one cell high and deep still goes through a three-dimensional launch, as it does in Ready.
PROBE({.id = "simulation.gray-scott-1d",
       .summary = "Gray-Scott on a line, in float4 blocks and chosen groups, follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4", "clEnqueueNDRangeKernel"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-float4"},
       .workaround = scalar_workaround,
       .uses_reference = true}) {
  const auto system = gray_scott({508}, Edge::wrapped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_vector_form); }
  WORKAROUND { simulate(gpu, system, scalar_form); }
}

// The 27-point stencil nests four loops, and the launch has more than one layer.
PROBE({.id = "simulation.gray-scott-3d",
       .summary = "Gray-Scott in a volume that no work-group divides follows the reference",
       .spec = c_spec("work-item-functions"),
       .rule = group_rule,
       .uses = {"clEnqueueNDRangeKernel", "get_global_id"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-2d"},
       .workaround = scalar_workaround,
       .uses_reference = true}) {
  const auto system = gray_scott({19, 13, 7}, Edge::wrapped);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_scalar_form); }
  WORKAROUND { simulate(gpu, system, scalar_form); }
}

// With clamped edges, a tile's halo holds copies of the tile's own cells.
PROBE({.id = "simulation.fitzhugh-nagumo-tip-splitting",
       .summary = "FitzHugh-Nagumo's tip splitting, tiled and with clamped edges, follows the reference",
       .spec = c_spec("synchronization-functions"),
       .rule = tile_rule,
       .uses = {"barrier"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-local-tile"},
       .uses_reference = true}) {
  const auto system = fitzhugh_nagumo({61, 47}, Edge::clamped, 0.05F, 4);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, tile_form); }
}

// Vectors and a chosen local size together: the spare work-items of the last groups must leave whole blocks alone.
PROBE({.id = "simulation.fitzhugh-nagumo-spiral-turbulence",
       .summary = "FitzHugh-Nagumo's spiral turbulence, in float4 blocks and chosen groups, follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4", "clEnqueueNDRangeKernel"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-float4"},
       .uses_reference = true}) {
  const auto system = fitzhugh_nagumo({68, 47}, Edge::wrapped, 0.014F, 2.8F);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_vector_form); }
}

// The tile has three layers, which take more local memory than the embedded profile promises.
PROBE({.id = "simulation.fitzhugh-nagumo-pulsate",
       .summary = "FitzHugh-Nagumo's pulsating volume, tiled in three dimensions, follows the reference",
       .spec = c_spec("synchronization-functions"),
       .rule = tile_rule,
       .uses = {"barrier"},
       .reports = {ready_thread},
       .needs = {with_full_profile},
       .builds_on = {"simulation.gray-scott-local-tile"},
       .uses_reference = true}) {
  const auto system = fitzhugh_nagumo({19, 13, 7}, Edge::wrapped, 0.018F, 3);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, tile_form); }
}

// Pulses travel along a nerve fibre, and so cross from each group's tile into the next.
PROBE({.id = "simulation.fitzhugh-nagumo-squid-axon",
       .summary = "FitzHugh-Nagumo's pulses on an excitable line, tiled, follow the reference",
       .spec = c_spec("synchronization-functions"),
       .rule = tile_rule,
       .uses = {"barrier"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-local-tile"},
       .uses_reference = true}) {
  const auto system = squid_axon(251);
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, tile_form); }
}

// Five species, and the only rule that divides. A quotient may be 2.5 ulp off, so no device owes the last bit.
PROBE(
    {.id = "simulation.meinhardt-stripes",
     .summary = "Meinhardt's five-species stripes stay within the drift that rounding allows",
     .spec = c_spec("relative-error-as-ulps"),
     .rule = "Sums and products are correctly rounded, and a quotient is within 2.5 ulp, or 3 in the embedded profile.",
     .uses = {"float"},
     .reports = {ready_thread},
     .builds_on = {"simulation.gray-scott-3d"},
     .uses_reference = true}) {
  const auto system = meinhardt_stripes({43, 37});
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_scalar_form); }
}

// Faint noise grows ten-thousandfold into domains, and any early error grows with it.
PROBE({.id = "simulation.schlogl",
       .summary = "Schlögl's bistable model, in float4 blocks, follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-float4"},
       .uses_reference = true}) {
  const auto system = schlogl({68, 47});
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, vector_form); }
}

// Turing's original rule, with a built-in function in it to keep one species from going negative.
PROBE({.id = "simulation.turing-spots",
       .summary = "Turing's spots, in chosen groups that do not divide the grid, follow the reference",
       .spec = c_spec("work-item-functions"),
       .rule = group_rule,
       .uses = {"clEnqueueNDRangeKernel", "fmax"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-3d"},
       .uses_reference = true}) {
  const auto system = turing_spots({61, 47});
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER { simulate(gpu, system, grouped_scalar_form); }
}

// Diffusion alone. Clamped edges let no heat out, so the total is a known answer that needs no oracle.
PROBE({.id = "simulation.heat",
       .summary = "The heat equation, in float4 blocks with clamped edges, follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-float4"},
       .uses_reference = true}) {
  const auto system = heat_equation({68, 47});
  const auto agrees_and_conserves = [&](const KernelForm& form) {
    const auto advance = device_steps(gpu, system, form);
    expect_history(gpu, system, advance);
    const double before = total_of(first_state(system));
    const double after = total_of(advance(first_state(system), 2));
    const double rounding = 2 * system.step_rounding() * system.grid.cells();
    expect(std::abs(after - before) <= rounding, text("the total heat to stay ", before), text(after));
  };
  REFERENCE { agrees_and_conserves(scalar_form); }
  TRIGGER { agrees_and_conserves(vector_form); }
}

// Floats rounded to whole numbers and compared. One wrong cell spreads, where diffusion would smooth it away.
PROBE({.id = "simulation.life",
       .summary = "Conway's Life, through a tile of local memory, follows the reference",
       .spec = c_spec("synchronization-functions"),
       .rule = tile_rule,
       .uses = {"barrier", "rint"},
       .reports = {ready_thread},
       .builds_on = {"simulation.gray-scott-local-tile"},
       .uses_reference = true}) {
  const auto system = game_of_life({61, 47});
  const auto agrees_and_glides = [&](const KernelForm& form) {
    const auto advance = device_steps(gpu, system, form);
    expect_history(gpu, system, advance);
    const Samples moved = advance(glider_at(system.grid, 59, 45), 4);
    expect_agreement("a glider's step 4, across both edges", system.grid, moved, glider_at(system.grid, 60, 46), {});
  };
  REFERENCE { agrees_and_glides(scalar_form); }
  TRIGGER { agrees_and_glides(tile_form); }
}

// The two fields as channels of a pair of images, with the sampler clamping at the edges. An image may flush
// denormals whatever the device claims, so no device owes the last bit.
PROBE({.id = "simulation.gray-scott-images",
       .summary = "Gray-Scott between two float images stays within the drift that rounding allows",
       .spec = c_spec("image-read-and-write-functions"),
       .rule = "A float image keeps every normal value, and a sampler that clamps to the edge gives the nearest texel.",
       .uses = {"read_imagef", "write_imagef"},
       .reports = {ready_thread},
       .needs = {with_images},
       .builds_on = {"simulation.gray-scott-2d", "images.sampled-read"},
       .uses_reference = true}) {
  auto system = gray_scott({61, 47}, Edge::clamped);
  system.exact = false;
  REFERENCE { expect_history(gpu, system, image_steps(gpu, system)); }
  TRIGGER { expect_history(gpu, system, image_steps(gpu, system)); }
}

// The kernel whose speed is recorded beside the matrix, in both its widths. A fast wrong answer is worth nothing.
PROBE({.id = "simulation.gray-scott-tuned",
       .summary = "The tuned Gray-Scott step, in float4 and float16 blocks, follows the reference",
       .spec = c_spec("vector-operations"),
       .rule = vector_rule,
       .uses = {"float4", "float16"},
       .builds_on = {"simulation.gray-scott-2d"},
       .workaround = scalar_workaround,
       .uses_reference = true},
      Cases<int>{{"float4", 4}, {"float16", 16}}) {
  const auto system = five_point_gray_scott({80, 37});
  REFERENCE { simulate(gpu, system, scalar_form); }
  TRIGGER {
    cases.each([&](int lanes) { simulate(gpu, system, {"simulation/forms/tuned.cl", lanes}); });
  }
  WORKAROUND { simulate(gpu, system, scalar_form); }
}

}  // namespace clq
