// What the recorded matrices have to say about a user's kernel.
#pragma once

#include "knowledge.hpp"
#include "tokens.hpp"

namespace clq {

// The words of a source, with its headers.
struct Vocabulary {
  explicit Vocabulary(std::string_view source) : words(words_of(source)), called(called_words_of(source)) {}
  WordSet words;
  WordSet called;
};

struct KnownFinding {
  const Probe* probe = nullptr;
  const Result* result = nullptr;
  std::vector<std::string> words;  // Those of the source that the probe is about.
  bool inferred = false;           // From another release or model.
  bool is_everyday = false;        // Its words are such as `for` and `get_global_id`, which few kernels lack.
};

// The findings of valid programs that affect a device, and are about words of the source. The gravest first.
std::vector<KnownFinding> touched_findings(const std::vector<Answer>& answers, const Vocabulary& source);

// The recorded crashes, of any driver, that printed the same message. Failing that, those among `touched` that ended
// by the same signal, both in a build or both after one.
std::vector<ProbeId> resembling_crashes(const Knowledge& knowledge, const std::vector<KnownFinding>& touched,
                                        const std::string& detail, const std::string& log);

}  // namespace clq
