// Has programs built and run by other processes, which share the driver's cache of kernels with this one. Each is this
// executable, started anew, since a driver does not survive being forked.
#pragma once

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <span>

#include "gpu.hpp"

namespace clq {

// Those that the loader shows, in an order that is the same in each process. The program that runs probes supplies it.
std::vector<cl::Device> all_devices();

// A program whose kernel `k(global int*)` is to leave `due` in an int that starts as 0.
struct Errand {
  std::string source;
  std::string options;
  cl_int due = 0;
};

// A main that finds this as its first argument calls `run_errands`.
inline constexpr std::string_view errands_flag = "--errands";

// The arguments after the flag are the device's index, a file for the answers, and each errand's source and options.
// The file gets a line once the device is open, and then one for each errand: its result, or an error's name.
[[noreturn]] inline void run_errands(std::span<char*> arguments) {
  constexpr unsigned patience_seconds = 100;
  alarm(patience_seconds);
  std::ofstream answers(arguments[1]);
  Gpu gpu;
  try {
    expect_no_error([&] {
      gpu.device = all_devices().at(std::stoul(arguments[0]));
      gpu.context = cl::Context(gpu.device);
      gpu.queue = gpu.make_queue();
      answers << "open" << std::endl;
      for (size_t at = 2; at + 1 < arguments.size(); at += 2) {
        const auto out = gpu.run<cl_int>(gpu.kernel(arguments[at], arguments[at + 1]), {0}, 1);
        answers << out[0] << std::endl;
      }
    });
  } catch (const Mismatch& mismatch) {
    if (gpu.queue()) answers << mismatch.observed << std::endl;
  }
  _exit(0);
}

// It starts at once, and does not outlive this object.
class OtherProcess {
 public:
  OtherProcess(const Gpu& gpu, std::vector<Errand> errands)
      : errands_(std::move(errands)), answers_(scratch_folder() / "answers") {
    const auto devices = all_devices();
    const auto own = std::ranges::find(devices, gpu.device(), [](const cl::Device& device) { return device(); });
    std::vector<std::string> words{"/proc/self/exe", std::string(errands_flag), text(own - devices.begin()), answers_};
    for (const Errand& errand : errands_) words.insert(words.end(), {errand.source, errand.options});
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    const int error = posix_spawn(&id_, pointers[0], nullptr, nullptr, pointers.data(), environ);
    skip_unless(error == 0, text("another process cannot be started: ", std::strerror(error)));
  }
  ~OtherProcess() { wait(); }
  OtherProcess(const OtherProcess&) = delete;
  OtherProcess& operator=(const OtherProcess&) = delete;

  void expect_errands_done() {
    wait();
    std::ifstream answers(answers_);
    std::string line;
    // A device may be set to serve one process at a time.
    skip_unless(bool(std::getline(answers, line)), "another process cannot open the device");
    for (const Errand& errand : errands_) {
      const std::string due = text(errand.due, " from another process's kernel");
      expect_progress(bool(std::getline(answers, line)), due,
                      WIFSIGNALED(status_) ? text("its end by signal ", WTERMSIG(status_)) : "its exit");
      expect_accepted(!line.starts_with("CL_"), due, line);
      expect(line == text(errand.due), due, line);
    }
  }

 private:
  void wait() {
    while (id_ > 0 && waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
    id_ = 0;
  }

  std::vector<Errand> errands_;
  std::filesystem::path answers_;
  pid_t id_ = 0;
  int status_ = 0;
};

}  // namespace clq
