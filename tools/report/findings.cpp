#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "case_results.hpp"
#include "errors.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t most_choices_named = 12;

std::vector<const TableColumn*> matching_columns(const Table& table, const std::string& text) {
  std::vector<const TableColumn*> columns;
  for (const TableColumn& column : table.columns()) {
    const Device& device = *column.device;
    // One id may be the start of another, so a whole one settles it.
    if (lower_case(device.id.text) == lower_case(text)) return {&column};
    const auto names = {device.id.text, device.name, device.platform, device.driver_version, column.label};
    if (std::any_of(names.begin(), names.end(), [&](const auto& name) { return contains_any_case(name, text); })) {
      columns.push_back(&column);
    }
  }
  return columns;
}

// `state` tells of a column what decides whether it can be chosen.
std::string listed(const std::vector<const TableColumn*>& columns, const auto& state) {
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const TableColumn* column : columns) {
    items.push_back(fmt::format("{} ({}{})", column->device->id.text, column->device->emulated ? "emulated, " : "",
                                state(*column)));
  }
  return items.empty() ? "none" : one_line(joined(at_most(most_choices_named, items)));
}

const TableColumn& only_affected(const Table& table, const std::string& device_text, const std::string& subject,
                                 const auto& is_affected, const auto& state) {
  const auto columns = matching_columns(table, device_text);
  if (columns.empty()) {
    throw InputError(fmt::format("no device in the matrix matches '{}'; it has: {}", one_line(device_text),
                                 listed(matching_columns(table, ""), state)));
  }
  auto affected = columns;
  std::erase_if(affected, [&](const TableColumn* column) { return !is_affected(*column); });
  if (affected.empty()) {
    throw InputError(fmt::format("{} has no finding to report on: {}", subject, listed(columns, state)));
  }
  // An emulated column shares its names with the real driver under it, and emulated columns come last.
  if (!affected.front()->device->emulated) {
    std::erase_if(affected, [](const TableColumn* column) { return column->device->emulated; });
  }
  if (affected.size() > 1) {
    throw InputError(fmt::format("{} has a finding on {} devices; choose one with --device: {}", subject,
                                 affected.size(), listed(affected, state)));
  }
  return *affected.front();
}

bool has_whole_word(std::string_view text, std::string_view word) {
  const auto in_word = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (size_t at = 0; (at = text.find(word, at)) != text.npos; ++at) {
    if (!in_word(at - 1) && !in_word(at + word.size())) return true;
  }
  return false;
}

}  // namespace

Finding choose_finding(const Table& table, const ProbeId& probe, const std::string& device_text) {
  const auto row = table.row_of(probe);
  if (!row) throw InputError(fmt::format("the matrix has no probe {}", one_line(probe.text)));
  const auto is_affected = [&](const TableColumn& column) { return column.cells[*row].has_finding(); };
  const auto state = [&](const TableColumn& column) { return status_word(column.cells[*row]); };
  return {*row, &only_affected(table, device_text, one_line(probe.text), is_affected, state)};
}

std::vector<Finding> findings_of_device(const Table& table, const std::string& device_text) {
  const auto is_affected = [](const TableColumn& column) { return column.tally.findings > 0; };
  const auto state = [](const TableColumn& column) { return counted(column.tally.findings, "finding"); };
  const TableColumn& column = only_affected(table, device_text, "the matrix", is_affected, state);
  std::vector<Finding> findings;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    if (column.cells[row].has_finding()) findings.push_back({row, &column});
  }
  std::stable_sort(findings.begin(), findings.end(), [](const Finding& a, const Finding& b) {
    return gravity_of(a.gravest()) < gravity_of(b.gravest());
  });
  return findings;
}

const CaseResult* failure_of(const CaseId& id, const Cell& cell) {
  for (const Result* result : cell.results) {
    if (const CaseResult* failure = find_case(result->cases, id)) return failure;
  }
  return nullptr;
}

std::optional<CaseId> choose_case(const Finding& finding, const Probe& probe, const std::optional<CaseId>& wanted) {
  const auto& failures = finding.gravest().cases;
  if (!wanted) {
    if (failures.empty()) return probe.cases.size() == 1 ? std::optional(probe.cases.front()) : std::nullopt;
    const CaseId& gravest = failures.front().id;
    if (is_among(gravest, probe.cases)) return gravest;
    if (gravest == whole_case || probe.suite != Suite::kernels) return std::nullopt;
    throw InputError(
        fmt::format("the file of {} no longer has the test '{}'; run it again", probe.id.text, gravest.text));
  }
  if (!failures.empty() && !failure_of(*wanted, finding.cell())) {
    std::vector<std::string> ids;
    ids.reserve(failures.size());
    for (const CaseResult& failure : failures) ids.push_back(failure.id.text);
    throw InputError(fmt::format("the case '{}' has no finding; these have: {}", wanted->text,
                                 joined(at_most(most_choices_named, ids))));
  }
  if (is_among(*wanted, probe.cases)) return wanted;
  if (*wanted == whole_case) return std::nullopt;
  throw InputError(fmt::format("{} has no case '{}'", probe.id.text, wanted->text));
}

// Such a detail starts "mad_sat(x, y, z) of long for ...: expected", where the case is now "mad_sat;long".
std::optional<CaseId> case_named_in(const std::string& detail, const Probe& probe) {
  const size_t end = detail.find(": expected ");
  if (end == std::string::npos) return std::nullopt;
  const auto is_named = [name = detail.substr(0, end)](std::string_view part) {
    return has_whole_word(name, part.substr(part.find('=') + 1));
  };
  std::vector<CaseId> named = probe.cases;
  std::erase_if(named, [&](const CaseId& id) {
    const auto parts = split(id.text, ';');
    return !std::all_of(parts.begin(), parts.end(), is_named);
  });
  return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
}

}  // namespace clq
