// How a workload's result is judged. `leeway` is how far a conforming driver may be from the host. The worker is one
// side of these services, and standalone/agreement.hpp is the other.
#pragma once

#include <functional>
#include <string>

#include "grid.hpp"

namespace clq {

// Whether this is the reference driver's process, running a REFERENCE block.
bool making_reference();

// Names the first cell that differs, and attaches pictures of its plane.
void expect_agreement(const std::string& what, const Grid& grid, const Samples& observed, const Samples& expected,
                      Leeway leeway);

// Holds `observed` against the reference driver's result for the same probe, `what` and size, or else against the
// host's, and returns the one that it used. In a REFERENCE block, stores `observed` once the host has confirmed it.
Samples expect_reference(const std::string& what, const Grid& grid, const Samples& observed, Leeway leeway,
                         const std::function<Samples()>& on_host);

}  // namespace clq
