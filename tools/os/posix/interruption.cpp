#include "interruption.hpp"

#include <atomic>
#include <csignal>

namespace clq {
namespace {

std::atomic<int> received = 0;

}  // namespace

void defer_interruptions() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int signal) { received = signal; });
    if (number == SIGHUP && before == SIG_IGN) std::signal(number, SIG_IGN);  // We run under nohup.
  }
  // A dead child or a file size limit then shows as an error of the write.
  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

void check_for_interruption() {
  if (received != 0) throw Interrupted{received};
}

}  // namespace clq
