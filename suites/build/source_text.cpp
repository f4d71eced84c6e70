// The shapes in which valid source reaches the compiler.
#include "founding_threads.hpp"
#include "programs.hpp"

namespace clq {

static cl_uint round_constant(cl_uint round) { return (round * 2654435761U) | 1U; }

// Each round depends on the last and has a constant of its own, so no optimiser can shorten the kernel.
static std::string unrolled_rounds(cl_uint first, cl_uint end) {
  std::string source = "kernel void k(global uint* state) {\n  uint mixed = *state;\n";
  for (cl_uint round = first; round < end; ++round) {
    source += text("  mixed = (mixed ^ (mixed >> 15)) * ", round_constant(round), "u + ", round, "u;\n");
  }
  return source + "  *state = mixed;\n}\n";
}

// NVIDIA 295.20 gave an invalid binary for a ray-marched fractal while three smaller programs built. Its reporter never
// found the cause; the kernel's size is a guess, and is what this probe tries.
PROBE({.id = "build.large-kernel",
       .summary = "A kernel of 1,200 statements builds and runs",
       .spec = api_spec("clBuildProgram"),
       .rule = "Valid source builds, unless the driver says that it lacks the resources.",
       .uses = {"clBuildProgram"},
       .reports = {fractal_binary_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Split the work over several smaller programs, and run them in turn."}) {
  constexpr cl_uint rounds = 1200;
  const auto run_in_pieces = [&](cl_uint piece) {
    std::vector<cl_uint> state{1};
    cl_uint expected = 1;
    for (cl_uint round = 0; round < rounds; ++round) {
      expected = (expected ^ (expected >> 15)) * round_constant(round) + round;
      if (round % piece != 0) continue;
      const Build built = gpu.try_build(unrolled_rounds(round, round + piece));
      skip_unless(built.code != CL_OUT_OF_RESOURCES, "the driver lacks the resources for a kernel of this size");
      state = gpu.run(cl::Kernel(expect_built(built), "k"), state, 1);
    }
    expect_values("state", state, {expected});
  };
  TRIGGER { run_in_pieces(rounds); }
  WORKAROUND { run_in_pieces(rounds / 3); }
}

// The order `void __kernel` was suspected of an invalid binary on NVIDIA's sm_11 compiler, wrongly.
PROBE({.id = "build.void-before-kernel",
       .summary = "A kernel declared `void __kernel` builds and runs",
       .spec = c_spec("kernel-or-kernel"),
       .rule = "__kernel qualifies a function, and C99 takes the specifiers of a declaration in any order.",
       .uses = {"__kernel"},
       .reports = {empty_entry_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Write `__kernel void`."}) {
  TRIGGER { expect_turns(gpu, gpu.build("void __kernel k(__global int* out) { *out += 1; }"), 41, 42); }
  WORKAROUND { expect_turns(gpu, gpu.build("__kernel void k(__global int* out) { *out += 1; }"), 41, 42); }
}

// The tone map that failed on NVIDIA's sm_11 compiler multiplied by 45.986, which is a double.
PROBE({.id = "build.double-literal-without-doubles",
       .kind = Kind::portability,
       .summary = "A literal with no f suffix is taken as a float on a device without doubles",
       .spec = c_spec("double-precision-support"),
       .rule = "A compiler without doubles may turn such a literal into a float, and need not.",
       .uses = {"clBuildProgram"},
       .reports = {empty_entry_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Give every floating-point literal the suffix f."}) {
  skip_unless(!gpu.has_extension("cl_khr_fp64"), "the device has doubles");
  const auto scales_by = [&](const std::string& literal) {
    expect_turns(gpu, gpu.build("kernel void k(global int* out) { *out = (float)*out * " + literal + "; }"), 100, 4598);
  };
  TRIGGER { scales_by("45.986"); }
  WORKAROUND { scales_by("45.986f"); }
}

// Bindings for other languages pass strings that do not end in a null, and rely on the lengths.
PROBE({.id = "build.source-in-pieces",
       .summary = "Source given as several strings, with and without lengths, is joined exactly",
       .spec = api_spec("clCreateProgramWithSource"),
       .rule = "Each string has its given length, or runs to its null where the length is zero.",
       .uses = {"clCreateProgramWithSource"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Join the pieces into one string that ends in a null."}) {
  TRIGGER {
    const char* pieces[] = {"kernel vo#error past the length", "id k(global int* out) { *o", "", "ut += 1; }}}"};
    const size_t lengths[] = {9, 0, 0, 10};
    const auto expect_joined = [&](const size_t* sizes) {
      cl_int code = CL_SUCCESS;
      const cl::Program program(clCreateProgramWithSource(gpu.context(), 4, pieces, sizes, &code));
      expect_success("clCreateProgramWithSource", code);
      expect_turns(gpu, expect_built(gpu.try_build(program)), 41, 42);
    };
    expect_joined(lengths);
    pieces[0] = "kernel vo";
    pieces[3] = "ut += 1; }";
    expect_joined(nullptr);
  }
  WORKAROUND { expect_turns(gpu, gpu.build(increment_source), 41, 42); }
}

// Kernel files reach the driver byte for byte, as editors on Windows save them.
PROBE({.id = "build.source-as-editors-save-it",
       .kind = Kind::portability,
       .summary = "Source with a byte-order mark, CRLF line ends and UTF-8 in a comment builds",
       .spec = api_spec("clCreateProgramWithSource"),
       .rule = "C99 leaves to the compiler how the bytes of a file become characters and lines.",
       .uses = {"clCreateProgramWithSource"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Remove carriage returns and every byte above 127 before the build."}) {
  std::string source =
      "\xEF\xBB\xBF// Schl\xC3\xB6gl\r\n#define STEP \\\r\n  1\r\nkernel void k(global int* out) { *out += STEP; } // "
      "end";
  TRIGGER { expect_turns(gpu, gpu.build(source), 41, 42); }
  WORKAROUND {
    std::erase_if(source, [](unsigned char byte) { return byte == '\r' || byte > 127; });
    expect_turns(gpu, gpu.build(source), 41, 42);
  }
}

// Apple's compiler of 2013 rejected a kernel that had no parameters.
PROBE({.id = "build.kernel-without-parameters",
       .summary = "A kernel with no parameters builds and can be launched",
       .spec = c_spec("restrictions"),
       .rule = "A function whose list of parameters is empty takes no arguments, and a kernel needs none.",
       .uses = {"kernel", "__kernel"},
       .reports = {"https://github.com/lachesis/scallion/pull/19"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Add a parameter that the kernel does not use."}) {
  const auto completes = [&](const std::string& parameters, const auto&... arguments) {
    const cl::Kernel kernel = gpu.kernel("kernel void k(" + parameters + ") {}");
    expect_answer("CL_KERNEL_NUM_ARGS", kernel.getInfo<CL_KERNEL_NUM_ARGS>(), sizeof...(arguments));
    gpu.launch(kernel, 1, cl::NullRange, arguments...);
    expect_success("clFinish", clFinish(gpu.queue()));
  };
  TRIGGER { completes(""); }
  WORKAROUND { completes("int unused", 0); }
}

}  // namespace clq
