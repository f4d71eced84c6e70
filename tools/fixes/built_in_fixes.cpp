#include "built_in_fixes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>

#include "shipped.hpp"

namespace clq {
namespace {

constexpr const char* kernel_header_opening =
    R"(// Stand-ins for the built-in functions that some OpenCL drivers get wrong. Written by `clquirks export`: do not edit it.
// Copyright (c) The clquirks authors. SPDX-License-Identifier: MIT
//
// Call clq_mad_sat in place of mad_sat, and so on. Build with the options of `clquirks query --defines`, or of
// clquirks_build_options(). Where those switch nothing on, each name is the plain built-in.
)";

std::string guard_of(const FixId& fix) {
  std::string macro = "CLQ_HAS_";
  for (const unsigned char c : fix.text) macro += c == '-' ? '_' : static_cast<char>(std::toupper(c));
  return macro;
}

// `form` has {0} for the built-in, and {1} for the function that its operand goes through.
std::string for_each_built_in(const Shipped& fix, std::string_view form) {
  std::string lines;
  for (const std::string& name : fix.replaces) lines += fmt::format(fmt::runtime(form), name, fix.operand);
  return lines;
}

std::string definitions_of(const Shipped& fix) {
  return fix.code + (fix.operand.empty() ? "" : for_each_built_in(fix, "#define clq_{0}(x) {0}({1}(x))\n"));
}

// Some drivers have their built-ins as macros. A macro cannot call the one that it replaces, but a function can.
std::string redirects_of(const Shipped& fix) {
  return for_each_built_in(fix, fix.operand.empty() ? "#undef {0}\n#define {0} clq_{0}\n"
                                                    : "#ifndef {0}\n#define {0}(x) {0}({1}(x))\n#endif\n");
}

}  // namespace

std::vector<BuiltInFix> built_in_fixes() {
  std::vector<BuiltInFix> fixes;
  for (const Shipped& fix : shipped_workarounds()) {
    if (fix.form != WorkaroundForm::built_in) continue;
    fixes.push_back({fix.name, guard_of(fix.name), fix.replaces, definitions_of(fix), redirects_of(fix)});
  }
  return fixes;
}

std::string kernel_header(const std::function<std::string(const ProbeId&)>& macro_of) {
  std::string header = kernel_header_opening;
  for (const Shipped& fix : shipped_workarounds()) {
    if (fix.form != WorkaroundForm::built_in) continue;
    std::vector<std::string> switches;
    for (const ProbeId& probe : fix.probes) switches.push_back(fmt::format("(defined({0}) && {0})", macro_of(probe)));
    header += fmt::format("\n// {0}\n#ifndef {1}\n#define {1}\n#if {2}\n{3}#else\n{4}#endif\n#endif\n", fix.summary,
                          guard_of(fix.name), fmt::join(switches, " || "), definitions_of(fix),
                          for_each_built_in(fix, "#define clq_{0} {0}\n"));
  }
  return header;
}

}  // namespace clq
