#include "inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "clock.hpp"
#include "environment.hpp"
#include "files.hpp"
#include "text.hpp"
#include "tokens.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

// The race detector keeps some fifty bytes for each byte of a buffer.
constexpr size_t most_bytes_for_races = size_t{16} << 20;

constexpr size_t max_oclgrind_log_bytes = size_t{64} << 20;

struct Watch {
  bool races = true;
  bool uninitialised = true;
  bool all_groups = true;
  bool operator==(const Watch&) const = default;
};

std::optional<Target> oclgrind_among(const std::vector<Target>& targets) {
  for (const Target& target : targets) {
    if (is_oclgrind(target.device) && !target.device.emulated) return target;
  }
  return std::nullopt;
}

// Debian's package registers no .icd file, so the library is sought beside each folder of programs too.
std::optional<Driver> oclgrind_driver() {
  const std::string program_folders = variable("PATH") + ":/usr/local/bin:/usr/bin";
  for (const fs::path folder : split(program_folders, ':')) {
    for (const char* libraries : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
      const fs::path library = folder / ".." / libraries / "liboclgrind-rt-icd.so";
      std::error_code not_there;
      if (folder.is_absolute() && fs::exists(library, not_there))
        return Driver{library.filename().string(), library.string()};
    }
  }
  return std::nullopt;
}

std::optional<FlawKind> kind_of_complaint(std::string_view line) {
  const auto says = [&](const char* words) { return contains_any_case(line, words); };
  if (line.starts_with('\t')) return std::nullopt;
  if (says("data race")) return FlawKind::race;
  if (says("invalid read") || says("invalid write") || says("static array size")) return FlawKind::out_of_bounds;
  // To copy such a value there does no harm. Its use is reported when it comes.
  if (says("uninitialized value written to local")) return std::nullopt;
  if (says("uninitialized")) return FlawKind::uninitialised;
  if (says("divergence") || says("wait event") || says("without waiting")) return FlawKind::divergence;
  if (says("not aligned") || says("unaligned")) return FlawKind::misaligned;
  return std::nullopt;
}

std::optional<FlawPlace> place_in(std::string_view line, const UserKernel& kernel) {
  static const std::regex form(R"(\tAt line (\d{1,9}) \(column \d+\) of (.*):)");
  constexpr size_t longest_place = 4096;
  std::match_results<std::string_view::const_iterator> parts;
  if (line.size() > longest_place || !std::regex_match(line.begin(), line.end(), parts, form)) return std::nullopt;
  return FlawPlace{fs::path(users_file(parts[2], kernel)).lexically_normal().string(), std::stoul(parts[1])};
}

std::vector<Flaw> flaws_in(std::string_view log, const UserKernel& kernel) {
  std::vector<Flaw> all;
  bool in_flaw = false;
  for (const std::string_view line : split(log, '\n')) {
    if (!line.empty() && !line.starts_with('\t')) {
      const auto kind = kind_of_complaint(line);
      in_flaw = kind.has_value();
      if (kind) all.push_back({*kind, std::string(line.substr(0, line.find(" address 0x")))});
    } else if (in_flaw && line.find("@llvm.memcpy") != std::string_view::npos) {
      all.back().is_in_copy = true;
    } else if (const auto place = place_in(line, kernel); place && in_flaw) {
      if (all.back().places.empty() || all.back().places[0] != *place) all.back().places.push_back(*place);
    }
  }
  // What is read out of bounds, or too early, counts as uninitialised from then on.
  const bool strays = std::any_of(all.begin(), all.end(), [](auto& one) {
    return one.kind == FlawKind::out_of_bounds || one.kind == FlawKind::race;
  });
  std::vector<Flaw> distinct;
  for (const Flaw& flaw : all) {
    const auto is_alike = [&](const Flaw& other) {
      return other.kind == flaw.kind &&
             std::is_permutation(flaw.places.begin(), flaw.places.end(), other.places.begin(), other.places.end());
    };
    if (strays && flaw.kind == FlawKind::uninitialised) continue;
    if (std::none_of(distinct.begin(), distinct.end(), is_alike)) distinct.push_back(flaw);
  }
  return distinct;
}

size_t bytes_of(const LaunchTest& test) {
  size_t total = 0;
  for (const LaunchArgument* argument : arguments_of(test)) total += argument->size();
  return total;
}

bool has_image(const LaunchTest& test) {
  const auto arguments = arguments_of(test);
  return std::any_of(arguments.begin(), arguments.end(), [](auto* one) { return one->passing == Passing::image; });
}

bool has_awkward_vectors(const std::string& source) {
  return std::ranges::any_of(words_of(source), [](const std::string& word) {
    const auto type = parse_value_type(word);
    return type && (type->lanes == 3 || type->lanes == 16);
  });
}

// Oclgrind reports such values in sound kernels that copy a structure's padding, use an image of bytes, store a vector
// of three or swizzle one of sixteen.
void doubt_uninitialised(Inspection& seen, const LaunchTest& test, const std::string& source) {
  std::string excuse;
  if (has_awkward_vectors(source)) excuse = "with vectors of 3 or 16 it can be wrong";
  if (has_image(test)) excuse = "with images it can be wrong";
  const auto is_doubtful = [&](const Flaw& flaw) {
    return flaw.kind == FlawKind::uninitialised && (flaw.is_in_copy || !excuse.empty());
  };
  const auto first = std::find_if(seen.flaws.begin(), seen.flaws.end(), is_doubtful);
  if (first == seen.flaws.end()) return;
  const auto& places = first->places;
  seen.gap = fmt::format("Oclgrind sees an uninitialised value{}, but {}",
                         places.empty() ? "" : fmt::format(" at {}:{}", places[0].file, places[0].line),
                         first->is_in_copy ? "that may be a structure's padding" : excuse);
  std::erase_if(seen.flaws, is_doubtful);
}

