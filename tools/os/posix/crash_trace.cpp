#include "crash_trace.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace clq {
namespace {

constexpr unsigned most_seconds_to_trace = 2;
constexpr useconds_t nap_microseconds = 1000;

// Never freed, since a crash may come from an exit handler.
const char* trace_file = nullptr;
std::array<struct sigaction, NSIG> displaced_actions{};
std::atomic<int> traced_signal = 0;
thread_local bool is_tracing = false;

struct Walk {
  int file = -1;
  int frames = 0;
  void* own_module = nullptr;
};

Dl_info place_of(const void* address) {
  Dl_info place{};
  return dladdr(address, &place) != 0 ? place : Dl_info{};
}

_Unwind_Reason_Code write_frame(_Unwind_Context* frame, void* state) {
  Walk& walk = *static_cast<Walk*>(state);
  int was_interrupted = 0;
  const auto* address = reinterpret_cast<const char*>(_Unwind_GetIPInfo(frame, &was_interrupted));
  const bool is_of_the_handler = walk.frames == 0 && was_interrupted == 0;
  if (is_of_the_handler) return _URC_NO_REASON;
  if (!address) return _URC_END_OF_STACK;
  // A return address lies just past its call, which may be the last instruction of a function.
  const Dl_info place = place_of(was_interrupted != 0 ? address : address - 1);
  if (walk.frames > 0 && place.dli_fbase == walk.own_module) return _URC_END_OF_STACK;

  std::array<char, 1024> line{"generated-code\t\n"};
  if (place.dli_fname) {
    const char* slash = std::strrchr(place.dli_fname, '/');
    std::snprintf(line.data(), line.size(), "%.200s+%#tx\t%.700s\n", slash ? slash + 1 : place.dli_fname,
                  address - static_cast<const char*>(place.dli_fbase), place.dli_sname ? place.dli_sname : "");
  }
  const bool written = write(walk.file, line.data(), std::strlen(line.data())) > 0;
  return written && ++walk.frames < most_traced_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// Not by backtrace(), which loads the system's libgcc where a driver may need its own.
void write_trace() {
  Walk walk{.file = open(trace_file, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600),
            .own_module = place_of(&trace_file).dli_fbase};
  _Unwind_Backtrace(write_frame, &walk);
  close(walk.file);
}

[[noreturn]] void die_of_traced_signal(int = 0) {
  const int number = traced_signal;
  std::signal(number, SIG_DFL);
  kill(getpid(), number);
  while (true) pause();
}

// The stack and the locks of a crashed process may be in any state. So a fault or a deadlock in tracing ends it too,
// and by the signal that came first.
void on_fatal_signal(int number) {
  if (is_tracing) die_of_traced_signal();
  for (int none = 0; !traced_signal.compare_exchange_strong(none, number); none = 0) usleep(nap_microseconds);
  is_tracing = true;
  std::signal(SIGALRM, die_of_traced_signal);
  alarm(most_seconds_to_trace);
  write_trace();
  // Taken once, in case that handler passes the signal back.
  const struct sigaction displaced = std::exchange(displaced_actions[number], {});
  if (displaced.sa_handler == SIG_DFL) die_of_traced_signal();
  alarm(0);
  std::signal(SIGALRM, SIG_DFL);
  sigaction(number, &displaced, nullptr);
  is_tracing = false;
  traced_signal = 0;
  std::raise(number);
}

void take_signal(int number) {
  struct sigaction ours {};
  ours.sa_handler = on_fatal_signal;
  ours.sa_flags = SA_ONSTACK | SA_NODEFER;
  struct sigaction displaced {};
  sigaction(number, &ours, &displaced);
  if (displaced.sa_handler != on_fatal_signal) displaced_actions[number] = displaced;
}

}  // namespace

void trace_crashes_to(const std::filesystem::path& file) {
  trace_file = strdup(file.c_str());
  // A stack that has overflowed has no room for a handler.
  static std::array<char, size_t{1} << 18> spare_stack;
  stack_t stack{};
  stack.ss_sp = spare_stack.data();
  stack.ss_size = spare_stack.size();
  sigaltstack(&stack, nullptr);
  for (const int number : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT}) take_signal(number);
}

void renew_crash_trace() {
  if (!trace_file) return;
  // When LLVM's handler returns, abort() ends the process without calling an earlier one. So ours goes in front.
  take_signal(SIGABRT);
  // PoCL goes on after a kernel's division by zero, so this one is taken only if the driver has not wanted it.
  struct sigaction division {};
  sigaction(SIGFPE, nullptr, &division);
  if (division.sa_handler == SIG_DFL) take_signal(SIGFPE);
}

void wait_out_crash() {
  while (traced_signal != 0) usleep(nap_microseconds);
}

}  // namespace clq
