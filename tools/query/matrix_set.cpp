#include "matrix_set.hpp"

#include <algorithm>

#include "errors.hpp"
#include "files.hpp"
#include "matrix_file.hpp"
#include "parallel.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> matrix_files(const std::vector<fs::path>& paths) {
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    std::error_code left_to_the_reader;
    if (!fs::is_directory(path, left_to_the_reader)) {
      files.push_back(path);
    } else if (fs::exists(path / "matrix.json", left_to_the_reader)) {
      files.push_back(path / "matrix.json");
    } else {
      const auto found = files_in(path, ".json");
      if (found.empty()) throw InputError(one_line(path.string() + " holds no matrix"));
      files.insert(files.end(), found.begin(), found.end());
    }
  }
  return files;
}

// The records of the probes, if the text is laid out as `matrix_json` does it. Otherwise empty.
std::string_view probe_records(std::string_view text) {
  constexpr std::string_view opening = "\n\"probes\": [\n";
  const size_t start = text.find(opening), end = text.find("\n],\n\"devices\"", start);
  return end == text.npos || end < start + opening.size() ? "" : text.substr(0, end).substr(start + opening.size());
}

}  // namespace

// Parsing is nearly all of a query's time, and most of each file is the probes' descriptions. Matrices of one release
// share those byte for byte, so only the first file's are parsed.
std::vector<Matrix> read_matrices(const std::vector<fs::path>& paths) {
  const auto files = matrix_files(paths);
  std::vector<Matrix> matrices(files.size());
  if (files.empty()) return matrices;
  const std::string first = read_file(files[0], max_matrix_bytes);
  matrices[0] = parse_matrix(first, files[0].string());
  const std::string_view shared = probe_records(first);

  const auto read = [&](const fs::path& file) {
    std::string text = read_file(file, max_matrix_bytes);
    const std::string_view own = probe_records(text);
    if (own.empty() || own != shared) return parse_matrix(text, file.string());
    // The line ends stay, so that an error names the right line.
    text.replace(own.data() - text.data(), own.size(), std::count(own.begin(), own.end(), '\n'), '\n');
    return parse_matrix(text, file.string(), matrices[0].probes);
  };
  for_each_index(files.size() - 1, available_cores(), [&](size_t i) { matrices[i + 1] = read(files[i + 1]); });
  return matrices;
}

}  // namespace clq
