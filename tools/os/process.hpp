#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clq {

struct Command {
  std::vector<std::string> arguments;                             // The first is looked up on PATH.
  std::map<std::string, std::optional<std::string>> environment;  // Changes to our own; nullopt unsets.
  std::filesystem::path folder;                                   // Ours, if empty.
  bool shares_our_output = false;                                 // Otherwise only the end of its output is kept.
};

struct Ending {
  int code = 0;
  int signal = 0;
};

// "SIGSEGV", "0xC0000005 (access violation)" or "exit(1)".
std::string describe(const Ending& ending);

// A child in a process group of its own, with a two-way channel of lines on descriptor 3. The group is killed when
// the child ends or this object does. Use each object on one thread only.
class Process {
 public:
  // Throws InputError if the program cannot be started.
  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void send(const std::string& line);

  // The next line on the channel. Returns nothing if the child has ended or none comes in time.
  std::optional<std::string> receive(std::chrono::milliseconds patience);

  const std::optional<Ending>& ending() const;

  // The last few kilobytes of its standard output and error.
  const std::string& output() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace clq
