#include "column.hpp"

#include "all_cases.hpp"
#include "catch.hpp"

using namespace clq;

namespace {

// Where a made-up driver is when it is asked about a case.
struct Moment {
  std::string id;             // "whole" stands for the work that the cases share.
  std::vector<CaseId> cases;  // Of the job.
  bool is_shared = false;
  int jobs_before = 0;  // In this process.
  int process = 0;      // Counted from 1.

  bool has(const std::string& wanted) const { return std::count(cases.begin(), cases.end(), CaseId{wanted}) > 0; }
};

using Behaviour = std::function<Status(const Moment&)>;

class MadeUpWorker final : public JobRunner {
 public:
  MadeUpWorker(Behaviour behaviour, Moment start) : behaviour_(std::move(behaviour)), moment_(std::move(start)) {}

  Attempt run(const Job& job) override {
    Attempt attempt{{.status = Status::pass}};
    moment_.cases = job.cases;
    if (job.probe.text == "build.asked" && job.task == Task::probe && goes_on(whole_case, attempt)) {
      for (auto id = job.cases.begin(); id != job.cases.end() && goes_on(*id, attempt);) ++id;
    }
    ++moment_.jobs_before;
    return attempt;
  }

  Attempt run_to_exit(const Job& job) override { return run(job); }

 private:
  bool goes_on(const CaseId& id, Attempt& attempt) {
    moment_.id = id.text;
    const Status status = behaviour_(moment_);
    if (id == whole_case && status == Status::pass) return true;
    if (status == Status::blocked) {
      attempt = {{.status = status, .blocked_by = Status::fail}};
      return false;
    }
    const bool died = status == Status::crash || status == Status::timeout;
    attempt.add({{id, status, died ? Impact::crash : Impact::wrong_result}});
    return !died && id != whole_case;
  }

  Behaviour behaviour_;
  Moment moment_;
};

struct Examined {
  Result result;
  std::vector<Result> device_findings;
  int processes = 0;

  // "b crash, c fail flaky; 2 not run; the device's fail"
  std::string text() const {
    std::string all;
    for (const CaseResult& one : result.cases) {
      all += (all.empty() ? "" : ", ") + one.id.text + " " + std::string(name_of(one.status)) +
             (one.flaky ? " flaky" : "");
    }
    if (all.empty()) all = name_of(result.status);
    for (const NotRun& group : result.not_run) all += "; " + std::to_string(group.cases.size()) + " not run";
    for (const Result& finding : device_findings) all += "; the device's " + std::string(name_of(finding.status));
    return all;
  }
};

// After one other probe, so that the shared process is a used one.
Examined examined(const Behaviour& behaviour,
                  ChosenProbe probe = {{.probe = {.cases = {{"a"}, {"b"}, {"c"}, {"d"}, {"e"}}}}}) {
  Examined found;
  const Hire hire = [&](const Driver&, const std::string& caches) {
    return std::make_unique<MadeUpWorker>(behaviour,
                                          Moment{.is_shared = !caches.empty(), .process = ++found.processes});
  };
  const ChosenProbe simplest{{.probe = {.id = {"build.simplest"}, .cases = {whole_case}}}};
  Column column({}, {simplest}, hire, {}, {});
  SharedWorker shared;
  column.examine(simplest, shared);
  probe.probe.id = {"build.asked"};
  found.result = column.examine(probe, shared);
  found.device_findings = column.take_device_findings();
  return found;
}

Behaviour giving(Status status, const std::function<bool(const Moment&)>& when) {
  return [=](const Moment& at) { return when(at) ? status : Status::pass; };
}

Behaviour either(const Behaviour& first, const Behaviour& second) {
  return [=](const Moment& at) { return first(at) == Status::pass ? second(at) : first(at); };
}

}  // namespace

