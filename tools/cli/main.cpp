#include <fmt/format.h>

#include "arguments.hpp"
#include "console.hpp"
#include "installation.hpp"
#include "interruption.hpp"
#include "strays.hpp"
#include "text.hpp"

namespace clq {
namespace {

ExitCode run_command_line(int argc, char** argv) {
  CLI::App app("Finds the bugs of OpenCL drivers, proves their workarounds and writes a compatibility matrix.",
               "clquirks");
  app.set_version_flag("--version", fmt::format("clquirks {}", suite_version()));
  app.allow_windows_style_options(false);  // A path may start with a slash there too.
  app.require_subcommand(0, 1);
  ExitCode result = ExitCode::done;
  add_ctest_commands(app, result);
  add_running_commands(app, result);
  add_matrix_commands(app, result);
  add_application_commands(app, result);
  add_manual_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::done;
  } catch (const CLI::ParseError&) {
    disown_outputs_of_refused_run(app);
    throw;
  }
  if (app.get_subcommands().empty()) throw InputError("a command is needed; `clquirks --help` lists them");
  return result;
}

}  // namespace
}  // namespace clq

int main(int argc, char** argv) {
  using namespace clq;
  prepare_streams();
  const StrayCatcher strays;
  try {
    return static_cast<int>(run_command_line(argc, argv));
  } catch (const Interrupted& interruption) {
    return interruption.exit_code();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clquirks: %s\n", one_line(error.what()).c_str());
    return static_cast<int>(ExitCode::bad_input);
  }
}
