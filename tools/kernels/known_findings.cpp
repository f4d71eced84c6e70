#include "known_findings.hpp"

#include <algorithm>

#include "death.hpp"
#include "kernel_check.hpp"

namespace clq {
namespace {

bool is_everyday_word(const std::string& word, const Vocabulary& source) {
  const WordSet keywords{"for", "while", "if", "switch", "float", "uint", "uchar", "float4", "size_t"};
  const WordSet common_calls{
      "clBuildProgram",         "clCreateBuffer",      "clCreateKernel",       "clCreateProgramWithSource",
      "clEnqueueNDRangeKernel", "clEnqueueReadBuffer", "clEnqueueWriteBuffer", "clFinish",
      "clGetDeviceIDs",         "clGetDeviceInfo",     "clGetPlatformInfo",    "clGetProgramBuildInfo",
      "clGetProgramInfo",       "clSetKernelArg",      "clWaitForEvents"};
  if (common_calls.contains(word) || word.starts_with("clRelease")) return true;
  if (word.starts_with("image") || word == "sampler_t") return false;
  return !source.called.contains(word) || keywords.contains(word) || word.starts_with("get_");
}

// A probe may be about ten built-ins, and fail for one. Its cases then name them.
bool is_among_failed_cases(const std::string& word, const Probe& probe, const Result& result) {
  const auto names_it = [&](const CaseId& id) { return words_of(id.text).contains(word); };
  return result.cases.empty() || std::none_of(probe.cases.begin(), probe.cases.end(), names_it) ||
         std::any_of(result.cases.begin(), result.cases.end(),
                     [&](const CaseResult& failed) { return failed.id == whole_case || names_it(failed.id); });
}

// A launch's death is met in whichever call waits for it, so only a build is told from the other calls.
bool died_alike(const std::optional<Death>& one, const std::optional<Death>& other) {
  return one && other && one->cause == other->cause && one->is_of_build() == other->is_of_build();
}

}  // namespace

std::vector<KnownFinding> touched_findings(const std::vector<Answer>& answers, const Vocabulary& source) {
  std::vector<KnownFinding> findings;
  for (const Answer& answer : answers) {
    if (answer.verdict != Verdict::affected || answer.impact == Impact::invalid_call) continue;
    const auto evidence = std::find_if(answer.evidence.begin(), answer.evidence.end(), [](const Evidence& one) {
      return one.result && is_finding(one.result->status);
    });
    if (evidence == answer.evidence.end()) continue;
    KnownFinding finding{.probe = answer.probe, .result = evidence->result, .inferred = answer.inferred};
    for (const std::string& word : answer.probe->uses) {
      if (source.words.contains(word) && is_among_failed_cases(word, *answer.probe, *evidence->result)) {
        finding.words.push_back(word);
      }
    }
    finding.is_everyday = std::all_of(finding.words.begin(), finding.words.end(),
                                      [&](const std::string& word) { return is_everyday_word(word, source); });
    if (!finding.words.empty()) findings.push_back(finding);
  }
  std::stable_sort(findings.begin(), findings.end(), [](const KnownFinding& a, const KnownFinding& b) {
    return std::pair(a.is_everyday, a.result->impact) < std::pair(b.is_everyday, b.result->impact);
  });
  return findings;
}

std::vector<ProbeId> resembling_crashes(const Knowledge& knowledge, const std::vector<KnownFinding>& touched,
                                        const std::string& detail, const std::string& log) {
  const std::string message = telling_words(log);
  // A recorded log may have lost its start.
  const auto says_the_same = [&](const Result& result) {
    const std::string recorded = telling_words(result.log);
    return !recorded.empty() && message.ends_with(recorded);
  };
  std::set<ProbeId> alike;
  for (const Matrix& matrix : knowledge.matrices()) {
    for (const Result& result : matrix.results) {
      if (result.status == Status::crash && says_the_same(result)) alike.insert(result.probe);
    }
  }
  if (!alike.empty()) return {alike.begin(), alike.end()};
  const auto death = crash_told_in(detail);
  for (const KnownFinding& finding : touched) {
    const Result& result = *finding.result;
    const bool are_both_silent = message.empty() && telling_words(result.log).empty();
    if (are_both_silent && died_alike(death, crash_told_in(result.detail))) alike.insert(result.probe);
  }
  return {alike.begin(), alike.end()};
}

}  // namespace clq
