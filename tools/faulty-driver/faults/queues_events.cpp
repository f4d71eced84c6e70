// Faults in events, their callbacks and timestamps, and in the lifetimes of objects.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "fault.hpp"

namespace faulty {
namespace {

cl_command_type type_of(cl_event event) {
  return ask<cl_command_type>(real().clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);
}

// The timestamp `which` is 0 for commands of this type.
void lose_timestamp(cl_command_type type, cl_profiling_info which) {
  wrap<&Api::clGetEventProfilingInfo>([=](auto& next, cl_event event, cl_uint query, auto... out) {
    return query == which && type_of(event) == type ? reply(bytes_of<cl_ulong>(0), out...) : next(event, query, out...);
  });
}

// Calls `last(object)` when the application gives up its last reference, whatever the driver still holds.
template <class Object, auto Retain, auto Release, class Last>
void at_last_release(Last last) {
  static std::map<Object, int> retained;
  before<Retain>([](Object object) { ++retained[object]; });
  before<Release>([=](Object object) {
    if (retained[object]-- > 0) return;
    retained.erase(object);
    last(object);
  });
}

}  // namespace

FAULT("waits-for-first-event-only") {
  edit_arguments<&Api::clWaitForEvents>([](cl_uint& count, auto) { count = std::min(count, 1U); });
}

FAULT("event-queries-wrong") {
  edit_answer<&Api::clGetEventInfo, cl_command_type>(CL_EVENT_COMMAND_TYPE, [](cl_command_type type) {
    const bool emulated = type == CL_COMMAND_FILL_BUFFER || type == CL_COMMAND_SVM_MEMFILL;
    return emulated ? CL_COMMAND_NDRANGE_KERNEL : type == CL_COMMAND_USER ? CL_COMMAND_MARKER : type;
  });
}

FAULT("image-copies-give-the-type-of-buffer-copies") {
  edit_answer<&Api::clGetEventInfo, cl_command_type>(CL_EVENT_COMMAND_TYPE, [](cl_command_type type) {
    return type == CL_COMMAND_COPY_IMAGE ? CL_COMMAND_COPY_BUFFER : type;
  });
}

FAULT("event-errors-unreported") {
  swap_code<&Api::clSetUserEventStatus>(CL_INVALID_OPERATION, CL_SUCCESS);
  swap_code<&Api::clSetEventCallback>(CL_INVALID_VALUE, CL_SUCCESS);
  swap_code<&Api::clWaitForEvents>(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_SUCCESS);
}

FAULT("failure-taken-for-completion") {
  edit_arguments<&Api::clSetUserEventStatus>([](auto&, cl_int& status) { status = std::max(status, CL_COMPLETE); });
}

FAULT("failure-ends-the-context") {
  static cl_context dead = nullptr;
  before<&Api::clSetUserEventStatus>([](cl_event event, cl_int status) {
    if (status >= CL_COMPLETE) return;
    dead = ask<cl_context>(real().clGetEventInfo, event, CL_EVENT_CONTEXT);
    real().clRetainContext(dead);
  });
  refuse<&Api::clEnqueueCopyBuffer>(CL_OUT_OF_RESOURCES, [](cl_command_queue queue, auto...) {
    return ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT) == dead;
  });
}

FAULT("callbacks-wait-for-release") {
  static std::map<cl_event, std::vector<std::function<void()>>> waiting;
  refuse<&Api::clSetEventCallback>(CL_SUCCESS, [](cl_event event, cl_int status, auto callback, void* data) {
    waiting[event].emplace_back([=] { callback(event, status, data); });
    return true;
  });
  before<&Api::clReleaseEvent>([](cl_event event) {
    for (const auto& call : std::exchange(waiting[event], {})) call();
  });
}

FAULT("callbacks-cannot-enqueue") {
  static thread_local bool in_callback = false;
  using Pending = std::function<void(cl_event, cl_int)>;
  wrap<&Api::clSetEventCallback>([](auto& next, cl_event event, cl_int when, auto callback, void* data) {
    const auto enter = [](cl_event of, cl_int status, void* pending) {
      in_callback = true;
      (*static_cast<Pending*>(pending))(of, status);
      in_callback = false;
      delete static_cast<Pending*>(pending);
    };
    return next(event, when, enter, new Pending([=](cl_event of, cl_int status) { callback(of, status, data); }));
  });
  refuse<&Api::clEnqueueCopyBuffer>(CL_INVALID_OPERATION, [](auto...) { return in_callback; });
}

FAULT("buffer-destructors-dropped") { refuse<&Api::clSetMemObjectDestructorCallback>(CL_SUCCESS); }

FAULT("context-destructors-dropped") { refuse<&Api::clSetContextDestructorCallback>(CL_SUCCESS); }

