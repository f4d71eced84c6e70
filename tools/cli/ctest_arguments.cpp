#include "arguments.hpp"
#include "ctest_steps.hpp"

namespace clq {

// The empty group hides these from --help: only the project's own CTest script calls them.
void add_ctest_commands(CLI::App& app, ExitCode& result) {
  static std::filesystem::path baselines;
  static CellName cell;
  auto* steps = app.add_subcommand("ctest")->group("")->require_subcommand(1);
  const auto add = [&](const std::string& name, const std::function<ExitCode()>& step) {
    return steps->add_subcommand(name)->callback([&result, step] { result = step(); });
  };
  add("discover", ctest::discover);
  add("choose", [] { return ctest::choose(cell.probe); })->add_option("PROBE", cell.probe.text)->required();
  add("begin", [] { return ctest::begin(baselines); })->add_option("BASELINES", baselines);
  add("drivers", ctest::judge_drivers);
  auto* judge = add("cell", [] { return ctest::judge_cell(cell); });
  judge->add_option("PROBE", cell.probe.text)->required();
  judge->add_option("DEVICE", cell.device)->required();
  add("finish", ctest::finish);
  add("summary", ctest::print_summary);
}

}  // namespace clq
