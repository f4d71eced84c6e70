#include "account.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "known_findings.hpp"
#include "shipped.hpp"
#include "text.hpp"

namespace clq {
namespace {

std::set<std::string> texts_noted(const std::vector<HookNote>& notes, Happening what, Fingerprint device) {
  std::set<std::string> texts;
  for (const HookNote& note : notes) {
    if (note.what == what && (note.device == device || note.device == 0)) texts.insert(note.text);
  }
  return texts;
}

std::vector<const Shipped*> fixes_switched_on(const HookPlan& plan, Fingerprint device) {
  const auto needed = plan.needed.find(device);
  const std::vector<FixId>& names = needed == plan.needed.end() ? plan.forced : needed->second;
  std::vector<const Shipped*> fixes;
  for (const Shipped& fix : shipped_workarounds()) {
    if (std::ranges::count(names, fix.name) > 0) fixes.push_back(&fix);
  }
  return fixes;
}

std::string lines_on_fixes(const std::vector<HookNote>& notes, Fingerprint device,
                           const std::vector<const Shipped*>& on) {
  std::string lines;
  for (const std::string& fix : texts_noted(notes, Happening::fix_used, device))
    lines += fmt::format("  used the fix {}\n", one_line(fix));
  if (lines.empty()) lines = "  used no fix\n";
  for (const std::string& fix : texts_noted(notes, Happening::fix_withheld, device)) {
    lines +=
        fmt::format("  left {} out of a source that has a function or macro of the built-in's name\n", one_line(fix));
  }
  const auto is_of_built_in = [](const Shipped* fix) { return fix->form == WorkaroundForm::built_in; };
  if (!texts_noted(notes, Happening::binary_loaded, device).empty() && std::ranges::any_of(on, is_of_built_in)) {
    lines += "  loaded binaries or SPIR-V, which no fix of a built-in reaches; if they are a cache, clear it once\n";
  }
  return lines;
}

std::string lines_on_findings(const std::vector<KnownFinding>& touched, const std::vector<const Shipped*>& on) {
  std::string lines;
  size_t everyday = 0;
  for (const KnownFinding& finding : touched) {
    const Shipped* fix = shipped_for(finding.probe->id);
    if (std::ranges::count(on, fix) > 0) continue;
    if (finding.is_everyday) {
      ++everyday;
      continue;
    }
    lines +=
        fmt::format("  touched {}, which has no fix here ({}{}): {}\n", one_line(finding.probe->id.text),
                    finding.result->impact ? name_of(*finding.result->impact) : name_of(finding.result->status),
                    finding.inferred ? ", inferred" : "", one_line(fmt::to_string(fmt::join(finding.words, ", "))));
  }
  if (everyday > 0)
    lines += fmt::format("  may meet {} more, in what most programs do; `clquirks query` lists them\n", everyday);
  return lines;
}

}  // namespace

std::vector<HookNote> read_hook_notes(const std::filesystem::path& journal) {
  std::vector<HookNote> notes;
  std::ifstream lines(journal);
  for (std::string line; std::getline(lines, line);) {
    if (const Json note = Json::parse(line, nullptr, false); note.is_object()) notes.push_back(note);
  }
  return notes;
}

std::vector<Device> devices_used(const std::vector<HookNote>& notes, const std::vector<Device>& devices) {
  std::vector<Device> used;
  std::set<Fingerprint> seen;
  for (const Device& device : devices) {
    const Fingerprint fingerprint = fingerprint_of(device);
    if (!texts_noted(notes, Happening::context, fingerprint).empty() && seen.insert(fingerprint).second)
      used.push_back(device);
  }
  return used;
}

std::string account_of_program(const std::vector<HookNote>& notes, const std::vector<Device>& used,
                               const HookPlan& plan, const Knowledge& knowledge) {
  if (notes.empty()) {
    return "clquirks: the hooks were not loaded, so no fix was used. The program does not use OpenCL, names its loader "
           "by "
           "a full path or an RPATH, or changes LD_LIBRARY_PATH.\n";
  }
  std::set<Fingerprint> strangers;
  for (const HookNote& note : notes) {
    if (note.what == Happening::context) strangers.insert(note.device);
  }
  if (strangers.empty()) return "clquirks: the program made no OpenCL context through the hooks\n";
  std::string account;
  for (const Device& device : used) {
    const Fingerprint fingerprint = fingerprint_of(device);
    strangers.erase(fingerprint);
    const auto on = fixes_switched_on(plan, fingerprint);
    const Vocabulary words(fmt::to_string(fmt::join(texts_noted(notes, Happening::words, fingerprint), " ; ")));
    account += fmt::format("clquirks: on {}{}, the program\n", device.id.text, device.emulated ? " [emulated]" : "") +
               lines_on_fixes(notes, fingerprint, on) +
               lines_on_findings(touched_findings(knowledge.answers_for(device), words), on);
  }
  for (const Fingerprint stranger : strangers) {
    account += "clquirks: on a device that was not listed when it started, and so not tried, the program\n" +
               lines_on_fixes(notes, stranger, fixes_switched_on(plan, stranger));
  }
  return account;
}

}  // namespace clq
