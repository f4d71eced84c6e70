#include <fmt/format.h>
#include <fmt/ranges.h>

#include "arguments.hpp"
#include "commands.hpp"

namespace clq {

CLI::Option* add_repeatable(CLI::App* command, const std::string& name, std::vector<std::string>& values,
                            const std::string& help) {
  return command->add_option(name, values, help)->allow_extra_args(false);
}

static Shard parse_shard(const std::string& text) {
  std::istringstream in(text);
  int number = 0, count = 0;
  char slash = 0;
  if (!(in >> number >> slash >> count) || slash != '/' || !in.eof() || number < 1 || number > count) {
    throw CLI::ValidationError(fmt::format("--shard takes I/N with I from 1 to N, not '{}'", text));
  }
  return {static_cast<size_t>(number), static_cast<size_t>(count)};
}

void add_shard(CLI::App* command, Shard& shard) {
  command
      ->add_option_function<std::string>(
          "--shard", [&shard](const std::string& text) { shard = parse_shard(text); },
          "Run only part I of N, counted from 1")
      ->type_name("I/N");
}

void add_drivers(CLI::App* command, std::vector<std::string>& drivers) {
  add_repeatable(command, "--driver", drivers,
                 "An .icd file, a folder of them or a library; replaces the system's list")
      ->type_name("D");
}

void add_kernels(CLI::App* command, std::vector<std::filesystem::path>& paths, const std::string& help) {
  const auto add = [&paths](const std::vector<std::string>& words) { paths.assign(words.begin(), words.end()); };
  command->add_option_function<std::vector<std::string>>("--kernels", add, help)
      ->allow_extra_args(false)
      ->type_name("PATH");
}

namespace {

void add_suites(CLI::App* command, std::vector<Suite>& suites) {
  const auto names = spellings(Suite{});
  const auto add = [&suites](const std::vector<std::string>& words) {
    for (const auto& word : words) suites.push_back(*parse_enum<Suite>(word));
  };
  command->add_option_function<std::vector<std::string>>("--suite", add, "Only this suite")
      ->allow_extra_args(false)
      ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
}

void add_devices(CLI::App& app, ExitCode& result) {
  static std::vector<std::string> drivers;
  static std::filesystem::path matrices;
  static ListFormat format = ListFormat::plain;
  auto* command = app.add_subcommand("devices", "List the devices, each driver in a process of its own");
  add_drivers(command, drivers);
  auto* json = command->add_flag_callback(
      "--json", [] { format = ListFormat::json; }, "Print an array of devices, as in matrix.json");
  auto* claims = command->add_flag_callback(
      "--claims", [] { format = ListFormat::markdown; }, "Print the extensions and features, each with its probes");
  claims->excludes(json);
  auto* recorded =
      command->add_option("--matrix", matrices, "The devices of a matrix or a folder of them, and not this machine's");
  recorded->type_name("PATH")->needs(claims)->excludes("--driver");
  command->callback([&result, recorded] {
    result = *recorded ? recorded_claims_command(matrices) : devices_command(drivers, format);
  });
}

void add_list(CLI::App& app, ExitCode& result) {
  static std::vector<Suite> suites;
  static ListFormat format = ListFormat::plain;
  static bool of_fixes = false;
  auto* command = app.add_subcommand("list", "List the probes; loads no driver");
  add_suites(command, suites);
  auto* json = command->add_flag_callback(
      "--json", [] { format = ListFormat::json; }, "Print an array of probes, as in matrix.json");
  command
      ->add_flag_callback(
          "--markdown", [] { format = ListFormat::markdown; }, "Print the manual's catalogue page")
      ->excludes(json);
  command->add_flag("--fixes", of_fixes, "List the fixes instead")->excludes("--suite", "--json", "--markdown");
  command->callback([&] { result = of_fixes ? list_fixes_command() : list_command(suites, format); });
}

void add_explain(CLI::App& app, ExitCode& result) {
  static ProbeId id;
  static bool as_program = false;
  auto* command = app.add_subcommand("explain", "Tell what a probe asks and why, with its workaround's code");
  command->add_option("PROBE", id.text, "A probe's id; or a built-in, a call or a fix, for the probes about it")
      ->required();
  command->add_flag("--program", as_program, "Print the probe as a standalone C++ program instead");
  command->callback([&] { result = explain_command(id, as_program); });
}

void add_run(CLI::App& app, ExitCode& result) {
  static RunOptions options;
  auto* command = app.add_subcommand("run", "Run the probes and write the matrix");
  add_suites(command, options.selection.suites);
  add_kernels(command, options.kernels, "Run the launches in this file or folder; alone, without --suite or --probe");
  add_repeatable(command, "--probe", options.selection.patterns, "Only probes whose id matches")->type_name("GLOB");
  add_repeatable(command, "--exclude", options.selection.excluded, "Not the probes whose id matches")
      ->type_name("GLOB");
  add_repeatable(command, "--case", options.selection.cases, "Only cases whose id matches")->type_name("GLOB");
  command->add_flag("--thorough", options.selection.thorough, "Run every width and size, and not a sample");
  add_drivers(command, options.drivers);
  add_repeatable(command, "--device", options.devices, "Only devices with this text in their id or names");
  add_repeatable(command, "--require", options.required,
                 "Exit with 3 unless a usable device is a gpu, a cpu, a gpu:TEXT or has this text");
  command
      ->add_option_function<std::string>(
          "--baseline", [](const std::string& path) { options.baseline = path; },
          "A baseline or a folder of them; exit with 1 on any difference")
      ->type_name("PATH");
  command->add_flag("--strict", options.strict, "Exit with 1 on any fail, crash, timeout, blocked or flaky finding");
  const auto impacts = spellings(Impact{});
  command
      ->add_option_function<std::string>(
          "--fail-on", [](const std::string& word) { options.fail_on = parse_enum<Impact>(word); },
          "Exit with 1 on findings of this impact or a graver one")
      ->check(CLI::IsMember(std::vector<std::string>(impacts.begin(), impacts.end())));
  command->add_flag("--isolate", options.method.isolate, "Give each probe a process of its own");
  command->add_flag("--risky", options.method.risky,
                    "Also run, on GPUs, probes that may hang one or exhaust its memory");
  command->add_flag("--large", options.method.large, "Measure speed at the large sizes");
  command
      ->add_option_function<double>(
          "--timeout", [](double seconds) { options.timeout = seconds; }, "The longest that any one call may take")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, 86400.0));
  command->add_option("--jobs", options.jobs, "Probes at a time; by default, two more than there are cores")
      ->check(CLI::Range(1, 1024));
  command->add_option("--repeat", options.method.repeat, "Run each probe alone this often, to hunt rare faults")
      ->check(CLI::Range(1, 100000));
  add_shard(command, options.selection.shard);
  command->add_option("--label", options.label, "The runner's name in the matrix");
  command->add_flag("--resume", options.resume, "Keep the cells of an interrupted run in the output folder");
  command->add_flag("--timing", options.timing, "Say where the time went; the parts add up under --jobs 1");
  command->add_option("--out", options.out, "The output folder; by default, clquirks-out")->type_name("DIR");
  command->callback([&] { result = run_command(options); });
}

void add_baseline(CLI::App& app, ExitCode& result) {
  static std::filesystem::path matrix, folder;
  auto* command = app.add_subcommand("baseline", "Write or update one baseline for each driver of a matrix");
  command->add_option("MATRIX", matrix, "A matrix.json, or its folder")->required();
  command->add_option("--out", folder, "The folder of baselines")->type_name("DIR")->required();
  command->callback([&] { result = baseline_command(matrix, folder); });
}

}  // namespace

void disown_outputs_of_refused_run(const CLI::App& app) {
  const CLI::App* run = app.get_subcommand("run");
  if (!run->parsed()) return;
  const auto& named = run->get_option("--out")->results();
  disown_outputs(named.empty() ? RunOptions().out : std::filesystem::path(named.back()));
}

void add_running_commands(CLI::App& app, ExitCode& result) {
  for (const auto add : {add_devices, add_list, add_explain, add_run, add_baseline}) add(app, result);
}

}  // namespace clq
