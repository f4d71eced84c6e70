// The files that a run or a merge leaves.
#pragma once

#include <filesystem>

#include "table.hpp"

namespace clq {

// Replaces matrix.json, matrix.md, matrix.html and junit.xml in the folder: all of them or none. Throws InputError.
void write_outputs(const Table& table, const std::filesystem::path& folder);

// The same for what one run found, which may be a single shard.
void write_outputs(const Matrix& matrix, const std::filesystem::path& folder);

// What GitHub takes in an issue. It counts characters, and a text has no more of those than bytes.
inline constexpr size_t max_markdown_bytes = 65'536;

std::string matrix_markdown(const Table& table);
std::string matrix_html(const Table& table);
std::string junit_xml(const Table& table);

// Adds .previous to the names of a folder's four files, so that they cannot stand for a run that dies. They go once a
// complete matrix is written there.
void set_outputs_aside(const std::filesystem::path& folder);

}  // namespace clq
