#include "recording.hpp"

namespace clq {

Recording record_case(const ProbeEntry&, const CaseId&, const Target&, const Supervision&) {
  return {.why_not = "its calls cannot be recorded"};
}

}  // namespace clq
