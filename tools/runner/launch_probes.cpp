#include "launch_probes.hpp"

#include <fmt/format.h>

#include <map>

#include "errors.hpp"
#include "knowledge.hpp"
#include "launch_file.hpp"
#include "matrix_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

ProbeEntry entry_of_launch(const LaunchFile& file) {
  const Launch launch = read_launch(file.path);
  const LaunchHeader& header = launch.header;
  std::string outcome = launch.tests.empty() ? "builds" : "gives the expected values";
  if (launch.expects_build_failure) outcome = "is refused";
  ProbeEntry entry{.probe = {.id = {fmt::format("{}.{}", name_of(Suite::kernels), id_text(file.name))},
                             .suite = Suite::kernels,
                             .kind = header.kind,
                             .summary = valid_utf8(launch.name.empty() ? file.name + " " + outcome : launch.name),
                             .spec = valid_utf8(header.spec),
                             .rule = header.rule.empty() ? "Its own launch file says what must hold." : header.rule,
                             .reports = header.reports,
                             .uses = header.uses},
                   .launch_file = absolute(file.path).string()};
  if (entry.probe.id.text.size() > max_id_bytes) {
    throw InputError(
        one_line(fmt::format("{}: its id is longer than the limit of {} bytes", file.path.string(), max_id_bytes)));
  }
  for (const LaunchTest& test : launch.tests) entry.probe.cases.push_back(test.id);
  if (launch.tests.empty()) entry.probe.cases = {whole_case};
  if (launch.expects_build_failure) entry.use = Use::invalid;
  return entry;
}

}  // namespace

std::vector<ProbeEntry> launch_probes(const std::vector<std::filesystem::path>& paths) {
  // The ids become the names of macros, which tell apart neither letter case nor punctuation.
  std::map<std::string, ProbeEntry> by_macro;
  for (const auto& path : paths) {
    for (const LaunchFile& file : find_launch_files(path)) {
      const ProbeEntry entry = entry_of_launch(file);
      const ProbeEntry& first = by_macro.try_emplace(macro_name(entry.probe.id), entry).first->second;
      if (first.probe.id == entry.probe.id && equivalent(file.path, std::filesystem::path(first.launch_file))) continue;
      throw InputError(one_line(fmt::format("{} and {} would both be {}, or too like it: rename one", first.launch_file,
                                            entry.launch_file, first.probe.id.text)));
    }
  }
  std::vector<ProbeEntry> entries;
  entries.reserve(by_macro.size());
  for (auto& [macro, entry] : by_macro) entries.push_back(std::move(entry));
  return entries;
}

}  // namespace clq
