#include "diff.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace clq {
namespace {

bool has_verdict(const Cell& cell) { return cell.has_finding() || cell.status() == Status::pass; }

std::optional<Change> change_of_finding(const Result& before, const Result& after) {
  if (fails_strict(after) && !fails_strict(before)) return Change::regressed;
  return before.status == after.status ? std::nullopt : std::optional(Change::changed);
}

std::optional<Change> change_between(const Cell& before, const Cell& after) {
  if (before.status() == Status::pass && (after.has_finding() || after.status() == Status::blocked)) {
    return Change::regressed;
  }
  // A run that lacks this row met no such fault.
  if (!has_verdict(before) && after.has_finding() && !after.results.front()->sequence.empty()) return Change::regressed;
  if (has_verdict(before) != has_verdict(after)) return has_verdict(after) ? Change::newly_run : Change::no_longer_run;
  if (before.has_finding() && after.has_finding()) {
    // Applications depend on the workaround, so losing it breaks them as a new finding would.
    if (before.workaround() == WorkaroundResult::works && after.workaround() == WorkaroundResult::fails) {
      return Change::regressed;
    }
    if (const auto change = change_of_finding(*before.results.front(), *after.results.front())) return change;
  } else if (before.has_finding()) {
    // A fault that comes and goes is not shown to be fixed by one pass.
    return before.is_flaky() || after.is_flaky() ? Change::changed : Change::fixed;
  }
  const auto state = [](const Cell& cell) {
    return std::tuple(cell.status(), cell.workaround(), cell.is_flaky(), cell.has_conflict());
  };
  return state(before) == state(after) ? std::nullopt : std::optional(Change::changed);
}

std::vector<CellChange> changes_in(const DevicePair& pair, const Table& before, const Table& after) {
  static const Cell not_run;
  std::vector<CellChange> changes;
  const auto compare = [&](const Probe* probe, const Cell& old_cell, const Cell& new_cell) {
    if (const auto change = change_between(old_cell, new_cell))
      changes.push_back({*change, probe, &old_cell, &new_cell});
  };
  for (size_t row = 0; row < after.rows().size(); ++row) {
    const auto old_row = before.row_of(after.rows()[row]->id);
    compare(after.rows()[row], old_row ? pair.before->cells[*old_row] : not_run, pair.after->cells[row]);
  }
  for (size_t row = 0; row < before.rows().size(); ++row) {
    if (!after.row_of(before.rows()[row]->id)) compare(before.rows()[row], pair.before->cells[row], not_run);
  }
  std::sort(changes.begin(), changes.end(), [](const CellChange& a, const CellChange& b) {
    return std::tie(a.change, a.probe->id) < std::tie(b.change, b.probe->id);
  });
  return changes;
}

// Of the old columns in a new one's lineage: the same model before another, then one that has no partner yet, then
// the nearest release at or before the new one, else the nearest after it.
const TableColumn* best_partner(const TableColumn& column, const Table& before,
                                const std::set<const TableColumn*>& taken) {
  const auto fitness = [&](const TableColumn& old) {
    return std::tuple(old.identity.model == column.identity.model, !taken.contains(&old),
                      release_order(old) <= release_order(column));
  };
  const TableColumn* best = nullptr;
  for (const TableColumn& old : before.columns()) {
    if (!same_lineage(old, column)) continue;
    // Columns are in order of release, so a later one is nearer until it passes the new one's.
    const bool nearer =
        best && release_order(*best) < release_order(old) && release_order(old) <= release_order(column);
    if (!best || fitness(old) > fitness(*best) || (fitness(old) == fitness(*best) && nearer)) best = &old;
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
