// Evaluates formulas on the device for many types, widths and operands, and compares each lane with the host's result.
//
// A formula's code is an expression over the names of sweep.cl, or statements that set results[i]; @ is the type and
// # the width. Its host side gives `any_result` where the specification leaves the result open, and `either_zero` where
// it leaves only the sign of a zero. With no tolerance, the result must be correctly rounded.
//
// Compiling is the cost. So all formulas share a kernel and take turns at the vector widths, except where each width
// has code of its own: floating point on a vector unit. In the one buffer, each formula has three arrays of operands
// and then an array of results for each width.
//
// Every fourth sample is a special value, and x and y go through all pairs of those. The others have magnitudes of all
// kinds, so that neighbouring lanes are unlike; none is denormal. Samples are swapped within fours to meet every lane.
#pragma once

#include <cerrno>
#include <map>
#include <random>

#include "lane_types.hpp"

namespace clq {

inline constexpr size_t sweep_samples = 1024, sweep_array_bytes = 8 * sweep_samples;

inline constexpr Exact any_result = std::numeric_limits<Exact>::max(), either_zero = std::numeric_limits<Exact>::min();

struct Lane {
  Exact x, y, z;
  const LaneType &type, &result;
};

inline Exact saturated(const Lane& a, Exact value) { return std::clamp(value, a.result.lowest, a.result.highest); }

struct Formula {
  std::string code;
  Exact (*exact)(const Lane&);
  double ulps = 0, absolute_error = 0;
  LaneType type, result;
  std::vector<int> widths;
};

using Formulas = std::vector<Formula>;
using Sample = Exact (*)(const LaneType&, size_t index, int operand, cl_ulong random);

inline Formulas for_types(const std::vector<LaneType>& types, const std::vector<int>& widths,
                          const Formulas& formulas) {
  Formulas all;
  for (const auto& type : types)
    for (const auto& f : formulas) all.push_back({f.code, f.exact, f.ulps, f.absolute_error, type, type, widths});
  return all;
}

inline std::string spelled(const Formula& f, const std::string& code, int width) {
  std::string out;
  for (const char c : code) out += c == '@' ? f.type.name : c != '#' ? std::string{c} : width > 1 ? text(width) : "";
  return out;
}

inline bool is_close_enough(const Formula& f, Exact observed, Exact exact, bool signed_zero) {
  if (exact == any_result || std::isnan(exact)) return exact == any_result || std::isnan(observed);
  if (observed == nearest_in(f.result, exact))
    return exact != 0 || !signed_zero || std::signbit(observed) == std::signbit(exact);
  if (f.result.precision == 0 || std::isinf(exact)) return false;
  const int top = std::ilogb(f.result.highest);
  const Exact ulp = std::ldexp(1.0L, std::max(std::ilogb(exact), 1 - top) + 1 - f.result.precision);
  const Exact allowed = f.absolute_error + f.ulps * 1.001 * ulp;  // The host's result has a last bit too.
  if (f.result.may_flush && observed == 0 && std::abs(exact) - allowed < std::ldexp(1.0L, 1 - top)) return true;
  return std::abs(std::clamp(observed, -std::ldexp(2.0L, top), std::ldexp(2.0L, top)) - exact) <= allowed;
}

inline std::string first_wrong_lane(const Formula& f, const char* arrays, bool signed_zero) {
  for (size_t j = 0; j < sweep_samples; ++j) {
    const auto operand = [&](size_t n) { return f.type.load(arrays + (n * sweep_samples + j) * f.type.bytes); };
    errno = 0;
    const Exact x = operand(0), y = operand(1), z = operand(2), exact = f.exact({x, y, z, f.type, f.result});
    const bool sign_counts = signed_zero && f.result.precision > 0 && errno != ERANGE;  // Not after an underflow.
    for (size_t array = 3; const int width : f.widths) {
      const Exact observed = f.result.load(arrays + array++ * sweep_array_bytes + j * f.result.bytes);
      if ((width == 3 && j % 4 == 3) || is_close_enough(f, observed, exact, sign_counts)) continue;
      return text(spelled(f, f.code + " of @#", width), " for x, y, z = ", f.type.show(x), ", ", f.type.show(y), ", ",
                  f.type.show(z), ": expected ", f.result.show(exact), " within ", f.ulps, " ulp, observed ",
                  f.result.show(observed));
    }
  }
  return "";
}

inline void expect_formulas(const Gpu& gpu, Formulas formulas, Sample sample, const std::string& options = "") {
  skip_unless(std::numeric_limits<Exact>::digits >= 64, "the host's long double is too short to judge the results");
  std::string source = kernel_file("simulation/sweep.cl"), first, failed;
  std::vector<char> data;
  std::mt19937_64 random;
  std::map<int, std::string> cases;  // By width: neighbours with the same guard compile much faster.
  for (size_t turn = 0; auto& f : formulas) {
    if (f.widths.size() > 2 && (f.type.precision == 0 || !has_vector_unit(gpu)))
      f.widths = {f.widths[0], f.widths[1 + turn++ % (f.widths.size() - 1)]};
    const size_t at = data.size(), n = sweep_samples;
    data.resize(at + (3 + f.widths.size()) * sweep_array_bytes, 0x5a);
    for (size_t j = 0; j < 3 * n; ++j)
      f.type.store(sample(f.type, j % n ^ (j / 4 + j / 64) % 4, int(j / n), random()), &data[at + j * f.type.bytes]);
    const auto body = f.code.ends_with(';') ? f.code + " }\n" : "results[i] = " + f.code + "; }\n";
    for (size_t array = 3; const int w : f.widths)
      cases[w] += spelled(f, text("CASE(@#, ", f.result.name, "#, ", w, ", ", at, ", ", array++, ") ", body), w);
  }
  for (const auto& [width, code] : cases) source += code;
  data = gpu.run(gpu.kernel(source + "}\n", options), data, sweep_samples);
  for (const char* arrays = data.data(); const auto& f : formulas) {
    const auto wrong = first_wrong_lane(f, arrays, !is_embedded(gpu));
    if (!wrong.empty() && !first.empty()) failed += spelled(f, ", " + f.code + " of @", 1);
    if (first.empty()) first = wrong;
    arrays += (3 + f.widths.size()) * sweep_array_bytes;
  }
  if (!first.empty()) throw Mismatch{failed.empty() ? first : first + ". Also wrong:" + failed.substr(1)};
}

inline Exact real_sample(const LaneType& type, size_t i, int operand, cl_ulong random) {
  const int top = std::ilogb(type.highest), exponent = int(random % (2 * top)) + 1 - top;
  const Exact least = std::ldexp(1.0L, 1 - top), unit = std::ldexp(Exact(cl_long(random)), -63), most = type.highest;
  const Exact special[] = {0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -2.5, least, most, -most, INFINITY, -INFINITY, NAN};
  const Exact m = std::copysign(1, unit) + unit, far = std::ldexp(m, exponent), mid = std::ldexp(m, exponent % 28);
  const Exact ordinary[] = {unit, 1 + unit / 1024, far, 10 * unit, top * unit, std::round(200 * unit) / 2, mid};
  if (i % 4 == 3) return special[(operand == 2 ? random : i / 4 + operand * (i / 64)) % 16];
  return ordinary[(i - i / 4 + operand * (i / 32)) % 7];
}

// y is a whole number, which is large where x is near 1.
inline Exact whole_y_sample(const LaneType& type, size_t i, int operand, cl_ulong random) {
  if (operand != 1) return real_sample(type, i, operand, random);
  const int limit = (i - i / 4) % 7 == 1 ? 60000 : 2 * std::ilogb(type.highest);
  return i % 4 == 3 || i % 5 > 1 ? int(i / 64) - 8 : int(random % (2 * limit)) - limit;
}

inline Exact integer_sample(const LaneType& type, size_t i, int operand, cl_ulong random) {
  const Exact bits = 8 * type.bytes, root = std::exp2(bits / 2), half = std::floor(type.highest / 2);
  const Exact edge[] = {0,        1,    2,     -1,   -2,       bits - 1,        bits,        bits + 1,
                        root - 1, root, -root, half, half + 1, type.lowest + 1, type.lowest, type.highest};
  if (i % 4 == 3) return edge[(operand == 2 ? random : i / 4 + operand * (i / 64)) % 16];
  return i % 4 == 0 ? Exact(random) : Exact(cl_long(random) >> (63 - random % (8 * type.bytes)));
}

}  // namespace clq
