// Which driver a device's strings describe. Vendors' names and version schemes are in driver_families.h alone.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "model.hpp"

namespace clq {

// Drivers whose versions belong to one series: "pocl", "rusticl", "nvidia", "intel-cpu". It is a slug, and that of
// the platform's name for a driver that is not known.
using Family = Id<struct FamilyTag>;

struct DriverVersion {
  std::vector<std::uint64_t> numbers;  // Empty when the strings do not tell releases apart.
  std::string text;                    // For people: "3.1", "580.178.04".
  int series = 1;                      // Only releases of one series have an order, and those of series 0 have none.
  bool preview = false;                // Comes before the release that has the same numbers.
  bool weekly = false;                 // The third number names a build within a week, and has no order.
};

struct DriverIdentity {
  Family family;
  std::string title;   // For people: "PoCL", "Intel CPU runtime".
  std::string vendor;  // Who makes the driver, which need not be who made the device.
  DriverVersion version;
  std::string model;            // The device's name, less what changes with the driver or the kernel.
  std::string instruction_set;  // Of a CPU: what its driver compiles for.
};

DriverIdentity identify(const Device& device);

// Whether `a` is a better stand-in for a release than `b`: one that is no later comes first, and then the nearer.
bool is_nearer_release(const DriverIdentity& a, const DriverIdentity& b, const DriverIdentity& wanted);

// Which release is the earlier. Unordered across families, and where the vendor's numbers do not say.
std::partial_ordering compare_releases(const DriverIdentity& a, const DriverIdentity& b);

}  // namespace clq
