// What a driver says about source that is wrong.
#include <chrono>
#include <future>
#include <thread>

#include "founding_threads.hpp"
#include "programs.hpp"

namespace clq {

const std::string calls_missing_function =
    "int missing(int x); kernel void k(global int* out) { *out = missing(*out); }";

struct SeenInCallback {
  cl_build_status status = CL_BUILD_NONE;
  std::string log;
};

struct BuildWatch {
  cl::Device device;
  std::promise<SeenInCallback> seen;
  std::once_flag first_call;
};

static void CL_CALLBACK record_build(cl_program built, void* data) {
  auto& watch = *static_cast<BuildWatch*>(data);
  constexpr size_t room_for_log = 1 << 16;
  SeenInCallback seen{CL_BUILD_NONE, std::string(room_for_log, '\0')};
  clGetProgramBuildInfo(built, watch.device(), CL_PROGRAM_BUILD_STATUS, sizeof seen.status, &seen.status, nullptr);
  clGetProgramBuildInfo(built, watch.device(), CL_PROGRAM_BUILD_LOG, seen.log.size() - 1, seen.log.data(), nullptr);
  seen.log.resize(seen.log.find('\0'));
  std::call_once(watch.first_call, [&] { watch.seen.set_value(seen); });
}

static SeenInCallback build_with_callback(const Gpu& gpu, const std::string& source) {
  static auto& watches = *new std::vector<BuildWatch*>;  // Never freed: a callback may come at any time.
  BuildWatch* watch = watches.emplace_back(new BuildWatch{gpu.device});
  auto seen = watch->seen.get_future();
  const cl::Program program(gpu.context, source);
  const cl_int code = clBuildProgram(program(), 1, &gpu.device(), "", record_build, watch);
  expect_code("clBuildProgram", code, {CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE});
  constexpr int most_seconds = 50;
  constexpr int most_seconds_since_end = 5;
  bool called = false;
  int since_end = 0;
  for (int seconds = 0; !called && seconds < most_seconds && since_end < most_seconds_since_end; ++seconds) {
    called = seen.wait_for(std::chrono::seconds(1)) == std::future_status::ready;
    const auto status = program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(gpu.device);
    if (status == CL_BUILD_SUCCESS || status == CL_BUILD_ERROR) ++since_end;
  }
  expect_truthful(called, "the callback when the build ends", "none");
  return seen.get();
}

static void expect_log_names_mistake(const std::string& log) {
  expect_truthful(log.find("never_declared") != std::string::npos, "a log that names the undeclared variable",
                  log.empty() ? "an empty log" : "one that does not", log);
}

// An application can only fall back, or tell its user, if the call says that the build failed.
PROBE({.id = "build.invalid-source-fails",
       .use = Use::invalid,
       .summary = "Invalid source gives CL_BUILD_PROGRAM_FAILURE and the status CL_BUILD_ERROR",
       .spec = api_spec("clBuildProgram"),
       .rule = "A build that fails returns CL_BUILD_PROGRAM_FAILURE, and its status is then CL_BUILD_ERROR.",
       .uses = {"clBuildProgram", "CL_PROGRAM_BUILD_STATUS"},
       .reports = {fractal_binary_thread},
       .builds_on = {"build.trivial-kernel"}},
      Cases<std::string>{{"undeclared-variable", broken_source},
                         {"unclosed-brace", "kernel void k(global int* out) { *out = 1;"},
                         {"error-directive", "#error stop here\n" + increment_source}}) {
  TRIGGER {
    cases.each([&](const std::string& source) {
      const Build built = gpu.try_build(source);
      expect_build_failure(built);
      expect_build_status(gpu, built.program, CL_BUILD_ERROR);
    });
  }
}

// A user of NVIDIA 295.20 was told only that a binary was invalid, and nobody could say why.
PROBE({.id = "build.failure-leaves-log",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "The log of a failed build names the mistake",
       .spec = api_spec("CL_PROGRAM_BUILD_LOG"),
       .rule = "Nothing is demanded of the log's content, so an empty one is legal.",
       .uses = {"clGetProgramBuildInfo", "CL_PROGRAM_BUILD_LOG"},
       .reports = {fractal_binary_thread},
       .builds_on = {"build.invalid-source-fails"}}) {
  TRIGGER { expect_log_names_mistake(gpu.try_build(broken_source).log); }
}

// A program that builds in the background waits for this callback, for ever if a failed build omits it.
PROBE({.id = "build.callback-sees-outcome",
       .use = Use::invalid,
       .summary = "The build callback comes after success and after failure, and can read the status",
       .spec = api_spec("clBuildProgram"),
       .rule = "The callback is called once the build has ended, either way, and sees the program's new state.",
       .uses = {"clBuildProgram", "CL_PROGRAM_BUILD_STATUS"},
       .reports = {image_crash_thread},
       .builds_on = {"build.invalid-source-fails"},
       .workaround = "Build with no callback, on a thread of your own, and read the status when the call returns."}) {
  const auto check_both = [&](const std::function<cl_build_status(const std::string&)>& status_after) {
    cases.check<"source=valid", Use::valid>(
        [&] { expect_answer("the status", status_after(increment_source), CL_BUILD_SUCCESS); });
    cases.check<"source=invalid">([&] { expect_answer("the status", status_after(broken_source), CL_BUILD_ERROR); });
  };
  TRIGGER {
    check_both([&](const std::string& source) { return build_with_callback(gpu, source).status; });
  }
  WORKAROUND {
    check_both([&](const std::string& source) {
      const Build built = std::async(std::launch::async, [&] { return gpu.try_build(source); }).get();
      return built.program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(gpu.device);
    });
  }
}

// Reading the log from the callback was the advice given to a user whose build never returned.
PROBE({.id = "build.log-in-callback",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "The log of a failed build can be read from the build callback",
       .spec = api_spec("clBuildProgram"),
       .rule = "The callback sees the log, but nothing is demanded of its content.",
       .uses = {"clBuildProgram", "CL_PROGRAM_BUILD_LOG"},
       .reports = {image_crash_thread},
       .builds_on = {"build.failure-leaves-log", "build.callback-sees-outcome"},
       .workaround = "Build with no callback, and read the log when the call returns."}) {
  TRIGGER { expect_log_names_mistake(build_with_callback(gpu, broken_source).log); }
  WORKAROUND { expect_log_names_mistake(gpu.try_build(broken_source).log); }
}

// Boost.Compute skips a test on PoCL because a second build of bad source did not fail as the first had.
PROBE({.id = "build.failure-repeats",
       .use = Use::invalid,
       .summary = "A program that failed to build fails again, and builds once its options are mended",
       .spec = api_spec("clBuildProgram"),
       .rule = "A program without kernel objects may be built again, and each build stands alone.",
       .uses = {"clBuildProgram"},
       .builds_on = {"build.invalid-source-fails"},
       .workaround = "Create a new program object for each build."}) {
  const auto three_builds = [&](const std::function<cl::Program()>& program) {
    const Build first = gpu.try_build(program());
    const Build second = gpu.try_build(program());
    cases.check<"options=same">([&] {
      expect_build_failure(first);
      expect_build_failure(second);
    });
    cases.check<"options=mended", Use::valid>(
        [&] { expect_turns(gpu, expect_built(gpu.try_build(program(), "-D never_declared=7")), 0, 7); });
  };
  TRIGGER {
    three_builds([one = cl::Program(gpu.context, broken_source)] { return one; });
  }
  WORKAROUND {
    three_builds([&] { return cl::Program(gpu.context, broken_source); });
  }
}

// PoCL 0.14 built such a program, and the process died at the launch.
PROBE({.id = "build.undefined-function-refused",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A call to a function that is declared but never defined does not build",
       .spec = api_spec("clBuildProgram"),
       .rule = "C99 makes a missing definition undefined, with no diagnostic owed.",
       .uses = {"clBuildProgram"},
       .reports = {"https://github.com/pocl/pocl/issues/487"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER { expect_not_built(gpu.try_build(calls_missing_function)); }
}

// Applications print the log only for CL_BUILD_PROGRAM_FAILURE. Clover lets its linker's code through.
PROBE({.id = "build.unresolved-call-error-code",
       .use = Use::invalid,
       .summary = "A build that fails while linking gives CL_BUILD_PROGRAM_FAILURE",
       .spec = api_spec("clBuildProgram"),
       .rule = "A failed build has this one code; CL_LINK_PROGRAM_FAILURE belongs to clLinkProgram alone.",
       .uses = {"clBuildProgram", "CL_BUILD_PROGRAM_FAILURE"},
       .builds_on = {"build.invalid-source-fails"},
       .workaround = "Take any error as a failed build, and confirm it with CL_PROGRAM_BUILD_STATUS."}) {
  TRIGGER {
    const Build built = gpu.try_build(calls_missing_function);
    skip_unless(built.code != CL_SUCCESS, "the driver builds a call to an undefined function");
    expect_build_failure(built);
  }
  WORKAROUND { expect_build_status(gpu, gpu.try_build(calls_missing_function).program, CL_BUILD_ERROR); }
}

// Source that one vendor's compiler lets through stops building on the next vendor's.
PROBE({.id = "build.restrictions-diagnosed",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "Constructs that OpenCL C forbids do not build",
       .spec = c_spec("restrictions"),
       .rule = "The source is invalid, but no diagnostic is promised for it.",
       .uses = {"clBuildProgram"},
       .builds_on = {"build.invalid-source-fails"}},
      Cases<std::string>{
          {"bit-field", "struct flags { int low : 3; }; kernel void k(global struct flags* f) { f->low = 1; }"},
          {"variable-length-array", "kernel void k(global int* o) { int a[*o]; a[0] = 1; *o = a[0]; }"},
          {"argument=size_t", "kernel void k(global int* o, size_t n) { *o = n; }"},
          {"argument=private-pointer", "kernel void k(int* o) { *o = 1; }"},
          {"kernel-returns-value", "kernel int k(global int* o) { return *o; }"},
          {"write-to-constant", "kernel void k(constant int* o) { *o = 1; }"}}) {
  TRIGGER {
    cases.each([&](const std::string& source) { expect_not_built(gpu.try_build(source)); });
  }
}

}  // namespace clq
