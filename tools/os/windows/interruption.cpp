#include "interruption.hpp"

#include <atomic>
#include <csignal>

#include "win32.hpp"

namespace clq {
namespace {

std::atomic<int> received = 0;

// When its window is closed, a program ends as soon as this returns. Otherwise it has five seconds to leave a matrix.
BOOL WINAPI on_console_event(DWORD event) {
  const bool is_from_keys = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
  received = is_from_keys ? SIGINT : SIGTERM;
  if (!is_from_keys) Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void defer_interruptions() {
  [[maybe_unused]] static const bool is_set = SetConsoleCtrlHandler(on_console_event, TRUE);
}

void check_for_interruption() {
  if (received != 0) throw Interrupted{received};
}

}  // namespace clq
