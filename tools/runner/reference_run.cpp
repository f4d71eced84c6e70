#include "reference_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "driver_identity.hpp"
#include "parallel.hpp"
#include "system.hpp"

namespace clq {
namespace {

std::optional<Target> find_reference_device(const std::vector<Target>& targets, const Supervision& supervision) {
  if (const char* choice = std::getenv("CLQUIRKS_REFERENCE"); choice && *choice) {
    if (std::string_view(choice) == "none") return std::nullopt;
    const auto listed = list_drivers(find_drivers({choice}), supervision).targets;
    return listed.empty() ? std::nullopt : std::optional(listed.front());
  }
  auto candidates = list_drivers({{.library = this_system.pocl_library}}, supervision).targets;
  candidates.insert(candidates.end(), targets.begin(), targets.end());
  for (const auto& target : candidates) {
    if (target.real_driver.empty() && is_cpu(target.device) && identify(target.device).family == Family{"pocl"}) {
      return target;
    }
  }
  return std::nullopt;
}

}  // namespace

Reference compute_reference(const std::vector<ChosenProbe>& probes, const std::vector<Target>& targets,
                            const Supervision& supervision, size_t jobs) {
  std::vector<ProbeId> workloads;
  for (const auto& entry : probes) {
    if (entry.probe.uses_reference) workloads.push_back(entry.probe.id);
  }
  if (workloads.empty() || targets.empty()) return {};
  const auto pocl = find_reference_device(targets, supervision);
  if (!pocl) return {.description = "the host, since there is no PoCL"};

  const auto folder = supervision.scratch.new_folder();
  std::vector<std::string> failed(workloads.size());
  std::atomic<size_t> next = 0;
  // PoCL takes a second to ready its compiler in each process, and spreads a launch over the cores by itself.
  const size_t processes = (jobs + 3) / 4;
  for_each_index(processes, processes, [&](size_t) {
    std::optional<Worker> worker;
    for (size_t i = next++; i < workloads.size(); i = next++) {
      if (!worker) worker.emplace(pocl->driver, supervision, caches_name(pocl->device.id, Use::valid));
      Job job = pocl->job(Task::reference, workloads[i]);
      job.reference_folder = folder.string();
      if (worker->run(job).status == Status::pass) continue;
      failed[i] = workloads[i].text;
      worker.reset();
      std::filesystem::remove_all(folder / workloads[i].text);
    }
  });
  std::erase(failed, "");

  std::string description = fmt::format("{}{} {}, checked against the host", pocl->device.emulated ? "emulated " : "",
                                        identify(pocl->device).title, pocl->device.driver_version);
  if (!failed.empty())
    description += fmt::format("; the host alone, as that driver did not pass, for {}", fmt::join(failed, ", "));
  return {folder, description};
}

}  // namespace clq
