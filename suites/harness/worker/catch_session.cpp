#include "catch_session.hpp"

#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <array>
#include <set>

#include "case_results.hpp"
#include "execution.hpp"
#include "registry.hpp"
#include "supervised.hpp"
#include "system.hpp"

namespace clq {
namespace {

// Catch2 installs its own handlers for crashes around each test body. A driver may need its own there: PoCL handles
// the SIGFPE of an integer division in a kernel.
std::function<void()> restore_drivers_handlers;
Job next_job;
Reporter next_reporter = [](const CaseReport&) {};
Outcome last_outcome;

void run_current_probe() {
  next_job.probe = {Catch::getResultCapture().getCurrentTestName()};
  restore_drivers_handlers();
  std::string findings;
  last_outcome = execute(next_job, [&](const CaseReport& ended) {
    next_reporter(ended);
    if (is_finding(ended.result.status)) {
      findings += ended.result.id.text + ": " + account_of(ended.result) + "\n" + ended.log;
    }
  });
  restore_drivers_handlers = saved_handlers();
  INFO(name_of(last_outcome.status) << ": " << last_outcome.detail << '\n' << last_outcome.log);
  CHECK((last_outcome.status == Status::pass || last_outcome.status == Status::skip));
  INFO(findings);
  CHECK(findings.empty());
}

// There can be only one session in a process, but it can run many times.
int run_session(int argc, const char* const* argv) {
  static Catch::Session& session = *[] {
    for (const auto& [id, probe] : declared_probes()) {
      // Catch2 3 keeps a reference to the tag's text.
      static std::set<std::string> tags;
      const std::string& tag = *tags.insert("[" + id.text.substr(0, id.text.find('.')) + "]").first;
      const Catch::AutoReg registered(Catch::makeTestInvoker(run_current_probe), CATCH_INTERNAL_LINEINFO, "",
                                      {id.text, tag});
    }
    return new Catch::Session;
  }();
  session.useConfigData({});
  restore_drivers_handlers = saved_handlers();
  const int code = session.run(argc, argv);
  restore_drivers_handlers();
  return code;
}

}  // namespace

Outcome run_test_case(const Job& job, const Reporter& report) {
  next_job = job;
  next_reporter = report;
  last_outcome = {.detail = "the worker has no such probe"};
  const std::array arguments{"clquirks-worker",       "--reporter",          "compact", "--out",
                             this_system.null_device, job.probe.text.c_str()};
  run_session(arguments.size(), arguments.data());
  return last_outcome;
}

int run_catch_command_line(int argc, char** argv) { return run_session(argc, argv); }

}  // namespace clq
