// The cases of a probe that runs as a program of its own.
#pragma once

#include <algorithm>
#include <array>
#include <iostream>

#include "cases.hpp"

namespace clq {

template <size_t Size>
struct CaseName {
  std::array<char, Size> letters{};
  constexpr CaseName(const char (&literal)[Size]) { std::copy_n(literal, Size, letters.begin()); }
};

template <class Param>
struct ProbeCases : CaseTable<Param> {
  template <CaseName Id, Use... OwnUse>
  void check(const std::function<void()>& body) const {
    run_case(Id.letters.data(), body);
  }
};

template <class Param>
ProbeCases<Param> cases_to_run(Cases<Param>& table) {
  std::erase_if(table, [](const Case<Param>& one) { return one.thorough_only && !is_thorough(); });
  return {{table}};
}

inline void run_case(const std::string& id, const std::function<void()>& body) {
  if (!is_chosen(id)) return;
  try {
    expect_no_error(body);
    ++case_counts.passed;
  } catch (const Skip&) {
    ++case_counts.skipped;
  } catch (const Mismatch& mismatch) {
    std::cout << id << ": " << mismatch.detail() << '\n' << mismatch.log << std::flush;
    ++case_counts.failed;
  }
}

}  // namespace clq
