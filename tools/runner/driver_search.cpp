#include <cstdlib>

#include "drivers.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_icd_bytes = 4096;

std::string variable(const char* name, const std::string& otherwise = "") {
  const char* value = std::getenv(name);
  return value && *value ? value : otherwise;
}

// A link is not followed: the faulty driver reads its faults from the name that it is opened by.
Driver from_library(const fs::path& library) {
  return {library.filename(), fs::exists(library) ? fs::absolute(library) : library};
}

Driver from_icd_file(const fs::path& file) {
  const std::string contents = read_file(file, max_icd_bytes);
  return {file.filename(), std::string(trim(split(trim(contents), '\n').front()))};
}

void add_folder(std::vector<Driver>& drivers, const fs::path& folder) {
  for (const auto& file : files_in(folder, ".icd")) {
    // One dangling link must not keep the other drivers from being tried; it shows as a driver that fails to load.
    drivers.push_back(fs::exists(file) ? from_icd_file(file) : Driver{file.filename(), file});
  }
}

void add_choice(std::vector<Driver>& drivers, const fs::path& choice) {
  if (fs::is_directory(choice)) {
    const size_t before = drivers.size();
    add_folder(drivers, choice);
    if (drivers.size() == before) throw InputError("there is no .icd file in " + choice.string());
  } else if (choice.extension() == ".icd") {
    drivers.push_back(from_icd_file(choice));
    if (drivers.back().library.empty()) throw InputError(choice.string() + " is empty; it should name a library");
  } else if (fs::exists(choice) || (!choice.has_parent_path() && choice.string().find(".so") != std::string::npos)) {
    drivers.push_back(from_library(choice));
  } else {
    throw InputError("there is no driver at " + choice.string() + "; give an .icd file, a folder of them or a library");
  }
}

// ocl-icd reads OCL_ICD_VENDORS and OPENCL_VENDOR_PATH. The Khronos loader reads the first, and OCL_ICD_FILENAMES.
std::vector<Driver> system_drivers() {
  std::vector<Driver> drivers;
  const std::string filenames = variable("OCL_ICD_FILENAMES");
  for (const auto library : split(filenames, ':')) {
    if (!library.empty()) drivers.push_back(from_library(library));
  }
  const fs::path usual_folder = variable("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
  const fs::path vendors = variable("OCL_ICD_VENDORS", usual_folder);
  if (fs::is_directory(vendors)) {
    add_folder(drivers, vendors);
  } else if (vendors.extension() == ".icd") {
    drivers.push_back(from_icd_file(fs::exists(usual_folder / vendors) ? usual_folder / vendors : vendors));
  } else if (vendors != usual_folder) {
    drivers.push_back(from_library(vendors));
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
