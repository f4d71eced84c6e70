#include "worker.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <utility>

#include "case_results.hpp"
#include "clock.hpp"
#include "crash_trace.hpp"
#include "death.hpp"
#include "environment.hpp"
#include "errors.hpp"
#include "hooking.hpp"
#include "installation.hpp"
#include "interruption.hpp"
#include "protocol_json.hpp"
#include "system.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::chrono::milliseconds tick{50};

// Kernel caches hide build bugs, so no worker sees the user's.
constexpr std::array cache_variables{"XDG_CACHE_HOME",        "POCL_CACHE_DIR", "CUDA_CACHE_PATH",
                                     "MESA_SHADER_CACHE_DIR", "NEO_CACHE_DIR",  "AMD_COMGR_CACHE_DIR",
                                     "cl_cache_dir"};

// A dying driver may have written over the field.
template <size_t Size>
std::string text_of(const std::array<char, Size>& field) {
  return {field.data(), strnlen(field.data(), Size)};
}

// Not an object, if there is no line or a dying worker has cut it short.
Json parse_reply(const std::optional<std::string>& line) { return Json::parse(line.value_or(""), nullptr, false); }

// Only Linux's loaders can be shown one driver. There, CLQUIRKS_NO_LOADER tells a loader's fault from a driver's.
bool opens_driver_itself() { return !this_system.has_icd_files || !variable("CLQUIRKS_NO_LOADER").empty(); }

// A worker leaves the user's folder, and its driver may load a compiler after that.
std::string with_full_paths(std::string_view folders) {
  std::vector<std::string> full;
  for (const std::string_view folder : split(folders, ':')) {
    const bool is_as_meant = folder.starts_with('/') || folder.starts_with('$');
    full.push_back(is_as_meant ? std::string(folder) : (std::filesystem::current_path() / folder).string());
  }
  return fmt::format("{}", fmt::join(full, ":"));
}

}  // namespace

Worker::Worker(const Driver& driver, const Supervision& supervision, const std::string& shared_caches)
    : driver_(driver),
      supervision_(supervision),
      folder_(supervision.scratch.new_folder()),
      caches_(shared_caches.empty() ? folder_ / "caches" : supervision.scratch.path() / ("caches-" + shared_caches)) {}

