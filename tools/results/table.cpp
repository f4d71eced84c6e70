#include "table.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "case_results.hpp"
#include "errors.hpp"
#include "matrix_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

bool any_result(const Cell& cell, auto holds) {
  return std::any_of(cell.results.begin(), cell.results.end(), [&](const Result* result) { return holds(*result); });
}

void sort_columns(std::vector<TableColumn>& columns) {
  const auto key = [](const TableColumn& column) {
    const DriverIdentity& identity = column.identity;
    return std::tuple_cat(std::tie(column.device->emulated, identity.vendor, identity.family.text),
                          release_order(column), std::tie(identity.model, column.device->id.text));
  };
  std::sort(columns.begin(), columns.end(),
            [&](const TableColumn& a, const TableColumn& b) { return key(a) < key(b); });
}

// Names are repeated for each finding, so their length is bounded here.
std::string short_name(std::string_view text) { return shorten(trim(one_line(text)), 100); }

void name_columns(std::vector<TableColumn>& columns) {
  std::map<std::string, std::map<std::string, size_t>> uses;  // By driver and model.
  for (TableColumn& column : columns) {
    const Device& device = *column.device;
    column.driver = short_name(column.identity.title + " " + column.identity.version.text);
    if (device.emulated) column.driver += " (emulated)";
    if (!device.settings.empty()) column.driver += " (with settings)";
    // An emulated device has the real one's name, and its faults in its version.
    column.model = short_name(device.emulated ? device.driver_version : column.identity.model);
    ++uses[column.driver][column.model];
  }
  for (TableColumn& column : columns) {
    const auto& models = uses.at(column.driver);
    const bool has_twin = models.at(column.model) > 1;
    if (has_twin) column.model = one_line(column.device->id.text);
    column.label = has_twin || models.size() > 1 ? column.driver + ", " + column.model : column.driver;
  }
}

void sum_up(TableColumn& column, const std::vector<const Probe*>& rows) {
  Tally& tally = column.tally;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    Cell& cell = column.cells[row];
    std::stable_sort(cell.results.begin(), cell.results.end(),
                     [](const Result* a, const Result* b) { return gravity_of(*a) < gravity_of(*b); });
    const auto status = cell.status();
    ++(status ? tally.by_status.at(static_cast<size_t>(*status)) : tally.not_run);
    tally.conflicts += cell.has_conflict();
    tally.baseline_differences += cell.differs_from_baseline();
    if (!cell.has_finding()) continue;
    ++tally.findings;
    if (const auto impact = cell.impact()) ++tally.by_impact.at(static_cast<size_t>(*impact));
    tally.fixed += cell.workaround() == WorkaroundResult::works && is_fixed(*rows[row], *cell.results.front());
    tally.inherited += cell.is_inherited();
    column.finding_rows.push_back(row);
  }
  const auto urgency = [&](size_t row) {
    const Cell& cell = column.cells[row];
    return std::tuple(!cell.differs_from_baseline(), gravity_of(*cell.results.front()), row);
  };
  std::sort(column.finding_rows.begin(), column.finding_rows.end(),
            [&](size_t a, size_t b) { return urgency(a) < urgency(b); });
}

using Release = std::vector<TableColumn*>;  // The columns of one lineage that have one version.
using Series = std::vector<Release>;        // Oldest first.

// By lineage, and by the vendor's scheme of version numbers.
auto series_of(std::vector<TableColumn>& columns) {
  std::map<std::pair<Lineage, int>, Series> all;
  for (TableColumn& column : columns) {
    const DriverVersion& version = column.identity.version;
    if (column.device->emulated || !column.device->settings.empty() || version.numbers.empty() || version.series == 0)
      continue;
    Series& series = all[{lineage_of(column), version.series}];
    if (series.empty() || std::is_lt(compare_releases(series.back().front()->identity, column.identity))) {
      series.emplace_back();
    }
    series.back().push_back(&column);
  }
  return all;
}

