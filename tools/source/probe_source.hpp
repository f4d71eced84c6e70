// What can be told from the probes' own source, which is built into the program.
#pragma once

#include <string>

#include "model.hpp"

namespace clq {

struct ProbeText {
  std::string file;        // From the project's root.
  std::string history;     // The comment above the probe.
  std::string code;        // Its body.
  std::string workaround;  // The statements of its WORKAROUND block.
};

// Throws InputError if there is no such probe.
const ProbeText& probe_text(const ProbeId& id);

// The probe as one C++ file that needs only OpenCL-CLHPP. Throws InputError if there is no such probe.
std::string standalone_program(const ProbeId& id);

}  // namespace clq
