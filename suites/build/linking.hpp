// Separate compilation, in steps that keep the error code and the log.
#pragma once

#include <string>
#include <vector>

#include "programs.hpp"

namespace clq {

inline const std::string helper_source = "int next(int x) { return x == 41 ? 42 : 0; }";
inline const std::string caller_source = "int next(int x); kernel void k(global int* out) { *out = next(*out); }";

inline void with_linker(const Gpu& gpu) {
  with_opencl(1, 2)(gpu);
  skip_unless(gpu.info<cl_bool>(CL_DEVICE_LINKER_AVAILABLE), "the device has no linker");
}

inline cl::Program expect_step(const Gpu& gpu, const std::string& call, cl_int code, const cl::Program& program) {
  std::string log;
  if (code != CL_SUCCESS && program()) code_of([&] { program.getBuildInfo(gpu.device, CL_PROGRAM_BUILD_LOG, &log); });
  expect_success(call, code, log);
  return program;
}

inline cl::Program compiled(const Gpu& gpu, const std::string& source, const std::string& options = "") {
  const cl::Program object(gpu.context, source);
  const cl_int code = clCompileProgram(object(), 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
  return expect_step(gpu, "clCompileProgram", code, object);
}

inline Build try_link(const Gpu& gpu, const std::vector<cl::Program>& inputs, const std::string& options = "") {
  std::vector<cl_program> handles(inputs.size());
  std::transform(inputs.begin(), inputs.end(), handles.begin(), [](const cl::Program& input) { return input(); });
  Build result;
  result.program = cl::Program(clLinkProgram(gpu.context(), 1, &gpu.device(), options.c_str(), handles.size(),
                                             handles.data(), nullptr, nullptr, &result.code));
  return result;
}

inline cl::Program linked(const Gpu& gpu, const std::vector<cl::Program>& inputs, const std::string& options = "") {
  const Build result = try_link(gpu, inputs, options);
  return expect_step(gpu, "clLinkProgram", result.code, result.program);
}

inline void expect_binary_type(const Gpu& gpu, const cl::Program& program, cl_program_binary_type expected) {
  expect_answer("CL_PROGRAM_BINARY_TYPE", program.getBuildInfo<CL_PROGRAM_BINARY_TYPE>(gpu.device), expected);
}

}  // namespace clq
