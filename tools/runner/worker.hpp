// Supervises one worker process, which has one driver loaded.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "attempt.hpp"
#include "process.hpp"
#include "scratch.hpp"

namespace clq {

struct Driver {
  std::string name;                                // Of the .icd file or the library, without its folder.
  std::string library;                             // As the loader would pass it to dlopen.
  std::string flaw;                                // Why no loader would get that from the .icd file.
  std::map<std::string, std::string> environment;  // For its workers, on top of ours.
  std::optional<FixId> fix;                        // Switched on in its workers, as `exec` would.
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

// What invalid calls may have spoilt is kept from valid ones.
inline std::string caches_name(const DeviceId& device, Use use) {
  return device.text + (use == Use::valid ? "-valid" : "-spoilt");
}

class Worker final : public JobRunner {
 public:
  // Workers with one name in `shared_caches` have their kernel caches in common. Without a name, it has empty ones.
  Worker(const Driver& driver, const Supervision& supervision, const std::string& shared_caches = "");
  ~Worker() override;

  Attempt run(const Job& job) override;
  Attempt run_to_exit(const Job& job) override;

  // The driver's answer, or how it died. Call nothing else on this Worker.
  std::variant<Listing, DriverError> list();

 private:
  void start(const std::vector<std::string>& arguments);
  std::optional<std::string> await_reply();
  Whereabouts whereabouts() const;
  double allowance(const Whereabouts& place) const;
  CaseResult last_case() const;
  Outcome death() const;
  void add_death(Attempt& attempt, const Job& job) const;

  Driver driver_;
  Supervision supervision_;
  std::filesystem::path folder_, caches_;
  std::unique_ptr<Process> process_;
};

}  // namespace clq
