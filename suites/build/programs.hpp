// Steps that many probes of the compiler share.
#pragma once

#include <string>
#include <vector>

#include "probe.hpp"

namespace clq {

inline const std::string increment_source = "kernel void k(global int* out) { *out += 1; }";
inline const std::string broken_source = "kernel void k(global int* out) { *out = never_declared; }";

// Runs the program's kernel `k` once, on one int.
inline void expect_turns(const Gpu& gpu, const cl::Program& program, cl_int from, cl_int into) {
  expect_values("out", gpu.run<cl_int>(cl::Kernel(program, "k"), {from}, 1), {into});
}

inline cl::Program expect_built(const Build& built) {
  expect(built.code == CL_SUCCESS, "CL_SUCCESS from clBuildProgram", error_name(built.code), built.log);
  return built.program;
}

inline void expect_build_failure(const Build& built) {
  expect(built.code == CL_BUILD_PROGRAM_FAILURE, "CL_BUILD_PROGRAM_FAILURE from clBuildProgram", error_name(built.code),
         built.log);
}

// Tries all the options in one build, and halves the list only where that fails.
inline void check_options(Cases& cases, const std::vector<std::string>& options,
                          const std::function<void(const std::string&)>& works_with) {
  std::string all;
  for (const auto& option : options) all += (all.empty() ? "" : " ") + option;
  if (options.size() == 1) return cases.check(all, [&] { works_with(all); });
  Cases together;
  together.check(all, [&] { works_with(all); });
  if (together.failed.empty()) {
    cases.tried += options.size();
    return;
  }
  const size_t failed_before = cases.failed.size();
  const auto middle = options.begin() + std::ssize(options) / 2;
  check_options(cases, {options.begin(), middle}, works_with);
  check_options(cases, {middle, options.end()}, works_with);
  if (cases.failed.size() == failed_before) cases.check(all, [&] { throw together.first; });
}

inline void check_code(Cases& cases, const std::string& name, const std::vector<cl_int>& allowed,
                       const std::function<cl_int()>& call) {
  cases.check(name, [&] { expect_code("the call", call(), allowed); });
}

inline std::string binary_of(const cl::Program& program) {
  size_t size = 0;
  expect_success("clGetProgramInfo", clGetProgramInfo(program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
  std::string binary(size, '\0');
  char* into = binary.data();
  if (size > 0) {
    expect_success("clGetProgramInfo", clGetProgramInfo(program(), CL_PROGRAM_BINARIES, sizeof into, &into, nullptr));
  }
  return binary;
}

// The newest OpenCL C that the device fully supports. OpenCL 1.0 has no query for it.
inline Version language_version(const Gpu& gpu) {
  if (gpu.version() < Version{1, 1}) return {1, 0};
  return parse_version(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION));
}

inline Need with_language(int major, int minor) {
  return [=](const Gpu& gpu) {
    skip_unless(language_version(gpu) >= Version{major, minor}, text("the device lacks OpenCL C ", major, ".", minor));
  };
}

}  // namespace clq
