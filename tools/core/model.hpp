// What matrix.json holds. docs/matrix-format.md describes each field.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "enums.hpp"

namespace clq {

template <class Tag>
struct Id {
  std::string text;
  bool operator==(const Id&) const = default;
  std::strong_ordering operator<=>(const Id& other) const { return text.compare(other.text) <=> 0; }
};
using ProbeId = Id<struct ProbeTag>;
using DeviceId = Id<struct DeviceTag>;
using RunId = Id<struct RunTag>;
using CaseId = Id<struct CaseTag>;
using FixId = Id<struct FixTag>;

// The one case of a probe that declares none. In any other it takes a fault that no single case shows.
inline const CaseId whole_case{"whole"};

// A driver that gave no platform (`fail`), or crashed or hung while it was listed.
struct DriverError {
  std::string driver;  // The file's name, without its folder.
  Status status = Status::fail;
  std::string detail;
  bool operator==(const DriverError&) const = default;
};

struct Run {
  RunId id;
  std::string label;
  std::string suite_version;
  std::string date;  // ISO 8601, UTC.
  std::string os;
  std::string cpu;
  std::string loader;
  std::vector<std::string> flags;
  bool complete = true;
  std::string reference;  // What the workloads were compared with; empty if none ran.
  std::vector<DriverError> driver_errors;
  std::vector<std::string> problems;  // Why the run is red whatever its cells say: a required device is missing, say.
  std::vector<std::string> notes;     // What is worth knowing of its drivers, and turns nothing red.
  std::optional<Impact> fail_on;      // The mildest impact that was to turn it red.
  bool operator==(const Run&) const = default;
};

struct Probe {
  ProbeId id;
  Suite suite = Suite::build;
  Kind kind = Kind::conformance;
  std::optional<Version> required_from;  // Where a portability probe's rule became a duty.
  std::string summary;
  std::string spec;                  // The address of a section of the specification.
  std::string rule;                  // What that section requires, or leaves open.
  std::vector<std::string> reports;  // Addresses, or the forum, title and year of a thread.
  std::optional<std::string> workaround;
  std::string workaround_code;  // Of its fix, or of its advice.
  std::optional<FixId> fix;
  Symptom symptom = Symptom::wrong_answer;
  bool risky = false;
  bool uses_reference = false;        // Its results are compared with the run's reference, and not by the host alone.
  std::vector<std::string> uses;      // The calls and built-ins that it is about.
  std::vector<CaseId> cases;          // None in a matrix from before there were cases.
  std::vector<CaseId> default_cases;  // Those of a run without --thorough, where that is not all.
  bool operator==(const Probe&) const = default;
};

using InfoValue = std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>>;

struct Device {
  DeviceId id;
  std::string platform;
  std::string platform_version;
  std::string name;
  std::string driver_version;
  bool emulated = false;
  std::map<std::string, InfoValue> info;        // By query name. Bit fields, CL_DEVICE_TYPE among them, are numbers.
  std::string instruction_set;                  // Of a CPU device's processor: "x86_64-avx512".
  std::map<std::string, std::string> settings;  // The variables in force that may change what the driver does.
  bool operator==(const Device&) const = default;
};

// The answer to one of the device's queries, if it is there and of that type.
template <class T>
std::optional<T> info_of(const Device& device, const std::string& query) {
  const auto found = device.info.find(query);
  if (found == device.info.end() || !std::holds_alternative<T>(found->second)) return std::nullopt;
  return std::get<T>(found->second);
}

inline bool is_cpu(const Device& device) {
  constexpr std::uint64_t cl_device_type_cpu = 2;
  return (info_of<std::uint64_t>(device, "CL_DEVICE_TYPE").value_or(0) & cl_device_type_cpu) != 0;
}

// Oclgrind claims every type.
inline bool is_gpu(const Device& device) {
  constexpr std::uint64_t cl_device_type_gpu = 4;
  return (info_of<std::uint64_t>(device, "CL_DEVICE_TYPE").value_or(0) & cl_device_type_gpu) != 0 && !is_cpu(device);
}

struct Picture {
  std::string name;
  std::string png;  // Base64.
  bool operator==(const Picture&) const = default;
};

struct CaseResult {
  CaseId id;
  Status status = Status::pass;
  Impact impact = Impact::wrong_result;  // Of a finding.
  std::string expected;
  std::string observed;  // Or why it was skipped.
  bool flaky = false;
  std::string backtrace;  // Of a crash: a line for each frame.
  bool operator==(const CaseResult&) const = default;
};

struct NotRun {
  std::string reason;
  std::vector<CaseId> cases;
  bool operator==(const NotRun&) const = default;
};

// One way in which a result differs from an earlier one, or from its baseline.
struct Difference {
  Shift shift = Shift::found;
  std::optional<CaseId> in_case;   // Nothing where it concerns the probe as such.
  std::optional<Status> was, now;  // Nothing where it was not run.
  std::optional<Impact> was_impact, impact;
  bool operator==(const Difference&) const = default;
};

struct Result {
  ProbeId probe;
  DeviceId device;
  RunId run;
  Status status = Status::blocked;
  std::string detail;
  std::optional<WorkaroundResult> workaround;
  std::string workaround_detail;  // Why it failed.
  bool flaky = false;
  double seconds = 0;
  std::string log;  // The build log, or the last that a dying driver printed.
  std::vector<Picture> pictures;
  bool inherited = false;  // In an emulated column: the real driver underneath has this finding too.
  std::optional<Standing> baseline;
  std::vector<ProbeId> sequence;  // Of a finding of the device: the probes that met it, in one process and in order.
  std::optional<Impact> impact;   // The gravest of its cases'.
  std::vector<CaseResult> cases;  // Those with a finding, gravest first.
  std::vector<CaseId> asked;      // The cases that it was to run, where those are not the probe's default ones.
  std::vector<NotRun> not_run;    // Of those that it was to run.
  std::vector<Difference> differences;  // From its baseline.
  bool operator==(const Result&) const = default;
};

// A fix is there for valid programs, and is not tried on an invalid call.
inline std::optional<FixId> fix_for(const Probe& probe, std::optional<Impact> impact) {
  return impact == Impact::invalid_call ? std::nullopt : probe.fix;
}

inline bool is_fixed(const Probe& probe, const Result& result) {
  return fix_for(probe, result.impact) && result.workaround == WorkaroundResult::works;
}

// The row of the faults that belong to a device, and to no one probe. A run that meets one has it, chosen or not.
inline const ProbeId used_process_probe{"queues.long-lived-process"};

// What turns a gate red when there is no baseline. A steady quirk is the driver's right, and an unsteady one a fault.
inline bool fails_strict(const Result& result) {
  if (result.status == Status::quirk) return result.flaky || !result.sequence.empty();
  return result.status == Status::blocked || is_finding(result.status);
}

// A measure of a device's speed. It is never a pass or a fail.
struct Figure {
  DeviceId device;
  RunId run;
  std::string name;
  std::string unit;
  double median = 0;
  double low = 0;
  double high = 0;
  std::string detail;
  bool operator==(const Figure&) const = default;
};

inline constexpr int matrix_format = 1;

struct Matrix {
  std::vector<Run> runs;
  std::vector<Probe> probes;
  std::vector<Device> devices;
  std::vector<Result> results;
  std::vector<Figure> figures;
  std::vector<std::string> missing_runners;  // Labels that `merge --expect` named and no run carries.
  bool operator==(const Matrix&) const = default;
};

}  // namespace clq
