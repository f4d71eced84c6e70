#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "driver_identity.hpp"
#include "driver_settings.hpp"
#include "drivers.hpp"
#include "hook_messages.hpp"
#include "installation.hpp"
#include "instruction_set.h"
#include "parallel.hpp"
#include "privacy.hpp"
#include "text.hpp"

namespace clq {
namespace {

// The words are for people; the fingerprint tells apart drivers that differ anywhere in their strings.
std::string id_without_ordinal(const Device& device) {
  constexpr size_t max_model = 40, max_version = 32;
  const DriverIdentity identity = identify(device);
  return slug(fmt::format("{} {} {} {} {:06x}", device.emulated ? "emulated" : "", identity.family.text,
                          slug(identity.version.text).substr(0, max_version), slug(identity.model).substr(0, max_model),
                          fingerprint_of(device) >> 8));
}

std::string note_on_no_device(const std::string& driver) {
  const bool is_mesa =
      contains_any_case(driver, "mesa") || contains_any_case(driver, "rusticl") || contains_any_case(driver, "clover");
  return fmt::format("the driver {} lists no device{}", driver,
                     is_mesa ? " (Mesa shows its CPU device under RUSTICL_ENABLE=llvmpipe or LP_CL=1)" : "");
}

// What decides a device's behaviour besides its driver.
Device with_surroundings(Device device, const Redactor& redactor) {
  if (is_cpu(device)) device.instruction_set = clquirks_instruction_set();
  device.settings = driver_settings(identify(device).family.text);
  for (auto& [name, value] : device.settings) value = redactor.clean_log(value);
  return device;
}

}  // namespace

std::vector<Device> Inventory::devices() const {
  std::vector<Device> all;
  all.reserve(targets.size());
  for (const Target& target : targets) all.push_back(target.device);
  return all;
}

Job Target::job(Task task, const ProbeId& probe) const {
  return {.task = task,
          .probe = probe,
          .device_index = index,
          .device_name = device.name,
          .driver_version = device.driver_version};
}

Inventory list_drivers(const std::vector<Driver>& drivers, const Supervision& supervision) {
  std::vector<std::variant<Listing, DriverError>> answers(drivers.size());
  for_each_index(drivers.size(), std::max<size_t>(available_cores(), 4), [&](size_t i) {
    answers[i] =
        drivers[i].library.empty() ? Listing{.error = drivers[i].flaw} : Worker(drivers[i], supervision).list();
  });

  const Redactor redactor(supervision.scratch.path());
  Inventory inventory;
  std::map<std::string, std::multimap<std::string, Target>> by_id_and_address;
  std::set<std::pair<std::string, std::string>> seen;  // One library may be registered under several names.
  for (size_t i = 0; i < drivers.size(); ++i) {
    if (const auto* error = std::get_if<DriverError>(&answers[i])) {
      inventory.errors.push_back(*error);
      continue;
    }
    Listing& listing = std::get<Listing>(answers[i]);
    for (ListedDevice& listed : listing.devices) listed.device.emulated |= !emulator().empty();
    if (!listing.error.empty()) {
      inventory.errors.push_back({drivers[i].name, Status::fail, redactor.clean(listing.error)});
      if (listing.idle) inventory.idle.insert(drivers[i].name);
      continue;
    }
    inventory.loader = listing.loader;
    if (!drivers[i].flaw.empty()) inventory.notes.push_back(drivers[i].name + ": " + drivers[i].flaw);
    if (listing.devices.empty()) {
      inventory.notes.push_back(note_on_no_device(drivers[i].name));
    } else if (seen.emplace(listing.library, id_without_ordinal(listing.devices[0].device)).second) {
      for (size_t index = 0; const ListedDevice& listed : listing.devices) {
        by_id_and_address[id_without_ordinal(listed.device)].emplace(
            listed.address, Target{with_surroundings(listed.device, redactor), drivers[i], index++, listed.real_driver,
                                   listing.library});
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
