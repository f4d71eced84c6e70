#include "launch.hpp"

#include <cmath>
#include <random>

namespace clq {
namespace {

// Reals lie from 0 up to 1, in steps that every type holds, so that no kernel meets a NaN by chance.
std::uint64_t random_number(Scalar scalar, std::mt19937_64& source) {
  if (!is_real(scalar)) return source();
  const int digits = scalar == Scalar::f16 ? 11 : 24;
  return bits_of_real(scalar, std::ldexp(static_cast<double>(source() >> (64 - digits)), -digits));
}

}  // namespace

Bytes contents_of(const LaunchArgument& argument) {
  if (argument.filling == Filling::listed || argument.filling == Filling::none) return argument.bytes;
  const ValueType type = argument.type;
  const size_t period = argument.bytes.size() / size_of(type.scalar);
  std::mt19937_64 source(argument.index);  // NOLINT(cert-msc51-cpp): every device must get the same numbers
  Bytes contents(argument.size());
  for (size_t i = 0; i < argument.length * type.lanes; ++i) {
    const std::uint64_t bits = argument.filling == Filling::random ? random_number(type.scalar, source)
                                                                   : bits_at(argument.bytes, type.scalar, i % period);
    set_bits_at(contents, type.scalar, type.place_of(i), bits);
  }
  return contents;
}

const LaunchArgument* find_argument(const std::vector<LaunchArgument>& arguments, unsigned index) {
  const auto found = std::find_if(arguments.begin(), arguments.end(), [&](auto& one) { return one.index == index; });
  return found == arguments.end() ? nullptr : &*found;
}

std::vector<const LaunchArgument*> arguments_of(const LaunchTest& test) {
  std::vector<const LaunchArgument*> all;
  for (const auto* side : {&test.inputs, &test.outputs}) {
    for (const LaunchArgument& argument : *side) all.push_back(&argument);
  }
  std::stable_sort(all.begin(), all.end(), [](auto* a, auto* b) { return a->index < b->index; });
  all.erase(std::unique(all.begin(), all.end(), [](auto* a, auto* b) { return a->index == b->index; }), all.end());
  return all;
}

}  // namespace clq