class Simulation {
 public:
  Simulation(const UserKernel& kernel, const Inspector& inspector, const Scratch& scratch)
      : kernel_(with_options(kernel, options_for_inspection(kernel.options))),
        oclgrind_(*inspector.oclgrind),
        seconds_(inspector.seconds),
        scratch_(scratch) {}

  Inspection inspect(size_t test) {
    const std::string out_of_time = fmt::format("Oclgrind did not finish in its {:g} s", seconds_);
    if (seconds_since(start_) > seconds_) return {.gap = out_of_time};
    Watch watch{.races = bytes_of(kernel_.tests[test]) <= most_bytes_for_races};
    Inspection whole = watched(test, watch);
    if (whole.is_clean() && !watch.races) whole.gap = "the buffers are too large for Oclgrind to look for races";
    if (!whole.flaws.empty() || whole.run.result == TestResult::skipped || ran_to_its_end_) return whole;

    // A lesser look cannot clear the kernel, but it may still find the flaw.
    if (whole.run.result == TestResult::timed_out) {
      watch.all_groups = false;
      return {watched(test, watch).flaws, out_of_time};
    }
    watch.uninitialised = false;
    Inspection lesser = watched(test, watch);
    if (lesser.gap.empty()) lesser.gap = "Oclgrind could not follow this kernel's uninitialised values";
    return lesser;
  }

 private:
  void start_worker(Watch watch) {
    const auto flag = [](bool on) { return on ? "1" : "0"; };
    log_ = scratch_.new_folder() / "log";
    replace_files({{log_, ""}});
    Driver driver = oclgrind_.driver;
    driver.environment = {{"OCLGRIND_LOG", log_.string()},
                          {"OCLGRIND_MAX_ERRORS", "300"},
                          {"OCLGRIND_DATA_RACES", flag(watch.races)},
                          {"OCLGRIND_UNINITIALIZED", flag(watch.uninitialised)},
                          {"OCLGRIND_QUICK", flag(!watch.all_groups)},
                          {"OCLGRIND_UNIFORM_WRITES", "0"},
                          {"OCLGRIND_INTERACTIVE", "0"}};
    worker_.emplace(driver, Supervision{scratch_, seconds_});
    watch_ = watch;
  }

  // A process is kept for as long as its log is empty, so whatever the log holds is this test's.
  Inspection watched(size_t test, Watch watch) {
    if (!worker_ || watch != watch_) start_worker(watch);
    std::optional<Attempt> attempt;
    const auto run_once = [&](const Job& job) {
      if (!attempt) attempt = worker_->run(job);
      return *attempt;
    };
    Inspection seen{.run = run_tests(kernel_, {test}, oclgrind_, scratch_, run_once).at(test)};
    const std::string log = read_file(log_, max_oclgrind_log_bytes);
    if (!log.empty() || is_trouble(seen.run.result)) worker_.reset();

    // After an error of its own it abandons work-items, and then complains of their absence.
    const size_t own_error = log.find("OCLGRIND FATAL ERROR");
    seen.flaws = flaws_in(std::string_view(log).substr(0, own_error), kernel_);
    const TestResult result = seen.run.result;
    ran_to_its_end_ = own_error == std::string::npos && result != TestResult::skipped &&
                      (!is_trouble(result) || result == TestResult::wrong);
    if (own_error != std::string::npos) {
      seen.gap = "Oclgrind cannot simulate this kernel";
      seen.run = {TestResult::unusable};
    } else if (!ran_to_its_end_) {
      seen.gap = "Oclgrind could not run it: " + seen.run.detail;
    }
    doubt_uninitialised(seen, kernel_.tests[test], kernel_.source);
    return seen;
  }

  const UserKernel kernel_;
  const Target& oclgrind_;
  const double seconds_;
  const Scratch& scratch_;
  const Clock::time_point start_ = Clock::now();
  std::optional<Worker> worker_;
  Watch watch_;
  fs::path log_;
  bool ran_to_its_end_ = false;  // Of the last launch.
};

}  // namespace

Inspector find_inspector(const std::vector<Target>& listed, double seconds, const Scratch& scratch) {
  if (seconds <= 0) return {};
  if (const auto known = oclgrind_among(listed)) return {known, seconds};
  const auto driver = oclgrind_driver();
  return {driver ? oclgrind_among(list_drivers({*driver}, {scratch}).targets) : std::nullopt, seconds};
}

// An optimiser may drop the very access that is undefined. And inlining, which an attribute forces even without one,
// leaves marks that Oclgrind cannot run.
std::string options_for_inspection(const std::string& options) {
  return with_option(with_option(options, no_optimisation), "-Dalways_inline=unused -D__always_inline__=unused");
}

std::map<size_t, Inspection> inspect(const UserKernel& kernel, const std::vector<size_t>& tests,
                                     const Inspector& inspector, const Scratch& scratch) {
  std::map<size_t, Inspection> inspections;
  if (!inspector.oclgrind) {
    const char* gap = inspector.seconds > 0 ? "Oclgrind is not installed" : "Oclgrind was not asked";
    for (const size_t test : tests) inspections[test].gap = gap;
    return inspections;
  }
  Simulation simulation(kernel, inspector, scratch);
  for (const size_t test : tests) inspections[test] = simulation.inspect(test);
  return inspections;
}

}  // namespace clq
