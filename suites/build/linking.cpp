// Separate compilation: objects, embedded headers, libraries and the linker's options.
#include "linking.hpp"

namespace clq {

// hashcat builds in one step on Apple's processors, where this route fails, and Boost.Compute skips it on PoCL.
PROBE({.id = "build.compile-and-link",
       .summary = "A kernel calls a function of another object, compiled apart with its own options and then linked",
       .spec = api_spec("clLinkProgram"),
       .rule = "Linking compiled objects resolves their external functions and gives an executable.",
       .uses = {"clCompileProgram", "clLinkProgram"},
       .needs = {with_linker},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Join the sources, and call clBuildProgram."}) {
  const std::string caller = "int next(int x); kernel void k(global int* out) { *out = next(*out) ^ OWN; }";
  const std::string helper = "int next(int x) { return x == 41 ? OWN : 0; }";
  TRIGGER {
    const cl::Program program = linked(gpu, {compiled(gpu, caller, "-D OWN=2"), compiled(gpu, helper, "-D OWN=40")});
    expect_turns(gpu, program, 41, 42);
  }
  WORKAROUND { expect_turns(gpu, gpu.build(caller_source + helper_source), 41, 42); }
}

// Rusticl picks a version of SPIR-V for each object by what it uses, signed addition for one, and then refuses to link
// two versions. Oclgrind aborts on a constant that another object defines.
PROBE({.id = "build.link-unlike-objects",
       .summary = "Objects link when they share a constant, have static functions of one name, or use other operations",
       .spec = api_spec("clLinkProgram"),
       .rule = "Any compiled objects may be linked: external names are resolved, and static ones stay private.",
       .uses = {"clCompileProgram", "clLinkProgram"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Join the sources, with distinct names for static functions, and call clBuildProgram."}) {
  const auto check = [&](const std::function<cl::Program(const std::string&, const std::string&)>& join) {
    cases.check<"arithmetic-in-one">(
        [&] { expect_turns(gpu, join("int next(int x) { return x + 1; }", caller_source), 41, 42); });
    cases.check<"extern-and-static-names">([&] {
      const std::string first = R"(
        constant int steps[2] = {10, 30};
        static int own(int x) { return x + 1; }
        int next(int x) { return own(x); })";
      const std::string second = R"(
        extern constant int steps[2];
        int next(int x);
        static int own(int x) { return x * 2; }
        kernel void k(global int* out) { *out = own(next(*out)) + steps[*out & 1]; })";
      expect_turns(gpu, join(first, second), 5, 42);
    });
  };
  TRIGGER {
    check([&](const auto& first, const auto& second) {
      return linked(gpu, {compiled(gpu, second), compiled(gpu, first)});
    });
  }
  WORKAROUND {
    check([&](const auto& first, const auto& second) { return gpu.build(first + "\n#define own own_2\n" + second); });
  }
}

// Embedded headers are the portable form of -I. Drivers write them to temporary files, and trip over subfolders.
PROBE(
    {.id = "build.embedded-headers",
     .summary = "Headers passed to clCompileProgram are found by name, in subfolders too, and the first of a name wins",
     .spec = api_spec("clCompileProgram"),
     .rule = "Each include name stands for its header program; of several with one name the first is used.",
     .uses = {"clCompileProgram"},
     .needs = {with_linker},
     .builds_on = {"build.compile-and-link"},
     .workaround = "Paste the headers' text into the source."}) {
  TRIGGER {
    // The source includes the second header.
    const auto compiled_with = [&](std::vector<const char*> names, const std::string& second_text) {
      const cl::Program first(gpu.context, "#define VALUE 42\n");
      const cl::Program second(gpu.context, second_text);
      const cl::Program object(gpu.context, text("#include \"", names[1], "\"\n", stores_value));
      const cl_program headers[] = {first(), second()};
      const cl_int code = clCompileProgram(object(), 0, nullptr, "", 2, headers, names.data(), nullptr, nullptr);
      return expect_step(gpu, "clCompileProgram", code, object);
    };
    // Only the first header defines VALUE, so these compile only if both are found.
    cases.check<"nested">([&] { compiled_with({"value.h", "outer.h"}, "#include <value.h>\n"); });
    cases.check<"subfolders">([&] {
      compiled_with({"lib/deep/value.h", "lib/outer.h"}, "#include <lib/deep/value.h>\n");
    });
    cases.check<"same-name">([&] {
      const cl::Program object = compiled_with({"value.h", "value.h"}, "#define VALUE 7\n");
      expect_turns(gpu, linked(gpu, {object}), 0, 42);
    });
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, "#define VALUE 42\n" + stores_value)}), 0, 42); }
}

