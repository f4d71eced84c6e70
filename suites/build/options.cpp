// The compiler's options, other than -I and -cl-std.
#include <cmath>

#include "programs.hpp"

namespace clq {

// Applications specialise one source with -D, so a cache that ignores the options runs the wrong kernel.
PROBE({.id = "build.define-options",
       .summary = "-D defines macros with and without a value, and a rebuild with another value takes effect",
       .spec = api_spec("preprocessor-options"),
       .rule = "-D name defines 1, -D name=definition defines the tokens, and each build uses its own options.",
       .uses = {"clBuildProgram"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Put #define lines in front of the source."}) {
  TRIGGER {
    const cl::Program program(gpu.context, stores_value);
    const std::string options = "-D ONE -D NOTHING= -D VALUE=(NOTHING+ONE+BASE*(3==3)) -D BASE=";
    expect_built(gpu.try_build(program, options + "-8"));  // Not launched: a driver may release the kernel late.
    expect_turns(gpu, expect_built(gpu.try_build(program, options + "41")), 0, 42);
  }
  WORKAROUND { expect_turns(gpu, gpu.build("#define VALUE 42\n" + stores_value), 0, 42); }
}

// Options are joined from pieces, some of them empty. GROMACS collapses the spaces, which Apple's compiler rejected.
PROBE({.id = "build.options-with-extra-spaces",
       .kind = Kind::portability,
       .summary = "Options may be separated and surrounded by runs of spaces, tabs and line ends",
       .spec = api_spec("compiler-options"),
       .rule = "The specification does not say what separates options.",
       .uses = {"clBuildProgram"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Separate options with single spaces, and trim the ends."},
      Cases<std::string>{{"spaces", "  -D  FIRST=1   -w  -D SECOND=2  "},
                         {"tabs-and-line-ends", "-D FIRST=1\t-w\n-D SECOND=2\n"}}) {
  const auto defines_both = [&](const std::string& options) {
    const std::string value = "#if FIRST == 1 && SECOND == 2\n#define VALUE 42\n#else\n#define VALUE -1\n#endif\n";
    expect_turns(gpu, gpu.build(value + stores_value, options), 0, 42);
  };
  TRIGGER { cases.each(defines_both); }
  WORKAROUND { defines_both("-D FIRST=1 -w -D SECOND=2"); }
}

static Cases<StandardOption> compiler_options() {
  return option_cases({
      {"-cl-single-precision-constant"},
      {"-cl-denorms-are-zero"},
      {"-cl-opt-disable"},
      {"-cl-mad-enable"},
      {"-cl-no-signed-zeros"},
      {"-cl-unsafe-math-optimizations"},
      {"-cl-finite-math-only"},
      {"-cl-fast-relaxed-math"},
      {"-w"},
      {"-Werror"},
      {.spelling = "-cl-strict-aliasing", .withdrawn_in = Version{1, 1}},
      {.spelling = "-cl-kernel-arg-info", .since = {1, 2}},
      {.spelling = "-cl-uniform-work-group-size", .since = {2, 0}},
      {.spelling = "-g", .since = {2, 0}},
      {.spelling = "-cl-no-subgroup-ifp", .since = {2, 1}},
  });
}

// OpenCLOn12 handed -cl-denorms-are-zero to a Clang that no longer knew it, and every such build failed.
PROBE({.id = "build.standard-options",
       .summary = "Every compiler option of the device's version is accepted, and the kernel still works",
       .spec = api_spec("compiler-options"),
       .rule = "The compiler must support the standard set of options.",
       .uses = {"clBuildProgram"},
       .reports = {"https://github.com/microsoft/OpenCLOn12/issues/28"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Try the options on a trivial kernel, and leave out those that are refused."},
      compiler_options()) {
  const auto works_with = [&](const std::string& options) {
    expect_turns(gpu, gpu.build("kernel void k(global int* out) { *out = *out * 2.0f + 2.5f; }", options), 20, 42);
  };
  TRIGGER { expect_options_work(gpu, cases, works_with); }
  WORKAROUND {
    std::string accepted;
    for (const auto& one : cases.all) {
      const StandardOption& option = one.param;
      if (!option.applies_to(gpu)) continue;
      if (gpu.try_build(increment_source, option.spelling).code == CL_SUCCESS) accepted += option.spelling + " ";
    }
    works_with(accepted);
  }
}

// Most math options only permit something. These two change the meaning of the source.
PROBE({.id = "build.math-options-take-effect",
       .summary = "-cl-fast-relaxed-math defines its macro, and -cl-single-precision-constant makes literals floats",
       .spec = api_spec("math-intrinsics-options"),
       .rule = "The first option defines __FAST_RELAXED_MATH__; the second turns double literals into floats.",
       .uses = {"clBuildProgram", "__FAST_RELAXED_MATH__"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass -D __FAST_RELAXED_MATH__ as well, and give literals the suffix f."}) {
  const auto check = [&](const std::string& literal, const std::string& more_options) {
    const std::string source = "kernel void k(global int* out) {\n  out[0] = sizeof(1.0f * " + literal +
                               ");\n#ifdef __FAST_RELAXED_MATH__\n  out[1] = 1;\n#endif\n}";
    const auto kernel = gpu.kernel(source, "-cl-single-precision-constant -cl-fast-relaxed-math" + more_options);
    const auto found = gpu.run<cl_int>(kernel, {0, 0}, 1);
    cases.check<"option=-cl-single-precision-constant">(
        [&] { expect_equal("the size of 1.0f * " + literal, found[0], 4); });
    cases.check<"option=-cl-fast-relaxed-math">(
        [&] { expect_truthful(found[1] == 1, "__FAST_RELAXED_MATH__ to be defined", "that it is not"); });
  };
  TRIGGER { check("0.1", ""); }
  WORKAROUND { check("0.1f", " -D __FAST_RELAXED_MATH__"); }
}

// Programs that need the host's results bit for bit pass this option, and trust a build that succeeds.
PROBE({.id = "build.correctly-rounded-option",
       .use = Use::invalid,
       .summary = "-cl-fp32-correctly-rounded-divide-sqrt gives exact results, or fails on a device that lacks them",
       .spec = api_spec("math-intrinsics-options"),
       .rule = "With CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT the option rounds correctly; without it the build fails.",
       .uses = {"clBuildProgram", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "sqrt"},
       .needs = {with_opencl(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const std::string source = R"(
      kernel void k(global float4* all) {
        const float4 given = all[get_global_id(0)];
        all[get_global_id(0)] = (float4)(given.x / given.y, 1.0f / given.y, sqrt(given.x), given.x / 7.0f);
      })";
    const std::string option = "-cl-fp32-correctly-rounded-divide-sqrt";
    const bool claimed =
        gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    cases.check<"unclaimed">([&] {
      skip_unless(!claimed, "the device claims CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
      expect_truthful(gpu.try_build(source, option).code != CL_SUCCESS,
                      "the build to fail, as the device does not claim it", "CL_SUCCESS");
    });
    cases.check<"claimed", Use::valid>([&] {
      skip_unless(claimed, "the device does not claim CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
      constexpr int items = 1024;
      std::vector<cl_float> given;
      std::vector<cl_float> expected;
      for (int i = 0; i < items; ++i) {
        const float x = 1.0F + float(i) * 0.7391F;
        const float y = 3.0F + float(i * 389 % items) * 0.0137F;
        given.insert(given.end(), {x, y, 0, 0});
        expected.insert(expected.end(), {x / y, 1 / y, std::sqrt(x), x / 7});
      }
      expect_values("all", gpu.run(gpu.kernel(source, option), given, items), expected);
    });
  }
}

// A project's CI relies on -Werror, and PyOpenCL shows its user any log that is not empty.
PROBE({.id = "build.warning-options",
       .summary = "-Werror turns a warning into a failed build, and -w removes it from the log",
       .spec = api_spec("compiler-options"),
       .rule = "-w inhibits all warnings, and -Werror makes all of them errors.",
       .uses = {"clBuildProgram", "CL_PROGRAM_BUILD_LOG"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const std::string source = "#warning look_here\n" + increment_source;
    const auto warns = [](const Build& built) { return built.log.find("look_here") != std::string::npos; };
    const Build plain = gpu.try_build(source);
    skip_unless(plain.code == CL_SUCCESS && warns(plain), "the compiler gives no warning for #warning");
    cases.check<"option=-Werror">([&] { expect_build_failure(gpu.try_build(source, "-Werror")); });
    cases.check<"option=-w">([&] {
      const Build quiet = gpu.try_build(source, "-w");
      expect_built(quiet);
      expect_truthful(!warns(quiet), "no warning in the log", "the warning", quiet.log);
    });
  }
}

// An application that passes a vendor's option retries without it on this code. NVIDIA, Rusticl and Oclgrind give
// CL_BUILD_PROGRAM_FAILURE, which blames the source.
PROBE({.id = "build.unknown-option-error-code",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "An unknown option gives CL_INVALID_BUILD_OPTIONS",
       .spec = api_spec("clBuildProgram"),
       .rule = "Invalid options have a code of their own, but a driver may give any code whose condition holds.",
       .uses = {"clBuildProgram", "CL_INVALID_BUILD_OPTIONS"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "After any failed build, retry once without the options that are not essential."}) {
  const auto with_unknown_option = [&] { return gpu.try_build(increment_source, "-cl-no-such-option"); };
  TRIGGER {
    expect_refused(gpu, {CL_INVALID_BUILD_OPTIONS}, [&] { return with_unknown_option().code; });
  }
  WORKAROUND {
    const Build first = with_unknown_option();
    expect_turns(gpu, first.code == CL_SUCCESS ? first.program : gpu.build(increment_source), 41, 42);
  }
}

// NVIDIA's assembler finds the helper unresolved once nothing inlines it. CLBlast omits the keyword on most drivers.
PROBE({.id = "build.plain-inline-helper",
       .kind = Kind::portability,
       .summary = "A helper declared plain inline can be called, with and without -cl-opt-disable",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "C99 gives such a helper no external definition, and lets the compiler call the missing one.",
       .uses = {"inline"},
       .reports = {"https://github.com/CNugteren/CLTune/issues/49"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Leave the keyword inline out."}) {
  const auto calls_helper = [&](const std::string& specifier) {
    const auto source =
        specifier + " int next(int x) { return x + 1; } kernel void k(global int* o) { *o = next(*o); }";
    cases.check<"optimised">([&] { expect_turns(gpu, gpu.build(source), 41, 42); });
    cases.check<"option=-cl-opt-disable">([&] { expect_turns(gpu, gpu.build(source, "-cl-opt-disable"), 41, 42); });
  };
  TRIGGER { calls_helper("inline"); }
  WORKAROUND { calls_helper(""); }
}

}  // namespace clq
