// Decides which of a trace's calls and checks a program needs, and whether they would be fair to any device.
#pragma once

#include <map>
#include <stdexcept>

#include "model.hpp"
#include "trace.hpp"

namespace clq {

// The reason is a clause about the case: "it needs a clock".
struct Unrecordable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// How the run that left a trace relates to the finding.
enum class Witness {
  met_it,      // The run ended in the fault.
  passed,      // The fault is another device's.
  workaround,  // The run took the way round it, and passed.
};

struct Script {
  Trace trace;                       // With only the checks that may accuse the device.
  std::vector<size_t> calls;         // Those to make.
  std::vector<size_t> assumed;       // Queries of the device whose answers have to be the same.
  std::vector<size_t> may_refuse;    // Calls before a crash, whose first error is a healthy answer.
  std::optional<size_t> fatal_call;  // The one that did not return.
  bool may_fail_last = false;        // Whether an error from that call is a healthy answer.
};

// Throws Unrecordable.
Script script_of(Trace trace, Witness witness, const CaseResult& finding, Use use);

// The objects that some C++ of a trace refers to.
std::vector<size_t> objects_in(const std::string& text);

}  // namespace clq
