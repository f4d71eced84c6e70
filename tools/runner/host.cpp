#include "host.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <uv.h>

#include <random>

#include "installation.hpp"
#include "system.hpp"
#include "text.hpp"

namespace clq {
namespace {

std::string operating_system() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  std::string description = fmt::format("{} {} {}", system.sysname, system.release, system.machine);
  if (const std::string name = distribution_name(); !name.empty()) description = name + ", " + description;
  return emulator().empty() ? description : description + ", under " + emulator();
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
