// The device under test, whatever its type, and the steps that most probes take on it.
#pragma once

#include <string>
#include <vector>

#include "checks.hpp"
#include "version.hpp"

namespace clq {

struct Build {
  cl::Program program;
  cl_int code = CL_SUCCESS;
  std::string log;
};

// A recorded program must ask of its device what the probe asked of this version.
struct DeviceVersion : Version {
  auto operator<=>(const Version& other) const {
    const auto order = Version::operator<=>(other);
    if (recorder) recorder->version_compared(other, order >= 0);
    return order;
  }
};

struct Gpu {
  cl::Device device;
  cl::Context context;
  cl::CommandQueue queue;

  template <class T>
  T info(cl_device_info query) const {
    T value{};
    device.getInfo(query, &value);
    return value;
  }

  DeviceVersion version() const { return {parse_version(info<std::string>(CL_DEVICE_VERSION))}; }

  bool has_extension(const std::string& name) const {
    const std::string all = " " + info<std::string>(CL_DEVICE_EXTENSIONS) + " ";
    const bool is_listed = all.find(" " + name + " ") != std::string::npos;
    if (recorder) recorder->extension_asked(name, is_listed);
    return is_listed;
  }

  // Uses the OpenCL 1.0 call, which every version has.
  cl::CommandQueue make_queue(cl_command_queue_properties properties = 0) const {
    cl_int code = CL_SUCCESS;
    cl::CommandQueue made(clCreateCommandQueue(context(), device(), properties, &code));
    expect_success("clCreateCommandQueue", code);
    return made;
  }

  Build try_build(const cl::Program& program, const std::string& options = "") const {
    const cl_int code = clBuildProgram(program(), 1, &device(), options.c_str(), nullptr, nullptr);
    std::string log;
    code_of([&] { program.getBuildInfo(device, CL_PROGRAM_BUILD_LOG, &log); });
    return {program, code, log};
  }

  Build try_build(const std::string& source, const std::string& options = "") const {
    return try_build(cl::Program(context, source), options);
  }

  cl::Program build(const std::string& source, const std::string& options = "") const {
    const Build built = try_build(source, options);
    expect_success("clBuildProgram", built.code, built.log);
    return built.program;
  }

  // Builds a program whose kernel is named `k`.
  cl::Kernel kernel(const std::string& source, const std::string& options = "") const {
    return {build(source, options), "k"};
  }

  // The most work-items that one group of this kernel may have along x.
  size_t group_limit(const cl::Kernel& of) const {
    const size_t along_x = info<std::vector<size_t>>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0);
    return std::min(along_x, of.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
  }

  template <class T>
  cl::Buffer buffer(std::vector<T> contents) const {
    if (recorder) recorder->next_data(number_type<T>());
    return {context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, contents.size() * sizeof(T), contents.data()};
  }

  template <class T>
  std::vector<T> read(const cl::Buffer& from) const {
    std::vector<T> contents(from.getInfo<CL_MEM_SIZE>() / sizeof(T));
    queue.enqueueReadBuffer(from, CL_TRUE, 0, contents.size() * sizeof(T), contents.data());
    return contents;
  }

  // Sets the arguments in order and enqueues the kernel, without waiting for it.
  template <class... Arguments>
  void launch(cl::Kernel code, const cl::NDRange& global, const cl::NDRange& local, const Arguments&... values) const {
    [[maybe_unused]] cl_uint index = 0;
    (code.setArg(index++, values), ...);
    queue.enqueueNDRangeKernel(code, cl::NullRange, global, local);
  }

  // Runs a kernel whose first argument is a buffer that starts as `data`, and returns what the buffer then holds.
  template <class T, class... Arguments>
  std::vector<T> run(const cl::Kernel& code, std::vector<T> data, const cl::NDRange& global,
                     const cl::NDRange& local = cl::NullRange, const Arguments&... others) const {
    const cl::Buffer in_out = buffer(std::move(data));
    launch(code, global, local, in_out, others...);
    return read<T>(in_out);
  }
};

// For an invalid call. What a driver took in spite of that runs to its end first, so that a crash falls on this case.
template <class Calls>
void expect_refused(const Gpu& gpu, const std::vector<cl_int>& allowed, const Calls& calls) {
  const cl_int code = code_of(calls, allowed);
  gpu.queue.finish();
  expect_code("the call", code, allowed);
}

}  // namespace clq
