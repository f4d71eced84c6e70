// Which drivers there are, and which devices they list.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "worker.hpp"

namespace clq {

// `choices` are .icd files, folders of them and libraries. With none, every driver that either loader would show.
// Throws InputError.
std::vector<Driver> find_drivers(const std::vector<std::string>& choices);

// A device with its id set, and how a worker reaches it.
struct Target {
  Device device;
  Driver driver;
  size_t index = 0;
  std::string real_driver;   // For the faulty driver's device, the library that it forwards to.
  std::string library_file;  // The one that was loaded.

  Job job(Task task, const ProbeId& probe = {}) const;
};

struct Inventory {
  std::vector<Target> targets;  // Sorted by id.
  std::vector<DriverError> errors;
  std::set<std::string> idle;  // The drivers among `errors` that may only lack their hardware.
  std::vector<std::string> notes;
  std::string loader;

  std::vector<Device> devices() const;
};

// Lists each driver in a process of its own.
Inventory list_drivers(const std::vector<Driver>& drivers, const Supervision& supervision);

// Whether `text` is in the device's id, name or platform, in any letter case.
bool matches(const Device& device, const std::string& text);

}  // namespace clq
