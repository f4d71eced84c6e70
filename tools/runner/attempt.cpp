#include "attempt.hpp"

#include "case_results.hpp"

namespace clq {

void Attempt::add(const std::vector<CaseResult>& ended) {
  keep_gravest(cases, ended);
  if (!cases.empty()) status = status_of(cases);
}

}  // namespace clq
