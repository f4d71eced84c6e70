#include "sighting.hpp"

#include "catch.hpp"

using namespace clq;

namespace {

std::vector<Job> jobs_named(std::string_view letters) {
  std::vector<Job> jobs;
  for (const char letter : letters) jobs.push_back({.probe = {std::string(1, letter)}});
  return jobs;
}

// A driver is a rule that says whether the last of a process's jobs goes wrong.
Replay on_driver(const std::function<bool(const std::vector<Job>&)>& goes_wrong) {
  return [=](const std::vector<Job>& jobs) -> std::optional<Sighting> {
    for (auto end = jobs.begin(); end != jobs.end();) {
      const std::vector<Job> so_far(jobs.begin(), ++end);
      if (goes_wrong(so_far)) return Sighting{so_far, {{.status = Status::crash}}};
    }
    return std::nullopt;
  };
}

bool z_after_trigger_of_b(const std::vector<Job>& jobs) {
  const auto triggers_b = [](const Job& job) { return job.probe.text == "b" && job.task == Task::probe; };
  return jobs.back().probe.text == "z" && std::any_of(jobs.begin(), jobs.end(), triggers_b);
}

Cause cause_on(const std::function<bool(const std::vector<Job>&)>& driver, Use use) {
  return diagnose({jobs_named("abcz")}, use, on_driver(driver)).cause;
}

}  // namespace

TEST_CASE("only a fault that needs an invalid call is excused") {
  CHECK(cause_on(z_after_trigger_of_b, Use::invalid) == Cause::invalid_call);
  CHECK(cause_on(z_after_trigger_of_b, Use::valid) == Cause::used_process);
  for (const Use use : {Use::valid, Use::invalid}) {
    CHECK(cause_on([](auto& jobs) { return jobs.size() == 4; }, use) == Cause::used_process);
    CHECK(cause_on([](auto&) { return false; }, use) == Cause::chance);
  }
}

TEST_CASE("a fault that one replay meets by luck is still chance") {
  int jobs_run = 0;
  CHECK(cause_on([&](auto&) { return ++jobs_run == 3; }, Use::valid) == Cause::chance);
}

TEST_CASE("a sequence is shortened to what it needs") {
  const Sighting seen{jobs_named("abcdefghz"), {{.status = Status::crash}}};
  const auto jobs = shortened(seen, on_driver(z_after_trigger_of_b)).jobs;
  REQUIRE(jobs.size() == 2);
  CHECK(jobs[0].probe.text + jobs[1].probe.text == "bz");
}
