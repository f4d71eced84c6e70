// Cases that share no shape, and so are written out in the probe's body: cases.check<"id">([&] { ... }).
#pragma once

#include <algorithm>
#include <array>

#include "cases.hpp"

namespace clq {

struct NoParam {};

template <size_t Size>
struct CaseName {
  std::array<char, Size> letters{};
  constexpr CaseName(const char (&literal)[Size]) { std::copy_n(literal, Size, letters.begin()); }
};

// Those that a probe's body names. They are all here before main starts, since merely compiling a call of `check` adds
// its case. So they can be listed without running the body, and without writing each id twice.
template <class Probe>
Cases<NoParam>& named_cases() {
  static Cases<NoParam> cases;
  return cases;
}

template <class Probe, CaseName Id, Use... OwnUse>
inline const bool is_named = [] {
  named_cases<Probe>().push_back({.id = Id.letters.data(), .use = std::optional<Use>(OwnUse...)});
  return true;
}();

// The `cases` of a probe's body. `Probe` is a type of that probe's alone.
template <class Probe, class Param>
struct ProbeCases : CaseTable<Param> {
  template <CaseName Id, Use... OwnUse>
  void check(const std::function<void()>& body) const {
    if (is_named<Probe, Id, OwnUse...>) run_case(Id.letters.data(), body);
  }
};

}  // namespace clq
