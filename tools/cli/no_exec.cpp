// Built in place of exec_command.cpp on systems other than Linux.
#include "application_commands.hpp"

namespace clq {

void exec_command(const ExecOptions&) {
  throw InputError(
      "exec works only on Linux, where a library can take the loader's place; on this system, `export --kernel-header` "
      "and `explain` give the same fixes as source");
}

}  // namespace clq
