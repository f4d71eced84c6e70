// Faults in the order of commands, and in flushing and waiting.
#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

#include "fault.hpp"

namespace faulty {
namespace {

cl_command_queue queue_of(cl_event event) {
  return ask<cl_command_queue>(real().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE);
}

bool is_pending(cl_event event) {
  return ask<cl_int>(real().clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS) > CL_COMPLETE;
}

// A command that a fault lets go too early has then run by the time anyone asks, however busy the machine is.
void answer_after_the_device() {
  before<&Api::clGetEventInfo>([](cl_event event, auto...) {
    for (int round = 0; round < 30 && is_pending(event); ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  });
}

// The call heeds only the first `kept(queue, count, list)` events of its wait list.
template <auto Call, class Kept>
void cut_wait_lists(Kept kept) {
  answer_after_the_device();
  edit_arguments<Call>([=](cl_command_queue queue, auto&... arguments) {
    const auto all = std::tie(arguments...);
    auto& count = std::get<sizeof...(arguments) - 3>(all);
    auto& list = std::get<sizeof...(arguments) - 2>(all);
    if (count > 0) count = kept(queue, count, list);
    if (count == 0) list = nullptr;
  });
}

void edit_queue_properties(cl_command_queue_properties (*edit)(cl_command_queue_properties)) {
  edit_arguments<&Api::clCreateCommandQueue>(
      [=](auto&, auto&, auto& properties, auto&) { properties = edit(properties); });
}

}  // namespace

// Launches are saved up until the host waits, while transfers go at once.
FAULT("launches-deferred") {
  static std::vector<std::function<void()>> saved;
  wrap<&Api::clEnqueueNDRangeKernel>([](auto& next, cl_command_queue queue, cl_kernel kernel, cl_uint axes, auto offset,
                                        const size_t* global, auto local, cl_uint count, auto list, cl_event* event) {
    if (axes != 1 || offset || local || event) {
      return next(queue, kernel, axes, offset, global, local, count, list, event);
    }
    real().clRetainKernel(kernel);
    saved.emplace_back([=, items = *global] {
      next(queue, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
      real().clReleaseKernel(kernel);
    });
    return CL_SUCCESS;
  });
  const auto launch_saved = [](auto...) {
    for (const auto& launch : std::exchange(saved, {})) launch();
  };
  before<&Api::clFinish>(launch_saved);
  before<&Api::clEnqueueReadBuffer>(launch_saved);
}

FAULT("copies-ignore-wait-lists") {
  cut_wait_lists<&Api::clEnqueueCopyBuffer>([](auto...) { return 0; });
}

FAULT("unmaps-ignore-wait-lists") {
  cut_wait_lists<&Api::clEnqueueUnmapMemObject>([](auto...) { return 0; });
}

FAULT("wait-lists-of-32") {
  cut_wait_lists<&Api::clEnqueueCopyBuffer>([](auto, cl_uint count, auto) { return std::min(count, 32U); });
}

FAULT("image-fills-ignore-wait-lists") {
  cut_wait_lists<&Api::clEnqueueFillImage>([](auto...) { return 0; });
}

FAULT("svm-fills-ignore-wait-lists") {
  cut_wait_lists<&Api::clEnqueueSVMMemFill>([](auto...) { return 0; });
}

// A list is taken 32 events at a time, and the first of the second lot is lost.
FAULT("wait-lists-lose-an-event-at-the-seam") {
  cut_wait_lists<&Api::clEnqueueCopyBuffer>([](auto, cl_uint count, const cl_event*& list) {
    thread_local std::vector<cl_event> kept;
    kept.assign(list, list + count);
    if (count > 32) kept.erase(kept.begin() + 32);
    list = kept.data();
    return kept.size();
  });
}

FAULT("events-of-own-queue-taken-as-met") {
  cut_wait_lists<&Api::clEnqueueCopyBuffer>(
      [](cl_command_queue queue, cl_uint count, const cl_event* list) { return queue_of(*list) == queue ? 0 : count; });
}

FAULT("events-of-other-queues-refused") {
  refuse<&Api::clEnqueueReadBuffer>(CL_INVALID_EVENT_WAIT_LIST, [](cl_command_queue queue, auto... arguments) {
    const cl_event* list = argument_from_end<1>(arguments...);
    return list && queue_of(*list) && queue_of(*list) != queue;
  });
}

FAULT("only-reads-kept-in-order") {
  before<&Api::clEnqueueReadBuffer>([](cl_command_queue queue, auto...) { real().clFinish(queue); });
  answer_after_the_device();
  edit_queue_properties([](auto asked) { return asked | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE; });
}

FAULT("every-queue-in-order") {
  edit_queue_properties([](auto asked) { return asked & CL_QUEUE_PROFILING_ENABLE; });
}

FAULT("barriers-dropped") {
  answer_after_the_device();
  refuse<&Api::clEnqueueBarrier>(CL_SUCCESS);
}

FAULT("one-stream-for-all-queues") {
  wrap<&Api::clCreateCommandQueue>([](auto& next, auto context, auto device, auto properties, cl_int* code) {
    static cl_command_queue only = next(context, device, properties, nullptr);
    if (code) *code = CL_SUCCESS;
    real().clRetainCommandQueue(only);
    return only;
  });
}

// clFinish waits for the last queue that was flushed too.
FAULT("one-stream-once-flushed") {
  static cl_command_queue flushed = nullptr;
  before<&Api::clFlush>([](cl_command_queue queue) {
    real().clRetainCommandQueue(queue);
    flushed = queue;
  });
  before<&Api::clFinish>([](auto) {
    if (flushed) real().clFinish(flushed);
  });
}

FAULT("queues-of-1024-commands") {
  static int waiting = 0;
  before<&Api::clFinish>([](auto) { waiting = 0; });
  refuse<&Api::clEnqueueCopyBuffer>(CL_OUT_OF_RESOURCES, [](auto...) { return ++waiting > 1024; });
}

FAULT("status-updated-only-by-waits") {
  static bool waited = true;
  before<&Api::clEnqueueCopyBuffer>([](auto...) { waited = false; });
  before<&Api::clWaitForEvents>([](auto...) { waited = true; });
  before<&Api::clFinish>([](auto) { waited = true; });
  edit_answer<&Api::clGetEventInfo, cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS,
                                            [](cl_int status) { return waited ? status : CL_SUBMITTED; });
}

FAULT("maps-and-writes-never-block") {
  const auto unblock = [](auto&, auto&, cl_bool& blocking, auto&...) { blocking = CL_FALSE; };
  edit_arguments<&Api::clEnqueueMapBuffer>(unblock);
  edit_arguments<&Api::clEnqueueWriteBuffer>(unblock);
}

FAULT("large-writes-never-block") {
  edit_arguments<&Api::clEnqueueWriteBuffer>([](auto&, auto&, cl_bool& blocking, auto&, size_t size, auto&...) {
    if (size > 1 << 16) blocking = CL_FALSE;
  });
}

FAULT("gpu-whose-finish-spins") {
  claim<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
  before<&Api::clFinish>([](cl_command_queue queue) {
    cl_event last = nullptr;
    real().clEnqueueMarker(queue, &last);
    while (is_pending(last)) continue;
    real().clReleaseEvent(last);
  });
}

// An enqueue that meets another thread's is lost. Each takes long enough for that to be certain.
FAULT("writes-not-thread-safe") {
  static std::atomic<int> inside = 0;
  refuse<&Api::clEnqueueWriteBuffer>(CL_SUCCESS, [](auto...) {
    const bool collided = ++inside > 1;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    --inside;
    return collided;
  });
}

}  // namespace faulty
