// A device's identity as the C code that is shared with the exported header holds it.
#pragma once

#include "identify.h"
#include "model.hpp"

namespace clq {

clquirks_identity identity_record(const Device& device);

}  // namespace clq
