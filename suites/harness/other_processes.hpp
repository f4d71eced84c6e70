// Has programs built and run by other processes, which share the driver's cache of kernels with this one. Each is this
// executable, started anew, since a driver does not survive being forked.
#pragma once

#include <fstream>
#include <utility>

#include "deadline.hpp"
#include "gpu.hpp"
#include "host_system.hpp"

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

// The folder's file `errands` has the device's index, and each errand's source and options, each ended by a NUL. Its
// file `answers` gets a line once the device is open, and then one for each errand: its result, or an error's name.
[[noreturn]] inline void run_errands(const std::filesystem::path& folder) {
  set_deadline(std::chrono::seconds(100), [] { leave_at_once(1); });
  std::vector<std::string> arguments;
  std::ifstream errands(folder / "errands", std::ios::binary);
  for (std::string argument; std::getline(errands, argument, '\0');) arguments.push_back(argument);
  std::ofstream answers(folder / "answers");
  Gpu gpu;
  try {
    expect_no_error([&] {
      gpu.device = all_devices().at(std::stoul(arguments.at(0)));
      gpu.context = cl::Context(gpu.device);
      gpu.queue = gpu.make_queue();
      answers << "open" << std::endl;
      for (size_t at = 1; at + 1 < arguments.size(); at += 2) {
        const auto out = gpu.run<cl_int>(gpu.kernel(arguments[at], arguments[at + 1]), {0}, 1);
        answers << out[0] << std::endl;
      }
    });
  } catch (const Mismatch& mismatch) {
    if (gpu.queue()) answers << mismatch.observed << std::endl;
  }
  leave_at_once(0);
}

// It starts at once, and does not outlive this object.
class OtherProcess {
 public:
  OtherProcess(const Gpu& gpu, std::vector<Errand> errands) : errands_(std::move(errands)), folder_(scratch_folder()) {
    const auto devices = all_devices();
    const auto own = std::ranges::find(devices, gpu.device(), [](const cl::Device& device) { return device(); });
    std::ofstream file(folder_ / "errands", std::ios::binary);
    file << own - devices.begin() << '\0';
    for (const Errand& errand : errands_) file << errand.source << '\0' << errand.options << '\0';
    file.close();
    await_ending_ = start_own_program(std::string(errands_flag), folder_);
    skip_unless(await_ending_ != nullptr, "another process cannot be started");
  }
  ~OtherProcess() { wait(); }
  OtherProcess(const OtherProcess&) = delete;
  OtherProcess& operator=(const OtherProcess&) = delete;

  void expect_errands_done() {
    wait();
    std::ifstream answers(folder_ / "answers");
    std::string line;
    // A device may be set to serve one process at a time.
    skip_unless(bool(std::getline(answers, line)), "another process cannot open the device");
    for (const Errand& errand : errands_) {
      const std::string due = text(errand.due, " from another process's kernel");
      expect_progress(bool(std::getline(answers, line)), due, ending_);
      expect_accepted(!line.starts_with("CL_"), due, line);
      expect(line == text(errand.due), due, line);
    }
  }

 private:
  void wait() {
    if (await_ending_) ending_ = std::exchange(await_ending_, nullptr)();
  }

  std::vector<Errand> errands_;
  std::filesystem::path folder_;
  std::function<std::string()> await_ending_;
  std::string ending_;
};

}  // namespace clq
