#include "attached_launch.hpp"

#include "files.hpp"
#include "includes.hpp"
#include "launch_file.hpp"

namespace clq {
namespace {

std::string standing_alone(Launch launch) {
  launch.source = with_includes_inlined(launch);
  launch.options = without_include_folders(launch.options);
  return launch_text(launch);
}

}  // namespace

std::string launch_to_attach(const std::string& file, const std::optional<CaseId>& only) {
  Launch launch = read_launch(file);
  if (only) std::erase_if(launch.tests, [&](const LaunchTest& test) { return test.id != only; });
  return standing_alone(std::move(launch));
}

std::string launch_to_record(const std::string& file, const std::filesystem::path& folder) {
  Launch launch = read_launch(file);
  if (launch.source.find("include") == std::string::npos) return file;
  const FileContents copy{folder / "launch.cl", standing_alone(std::move(launch))};
  if (copy.contents.size() > max_launch_file_bytes) return file;
  replace_files({copy});
  return copy.path.string();
}

}  // namespace clq
