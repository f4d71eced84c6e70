#include "matrix_set.hpp"

#include <algorithm>
#include <map>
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
  std::vector<std::string> texts(files.size());
  for_each_index(files.size(), available_cores(), [&](size_t i) { texts[i] = read_file(files[i], max_matrix_bytes); });

  // Of each file, the first that has the same probes.
  std::vector<size_t> firsts(files.size());
  std::map<std::string_view, size_t> seen;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string_view probes = records_of(texts[i], "probes");
    firsts[i] = probes.empty() ? i : seen.try_emplace(probes, i).first->second;
  }

  std::set<Family> families;
  for (const Device& device : asked) families.insert(identify(device).family);
  const auto is_related = [&](const Device& device) { return families.contains(identify(device).family); };

  std::vector<Matrix> matrices(files.size());
  const auto parse = [&](size_t i) {
    const std::string name = files[i].string();
    const bool shares = firsts[i] != i;
    const std::string text = shares ? without_records(std::move(texts[i]), "probes") : std::move(texts[i]);
    if (!asked.empty()) {
      matrices[i] = parse_matrix(without_records(text, "results"), name);
      if (std::ranges::none_of(matrices[i].devices, is_related)) return;
    }
    matrices[i] = shares ? parse_matrix(text, name, matrices[firsts[i]].probes) : parse_matrix(text, name);
  };
  for (const bool of_firsts : {true, false}) {
    for_each_index(files.size(), available_cores(), [&](size_t i) {
      if ((firsts[i] == i) == of_firsts) parse(i);
    });
  }
  tell_devices_apart(matrices);
  return matrices;
}

}  // namespace clq
