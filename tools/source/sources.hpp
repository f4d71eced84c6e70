// The embedded source of the suites and the reference, by path from the project's root.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "cpp_text.hpp"
#include "model.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& embedded_sources();

struct ProbeCode {
  ProbeId id;
  Code declaration;
  Code table;  // Of its cases. Empty if it has none.
  Code body;
};

// Nothing unless the definition is a PROBE.
std::optional<ProbeCode> as_probe(const Definition& definition);

}  // namespace clq
