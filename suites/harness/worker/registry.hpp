#pragma once

#include <map>

#include "probe.hpp"
#include "protocol.hpp"

namespace clq {

struct DeclaredProbe {
  Declaration declaration;
  std::function<Cases<NoParam>()> declared_cases;
  ProbeBody body;

  // Those declared, or else `whole_case`.
  Cases<NoParam> cases() const;
  std::vector<CaseId> default_cases() const;
};

const std::map<ProbeId, DeclaredProbe>& declared_probes();

// Throws SuiteError for a declaration that is incomplete or names an unknown probe.
std::vector<ProbeEntry> catalogue();

}  // namespace clq
