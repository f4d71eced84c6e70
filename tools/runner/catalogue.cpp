#include "catalogue.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "errors.hpp"
#include "installation.hpp"
#include "process.hpp"
#include "protocol_json.hpp"
#include "text.hpp"

namespace clq {

std::vector<ProbeEntry> read_catalogue() {
  Process worker({.arguments = {worker_program(), "--catalogue"}});
  const auto reply = worker.receive(std::chrono::minutes(1));
  if (!reply) throw InputError(fmt::format("{} does not run: {}", worker_program().string(), trim(worker.output())));
  return Json::parse(*reply);
}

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

  std::vector<ProbeEntry> chosen;
  size_t position = 0;
  for (const auto& entry : catalogue) {
    const bool wanted = patterns.empty() ? fits(entry, "*")
                                         : std::any_of(patterns.begin(), patterns.end(),
                                                       [&](const auto& pattern) { return fits(entry, pattern); });
    if (owns_setup(entry) || (wanted && position++ % shard.count == shard.number - 1)) chosen.push_back(entry);
  }
  return chosen;
}

}  // namespace clq
