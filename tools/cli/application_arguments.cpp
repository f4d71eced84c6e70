#include <random>

#include "application_commands.hpp"
#include "arguments.hpp"
#include "parallel.hpp"
#include "reduction.hpp"

namespace clq {
namespace {

// An unset shell variable would otherwise choose the default, and answer for something else than was meant.
const CLI::Validator not_empty([](const std::string& path) { return path.empty() ? "the path is empty" : ""; }, "");

void add_data(CLI::App* command, DataChoice& data) {
  command->add_option("--matrix", data.matrices, "A matrix or a folder of them; replaces the installed ones")
      ->allow_extra_args(false)
      ->check(not_empty)
      ->type_name("MATRIX");
  command->add_flag("--with-installed", data.with_installed, "Use the installed matrices as well");
}

void add_device_choice(CLI::App* command, DeviceChoice& devices) {
  add_drivers(command, devices.drivers);
  add_repeatable(command, "--device", devices.texts, "Only devices with this text in their id or names");
}

void add_query(CLI::App& app, ExitCode& result) {
  static QueryOptions options;
  static std::string unknown = "nearest";
  auto* command = app.add_subcommand("query", "Tell which probes affect a device, with the evidence and workarounds");
  add_data(command, options.data);
  add_device_choice(command, options.devices);
  auto* local = command->add_flag("--local", options.local, "This machine's devices, and not the columns of --matrix");
  command->add_option("--clinfo", options.dump, "The devices of a pasted dump; - is standard input")
      ->type_name("FILE")
      ->check(not_empty)
      ->excludes(local)
      ->excludes("--driver");
  add_repeatable(command, "--probe", options.patterns, "Only probes whose id matches")->type_name("GLOB");
  command->add_option("--uses", options.sources, "Only the findings that these kernels and host sources can meet")
      ->type_name("FILE")
      ->check(not_empty);
  command->add_flag("--all", options.all, "List every probe, with its evidence");
  auto* json = command->add_flag_callback(
      "--json", [] { options.format = QueryFormat::json; }, "Print JSON");
  auto* defines = command->add_flag_callback(
      "--defines", [] { options.format = QueryFormat::defines; },
      "Print a line of clBuildProgram options for each device");
  defines->excludes(json);
  command
      ->add_option("--unknown", unknown,
                   "Workarounds for what was not measured; by default, as the nearest release needs")
      ->check(CLI::IsMember({"nearest", "on", "off"}));
  command->callback([&] {
    options.if_unknown = *parse_enum<IfUnknown>(unknown);
    result = query_command(options);
  });
}

void add_export(CLI::App& app, ExitCode& result) {
  static ExportOptions options;
  auto* command = app.add_subcommand("export", "Write a C header that answers as query does, or the fixes for kernels");
  add_data(command, options.data);
  command->add_option("--header", options.header, "The C header to write")->type_name("FILE")->check(not_empty);
  command->add_option("--kernel-header", options.kernel_header, "The OpenCL C header to write")
      ->type_name("FILE")
      ->check(not_empty);
  command->callback([&] { result = export_command(options); });
}

void add_exec(CLI::App& app, ExitCode&) {
  constexpr std::int64_t tebibyte_in_mebibytes = 1 << 20;
  static ExecOptions options;
  auto* command = app.add_subcommand("exec", "Run a program as it is, with the fixes that its device needs");
  command->positionals_at_end();
  command->add_option("PROGRAM", options.command, "After --, the program and its arguments")->required();
  auto* fixes = add_repeatable(command, "--fix", options.fixes, "Use these fixes on every device, and no others")
                    ->type_name("GLOB");
  command->add_flag("--no-fixes", options.no_fixes, "Only watch, or capture")->excludes(fixes);
  auto* capture =
      command->add_option("--capture", options.capture, "Write each distinct launch there, as a launch file")
          ->type_name("DIR")
          ->check(not_empty);
  command->add_option("--capture-limit", options.capture_mebibytes, "The most that those may take; by default, 256")
      ->type_name("MIB")
      ->check(CLI::Range(std::int64_t{1}, tebibyte_in_mebibytes))
      ->needs(capture);
  command->callback([] { exec_command(options); });
}

void add_check(CLI::App& app, ExitCode& result) {
  static CheckOptions options{.jobs = available_cores()};
  auto* command = app.add_subcommand("check", "Build your own kernels on every driver, and run their tests");
  command->add_option("KERNEL", options.kernels, "OpenCL C files, or folders of them")->check(not_empty)->required();
  command->add_option("--options", options.options, "For clBuildProgram, after a file's own build_options");
  add_device_choice(command, options.devices);
  command->add_option("--timeout", options.timeout, "The longest that a build or launch may take; by default, 60")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, long_allowance));
  command
      ->add_option("--oclgrind-seconds", options.oclgrind_seconds,
                   "Oclgrind's time for a file; by default, 30; 0 leaves it out")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, 3600.0));
  add_data(command, options.data);
  command->add_option("--jobs", options.jobs, "Builds at a time; by default, one a core")->check(CLI::Range(1, 1024));
  command->add_flag("--reduce", options.reduce, "Shrink the kernel with C-Vise, keeping the worst failure");
  command->add_flag("--json", options.as_json, "Print JSON");
  command->add_option("--out", options.out, "The folder for check.json, and for what --reduce writes")
      ->type_name("DIR");
  command
      ->add_flag("--write-tests", options.write_tests,
                 "Write a starting NAME.test.cl beside each kernel that has no test")
      ->excludes("--reduce", "--json", "--out");
  command->callback([&] { result = check_command(options); });
}

