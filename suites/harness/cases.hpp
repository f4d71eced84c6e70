// Tables of cases: the same question, asked of many inputs.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace clq {

template <class Param>
struct Case {
  std::string id;  // What is asked, in symbols that are the same on every device: "order=RG;type=SIGNED_INT8".
  Param param;
  std::optional<Use> use;      // Where it is not the probe's.
  bool thorough_only = false;  // It runs under --thorough, or when --case names it.
};

template <class Param>
using Cases = std::vector<Case<Param>>;

// "key=value" for each value.
template <class Param>
Cases<Param> keyed(const std::string& key, const std::vector<Param>& values) {
  Cases<Param> cases;
  cases.reserve(values.size());
  for (const Param& value : values) cases.push_back({text(key, "=", value), value});
  return cases;
}

// Each word is its own id.
inline Cases<std::string> words(const std::vector<std::string>& all) {
  Cases<std::string> cases;
  cases.reserve(all.size());
  for (const std::string& word : all) cases.push_back({word, word});
  return cases;
}

// Every pair, as "first;second".
template <class First, class Second>
Cases<std::pair<First, Second>> combined(const Cases<First>& firsts, const Cases<Second>& seconds) {
  Cases<std::pair<First, Second>> cases;
  for (const auto& first : firsts) {
    for (const auto& second : seconds) {
      cases.push_back({first.id + ";" + second.id,
                       {first.param, second.param},
                       first.use ? first.use : second.use,
                       first.thorough_only || second.thorough_only});
    }
  }
  return cases;
}

// A probe's table, as its body and the helpers that it calls see it.
template <class Param>
struct CaseTable {
  const Cases<Param>& all;

  // Asks the question of each case that is to run. It may take the halves of a combined case as two arguments.
  template <class Question>
  void each(const Question& question) const {
    for (const Case<Param>& one : all) {
      run_case(one.id, [&] {
        if constexpr (std::is_invocable_v<Question, const Param&>) {
          question(one.param);
        } else {
          std::apply(question, one.param);
        }
      });
    }
  }

  // For work that the cases share, such as one program for all. If that fails, the runner tries fewer at a time.
  Cases<Param> chosen() const {
    Cases<Param> cases = all;
    std::erase_if(cases, [](const Case<Param>& one) { return !is_chosen(one.id); });
    return cases;
  }
};

}  // namespace clq
