#include "compilation.hpp"

#include <chrono>

#include "launching.hpp"
#include "tracing.hpp"

namespace clq {
namespace {

constexpr size_t max_log_bytes = size_t{256} << 10;

KernelArgument argument_of(const cl::Kernel& kernel, cl_uint index) {
  const std::map<cl_uint, AddressSpace> spaces{{CL_KERNEL_ARG_ADDRESS_GLOBAL, AddressSpace::global},
                                               {CL_KERNEL_ARG_ADDRESS_CONSTANT, AddressSpace::constant},
                                               {CL_KERNEL_ARG_ADDRESS_LOCAL, AddressSpace::local}};
  const auto space = spaces.find(kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index));
  const bool is_const = (kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index) & CL_KERNEL_ARG_TYPE_CONST) != 0;
  const bool is_read_only = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) == CL_KERNEL_ARG_ACCESS_READ_ONLY;
  return {kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index),
          space == spaces.end() ? AddressSpace::value : space->second, !is_const && !is_read_only};
}

void add_signature(const Gpu& gpu, const cl::Kernel& kernel, KernelLimits& limits) {
  const cl_int code = code_of([&] {
    const auto group = kernel.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(gpu.device);
    limits.required_group = {group.begin(), group.end()};
    const cl_uint count = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    for (cl_uint index = 0; index < count; ++index) limits.arguments.push_back(argument_of(kernel, index));
  });
  limits.tells_arguments = code == CL_SUCCESS;
}

}  // namespace

void compile(const Gpu& gpu, const LaunchOrder& order, Outcome& outcome) {
  const Launch launch = launch_of(order);
  const bool wants_signatures =
      launch.options.find("-cl-kernel-arg-info") != std::string::npos && gpu.version() >= Version{1, 2};
  expect_no_error([&] {
    skip_unless_met(gpu, launch.needs);
    const auto start = std::chrono::steady_clock::now();
    Build built = build_launch(gpu, launch);
    outcome.build_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    outcome.log = built.log.substr(0, max_log_bytes);
    expect_success("clBuildProgram", built.code);

    std::vector<cl::Kernel> kernels;
    built.program.createKernels(&kernels);
    for (const auto& kernel : kernels) {
      outcome.kernels.push_back({kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                                 kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(gpu.device),
                                 kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(gpu.device)});
      if (wants_signatures) add_signature(gpu, kernel, outcome.kernels.back());
    }

    // PoCL leaves most of its compiling, and so most of its crashes, to the first launch or to this query.
    enter_case("code generation");
    code_of([&] { built.program.getInfo<CL_PROGRAM_BINARY_SIZES>(); });
  });
}

}  // namespace clq
