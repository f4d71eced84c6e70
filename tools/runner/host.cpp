#include "host.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <uv.h>

#include <fstream>
#include <random>

#include "installation.hpp"
#include "text.hpp"

namespace clq {
namespace {

std::string operating_system() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  std::string kernel = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
  constexpr std::string_view key = "PRETTY_NAME=";
  std::ifstream release("/etc/os-release");
  for (std::string line; std::getline(release, line);) {
    if (line.starts_with(key)) return fmt::format("{}, {}", replace_all(line.substr(key.size()), "\"", ""), kernel);
  }
  return kernel;
}

std::string processor() {
  uv_cpu_info_t* cores = nullptr;
  int count = 0;
  if (uv_cpu_info(&cores, &count) != 0 || count == 0) return "unknown";
  std::string description = fmt::format("{}, {} cores", trim(cores[0].model), count);
  uv_free_cpu_info(cores, count);
  return description;
}

}  // namespace

Run new_run() {
  const std::tm now = fmt::gmtime(std::time(nullptr));
  return {.id = {fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}", now, std::random_device()())},
          .suite_version = std::string(suite_version()),
          .date = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", now),
          .os = operating_system(),
          .cpu = processor()};
}

}  // namespace clq
