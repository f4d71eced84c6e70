// Makes a finding's reproducer, on whichever device of this machine is fit for that.
#pragma once

#include "drivers.hpp"
#include "findings.hpp"
#include "reproducer.hpp"

namespace clq {

// With no devices at all, the program is the probe's source. Throws InputError if the case that is `wanted` is not one
// to report.
Reproducer reproduce(const ProbeEntry& entry, const Finding& finding, const std::optional<CaseId>& wanted,
                     const std::vector<Target>& devices, const Supervision& supervision);

}  // namespace clq
