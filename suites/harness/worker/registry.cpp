#include "registry.hpp"

#include "tracing.hpp"

namespace clq {
namespace {

std::map<ProbeId, DeclaredProbe>& registry() {
  static std::map<ProbeId, DeclaredProbe> probes;
  return probes;
}

ProbeEntry entry_of(const Declaration& declared) {
  const auto suite = parse_enum<Suite>(declared.id.substr(0, declared.id.find('.')));
  if (!suite) throw SuiteError(declared.id + " does not start with a suite's name");
  if (declared.role != Role::measurement && (declared.spec.empty() || declared.rule.empty())) {
    throw SuiteError(declared.id + " does not say what the specification has on it");
  }
  ProbeEntry entry{.probe = {.id = {declared.id},
                             .suite = *suite,
                             .kind = declared.kind,
                             .summary = declared.summary,
                             .spec = declared.spec,
                             .rule = declared.rule,
                             .reports = declared.reports,
                             .symptom = declared.symptom,
                             .risky = declared.risky},
                   .role = declared.role,
                   .exclusive = declared.exclusive || declared.role == Role::measurement,
                   .uses_reference = declared.uses_reference};
  if (!declared.workaround.empty()) entry.probe.workaround = declared.workaround;
  for (const auto& owner : declared.builds_on) {
    if (!registry().contains({owner})) throw SuiteError(declared.id + " builds on the unknown probe " + owner);
    entry.builds_on.push_back({owner});
  }
  return entry;
}

}  // namespace

bool declare_probe(Declaration declaration, ProbeBody body) {
  const ProbeId id{declaration.id};
  if (!registry().emplace(id, DeclaredProbe{std::move(declaration), body}).second) {
    throw SuiteError(id.text + " is declared twice");
  }
  return true;
}

const std::map<ProbeId, DeclaredProbe>& declared_probes() { return registry(); }

std::vector<ProbeEntry> catalogue() {
  std::vector<ProbeEntry> entries;
  for (const auto& [id, probe] : registry()) entries.push_back(entry_of(probe.declaration));
  return entries;
}

}  // namespace clq
