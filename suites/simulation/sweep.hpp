// Evaluates formulas on the device for many types, widths and operands, and compares each lane with the host's result.
//
//   PROBE({...}, sweep_cases(real_types, sampled_widths, {{"floor", "floor(x)", exact_floor}})) {
//     TRIGGER { sweep(gpu, cases, {real_sample}); }
//   }
//
// sweep_formulas.hpp makes the cases, sweep_samples.hpp their operands, and sweep_judge.hpp their verdicts. This file
// runs them. Compiling is the cost, so the chosen cases share a kernel.
#pragma once

#include <map>

#include "sweep_plain.hpp"

namespace clq {

// What a sweep has to know of the device, asked once for all its cases.
struct SweepDevice {
  Version version;
  bool embedded = false;
  bool vector_unit = false;
  bool doubles = false;
  bool long_integers = false;
  bool narrow_stores = false;
  cl_device_fp_config floats = 0;
};

inline SweepDevice sweep_device(const Gpu& gpu) {
  const Unrecorded unrecorded;  // `record_plainly` asks for what its one case needs.
  return {.version = gpu.version(),
          .embedded = is_embedded(gpu),
          .vector_unit = has_vector_unit(gpu),
          .doubles = gpu.has_extension("cl_khr_fp64"),
          .long_integers = has_long_integers(gpu),
          .narrow_stores = has_narrow_stores(gpu),
          .floats = gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG)};
}

// Fits a case to the device, or gives it a workaround's code. It may skip the case.
using SweepAdjustment = std::function<void(const SweepDevice&, SweepTrial&)>;

// Other code for the formulas of these names.
inline SweepAdjustment with_code(const std::map<std::string, std::string>& codes) {
  return [codes](const SweepDevice&, SweepTrial& trial) {
    if (codes.contains(trial.formula.name)) trial.formula.code = codes.at(trial.formula.name);
  };
}

struct SweepSetup {
  Sampler sampler = nullptr;
  std::vector<SweepAdjustment> adjustments;
  std::string options;
  bool needs_ieee_754 = true;  // The host's results assume rounding to nearest and infinities.
  bool program_per_function = false;
  // For a probe about a hang. Each case is launched by itself, while the others of its program get these operands.
  Sampler harmless_sampler = nullptr;
};

inline void skip_unless_claimed(const SweepDevice& device, const LaneType& type, const SweepSetup& setup) {
  skip_unless_host_can_judge(type);
  if (!type.is_real()) {
    skip_unless(type.bytes < 8 || device.long_integers, "the device does not claim 64-bit integers");
    skip_unless(type.bytes >= 4 || device.narrow_stores, "the device does not list cl_khr_byte_addressable_store");
    return;
  }
  skip_unless(type.bytes < 8 || device.doubles, "the device does not list cl_khr_fp64");
  skip_unless(!setup.needs_ieee_754 || has_ieee_754(device.floats), "the device lacks IEEE 754 arithmetic");
}

// Which of x, y and z the code names, as variables and not as members. The array xs counts as x.
inline std::string operands_named_in(const std::string& code) {
  std::set<std::string> names = names_in(code);
  if (names.contains("xs")) names.insert("x");
  std::string operands;
  for (const char* name : {"x", "y", "z"}) {
    if (names.contains(name)) operands += name;
  }
  return operands;
}

inline bool is_too_costly_by_default(const SweepDevice& device, const SweepCase& row) {
  return row.turn == SweepTurn::with_vector_unit && !device.vector_unit;
}

// Skips a case that is not for this device or this run.
inline SweepTrial trial_of(const SweepDevice& device, const Case<SweepCase>& one, const SweepSetup& setup) {
  const SweepCase& row = one.param;
  SweepTrial trial{.id = one.id,
                   .formula = *row.formula,
                   .type = *row.type,
                   .result = row.formula->result ? *row.formula->result : *row.type,
                   .width = row.width,
                   .operands = operands_named_in(row.formula->code),
                   .zeros_have_signs = !device.embedded};
  skip_unless_claimed(device, trial.type, setup);
  skip_unless_claimed(device, trial.result, setup);
  const bool has_three_lanes = row.width == 3 || row.formula->own_width == 3;
  skip_unless(!has_three_lanes || device.version >= Version{1, 1}, "OpenCL 1.0 has no vectors of three");
  for (const SweepAdjustment& adjust : setup.adjustments) adjust(device, trial);
  skip_unless(!is_too_costly_by_default(device, row) || is_thorough(),
              "without a vector unit, this width runs only under --thorough");
  return trial;
}

// Cases with the same answer share a program. All widths at once could outlast the deadline of a build.
inline std::string program_of(const SweepDevice& device, const SweepCase& row, const SweepSetup& setup) {
  std::string program = is_thorough() ? std::to_string(row.width) : "";
  if (setup.program_per_function || is_too_costly_by_default(device, row)) program += row.formula->name;
  return program;
}

