#include "arguments.hpp"
#include "ctest_steps.hpp"

namespace clq {

// The empty group hides these from --help: only the project's own CTest script calls them.
void add_ctest_commands(CLI::App& app, ExitCode& result) {
  static std::filesystem::path baselines;
  static Batch batch;
  static ProbeId probe;
  auto* steps = app.add_subcommand("ctest")->group("")->require_subcommand(1);
  const auto add = [&](const std::string& name, const std::function<ExitCode()>& step) {
    return steps->add_subcommand(name)->callback([&result, step] { result = step(); });
  };
  const auto on_batch = [](CLI::App* step) {
    const auto names = spellings(Suite{});
    step->add_option_function<std::string>("SUITE", [](const auto& name) { batch.suite = *parse_enum<Suite>(name); })
        ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
    step->add_option("DEVICE", batch.device.text)->required();
    return step;
  };
  add("discover", ctest::discover);
  add("begin", [] { return ctest::begin(baselines); })->add_option("BASELINES", baselines);
  add("drivers", ctest::judge_drivers);
  add("reference", ctest::make_reference);
  on_batch(add("suite", [] { return ctest::run_batch(batch); }));
  on_batch(add("cell", [] { return ctest::judge_cell(batch, probe); }))->add_option("PROBE", probe.text)->required();
  add("finish", ctest::finish);
  add("summary", ctest::print_summary);
}

}  // namespace clq
