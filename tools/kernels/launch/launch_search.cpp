#include <algorithm>
#include <set>

#include "errors.hpp"
#include "files.hpp"
#include "launch_file.hpp"
#include "text.hpp"

namespace clq {

std::vector<LaunchFile> find_launch_files(const std::filesystem::path& file_or_folder) {
  namespace fs = std::filesystem;
  std::error_code error;
  if (!is_directory(file_or_folder, error)) return {{file_or_folder, file_or_folder.stem().string()}};
  std::vector<LaunchFile> files;
  std::set<fs::path> sources;
  for (fs::recursive_directory_iterator entry(file_or_folder, error); !error && entry != end(entry);
       entry.increment(error)) {
    const fs::path& path = entry->path();
    // Such as .git, and the "._" files that macOS puts into archives.
    if (path.filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
      continue;
    }
    if ((!is_program_test(path) && lower_case(path.extension().string()) != ".cl") || is_directory(path, error))
      continue;
    if (!is_plain_file(path)) throw InputError(one_line(path.string()) + " is not a file that can be read");
    files.push_back({path, path.lexically_relative(file_or_folder).replace_extension().generic_string()});
    if (is_program_test(path)) sources.insert(read_launch(path).source_file.lexically_normal());
  }
  if (error) throw InputError(one_line("cannot read all of " + file_or_folder.string() + ": " + error.message()));
  std::erase_if(files, [&](const LaunchFile& file) {
    return sources.contains(absolute(file.path).lexically_normal()) && read_launch(file.path).tests.empty();
  });
  if (files.empty()) throw InputError("there is no .cl or .program_test file in " + one_line(file_or_folder.string()));
  std::sort(files.begin(), files.end(), [](const auto& a, const auto& b) { return a.path < b.path; });
  return files;
}

}  // namespace clq
