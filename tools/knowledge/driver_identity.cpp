#include "driver_identity.hpp"

#include <algorithm>

#include "identity_record.hpp"
#include "text.hpp"

namespace clq {
namespace {

clquirks_strings strings_of(const Device& device) {
  clquirks_strings strings{};
  const auto set = [&](clquirks_field field, const std::string& text) {
    clquirks_copy_all(strings.field[field], text.c_str());
  };
  set(CLQUIRKS_FIELD_PLATFORM, device.platform);
  set(CLQUIRKS_FIELD_PLATFORM_VERSION, device.platform_version);
  set(CLQUIRKS_FIELD_NAME, device.name);
  set(CLQUIRKS_FIELD_DEVICE_VERSION, info_of<std::string>(device, "CL_DEVICE_VERSION").value_or(""));
  set(CLQUIRKS_FIELD_DRIVER_VERSION, device.driver_version);
  set(CLQUIRKS_FIELD_TYPE, is_cpu(device) ? "cpu" : "");
  set(CLQUIRKS_FIELD_INSTRUCTION_SET, device.instruction_set);
  return strings;
}

clquirks_release release_record(const DriverVersion& version) {
  clquirks_release release{.series = version.series, .preview = version.preview, .weekly = version.weekly};
  clquirks_copy_all(release.text, version.text.c_str());
  release.count = std::min<int>(version.numbers.size(), CLQUIRKS_RELEASE_NUMBERS);
  std::copy_n(version.numbers.begin(), release.count, release.numbers);
  return release;
}

}  // namespace

clquirks_identity identity_record(const Device& device) {
  const clquirks_strings strings = strings_of(device);
  clquirks_identity record;
  clquirks_identify(&strings, &record);
  return record;
}

DriverIdentity identify(const Device& device) {
  const clquirks_strings strings = strings_of(device);
  clquirks_identity record;
  const clquirks_family& family = *clquirks_identify(&strings, &record);
  const clquirks_release& release = record.release;
  const std::string name = slug(record.family).empty() ? "unknown" : one_line(record.family);
  return {.family = {slug(name)},
          .title = *family.id ? family.title : name,
          .vendor = *family.id ? family.vendor : name,
          .version = {.numbers = {release.numbers, release.numbers + release.count},
                      .text = one_line(release.text),
                      .series = release.series,
                      .preview = release.preview != 0,
                      .weekly = release.weekly != 0},
          .model = one_line(record.model),
          .instruction_set = one_line(record.instruction_set)};
}

static std::uint64_t distance_between(const DriverVersion& a, const DriverVersion& b) {
  const clquirks_release left = release_record(a), right = release_record(b);
  return clquirks_distance(&left, &right);
}

bool is_nearer_release(const DriverIdentity& a, const DriverIdentity& b, const DriverIdentity& wanted) {
  const auto remoteness = [&](const DriverIdentity& of) {
    return std::pair(std::is_gt(compare_releases(of, wanted)), distance_between(of.version, wanted.version));
  };
  if (remoteness(a) != remoteness(b)) return remoteness(a) < remoteness(b);
  // Both are on one side, as 3.0 and 3.1 are of 5.0.
  return remoteness(a).first ? std::is_lt(compare_releases(a, b)) : std::is_gt(compare_releases(a, b));
}

std::partial_ordering compare_releases(const DriverIdentity& a, const DriverIdentity& b) {
  if (a.family != b.family) return std::partial_ordering::unordered;
  const clquirks_release left = release_record(a.version), right = release_record(b.version);
  switch (clquirks_compare(&left, &right)) {
    case CLQUIRKS_ORDER_EARLIER:
      return std::partial_ordering::less;
    case CLQUIRKS_ORDER_SAME:
      return std::partial_ordering::equivalent;
    case CLQUIRKS_ORDER_LATER:
      return std::partial_ordering::greater;
    case CLQUIRKS_ORDER_NONE:
      break;
  }
  return std::partial_ordering::unordered;
}

}  // namespace clq
