#include "catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "case_results.hpp"
#include "errors.hpp"
#include "glob.hpp"
#include "installation.hpp"
#include "launch_probes.hpp"
#include "process.hpp"
#include "protocol_json.hpp"
#include "shipped.hpp"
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
    return std::tuple(entry.role != Role::opening, entry.role != Role::setup, entry.probe.uses_reference,
                      entry.use != Use::valid, !owners.contains(entry.probe.id),
                      places.at(entry.probe.id) / sizes.at(entry.probe.suite));
  };
  std::stable_sort(probes.begin(), probes.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return probes;
}

using Patterns = std::vector<std::string>;

bool matches_any(const Patterns& patterns, const std::string& id) {
  return std::any_of(patterns.begin(), patterns.end(), [&](const auto& pattern) { return matches_glob(pattern, id); });
}

bool is_launch(const ProbeEntry& entry) { return entry.probe.suite == Suite::kernels; }

std::vector<CaseId> matching_cases(const Probe& probe, const Patterns& patterns) {
  std::vector<CaseId> cases = probe.cases;
  std::erase_if(cases, [&](const CaseId& id) { return !matches_any(patterns, id.text); });
  return cases;
}

// A pattern that matches nothing is a slip, and would make a gate judge less, or more, than was meant.
void expect_each_to_match(const Patterns& patterns, const std::vector<ProbeEntry>& entries, const auto& fits,
                          std::string_view what) {
  for (const auto& pattern : patterns) {
    if (std::none_of(entries.begin(), entries.end(),
                     [&](const auto& entry) { return fits(entry, Patterns{pattern}); })) {
      throw InputError(fmt::format("no {} matches '{}'; `clquirks list` shows them all", what, pattern));
    }
  }
}

// Those that the selection names, whatever the shard.
std::vector<ProbeEntry> wanted_probes(const std::vector<ProbeEntry>& catalogue, const Selection& selection) {
  const auto by_id = [](const ProbeEntry& entry, const Patterns& all) { return matches_any(all, entry.probe.id.text); };
  const auto by_case = [](const ProbeEntry& entry, const Patterns& all) {
    return entry.role != Role::measurement && !matching_cases(entry.probe, all).empty();
  };
  std::vector<ProbeEntry> wanted = catalogue;
  const auto narrow = [&](const Patterns& patterns, const auto& fits, std::string_view what) {
    expect_each_to_match(patterns, wanted, fits, what);
    if (!patterns.empty()) std::erase_if(wanted, [&](const ProbeEntry& entry) { return !fits(entry, patterns); });
  };
  const auto& suites = selection.suites;
  std::erase_if(wanted, [&](const ProbeEntry& entry) {
    return !suites.empty() && std::count(suites.begin(), suites.end(), entry.probe.suite) == 0;
  });
  if (std::count(suites.begin(), suites.end(), Suite::kernels) > 0 &&
      std::none_of(wanted.begin(), wanted.end(), is_launch)) {
    throw InputError("the suite kernels holds your own launches: name them with --kernels");
  }
  narrow(selection.patterns, by_id, suites.empty() ? "probe" : "probe of the chosen suites");
  expect_each_to_match(selection.excluded, catalogue, by_id, "probe");
  std::erase_if(wanted, [&](const ProbeEntry& entry) { return by_id(entry, selection.excluded); });
  if (wanted.empty()) throw InputError("--exclude leaves no probe to run");
  narrow(selection.cases, by_case, "case of the chosen probes");
  return wanted;
}

ChosenProbe with_cases(const ProbeEntry& entry, const Selection& selection) {
  ChosenProbe chosen{entry};
  if (owns_setup(entry) || (!selection.thorough && selection.cases.empty())) return chosen;
  chosen.thorough = true;
  chosen.asked = selection.cases.empty() ? entry.probe.cases : matching_cases(entry.probe, selection.cases);
  if (chosen.asked == asked_cases({}, entry.probe)) chosen.asked.clear();
  return chosen;
}

Json ask_worker(const std::string& question) {
  Process worker({.arguments = worker_command({question})});
  const auto reply = worker.receive(std::chrono::minutes(1));
  if (!reply) throw InputError(fmt::format("{} does not run: {}", worker_command({}).back(), trim(worker.output())));
  return Json::parse(*reply);
}

}  // namespace

std::vector<ProbeEntry> read_catalogue(const std::vector<std::filesystem::path>& kernels) {
  std::vector<ProbeEntry> entries = launch_probes(kernels);
  for (ProbeEntry entry : ask_worker("--catalogue")) {
    entry.written_workaround = entry.probe.workaround.value_or("");
    add_shipped_workaround(entry.probe);
    entries.push_back(std::move(entry));
  }
  std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) { return a.probe.id < b.probe.id; });
  return entries;
}

std::vector<Probe> described_probes(const std::vector<ProbeEntry>& entries) {
  std::vector<Probe> probes;
  for (const auto& entry : entries) {
    if (entry.role != Role::measurement) probes.push_back(entry.probe);
  }
  return probes;
}

std::filesystem::path loader_file() {
  static const std::string file = ask_worker("--loader");
  return file;
}

Selection with_launches(Selection selection, const std::vector<ProbeEntry>& catalogue) {
  if (std::none_of(catalogue.begin(), catalogue.end(), is_launch)) return selection;
  Patterns& patterns = selection.patterns;
  if (patterns.empty() || !selection.suites.empty()) selection.suites.push_back(Suite::kernels);
  const auto is_chosen = [&](const ProbeEntry& entry) {
    return is_launch(entry) && matches_any(patterns, entry.probe.id.text);
  };
  if (!patterns.empty() && std::none_of(catalogue.begin(), catalogue.end(), is_chosen))
    patterns.emplace_back("kernels.*");
  return selection;
}

std::vector<ChosenProbe> select(const std::vector<ProbeEntry>& catalogue, const Selection& selection) {
  std::set<ProbeId> in_shard;
  size_t position = 0;
  for (const auto& entry : wanted_probes(catalogue, selection)) {
    if (!owns_setup(entry) && position++ % selection.shard.count == selection.shard.number - 1) {
      in_shard.insert(entry.probe.id);
    }
  }
  std::vector<ChosenProbe> probes;
  for (const auto& entry : in_running_order(catalogue)) {
    if (owns_setup(entry) || in_shard.contains(entry.probe.id)) probes.push_back(with_cases(entry, selection));
  }
  return probes;
}

}  // namespace clq
