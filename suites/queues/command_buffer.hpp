// Records commands with cl_khr_command_buffer. The headers of one year or another declare its functions differently,
// so they are called by the revision that the device lists.
#pragma once

#include "commands.hpp"
#include "extensions.hpp"

namespace clq {

inline void with_command_buffers(const Gpu& gpu) { with_revision("cl_khr_command_buffer", 0, 9, 0)(gpu); }

class CommandBuffer {
 public:
  // The queue has the properties that the device requires for this.
  static cl::CommandQueue fit_queue(const Gpu& gpu) {
    constexpr cl_device_info required_queue_properties = 0x12AA;
    return gpu.make_queue(gpu.info<cl_command_queue_properties>(required_queue_properties));
  }

  explicit CommandBuffer(const Gpu& gpu, const cl_properties* properties = nullptr)
      : gpu_(gpu),
        queue_(fit_queue(gpu)),
        handle_(make_by_extension<void*>(gpu, "clCreateCommandBufferKHR", cl_uint{1}, &queue_(), properties)) {}
  CommandBuffer(const CommandBuffer&) = delete;
  ~CommandBuffer() {
    clFinish(queue_());
    release_(handle_);
  }

  void* handle() const { return handle_; }
  const cl::CommandQueue& queue() const { return queue_; }

  // The command follows the one before. Every call has a list of properties from revision 0.9.5 on.
  template <class... Arguments>
  void record(const std::string& call, Arguments... arguments) {
    if (listed_version(gpu_, CL_DEVICE_EXTENSIONS_WITH_VERSION, "cl_khr_command_buffer") >= CL_MAKE_VERSION(0, 9, 5)) {
      append(call, nullptr, nullptr, arguments...);
    } else {
      append(call, nullptr, arguments...);
    }
  }

  // `command` gets the handle by which a mutable launch is changed.
  void record_launch(const cl::Kernel& kernel, size_t items, const cl_properties* properties = nullptr,
                     void** command = nullptr) {
    append("clCommandNDRangeKernelKHR", command, properties, kernel(), cl_uint{1}, nullptr, &items, nullptr);
  }

  void finalize() const { call_extension(gpu_, "clFinalizeCommandBufferKHR", handle_); }

  cl::Event enqueue(const EventList& after = {}) const {
    cl::Event done;
    call_extension(gpu_, "clEnqueueCommandBufferKHR", cl_uint{0}, nullptr, handle_, cl_uint(after.size()),
                   after.empty() ? nullptr : &after[0](), &done());
    return done;
  }

  void replay() const {
    enqueue();
    queue_.finish();
  }

  template <class T>
  T info(cl_uint query) const {
    return extension_answer<T>(gpu_, "clGetCommandBufferInfoKHR", handle_, query);
  }

 private:
  template <class... Arguments>
  void append(const std::string& call, void** command, Arguments... arguments) {
    cl_uint point = 0;
    call_extension(gpu_, call, handle_, nullptr, arguments..., cl_uint{last_point_.has_value()},
                   last_point_ ? &*last_point_ : nullptr, &point, command);
    last_point_ = point;
  }

  const Gpu& gpu_;
  cl_int (*release_)(void*) = extension_function<cl_int(void*)>(gpu_, "clReleaseCommandBufferKHR");
  cl::CommandQueue queue_;
  void* handle_;
  std::optional<cl_uint> last_point_;
};

}  // namespace clq
