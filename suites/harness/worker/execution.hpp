#pragma once

#include "case_running.hpp"

namespace clq {

// Does a job on its device. The device, its context and the shared controls that passed are kept for the next job.
Outcome execute(const Job& job, const Reporter& report);

}  // namespace clq
