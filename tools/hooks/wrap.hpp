// Stands between a program and a driver, one call at a time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <functional>

namespace hooks {

using Api = cl_icd_dispatch;

// The driver's own functions, for a hook's own queries.
const Api& real();

// The table through which the loader calls every object of the driver.
Api& dispatch();

template <auto Call, class Pointer>
struct Slot;

template <auto Call, class Returned, class... Arguments>
struct Slot<Call, Returned (*)(Arguments...)> {
  // Never destroyed: a program may still call while it exits.
  static inline auto& outermost = *new std::function<Returned(Arguments...)>;
  static Returned enter(Arguments... arguments) { return outermost(arguments...); }
};

// Puts `hook(next, arguments...)` in front of an OpenCL call. `next` is the call as it was.
template <auto Call, class Hook>
void wrap(Hook hook) {
  using Hooks = Slot<Call, std::remove_reference_t<decltype(dispatch().*Call)>>;
  if (!Hooks::outermost) Hooks::outermost = dispatch().*Call;
  Hooks::outermost = [hook, next = Hooks::outermost](auto... arguments) { return hook(next, arguments...); };
  dispatch().*Call = Hooks::enter;
}

}  // namespace hooks
