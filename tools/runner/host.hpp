#pragma once

#include "model.hpp"

namespace clq {

// A new run on this machine, now: its id, date, suite version, system and processor.
Run new_run();

}  // namespace clq
