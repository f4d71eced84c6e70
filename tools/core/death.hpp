// How a worker ended without an answer. A matrix keeps only its text, so writing and reading stand together here.
#pragma once

#include <optional>
#include <string>

namespace clq {

struct Death {
  std::string cause;  // "SIGSEGV", "0xC0000005 (access violation)", "exit(1)" or "no answer for 4 s".
  std::string call;   // The OpenCL call in flight, or the last one made. Empty if there was none.
  bool in_call = false;

  bool is_of_build() const { return call == "clBuildProgram"; }

  // "SIGSEGV in clFinish".
  std::string text() const;
};

// The crash that a finding's detail tells of, if it came in or after a call.
std::optional<Death> crash_told_in(const std::string& detail);

}  // namespace clq
