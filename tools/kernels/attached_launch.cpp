#include "attached_launch.hpp"

#include "includes.hpp"
#include "launch_file.hpp"

namespace clq {

std::string launch_to_attach(const std::string& file, const std::optional<CaseId>& only) {
  Launch launch = read_launch(file);
  if (only) std::erase_if(launch.tests, [&](const LaunchTest& test) { return test.id != only; });
  launch.source = with_includes_inlined(launch);
  return launch_text(launch);
}

}  // namespace clq
