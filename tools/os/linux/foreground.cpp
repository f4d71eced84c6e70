#include "foreground.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstdio>

#include "spawning.hpp"

namespace clq {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

pid_t spawn_with_mask(const Command& command, const sigset_t& mask) {
  auto arguments = command.arguments;
  auto environment = environment_for(command);
  const sigset_t ignored_here = set_of({SIGPIPE, SIGXFSZ});
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  posix_spawnattr_setsigdefault(&attributes, &ignored_here);
  posix_spawnattr_setsigmask(&attributes, &mask);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments.front().c_str(), nullptr, &attributes, pointers_to(arguments).data(),
                                 pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + arguments.front());
  return child;
}

}  // namespace

Ending run_in_foreground(const Command& command) {
  prctl(PR_SET_CHILD_SUBREAPER, 0);
  std::signal(SIGCHLD, SIG_DFL);
  const sigset_t awaited = set_of({SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2});
  sigset_t before;
  sigprocmask(SIG_BLOCK, &awaited, &before);
  const pid_t child = spawn_with_mask(command, before);
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t received{};
    const int signal = sigwaitinfo(&awaited, &received);
    // The terminal's keys reach the program by themselves.
    const bool is_from_keys = received.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !is_from_keys) kill(child, signal);
  }
  return WIFSIGNALED(status) ? Ending{.signal = WTERMSIG(status)} : Ending{.code = WEXITSTATUS(status)};
}

void end_as(const Ending& ending) {
  std::fflush(nullptr);
  if (ending.signal != 0) {
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(ending.signal, SIG_DFL);
    const sigset_t that_signal = set_of({ending.signal});
    raise(ending.signal);
    sigprocmask(SIG_UNBLOCK, &that_signal, nullptr);
  }
  std::exit(ending.code);
}

}  // namespace clq
