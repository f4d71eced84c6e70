#include "attempt.hpp"

#include "case_results.hpp"

namespace clq {

void Attempt::add(const CaseReport& ended) {
  std::erase_if(cases, [&](const CaseResult& earlier) { return earlier.id == ended.result.id; });
  cases.push_back(ended.result);
  status = status_of(cases);
  if (log.empty()) log = ended.log;
}

}  // namespace clq
