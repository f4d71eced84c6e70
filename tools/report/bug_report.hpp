// report.md: one finding, with what its driver's vendor needs in order to act.
#pragma once

#include "table.hpp"

namespace clq {

struct Finding {
  size_t row = 0;
  const TableColumn* column = nullptr;
};

// The one finding that the probe has among the devices that match the text. Throws InputError, naming the choices,
// if there is none or more than one.
Finding choose_finding(const Table& table, const ProbeId& probe, const std::string& device_text);

std::string bug_report(const Table& table, const Finding& finding);

}  // namespace clq
