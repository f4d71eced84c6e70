#include "compilation.hpp"

#include <chrono>
#include <fstream>
#include <iterator>

#include "tracing.hpp"

namespace clq {

constexpr size_t max_log_bytes = size_t{256} << 10;

void compile(const Gpu& gpu, const Compilation& compilation, Outcome& outcome) {
  std::ifstream file(compilation.source_file, std::ios::binary);
  file.exceptions(std::ios::failbit);
  const std::string source(std::istreambuf_iterator<char>(file), {});
  expect_no_error([&] {
    const auto start = std::chrono::steady_clock::now();
    Build built = gpu.try_build(source, compilation.options);
    outcome.build_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    outcome.log = built.log.substr(0, max_log_bytes);
    expect_success("clBuildProgram", built.code);

    std::vector<cl::Kernel> kernels;
    built.program.createKernels(&kernels);
    for (const auto& kernel : kernels) {
      outcome.kernels.push_back({kernel.getInfo<CL_KERNEL_FUNCTION_NAME>(),
                                 kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(gpu.device),
                                 kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(gpu.device)});
    }

    // PoCL leaves most of its compiling, and so most of its crashes, to the first launch or to this query.
    enter_case("code generation");
    code_of([&] { built.program.getInfo<CL_PROGRAM_BINARY_SIZES>(); });
  });
}

}  // namespace clq
