#pragma once

#include "table.hpp"

namespace clq {

// What page/details.js shows when a cell is opened: JSON that is safe inside a script element.
std::string page_data(const Table& table);

}  // namespace clq
