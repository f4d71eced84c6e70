// Which findings of a matrix to report, and which case of each. Errors are InputError, and name the choices.
#pragma once

#include "table.hpp"

namespace clq {

struct Finding {
  size_t row = 0;
  const TableColumn* column = nullptr;

  const Cell& cell() const { return column->cells[row]; }
  const Result& gravest() const { return *cell().results.front(); }
};

// The one finding that the probe has among the devices that match the text.
Finding choose_finding(const Table& table, const ProbeId& probe, const std::string& device_text);

// All those of the one device that matches the text and has any, gravest first.
std::vector<Finding> findings_of_device(const Table& table, const std::string& device_text);

// The case as the gravest run that saw it fail has it. Null if none did.
const CaseResult* failure_of(const CaseId& id, const Cell& cell);

// The case that is `wanted`, or else the gravest. It is always one that `probe`, this release's own, has.
std::optional<CaseId> choose_case(const Finding& finding, const Probe& probe, const std::optional<CaseId>& wanted);

// For a result from before there were cases: the one case that its detail names, if there is just one.
std::optional<CaseId> case_named_in(const std::string& detail, const Probe& probe);

}  // namespace clq
