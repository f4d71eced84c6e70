// A matrix as its readers see it: a row for each probe, a column for each device, and what each cell comes to.
#pragma once

#include <array>
#include <span>
#include <tuple>

#include "compare.hpp"
#include "driver_identity.hpp"

namespace clq {

struct TableColumn;

// Where a finding lies among the releases of its driver. All null unless the probe gave a verdict on two of them.
struct Onset {
  const TableColumn* last_good = nullptr;  // Null if every earlier release has the finding.
  const TableColumn* first_bad = nullptr;
  const TableColumn* fixed_in = nullptr;
};

// What every run found for one probe on one device.
struct Cell {
  std::vector<const Result*> results;  // The gravest first. Empty if the probe was not run there.
  Onset onset;
  bool is_partial = false;  // No run had all its default cases.

  std::optional<Status> status() const;
  std::optional<Impact> impact() const;
  bool has_finding() const;
  bool has_conflict() const;  // Runs disagree on the status, or on whether the workaround works.
  bool is_flaky() const;
  bool is_inherited() const;
  bool is_clean_pass() const;
  bool differs_from_baseline() const;
  std::optional<WorkaroundResult> workaround() const;  // It works only if it never failed.
};

struct Tally {
  std::array<size_t, spellings(Status{}).size()> by_status{};
  size_t not_run = 0;
  size_t findings = 0;
  std::array<size_t, spellings(Impact{}).size()> by_impact{};
  size_t fixed = 0;
  size_t inherited = 0;
  size_t conflicts = 0;
  size_t baseline_differences = 0;

  size_t count(Status status) const { return by_status.at(static_cast<size_t>(status)); }
  size_t verdicts() const { return findings + count(Status::pass); }
};

struct TableColumn {
  const Device* device = nullptr;
  DriverIdentity identity;
  std::string driver;       // "PoCL 3.1", or "PoCL 3.1 (emulated)".
  std::string model;        // What tells this column from others of that driver.
  std::string label;        // The driver, with the model if it has several columns. No two are alike.
  std::vector<Cell> cells;  // One for each row.
  Tally tally;
  std::vector<size_t> finding_rows;  // Differences from a baseline first, and then by impact.
  std::vector<const Run*> runs;      // Those that have a result here.

  bool has_incomplete_run() const;
};

// One kind of device under one driver, whatever its release. A CPU driver is the same on any CPU, and an emulated
// column is never a real one's kin.
using Lineage = std::tuple<bool, std::string_view, std::string_view>;
Lineage lineage_of(const TableColumn& column);
inline bool same_lineage(const TableColumn& a, const TableColumn& b) { return lineage_of(a) == lineage_of(b); }

// Sorts the releases of one driver, the oldest first.
inline auto release_order(const TableColumn& column) {
  const DriverVersion& version = column.identity.version;
  return std::tuple<int, const std::vector<std::uint64_t>&, bool>(version.series, version.numbers, !version.preview);
}

// Whether a matrix ought to hold every shard. A shard's own output is complete with one.
enum class Extent { whole, as_chosen };

// Points into the matrix, which must outlive it.
class Table {
 public:
  // Throws InputError past the limit of cells.
  explicit Table(const Matrix& matrix, Extent extent = Extent::whole);
  explicit Table(Matrix&&, Extent = Extent::whole) = delete;
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;

  const Matrix& matrix() const { return matrix_; }
  Extent extent() const { return extent_; }
  std::span<const Probe* const> rows() const { return rows_; }  // By suite and id.
  std::span<const TableColumn> columns() const {
    return columns_;
  }  // By vendor, driver and release; emulated ones last.

  std::optional<size_t> row_of(const ProbeId& probe) const;
  const TableColumn& column_of(const DeviceId& device) const { return columns_[column_indices_.at(device)]; }
  const Run& run(const RunId& id) const { return *runs_.at(id); }

 private:
  const Matrix& matrix_;
  Extent extent_;
  std::vector<const Probe*> rows_;
  std::vector<TableColumn> columns_;
  std::map<ProbeId, size_t> row_indices_;
  std::map<DeviceId, size_t> column_indices_;
  std::map<RunId, const Run*> runs_;
};

}  // namespace clq
