#include "bench.hpp"

#include <algorithm>
#include <fstream>

#include "errors.hpp"
#include "files.hpp"
#include "launch_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

// What a driver leaks, in memory or in its cache, goes with its process.
constexpr size_t launches_in_a_process = 200;

// The first frames in the driver's own libraries. A kernel's code lies somewhere else each time.
std::string place_of_crash(std::string_view backtrace) {
  constexpr size_t frames_that_tell = 2;
  std::string place;
  size_t frames = 0;
  for (const std::string_view line : split(backtrace, '\n')) {
    const auto words = split(line, ' ');
    if (words.size() < 2 || words[1].starts_with("libc.so")) continue;
    if (!words[1].starts_with("lib") || frames++ == frames_that_tell) break;
    place += words[1];
  }
  return place;
}

std::string signature_of(const Observation& seen) {
  if (seen.result == TestResult::wrong || seen.result == TestResult::timed_out) return "";
  std::string words = telling_words(seen.log);
  // Names and types are numbered.
  std::erase_if(words, [](unsigned char c) { return std::isdigit(c); });
  return words.empty() ? place_of_crash(seen.backtrace) : words;
}

std::optional<gen::WrongCell> first_wrong_cell(const LaunchTest& test, const std::filesystem::path& folder) {
  for (const LaunchArgument& output : test.outputs) {
    const std::string given = read_bytes(folder / output_name(0, output.index), output.size());
    const auto wrong = first_discrepancy(output, contents_of(output), {given.begin(), given.end()}, {});
    if (wrong) return gen::WrongCell{output.index, wrong->element};
  }
  return std::nullopt;
}

}  // namespace

DeviceBench::DeviceBench(const Target& target, const Supervision& supervision)
    : target_(target), supervision_(supervision), folder_(supervision.scratch.new_folder()) {}

Observation DeviceBench::run(const Launch& launch) {
  const LaunchTest& test = launch.tests.at(0);
  Job job = target_.job(Task::probe);
  job.launch = {.file = (folder_ / "launch.cl").string(), .output_folder = folder_.string(), .is_generated = true};
  job.cases = {test.id};
  if (!(std::ofstream(job.launch.file) << launch_text(launch) << std::flush))
    throw InputError("cannot write " + job.launch.file);
  if (!worker_) worker_.emplace(target_.driver, supervision_);
  const Attempt attempt = worker_->run(job);

  const TestRun run = run_of_test(attempt, test);
  Observation seen{.result = run.result, .detail = run.detail, .log = attempt.log, .seconds = attempt.seconds};
  // The test fits its kernel, so it is the driver that has lost the kernel or refused an argument.
  if (seen.result == TestResult::misfit) seen.result = TestResult::refused;
  if (!attempt.cases.empty()) seen.backtrace = attempt.cases.front().backtrace;
  if (seen.is_fault()) seen.signature = signature_of(seen);
  if (seen.result == TestResult::wrong) seen.wrong = first_wrong_cell(test, folder_);
  if ((is_trouble(seen.result) && seen.result != TestResult::wrong) || ++launches_ == launches_in_a_process) {
    worker_.reset();
    launches_ = 0;
  }
  return seen;
}

Observation DeviceBench::run_alone(const Launch& launch) {
  worker_.reset();
  launches_ = 0;
  return run(launch);
}

}  // namespace clq