// A library must keep functions that nothing calls yet, and an application tells the stages apart by their type.
PROBE({.id = "build.libraries",
       .summary = "-create-library makes a library that links into a program, and each stage reports its binary type",
       .spec = api_spec("linker-options"),
       .rule = "Objects link into a library, with or without -enable-link-options, which is input to a later link.",
       .uses = {"clLinkProgram", "CL_PROGRAM_BINARY_TYPE"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Keep the objects, and link them all into each program."}) {
  TRIGGER {
    const cl::Program helper = compiled(gpu, "int inner(int x); int next(int x) { return inner(x); }");
    const cl::Program inner = compiled(gpu, "#define next inner\n" + helper_source);
    const cl::Program caller = compiled(gpu, caller_source);
    const auto links_through_library = [&](const std::string& options) {
      const cl::Program library = linked(gpu, {helper, inner}, options);
      const cl::Program program = linked(gpu, {caller, library});
      expect_turns(gpu, program, 41, 42);
      expect_binary_type(gpu, library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
      expect_binary_type(gpu, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
    };
    cases.check<"object">([&] { expect_binary_type(gpu, helper, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT); });
    cases.check<"library">([&] { links_through_library("-create-library"); });
    cases.check<"library;option=-enable-link-options">(
        [&] { links_through_library("-create-library -enable-link-options"); });
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, caller_source), compiled(gpu, helper_source)}), 41, 42); }
}

static Cases<StandardOption> linker_options() {
  return option_cases({
      {"-cl-denorms-are-zero"},
      {"-cl-unsafe-math-optimizations"},
      {"-cl-finite-math-only"},
      {"-cl-fast-relaxed-math"},
      // Before OpenCL 3.0 the specification spells the linker's option -cl-no-signed-zeroes.
      {.spelling = "-cl-no-signed-zeros", .since = {3, 0}},
      {.spelling = "-cl-no-subgroup-ifp", .since = {3, 0}},
  });
}

// Build systems pass one set of math options to both steps.
PROBE({.id = "build.linker-options",
       .summary = "Every math option of the linker is accepted when a program is linked",
       .spec = api_spec("program-linking-options"),
       .rule = "These options may be given when linking an executable, and must be supported.",
       .uses = {"clLinkProgram"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Give math options to clCompileProgram only."},
      linker_options()) {
  TRIGGER {
    expect_options_work(gpu, cases, [&](const std::string& options) {
      expect_turns(gpu, linked(gpu, {compiled(gpu, increment_source)}, options), 41, 42);
    });
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, increment_source, "-cl-fast-relaxed-math")}), 41, 42); }
}

// Each step has its own code for failure, and applications print the log only when they see it.
PROBE({.id = "build.compile-and-link-failures",
       .use = Use::invalid,
       .summary = "A failed compilation gives CL_COMPILE_PROGRAM_FAILURE, and a failed link CL_LINK_PROGRAM_FAILURE",
       .spec = api_spec("clLinkProgram"),
       .rule = "Each call has one code for a failure of its step, and the build status is then CL_BUILD_ERROR.",
       .uses = {"clCompileProgram", "clLinkProgram"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"}}) {
  TRIGGER {
    cases.check<"compile;undeclared-variable">([&] {
      const cl::Program object(gpu.context, broken_source);
      expect_refused(gpu, {CL_COMPILE_PROGRAM_FAILURE},
                     [&] { return clCompileProgram(object(), 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr); });
      expect_build_status(gpu, object, CL_BUILD_ERROR);
    });
    const auto link_fails = [&](const std::vector<cl::Program>& inputs) {
      const Build result = try_link(gpu, inputs);
      skip_unless(result.code != CL_SUCCESS, "C99 owes no diagnostic for this");
      expect_code("clLinkProgram", result.code, {CL_LINK_PROGRAM_FAILURE});
      if (result.program()) expect_build_status(gpu, result.program, CL_BUILD_ERROR);
    };
    const cl::Program caller = compiled(gpu, caller_source);
    cases.check<"link;definitions=0">([&] { link_fails({caller}); });
    cases.check<"link;definitions=2">([&] {
      link_fails({caller, compiled(gpu, helper_source), compiled(gpu, helper_source)});
    });
  }
}

}  // namespace clq
