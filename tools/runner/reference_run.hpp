#pragma once

#include "catalogue.hpp"
#include "drivers.hpp"

namespace clq {

struct Reference {
  std::filesystem::path folder;  // Empty if there is no PoCL.
  std::string description;       // Empty if no probe needs a reference.
};

// Runs the REFERENCE block of each probe that has one on PoCL's CPU device: the system's, else one among `targets`.
// CLQUIRKS_REFERENCE names another driver, or `none`.
Reference compute_reference(const std::vector<ChosenProbe>& probes, const std::vector<Target>& targets,
                            const Supervision& supervision, size_t jobs);

}  // namespace clq
