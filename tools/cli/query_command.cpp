// The commands that answer from matrices: query and export.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "answers_output.hpp"
#include "application_commands.hpp"
#include "application_words.hpp"
#include "built_in_fixes.hpp"
#include "catalogue.hpp"
#include "clinfo.hpp"
#include "driver_identity.hpp"
#include "files.hpp"
#include "glob.hpp"
#include "header.hpp"
#include "installation.hpp"
#include "matrix_set.hpp"
#include "survey.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

void print_note(const std::string& note) { fmt::print(stderr, "clquirks: {}\n", one_line(note)); }

std::vector<Device> dumped_devices(const fs::path& file) {
  const bool piped = file == "-";
  Dump dump = piped ? parse_dump(read_standard_input(max_dump_bytes), "the input")
                    : parse_dump(read_file(file, max_dump_bytes), file.string());
  for (const auto& note : dump.notes) print_note(note);
  std::map<std::string, int> seen;
  for (Device& device : dump.devices) {
    const DriverIdentity identity = identify(device);
    const std::string id = slug(fmt::format("{} {} {}", identity.family.text, identity.version.text, identity.model));
    device.id = {++seen[id] == 1 ? id : fmt::format("{}-{}", id, seen[id])};
    if (is_cpu(device)) device.instruction_set = "unknown";
    if (!info_of<bool>(device, "CL_DEVICE_ENDIAN_LITTLE").value_or(true)) {
      print_note(device.name + " says that it is big-endian, which few devices are; run limits.byte-order on it");
    }
  }
  return dump.devices;
}

std::vector<Device> local_devices(const std::vector<std::string>& drivers) {
  const Scratch scratch;
  const Inventory inventory = list_drivers(find_drivers(drivers), {scratch});
  print_driver_trouble(inventory);
  return inventory.devices();
}

std::vector<Device> column_devices(const Knowledge& knowledge) {
  std::vector<Device> devices;
  std::set<DeviceId> seen;
  for (const Matrix& matrix : knowledge.matrices()) {
    std::copy_if(matrix.devices.begin(), matrix.devices.end(), std::back_inserter(devices),
                 [&](const Device& device) { return seen.insert(device.id).second; });
  }
  return devices;
}

std::vector<Device> chosen_devices(const QueryOptions& options, const Knowledge& knowledge,
                                   const std::vector<Device>& dumped) {
  const auto& [drivers, texts] = options.devices;
  const auto matching = [&](std::vector<Device> devices) {
    std::erase_if(devices, [&](const Device& device) { return !options.devices.includes(device); });
    return devices;
  };
  if (!dumped.empty()) return matching(dumped);
  if (options.local || !drivers.empty()) return matching(local_devices(drivers));

  const bool columns_first = !options.data.matrices.empty();
  auto devices = matching(columns_first ? column_devices(knowledge) : local_devices({}));
  if (!devices.empty() || texts.empty()) return devices;
  return matching(columns_first ? local_devices({}) : column_devices(knowledge));
}

std::set<const Probe*> chosen_probes(const Knowledge& knowledge, const std::vector<std::string>& patterns) {
  const auto& all = knowledge.probes();
  if (patterns.empty()) return {all.begin(), all.end()};
  std::set<const Probe*> chosen;
  for (const auto& pattern : patterns) {
    const auto fits = [&](const Probe* probe) { return matches_glob(pattern, probe->id.text); };
    if (std::none_of(all.begin(), all.end(), fits)) {
      throw InputError(fmt::format("no probe matches '{}'; `clquirks list` shows them all", pattern));
    }
    std::copy_if(all.begin(), all.end(), std::inserter(chosen, chosen.end()), fits);
  }
  return chosen;
}

