// The files of workarounds/, which are built into the program. docs/writing-a-fix.md describes them.
#pragma once

#include "model.hpp"

namespace clq {

enum class WorkaroundForm { built_in, call, advice };

struct Shipped {
  FixId name;
  WorkaroundForm form = WorkaroundForm::advice;
  std::string summary;
  std::vector<ProbeId> probes;
  std::vector<ProbeId> unless;        // A finding of one of these makes the fix do harm.
  std::vector<std::string> replaces;  // The built-ins or calls that it stands in for.
  std::string operand;                // If given, it passes their operand through this function, and defines no other.
  std::string code;                   // With the files that it includes.

  bool is_fix() const { return form != WorkaroundForm::advice; }
};

// By name.
const std::vector<Shipped>& shipped_workarounds();

// Null if the probe has neither a fix nor advice with code.
const Shipped* shipped_for(const ProbeId& probe);

// Gives the probe its code, and a fix's name and words.
void add_shipped_workaround(Probe& probe);

}  // namespace clq
