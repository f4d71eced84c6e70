#include "matrix_set.hpp"

#include <algorithm>
#include <set>

#include "driver_identity.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "matrix_file.hpp"
#include "merge.hpp"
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

// The records of one list, if the text has a line for each, as `matrix_json` writes it. Otherwise empty.
std::string_view records_of(std::string_view text, const std::string& list) {
  const std::string opening = "\n\"" + list + "\": [";
  if (text.find(opening) == text.npos) return "";
  text.remove_prefix(text.find(opening) + opening.size());
  size_t end = 0;
  while (end != text.npos && text.substr(end).starts_with("\n{\"")) end = text.find('\n', end + 1);
  return end != text.npos && text.substr(end).starts_with("\n]") ? text.substr(0, end) : "";
}

// The line ends stay, so that an error names the right line.
std::string without_records(std::string text, const std::string& list) {
  const std::string_view records = records_of(text, list);
  if (records.empty()) return text;
  text.replace(records.data() - text.data(), records.size(), std::count(records.begin(), records.end(), '\n'), '\n');
  return text;
}

}  // namespace

// Parsing is nearly all of a query's time. So the probes, which matrices of one release share byte for byte, are
// parsed once, and results only where they can be evidence.
std::vector<Matrix> read_matrices(const std::vector<fs::path>& paths, const std::vector<Device>& asked) {
  const auto files = matrix_files(paths);
  if (files.empty()) return {};
  const std::string first = read_file(files[0], max_matrix_bytes);
  const std::string_view shared = records_of(first, "probes");
  const auto shared_probes =
      shared.empty() ? std::vector<Probe>() : parse_matrix(without_records(first, "results"), files[0].string()).probes;

  std::set<Family> families;
  for (const Device& device : asked) families.insert(identify(device).family);
  const auto is_related = [&](const Device& device) { return families.contains(identify(device).family); };

  std::vector<Matrix> matrices(files.size());
  for_each_index(files.size(), available_cores(), [&](size_t i) {
    std::string text = i == 0 ? first : read_file(files[i], max_matrix_bytes);
    const bool shares = !shared.empty() && records_of(text, "probes") == shared;
    if (shares) text = without_records(std::move(text), "probes");
    if (shares && !asked.empty()) {
      matrices[i] = parse_matrix(without_records(text, "results"), files[i].string(), shared_probes);
      if (std::none_of(matrices[i].devices.begin(), matrices[i].devices.end(), is_related)) return;
    }
    matrices[i] = shares ? parse_matrix(text, files[i].string(), shared_probes) : parse_matrix(text, files[i].string());
  });
  tell_devices_apart(matrices);
  return matrices;
}

}  // namespace clq
