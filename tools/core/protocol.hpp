// What the runner and a worker say to each other: one JSON value a line, on a descriptor of their own.
#pragma once

#include <array>
#include <chrono>

#include "model.hpp"

namespace clq {

inline constexpr int channel_descriptor = 3;

// Names the library that a worker is to open itself, in place of the loader.
inline constexpr const char* direct_driver_variable = "CLQUIRKS_DIRECT_DRIVER";

// What a crashing worker leaves beside its whereabouts.
inline constexpr const char* crash_trace_name = "crash-trace";

// A probe as the worker declares it: what the matrix shows, and what the runner needs in order to schedule it.
struct ProbeEntry {
  Probe probe;
  Role role = Role::ordinary;
  Use use = Use::valid;
  bool exclusive = false;
  std::string source_file;            // From the project's root. Empty for a launch.
  size_t source_line = 0;             // Any line of its PROBE(...): compilers differ.
  std::vector<ProbeId> builds_on;     // Directly or through others.
  std::vector<CaseId> invalid_cases;  // Those whose use is invalid.
  std::string written_workaround;     // What its WORKAROUND block does, if it has one. The runner fills it in.
  std::string launch_file;            // Of a probe in the suite `kernels`.
};

// A device as its driver lists it. Its id is not yet set.
struct ListedDevice {
  Device device;
  std::string address;      // On the PCI bus, where the driver says. Orders identical devices and is never stored.
  std::string real_driver;  // For an emulated device, the library that it forwards to.
};

struct Listing {
  std::string loader;
  std::string library;  // The file that was loaded, with links followed.
  std::string error;    // Why the driver gave no platform.
  bool idle = false;    // It loads and has no platform, as drivers do where their hardware is missing.
  std::vector<ListedDevice> devices;
};

// A `probe` is its control and its trigger.
enum class Task { probe, control, workaround, reference, compile };
constexpr auto spellings(Task) { return std::array{"probe", "control", "workaround", "reference", "compile"}; }

// With a file, the job's probe is that launch, and its cases are the launch's tests.
struct LaunchOrder {
  std::string file;
  std::optional<std::string> options;  // In place of the file's own.
  std::string output_folder;           // If given, each output is left there as the file `output_name`.
  std::string source_file;             // In place of the file's own source. To `compile` this takes no file.
  bool is_generated = false;           // So it names no file in the user's folder.
};

inline std::string output_name(size_t test, unsigned argument) {
  return std::to_string(test) + "-" + std::to_string(argument);
}

enum class AddressSpace { value, global, constant, local };
constexpr auto spellings(AddressSpace) { return std::array{"value", "global", "constant", "local"}; }

struct KernelArgument {
  std::string type;  // As the driver spells it: "float4*".
  AddressSpace space = AddressSpace::value;
  bool is_written = false;  // It is neither const nor read_only.
};

struct KernelLimits {
  std::string name;
  std::uint64_t work_group_size = 0;
  std::uint64_t local_memory = 0;
  bool tells_arguments = false;  // These three are asked only under -cl-kernel-arg-info.
  std::vector<KernelArgument> arguments;
  std::vector<std::uint64_t> required_group;
};

struct Job {
  Task task = Task::probe;
  ProbeId probe;
  LaunchOrder launch;
  size_t device_index = 0;  // Among all the devices of the one driver that is loaded.
  std::string device_name;  // With the version, confirms that the worker got the device that was meant.
  std::string driver_version;
  std::string reference_folder;
  bool large = false;
  bool thorough = false;
  std::vector<CaseId> cases;             // None stands for the probe's default ones.
  std::vector<ProbeId> failed_controls;  // Of the probes that this one builds on, those known to have a finding.
  std::vector<ProbeId> passed_controls;  // Those that have passed on this device, in whichever process.
  std::string trace_file;                // If given, the calls are written there, and no control is run.
  std::string sought;                    // Then the finding to record, as "expected ..., observed ...".
};

// Sent as each case of a trigger ends, so that a later crash cannot lose it.
struct CaseReport {
  CaseResult result;
  std::string log;
};

// A job's end record. Without one, a job has not passed. A trigger's findings are in its cases, and not here.
struct Outcome {
  Status status = Status::blocked;
  std::string detail;
  std::vector<std::string> notes;
  Impact impact = Impact::crash;  // Of the fault in `detail`.
  std::string log;
  bool blocked_by_known_fault = false;  // By one of the job's failed controls, so nothing was run.
  std::optional<Status> blocked_by;     // How the driver failed the set-up or a control, if it did.
  std::vector<Picture> pictures;
  std::vector<Figure> figures;
  std::vector<KernelLimits> kernels;
  double build_seconds = 0;
  std::optional<std::string> own_error;  // What was wrong with the probe or launch itself, if that blocked it.
};

// Only a death in the trigger is a finding; one before it leaves the probe blocked.
enum class Stage { setup, shared_control, control, trigger, exit };

// Where the worker is, kept in a file that it maps. Unlike an event for each OpenCL call, this costs no system call,
// and it outlives any death of the process.
struct Whereabouts {
  std::uint64_t serial = 0;   // Changes whenever the worker makes progress.
  double allowance = 0;       // Seconds that it may stay here.
  double driver_seconds = 0;  // In OpenCL calls that have returned.
  std::chrono::steady_clock::time_point call_start;
  Stage stage = Stage::setup;
  bool in_call = false;
  std::array<char, 48> call{};    // The OpenCL call in flight, or the last one made.
  std::array<char, 96> owner{};   // In a shared control, the probe that it belongs to.
  std::array<char, 96> sample{};  // The case being tried.
};

// Seconds.
inline constexpr double long_allowance = 120;
inline constexpr double prompt_allowance = 4;

}  // namespace clq
