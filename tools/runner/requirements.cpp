#include "requirements.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "driver_identity.hpp"
#include "identify.h"
#include "system.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

// PoCL's name for a device, and every id, have the driver's words before the model.
bool begins_before(const std::string& text, const std::string& part, const std::string& model) {
  const std::string lower = lower_case(text);
  return lower.find(lower_case(part)) < lower.rfind(lower_case(model));
}

std::string first_word_of(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code may_be_missing;
  return {fs::directory_iterator(folder, may_be_missing), fs::directory_iterator()};
}

// The display chips of servers and virtual machines are from other makers, but for two old ones of ATI's.
const std::map<std::string, std::string> gpu_makers{{"0x10de", "NVIDIA"}, {"0x1002", "AMD"}, {"0x8086", "Intel"}};

std::optional<std::string> pci_gpu(const fs::path& device) {
  constexpr const char* es1000_or_rage_xl = "0x515e|0x5969|0x4752";
  const std::string kind = first_word_of(device / "class");
  const auto maker = gpu_makers.find(first_word_of(device / "vendor"));
  if (maker == gpu_makers.end()) return std::nullopt;
  const bool is_amd = maker->second == "AMD";
  // AMD's Instinct calls itself an accelerator.
  if (!kind.starts_with("0x03") && !(is_amd && kind.starts_with("0x12"))) return std::nullopt;
  if (is_amd && clquirks_fits(first_word_of(device / "device").c_str(), es1000_or_rage_xl)) return std::nullopt;
  return fmt::format("{}'s, on the PCI bus", maker->second);
}

}  // namespace

bool meets(const Device& device, const std::string& requirement) {
  constexpr std::string_view on_a_gpu = "gpu:";
  const std::string wanted = lower_case(requirement);
  if (wanted == "gpu") return is_gpu(device);
  if (wanted == "cpu") return is_cpu(device);
  if (wanted.starts_with(on_a_gpu)) return is_gpu(device) && matches(device, wanted.substr(on_a_gpu.size()));

  const DriverIdentity identity = identify(device);
  const bool named_after_processor =
      is_cpu(device) && !clquirks_fits(identity.family.text.c_str(), "rusticl|clover|oclgrind");
  if (!named_after_processor) return matches(device, wanted);
  constexpr size_t kept_in_ids = 16;
  return contains_any_case(device.platform, wanted) || begins_before(device.name, wanted, identity.model) ||
         begins_before(device.id.text, wanted, slug(identity.model).substr(0, kept_in_ids));
}

const Device* device_meeting(const std::vector<Device>& devices, const std::string& requirement) {
  const auto found =
      std::find_if(devices.begin(), devices.end(), [&](auto& device) { return meets(device, requirement); });
  return found == devices.end() ? nullptr : &*found;
}

void excuse_idle_drivers(Inventory& inventory, const std::vector<std::string>& asked_for) {
  const auto devices = inventory.devices();
  const auto is_there = [&](const std::string& text) { return device_meeting(devices, text) != nullptr; };
  if (asked_for.empty() || !std::all_of(asked_for.begin(), asked_for.end(), is_there)) return;
  std::erase_if(inventory.errors, [&](const DriverError& error) { return inventory.idle.contains(error.driver); });
  for (const auto& driver : inventory.idle) {
    inventory.notes.push_back(fmt::format("the driver {} gives no platform; its hardware may be missing", driver));
  }
}

std::optional<std::string> system_gpu(const fs::path& root) {
  for (const auto& device : entries_of(root / "sys/bus/pci/devices")) {
    if (auto gpu = pci_gpu(device)) return gpu;
  }
  for (const std::uint16_t vendor : display_adapter_vendors()) {
    const auto maker = gpu_makers.find(fmt::format("{:#06x}", vendor));
    if (maker != gpu_makers.end()) return fmt::format("{}'s, among the display adapters", maker->second);
  }
  // The GPUs of phones and boards are on no PCI bus, and a sandbox may show nothing but a device file.
  constexpr const char* computing_drivers = "amdgpu|i915|xe|nouveau|nvidia|panfrost|panthor|msm*|asahi|powervr";
  for (const auto& node : entries_of(root / "sys/class/drm")) {
    std::error_code may_be_missing;
    const std::string driver = fs::read_symlink(node / "device/driver", may_be_missing).filename().string();
    if (clquirks_fits(driver.c_str(), computing_drivers)) return "driven by " + driver;
  }
  for (const auto& file : entries_of(root / "dev")) {
    if (clquirks_fits(file.filename().string().c_str(), "nvidia#*|kfd|mali#*|kgsl-3d#"))
      return "/dev/" + file.filename().string();
  }
  return std::nullopt;
}

}  // namespace clq
