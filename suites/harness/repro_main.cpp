// Runs one probe as a program of its own. Nothing from here on is particular to the finding.
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>

#include "other_processes.hpp"
#include "probe.hpp"

namespace repro {

using namespace clq;

struct Subject {
  std::string probe;
  std::string reported_case;
  bool has_control = false;
  std::map<std::string, std::string> kernel_files;
};

const Subject& subject();

enum Verdict { healthy, affected, not_put };

constexpr const char* usual_cases = "whole";
constexpr std::chrono::seconds usual_patience{180};
constexpr std::chrono::seconds patience_with_a_hang{15};

struct Probe {
  Declaration declaration;
  std::function<Cases<NoParam>()> cases;
  ProbeBody body;
};

Probe& probe() {
  static Probe declared;
  return declared;
}

struct Counts {
  int passed = 0;
  int failed = 0;
  int skipped = 0;
};

std::string chosen_case;
Counts counts;
std::atomic<Verdict> verdict_if_cut_short = not_put;
bool has_ended = false;

[[noreturn]] void cut_short(const char* what) {
  std::cout << "expected an answer, observed " << what << std::endl;
  leave_at_once(verdict_if_cut_short);
}

void report_hang() { cut_short("a hang"); }

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

cl::Device choose_device(const std::string& wanted) {
  const bool is_index = wanted.find_first_not_of("0123456789") == std::string::npos;
  int index = 0;
  for (const auto& device : all_devices()) {
    const cl::Platform platform(Gpu{device}.info<cl_platform_id>(CL_DEVICE_PLATFORM));
    const auto name = text(platform.getInfo<CL_PLATFORM_NAME>(), ", ", device.getInfo<CL_DEVICE_NAME>());
    const bool fits =
        is_index ? wanted == text(index++) : lower_case(name).find(lower_case(wanted)) != std::string::npos;
    if (!fits) continue;
    std::cout << "device: " << name << ", " << device.getInfo<CL_DRIVER_VERSION>() << std::endl;
    return device;
  }
  throw Skip{"no device matches " + wanted};
}

bool part_holds(Gpu gpu, Part part) {
  counts = {};
  try {
    expect_no_error([&] {
      if (gpu.context()) gpu.queue = gpu.make_queue();
      probe().body(gpu, part);
      if (gpu.queue()) gpu.queue.finish();
    });
  } catch (const Mismatch& mismatch) {
    std::cout << mismatch.detail() << '\n' << mismatch.log << std::flush;
    return false;
  }
  skip_unless(counts.passed + counts.failed > 0 || counts.skipped == 0, "no case applies to the device");
  return counts.failed == 0;
}

Verdict ask(const std::string& device, Part part) {
  const Declaration& declared = probe().declaration;
  const auto cases = probe().cases();
  const bool has_case = std::any_of(cases.begin(), cases.end(), [](auto& one) { return one.id == chosen_case; });
  skip_unless(has_case || chosen_case == usual_cases, "the probe has no case " + chosen_case);
  skip_unless(part != Part::workaround || !declared.workaround.empty(), "the probe has no workaround");

  // Never destroyed: what is released at exit is for the teardown probe alone to decide.
  static Gpu& gpu = *new Gpu{choose_device(device)};
  if (declared.role != Role::opening) {
    gpu.context = cl::Context(gpu.device);
    gpu.queue = gpu.make_queue();
  }
  for (const Need& need : declared.needs) need(gpu);
  if (part == Part::workaround) {
    std::cout << "trying the workaround" << std::endl;
  } else {
    skip_unless(part_holds(gpu, Part::control), "what comes before the question has failed");
    if (subject().has_control) std::cout << "the control passed" << std::endl;
  }

  verdict_if_cut_short = affected;
  const bool is_about_hang = part == Part::trigger && declared.symptom == Symptom::hang;
  set_deadline(is_about_hang ? patience_with_a_hang : usual_patience, report_hang);
  if (!part_holds(gpu, part)) return affected;
  skip_unless(!has_case || part != Part::trigger || counts.passed > 0, "the probe does not reach the case here");
  std::cout << (declared.role == Role::teardown ? "exiting, which must go cleanly" : "pass: observed what was expected")
            << std::endl;
  return healthy;
}

Verdict verdict_on(const std::string& device, Part part) {
  try {
    return ask(device, part);
  } catch (const Skip& skip) {
    std::cout << "not run: " << skip.reason << std::endl;
  } catch (const Mismatch& mismatch) {
    std::cout << "not run: " << mismatch.detail() << std::endl;
  } catch (const std::bad_alloc&) {
    // Clover lets this out of its C functions, which ends a C program. Only a risky probe could cause it itself.
    std::cout << "expected an answer, observed std::bad_alloc" << std::endl;
    if (!probe().declaration.risky) return verdict_if_cut_short;
  } catch (const std::exception& error) {
    std::cout << "not run: an error in " << error.what() << std::endl;
  }
  return not_put;
}

}  // namespace repro

