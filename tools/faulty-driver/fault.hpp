// Declares a fault, and the one tool that all faults are made with: `wrap`.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <filesystem>
#include <functional>
#include <string>

namespace faulty {

using Api = cl_icd_dispatch;

// PoCL's own functions, for a fault's own queries.
const Api& real();

// The table through which the loader calls every object of this driver.
Api& dispatch();

// A file that outlives the process, for faults that remember. It lies beside the link that named them.
std::filesystem::path memory_file();

bool declare_fault(const std::string& name, void (*plant)());

// Plants a declared fault: profiles are made of others.
void plant(const std::string& name);

template <auto Call, class Pointer>
struct Slot;

template <auto Call, class Returned, class... Arguments>
struct Slot<Call, Returned (*)(Arguments...)> {
  static inline std::function<Returned(Arguments...)> outermost;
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

}  // namespace faulty

#define FAULTY_PASTE(a, b) a##b
#define FAULTY_DECLARE(number, name)                                                                     \
  static void FAULTY_PASTE(plant_, number)();                                                            \
  static const bool FAULTY_PASTE(declared_, number) = declare_fault(name, FAULTY_PASTE(plant_, number)); \
  static void FAULTY_PASTE(plant_, number)()
#define FAULT(name) FAULTY_DECLARE(__COUNTER__, name)
