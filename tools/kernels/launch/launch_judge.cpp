#include "launch_judge.hpp"

#include <fmt/format.h>

#include <cmath>

namespace clq {
namespace {

int digits_of(Scalar scalar) {
  if (scalar == Scalar::f16) return 11;
  return scalar == Scalar::f32 ? 24 : 53;
}

double leeway_around(Scalar scalar, std::uint64_t bits, Tolerance tolerance) {
  const double next = real_of(scalar, bits + 1);
  const double ulp = std::fabs(real_of(scalar, bits) - (std::isinf(next) ? real_of(scalar, bits - 1) : next));
  return std::max(tolerance.absolute, ulp * static_cast<double>(tolerance.ulps));
}

bool reals_agree(Scalar scalar, std::uint64_t expected_bits, std::uint64_t observed_bits, Tolerance tolerance) {
  // This is how piglit's files say that any value will do.
  if (tolerance.ulps >> digits_of(scalar) != 0) return true;
  const double expected = real_of(scalar, expected_bits);
  const double observed = real_of(scalar, observed_bits);
  if (std::isnan(expected) || std::isnan(observed)) return std::isnan(expected) && std::isnan(observed);
  if (std::isinf(expected)) return expected == observed;
  return std::fabs(observed - expected) <= leeway_around(scalar, expected_bits, tolerance);
}

Bytes bounds_around(Scalar scalar, std::uint64_t bits, Tolerance tolerance) {
  if (!is_real(scalar) || tolerance == Tolerance{} || !std::isfinite(real_of(scalar, bits))) return {};
  const double leeway = leeway_around(scalar, bits, tolerance);
  Bytes bounds(2 * size_of(scalar));
  set_bits_at(bounds, scalar, 0, bits_of_real(scalar, real_of(scalar, bits) - leeway));
  set_bits_at(bounds, scalar, 1, bits_of_real(scalar, real_of(scalar, bits) + leeway));
  return bounds;
}

bool numbers_agree(Scalar scalar, std::uint64_t expected, std::uint64_t observed, Tolerance tolerance) {
  if (expected == observed) return true;
  if (is_real(scalar)) return reals_agree(scalar, expected, observed, tolerance);
  bool is_above = observed > expected;
  if (is_signed_integer(scalar)) {
    is_above = signed_of(scalar, observed) > signed_of(scalar, expected);
    expected = signed_of(scalar, expected);
    observed = signed_of(scalar, observed);
  }
  return static_cast<double>(is_above ? observed - expected : expected - observed) <= tolerance.absolute;
}

std::string leeway_text(Tolerance tolerance) {
  std::string text;
  if (tolerance.absolute > 0) text = fmt::format(" within {}", tolerance.absolute);
  if (tolerance.ulps > 0) text += fmt::format(" {} {} ulp", text.empty() ? "within" : "or", tolerance.ulps);
  return text;
}

}  // namespace

std::optional<Discrepancy> first_discrepancy(const LaunchArgument& output, const Bytes& expected, const Bytes& observed,
                                             Tolerance tolerance) {
  const ValueType type = output.type;
  const size_t numbers = output.length * type.lanes;
  const auto number = [&](const Bytes& bytes, size_t i) { return bits_at(bytes, type.scalar, type.place_of(i)); };
  size_t first = 0;
  size_t count = 0;
  for (size_t i = 0; i < numbers; ++i) {
    if (!numbers_agree(type.scalar, number(expected, i), number(observed, i), tolerance) && count++ == 0) first = i;
  }
  if (count == 0) return std::nullopt;
  Discrepancy found{first / type.lanes, first % type.lanes, count};
  found.expected = fmt::format("argument {}[{}]{} to be {}{}", output.index, found.element,
                               type.lanes > 1 ? fmt::format(".s{:x}", found.lane) : "",
                               number_text(type.scalar, number(expected, first)), leeway_text(tolerance));
  found.observed =
      fmt::format("{} ({} of {} differ)", number_text(type.scalar, number(observed, first)), count, numbers);
  found.bounds = bounds_around(type.scalar, number(expected, first), tolerance);
  return found;
}

}  // namespace clq
