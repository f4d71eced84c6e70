#include "hooking.hpp"

#include <fstream>

#include "built_in_fixes.hpp"
#include "catalogue.hpp"
#include "environment.hpp"
#include "errors.hpp"
#include "installation.hpp"
#include "model_json.hpp"

namespace clq {

void add_hook_plan(Command& command, HookPlan plan, const std::filesystem::path& folder) {
  plan.built_in_fixes = built_in_fixes();
  const auto file = folder / "hooks.json";
  if (!(std::ofstream(file) << json_text(plan) << std::endl)) throw InputError("cannot write " + file.string());
  command.environment[plan_variable] = file.string();
}

void add_stand_in(Command& command) {
  // Under `exec`, a worker's loader is the stand-in already.
  const std::string real_loader =
      variable(loader_variable).empty() ? loader_file().string() : variable(loader_variable);
  const std::string stand_in = stand_in_folder().string();
  if (!exists(stand_in_folder() / "libOpenCL.so.1")) throw InputError("the hooks are missing from " + stand_in);
  if (stand_in.find_first_of(":;") != std::string::npos) {
    throw InputError("the hooks cannot be loaded from a path with a colon or a semicolon: " + stand_in);
  }
  auto& folders = command.environment["LD_LIBRARY_PATH"];
  const std::string others = folders.value_or(variable("LD_LIBRARY_PATH"));
  folders = others.empty() ? stand_in : stand_in + ":" + others;
  command.environment[loader_variable] = real_loader;
}

}  // namespace clq