// What is unknown is still counted, since it is no sign that the sources are safe.
void keep_those_touched(DeviceAnswers& each, const std::vector<KnownFinding>& touched) {
  for (const KnownFinding& finding : touched) each.words[finding.probe] = finding.words;
  each.unknown_left_out = std::ranges::count(each.answers, Verdict::unknown, &Answer::verdict);
  std::erase_if(each.answers, [&](const Answer& answer) { return !each.words.contains(answer.probe); });
}

}  // namespace

// The suite's own probes are always known, so an application's code compiles whatever the matrices hold. The installed
// matrices list them all, which saves starting a worker to ask.
Knowledge read_knowledge(const DataChoice& data, const std::vector<Device>& asked) {
  auto paths = data.matrices;
  bool probes_listed = false;
  if (paths.empty() || data.with_installed) {
    const fs::path installed = data_folder() / "matrices";
    if (fs::exists(installed) && !fs::is_empty(installed)) {
      paths.push_back(installed);
      probes_listed = data.matrices.empty();
    } else {
      print_note("no matrices are installed in " + installed.string());
    }
  }
  return Knowledge(read_matrices(paths, asked),
                   probes_listed ? std::vector<Probe>() : described_probes(read_catalogue()));
}

ExitCode query_command(const QueryOptions& options) {
  const auto dumped = options.dump.empty() ? std::vector<Device>() : dumped_devices(options.dump);
  const Knowledge knowledge = read_knowledge(options.data, dumped);
  const auto probes = chosen_probes(knowledge, options.patterns);
  const Vocabulary words = application_words(options.sources, knowledge.probes());
  std::vector<DeviceAnswers> devices;
  for (const Device& device : chosen_devices(options, knowledge, dumped)) {
    DeviceAnswers& each =
        devices.emplace_back(DeviceAnswers{device, knowledge.answers_for(device, options.if_unknown)});
    std::erase_if(each.answers, [&](const Answer& answer) { return !probes.contains(answer.probe); });
    if (!options.sources.empty()) keep_those_touched(each, touched_findings(each.answers, words));
  }
  if (devices.empty()) return options.devices.report_none();

  if (options.format == QueryFormat::defines) {
    for (size_t i = 0; devices.size() > 1 && i < devices.size(); ++i) {
      print_note(fmt::format("line {} is for {}", i + 1, devices[i].device.id.text));
    }
    fmt::print("{}", answers_defines(devices));
  } else {
    const Listed listed = options.all || !options.patterns.empty() ? Listed::everything : Listed::affected;
    fmt::print("{}", options.format == QueryFormat::json ? answers_json(devices) : answers_text(devices, listed));
  }
  return ExitCode::done;
}

ExitCode export_command(const ExportOptions& options) {
  const auto& [data, header, for_kernels] = options;
  if (header.empty() && for_kernels.empty()) throw InputError("--header or --kernel-header is required");
  if (header == for_kernels) throw InputError("--header and --kernel-header name one file");
  for (const fs::path& matrix : data.matrices) {
    refuse_to_replace(matrix, header);
    refuse_to_replace(matrix, for_kernels);
  }
  const Knowledge knowledge = header.empty() ? Knowledge(std::vector<Matrix>()) : read_knowledge(data);
  std::vector<FileContents> files;
  if (!for_kernels.empty()) files.push_back({for_kernels, kernel_header(macro_name)});
  if (!header.empty()) files.push_back({header, workarounds_header(knowledge)});
  replace_files(files);
  if (!for_kernels.empty()) {
    fmt::print("{}: {} fixes of built-ins\n", one_line(for_kernels.string()), built_in_fixes().size());
  }
  if (header.empty()) return ExitCode::done;
  for (const MeasuredColumn& column : knowledge.columns()) {
    if (!column.device->settings.empty())
      print_note(column.device->id.text + " was run with settings, and is left out");
  }
  fmt::print("{}: {} probes, {} measured devices\n", one_line(header.string()), knowledge.probes().size(),
             knowledge.columns().size());
  return ExitCode::done;
}

}  // namespace clq