// In the kernel's one buffer each case has its operands and then its results, with room for the widest type. With
// operands of its own, it has nothing that a compiler could share with another case.
inline constexpr size_t sweep_array_bytes = 8 * sweep_samples;
inline constexpr size_t sweep_results_offset = 3 * sweep_array_bytes;
inline constexpr size_t sweep_case_bytes = 4 * sweep_array_bytes;

inline std::string sweep_source(const std::vector<SweepTrial>& trials) {
  std::map<int, std::string> by_width;  // Neighbours with the same guard compile much faster.
  for (size_t i = 0; i < trials.size(); ++i) {
    const SweepTrial& trial = trials[i];
    const std::string& code = trial.formula.code;
    const std::string opening =
        text("CASE(@#, ", trial.result.spelling, "#, ", trial.width, ", ", i * sweep_case_bytes, ") ");
    const std::string statements = code.ends_with(';') ? code : "results[i] = " + code + ";";
    by_width[trial.width] += spelled(trial, opening + statements + " }\n");
  }
  std::string source = kernel_file("simulation/sweep.cl");
  for (const auto& [width, blocks] : by_width) source += blocks;
  return source + "}\n";
}

// The kernel's buffer, with each case's operands in place.
inline std::vector<char> sweep_data(const std::vector<SweepTrial>& trials, Sampler sampler) {
  constexpr char unwritten = 0x5a;
  std::vector<char> data(trials.size() * sweep_case_bytes, unwritten);
  std::map<std::string, std::vector<char>> operands_by_type;
  for (size_t i = 0; i < trials.size(); ++i) {
    std::vector<char>& operands = operands_by_type[trials[i].type.name];
    if (operands.empty()) operands = sampled_operands(trials[i].type, sampler);
    std::copy(operands.begin(), operands.end(), &data[i * sweep_case_bytes]);
  }
  return data;
}

inline void run_in_one_program(const Gpu& gpu, const std::vector<SweepTrial>& trials, const SweepSetup& setup) {
  const cl::Kernel kernel = gpu.kernel(sweep_source(trials), setup.options);
  const std::vector<char> given = sweep_data(trials, setup.sampler);
  const std::vector<char> first = setup.harmless_sampler ? sweep_data(trials, setup.harmless_sampler) : given;
  std::vector<char> computed = gpu.run(kernel, first, sweep_samples);
  for (size_t i = 0; i < trials.size(); ++i) {
    run_case(trials[i].id, [&] {
      const size_t at = i * sweep_case_bytes;
      const std::vector<char> operands(&given[at], &given[at + sweep_results_offset]);
      if (setup.harmless_sampler) {
        std::vector<char> own = first;
        std::copy(operands.begin(), operands.end(), &own[at]);
        computed = gpu.run(kernel, std::move(own), sweep_samples);
      }
      expect_right_lanes(trials[i], operands, &computed[at + sweep_results_offset]);
    });
  }
}

inline void record_plainly(const Gpu& gpu, const SweepTrial& trial, const SweepSetup& setup) {
  is_embedded(gpu);  // The bounds are those of this profile.
  if (uses_type(trial, "double")) with_doubles(gpu);
  if (trial.width == 3 || trial.formula.own_width == 3) with_opencl(1, 1)(gpu);
  const auto keeps_denormals = [](const LaneType& type) { return type.name == "float" && !type.may_flush; };
  if (keeps_denormals(trial.type) || keeps_denormals(trial.result)) recorder->denormals_assumed();
  PlainSweep plain(gpu, trial, sampled_operands(trial.type, setup.sampler), setup.options);
  const std::string finding = recorder->sought();
  if (plain.record_input_of(finding)) return;
  if (setup.harmless_sampler) plain.try_each_item();
  plain.expect_right();
  if (finding.empty()) return;
  const bool is_of_compiler =
      finding.find("clBuildProgram") != std::string::npos || finding.find("clCreateKernel") != std::string::npos;
  if (!is_of_compiler) cannot_be_recorded("the input that shows the fault is not known");
  plain.record_any_input();
}

inline void sweep(const Gpu& gpu, const CaseTable<SweepCase>& cases, const SweepSetup& setup) {
  const SweepDevice device = sweep_device(gpu);
  std::map<std::string, std::vector<SweepTrial>> programs;
  for (const Case<SweepCase>& one : cases.chosen()) {
    try {
      SweepTrial trial = trial_of(device, one, setup);
      programs[program_of(device, one.param, setup)].push_back(std::move(trial));
    } catch (const Skip& skip) {
      run_case(one.id, [&] { skip_unless(false, skip.reason); });
    }
  }
  for (const auto& [name, trials] : programs) {
    if (recorder) return run_case(trials[0].id, [&, &trial = trials[0]] { record_plainly(gpu, trial, setup); });
    run_in_one_program(gpu, trials, setup);
  }
}

}  // namespace clq
