#include "page_data.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "case_results.hpp"
#include "escaping.hpp"
#include "installation.hpp"
#include "model_json.hpp"
#include "phrases.hpp"
#include "probe_source.hpp"
#include "text.hpp"

namespace clq {
namespace {

Json source_data(const std::string& text) { return {{"text", text}, {"isLink", is_web_address(text)}}; }

// Only a probe with a finding has its cases and its code here. `files` gains those that the code is in.
Json probe_data(const Table& table, size_t row, std::set<std::string>& files) {
  const Probe& probe = *table.rows()[row];
  Json json = probe;
  json.erase("cases");
  json.erase("default_cases");
  json["spec"] = source_data(probe.spec);
  for (Json& report : json["reports"]) report = source_data(report.get<std::string>());
  const auto has_finding = [&](const TableColumn& column) { return column.cells[row].has_finding(); };
  if (std::ranges::none_of(table.columns(), has_finding)) return json;
  const Result unnarrowed;
  json["cases"] = asked_cases(unnarrowed, probe);
  if (const auto listing = probe_listing(probe.id)) {
    json["code"] = listing->code;
    json["files"] = listing->files;
    files.insert(listing->files.begin(), listing->files.end());
  }
  return json;
}

Json run_data(const Run& run) {
  return {
      {"name", run_name(run)}, {"date", run.date},     {"version", run.suite_version}, {"os", run.os},
      {"cpu", run.cpu},        {"loader", run.loader}, {"flags", run.flags},           {"reference", run.reference}};
}

Json column_data(const TableColumn& column, const std::map<RunId, size_t>& run_indices) {
  Json json = *column.device;
  json["runs"] = Json::array();
  for (const Run* run : column.runs) json["runs"].push_back(run_indices.at(run->id));
  json["label"] = column.label;
  json["vendor"] = column.identity.vendor;
  // As text, since JavaScript's numbers stop at 53 bits.
  for (Json& value : json["info"]) {
    if (!value.is_string()) value = value.dump();
  }
  return json;
}

Json result_data(const Result& result, const Probe& probe, size_t run) {
  Json json;
  FieldWriter field(json);
  field.required("status", result.status);
  field.required("run", run);
  field.required("seconds", std::round(result.seconds * 1000) / 1000);
  field.optional("detail", result.detail);
  field.optional("workaround", result.workaround);
  field.optional("workaround_detail", result.workaround_detail);
  field.optional("log", result.log);
  field.optional("impact", result.impact);
  field.optional("cases", result.cases);
  field.optional("not_run", result.not_run);
  field.optional("asked", result.asked);
  field.optional("partial", is_partial(result, probe));
  field.optional("flaky", result.flaky);
  for (const Difference& difference : result.differences) json["differences"].push_back(difference_phrase(difference));
  if (!result.sequence.empty()) json["command"] = sequence_command(result);
  for (const Picture& picture : result.pictures) {
    json["pictures"].push_back({{"name", picture.name}, {"png", is_base64_png(picture.png) ? picture.png : ""}});
  }
  return json;
}

void remove_layout_marks(Json& json) {
  if (auto* text = json.get_ptr<std::string*>()) *text = without_layout_marks(std::move(*text));
  if (!json.is_structured()) return;
  for (Json& item : json) remove_layout_marks(item);
}

// Without a "<", nothing in the text can end the element or open a comment.
void append(std::string& text, Json json) {
  remove_layout_marks(json);
  for (const char c : json_text(json)) {
    if (c == '<') {
      text += "\\u003c";
    } else {
      text += c;
    }
  }
}

// Item by item, since the tree of a whole large matrix would take many times the memory of its text.
void append_array(std::string& text, const auto& items, auto append_item) {
  text += '[';
  for (const auto& item : items) {
    if (text.back() != '[') text += ',';
    append_item(item);
  }
  text += ']';
}

}  // namespace

std::string page_data(const Table& table) {
  std::map<RunId, size_t> run_indices;
  std::string text = "{\"runs\":";
  append_array(text, table.matrix().runs, [&](const Run& run) {
    run_indices.emplace(run.id, run_indices.size());
    append(text, run_data(run));
  });
  text += ",\n\"probes\":";
  std::set<std::string> files;
  append_array(text, table.rows(), [&](const Probe* const& probe) {
    append(text, probe_data(table, &probe - table.rows().data(), files));
  });
  Json texts = Json::object();
  for (const std::string& file : files) texts[file] = embedded_sources().at(file);
  for (const auto& [name, value] :
       {std::pair("files", texts), {"impacts", spellings(Impact{})}, {"version", suite_version()}}) {
    text += fmt::format(",\n\"{}\":", name);
    append(text, value);
  }
  text += ",\n\"devices\":";
  append_array(text, table.columns(),
               [&](const TableColumn& column) { append(text, column_data(column, run_indices)); });
  text += ",\n\"cells\":";
  append_array(text, table.columns(), [&](const TableColumn& column) {
    text += '\n';
    append_array(text, column.cells, [&](const Cell& cell) {
      Json json = Json::object();
      Json& results = json["results"] = Json::array();
      const Probe& probe = *table.rows()[&cell - column.cells.data()];
      for (const Result* result : cell.results)
        results.push_back(result_data(*result, probe, run_indices.at(result->run)));
      if (cell.onset.first_bad) json["onset"] = onset_phrase(cell.onset);
      append(text, std::move(json));
    });
  });
  text += '}';
  return text;
}

}  // namespace clq