// A killed process ends only once the driver has released its context, which on a GPU takes long.
Worker::~Worker() {
  const auto killed = Clock::now();
  process_.reset();
  if (TimeSpent* spent = supervision_.time_spent) {
    const Whereabouts place = whereabouts();
    spent->in_drivers += place.driver_seconds;
    if (place.in_call) spent->in_drivers += std::chrono::duration<double>(killed - place.call_start).count();
    spent->ending_workers += seconds_since(killed);
  }
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

// The two loaders follow different rules; a folder with one .icd file, and no other variable, means the same to both.
void Worker::start(const std::vector<std::string>& arguments) {
  check_for_interruption();
  const auto vendors = folder_ / "vendors", temporary = folder_ / "tmp";
  for (const auto& folder : {vendors, temporary, caches_}) std::filesystem::create_directory(folder);
  if (!(std::ofstream(vendors / "driver.icd") << driver_.library << std::endl)) {
    throw InputError(fmt::format("cannot write in {}: {}", folder_.string(), std::strerror(errno)));
  }
  Command command{.arguments = worker_command(arguments),
                  .environment = {{"OCL_ICD_VENDORS", (vendors / "").string()},
                                  {"OCL_ICD_FILENAMES", std::nullopt},
                                  {"OPENCL_VENDOR_PATH", std::nullopt},
                                  {direct_driver_variable, opens_driver_itself() ? driver_.library : ""}}};
  for (const char* name : {"TMPDIR", "TMP", "TEMP"}) command.environment[name] = temporary.string();
  for (const char* name : cache_variables) command.environment[name] = caches_.string();
  if (const std::string folders = variable("LD_LIBRARY_PATH"); !folders.empty()) {
    command.environment["LD_LIBRARY_PATH"] = with_full_paths(folders);
  }
  for (const auto& [name, value] : driver_.environment) command.environment[name] = value;
  if (driver_.fix) add_hook_plan(command, {.forced = {*driver_.fix}}, folder_);
  if (driver_.fix && !opens_driver_itself()) add_stand_in(command);
  process_ = std::make_unique<Process>(command);
}

Whereabouts Worker::whereabouts() const {
  Whereabouts place{.allowance = long_allowance};
  std::ifstream(folder_ / "whereabouts", std::ios::binary).read(reinterpret_cast<char*>(&place), sizeof place);
  return place;
}

double Worker::allowance(const Whereabouts& place) const {
  // The file holds zeros for a moment after the worker has made it.
  const double seconds = place.allowance > 0 ? std::fmin(place.allowance, long_allowance) : long_allowance;
  return std::fmin(seconds, supervision_.timeout.value_or(seconds));
}

// Counts ticks and not the clock's time, so that a suspended machine or process gives no timeout.
std::optional<std::string> Worker::await_reply() {
  std::uint64_t serial = 0;
  for (std::chrono::duration<double> stalled{};; stalled += tick) {
    auto reply = process_->receive(tick);
    check_for_interruption();
    if (reply || process_->ending()) return reply;
    const Whereabouts place = whereabouts();
    if (std::exchange(serial, place.serial) != place.serial) stalled = {};
    if (stalled.count() >= allowance(place)) return std::nullopt;
  }
}

CaseResult Worker::last_case() const {
  const Whereabouts place = whereabouts();
  const auto& ending = process_->ending();
  const std::string how = ending ? describe(*ending) : fmt::format("no answer for {:.3g} s", allowance(place));
  return {.id = {text_of(place.sample)},
          .status = ending ? Status::crash : Status::timeout,
          .impact = Impact::crash,
          .expected = place.stage == Stage::exit ? "a clean exit" : "an answer",
          .observed = Death{how, text_of(place.call), place.in_call}.text()};
}

Outcome Worker::death() const {
  const Whereabouts place = whereabouts();
  const CaseResult last = last_case();
  const std::string observed = last.observed + (last.id.text.empty() ? "" : " (case " + last.id.text + ")");
  const Status status = last.status;
  Outcome outcome{.status = Status::blocked, .log = process_->output(), .blocked_by = status};
  switch (place.stage) {
    case Stage::setup:
      outcome.detail = "the set-up failed: " + observed;
      break;
    case Stage::shared_control:
      outcome.detail = fmt::format("it builds on {}, which failed: {}", text_of(place.owner), observed);
      break;
    case Stage::control:
      outcome.detail = "the control failed: " + observed;
      break;
    default:
      outcome.status = status;
      outcome.blocked_by.reset();
      outcome.detail = fmt::format("expected {}, observed {}", last.expected, observed);
  }
  return outcome;
}

// A dying driver may have written over the case's name, so only one that the job asked for is believed.
void Worker::add_death(Attempt& attempt, const Job& job) const {
  const Outcome outcome = death();
  if (job.task != Task::probe || outcome.status == Status::blocked) {
    attempt = {outcome};
    return;
  }
  CaseResult last = last_case();
  if (!is_among(last.id, job.cases)) last.id = whole_case;
  if (last.status == Status::crash) last.backtrace = read_crash_trace(folder_ / crash_trace_name);
  attempt.log = outcome.log;
  attempt.add({last});
}

Attempt Worker::run(const Job& job) {
  const auto start_time = Clock::now();
  if (!process_) start({"--serve", (folder_ / "whereabouts").string()});
  process_->send(json_text(job));
  std::vector<CaseResult> ended;
  std::string first_log;
  Json reply = parse_reply(await_reply());
  for (; reply.contains("case"); reply = parse_reply(await_reply())) {
    const CaseReport report = reply;
    ended.push_back(report.result);
    if (first_log.empty()) first_log = report.log;
  }

  Attempt attempt{reply.is_object() ? reply.get<Outcome>() : Outcome{.status = Status::pass}};
  if (attempt.status != Status::blocked) {
    attempt.add(ended);
    if (attempt.log.empty()) attempt.log = first_log;
  }
  if (!reply.is_object()) add_death(attempt, job);
  // Drivers take a full disk badly, and in every way.
  if (attempt.status != Status::pass) supervision_.scratch.check_room();
  attempt.seconds = seconds_since(start_time);
  return attempt;
}

Attempt Worker::run_to_exit(const Job& job) {
  Attempt attempt = run(job);
  if (attempt.status != Status::pass) return attempt;
  await_reply();
  const auto& ending = process_->ending();
  if (!ending || ending->code != 0 || ending->signal != 0) add_death(attempt, job);
  return attempt;
}

std::variant<Listing, DriverError> Worker::list() {
  start({"--list", (folder_ / "whereabouts").string(), driver_.library});
  const Json reply = parse_reply(await_reply());
  const auto listing = reply.is_object() ? std::optional(reply.get<Listing>()) : std::nullopt;
  if (!listing || !listing->error.empty()) supervision_.scratch.check_room();
  if (listing) return *listing;
  const Outcome outcome = death();
  return DriverError{driver_.name, outcome.status, outcome.detail};
}

}  // namespace clq
