#include "process_group.hpp"

#include <fmt/format.h>

#include <csignal>
#include <map>
#include <utility>

#include "process.hpp"

namespace clq {

ProcessGroup::ProcessGroup(int leader) : id_(leader) {}

void ProcessGroup::kill() {
  if (id_ != 0) ::kill(-static_cast<pid_t>(std::exchange(id_, 0)), SIGKILL);
}

std::string describe(const Ending& ending) {
  static const std::map<int, const char*> names{
      {SIGABRT, "SIGABRT"}, {SIGALRM, "SIGALRM"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
      {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"}, {SIGQUIT, "SIGQUIT"},
      {SIGSEGV, "SIGSEGV"}, {SIGSYS, "SIGSYS"},   {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}, {SIGUSR1, "SIGUSR1"},
      {SIGUSR2, "SIGUSR2"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}};
  if (ending.signal == 0) return fmt::format("exit({})", ending.code);
  return names.contains(ending.signal) ? names.at(ending.signal) : fmt::format("signal {}", ending.signal);
}

}  // namespace clq