void add_fuzz(CLI::App& app, ExitCode& result) {
  // A JSON reader may keep no more of a number than a double does.
  constexpr std::int64_t greatest_seed = std::int64_t{1} << 52;
  constexpr double longest = 30 * 24 * 3600;
  static FuzzOptions options{.plan = {.jobs = available_cores()}};
  CampaignPlan& plan = options.plan;
  auto* command = app.add_subcommand("fuzz", "Run generated kernels on every device, and reduce those that fail");
  add_device_choice(command, options.devices);
  auto* seconds = command->add_option("--seconds", plan.seconds, "Begin no kernel after this long; by default, 60");
  seconds->type_name("N")->check(CLI::Range(0.1, longest));
  auto* count =
      command->add_option("--count", plan.count, "Run this many seeds instead, on each device and over all shards")
          ->type_name("N")
          ->check(CLI::Range(std::int64_t{1}, greatest_seed))
          ->excludes(seconds);
  auto* seed = command->add_option("--seed", plan.first_seed, "The first seed; by default, a random one");
  seed->type_name("S")->check(CLI::Range(std::int64_t{0}, greatest_seed));
  add_shard(command, plan.shard);
  command->add_option("--reduce-seconds", options.reduction_seconds, "For reducing one finding; by default, 120")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.0, longest));
  command
      ->add_option("--timeout", options.timeout, "The longest that a build or launch may take at first; by default, 10")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.1, long_allowance));
  command->add_flag("--generate-only", options.only_generates, "Write each seed's launch, and run nothing")
      ->needs(count)
      ->excludes("--driver", "--device");
  command->add_flag("--risky", options.risky, "On a GPU too, run and reduce kernels that may hang it");
  add_data(command, options.data);
  command->add_option("--jobs", plan.jobs, "Kernels at a time; by default, one a core")->check(CLI::Range(1, 1024));
  command->add_flag("--json", options.as_json, "Print JSON");
  command->add_option("--out", options.out, "The folder for the findings; by default, clquirks-fuzz")
      ->type_name("DIR")
      ->check(not_empty);
  command->callback([&result, seed] {
    if (seed->count() == 0) options.plan.first_seed = std::random_device()();
    result = fuzz_command(options);
  });
}

void add_judge(CLI::App& app, ExitCode& result) {
  static std::filesystem::path plan;
  static std::filesystem::path working_folder;
  auto* command = app.add_subcommand(judge_command)->group("");
  command->add_option("PLAN", plan)->required();
  command->add_option("FOLDER", working_folder)->required();
  command->callback([&] { result = judge_candidate(plan, working_folder) ? ExitCode::done : ExitCode::red; });
}

}  // namespace

void add_application_commands(CLI::App& app, ExitCode& result) {
  for (const auto add : {add_query, add_export, add_exec, add_check, add_fuzz, add_judge}) add(app, result);
}

}  // namespace clq
