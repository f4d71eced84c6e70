#include "catalogue.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "errors.hpp"
#include "installation.hpp"
#include "process.hpp"
#include "protocol_json.hpp"
#include "text.hpp"

namespace clq {

namespace {

// Set-up first, and last what waits for the reference. Probes come before those that build on them, so that a known
// fault is not met again for each. The suites are dealt out evenly, since some load the compiler and others the
// runtime. Invalid calls stand together, since they get a process of their own.
std::vector<ProbeEntry> in_running_order(std::vector<ProbeEntry> probes) {
  std::set<ProbeId> owners;
  std::map<Suite, double> sizes;
  std::map<ProbeId, double> places;
  for (const auto& entry : probes) {
    owners.insert(entry.builds_on.begin(), entry.builds_on.end());
    places[entry.probe.id] = sizes[entry.probe.suite]++;
  }
  const auto rank = [&](const ProbeEntry& entry) {
    return std::tuple(entry.role != Role::opening, entry.role != Role::setup, entry.uses_reference, entry.use,
                      !owners.contains(entry.probe.id), places.at(entry.probe.id) / sizes.at(entry.probe.suite));
  };
  std::stable_sort(probes.begin(), probes.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return probes;
}

Json ask_worker(const std::string& question) {
  Process worker({.arguments = {worker_program(), question}});
  const auto reply = worker.receive(std::chrono::minutes(1));
  if (!reply) throw InputError(fmt::format("{} does not run: {}", worker_program().string(), trim(worker.output())));
  return Json::parse(*reply);
}

}  // namespace

std::vector<ProbeEntry> read_catalogue() { return ask_worker("--catalogue"); }

std::filesystem::path loader_file() { return ask_worker("--loader").get<std::string>(); }

std::vector<ProbeEntry> select(const std::vector<ProbeEntry>& catalogue, const Selection& selection) {
  const auto& [suites, patterns, shard] = selection;
  const auto fits = [&suites = suites](const ProbeEntry& entry, const std::string& pattern) {
    return (suites.empty() || std::count(suites.begin(), suites.end(), entry.probe.suite) > 0) &&
           fnmatch(pattern.c_str(), entry.probe.id.text.c_str(), 0) == 0;
  };
  for (const auto& pattern : patterns) {
    if (std::none_of(catalogue.begin(), catalogue.end(), [&](const auto& entry) { return fits(entry, pattern); })) {
      throw InputError(fmt::format("no probe{} matches '{}'; `clquirks list` shows them all",
                                   suites.empty() ? "" : " of the chosen suites", pattern));
    }
  }

  std::set<ProbeId> chosen;
  size_t position = 0;
  for (const auto& entry : catalogue) {
    const bool wanted = patterns.empty() ? fits(entry, "*")
                                         : std::any_of(patterns.begin(), patterns.end(),
                                                       [&](const auto& pattern) { return fits(entry, pattern); });
    if (owns_setup(entry) || (wanted && position++ % shard.count == shard.number - 1)) chosen.insert(entry.probe.id);
  }
  auto probes = in_running_order(catalogue);
  std::erase_if(probes, [&](const ProbeEntry& entry) { return !chosen.contains(entry.probe.id); });
  return probes;
}

}  // namespace clq
