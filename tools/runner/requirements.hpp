// Whether the devices that a runner is there for have shown up.
#pragma once

#include <filesystem>

#include "drivers.hpp"

namespace clq {

// A requirement is `gpu`, `cpu`, `gpu:TEXT` or TEXT. A processor's own name meets none: it says who made the
// processor, and nothing of the driver.
bool meets(const Device& device, const std::string& requirement);

// The first that meets it, or null.
const Device* device_meeting(const std::vector<Device>& devices, const std::string& requirement);

// Where devices were asked for and all are there, a driver without hardware is a note and no error.
void excuse_idle_drivers(Inventory& inventory, const std::vector<std::string>& asked_for);

// A GPU that could compute, as the system shows it below `root` whatever drivers are installed.
std::optional<std::string> system_gpu(const std::filesystem::path& root);

}  // namespace clq