// A release is bad if any of its columns has the finding, and good if one passes and none has it.
void find_onsets(const Series& series, size_t row) {
  Onset onset;
  std::vector<Cell*> findings;  // Since the last good release.
  size_t verdicts = 0;
  const auto settle = [&] {
    for (Cell* cell : findings) cell->onset = onset;
    findings.clear();
  };
  for (const Release& release : series) {
    const size_t earlier_findings = findings.size();
    const TableColumn* passing = nullptr;
    for (TableColumn* column : release) {
      Cell& cell = column->cells[row];
      if (cell.has_finding()) findings.push_back(&cell);
      if (cell.is_clean_pass()) passing = column;
    }
    if (findings.size() > earlier_findings) {
      ++verdicts;
      if (!onset.first_bad) onset.first_bad = release.front();
    } else if (passing) {
      ++verdicts;
      onset.fixed_in = passing;
      settle();
      onset = {.last_good = passing};
    }
  }
  if (verdicts > 1) settle();
}

}  // namespace

std::optional<Status> Cell::status() const {
  return results.empty() ? std::nullopt : std::optional(results.front()->status);
}

std::optional<Impact> Cell::impact() const { return results.empty() ? std::nullopt : results.front()->impact; }

bool Cell::has_finding() const { return !results.empty() && is_finding(results.front()->status); }

bool Cell::has_conflict() const {
  const auto saw = [&](WorkaroundResult outcome) {
    return any_result(*this, [&](const Result& result) { return result.workaround == outcome; });
  };
  return results.size() > 1 && (any_result(*this, [&](const Result& result) { return result.status != status(); }) ||
                                (saw(WorkaroundResult::works) && saw(WorkaroundResult::fails)));
}

bool Cell::is_flaky() const {
  return any_result(*this, [](const Result& result) { return result.flaky; });
}

bool Cell::is_inherited() const {
  return any_result(*this, [](const Result& result) { return result.inherited; });
}

bool Cell::is_clean_pass() const { return status() == Status::pass && !is_flaky() && !is_partial; }

bool Cell::differs_from_baseline() const {
  return any_result(*this, [](const Result& result) { return result.baseline && is_difference(*result.baseline); });
}

std::optional<WorkaroundResult> Cell::workaround() const {
  for (const auto outcome : {WorkaroundResult::fails, WorkaroundResult::works}) {
    if (any_result(*this, [&](const Result& result) { return result.workaround == outcome; })) return outcome;
  }
  return std::nullopt;
}

bool TableColumn::has_incomplete_run() const {
  return std::any_of(runs.begin(), runs.end(), [](const Run* run) { return !run->complete; });
}

Lineage lineage_of(const TableColumn& column) {
  const std::string_view model = is_cpu(*column.device) ? std::string_view() : column.identity.model;
  return {column.device->emulated, column.identity.family.text, model};
}

Table::Table(const Matrix& matrix, Extent extent) : matrix_(matrix), extent_(extent) {
  if (const auto excess = excess_of_cells(matrix)) throw InputError("the matrix " + *excess);
  for (const Run& run : matrix.runs) runs_[run.id] = &run;

  for (const Probe& probe : matrix.probes) rows_.push_back(&probe);
  std::sort(rows_.begin(), rows_.end(),
            [](const Probe* a, const Probe* b) { return std::tie(a->suite, a->id) < std::tie(b->suite, b->id); });
  for (size_t row = 0; row < rows_.size(); ++row) row_indices_[rows_[row]->id] = row;

  for (const Device& device : matrix.devices) {
    columns_.push_back({.device = &device, .identity = identify(device), .cells = std::vector<Cell>(rows_.size())});
  }
  sort_columns(columns_);
  name_columns(columns_);
  for (size_t index = 0; index < columns_.size(); ++index) column_indices_[columns_[index].device->id] = index;

  std::set<std::pair<size_t, const Run*>> contributions;
  for (const Result& result : matrix.results) {
    const size_t index = column_indices_.at(result.device);
    const size_t row = row_indices_.at(result.probe);
    Cell& cell = columns_[index].cells[row];
    cell.is_partial = (cell.is_partial || cell.results.empty()) && is_partial(result, *rows_[row]);
    cell.results.push_back(&result);
    contributions.emplace(index, &run(result.run));
  }
  for (const auto& [index, contributor] : contributions) columns_[index].runs.push_back(contributor);
  for (TableColumn& column : columns_) sum_up(column, rows_);
  for (const auto& [key, series] : series_of(columns_)) {
    for (size_t row = 0; series.size() > 1 && row < rows_.size(); ++row) find_onsets(series, row);
  }
}

std::optional<size_t> Table::row_of(const ProbeId& probe) const {
  const auto found = row_indices_.find(probe);
  return found == row_indices_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace clq
