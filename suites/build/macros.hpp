// Asks the kernel language's preprocessor.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "probe.hpp"

namespace clq {

inline constexpr cl_int undefined_macro = -1;

// Each name's value, or undefined_macro. With `values` off a defined name gives 1, since its definition may be empty.
inline std::map<std::string, cl_int> macros_of(const Gpu& gpu, const std::vector<std::string>& names, bool values,
                                               const std::string& options = "") {
  std::string source = "kernel void k(global int* out) {\n";
  for (size_t i = 0; i < names.size(); ++i) {
    source += text("#ifdef ", names[i], "\n  out[", i, "] = ", values ? names[i] : "1", ";\n#endif\n");
  }
  const auto found = gpu.run(gpu.kernel(source + "}", options), std::vector(names.size(), undefined_macro), 1);
  std::map<std::string, cl_int> macros;
  for (size_t i = 0; i < names.size(); ++i) macros[names[i]] = found[i];
  return macros;
}

inline void expect_macro(const std::string& name, cl_int observed, cl_int expected) {
  const auto spell = [](cl_int value) { return value == undefined_macro ? "undefined" : text(value); };
  expect(observed == expected, name + " to be " + spell(expected), spell(observed));
}

inline cl_int macro_number(Version version) { return 100 * version.major + 10 * version.minor; }

}  // namespace clq
