// The versions that a device and its platform claim, each of which can be asked for in more than one way.
#include <cstring>
#include <iterator>
#include <set>

#include "probe.hpp"

namespace clq {
namespace {

cl::Platform platform_of(const Gpu& gpu) { return cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)); }

void expect_version_claimed(const Gpu& gpu) {
  expect_truthful(!gpu.info<std::string>(CL_DEVICE_VERSION).empty(), "a CL_DEVICE_VERSION", "an empty one");
}

void expect_version_form(const std::string& claim, const std::string& prefix) {
  const std::string start = prefix + parse_version(claim).text() + " ";
  expect_truthful(claim.starts_with(start), "a start of \"" + start + "\"", "\"" + claim + "\"");
}

std::string name_in(const cl_name_version& entry) { return {entry.name, strnlen(entry.name, sizeof entry.name)}; }

Version unpack_version(cl_version packed) {
  return {static_cast<int>(CL_VERSION_MAJOR(packed)), static_cast<int>(CL_VERSION_MINOR(packed))};
}

void expect_same_names(const std::string& plain, const std::vector<cl_name_version>& described) {
  std::istringstream stream(plain);
  const std::set<std::string> listed{std::istream_iterator<std::string>(stream), {}};
  std::set<std::string> versioned;
  for (const auto& entry : described) {
    const std::string name = name_in(entry);
    expect_truthful(versioned.insert(name).second, "each name once", name + " twice");
    expect_truthful(listed.contains(name), "the same names in both lists", name + " only in the one with versions");
  }
  for (const auto& name : listed) {
    expect_truthful(versioned.contains(name), "the same names in both lists", name + " only in the plain one");
  }
}

}  // namespace

// Programs read these by position, or with sscanf, and the C++ bindings look for the space that ends the number.
PROBE({.id = "limits.version-strings",
       .summary = "The version strings have the form \"OpenCL 1.2 \", with a space after the number",
       .spec = api_spec("CL_DEVICE_VERSION"),
       .rule = "The form is the word OpenCL, a space, major.minor, a space, and whatever the vendor adds.",
       .uses = {"clGetDeviceInfo", "clGetPlatformInfo"}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    cases.check<"CL_PLATFORM_VERSION">(
        [&] { expect_version_form(platform_of(gpu).getInfo<CL_PLATFORM_VERSION>(), "OpenCL "); });
    cases.check<"CL_DEVICE_VERSION">([&] { expect_version_form(gpu.info<std::string>(CL_DEVICE_VERSION), "OpenCL "); });
    cases.check<"CL_DEVICE_OPENCL_C_VERSION">([&] {
      with_opencl(1, 1)(gpu);
      expect_version_form(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C ");
    });
  }
}

// Newer programs read the numbers and older ones the strings.
PROBE({.id = "limits.numeric-versions",
       .summary = "The numeric versions of the device and the platform are those of their strings",
       .spec = api_spec("CL_DEVICE_NUMERIC_VERSION"),
       .rule = "The major and minor numbers must match.",
       .uses = {"clGetDeviceInfo", "clGetPlatformInfo"},
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    cases.check<"CL_DEVICE_NUMERIC_VERSION">([&] {
      const Version numeric = unpack_version(gpu.info<cl_version>(CL_DEVICE_NUMERIC_VERSION));
      expect_answer("the version", numeric.text(), gpu.version().text());
    });
    cases.check<"CL_PLATFORM_NUMERIC_VERSION">([&] {
      const auto platform = platform_of(gpu);
      const Version numeric = unpack_version(platform.getInfo<CL_PLATFORM_NUMERIC_VERSION>());
      expect_answer("the version", numeric.text(), parse_version(platform.getInfo<CL_PLATFORM_VERSION>()).text());
    });
  }
}

// Drivers keep the two lists apart, and a new extension reaches only one.
PROBE({.id = "limits.extension-lists-agree",
       .summary = "The extensions with versions are the extensions of the plain list, each once",
       .spec = api_spec("CL_DEVICE_EXTENSIONS_WITH_VERSION"),
       .rule = "The two lists must match, for the device and for the platform, and no name is reported twice.",
       .uses = {"clGetDeviceInfo", "clGetPlatformInfo"},
       .needs = {with_opencl(3, 0)}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    const auto platform = platform_of(gpu);
    cases.check<"device">([&] {
      expect_same_names(gpu.info<std::string>(CL_DEVICE_EXTENSIONS),
                        gpu.device.getInfo<CL_DEVICE_EXTENSIONS_WITH_VERSION>());
    });
    cases.check<"platform">([&] {
      expect_same_names(platform.getInfo<CL_PLATFORM_EXTENSIONS>(),
                        platform.getInfo<CL_PLATFORM_EXTENSIONS_WITH_VERSION>());
    });
  }
}

// A program picks its -cl-std from this list.
PROBE({.id = "limits.language-versions-listed",
       .summary = "CL_DEVICE_OPENCL_C_ALL_VERSIONS has OpenCL C 1.0 to 1.2, 3.0, and that of the version string",
       .spec = api_spec("CL_DEVICE_OPENCL_C_ALL_VERSIONS"),
       .rule = "A 3.0 device with a compiler has at least those versions, each under the name \"OpenCL C\".",
       .uses = {"clGetDeviceInfo"},
       .needs = {with_opencl(3, 0)}},
      Cases<Version>{
          {"version=1.0", {1, 0}}, {"version=1.1", {1, 1}}, {"version=1.2", {1, 2}}, {"version=3.0", {3, 0}}}) {
  CONTROL { expect_version_claimed(gpu); }
  TRIGGER {
    const auto entries = gpu.device.getInfo<CL_DEVICE_OPENCL_C_ALL_VERSIONS>();
    std::set<Version> listed;
    for (const auto& entry : entries) listed.insert(unpack_version(entry.version));
    const auto expect_listed = [&](Version due) {
      expect_truthful(listed.contains(due), "OpenCL C " + due.text() + " in the list", "that it is missing");
    };
    cases.check<"names">([&] {
      for (const auto& entry : entries) expect_answer("an entry's name", name_in(entry), "OpenCL C");
    });
    cases.each(expect_listed);
    cases.check<"version=CL_DEVICE_VERSION">([&] { expect_listed(gpu.version()); });
    cases.check<"version=CL_DEVICE_OPENCL_C_VERSION">(
        [&] { expect_listed(parse_version(gpu.info<std::string>(CL_DEVICE_OPENCL_C_VERSION))); });
  }
}

}  // namespace clq
