// Runs one part of a probe over its chosen cases.
#pragma once

#include <functional>

#include "checks.hpp"
#include "protocol.hpp"

namespace clq {

using Reporter = std::function<void(const CaseReport&)>;

struct Judging {
  Kind kind = Kind::conformance;  // On this device.
  Use use = Use::valid;

  Status status_of(const Mismatch& mismatch) const {
    return kind == Kind::conformance && mismatch.required ? Status::fail : Status::quirk;
  }
};

// Reports each case as it ends, and a mismatch outside them as `whole_case`. After a finding that may have spoilt the
// process, the rest are left unreported, for another.
void run_trigger(const std::vector<CaseId>& cases, const std::function<void()>& body, Judging judging,
                 const Reporter& report);

// For any other part. Throws the first Mismatch, and Skip if every case that it met was skipped.
void run_until_mismatch(const std::vector<CaseId>& cases, const std::function<void()>& body);

}  // namespace clq
