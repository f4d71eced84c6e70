// Holds commands back with user events, and watches them without hanging.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

#include "probe.hpp"

namespace clq {

// How long a command is given to run too early, and a call to return too early.
inline constexpr int time_to_run_ms = 15;
inline constexpr int time_to_block_ms = 30;

inline void pause_for(int milliseconds) {
  cannot_be_recorded("it needs a clock");
  std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
}

// Polls for over a second. It counts rounds and not time, so a busy machine gets longer.
inline bool comes_true(const std::function<bool()>& condition) {
  cannot_be_recorded("it needs a clock");
  const int rounds = 45;
  for (int round = 0; round < rounds && !condition(); ++round) pause_for(round + 1);
  return condition();
}

// The execution status, or the query's error. It never throws, so threads may call it.
inline cl_int status_of_event(const cl::Event& event) {
  cl_int status = CL_QUEUED;
  const cl_int code = clGetEventInfo(event(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return code == CL_SUCCESS ? status : code;
}

inline std::string event_status_name(cl_int status) {
  const std::vector<std::string> names = {"CL_COMPLETE", "CL_RUNNING", "CL_SUBMITTED", "CL_QUEUED"};
  return status >= CL_COMPLETE && status <= CL_QUEUED ? names[status] : text("status ", status);
}

// Polls, with no call that would flush or wait.
inline void expect_completion(const std::string& what, const cl::Event& event) {
  comes_true([&] { return status_of_event(event) == CL_COMPLETE; });
  const cl_int status = status_of_event(event);
  expect_accepted(status >= CL_COMPLETE, what + " to complete", event_status_name(status));
  expect_progress(status == CL_COMPLETE, what + " to complete", event_status_name(status) + " after a second");
}

// A user event. Releasing anything while a command waits for one is undefined, so declare it after the other objects.
struct UserGate {
  cl::UserEvent event;
  std::vector<cl::Event> list{event};
  std::atomic<bool> opened = false;

  explicit UserGate(const Gpu& gpu) : event(gpu.context) {}
  ~UserGate() { open(); }
  void open() {
    if (!opened.exchange(true)) clSetUserEventStatus(event(), CL_COMPLETE);
  }
};

// Gives the command time to run too early, then opens the gate. Another thread does that, since clFlush may block.
inline void expect_held_back(const std::string& what, const cl::Event& event, const cl::CommandQueue& queue,
                             UserGate& gate) {
  cl_int early = CL_QUEUED;
  std::jthread opener([&] {
    pause_for(time_to_run_ms);
    early = status_of_event(event);
    gate.open();
  });
  queue.flush();
  opener.join();
  queue.finish();
  expect(early > CL_COMPLETE, what + " to wait", event_status_name(early) + " before the user event was set");
  event.wait();
}

// `calls` must block until another thread has opened the gate.
inline void expect_blocked_by(UserGate& gate, const Gpu& gpu, const std::string& what,
                              const std::function<void()>& calls) {
  std::jthread opener([&] {
    pause_for(time_to_block_ms);
    gate.open();
  });
  calls();
  const bool waited = gate.opened;
  opener.join();
  gpu.queue.finish();
  expect(waited, what + " to block until the user event was set", "an early return");
}

// `calls` must return unaided. If they do not, another thread frees them with `rescue`, which must not throw.
inline void expect_no_stall(const std::string& what, const std::function<void()>& calls,
                            const std::function<void()>& rescue) {
  std::atomic<bool> stalled = false;
  {
    const std::jthread watchdog([&](const std::stop_token& stop) {
      stalled = !comes_true([&] { return stop.stop_requested(); });
      if (stalled) rescue();
    });
    calls();
  }
  expect_progress(!stalled, what + " to return", "a stall until another thread stepped in");
}

}  // namespace clq
