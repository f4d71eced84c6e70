#include "tracing.hpp"

#include <atomic>
#include <chrono>
#include <new>

#include "checks.hpp"
#include "crash_trace.hpp"
#include "supervised.hpp"

namespace clq {
namespace {

Whereabouts unpublished;
Whereabouts* here = &unpublished;
Version device_version{3, 0};
Pacing stage_pacing;
std::atomic<bool> launched = false;
std::atomic<std::chrono::steady_clock::time_point> launch_time;
std::atomic_flag call_recorded;

template <size_t Size>
void store(std::array<char, Size>& field, std::string_view value) {
  field[value.copy(field.data(), Size - 1)] = '\0';
}

void advance(double allowance) {
  here->allowance = allowance;
  ++here->serial;
}

}  // namespace

CallInFlight::CallInFlight(const char* name, Version since, Pace pace) {
  if (since > device_version) throw SuiteError(std::string(name) + " was called on a device whose version lacks it");
  wait_out_crash();
  // A compiler sets its handlers up when it is first used, so once a kernel has run there is no need to look again.
  if (here->stage == Stage::trigger && (pace == Pace::slow || !launched)) renew_crash_trace();
  if (pace == Pace::launch) {
    launched = true;
    launch_time = std::chrono::steady_clock::now();
  }
  recorded_ = !call_recorded.test_and_set();
  if (!recorded_) return;
  store(here->call, name);
  here->call_start = std::chrono::steady_clock::now();
  here->in_call = true;
  advance(pace == Pace::slow ? long_allowance : launched ? stage_pacing.after_launch : stage_pacing.before_launch);
}

CallInFlight::~CallInFlight() {
  if (!recorded_) return;
  wait_out_crash();
  here->in_call = false;
  here->driver_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - here->call_start).count();
  advance(long_allowance);
  call_recorded.clear();
}

void publish_whereabouts(const char* path) {
  here = new (map_new_file(path, {reinterpret_cast<const char*>(here), sizeof *here})) Whereabouts;
  advance(long_allowance);
}

void skip_for_lack_of(const char* call) { throw Skip{std::string("the OpenCL library lacks ") + call}; }

void restrict_calls_to(Version version) { device_version = version; }

void enter_stage(Stage stage, Pacing pacing, std::string_view owner) {
  stage_pacing = pacing;
  launched = false;
  here->stage = stage;
  store(here->owner, owner);
  enter_case("");
}

std::chrono::steady_clock::time_point last_launch() { return launch_time; }

void enter_case(std::string_view name) {
  store(here->sample, name);
  advance(long_allowance);
}

}  // namespace clq
