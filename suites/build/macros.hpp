// Asks the kernel language's preprocessor.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "probe.hpp"

namespace clq {

inline constexpr cl_int undefined_macro = -1;

enum class MacroQuestion {
  value,     // An empty definition gives 0.
  presence,  // A defined name gives 1, since its definition may be empty.
};

// Each name's answer, or undefined_macro.
struct MacroAnswers {
  std::vector<std::string> names;
  std::vector<cl_int> values;

  const cl_int& at(const std::string& name) const { return values.at(std::ranges::find(names, name) - names.begin()); }
};

inline MacroAnswers macros_of(const Gpu& gpu, const std::vector<std::string>& names, MacroQuestion question,
                              const std::string& options = "") {
  std::string source = "kernel void k(global int* out) {\n";
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string answer = question == MacroQuestion::value ? names[i] + " + 0" : "1";
    source += text("#ifdef ", names[i], "\n  out[", i, "] = ", answer, ";\n#endif\n");
  }
  return {names, gpu.run(gpu.kernel(source + "}", options), std::vector(names.size(), undefined_macro), 1)};
}

inline std::string macro_text(cl_int value) { return value == undefined_macro ? "undefined" : text(value); }

inline void expect_macro(const std::string& name, const cl_int& observed, cl_int expected) {
  const Checking checking({name, number_type<cl_int>(), &observed, &expected});
  expect_answer(name, macro_text(observed), macro_text(expected));
}

inline cl_int macro_number(Version version) { return 100 * version.major + 10 * version.minor; }

}  // namespace clq
