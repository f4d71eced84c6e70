#include "diff_output.hpp"

#include <fmt/format.h>

#include "model_json.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::array all_changes{Change::regressed, Change::fixed, Change::no_longer_run, Change::changed,
                                 Change::newly_run};

std::string words_for(Change change) { return replace_all(std::string(name_of(change)), "_", " "); }

std::string full_name(const TableColumn& column) { return column.driver + ", " + column.model; }

std::string detail_of(const Cell& cell) { return cell.results.empty() ? "" : cell.results.front()->detail; }

std::string settings_or_none(const TableColumn& column) {
  return column.device->settings.empty() ? "none" : settings_phrase(*column.device);
}

bool names_a_case(const Difference& difference) {
  return difference.in_case && difference.in_case != whole_case && difference.shift != Shift::incidental;
}

std::string pair_text(const DevicePair& pair) {
  const bool same_model = pair.before->model == pair.after->model;
  std::string text =
      fmt::format("{} -> {}\n", same_model ? pair.before->driver : full_name(*pair.before), full_name(*pair.after));
  if (!pair.before->device->settings.empty() || !pair.after->device->settings.empty()) {
    text += fmt::format("  settings: {} -> {}\n", settings_or_none(*pair.before), settings_or_none(*pair.after));
  }
  std::optional<Change> heading;
  size_t new_passes = 0;
  for (const CellChange& cell : pair.changes) {
    if (cell.change == Change::newly_run && cell.after->is_clean_pass()) {
      ++new_passes;
      continue;
    }
    if (heading != cell.change) text += fmt::format("  {}:\n", words_for(cell.change));
    heading = cell.change;
    text += fmt::format("    {}: {} -> {}\n", one_line(cell.probe->id.text), verdict_of(*cell.before),
                        verdict_of(*cell.after));
    for (const Difference& difference : cell.differences) {
      if (names_a_case(difference)) text += fmt::format("      case {}\n", difference_phrase(difference));
    }
    if (const auto detail = detail_of(*cell.after); !detail.empty() && cell.change != Change::fixed) {
      text += fmt::format("      {}\n", one_line(shorten(detail, 300)));
    }
  }
  if (new_passes > 0) text += fmt::format("  newly run and passing: {}\n", counted(new_passes, "probe"));
  return text + (pair.changes.empty() ? "  no change\n\n" : "\n");
}

Json device_json(const TableColumn& column) {
  return {{"id", column.device->id},
          {"name", full_name(column)},
          {"emulated", column.device->emulated},
          {"settings", column.device->settings}};
}

Json devices_json(const std::vector<const TableColumn*>& columns) {
  Json json = Json::array();
  for (const TableColumn* column : columns) json.push_back(device_json(*column));
  return json;
}

Json cell_json(const Cell& cell) {
  Json json;
  FieldWriter field(json);
  field.required("status", cell.status());
  field.required("impact", cell.impact());
  field.required("detail", detail_of(cell));
  field.required("workaround", cell.workaround());
  field.required("flaky", cell.is_flaky());
  field.required("inherited", cell.is_inherited());
  field.required("conflict", cell.has_conflict());
  return json;
}

}  // namespace

std::string diff_text(const Diff& diff, const std::vector<std::string>& alerts) {
  std::string text;
  for (const DevicePair& pair : diff.pairs) text += pair_text(pair);
  for (const TableColumn* column : diff.gone_devices)
    text += fmt::format("No longer run at all: {}\n", full_name(*column));
  for (const TableColumn* column : diff.new_devices) {
    text += fmt::format("New, with nothing to compare: {} ({})\n", full_name(*column), findings_phrase(column->tally));
  }
  for (const DriverError& error : diff.broken_drivers) {
    text += fmt::format("Regressed: the driver {} now lists no devices\n", one_line(error.driver));
  }
  for (const std::string& alert : alerts) text += fmt::format("Warning: {}\n", alert);

  std::vector<std::string> counts;
  counts.reserve(all_changes.size());
  for (const Change change : all_changes) counts.push_back(fmt::format("{} {}", diff.count(change), words_for(change)));
  if (!diff.gone_devices.empty()) counts.push_back(counted(diff.gone_devices.size(), "device") + " gone");
  if (!diff.broken_drivers.empty()) counts.push_back(counted(diff.broken_drivers.size(), "driver") + " broken");
  return text + fmt::format("{} compared: {}.\n", counted(diff.pairs.size(), "device"), joined(counts));
}

std::string diff_json(const Diff& diff, const std::vector<std::string>& alerts) {
  Json json{{"regression", diff.has_regression()},
            {"pairs", Json::array()},
            {"gone_devices", devices_json(diff.gone_devices)},
            {"new_devices", devices_json(diff.new_devices)},
            {"broken_drivers", diff.broken_drivers},
            {"warnings", alerts}};
  for (const Change change : all_changes) json[name_of(change)] = Json::array();
  for (const DevicePair& pair : diff.pairs) {
    json["pairs"].push_back({{"old", device_json(*pair.before)}, {"new", device_json(*pair.after)}});
    for (const CellChange& cell : pair.changes) {
      json[name_of(cell.change)].push_back({{"probe", cell.probe->id},
                                            {"old_device", pair.before->device->id},
                                            {"new_device", pair.after->device->id},
                                            {"old", cell_json(*cell.before)},
                                            {"new", cell_json(*cell.after)},
                                            {"differences", cell.differences}});
    }
  }
  return json_text(json, 2) + "\n";
}

}  // namespace clq
