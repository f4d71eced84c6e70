// Keeps the worker's whereabouts up to date for the runner.
#pragma once

#include <stdexcept>
#include <string_view>

#include "protocol.hpp"
#include "version.hpp"

namespace clq {

// A mistake of the suite's own. It blocks the probe, and never accuses the driver.
struct SuiteError : std::logic_error {
  using std::logic_error::logic_error;
};

// Maps the file that the runner watches.
void publish_whereabouts(const char* path);

// From now on, a call that this version lacks throws SuiteError.
void restrict_calls_to(Version version);

// Skips the case, which needs a call that the device's version has and its library lacks.
[[noreturn]] void skip_for_lack_of(const char* call);

// How long the calls that do not compile may take. Once a kernel is launched they may be waiting for its compilation.
struct Pacing {
  double before_launch = long_allowance;
  double after_launch = long_allowance;
};

void enter_stage(Stage stage, Pacing pacing, std::string_view owner = "");

void enter_case(std::string_view name);

// When a kernel was last launched. It is the clock's epoch if none has been.
std::chrono::steady_clock::time_point last_launch();

enum class Pace { prompt, launch, slow };

// Records an OpenCL call while it is in flight. Calls from callbacks and other threads leave a recorded one in place.
class CallInFlight {
 public:
  CallInFlight(const char* name, Version since, Pace pace);
  ~CallInFlight();
  CallInFlight(const CallInFlight&) = delete;
  CallInFlight& operator=(const CallInFlight&) = delete;

 private:
  bool recorded_ = false;
};

}  // namespace clq
