#include "phrases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "shards.hpp"
#include "text.hpp"

namespace clq {
namespace {

void add_count(std::vector<std::string>& parts, size_t count, std::string_view what) {
  if (count > 0) parts.push_back(fmt::format("{} {}", count, what));
}

std::vector<std::string> cautions_of(const Tally& tally) {
  std::vector<std::string> parts;
  add_count(parts, tally.count(Status::blocked), "blocked");
  add_count(parts, tally.not_run, "not run");
  if (tally.conflicts > 0) parts.push_back(counted(tally.conflicts, "conflict"));
  if (tally.baseline_differences > 0) parts.push_back(counted(tally.baseline_differences, "baseline difference"));
  return parts;
}

Tally total_of(std::span<const TableColumn> columns) {
  Tally total;
  for (const TableColumn& column : columns) {
    for (size_t i = 0; i < total.by_status.size(); ++i) total.by_status[i] += column.tally.by_status[i];
    for (const auto count : {&Tally::not_run, &Tally::findings, &Tally::fixed, &Tally::inherited, &Tally::conflicts,
                             &Tally::baseline_differences}) {
      total.*count += column.tally.*count;
    }
  }
  return total;
}

std::string three_digits(double value) {
  const double size = std::abs(value);
  return size >= 100 && size < 1e12 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::vector<std::string> at_most(size_t limit, std::vector<std::string> items) {
  if (items.size() <= limit) return items;
  const size_t more = items.size() - limit;
  items.resize(limit);
  items.push_back(fmt::format("and {} more", more));
  return items;
}

std::vector<std::string> alerts_of(const Table& table) {
  std::vector<std::string> alerts;
  const auto add = [&](const std::string& text) { alerts.push_back(one_line(shorten(text, 1000))); };
  for (const std::string& label : table.matrix().missing_runners) {
    add(fmt::format("The runner {} is missing: it was expected and never reported.", label));
  }
  for (const auto& [column, reported, count] : shard_gaps(table)) {
    add(fmt::format("Shards are missing for {}: of {}, only {} reported.", column->label, count,
                    fmt::join(reported, ", ")));
  }
  for (const Run& run : table.matrix().runs) {
    if (!run.complete) add(fmt::format("The run {} is incomplete: it stopped before its last probe.", run_name(run)));
    for (const DriverError& error : run.driver_errors) {
      add(fmt::format("In the run {}, the driver {} listed no devices ({}): {}", run_name(run), error.driver,
                      name_of(error.status), error.detail));
    }
    for (const std::string& problem : run.problems) add(fmt::format("In the run {}: {}", run_name(run), problem));
  }
  const auto ran = [](const TableColumn& column) { return column.tally.verdicts() > 0; };
  if (std::none_of(table.columns().begin(), table.columns().end(), ran)) add("No probe gave a verdict on any device.");
  return alerts;
}

bool is_incomplete(const Table& table) {
  const Matrix& matrix = table.matrix();
  return !matrix.missing_runners.empty() || !shard_gaps(table).empty() ||
         std::any_of(matrix.runs.begin(), matrix.runs.end(), [](const Run& run) { return !run.complete; });
}

std::string headline_of(const Table& table) {
  const auto columns = table.columns();
  const size_t real = std::count_if(columns.begin(), columns.end(), [](auto& c) { return !c.device->emulated; });
  std::vector<std::string> subjects;
  const auto add_subject = [&](std::span<const TableColumn> group, std::string_view noun) {
    if (!group.empty()) subjects.push_back(counted(group.size(), noun) + ": " + findings_phrase(total_of(group)));
  };
  add_subject(columns.first(real), "device");
  add_subject(columns.subspan(real), "emulated device");
  if (subjects.empty()) subjects.emplace_back("no device");

  const auto cautions = cautions_of(total_of(columns));
  return fmt::format("{}{} on {}.{}", is_incomplete(table) ? "Incomplete. " : "", counted(table.rows().size(), "probe"),
                     joined(subjects, ". On "), cautions.empty() ? "" : " Also " + joined(cautions) + ".");
}

std::string findings_phrase(const Tally& tally) {
  if (tally.findings == 0) return tally.verdicts() == 0 ? "no verdicts" : "no findings";
  return fmt::format("{}{}, {} with a proven fix", counted(tally.findings, "finding"),
                     tally.inherited > 0 ? fmt::format(" ({} inherited)", tally.inherited) : "", tally.fixed);
}

std::string_view meaning_of(Impact impact) {
  constexpr std::array<std::string_view, spellings(Impact{}).size()> meanings{
      "A valid program gets a wrong value, and no error.",
      "A valid program dies or hangs.",
      "A valid program gets an error.",
      "A valid program is told something untrue by a query or an event.",
      "A valid program gets the wrong sign of a zero, an error just past its bound, or the like.",
      "Valid programs are not affected: only an invalid call is handled badly."};
  return meanings.at(static_cast<size_t>(impact));
}

std::string impacts_phrase(const Tally& tally) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < tally.by_impact.size(); ++i) add_count(parts, tally.by_impact[i], spellings(Impact{})[i]);
  return joined(parts);
}

std::string remainder_phrase(const Tally& tally) {
  std::vector<std::string> parts{fmt::format("{} pass", tally.count(Status::pass))};
  add_count(parts, tally.count(Status::skip), "skip");
  for (const std::string& caution : cautions_of(tally)) parts.push_back(caution);
  return joined(parts);
}

std::string_view status_word(const Cell& cell) {
  const auto status = cell.status();
  return status ? name_of(*status) : "not run";
}

std::vector<std::string> marks_of(const Cell& cell) {
  std::set<std::string_view> other_statuses;
  std::set<std::string_view> standings;
  for (const Result* result : cell.results) {
    if (result->status != cell.status()) other_statuses.insert(name_of(result->status));
    if (result->baseline) standings.insert(name_of(*result->baseline));
  }
  std::vector<std::string> marks;
  if (const auto workaround = cell.workaround()) marks.push_back(fmt::format("workaround {}", name_of(*workaround)));
  if (const auto impact = cell.impact()) marks.push_back(fmt::format("impact: {}", name_of(*impact)));
  if (cell.is_partial) marks.emplace_back("chosen cases only");
  if (cell.has_conflict()) {
    marks.push_back(other_statuses.empty()
                        ? "conflict over the workaround"
                        : "conflict with " + joined({other_statuses.begin(), other_statuses.end()}, " and "));
  }
  if (cell.is_flaky()) marks.emplace_back("flaky");
  if (cell.is_inherited()) marks.emplace_back("inherited");
  for (const auto standing : standings) marks.push_back(fmt::format("baseline: {}", standing));
  return marks;
}

std::string verdict_of(const Cell& cell) {
  const auto marks = marks_of(cell);
  return std::string(status_word(cell)) + (marks.empty() ? "" : " (" + joined(marks) + ")");
}

std::string difference_phrase(const Difference& difference) {
  if (difference.shift == Shift::workaround_lost) return "the workaround: works -> fails";
  const auto state = [](std::optional<Status> status, std::optional<Impact> impact) {
    const std::string word(status ? name_of(*status) : "not run");
    return impact ? fmt::format("{} ({})", word, name_of(*impact)) : word;
  };
  return fmt::format("{}{} -> {}", difference.in_case ? one_line(difference.in_case->text) + ": " : "",
                     state(difference.was, difference.was_impact), state(difference.now, difference.impact));
}

std::string onset_phrase(const Onset& onset) {
  if (!onset.first_bad) return "";
  const auto version = [](const TableColumn* column) { return shorten(one_line(column->identity.version.text), 40); };
  std::string phrase =
      onset.last_good ? fmt::format("last good {}, first bad {}", version(onset.last_good), version(onset.first_bad))
                      : fmt::format("first bad {} or earlier", version(onset.first_bad));
  if (onset.fixed_in) phrase += ", fixed in " + version(onset.fixed_in);
  return phrase;
}

std::string figure_phrase(const Figure& figure) {
  return fmt::format("{} {} ({} to {})", three_digits(figure.median), shorten(figure.unit, 40),
                     three_digits(figure.low), three_digits(figure.high));
}

std::string settings_phrase(const Device& device) {
  std::vector<std::string> settings;
  settings.reserve(device.settings.size());
  for (const auto& [name, value] : device.settings) settings.push_back(name + "=" + value);
  return one_line(shorten(joined(settings, " "), 1000));
}

std::string sequence_command(const Result& result) {
  std::string command = "clquirks run --jobs 1 --device " + shell_quote(one_line(result.device.text));
  for (const ProbeId& probe : result.sequence) command += " --probe " + shell_quote(one_line(probe.text));
  return command;
}

std::string run_name(const Run& run) { return shorten(run.label.empty() ? run.id.text : run.label, 100); }

}  // namespace clq
