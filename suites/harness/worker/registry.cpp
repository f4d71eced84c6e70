#include "registry.hpp"

#include "tracing.hpp"

namespace clq {
namespace {

std::map<ProbeId, DeclaredProbe>& registry() {
  static std::map<ProbeId, DeclaredProbe> probes;
  return probes;
}

// Deepest first, so that the first with a finding is the root fault.
void add_owners(const Declaration& declared, std::vector<ProbeId>& owners) {
  for (const auto& id : declared.builds_on) {
    const auto owner = registry().find({id});
    if (owner == registry().end()) throw SuiteError(declared.id + " builds on the unknown probe " + id);
    add_owners(owner->second.declaration, owners);
    owners.push_back({id});
  }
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
                             .required_from = declared.required_from,
                             .summary = declared.summary,
                             .spec = declared.spec,
                             .rule = declared.rule,
                             .reports = declared.reports,
                             .symptom = declared.symptom,
                             .risky = declared.risky},
                   .role = declared.role,
                   .use = declared.use,
                   .exclusive = declared.exclusive || declared.role == Role::measurement,
                   .uses_reference = declared.uses_reference};
  if (!declared.workaround.empty()) entry.probe.workaround = declared.workaround;
  add_owners(declared, entry.builds_on);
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
