// Declares a probe. docs/writing-a-probe.md explains the fields.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "enums.hpp"
#include "named_cases.hpp"
#include "needs.hpp"
#include "parts.hpp"

namespace clq {

struct SourcePlace {
  const char* file = "";
  int line = 0;
};

struct Declaration {
  std::string id;  // The suite, a dot, and what is asked.
  Kind kind = Kind::conformance;
  Use use = Use::valid;
  std::optional<Version> required_from;  // The version of OpenCL that made a portability probe's rule a duty.
  std::string summary;
  std::string spec;
  std::string rule;               // In our own words, what the specification requires or leaves open.
  std::vector<std::string> uses;  // The calls and built-ins that it is about.
  std::vector<std::string> reports;
  std::vector<Need> needs;
  std::vector<std::string> builds_on;  // Probes that serve as shared controls, and own the fault if they fail.
  Symptom symptom = Symptom::wrong_answer;
  std::string workaround;
  bool risky = false;           // May hang a GPU or exhaust its memory.
  bool exclusive = false;       // Times or fills the device, so nothing else runs on it meanwhile.
  bool uses_reference = false;  // Has a REFERENCE block, which PoCL runs first in a process of its own.
  Role role = Role::ordinary;
  SourcePlace place;  // PROBE fills it in.
};

using ProbeBody = std::function<void(Gpu& gpu, Part part)>;

// `cases` is asked only once main has started.
bool declare_probe(Declaration declaration, std::function<Cases<NoParam>()> cases, ProbeBody body);

template <class Row>
struct Described {
  using Param = Row;
  Declaration declaration;
  Cases<Param> table;
};

template <class Param = NoParam>
Described<Param> describe(SourcePlace place, Declaration declaration, Cases<Param> table = {}) {
  declaration.place = place;
  return {std::move(declaration), std::move(table)};
}

template <class Probe, class Param>
bool declare_probe(const Described<Param>& probe, void (*body)(Gpu&, Part, const ProbeCases<Probe, Param>&)) {
  const auto cases = [&probe] {
    Cases<NoParam> all = named_cases<Probe>();
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.id < b.id; });
    for (const auto& row : probe.table) all.push_back({row.id, {}, row.use, row.thorough_only});
    return all;
  };
  return declare_probe(probe.declaration, cases,
                       [&probe, body](Gpu& gpu, Part part) { body(gpu, part, {{probe.table}}); });
}

inline std::string api_spec(const std::string& anchor) {
  return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html#" + anchor;
}

inline std::string c_spec(const std::string& anchor) {
  return "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_C.html#" + anchor;
}

}  // namespace clq

#define CLQ_PASTE(a, b) a##b
#define CLQ_PROBE(number, ...)                                                                                    \
  namespace {                                                                                                     \
  struct CLQ_PASTE(Probe, number);                                                                                \
  const auto CLQ_PASTE(described_, number) = describe({__FILE__, __LINE__}, __VA_ARGS__);                         \
  using CLQ_PASTE(CasesOf,                                                                                        \
                  number) = ProbeCases<CLQ_PASTE(Probe, number), decltype(CLQ_PASTE(described_, number))::Param>; \
  }                                                                                                               \
  static void CLQ_PASTE(probe_, number)(Gpu&, Part, const CLQ_PASTE(CasesOf, number)&);                           \
  static const bool CLQ_PASTE(declared_, number) =                                                                \
      declare_probe(CLQ_PASTE(described_, number), CLQ_PASTE(probe_, number));                                    \
  static void CLQ_PASTE(probe_, number)([[maybe_unused]] Gpu & gpu, [[maybe_unused]] Part part,                   \
                                        [[maybe_unused]] const CLQ_PASTE(CasesOf, number) & cases)

// PROBE(declaration) { body }, or PROBE(declaration, table of cases) { body }.
#define PROBE(...) CLQ_PROBE(__COUNTER__, __VA_ARGS__)
