#include "attached_launch.hpp"

#include "files.hpp"
#include "includes.hpp"
#include "launch_file.hpp"

namespace clq {

std::string launch_to_attach(const std::string& file, const std::optional<CaseId>& only) {
  Launch launch = read_launch(file);
  if (only) std::erase_if(launch.tests, [&](const LaunchTest& test) { return test.id != only; });
  launch.source = with_includes_inlined(launch);
  launch.options = without_include_folders(launch.options);
  return launch_text(launch);
}

std::string launch_to_record(const std::string& file, const std::filesystem::path& folder) {
  if (read_launch(file).source.find("include") == std::string::npos) return file;
  const FileContents copy{folder / "launch.cl", launch_to_attach(file, std::nullopt)};
  if (copy.contents.size() > max_launch_file_bytes) return file;
  replace_files({copy});
  return copy.path;
}

}  // namespace clq
