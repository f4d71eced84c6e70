// A sweep's case as `report` records it: a kernel that holds the one formula, and as few inputs as show the fault.
#pragma once

#include <cctype>
#include <cstring>
#include <sstream>

#include "sweep_judge.hpp"

namespace clq {

// The identifiers in some code. A member keeps its dot.
inline std::set<std::string> names_in(const std::string& code) {
  std::set<std::string> names;
  std::string word;
  for (const char letter : code + " ") {
    if (std::isalnum(static_cast<unsigned char>(letter)) || letter == '_') {
      word += letter;
      continue;
    }
    names.insert(word);
    word = letter == '.' ? "." : "";
  }
  return names;
}

// The definitions in sweep.cl that the code needs. A macro there uses only those above it.
inline std::string macros_for(const std::string& code) {
  std::vector<std::string> definitions;
  std::istringstream lines(kernel_file("simulation/sweep.cl"));
  const std::string opening = "#define ";
  for (std::string line; std::getline(lines, line);) {
    if (!definitions.empty() && definitions.back().ends_with("\\\n")) {
      definitions.back() += line + "\n";
    } else if (line.starts_with(opening)) {
      definitions.push_back(line + "\n");
    }
  }
  std::string needed;
  for (auto one = definitions.rbegin(); one != definitions.rend(); ++one) {
    const std::string name = one->substr(opening.size(), one->find_first_of("( ", opening.size()) - opening.size());
    if (names_in(needed + code).contains(name)) needed.insert(0, *one);
  }
  return needed;
}

inline bool uses_type(const SweepTrial& trial, const std::string& spelling) {
  return trial.type.spelling == spelling || trial.result.spelling == spelling;
}

inline std::string plain_source(const SweepTrial& trial) {
  const std::string& formula = trial.formula.code;
  const std::string statements = spelled(trial, formula.ends_with(';') ? formula : "results[i] = " + formula + ";");
  const std::string macros = macros_for(statements);
  const std::string type = spelled(trial, "@#");
  std::string source;
  if (uses_type(trial, "double")) source += "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
  if (uses_type(trial, "half")) source += "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";
  source += macros + text("kernel void k(global ", trial.result.spelling, width_suffix(trial.width), "* results");
  for (const char name : trial.operands) source += text(", global const ", type, "* ", name, "s");
  source += ") {\n  const size_t i = get_global_id(0);\n";
  const std::set<std::string> names = names_in(macros + statements);
  if (names.contains("lanes")) source += text("  const int lanes = ", trial.width, ";\n");
  for (const char name : trial.operands) {
    if (names.contains({name})) source += text("  const ", type, " ", name, " = ", name, "s[i];\n");
  }
  std::istringstream pieces(statements);
  for (std::string piece; std::getline(pieces >> std::ws, piece, ';');) source += "  " + piece + ";\n";
  return source + "}\n";
}

// The least and the greatest result that `judge_value` lets pass, but for a denormal that is flushed.
struct LaneBounds {
  Exact lowest = 0;
  Exact nearest = 0;
  Exact highest = 0;
  bool may_be_zero = false;
};

inline LaneBounds bounds_of(const SweepTrial& trial, Exact exact) {
  const LaneType& type = trial.result;
  const Exact nearest = nearest_in(type, exact);
  if (!type.is_real() || !std::isfinite(exact)) return {nearest, nearest, nearest};
  const auto passes = [&](Exact value) { return judge_value(trial, exact, value).fault == LaneFault::none; };
  const Exact reach = 2 * (trial.formula.absolute_error + (trial.formula.ulps + 1) * type.ulp_at(exact));
  const auto bound_towards = [&](Exact outside) {
    constexpr int halvings = 64;
    Exact inside = exact;
    for (int i = 0; i < halvings; ++i) {
      const Exact middle = (inside + outside) / 2;
      (passes(nearest_in(type, middle)) ? inside : outside) = middle;
    }
    return nearest_in(type, inside);
  };
  if (trial.formula.ulps == 0 && trial.formula.absolute_error == 0) {
    return {nearest, nearest, nearest, nearest != 0 && passes(0)};
  }
  const Exact lowest = bound_towards(exact - reach);
  const Exact highest = bound_towards(exact + reach);
  return {lowest, nearest, highest, (lowest > 0 || highest < 0) && passes(0)};
}

inline NumberType number_type_of(const LaneType& type) {
  return {size_t(type.bytes), type.is_real(), type.is_signed()};
}

// Consecutive lanes of the samples, which fill whole work-items.
struct LaneSpan {
  size_t first = 0;
  size_t count = 0;
};

class PlainSweep {
 public:
  PlainSweep(const Gpu& gpu, const SweepTrial& trial, std::vector<char> operands, const std::string& options)
      : gpu_(gpu), trial_(trial), operands_(std::move(operands)), kernel_(gpu.kernel(plain_source(trial), options)) {
    recorder->mark();
  }

  // So that the recording ends at the input on which the device hangs.
  void try_each_item() {
    for (size_t first = 0; first < sweep_samples; first += item_lanes()) run({first, item_lanes()});
  }

  // Throws Mismatch at the fewest inputs that show a wrong lane. A fault may need the neighbouring work-items.
  void expect_right() {
    const LaneSpan all{0, sweep_samples};
    run(all);
    const WrongLane gravest = gravest_lane(trial_, operands_, results_.data());
    if (gravest.count == 0) return;
    for (size_t count = item_lanes(); count <= sweep_samples; count *= 2) {
      expect_lane({gravest.place - gravest.place % count, count}, gravest.place);
    }
  }

