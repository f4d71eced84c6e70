// What changed between two matrices, device by device.
#pragma once

#include "table.hpp"

namespace clq {

struct CellChange {
  Change change = Change::changed;
  const Probe* probe = nullptr;
  const Cell* before = nullptr;  // Never null: a probe that one matrix lacks has an empty cell.
  const Cell* after = nullptr;
  std::vector<Difference> differences;  // The first decides `change`.
};

struct DevicePair {
  const TableColumn* before = nullptr;
  const TableColumn* after = nullptr;
  std::vector<CellChange> changes;  // By kind of change, then by impact and probe.
};

// Points into both tables.
struct Diff {
  std::vector<DevicePair> pairs;
  std::vector<const TableColumn*> gone_devices;
  std::vector<const TableColumn*> new_devices;
  std::vector<DriverError> broken_drivers;  // Those that fail to list their devices in the new matrix alone.

  size_t count(Change change) const;
  bool has_regression() const { return count(Change::regressed) > 0 || !broken_drivers.empty(); }
  bool has_lost_coverage() const;
};

Diff diff(const Table& before, const Table& after);

}  // namespace clq
