// Calls on a program that has a past: it came from a binary or a link, has kernels, or was refused a build.
#include "linking.hpp"

namespace clq {
namespace {

cl_int code_of_compiling(const cl::Program& program) {
  return clCompileProgram(program(), 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
}

cl::Program loaded_from_own_binary(const Gpu& gpu) {
  const std::string binary = binary_of(gpu.build(increment_source));
  skip_unless(!binary.empty(), "the driver gives no binary");
  return {gpu.context, {gpu.device}, cl::Program::Binaries{{binary.begin(), binary.end()}}};
}

enum class EarlierBuild { none, succeeded };

}  // namespace

// A driver that lets these through compiles a source that is not there, or hands out code that was never linked.
PROBE({.id = "build.calls-on-wrong-kind-of-program",
       .use = Use::invalid,
       .summary = "Compiling, building, linking and making kernels are refused for programs of the wrong kind",
       .spec = api_spec("clCompileProgram"),
       .rule = "Compiling needs source and no kernels, and building a program that no link made. A link takes objects "
               "and libraries, and kernels come only from an executable.",
       .uses = {"clCompileProgram", "clBuildProgram", "clLinkProgram", "clCreateKernel"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const auto not_compiled = [&](const cl::Program& program) {
      expect_refused(gpu, {CL_INVALID_OPERATION}, [&] { return code_of_compiling(program); });
    };
    const auto gives_no_kernel = [&](const cl::Program& program) {
      expect_refused(gpu, {CL_INVALID_PROGRAM_EXECUTABLE}, [&] { cl::Kernel(program, "k"); });
    };
    const cl::Program object = compiled(gpu, increment_source);
    cases.check<"compile;program=binary">([&] { not_compiled(loaded_from_own_binary(gpu)); });
    cases.check<"compile;program=linked">([&] { not_compiled(linked(gpu, {object})); });
    cases.check<"compile;kernel=attached">([&] {
      const cl::Program program = gpu.build(increment_source);
      const cl::Kernel attached(program, "k");
      not_compiled(program);
    });
    cases.check<"build;program=linked">([&] {
      const cl::Program program = linked(gpu, {object});
      expect_refused(gpu, {CL_INVALID_OPERATION}, [&] { return gpu.try_build(program).code; });
    });
    cases.check<"link;input=executable">([&] {
      const std::vector<cl::Program> inputs{compiled(gpu, helper_source), linked(gpu, {object})};
      expect_refused(gpu, {CL_INVALID_OPERATION, CL_INVALID_PROGRAM}, [&] { return try_link(gpu, inputs).code; });
    });
    cases.check<"create-kernel;program=object">([&] { gives_no_kernel(object); });
    cases.check<"create-kernel;program=library">([&] { gives_no_kernel(linked(gpu, {object}, "-create-library")); });
  }
}

// Applications try a vendor's option, and fall back to a plain build of the same program.
PROBE({.id = "build.rebuild-after-refused-options",
       .use = Use::invalid,
       .summary = "A program builds and works after a build with invalid options was refused",
       .spec = api_spec("clBuildProgram"),
       .rule = "Invalid options give an error. Nothing says in what state that leaves the program.",
       .uses = {"clBuildProgram"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Make a new program for each try."},
      combined(Cases<std::string>{{"option=unknown", "-cl-no-such-option"},
                                  {"option=double-dash", "--no-such-option"},
                                  {"option=bare-word", "no_such_option"}},
               Cases<EarlierBuild>{{"program=new", EarlierBuild::none}, {"program=built", EarlierBuild::succeeded}})) {
  const auto refused = [&](const std::string& options, EarlierBuild earlier) {
    cl::Program program(gpu.context, increment_source);
    if (earlier == EarlierBuild::succeeded) expect_built(gpu.try_build(program));
    skip_unless(gpu.try_build(program, options).code != CL_SUCCESS, "the driver takes the option");
    return program;
  };
  TRIGGER {
    cases.each([&](const std::string& options, EarlierBuild earlier) {
      const cl::Program program = refused(options, earlier);
      not_required([&] { expect_turns(gpu, expect_built(gpu.try_build(program)), 41, 42); });
    });
  }
  WORKAROUND {
    cases.each([&](const std::string& options, EarlierBuild) {
      refused(options, EarlierBuild::none);
      expect_turns(gpu, gpu.build(increment_source), 41, 42);
    });
  }
}

}  // namespace clq
