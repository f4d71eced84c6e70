#include "supervised.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "protocol.hpp"

namespace clq {

// Linux and macOS each have their own.
void end_with_parent();

void submit_to_parent() {
  end_with_parent();
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC);
}

void* map_new_file(const std::filesystem::path& file, std::string_view contents) {
  const int descriptor = open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  const bool written = write(descriptor, contents.data(), contents.size()) == static_cast<ssize_t>(contents.size());
  void* mapped =
      written ? mmap(nullptr, contents.size(), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : MAP_FAILED;
  if (mapped == MAP_FAILED) throw std::system_error(errno, std::generic_category(), file);
  close(descriptor);
  return mapped;
}

std::function<void()> saved_handlers() {
  static constexpr std::array numbers{SIGINT, SIGILL, SIGFPE, SIGSEGV, SIGTERM, SIGABRT};
  std::array<struct sigaction, numbers.size()> handlers{};
  stack_t stack{};
  for (size_t i = 0; i < numbers.size(); ++i) sigaction(numbers[i], nullptr, &handlers[i]);
  sigaltstack(nullptr, &stack);
  return [=] {
    for (size_t i = 0; i < numbers.size(); ++i) sigaction(numbers[i], &handlers[i], nullptr);
    sigaltstack(&stack, nullptr);
  };
}

}  // namespace clq
