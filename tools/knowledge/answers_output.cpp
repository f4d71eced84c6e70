#include "answers_output.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "driver_identity.hpp"
#include "model_json.hpp"
#include "shipped.hpp"
#include "text.hpp"

namespace clq {
namespace {

std::string describe(const Device& device) {
  const DriverIdentity identity = identify(device);
  const std::string& release = identity.version.text;
  const bool is_told = !identity.instruction_set.empty() && identity.instruction_set != "unknown";
  const std::string processor = is_told ? ", " + identity.instruction_set : "";
  return fmt::format("{}{}{} on {}{}{}", identity.title, release.empty() ? "" : " ", release, identity.model, processor,
                     device.settings.empty() ? "" : ", with settings");
}

// Says the same of every probe that has the same evidence, so that they can be listed under it.
std::string reason_for(const Answer& answer) {
  std::vector<std::string> sources;
  for (const auto& [device, result, probe] : answer.evidence) {
    sources.push_back(
        fmt::format("{}: {}{}", describe(*device), name_of(result->status), result->flaky ? ", flaky" : ""));
  }
  for (const auto& [query, value] : answer.figures) sources.push_back(fmt::format("{} is {}", query, value));
  constexpr std::array<std::string_view, spellings(Match{}).size()> leads{
      "read from the device's own figures",
      "measured on this build and model",
      "measured on another build of this release, on this model",
      "the same version strings, which do not tell this driver's releases apart",
      "the same driver on another model, or without these settings",
      "an earlier and a later release",
      "the nearest measured release",
      "measurements of this release disagree",
      "the probe reached no verdict",
      "only other releases were measured",
      "no comparable driver was measured",
      "the device is emulated"};
  std::string lead(leads.at(static_cast<size_t>(answer.match)));
  const bool stands_in = answer.match >= Match::same_strings && answer.match <= Match::nearest_release;
  if (stands_in) lead.insert(0, answer.inferred ? "inferred from " : "a pass does not carry over from ");
  return sources.empty() ? lead : fmt::format("{} ({})", lead, fmt::join(sources, "; "));
}

std::optional<FixId> fix_of(const Answer& answer) {
  const Shipped* shipped = shipped_for(answer.probe->id);
  return shipped && shipped->is_fix() && answer.impact != Impact::invalid_call ? std::optional(shipped->name)
                                                                               : std::nullopt;
}

std::string workaround_for(const Answer& answer) {
  if (!answer.probe->workaround) return "none is known";
  const auto went = [&](WorkaroundResult how) {
    return std::any_of(answer.evidence.begin(), answer.evidence.end(),
                       [&](const Evidence& evidence) { return evidence.result->workaround == how; });
  };
  const char* outcome = went(WorkaroundResult::fails)   ? "It FAILED on the measured driver, and stays off."
                        : went(WorkaroundResult::works) ? "It worked on the measured driver."
                                                        : "It was not tried on this driver.";
  const auto tried_another = [&](const Evidence& evidence) {
    return evidence.probe && fix_of(answer) && evidence.probe->fix != fix_of(answer);
  };
  const bool is_older = std::ranges::any_of(answer.evidence, tried_another);
  return fmt::format("{} {}{}", *answer.probe->workaround, outcome,
                     is_older ? " That run was of an earlier form than the fix." : "");
}

std::vector<Answer> gravest_first(std::vector<Answer> answers) {
  const auto order = [](const Answer& answer) { return std::tuple(!answer.impact, answer.impact); };
  std::stable_sort(answers.begin(), answers.end(), [&](auto& a, auto& b) { return order(a) < order(b); });
  return answers;
}

std::string affected_text(const Answer& answer) {
  std::string text = fmt::format("  affected    {}\n", one_line(answer.probe->id.text));
  const auto add = [&](std::string_view label, std::string_view words) {
    if (!words.empty()) text += fmt::format("    {:<12}{}\n", label, one_line(words));
  };
  if (answer.impact) add("impact:", name_of(*answer.impact));
  add("asked:", answer.probe->summary);
  add("evidence:", reason_for(answer));
  if (!answer.evidence.empty()) add("seen:", shorten(answer.evidence[0].result->detail, 200));
  add("workaround:", workaround_for(answer));
  if (const auto fix = fix_of(answer)) add("fix:", fix->text);
  return text;
}

std::string brief_text(const DeviceAnswers& each) {
  std::string text;
  std::set<std::string> reasons;
  for (const Answer& answer : gravest_first(each.answers)) {
    if (answer.verdict != Verdict::affected) continue;
    std::vector<std::string> marks;
    if (answer.impact) marks.emplace_back(name_of(*answer.impact));
    if (answer.inferred) marks.emplace_back("inferred");
    if (const auto fix = fix_of(answer); fix && answer.switch_on) marks.push_back("fix: " + fix->text);
    if (each.words.contains(answer.probe))
      marks.push_back(fmt::format("by {}", fmt::join(each.words.at(answer.probe), " ")));
    const std::string line = fmt::format("affected    {:<48}  {}", answer.probe->id.text, fmt::join(marks, "; "));
    text += "  " + one_line(trim(line)) + "\n";
    if (answer.probe->workaround && answer.impact != Impact::invalid_call)
      text += "      " + one_line(workaround_for(answer)) + "\n";
    reasons.insert("  " + one_line(reason_for(answer)) + "\n");
  }
  if (text.empty()) return "";
  return fmt::format("\n{}\nEvidence:\n{}`clquirks explain PROBE` has the code; --all lists every probe.\n", text,
                     fmt::join(reasons, ""));
}

std::string counts_of(const DeviceAnswers& each) {
  const auto count = [&](Verdict verdict) { return std::ranges::count(each.answers, verdict, &Answer::verdict); };
  if (each.unknown_left_out) {
    return fmt::format("the sources can meet {} of its findings; {} probes are unknown", each.answers.size(),
                       *each.unknown_left_out);
  }
  return fmt::format("{} affected, {} unaffected, {} unknown", count(Verdict::affected), count(Verdict::unaffected),
                     count(Verdict::unknown));
}

std::string grouped_text(const std::vector<Answer>& answers, Verdict verdict) {
  std::map<std::string, std::string> probes_by_reason;
  for (const Answer& answer : answers) {
    if (answer.verdict != verdict) continue;
    probes_by_reason[reason_for(answer)] +=
        fmt::format("  {:<12}{}\n", name_of(verdict), one_line(answer.probe->id.text));
  }
  std::string text;
  for (const auto& [reason, probes] : probes_by_reason) text += fmt::format("\n  {}:\n{}", reason, probes);
  return text;
}

Json evidence_json(const Evidence& evidence) {
  const auto& [device, result, probe] = evidence;
  return {{"device", device->id},
          {"name", device->name},
          {"driver_version", device->driver_version},
          {"status", result->status},
          {"flaky", result->flaky},
          {"detail", result->detail},
          {"workaround", result->workaround ? Json(*result->workaround) : Json()}};
}

Json answer_json(const Answer& answer) {
  Json evidence = Json::array();
  for (const Evidence& piece : answer.evidence) evidence.push_back(evidence_json(piece));
  const Probe& probe = *answer.probe;
  Json json;
  json["probe"] = probe.id;
  json["answer"] = answer.verdict;
  json["impact"] = answer.impact ? Json(*answer.impact) : Json();
  json["match"] = answer.match;
  json["inferred"] = answer.inferred;
  json["switch_on"] = answer.switch_on;
  json["reason"] = reason_for(answer);
  json["evidence"] = std::move(evidence);
  json["figures"] = answer.figures;
  json["workaround"] = probe.workaround ? Json(*probe.workaround) : Json();
  json["fix"] = fix_of(answer) ? Json(*fix_of(answer)) : Json();
  json["define"] = macro_name(probe.id);
  return json;
}

}  // namespace

std::string answers_text(const std::vector<DeviceAnswers>& devices, Listed listed) {
  std::vector<std::string> sections;
  for (const DeviceAnswers& each : devices) {
    std::string text =
        fmt::format("{} ({}): {}\n", describe(each.device), one_line(each.device.id.text), counts_of(each));
    if (listed == Listed::affected) {
      sections.push_back(text + brief_text(each));
      continue;
    }
    for (const Answer& answer : gravest_first(each.answers)) {
      if (answer.verdict == Verdict::affected) text += "\n" + affected_text(answer);
    }
    sections.push_back(text + grouped_text(each.answers, Verdict::unknown) +
                       grouped_text(each.answers, Verdict::unaffected));
  }
  return fmt::format("{}", fmt::join(sections, "\n"));
}

std::string answers_json(const std::vector<DeviceAnswers>& devices) {
  Json list = Json::array();
  for (const DeviceAnswers& each : devices) {
    const Device& device = each.device;
    const DriverIdentity identity = identify(device);
    Json json = device;
    json["family"] = identity.family;
    json["release"] = identity.version.numbers.empty() ? Json() : Json(identity.version.text);
    json["model"] = identity.model;
    Json& entries = json["answers"] = Json::array();
    for (const Answer& answer : gravest_first(each.answers)) entries.push_back(answer_json(answer));
    list.push_back(std::move(json));
  }
  return json_text({{"devices", std::move(list)}}, 2) + "\n";
}

std::string answers_defines(const std::vector<DeviceAnswers>& devices) {
  std::string lines;
  for (const DeviceAnswers& each : devices) {
    std::vector<std::string> defines;
    for (const Answer& answer : each.answers) {
      if (answer.switch_on) {
        defines.push_back(fmt::format("-D{}=1", macro_name(answer.probe->id)));
      }
    }
    lines += fmt::format("{}\n", fmt::join(defines, " "));
  }
  return lines;
}

}  // namespace clq