namespace clq {

bool declare_probe(Declaration declaration, std::function<Cases<NoParam>()> cases, ProbeBody body) {
  if (declaration.id != repro::subject().probe) return false;
  repro::probe() = {std::move(declaration), std::move(cases), std::move(body)};
  return true;
}

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  code_of([&] { cl::Platform::get(&platforms); });
  std::vector<cl::Device> devices;
  for (const auto& platform : platforms) {
    std::vector<cl::Device> its_own;
    code_of([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &its_own); });
    devices.insert(devices.end(), its_own.begin(), its_own.end());
  }
  return devices;
}

bool is_thorough() { return repro::chosen_case != repro::usual_cases; }

bool is_chosen(const std::string& id) {
  if (is_thorough()) return id == repro::chosen_case;
  static const auto cases = repro::probe().cases();
  return std::any_of(cases.begin(), cases.end(), [&](auto& one) { return one.id == id && !one.thorough_only; });
}

void run_case(const std::string& id, const std::function<void()>& body) {
  if (!is_chosen(id)) return;
  try {
    expect_no_error(body);
    ++repro::counts.passed;
  } catch (const Skip& skip) {
    std::cout << id << ": skipped: " << skip.reason << std::endl;
    ++repro::counts.skipped;
  } catch (const Mismatch& mismatch) {
    std::cout << id << ": " << mismatch.detail() << '\n' << mismatch.log << std::flush;
    ++repro::counts.failed;
  }
}

std::string kernel_file(const std::string& path) { return repro::subject().kernel_files.at(path); }

void expect_generated_kernel(const Gpu&, unsigned seed) {
  skip_unless(false, text("this program has no generator: run clquirks fuzz --seed ", seed, " --count 1"));
}

void note(const std::string& remark) { std::cout << "note: " << remark << std::endl; }

std::filesystem::path scratch_folder() {
  auto folder = std::filesystem::temp_directory_path() / text("repro-", std::random_device()());
  skip_unless(std::filesystem::create_directory(folder), "cannot make the folder " + folder.string());
  return folder;
}

// There is no matrix to show pictures in, and no reference driver: results are held against the host's.
void attach_picture(const std::string&, int, int, const std::vector<unsigned char>&) {}
std::filesystem::path reference_folder() { return {}; }
bool making_reference() { return false; }
bool large_sizes() { return false; }

}  // namespace clq

int main(int argc, char** argv) {
  if (argc == 3 && argv[1] == clq::errands_flag) clq::run_errands(argv[2]);
  auto part = clq::Part::trigger;
  std::string device = "0";
  repro::chosen_case = repro::subject().reported_case;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--workaround") {
      part = clq::Part::workaround;
    } else if (argument == "--case" && i + 1 < argc) {
      repro::chosen_case = argv[++i];
    } else if (argument.starts_with('-')) {
      std::cout << "usage: repro [--case ID] [--workaround] [DEVICE]" << std::endl;
      return repro::not_put;
    } else {
      device = argument;
    }
  }
  clq::set_deadline(repro::usual_patience, repro::report_hang);
  // A driver's own exit(0) must not pass for health.
  std::atexit([] {
    if (!repro::has_ended) repro::cut_short("an exit");
  });
  const repro::Verdict verdict = repro::verdict_on(device, part);
  repro::has_ended = true;
  // What a driver does at exit is the question of the teardown probe alone.
  if (repro::probe().declaration.role != clq::Role::teardown) clq::leave_at_once(verdict);
  return verdict;
}
