#include "listing.hpp"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "driver_table.hpp"
#include "gpu.hpp"

namespace clq {
namespace {

template <class T>
InfoValue answer(const Gpu& gpu, cl_device_info query) {
  if constexpr (std::is_same_v<T, bool>) {
    return gpu.info<cl_bool>(query) != CL_FALSE;
  } else if constexpr (std::is_same_v<T, std::vector<size_t>>) {
    const auto sizes = gpu.info<T>(query);
    return std::vector<std::uint64_t>(sizes.begin(), sizes.end());
  } else if constexpr (std::is_integral_v<T>) {
    return std::uint64_t{gpu.info<T>(query)};
  } else {
    return std::string(gpu.info<T>(query).c_str());  // NOLINT(readability-redundant-string-cstr): drops padding
  }
}

struct Query {
  const char* name;
  cl_device_info code;
  InfoValue (*ask)(const Gpu&, cl_device_info);
};

// All are in OpenCL 1.0, and none identifies a machine.
#define QUERY(name, Type) \
  Query { #name, name, answer < Type> }
constexpr std::array recorded_queries{
    QUERY(CL_DEVICE_TYPE, cl_ulong),
    QUERY(CL_DEVICE_VENDOR, std::string),
    QUERY(CL_DEVICE_VENDOR_ID, cl_uint),
    QUERY(CL_DEVICE_VERSION, std::string),
    QUERY(CL_DEVICE_PROFILE, std::string),
    QUERY(CL_DEVICE_EXTENSIONS, std::string),
    QUERY(CL_DEVICE_ADDRESS_BITS, cl_uint),
    QUERY(CL_DEVICE_ENDIAN_LITTLE, bool),
    QUERY(CL_DEVICE_MAX_CLOCK_FREQUENCY, cl_uint),
    QUERY(CL_DEVICE_MAX_COMPUTE_UNITS, cl_uint),
    QUERY(CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t),
    QUERY(CL_DEVICE_MAX_WORK_ITEM_SIZES, std::vector<size_t>),
    QUERY(CL_DEVICE_GLOBAL_MEM_SIZE, cl_ulong),
    QUERY(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong),
    QUERY(CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint),
    QUERY(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong),
    QUERY(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, cl_ulong),
    QUERY(CL_DEVICE_IMAGE_SUPPORT, bool),
    QUERY(CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t),
    QUERY(CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t),
    QUERY(CL_DEVICE_MAX_SAMPLERS, cl_uint),
    QUERY(CL_DEVICE_MAX_READ_IMAGE_ARGS, cl_uint),
    QUERY(CL_DEVICE_SINGLE_FP_CONFIG, cl_ulong),
    QUERY(CL_DEVICE_QUEUE_PROPERTIES, cl_ulong),
};

// As a list of extensions is written.
std::string feature_names(const Gpu& gpu) {
  std::string names;
  for (const cl_name_version& feature : gpu.info<std::vector<cl_name_version>>(CL_DEVICE_OPENCL_C_FEATURES)) {
    names += (names.empty() ? "" : " ") + std::string(feature.name, strnlen(feature.name, sizeof feature.name));
  }
  return names;
}

std::string pci_address(const Gpu& gpu) {
  if (!gpu.has_extension("cl_khr_pci_bus_info")) return "";
  const auto bus = gpu.info<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
  return fmt::format("{:08x}:{:02x}:{:02x}.{:x}", bus.pci_domain, bus.pci_bus, bus.pci_device, bus.pci_function);
}

// The mark of an emulated driver is a platform extension whose name ends in the library that it forwards to.
std::string real_driver_behind(const cl::Platform& platform) {
  constexpr std::string_view mark = "cl_clquirks_emulated_on_";
  std::istringstream extensions(platform.getInfo<CL_PLATFORM_EXTENSIONS>());
  for (std::string extension; extensions >> extension;) {
    if (extension.starts_with(mark)) return extension.substr(mark.size());
  }
  return "";
}

// A listed device always gets a column, so a query that fails only leaves its field empty.
ListedDevice describe(const cl::Device& listed) {
  const Gpu gpu{listed};
  ListedDevice described;
  Device& device = described.device;
  code_of([&] { device.name = gpu.info<std::string>(CL_DEVICE_NAME); });
  code_of([&] { device.driver_version = gpu.info<std::string>(CL_DRIVER_VERSION); });
  code_of([&] {
    const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
    device.platform = platform.getInfo<CL_PLATFORM_NAME>();
    device.platform_version = platform.getInfo<CL_PLATFORM_VERSION>();
    described.real_driver = real_driver_behind(platform);
  });
  device.emulated = !described.real_driver.empty();
  for (const Query& query : recorded_queries) {
    code_of([&] { device.info[query.name] = query.ask(gpu, query.code); });
  }
  code_of([&] {
    if (gpu.version() >= Version{3, 0}) device.info["CL_DEVICE_OPENCL_C_FEATURES"] = feature_names(gpu);
  });
  code_of([&] { described.address = pci_address(gpu); });
  return described;
}

std::string loader_name() {
  if (is_opened_directly()) return "none";
  using LoaderInfo = cl_int(cl_uint query, size_t size, void* value, size_t* size_out);
  constexpr cl_uint version_query = 2, name_query = 3;
  auto* ask = reinterpret_cast<LoaderInfo*>(clGetExtensionFunctionAddress("clGetICDLoaderInfoOCLICD"));
  if (!ask) return "unknown";
  std::array<char, 128> name{}, version{};
  ask(name_query, name.size() - 1, name.data(), nullptr);
  ask(version_query, version.size() - 1, version.data(), nullptr);
  return fmt::format("{} {}", name.data(), version.data());
}

bool has_platform() {
  cl_uint platforms = 0;
  try {
    return clGetPlatformIDs(0, nullptr, &platforms) == CL_SUCCESS && platforms > 0;
  } catch (const Skip&) {
    return false;
  }
}

}  // namespace

std::vector<cl::Device> all_devices() {
  std::vector<cl::Platform> platforms;
  cl::Platform::get(&platforms);
  std::vector<cl::Device> devices;
  for (const auto& platform : platforms) {
    std::vector<cl::Device> its_own;
    const cl_int code = code_of([&] { platform.getDevices(CL_DEVICE_TYPE_ALL, &its_own); });
    if (code != CL_SUCCESS && code != CL_DEVICE_NOT_FOUND) throw cl::Error(code, "clGetDeviceIDs");
    devices.insert(devices.end(), its_own.begin(), its_own.end());
  }
  return devices;
}

Listing list_driver(const std::string& library) {
  Listing listing;
  try {
    const bool gives_platform = has_platform();
    const Library loaded(library, Library::Scope::own);
    if (!gives_platform) {
      return {.error = "it loads, but gives no platform",
              .idle = loaded.function("clGetExtensionFunctionAddress") != nullptr};
    }
    listing.loader = loader_name();
    listing.library = loaded.file();
    for (const auto& device : all_devices()) listing.devices.push_back(describe(device));
  } catch (const LibraryError& error) {
    listing.error = error.what();
  } catch (const cl::Error& error) {
    listing.error = fmt::format("{} gave {}", error.what(), error_name(error.err()));
  }
  return listing;
}

}  // namespace clq
