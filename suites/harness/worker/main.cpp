// The worker loads one driver. The runner starts it in one of these ways; any other arguments go to Catch2.
//   --catalogue                     sends the probes, and loads no driver
//   --loader                        sends the ICD loader's path, and loads no driver
//   --list WHEREABOUTS LIBRARY      sends the driver's devices
//   --serve WHEREABOUTS             answers each job with its cases, and then an outcome
// A probe may start it with --errands, which other_processes.hpp describes.
#include <cstdio>
#include <cstdlib>

#include "catch_session.hpp"
#include "console.hpp"
#include "crash_trace.hpp"
#include "driver_table.hpp"
#include "execution.hpp"
#include "listing.hpp"
#include "other_processes.hpp"
#include "protocol_json.hpp"
#include "registry.hpp"
#include "supervised.hpp"
#include "tracing.hpp"

namespace clq {
namespace {

void send(const Json& message) {
  wait_out_crash();
  send_to_parent(json_text(message));
}

void attach_to_runner(const char* whereabouts) {
  submit_to_parent();
  publish_whereabouts(whereabouts);
}

// Returns only after a teardown probe, whose question is what happens at a normal exit.
void serve() {
  while (const auto line = receive_from_parent()) {
    const auto job = Json::parse(*line).get<Job>();
    const bool is_users = job.task == Task::compile || !job.launch.file.empty();
    send(is_users ? execute(job, send) : run_test_case(job, send));
    if (!is_users && declared_probes().at(job.probe).declaration.role == Role::teardown) return;
  }
  leave_at_once(0);
}

int run_worker(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (mode == "--catalogue") {
    send(catalogue());
  } else if (mode == "--loader") {
    send(opencl_library().file());
  } else if (mode == "--list" && argc == 4) {
    attach_to_runner(argv[2]);
    enter_stage(Stage::trigger, {});
    send(list_driver(argv[3]));
    leave_at_once(0);
  } else if (mode == "--serve" && argc == 3) {
    attach_to_runner(argv[2]);
    trace_crashes_to(std::filesystem::path(argv[2]).replace_filename(crash_trace_name));
    serve();
    enter_stage(Stage::exit, {});
  } else if (mode == errands_flag && argc == 3) {
    run_errands(argv[2]);
  } else {
    return run_catch_command_line(argc, argv);
  }
  return 0;
}

}  // namespace
}  // namespace clq

// In a sanitized build, a driver's crashes, leaks and refused allocations must look as they do in any other.
extern "C" const char* __asan_default_options() {
  return "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:detect_leaks=0:allocator_may_return_null=1";
}

int main(int argc, char** argv) {
  clq::prepare_streams();
  try {
    return clq::run_worker(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clquirks-worker: %s\n", error.what());
    return 2;
  }
}
