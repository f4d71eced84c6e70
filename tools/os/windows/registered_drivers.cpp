// The places where Khronos' loader seeks drivers in a 64-bit program.
#include <array>

#include "library.hpp"
#include "system.hpp"
#include "win32.hpp"
// These need Windows' own header first.
#include <cfgmgr32.h>
#include <setupapi.h>

namespace clq {
namespace {

using Libraries = std::vector<std::string>;
using Text = std::array<wchar_t, 1024>;

constexpr GUID display_adapters{0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}};
constexpr GUID software_components{0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}};

std::string narrowed(const Text& text) { return std::filesystem::path(text.data()).string(); }

// Until the restart, the library may not match the kernel's half of the driver.
bool awaits_restart(DEVINST device) {
  ULONG status = 0, problem = 0;
  if (CM_Get_DevNode_Status(&status, &problem, device, 0) != CR_SUCCESS) return true;
  return (status & DN_NEED_RESTART) || ((status & DN_HAS_PROBLEM) && problem == CM_PROB_NEED_RESTART);
}

void for_each_present(const GUID& kind, const auto& action) {
  HDEVINFO devices = SetupDiGetClassDevsW(&kind, nullptr, nullptr, DIGCF_PRESENT);
  SP_DEVINFO_DATA device{.cbSize = sizeof device};
  for (DWORD index = 0; SetupDiEnumDeviceInfo(devices, index, &device); ++index) action(devices, device);
  SetupDiDestroyDeviceInfoList(devices);
}

// Of a value with several strings, the first counts.
void add_those_of_devices(Libraries& libraries, const GUID& kind) {
  for_each_present(kind, [&](HDEVINFO devices, SP_DEVINFO_DATA& device) {
    if (awaits_restart(device.DevInst)) return;
    HKEY key = SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
    if (key == INVALID_HANDLE_VALUE) return;
    Text library{};
    DWORD size = sizeof library;
    if (RegGetValueW(key, nullptr, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, nullptr, library.data(),
                     &size) == ERROR_SUCCESS) {
      libraries.push_back(narrowed(library));
    }
    RegCloseKey(key);
  });
}

// Microsoft's OpenCL on Direct3D 12 comes from its store. MinGW does not declare the two functions.
void add_compatibility_pack(Libraries& libraries) {
  const Library kernel("kernel32.dll", Library::Scope::own);
  auto* packages_of = reinterpret_cast<LONG (*)(PCWSTR, UINT32*, PWSTR*, UINT32*, PWSTR)>(
      kernel.function("GetPackagesByPackageFamily"));
  auto* folder_of = reinterpret_cast<LONG (*)(PCWSTR, UINT32*, PWSTR)>(kernel.function("GetPackagePathByFullName"));
  std::array<wchar_t*, 8> packages{};
  Text names{}, folder{};
  UINT32 count = packages.size(), names_size = names.size(), folder_size = folder.size();
  if (!packages_of || !folder_of) return;
  const LONG found =
      packages_of(L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe", &count, packages.data(), &names_size, names.data());
  if (found != ERROR_SUCCESS || count == 0 || folder_of(packages[0], &folder_size, folder.data()) != ERROR_SUCCESS)
    return;
  libraries.push_back(narrowed(folder) + "\\x64\\OpenCLOn12.dll");
}

// A value's name is the library, and a number other than 0 switches it off.
void add_vendors(Libraries& libraries) {
  HKEY key = nullptr;
  if (RegOpenKeyExW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Khronos\\OpenCL\\Vendors", 0, KEY_READ, &key) != ERROR_SUCCESS)
    return;
  for (DWORD index = 0;; ++index) {
    Text library{};
    DWORD length = library.size(), type = 0, is_off = 0, size = sizeof is_off;
    const LSTATUS read =
        RegEnumValueW(key, index, library.data(), &length, nullptr, &type, reinterpret_cast<BYTE*>(&is_off), &size);
    if (read != ERROR_SUCCESS) break;
    if (type == REG_DWORD && is_off == 0) libraries.push_back(narrowed(library));
  }
  RegCloseKey(key);
}

}  // namespace

std::vector<std::string> registered_drivers() {
  Libraries libraries;
  add_those_of_devices(libraries, display_adapters);
  add_those_of_devices(libraries, software_components);
  add_compatibility_pack(libraries);
  add_vendors(libraries);
  // Wine's library is no loader: it leads to the drivers of the system underneath.
  if (libraries.empty() && !system_emulator().empty()) libraries.emplace_back(this_system.opencl_library);
  return libraries;
}

std::vector<std::uint16_t> display_adapter_vendors() {
  std::vector<std::uint16_t> vendors;
  for_each_present(display_adapters, [&](HDEVINFO devices, SP_DEVINFO_DATA& device) {
    Text id{};
    SetupDiGetDeviceInstanceIdW(devices, &device, id.data(), id.size(), nullptr);
    if (unsigned vendor = 0; std::swscanf(id.data(), L"PCI\\VEN_%4x", &vendor) == 1) vendors.push_back(vendor);
  });
  return vendors;
}

}  // namespace clq
