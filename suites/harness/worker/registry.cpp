#include "registry.hpp"

#include <algorithm>
#include <cctype>
#include <set>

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

// An id has to fit in the whereabouts, and to be its own glob.
bool is_fit_case_id(std::string_view id) {
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_.+-=;:^/").find(c) != std::string_view::npos;
  };
  return !id.empty() && id.size() < sizeof(Whereabouts::sample) && std::all_of(id.begin(), id.end(), is_allowed);
}

void add_cases(const DeclaredProbe& probe, ProbeEntry& entry) {
  std::set<std::string> seen;
  for (const auto& one : probe.cases()) {
    const Use use = one.use.value_or(entry.use);
    if (!is_fit_case_id(one.id) || !seen.insert(one.id).second || use > entry.use) {
      throw SuiteError(entry.probe.id.text +
                       " has a case with a bad or repeated id, or a worse use than its own: " + one.id);
    }
    entry.probe.cases.push_back({one.id});
    if (use == Use::invalid) entry.invalid_cases.push_back({one.id});
  }
  entry.probe.default_cases = probe.default_cases();
  if (entry.probe.default_cases == entry.probe.cases) entry.probe.default_cases.clear();
}

ProbeEntry entry_of(const DeclaredProbe& probe) {
  const Declaration& declared = probe.declaration;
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
                             .risky = declared.risky,
                             .uses_reference = declared.uses_reference,
                             .uses = declared.uses},
                   .role = declared.role,
                   .use = declared.use,
                   .exclusive = declared.exclusive || declared.role == Role::measurement};
  if (!declared.workaround.empty()) entry.probe.workaround = declared.workaround;
  const std::string_view file = declared.place.file;
  entry.source_file = file.substr(file.rfind("suites/"));
  entry.source_line = declared.place.line;
  add_owners(declared, entry.builds_on);
  add_cases(probe, entry);
  return entry;
}

}  // namespace

Cases<NoParam> DeclaredProbe::cases() const {
  Cases<NoParam> all = declared_cases();
  if (all.empty()) all.push_back({whole_case.text});
  return all;
}

std::vector<CaseId> DeclaredProbe::default_cases() const {
  std::vector<CaseId> ids;
  for (const auto& one : cases()) {
    if (!one.thorough_only) ids.push_back({one.id});
  }
  return ids;
}

bool declare_probe(Declaration declaration, std::function<Cases<NoParam>()> cases, ProbeBody body) {
  const ProbeId id{declaration.id};
  if (!registry().emplace(id, DeclaredProbe{std::move(declaration), std::move(cases), std::move(body)}).second) {
    throw SuiteError(id.text + " is declared twice");
  }
  return true;
}

const std::map<ProbeId, DeclaredProbe>& declared_probes() { return registry(); }

std::vector<ProbeEntry> catalogue() {
  std::vector<ProbeEntry> entries;
  for (const auto& [id, probe] : registry()) entries.push_back(entry_of(probe));
  return entries;
}

}  // namespace clq
