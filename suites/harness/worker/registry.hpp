#pragma once

#include <map>

#include "probe.hpp"
#include "protocol.hpp"

namespace clq {

struct DeclaredProbe {
  Declaration declaration;
  ProbeBody body = nullptr;
};

const std::map<ProbeId, DeclaredProbe>& declared_probes();

// Throws SuiteError for a declaration that is incomplete or names an unknown probe.
std::vector<ProbeEntry> catalogue();

}  // namespace clq
