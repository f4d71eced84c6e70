// The versions that a device and its platform claim, each of which can be asked for in more than one way.
#include <cstring>
#include <set>

#include "probe.hpp"

namespace clq {
namespace {

cl::Platform platform_of(const Gpu& gpu) { return cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)); }

void expect_version_claimed(const Gpu& gpu) {
  expect(!gpu.info<std::string>(CL_DEVICE_VERSION).empty(), "a CL_DEVICE_VERSION", "an empty one");
}

std::string version_text(Version version) { return text(version.major, ".", version.minor); }

Version unpack_version(cl_version packed) {
  return {static_cast<int>(CL_VERSION_MAJOR(packed)), static_cast<int>(CL_VERSION_MINOR(packed))};
}

void expect_same_names(const std::string& plain, const std::vector<cl_name_version>& described) {
  std::istringstream words(plain);
  const std::set<std::string> listed{std::istream_iterator<std::string>(words), {}};
  std::set<std::string> versioned;
  for (const auto& entry : described) {
    const std::string name(entry.name, strnlen(entry.name, sizeof entry.name));
    expect(versioned.insert(name).second, "each name once", name + " twice");
    expect(listed.contains(name), "the same names in both lists", name + " only in the one with versions");
  }
  for (const auto& name : listed)
    expect(versioned.contains(name), "the same names in both lists", name + " only in the plain one");
}

}  // namespace

// Programs read these by position, or with sscanf, and the C++ bindings look for the space that ends the number.
PROBE({.id = "limits.version-strings",
       .summary = "The version strings have the form \"OpenCL 1.2 \", with a space after the number",
       .spec = api_spec("CL_DEVICE_VERSION"),
       .rule = "The form is the word OpenCL, a space, major.minor, a space, and whatever the vendor adds."}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    Cases cases;
    const auto check = [&](const std::string& name, const std::string& claim, const std::string& word) {
      const std::string start = word + version_text(parse_version(claim)) + " ";
      cases.check(name, [&] { expect(claim.starts_with(start), "a start of \"" + start + "\"", "\"" + claim + "\""); });
    };
    check("CL_PLATFORM_VERSION", platform_of(gpu).getInfo<CL_PLATFORM_VERSION>(), "OpenCL ");
    check("CL_DEVICE_VERSION", gpu.info<std::string>(CL_DEVICE_VERSION), "OpenCL ");
    if (gpu.version() >= Version{1, 1})
      check("CL_DEVICE_OPENCL_C_VERSION", gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
    cases.expect_all_held();
  }
}

// Newer programs read the numbers and older ones the strings.
PROBE({.id = "limits.numeric-versions",
       .summary = "The numeric versions of the device and the platform are those of their strings",
       .spec = api_spec("CL_DEVICE_NUMERIC_VERSION"),
       .rule = "The major and minor numbers must match.",
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    const auto platform = platform_of(gpu);
    expect_equal("CL_DEVICE_NUMERIC_VERSION",
                 version_text(unpack_version(gpu.info<cl_version>(CL_DEVICE_NUMERIC_VERSION))),
                 version_text(gpu.version()));
    expect_equal("CL_PLATFORM_NUMERIC_VERSION",
                 version_text(unpack_version(platform.getInfo<CL_PLATFORM_NUMERIC_VERSION>())),
                 version_text(parse_version(platform.getInfo<CL_PLATFORM_VERSION>())));
  }
}

// Drivers keep the two lists apart, and a new extension reaches only one.
PROBE({.id = "limits.extension-lists-agree",
       .summary = "The extensions with versions are the extensions of the plain list, each once",
       .spec = api_spec("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
       .rule = "The two lists must match, for the device and for the platform, and no name is reported twice.",
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    const auto platform = platform_of(gpu);
    Cases cases;
    cases.check("the device", [&] {
      expect_same_names(gpu.info<std::string>(CL_DEVICE_EXTENSIONS),
                        gpu.device.getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>());
    });
    cases.check("the platform", [&] {
      expect_same_names(platform.getInfo<CL_PLATFORM_EXTENSIONS>(),
                        platform.getInfo<CL_PLATFORM_EXTENSIONS_WITH_VERSION>());
    });
    cases.expect_all_held();
  }
}

// A program picks its -cl-std from this list.
PROBE({.id = "limits.language-versions-listed",
       .summary = "CL_DEVICE_OPENCL_C_ALL_VERSIONS has OpenCL C 1.0 to 1.2, 3.0, and that of the version string",
       .spec = api_spec("CL_DEVICE_OPENCL_C_ALL_VERSIONS"),
       .rule = "A 3.0 device with a compiler has at least those versions, each under the name \"OpenCL C\".",
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    std::set<Version> listed;
    for (const auto& entry : gpu.device.getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>()) {
      expect_equal("an entry's name", std::string(entry.name, strnlen(entry.name, sizeof entry.name)), "OpenCL C");
      listed.insert(unpack_version(entry.version));
    }
    const Version named = parse_version(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION));
    Cases cases;
    for (const Version due : std::set<Version>{{1, 0}, {1, 1}, {1, 2}, {3, 0}, gpu.version(), named}) {
      cases.check("OpenCL C " + version_text(due),
                  [&] { expect(listed.contains(due), "it in the list", "that it is missing"); });
    }
    cases.expect_all_held();
  }
}

}  // namespace clq
