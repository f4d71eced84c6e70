// What the probes of shared virtual memory need and allocate.
#pragma once

#include <cstring>

#include "probe.hpp"

namespace clq {

inline Need with_svm(cl_device_svm_capabilities kind, const std::string& name) {
  return [=](const Gpu& gpu) {
    with_opencl(2, 0)(gpu);
    skip_unless(gpu.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) & kind,
                "the device does not claim " + name + " shared virtual memory");
  };
}

inline void with_coarse_svm(const Gpu& gpu) { with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse-grained")(gpu); }

struct SvmWords {
  const Gpu& gpu;
  size_t bytes;
  cl_uint* data;

  SvmWords(const Gpu& on, const std::vector<cl_uint>& contents, cl_svm_mem_flags flags = CL_MEM_READ_WRITE)
      : gpu(on),
        bytes(contents.size() * sizeof(cl_uint)),
        data(static_cast<cl_uint*>(clSVMAlloc(on.context(), flags, bytes, 0))) {
    expect_accepted(data, "memory from clSVMAlloc", "a null pointer");
    while_mapped(CL_MAP_WRITE, [&] { std::memcpy(data, contents.data(), bytes); });
  }
  SvmWords(const SvmWords&) = delete;
  ~SvmWords() {
    clFinish(gpu.queue());
    clSVMFree(gpu.context(), data);
  }

  void while_mapped(cl_map_flags access, const std::function<void()>& use) const {
    expect_success("clEnqueueSVMMap", clEnqueueSVMMap(gpu.queue(), CL_TRUE, access, data, bytes, 0, nullptr, nullptr));
    use();
    unmap();
  }

  void unmap() const {
    expect_success("clEnqueueSVMUnmap", clEnqueueSVMUnmap(gpu.queue(), data, 0, nullptr, nullptr));
    gpu.queue.finish();
  }

  std::vector<cl_uint> read() const {
    std::vector<cl_uint> contents(bytes / sizeof(cl_uint));
    while_mapped(CL_MAP_READ, [&] { std::memcpy(contents.data(), data, bytes); });
    return contents;
  }
};

}  // namespace clq
