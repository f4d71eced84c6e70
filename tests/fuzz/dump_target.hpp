// What must hold of any bytes that are given as a dump.
#pragma once

#include <stdexcept>

#include "clinfo.hpp"
#include "driver_identity.hpp"
#include "errors.hpp"

// Whether a device was read. Throws if the bytes are neither read nor refused in one line.
inline bool try_as_dump(std::string_view bytes) {
  try {
    const clq::Dump dump = clq::parse_dump(bytes, "dump");
    for (const clq::Device& device : dump.devices) {
      const clq::DriverIdentity identity = clq::identify(device);
      if (device.name.empty() || identity.family.text.empty()) throw std::logic_error("a device has no name");
      if (!identity.version.numbers.empty() && !std::is_eq(compare_releases(identity, identity))) {
        throw std::logic_error("a release is not itself");
      }
    }
    return !dump.devices.empty();
  } catch (const clq::InputError& error) {
    if (std::string_view(error.what()).find('\n') != std::string_view::npos) throw;
    return false;
  }
}
