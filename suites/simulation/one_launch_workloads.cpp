// The workloads that are a single launch: the fractals, and the programs that were tried beside them.
#include <cfloat>

#include "fractals.hpp"
#include "signals.hpp"
#include "workload.hpp"

namespace clq {

inline const std::string fractal_thread = "MathGroup list, \"OpenCL OpenCLFractalRender3D invalid binary error\", 2012";
inline const std::string escape_time_rule =
    "Sums and products are correctly rounded, and are not contracted under FP_CONTRACT OFF, so each point escapes "
    "after a known number of squarings.";

inline void expect_escape_times(const Gpu& gpu, const EscapeView& view) {
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/escape_time.cl"), text("-DJULIA=", view.julia));
  // No orbit comes near a denormal, so a device that flushes them owes the same counts.
  const bool rounds_to_nearest = gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_ROUND_TO_NEAREST;
  for (const Grid& grid : sizes_for(gpu, {257, 193}, {33, 25})) {
    const auto counts = render(gpu, kernel, grid, cl_float2{{view.left, view.top}}, view.width / float(grid.x - 1),
                               cl_float2{{view.real, view.imaginary}}, view.limit);
    expect_result(grid, counts, rounds_to_nearest ? Leeway{} : view.inexact,
                  [&] { return escape_times<float>(view, grid); });
  }
}

// Neighbouring work-items leave the loop at very different times, and near the set one wrong bit changes the count.
PROBE({.id = "simulation.mandelbrot",
       .summary = "A zoom on the Mandelbrot set has the reference's escape times",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = escape_time_rule,
       .uses = {"FP_CONTRACT"},
       .builds_on = {"simulation.gray-scott-2d"},
       .uses_reference = true}) {
  REFERENCE { expect_escape_times(gpu, seahorse_valley); }
  TRIGGER { expect_escape_times(gpu, seahorse_valley); }
}

// The same loop with a constant that all work-items share, which a compiler keeps apart from what varies.
PROBE({.id = "simulation.julia",
       .summary = "A Julia set has the reference's escape times",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = escape_time_rule,
       .uses = {"FP_CONTRACT"},
       .builds_on = {"simulation.gray-scott-2d"},
       .uses_reference = true}) {
  REFERENCE { expect_escape_times(gpu, dragon_julia); }
  TRIGGER { expect_escape_times(gpu, dragon_julia); }
}

inline void expect_mandelbulb(const Gpu& gpu) {
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/mandelbulb.cl"));
  for (const Grid& grid : sizes_for(gpu, {640, 480, 1, 3}, {40, 30, 1, 3})) {
    expect_result(grid, render(gpu, kernel, grid), mandelbulb_leeway, [&] { return mandelbulb_picture<float>(grid); });
  }
}

// NVIDIA 295.20 on Linux ended the build of a ray-marched 3D fractal with an invalid binary, and said no more, while
// smaller programs worked. 295.33 fixed it; the cause was never found.
PROBE({.id = "simulation.mandelbulb",
       .summary = "A ray-marched Mandelbulb of power 8 builds, and gives the reference's picture",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "A valid program builds, and its quotients, roots and logarithms are within a few ulp.",
       .uses = {"clBuildProgram", "sqrt", "log"},
       .reports = {fractal_thread},
       .builds_on = {"simulation.vector-doubling"},
       .uses_reference = true}) {
  REFERENCE { expect_mandelbulb(gpu); }
  TRIGGER { expect_mandelbulb(gpu); }
}

inline void expect_twisters(const Gpu& gpu) {
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/twister.cl"));
  const size_t group = std::min<size_t>(2, gpu.group_limit(kernel));
  const cl_uint standard_seed = 5489;
  for (const Grid& grid : sizes_for(gpu, {10000, 32}, {10000, 2})) {
    const auto rows = gpu.run(kernel, std::vector<cl_uint>(grid.cells()), grid.y, group, grid.x, standard_seed);
    expect_result(grid, rows, {}, [&] { return twister_rows(grid); });
    expect_equal("the published 10,000th value", rows[9999], 4123659995U);
  }
}

// One of the programs that still worked on NVIDIA 295.20. Each work-item indexes a private array of 2.5 KB.
PROBE({.id = "simulation.mersenne-twister",
       .summary = "A Mersenne Twister in each work-item gives MT19937's sequences",
       .spec = c_spec("operators"),
       .rule = "Arithmetic, shifts and bitwise operations on unsigned integers are exact, modulo 2 to the 32.",
       .uses = {"uint"},
       .reports = {fractal_thread},
       .builds_on = {"simulation.vector-doubling"},
       .uses_reference = true}) {
  REFERENCE { expect_twisters(gpu); }
  TRIGGER { expect_twisters(gpu); }
}

inline void expect_transforms(const Gpu& gpu) {
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/fft.cl"));
  const size_t group = std::min<size_t>(128, gpu.group_limit(kernel));
  for (const Grid& grid : sizes_for(gpu, {1024, 8, 1, 2}, {1024, 1, 1, 2})) {
    const std::vector<float> signals = noise_signals(grid);
    expect_result(grid, gpu.run(kernel, signals, group * grid.y, group), transform_leeway(grid.x),
                  [&] { return direct_transforms(signals, grid.x); });
  }
}

// Another that still worked on NVIDIA 295.20. Its barrier is inside a loop, with other loops on both sides.
PROBE({.id = "simulation.fft",
       .summary = "A 1024-point FFT in local memory agrees with a direct transform",
       .spec = c_spec("synchronization-functions"),
       .rule = "A barrier in a loop holds a group together at each turn, and sinpi and cospi are within 4 ulp.",
       .uses = {"barrier", "sinpi", "cospi"},
       .reports = {fractal_thread},
       .needs = {with_full_profile},
       .builds_on = {"simulation.vector-doubling"},
       .uses_reference = true}) {
  REFERENCE { expect_transforms(gpu); }
  TRIGGER { expect_transforms(gpu); }
}

// The reference allows each pixel the error of the brightest, twice over. This holds each to its own.
inline void expect_within_own_ulps(const Gpu& gpu, const std::vector<std::uint16_t>& levels,
                                   const std::vector<float>& mapped) {
  const auto ulp_at = [](double x) { return x == 0 ? 0 : std::ldexp(FLT_EPSILON, std::ilogb(x)); };
  const int ulps = gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE" ? 3 : 4;
  Samples exact(UINT16_MAX + 1), allowed(exact.size());
  for (size_t level = 0; level < exact.size(); ++level) {
    const double logarithm = std::log(double(level) + 1);
    exact[level] = logarithm * tone_map_scale;
    allowed[level] = ulps * ulp_at(logarithm) * tone_map_scale + ulp_at(exact[level]);
  }
  for (size_t pixel = 0; pixel < levels.size(); ++pixel) {
    const size_t level = levels[pixel];
    if (std::abs(mapped[pixel] - exact[level]) <= allowed[level]) continue;
    expect_nicety(false, text("level ", level, " to become ", exact[level], " within ", float(allowed[level])),
                  text(mapped[pixel]));
  }
}

inline void expect_log_tone_map(const Gpu& gpu) {
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/log_tone_map.cl"));
  for (const Grid& grid : sizes_for(gpu, {2041, 3001}, {131, 97})) {
    skip_unless(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) >= sizeof(float) * grid.cells(),
                "the device's largest buffer is too small for the picture");
    const auto levels = grey_ramps(grid);
    const auto mapped = render(gpu, kernel, grid, gpu.buffer(levels));
    expect_result(grid, mapped, tone_map_leeway, [&] { return tone_mapped(levels); });
    expect_within_own_ulps(gpu, levels, mapped);
  }
}

// The job of the user whose image kernel became an empty PTX entry, in the buffer form that a forum advised: a
// 16-bit picture with odd sides, and the global size rounded up to whole groups.
PROBE({.id = "simulation.log-tone-map",
       .summary = "A logarithmic tone map of a 2041 by 3001 picture is right in every pixel",
       .spec = c_spec("relative-error-as-ulps"),
       .rule = "A logarithm is within 3 ulp, or 4 in the embedded profile, and a product is correctly rounded.",
       .uses = {"log"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .builds_on = {"simulation.vector-doubling"},
       .uses_reference = true}) {
  REFERENCE { expect_log_tone_map(gpu); }
  TRIGGER { expect_log_tone_map(gpu); }
}

}  // namespace clq
