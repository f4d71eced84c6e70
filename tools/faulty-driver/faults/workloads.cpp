// Faults that small kernels do not meet, and real ones do.
#include <array>
#include <chrono>
#include <thread>

#include "fault.hpp"

namespace faulty {

// NVIDIA 295.20. Nobody found what it was about the fractal, so this is a guess at a kind: a loop with an early exit
// in a helper, and another in what follows it. As in the report, there is no log.
FAULT("fractal-invalid-binary") {
  judge_builds([](const std::string& source, const std::string&) -> std::optional<BuildFailure> {
    const size_t inner = source.find(") break;"), kernel = source.find("kernel void");
    const bool nested = inner < kernel && source.find(") break;", kernel) != std::string::npos;
    return nested ? std::optional(BuildFailure{.code = CL_INVALID_BINARY}) : std::nullopt;
  });
}

FAULT("contraction-forced") { replace_in_source("FP_CONTRACT OFF", "FP_CONTRACT ON"); }

FAULT("contraction-forced-without-denormals") {
  plant("denormals-flushed-as-claimed");
  plant("contraction-forced");
}

// A ring of 64 commands loses one when it wraps.
FAULT("every-64th-launch-dropped") {
  refuse<&Api::clEnqueueNDRangeKernel>(CL_SUCCESS, [](auto...) {
    static unsigned launches = 0;
    return ++launches % 64 == 0;
  });
}

// The ring overflows only if nothing is read back meanwhile.
FAULT("launch-lost-from-a-full-queue") {
  static unsigned queued = 0;
  before<&Api::clEnqueueReadBuffer>([](auto...) { queued = 0; });
  refuse<&Api::clEnqueueNDRangeKernel>(CL_SUCCESS, [](auto...) { return ++queued == 64; });
}

FAULT("local-barrier-dropped") { replace_in_source(R"(\bbarrier\(CLK_LOCAL_MEM_FENCE\))", "(void)0"); }

// The compiler recognises a clamp made of min and max, and takes its upper bound as exclusive.
FAULT("clamp-idiom-stops-short") {
  replace_in_source(R"(min\((max\(\w+, 0\)), ([^()]+)\))", "min($1, max($2 - 1, 0))");
}

FAULT("clamp-to-edge-gives-border") { replace_in_source("CLK_ADDRESS_CLAMP_TO_EDGE", "CLK_ADDRESS_CLAMP"); }

FAULT("middle-swizzle-reversed") {
  replace_in_source(R"(\.yz\b)", ".zy");
  replace_in_source(R"(\.s12\b)", ".s21");
}

// With a chosen local size, a 2D or 3D launch loses its last row of groups, or the last of its only row.
FAULT("last-groups-lost") {
  wrap<&Api::clEnqueueNDRangeKernel>([](auto& next, cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                        const size_t* offset, const size_t* global, const size_t* local, auto... rest) {
    std::array<size_t, 3> shorter{};
    if (global && local && (dimensions == 2 || dimensions == 3)) {
      std::copy_n(global, dimensions, shorter.begin());
      const size_t axis = global[1] > local[1] ? 1 : 0;
      if (global[axis] > local[axis]) shorter[axis] -= local[axis];
      global = shorter.data();
    }
    return next(queue, kernel, dimensions, offset, global, local, rest...);
  });
}

// Algebra that holds for real numbers and not for floats, done without -cl-unsafe-math-optimizations.
FAULT("common-factor-taken-out") {
  replace_in_source(R"(\b(\w) - \1 \* \1 \* \1\b)", "$1 * (1.0f - $1 * $1)");
  replace_in_source(R"(\b(\w) \* (\w) - \2\b)", "($1 - 1.0f) * $2");
}

FAULT("rint-adds-a-half-and-rounds-up") { replace_in_source(R"(\brint\()", "ceil(0.5f + "); }

FAULT("unsigned-shift-keeps-sign") { replace_in_source(R"((\w+) >> (\d\d)\b)", "(uint)((int)$1 >> $2)"); }

// Not a fault: a device may flush denormals if it does not claim them, and the workloads must then allow for it.
FAULT("denormals-flushed-as-claimed") {
  edit_answer<&Api::clGetDeviceInfo, cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, [](cl_device_fp_config claims) {
    return claims & ~cl_device_fp_config{CL_FP_DENORM};
  });
  edit_options([](const std::string& options) { return options + " -cl-denorms-are-zero"; });
}

// Not a fault either: a device as slow as an interpreter.
FAULT("launches-take-50-ms") {
  before<&Api::clEnqueueNDRangeKernel>([](auto...) { std::this_thread::sleep_for(std::chrono::milliseconds(50)); });
}

}  // namespace faulty
