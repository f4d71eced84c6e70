#include "diff.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "case_results.hpp"

namespace clq {
namespace {

// What the runs of a cell come to together: every case that failed in any.
std::optional<Result> joint_result(const Cell& cell) {
  if (cell.results.empty()) return std::nullopt;
  Result joint = *cell.results.front();
  joint.workaround = cell.workaround();
  joint.flaky = cell.is_flaky();
  if (!cell.is_partial && joint.status == Status::pass && cell.results.size() > 1) joint.asked.clear();
  for (const Result* other : cell.results) keep_gravest(joint.cases, other->cases);
  return joint;
}

// A matrix's row, and its cell in one column.
struct Place {
  const Probe* probe = nullptr;
  const Cell* cell = nullptr;
};

Place place_of(const ProbeId& id, const Table& table, const TableColumn& column) {
  static const Cell not_run;
  const auto row = table.row_of(id);
  return row ? Place{table.rows()[*row], &column.cells[*row]} : Place{nullptr, &not_run};
}

void add_change(Place before, Place after, std::vector<CellChange>& changes) {
  const auto was = joint_result(*before.cell), now = joint_result(*after.cell);
  auto differences = compare({was ? &*was : nullptr, before.probe}, {now ? &*now : nullptr, after.probe});
  Change change = differences.empty() ? Change::changed : change_of(differences.front().shift);
  if (was && after.cell->is_partial && !before.cell->is_partial) {
    change = std::min(change, Change::no_longer_run);
  } else if (differences.empty() && before.cell->has_conflict() == after.cell->has_conflict()) {
    return;
  }
  changes.push_back(
      {change, after.probe ? after.probe : before.probe, before.cell, after.cell, std::move(differences)});
}

std::vector<CellChange> changes_in(const DevicePair& pair, const Table& before, const Table& after) {
  std::set<ProbeId> probes;
  for (const Table* table : {&before, &after}) {
    for (const Probe* probe : table->rows()) probes.insert(probe->id);
  }
  std::vector<CellChange> changes;
  for (const ProbeId& id : probes) {
    add_change(place_of(id, before, *pair.before), place_of(id, after, *pair.after), changes);
  }
  const auto order = [](const CellChange& cell) {
    const auto impact = cell.differences.empty() ? std::nullopt : cell.differences.front().impact;
    return std::tuple(cell.change, !impact, impact);
  };
  std::stable_sort(changes.begin(), changes.end(), [&](const auto& a, const auto& b) { return order(a) < order(b); });
  return changes;
}

// Of the old columns in a new one's lineage: the same model before another, then one that has no partner yet, then
// the nearest release.
const TableColumn* best_partner(const TableColumn& column, const Table& before,
                                const std::set<const TableColumn*>& taken) {
  const auto fitness = [&](const TableColumn& old) {
    return std::tuple(old.identity.model == column.identity.model, !taken.contains(&old));
  };
  const TableColumn* best = nullptr;
  for (const TableColumn& old : before.columns()) {
    if (!same_lineage(old, column)) continue;
    const bool is_as_fit = best && fitness(old) == fitness(*best);
    const bool is_nearer = is_as_fit && is_nearer_release(old.identity, best->identity, column.identity);
    if (!best || fitness(old) > fitness(*best) || is_nearer) best = &old;
  }
  return best;
}

// A partner for each new column, or null. The surest matches are made first, so that a looser one cannot take them.
std::vector<const TableColumn*> partners_of(const Table& before, const Table& after) {
  std::vector<const TableColumn*> partners(after.columns().size());
  std::set<const TableColumn*> taken;
  const auto match = [&](auto choose) {
    for (size_t i = 0; i < partners.size(); ++i) {
      if (!partners[i]) partners[i] = choose(after.columns()[i]);
      if (partners[i]) taken.insert(partners[i]);
    }
  };
  std::map<DeviceId, const TableColumn*> by_id;
  for (const TableColumn& old : before.columns()) by_id[old.device->id] = &old;
  match([&](const TableColumn& column) {
    const auto found = by_id.find(column.device->id);
    return found != by_id.end() && found->second->device->emulated == column.device->emulated ? found->second : nullptr;
  });
  match([&](const TableColumn& column) -> const TableColumn* {
    const auto found = std::find_if(before.columns().begin(), before.columns().end(), [&](const TableColumn& old) {
      return same_lineage(old, column) && old.identity.model == column.identity.model && old.driver == column.driver &&
             !taken.contains(&old);
    });
    return found == before.columns().end() ? nullptr : &*found;
  });
  match([&](const TableColumn& column) {
    const TableColumn* best = best_partner(column, before, taken);
    return best && best->identity.model == column.identity.model ? best : nullptr;
  });
  match([&](const TableColumn& column) { return best_partner(column, before, taken); });
  return partners;
}

std::vector<DriverError> newly_broken(const Matrix& before, const Matrix& after) {
  std::set<std::pair<std::string, std::string>> seen;  // By runner and driver.
  for (const Run& run : before.runs) {
    for (const DriverError& error : run.driver_errors) seen.emplace(run.label, error.driver);
  }
  std::vector<DriverError> broken;
  for (const Run& run : after.runs) {
    for (const DriverError& error : run.driver_errors) {
      if (seen.emplace(run.label, error.driver).second) broken.push_back(error);
    }
  }
  return broken;
}

}  // namespace

size_t Diff::count(Change change) const {
  size_t total = 0;
  for (const DevicePair& pair : pairs) {
    for (const CellChange& cell : pair.changes) total += cell.change == change;
  }
  return total;
}

bool Diff::has_lost_coverage() const {
  for (const DevicePair& pair : pairs) {
    for (const CellChange& cell : pair.changes) {
      const auto is_lost = [](const Difference& difference) { return difference.shift == Shift::lost; };
      if (std::any_of(cell.differences.begin(), cell.differences.end(), is_lost)) return true;
    }
  }
  return count(Change::no_longer_run) > 0 || !gone_devices.empty();
}

Diff diff(const Table& before, const Table& after) {
  Diff found{.broken_drivers = newly_broken(before.matrix(), after.matrix())};
  const auto partners = partners_of(before, after);
  for (size_t i = 0; i < partners.size(); ++i) {
    if (partners[i]) {
      DevicePair& pair = found.pairs.emplace_back(DevicePair{partners[i], &after.columns()[i]});
      pair.changes = changes_in(pair, before, after);
    } else {
      found.new_devices.push_back(&after.columns()[i]);
    }
  }
  const std::set<const TableColumn*> paired(partners.begin(), partners.end());
  for (const TableColumn& old : before.columns()) {
    if (!paired.contains(&old)) found.gone_devices.push_back(&old);
  }
  return found;
}

}  // namespace clq