FAULT("sub-buffers-do-not-hold-parents") {
  static std::map<cl_mem, std::vector<std::function<void()>>> destructors;
  refuse<&Api::clSetMemObjectDestructorCallback>(CL_SUCCESS, [](cl_mem buffer, auto callback, void* data) {
    destructors[buffer].emplace(destructors[buffer].begin(), [=] { callback(buffer, data); });
    return true;
  });
  at_last_release<cl_mem, &Api::clRetainMemObject, &Api::clReleaseMemObject>([](cl_mem buffer) {
    for (const auto& call : std::exchange(destructors[buffer], {})) call();
  });
}

// Releasing what a copy uses, before the host has waited for that, makes every later read fail.
FAULT("commands-hold-no-references") {
  static std::set<const void*> in_use;
  static bool dangling = false;
  before<&Api::clEnqueueCopyBuffer>([](cl_command_queue queue, cl_mem from, auto... arguments) {
    const cl_event* list = argument_from_end<1>(arguments...);
    in_use.insert({queue, from});
    in_use.insert(list, list + argument_from_end<2>(arguments...));
  });
  const auto waited = [](auto...) { in_use.clear(); };
  before<&Api::clFinish>(waited);
  before<&Api::clEnqueueReadBuffer>(waited);
  const auto freed = [](const void* object) { dangling |= in_use.contains(object); };
  at_last_release<cl_command_queue, &Api::clRetainCommandQueue, &Api::clReleaseCommandQueue>(freed);
  at_last_release<cl_mem, &Api::clRetainMemObject, &Api::clReleaseMemObject>(freed);
  at_last_release<cl_event, &Api::clRetainEvent, &Api::clReleaseEvent>(freed);
  refuse<&Api::clEnqueueReadBuffer>(CL_OUT_OF_RESOURCES, [](auto...) { return dangling; });
}

FAULT("objects-do-not-hold-their-owners") {
  static std::set<const void*> gone;
  const auto forget = [](const void* object) { gone.insert(object); };
  at_last_release<cl_context, &Api::clRetainContext, &Api::clReleaseContext>(forget);
  at_last_release<cl_command_queue, &Api::clRetainCommandQueue, &Api::clReleaseCommandQueue>(forget);
  wrap<&Api::clCreateCommandQueue>([](auto& next, auto... arguments) {
    cl_command_queue made = next(arguments...);
    gone.erase(made);
    return made;
  });
  refuse<&Api::clEnqueueCopyBuffer>(CL_INVALID_CONTEXT, [](cl_command_queue queue, auto...) {
    return gone.contains(ask<cl_context>(real().clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT));
  });
  refuse<&Api::clGetEventProfilingInfo>(CL_PROFILING_INFO_NOT_AVAILABLE, [](cl_event event, auto...) {
    return gone.contains(ask<cl_command_queue>(real().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
  });
}

FAULT("reference-counts-stuck") {
  edit_answer<&Api::clGetMemObjectInfo, cl_uint>(CL_MEM_REFERENCE_COUNT, [](cl_uint) { return 1; });
}

FAULT("timestamps-lost") {
  lose_timestamp(CL_COMMAND_READ_BUFFER, CL_PROFILING_COMMAND_SUBMIT);
  lose_timestamp(CL_COMMAND_MARKER, CL_PROFILING_COMMAND_END);
  lose_timestamp(CL_COMMAND_NDRANGE_KERNEL, CL_PROFILING_COMMAND_COMPLETE);
}

FAULT("image-timestamps-lost") { lose_timestamp(CL_COMMAND_READ_IMAGE, CL_PROFILING_COMMAND_END); }

FAULT("timestamps-in-ticks") {
  edit_answer<&Api::clGetEventProfilingInfo, cl_ulong>(CL_PROFILING_COMMAND_END, [](cl_ulong ns) { return ns / 42; });
}

FAULT("host-timer-claimed-but-refused") {
  edit_answer<&Api::clGetPlatformInfo, cl_ulong>(CL_PLATFORM_HOST_TIMER_RESOLUTION, [](cl_ulong) { return 1; });
  refuse<&Api::clGetDeviceAndHostTimer>(CL_INVALID_OPERATION);
}

FAULT("properties-array-made-from-bits") {
  edit_answer_bytes<&Api::clGetCommandQueueInfo>(CL_QUEUE_PROPERTIES_ARRAY, [](const Bytes& list) {
    const bool sets_bits = list.find_first_not_of('\0', sizeof(cl_queue_properties)) != Bytes::npos;
    return sets_bits ? list : Bytes();
  });
}

FAULT("properties-array-empty") {
  edit_answer_bytes<&Api::clGetCommandQueueInfo>(CL_QUEUE_PROPERTIES_ARRAY, [](const Bytes&) { return Bytes(); });
}

}  // namespace faulty