TEST_CASE("how a cell is decided") {
  const auto in = [](const std::string& id) { return [=](const Moment& at) { return at.id == id; }; };
  const auto in_each = [](const Moment& at) { return at.id != "whole"; };
  const Behaviour a_fails = giving(Status::fail, in("a"));
  const Behaviour c_fails_once = giving(Status::fail, [](auto& at) { return at.id == "c" && at.process == 1; });
  const Behaviour c_fails_if_used = giving(Status::fail, [](auto& at) { return at.id == "c" && at.jobs_before > 0; });
  const struct {
    const char* rule;
    Behaviour behaviour;
    std::string cell;
  } table[] = {
      {"a pass stands", giving(Status::fail, in("none")), "pass"},
      {"a steady finding stands", a_fails, "a fail"},
      {"a skipped case is named", giving(Status::skip, in("b")), "pass; 1 not run"},
      {"a probe whose cases all skip is a skip", giving(Status::skip, in_each), "skip"},
      {"a used process cannot make a skip",
       giving(Status::skip, [](auto& at) { return at.is_shared && at.id != "whole"; }), "pass"},
      {"a crash costs one case", either(either(a_fails, giving(Status::crash, in("b"))), giving(Status::fail, in("e"))),
       "a fail, e fail, b crash"},
      {"so does a hang", giving(Status::timeout, in("b")), "b timeout"},
      {"hangs are bounded", giving(Status::timeout, in_each), "a timeout, b timeout, c timeout; 2 not run"},
      {"a fault of shared work is traced to its case",
       giving(Status::crash, [](auto& at) { return at.id == "whole" && at.has("d"); }), "d crash"},
      {"or else is the whole probe's",
       giving(Status::crash, [](auto& at) { return at.id == "whole" && at.has("a") && at.has("e"); }), "whole crash"},
      {"a fault seen once is flaky", c_fails_once, "c fail flaky"},
      {"and a steady one does not hide it", either(a_fails, c_fails_once), "a fail, c fail flaky"},
      {"a fault of a used process is the device's", c_fails_if_used, "pass; the device's fail"},
      {"also where the case skips alone", either(either(a_fails, c_fails_if_used), giving(Status::skip, in("c"))),
       "a fail; 1 not run; the device's fail"},
      {"a control that fails in a further process is a finding",
       either(giving(Status::crash, in("b")), giving(Status::blocked, [](auto& at) { return !at.has("a"); })),
       "b crash, whole fail flaky; 3 not run"},
      {"what a shared process saw of a case that was given up stands",
       [](const Moment& at) {
         if (at.is_shared) return at.id == "e" ? Status::fail : Status::pass;
         return at.id == "whole" ? Status::pass : Status::timeout;
       },
       "e fail, a timeout, b timeout, c timeout; 1 not run"},
      {"even beside a steady one", either(a_fails, c_fails_if_used), "a fail; the device's fail"},
  };
  for (const auto& row : table) {
    INFO(row.rule);
    CHECK(examined(row.behaviour).text() == row.cell);
  }
}

TEST_CASE("a probe whose every case crashes takes a bounded number of processes") {
  ChosenProbe many;
  for (int i = 0; i < 500; ++i) many.probe.cases.push_back({std::to_string(i)});
  const Examined found = examined(giving(Status::crash, [](auto& at) { return at.id != "whole"; }), many);
  CHECK(found.processes == 1 + most_processes);
  CHECK(found.result.cases.size() == most_processes);
  CHECK(found.result.not_run.at(0).cases.size() == 500 - most_processes);
}

TEST_CASE("an invalid case's impact is invalid-call, however it ends") {
  const ChosenProbe mixed{{.probe = {.cases = {{"bad"}, {"good"}}}, .use = Use::invalid, .invalid_cases = {{"bad"}}}};
  const Result result = examined(giving(Status::crash, [](auto& at) { return at.id != "whole"; }), mixed).result;
  REQUIRE(result.cases.size() == 2);
  CHECK((result.cases[0].id.text == "good" && result.cases[0].impact == Impact::crash));
  CHECK((result.cases[1].impact == Impact::invalid_call && result.impact == Impact::crash));
}
