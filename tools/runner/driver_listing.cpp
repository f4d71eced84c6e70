#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "driver_identity.hpp"
#include "drivers.hpp"
#include "parallel.hpp"
#include "text.hpp"

namespace clq {
namespace {

// FNV-1a, which unlike std::hash is the same everywhere.
std::uint32_t fingerprint(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char c : text) hash = (hash ^ c) * 16777619U;
  return hash;
}

// The words are for people; the fingerprint tells apart drivers that differ anywhere in their strings.
std::string id_without_ordinal(const Device& device) {
  constexpr size_t max_model = 40, max_version = 32;
  const DriverIdentity identity = identify(device);
  const std::string strings =
      fmt::format("{}\n{}\n{}\n{}", device.platform, device.platform_version, device.name, device.driver_version);
  return slug(fmt::format("{} {} {} {} {:06x}", device.emulated ? "emulated" : "", identity.family.text,
                          slug(identity.version.text).substr(0, max_version), slug(identity.model).substr(0, max_model),
                          fingerprint(strings) >> 8));
}

}  // namespace

Job Target::job(Task task, const ProbeId& probe) const {
  return {.task = task,
          .probe = probe,
          .device_index = index,
          .device_name = device.name,
          .driver_version = device.driver_version};
}

Inventory list_drivers(const std::vector<Driver>& drivers, const Supervision& supervision) {
  std::vector<std::variant<Listing, DriverError>> answers(drivers.size());
  for_each_index(drivers.size(), std::max<size_t>(available_cores(), 4),
                 [&](size_t i) { answers[i] = Worker(drivers[i], supervision, Patience::usual).list(); });

  Inventory inventory;
  std::map<std::string, std::multimap<std::string, Target>> by_id_and_address;
  std::set<std::pair<std::string, std::string>> seen;  // One library may be registered under several names.
  for (size_t i = 0; i < drivers.size(); ++i) {
    if (const auto* error = std::get_if<DriverError>(&answers[i])) {
      inventory.errors.push_back(*error);
      continue;
    }
    const Listing& listing = std::get<Listing>(answers[i]);
    inventory.loader = listing.loader;
    if (listing.devices.empty()) {
      inventory.without_devices.push_back(drivers[i].name);
    } else if (seen.emplace(listing.library, id_without_ordinal(listing.devices[0].device)).second) {
      for (size_t index = 0; const ListedDevice& listed : listing.devices) {
        by_id_and_address[id_without_ordinal(listed.device)].emplace(
            listed.address, Target{listed.device, drivers[i], index++, listed.real_driver});
      }
    }
  }
  for (auto& [id, alike] : by_id_and_address) {
    for (int ordinal = 0; auto& [address, target] : alike) {
      target.device.id = {alike.size() == 1 ? id : fmt::format("{}-{}", id, ++ordinal)};
      inventory.targets.push_back(target);
    }
  }
  return inventory;
}

bool matches(const Device& device, const std::string& text) {
  return contains_any_case(device.id.text, text) || contains_any_case(device.name, text) ||
         contains_any_case(device.platform, text);
}

}  // namespace clq
