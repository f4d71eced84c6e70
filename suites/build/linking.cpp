// Separate compilation: objects, embedded headers, libraries and the linker's options.
#include "linking.hpp"

namespace clq {

// hashcat builds in one step on Apple's processors, where this route fails, and Boost.Compute skips it on PoCL.
PROBE({.id = "build.compile-and-link",
       .summary = "A kernel calls a function of another object, compiled apart and then linked",
       .spec = api_spec("clLinkProgram"),
       .rule = "Linking compiled objects resolves their external functions and gives an executable.",
       .needs = {with_linker},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Join the sources, and call clBuildProgram."}) {
  TRIGGER { expect_turns(gpu, linked(gpu, {compiled(gpu, caller_source), compiled(gpu, helper_source)}), 41, 42); }
  WORKAROUND { expect_turns(gpu, gpu.build(caller_source + helper_source), 41, 42); }
}

// Rusticl picks a version of SPIR-V for each object by what it uses, signed addition for one, and then refuses to link
// two versions. Oclgrind aborts on a constant that another object defines.
PROBE({.id = "build.link-unlike-objects",
       .summary = "Objects link when they share a constant, have static functions of one name, or use other operations",
       .spec = api_spec("clLinkProgram"),
       .rule = "Any compiled objects may be linked: external names are resolved, and static ones stay private.",
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Join the sources, with distinct names for static functions, and call clBuildProgram."}) {
  const auto check = [&](const std::function<cl::Program(const std::string&, const std::string&)>& join) {
    Cases cases;
    cases.check("arithmetic in one only",
                [&] { expect_turns(gpu, join("int next(int x) { return x + 1; }", caller_source), 41, 42); });
    cases.check("shared and private names", [&] {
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
    cases.expect_all_held();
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
     .needs = {with_linker},
     .builds_on = {"build.compile-and-link"},
     .workaround = "Paste the headers' text into the source."}) {
  const std::string checks_value = "\n#if VALUE != 42\n#error another header was read\n#endif\n" + increment_source;
  TRIGGER {
    Cases cases;
    const auto finds = [&](const std::string& name, std::vector<const char*> names, const std::string& other_text) {
      cases.check(name, [&] {
        const cl::Program value(gpu.context, "#define VALUE 42\n"), other(gpu.context, other_text);
        const cl::Program object(gpu.context, text("#include \"", names[1], "\"", checks_value));
        const cl_program headers[] = {value(), other()};
        const cl_int code = clCompileProgram(object(), 0, nullptr, "", 2, headers, names.data(), nullptr, nullptr);
        expect_step(gpu, "clCompileProgram", code, object);
      });
    };
    finds("one header includes another", {"value.h", "outer.h"}, "#include <value.h>\n");
    finds("subfolders", {"lib/deep/value.h", "lib/outer.h"}, "#include <lib/deep/value.h>\n");
    finds("two of one name", {"value.h", "value.h"}, "#define VALUE 7\n");
    cases.expect_all_held();
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, "#define VALUE 42" + checks_value)}), 41, 42); }
}

// A library must keep functions that nothing calls yet, and an application tells the stages apart by their type.
PROBE({.id = "build.libraries",
       .summary = "-create-library makes a library that links into a program, and each stage reports its binary type",
       .spec = api_spec("linker-options"),
       .rule = "Objects link into a library, with or without -enable-link-options, which is input to a later link.",
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Keep the objects, and link them all into each program."}) {
  TRIGGER {
    const cl::Program helper = compiled(gpu, helper_source), caller = compiled(gpu, caller_source);
    Cases cases;
    cases.check("an object", [&] { expect_binary_type(gpu, helper, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT); });
    for (const std::string options : {"-create-library", "-create-library -enable-link-options"}) {
      cases.check(options, [&] {
        const cl::Program library = linked(gpu, {helper}, options), program = linked(gpu, {caller, library});
        expect_turns(gpu, program, 41, 42);
        expect_binary_type(gpu, library, CL_PROGRAM_BINARY_TYPE_LIBRARY);
        expect_binary_type(gpu, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
      });
    }
    cases.expect_all_held();
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, caller_source), compiled(gpu, helper_source)}), 41, 42); }
}

// Build systems pass one set of math options to both steps.
PROBE({.id = "build.linker-options",
       .summary = "Every math option of the linker is accepted when a program is linked",
       .spec = api_spec("program-linking-options"),
       .rule = "These options may be given when linking an executable, and must be supported.",
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .workaround = "Give math options to clCompileProgram only."}) {
  TRIGGER {
    std::vector<std::string> options = {"-cl-denorms-are-zero", "-cl-unsafe-math-optimizations", "-cl-finite-math-only",
                                        "-cl-fast-relaxed-math"};
    // Before OpenCL 3.0 the specification spells the linker's option -cl-no-signed-zeroes.
    if (gpu.version() >= Version{3, 0}) options.insert(options.end(), {"-cl-no-signed-zeros", "-cl-no-subgroup-ifp"});
    const cl::Program object = compiled(gpu, increment_source);
    Cases cases;
    check_options(cases, options,
                  [&](const std::string& some) { expect_turns(gpu, linked(gpu, {object}, some), 41, 42); });
    cases.expect_all_held();
  }
  WORKAROUND { expect_turns(gpu, linked(gpu, {compiled(gpu, increment_source, "-cl-fast-relaxed-math")}), 41, 42); }
}

// Each step has its own code for failure, and applications print the log only when they see it.
PROBE({.id = "build.compile-and-link-failures",
       .summary = "A failed compilation gives CL_COMPILE_PROGRAM_FAILURE, and a failed link CL_LINK_PROGRAM_FAILURE",
       .spec = api_spec("clLinkProgram"),
       .rule = "Each call has one code for a failure of its step, and the build status is then CL_BUILD_ERROR.",
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"}}) {
  TRIGGER {
    Cases cases;
    const auto expect_error_status = [&](const cl::Program& program) {
      expect_equal("the status", program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(gpu.device), CL_BUILD_ERROR);
    };
    cases.check("invalid source", [&] {
      const cl::Program object(gpu.context, broken_source);
      expect_code("clCompileProgram", clCompileProgram(object(), 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr),
                  {CL_COMPILE_PROGRAM_FAILURE});
      expect_error_status(object);
    });
    const auto link_fails = [&](const std::string& name, const std::vector<cl::Program>& inputs) {
      cases.check(name, [&] {
        const Build result = try_link(gpu, inputs);
        skip_unless(result.code != CL_SUCCESS, "C99 owes no diagnostic for this");
        expect_code("clLinkProgram", result.code, {CL_LINK_PROGRAM_FAILURE});
        if (result.program()) expect_error_status(result.program);
      });
    };
    const cl::Program caller = compiled(gpu, caller_source);
    link_fails("an undefined function", {caller});
    link_fails("a function defined twice", {caller, compiled(gpu, helper_source), compiled(gpu, helper_source)});
    cases.expect_all_held();
  }
}

}  // namespace clq
