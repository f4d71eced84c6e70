#include "catalogue.hpp"
#include "drivers.hpp"
#include "environment.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "system.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_icd_bytes = 4096;

constexpr size_t max_loader_bytes = 64 << 20;

// A link is not followed: the faulty driver reads its faults from the name that it is opened by.
Driver from_library(const fs::path& library) {
  return {library.filename().string(), (fs::exists(library) ? fs::absolute(library) : library).string()};
}

// Loaders take off one line feed, and pass all the rest to dlopen.
Driver from_icd_file(const fs::path& file) {
  const std::string contents = read_file(file, max_icd_bytes);
  Driver driver{file.filename().string(), std::string(trim(split(trim(contents), '\n').front()))};
  const bool had_byte_order_mark = fs::is_regular_file(file) && fs::file_size(file) != contents.size();
  if (driver.library.empty()) {
    driver.flaw = "it names no library";
  } else if (had_byte_order_mark || (contents != driver.library && contents != driver.library + '\n')) {
    driver.flaw =
        "applications cannot see it, since loaders do not trim the CRLF, spaces or byte-order mark in this file";
  }
  return driver;
}

// One bad file must not keep the other drivers from being tried.
void add_folder(std::vector<Driver>& drivers, const fs::path& folder) {
  for (const auto& file : files_in(folder, ".icd")) {
    try {
      drivers.push_back(from_icd_file(file));
    } catch (const InputError& error) {
      drivers.push_back({.name = file.filename().string(), .flaw = error.what()});
    }
  }
}

// A loader has its folder compiled in, and conda's and Nix's are not the system's. No call tells it.
fs::path vendors_folder_of(const fs::path& loader) {
  const std::string code = read_bytes(loader, max_loader_bytes);
  for (const std::string_view text : split(code, '\0')) {
    if (text.starts_with('/') && (text.ends_with("/OpenCL/vendors") || text.ends_with("/OpenCL/vendors/"))) return text;
  }
  return "/etc/OpenCL/vendors";
}

// The programs of an active conda environment use its loader, whichever one the others get.
std::vector<fs::path> usual_folders() {
  if (const std::string named = variable("OPENCL_VENDOR_PATH"); !named.empty()) return {named};
  std::vector folders{vendors_folder_of(loader_file())};
  const fs::path conda = variable("CONDA_PREFIX"), conda_vendors = conda / "etc/OpenCL/vendors";
  if (!conda.empty() && conda_vendors != folders[0]) folders.push_back(conda_vendors);
  return folders;
}

// As ocl-icd does, a bare name is also sought among the registered drivers.
fs::path icd_file_named(const fs::path& name) {
  if (name.has_parent_path() || fs::exists(name) || !this_system.has_icd_files) return name;
  auto folders = usual_folders();
  if (const fs::path named = variable("OCL_ICD_VENDORS"); fs::is_directory(named))
    folders.insert(folders.begin(), named);
  for (const auto& folder : folders) {
    if (fs::exists(folder / name)) return folder / name;
  }
  return name;
}

void add_choice(std::vector<Driver>& drivers, const fs::path& choice) {
  if (fs::is_directory(choice)) {
    const size_t before = drivers.size();
    add_folder(drivers, choice);
    if (drivers.size() == before) throw InputError("there is no .icd file in " + choice.string());
  } else if (choice.extension() == ".icd") {
    drivers.push_back(from_icd_file(icd_file_named(choice)));
    if (drivers.back().library.empty()) throw InputError(choice.string() + " is empty; it should name a library");
  } else if (fs::exists(choice) ||
             (!choice.has_parent_path() && choice.string().find(this_system.library_suffix) != std::string::npos)) {
    drivers.push_back(from_library(choice));
  } else {
    throw InputError("there is no driver at " + choice.string() + "; give an .icd file, a folder of them or a library");
  }
}

// ocl-icd reads OCL_ICD_VENDORS and OPENCL_VENDOR_PATH. The Khronos loader reads the first, and OCL_ICD_FILENAMES.
std::vector<Driver> system_drivers() {
  std::vector<Driver> drivers;
  const std::string filenames = variable("OCL_ICD_FILENAMES");
  for (const auto library : split(filenames, this_system.list_separator)) {
    if (!library.empty()) drivers.push_back(from_library(library));
  }
  const fs::path vendors = variable("OCL_ICD_VENDORS");
  if (!this_system.has_icd_files) {
    for (const std::string& library : registered_drivers()) drivers.push_back(from_library(library));
  } else if (vendors.empty()) {
    for (const auto& folder : usual_folders()) {
      if (fs::is_directory(folder)) add_folder(drivers, folder);
      // conda's package of this name links the system's folder here, and its loader follows the link.
      if (fs::is_directory(folder / "ocl-icd-system")) add_folder(drivers, folder / "ocl-icd-system");
    }
  } else if (fs::is_directory(vendors)) {
    add_folder(drivers, vendors);
  } else if (vendors.extension() == ".icd") {
    drivers.push_back(from_icd_file(icd_file_named(vendors)));
  } else {
    drivers.push_back(from_library(vendors));
  }
  // To run what no application can see would be a false green.
  for (Driver& driver : drivers) {
    if (!driver.flaw.empty()) driver.library.clear();
  }
  return drivers;
}

}  // namespace

std::vector<Driver> find_drivers(const std::vector<std::string>& choices) {
  std::vector<Driver> drivers;
  for (const auto& choice : choices) add_choice(drivers, choice);
  return choices.empty() ? system_drivers() : drivers;
}

}  // namespace clq
