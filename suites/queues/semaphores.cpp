// The binary semaphores of cl_khr_semaphore.
#include "commands.hpp"
#include "extensions.hpp"

namespace clq {
namespace {

enum SemaphoreQuery : cl_uint {
  semaphore_context = 0x2039,
  semaphore_references = 0x203A,
  semaphore_payload = 0x203C,
  semaphore_type = 0x203D
};

constexpr cl_uint binary_semaphore = 1;

// A wait is always enqueued after its signal has been flushed, so none can be left waiting.
struct Semaphore {
  const Gpu& gpu;
  std::array<cl_properties, 3> properties{semaphore_type, binary_semaphore, 0};
  cl_int (*release)(void*) = extension_function<cl_int(void*)>(gpu, "clReleaseSemaphoreKHR");
  void* handle = make_by_extension<void*>(gpu, "clCreateSemaphoreWithPropertiesKHR", gpu.context(), properties.data());

  explicit Semaphore(const Gpu& on) : gpu(on) {}
  Semaphore(const Semaphore&) = delete;
  ~Semaphore() { release(handle); }

  void enqueue(const std::string& call, const cl::CommandQueue& queue) const {
    call_extension(gpu, call, queue(), cl_uint{1}, &handle, nullptr, cl_uint{0}, nullptr, nullptr);
    queue.flush();
  }
  void signal(const cl::CommandQueue& queue) const { enqueue("clEnqueueSignalSemaphoresKHR", queue); }
  void wait(const cl::CommandQueue& queue) const { enqueue("clEnqueueWaitSemaphoresKHR", queue); }

  template <class T>
  T info(SemaphoreQuery query) const {
    return extension_answer<T>(gpu, "clGetSemaphoreInfoKHR", handle, query);
  }
};

}  // namespace

// Unlike an event, a semaphore can be used again. NVIDIA lists the extension for those that Vulkan exports.
PROBE({.id = "queues.semaphores",
       .summary = "A binary semaphore can be made, orders the work of two queues again and again, and tells its state",
       .spec = api_spec("_semaphores"),
       .rule = "Binary semaphores must be supported. A wait follows its signal, and resets the semaphore.",
       .uses = {"cl_khr_semaphore"},
       .needs = {with_revision("cl_khr_semaphore", 1, 0, 0)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cases.check<"two-queues">([&] {
      const Semaphore semaphore(gpu);
      const Gpu other{gpu.device, gpu.context, gpu.make_queue()};
      std::vector<cl_uint> expected = step_input();
      const cl::Buffer buffer = gpu.buffer(expected);
      const cl::Kernel kernel = step_kernel(gpu);
      for (cl_uint round = 0; round < 3; ++round) {
        gpu.launch(kernel, step_items, cl::NullRange, buffer, round);
        semaphore.signal(gpu.queue);
        semaphore.wait(other.queue);
        expected = stepped(expected, round);
        expect_values(text("in round ", round, ", x"), other.read<cl_uint>(buffer), expected);
      }
    });
    cases.check<"queries">([&] {
      const Semaphore semaphore(gpu);
      expect_answer("the type", semaphore.info<cl_uint>(semaphore_type), binary_semaphore);
      expect_truthful(semaphore.info<cl_context>(semaphore_context) == gpu.context(), "its own context", "another");
      call_extension(gpu, "clRetainSemaphoreKHR", semaphore.handle);
      const auto retained = semaphore.info<cl_uint>(semaphore_references);
      call_extension(gpu, "clReleaseSemaphoreKHR", semaphore.handle);
      expect_answer("the count of references when retained", retained, 2);
      expect_answer("the payload when new", semaphore.info<cl_ulong>(semaphore_payload), 0);
      semaphore.signal(gpu.queue);
      gpu.queue.finish();
      expect_answer("the payload when signalled", semaphore.info<cl_ulong>(semaphore_payload), 1);
    });
  }
}

}  // namespace clq