  // Records the input that a finding names, although this device or this formula gets it right.
  bool record_input_of(const std::string& finding) {
    for (size_t place = 0; place < sweep_samples; ++place) {
      const size_t lane = place % item_lanes();
      const bool is_lane = trial_.width == 1 || finding.find(text(" from lane ", lane, " of ")) != std::string::npos;
      if (!is_lane || finding.find(" for " + shown_input(trial_, operands_, place) + ", obs") == std::string::npos) {
        continue;
      }
      expect_lane({place - lane, item_lanes()}, place);
      return true;
    }
    return false;
  }

  void record_any_input() {
    size_t place = 0;
    while (place + item_lanes() < sweep_samples && exact_at(trial_, operands_, place) == any_result) {
      place += item_lanes();
    }
    expect_lane({place, item_lanes()}, place);
  }

 private:
  size_t item_lanes() const { return lanes_stored(trial_.width); }

  cl::Buffer buffer_of(const LaneType& type, char* first, size_t count) const {
    recorder->next_data(number_type_of(type));
    return {gpu_.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, count * type.bytes, first};
  }

  void run(LaneSpan span) {
    constexpr Exact unwritten = 77;
    results_.resize(span.count * trial_.result.bytes);
    for (size_t i = 0; i < span.count; ++i) trial_.result.store(unwritten, &results_[i * trial_.result.bytes]);
    buffers_.clear();
    recorder->rewind();
    buffers_.push_back(buffer_of(trial_.result, results_.data(), span.count));
    for (const char name : trial_.operands) {
      char* first = &operands_[((name - 'x') * sweep_samples + span.first) * trial_.type.bytes];
      buffers_.push_back(buffer_of(trial_.type, first, span.count));
    }
    for (cl_uint i = 0; i < buffers_.size(); ++i) kernel_.setArg(i, buffers_[i]);
    gpu_.queue.enqueueNDRangeKernel(kernel_, cl::NullRange, span.count / item_lanes());
    gpu_.queue.enqueueReadBuffer(buffers_[0], CL_TRUE, 0, results_.size(), results_.data());
  }

  // A launch file has one tolerance for a buffer, in steps from one number to the next. Nothing if that will not do.
  std::optional<std::uint64_t> ulps_for_all(LaneSpan span, std::vector<char>& nearest) const {
    const LaneType& type = trial_.result;
    nearest.resize(results_.size());
    if (trial_.formula.absolute_error > 0) return std::nullopt;
    Exact ulps = 0;
    for (size_t i = 0; i < span.count; ++i) {
      if (is_padding(trial_, i)) continue;
      const Exact exact = exact_at(trial_, operands_, span.first + i);
      if (exact == any_result) return std::nullopt;
      const LaneBounds bounds = bounds_of(trial_, exact);
      type.store(bounds.nearest, &nearest[i * type.bytes]);
      if (bounds.may_be_zero) return std::nullopt;
      if (!(bounds.lowest < bounds.highest)) continue;
      const Exact step = type.ulp_at(std::min(std::abs(bounds.lowest), std::abs(bounds.highest)));
      ulps = std::max({ulps, (bounds.nearest - bounds.lowest) / step, (bounds.highest - bounds.nearest) / step});
    }
    if (!(ulps <= 2 * trial_.formula.ulps + 2)) return std::nullopt;
    return std::uint64_t(std::ceil(ulps));
  }

  void expect_lane(LaneSpan span, size_t place) {
    run(span);
    const LaneType& type = trial_.result;
    const Exact exact = exact_at(trial_, operands_, place);
    const LaneBounds bounds = bounds_of(trial_, exact);
    std::array<cl_ulong, 3> stored{};
    type.store(bounds.nearest, stored.data());
    type.store(bounds.lowest, &stored[1]);
    type.store(bounds.highest, &stored[2]);
    const bool is_range = bounds.lowest < bounds.highest;
    const char* result = &results_[(place - span.first) * type.bytes];
    const Exact observed = type.load(result);
    const LaneVerdict verdict = judge_value(trial_, exact, observed);
    const bool sign_counts = exact == 0 && type.is_real() && trial_.zeros_have_signs;
    std::vector<char> whole;
    const auto ulps = ulps_for_all(span, whole);
    const bool launch_sees_it =
        verdict.fault == LaneFault::none ? !sign_counts : verdict.ulps_off > ulps.value_or(0) + 1;
    const bool is_exact_fault = ulps == 0U && observed != bounds.nearest;
    const std::string lane = trial_.width > 1 ? text("lane ", place % item_lanes(), " of ") : "";
    const std::string& code = trial_.formula.code;
    const std::string what = lane + (code.ends_with(';') ? "the result" : spelled(trial_, code));
    const Checking checking(
        {.what = what,
         .type = number_type_of(type),
         .observed = result,
         .expected = stored.data(),
         .lowest = is_range ? &stored[1] : nullptr,
         .highest = is_range ? &stored[2] : nullptr,
         .sign_counts = sign_counts,
         .may_be_zero = bounds.may_be_zero,
         .whole_buffer = ulps && trial_.width != 3 && (launch_sees_it || is_exact_fault) ? whole.data() : nullptr,
         .ulps = ulps.value_or(0)});
    if (verdict.fault != LaneFault::none) report_lane(trial_, operands_, {verdict, place, exact, observed, 1});
  }

  const Gpu& gpu_;
  const SweepTrial& trial_;
  std::vector<char> operands_;
  cl::Kernel kernel_;
  std::vector<cl::Buffer> buffers_;
  std::vector<char> results_;
};

}  // namespace clq
