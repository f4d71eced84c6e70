// Sources with no kernel in them.
#include "linking.hpp"

namespace clq {
namespace {

enum class EmptySourceCall { build, compile };

void expect_taken_or_diagnosed(cl_int code, const std::string& call, cl_int diagnosed) {
  expect_code(call, code, {CL_SUCCESS, diagnosed});
  not_required([&] { expect_success(call, code); });
}

}  // namespace

// A file of optional kernels is empty once its #if is false. An application that builds all its files meets that.
PROBE({.id = "build.source-without-kernels",
       .summary = "A source that is empty or has no kernel builds and compiles, or fails with the call's own code",
       .spec = api_spec("clBuildProgram"),
       .rule = "C99 wants one declaration in a source, so a compiler may fail. That is CL_BUILD_PROGRAM_FAILURE from a "
               "build, and CL_COMPILE_PROGRAM_FAILURE from a compilation.",
       .uses = {"clBuildProgram", "clCompileProgram"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "End every source with a kernel that does nothing."},
      combined(Cases<EmptySourceCall>{{"build", EmptySourceCall::build}, {"compile", EmptySourceCall::compile}},
               Cases<std::string>{{"source=empty", ""},
                                  {"source=switched-off", "#if 0\n" + increment_source + "\n#endif\n"},
                                  {"source=type", "typedef int count;\n"},
                                  {"source=helper", helper_source}})) {
  const auto takes = [&](EmptySourceCall call, const std::string& source) {
    const cl::Program program(gpu.context, source);
    if (call == EmptySourceCall::build) {
      return expect_taken_or_diagnosed(gpu.try_build(program).code, "clBuildProgram", CL_BUILD_PROGRAM_FAILURE);
    }
    with_linker(gpu);
    const cl_int code = clCompileProgram(program(), 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
    expect_taken_or_diagnosed(code, "clCompileProgram", CL_COMPILE_PROGRAM_FAILURE);
  };
  TRIGGER { cases.each(takes); }
  WORKAROUND {
    cases.each([&](EmptySourceCall call, const std::string& source) {
      takes(call, source + "\nkernel void nothing(global int* unused) {}");
    });
  }
}

}  // namespace clq
