// Ctrl-C and SIGTERM, turned into an exception so that children are killed and temporary files removed.
#pragma once

namespace clq {

struct Interrupted {
  int signal = 0;
  int exit_code() const { return 128 + signal; }
};

// Until this is called, the signals end the program at once.
void defer_interruptions();

// Throws Interrupted if a signal has come.
void check_for_interruption();

}  // namespace clq
