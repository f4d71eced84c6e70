// Supervises one worker process, which has one driver loaded.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "process.hpp"
#include "protocol.hpp"
#include "scratch.hpp"

namespace clq {

struct Driver {
  std::string name;     // Of the .icd file or the library, without its folder.
  std::string library;  // As the loader would pass it to dlopen.
};

// Summed over all workers.
struct TimeSpent {
  std::atomic<double> in_drivers = 0;
  std::atomic<double> ending_workers = 0;
  std::atomic<double> on_reference = 0;
};

// What all the workers of one command share.
struct Supervision {
  const Scratch& scratch;
  std::optional<double> timeout;  // Seconds; caps every deadline.
  TimeSpent* time_spent = nullptr;
};

// A probe that runs alone is given longer, so that a busy machine gives no false timeout.
enum class Patience { usual = 1, doubled = 2 };

// A job's outcome, or the crash or timeout that came instead.
struct Attempt : Outcome {
  double seconds = 0;
};

class Worker {
 public:
  // With `caches_of`, it shares that device's kernel caches for the rest of the command. Without, it has empty ones.
  Worker(const Driver& driver, const Supervision& supervision, Patience patience = Patience::doubled,
         const std::optional<DeviceId>& caches_of = std::nullopt);
  ~Worker();

  // After a crash, a timeout or a `blocked`, the process may be gone: make a new Worker. Throws Interrupted.
  Attempt run(const Job& job);

  // Also waits for the process to exit, and takes anything but a clean exit as a crash.
  Attempt run_to_exit(const Job& job);

  // The driver's devices, or why there are none. Call nothing else on this Worker.
  std::variant<Listing, DriverError> list();

 private:
  void start(const std::vector<std::string>& arguments);
  std::optional<std::string> await_reply();
  Whereabouts whereabouts() const;
  double allowance(const Whereabouts& place) const;
  Outcome death() const;

  Driver driver_;
  Supervision supervision_;
  Patience patience_;
  std::filesystem::path folder_, caches_;
  std::unique_ptr<Process> process_;
};

}  // namespace clq
