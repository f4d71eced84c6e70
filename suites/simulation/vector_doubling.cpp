#include <bit>
#include <numeric>

#include "probe.hpp"

namespace clq {

// The smallest of the programs that still worked on NVIDIA 295.20 when the 3D fractal did not.
PROBE({.id = "simulation.vector-doubling",
       .summary = "Twenty elements, their type a macro, are doubled by a group of 256 behind a bounds check",
       .spec = c_spec("work-item-functions"),
       .rule = "Each work-item gets its own global id, and one that fails a test does not run what the test guards.",
       .uses = {"get_global_id", "clEnqueueNDRangeKernel"},
       .reports = {"MathGroup list, \"OpenCL OpenCLFractalRender3D invalid binary error\", 2012"}}) {
  constexpr cl_int count = 20;
  std::vector<cl_int> values(256);
  std::iota(values.begin(), values.end(), 1);
  CONTROL { expect_values("values", gpu.read<cl_int>(gpu.buffer(values)), values); }
  TRIGGER {
    std::vector<cl_int> doubled = values;
    for (int i = 0; i < count; ++i) doubled[i] *= 2;
    const auto kernel = gpu.kernel(kernel_file("simulation/vector_doubling.cl"), "-DELEMENT=int");
    const size_t group = std::bit_floor(std::min(values.size(), gpu.group_limit(kernel)));
    expect_values("values", gpu.run(kernel, values, values.size(), group, count), doubled);
  }
}

}  // namespace clq
