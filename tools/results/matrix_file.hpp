// Reads and writes matrix.json.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "model.hpp"

namespace clq {

inline constexpr size_t max_matrix_bytes = size_t{256} << 20;
inline constexpr size_t max_matrix_values = 10'000'000;
inline constexpr size_t max_matrix_depth = 32;
inline constexpr size_t max_matrix_cells = 1'000'000;
inline constexpr size_t max_matrix_devices = 10'000;
inline constexpr size_t max_id_bytes = 512;

// Says how the matrix is too large to lay out, if it is. A small file can describe a vast, empty table.
std::optional<std::string> excess_of_cells(const Matrix& matrix);

// Reads a file, or the matrix.json in a folder. Throws InputError, with the file and the cause.
// In the matrix, ids are unique, and every result and figure refers to records that are there.
Matrix read_matrix(const std::filesystem::path& path);

// The same for text in memory. `name` stands for the file in errors, and `cut_probes` for a list of probes that
// the caller has cut out of the text because it was parsed before.
Matrix parse_matrix(std::string_view text, const std::string& name, const std::vector<Probe>& cut_probes = {});

// One record a line, which keeps recorded matrices small and their diffs readable.
std::string matrix_json(const Matrix& matrix);

}  // namespace clq
