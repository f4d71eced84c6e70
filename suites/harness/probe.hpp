// Declares a probe. docs/writing-a-probe.md explains the fields.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "enums.hpp"
#include "needs.hpp"
#include "parts.hpp"

namespace clq {

struct Declaration {
  std::string id;  // The suite, a dot, and what is asked.
  Kind kind = Kind::conformance;
  Use use = Use::valid;
  std::optional<Version> required_from;  // The version of OpenCL that made a portability probe's rule a duty.
  std::string summary;
  std::string spec;
  std::string rule;  // In our own words, what the specification requires or leaves open.
  std::vector<std::string> reports;
  std::vector<Need> needs;
  std::vector<std::string> builds_on;  // Probes that serve as shared controls, and own the fault if they fail.
  Symptom symptom = Symptom::wrong_answer;
  std::string workaround;
  bool risky = false;           // May hang a GPU or exhaust its memory.
  bool exclusive = false;       // Times or fills the device, so nothing else runs on it meanwhile.
  bool uses_reference = false;  // Has a REFERENCE block, which PoCL runs first in a process of its own.
  Role role = Role::ordinary;
};

using ProbeBody = void (*)(Gpu& gpu, Part part);

bool declare_probe(Declaration declaration, ProbeBody body);

inline std::string api_spec(const std::string& anchor) {
  return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html#" + anchor;
}

inline std::string c_spec(const std::string& anchor) {
  return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_C.html#" + anchor;
}

}  // namespace clq

#define CLQ_PASTE(a, b) a##b
#define CLQ_PROBE(number, ...)                                                                            \
  static void CLQ_PASTE(probe_, number)(Gpu&, Part);                                                      \
  static const bool CLQ_PASTE(declared_, number) = declare_probe(__VA_ARGS__, CLQ_PASTE(probe_, number)); \
  static void CLQ_PASTE(probe_, number)([[maybe_unused]] Gpu & gpu, [[maybe_unused]] Part part)
#define PROBE(...) CLQ_PROBE(__COUNTER__, __VA_ARGS__)
