#pragma once

#include "bindings.hpp"
#include "protocol.hpp"

namespace clq {

// Every device of every platform that the loader shows.
std::vector<cl::Device> all_devices();

// Describes the devices of the one driver that is loaded from `library`, or says why it gave no platform.
Listing list_driver(const std::string& library);

}  // namespace clq
