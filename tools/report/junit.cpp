// junit.xml: a test suite for each device, and one more for whatever is wrong with the runs themselves.
#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "case_results.hpp"
#include "escaping.hpp"
#include "outputs.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

struct Counts {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;
  double seconds = 0;
};

class StringWriter : public pugi::xml_writer {
 public:
  void write(const void* data, size_t size) override { text.append(static_cast<const char*>(data), size); }
  std::string text;
};

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_time(pugi::xml_node node, double seconds) { set(node, "time", std::to_string(seconds)); }

void add_property(pugi::xml_node properties, std::string_view name, std::string_view value) {
  if (value.empty()) return;
  const auto property = properties.append_child("property");
  set(property, "name", name);
  set(property, "value", value);
}

std::string account_of(const Table& table, const Probe& probe, const Cell& cell) {
  std::vector<std::string> lines{verdict_of(cell)};
  for (const Result* result : cell.results) {
    if (cell.results.size() > 1) {
      lines.push_back("run " + run_name(table.run(result->run)) + ": " + std::string(name_of(result->status)));
    }
    for (const std::string* text : {&result->detail, &result->log, &result->workaround_detail}) {
      if (!text->empty()) lines.push_back(*text);
    }
    for (const Difference& difference : result->differences) {
      lines.push_back("against the baseline, " + difference_phrase(difference));
    }
    for (const CaseResult& finding : result->cases) {
      if (finding.id == whole_case) continue;
      lines.push_back(fmt::format("{} ({}): {}", finding.id.text, name_of(finding.impact), account_of(finding)));
    }
    if (!result->sequence.empty()) lines.push_back(sequence_command(*result));
  }
  if (cell.onset.first_bad) lines.push_back(onset_phrase(cell.onset));
  if (cell.has_finding() && probe.workaround) lines.push_back("workaround: " + shorten(*probe.workaround, 600));
  return printable(joined(lines, "\n"));
}

void add_case(pugi::xml_node suite, const Table& table, const TableColumn& column, size_t row, Counts& counts) {
  const Probe& probe = *table.rows()[row];
  const Cell& cell = column.cells[row];
  double seconds = 0;
  for (const Result* result : cell.results) seconds += std::max(result->seconds, 0.0);
  auto test = suite.append_child("testcase");
  set(test, "name", probe.id.text);
  set(test, "classname", column.device->id.text + (column.device->emulated ? " (emulated)" : ""));
  set_time(test, seconds);
  ++counts.tests;
  counts.seconds += seconds;

  if (const auto impact = cell.impact()) add_property(test.append_child("properties"), "impact", name_of(*impact));

  const auto is_failure = [&](const Result* result) { return is_red(*result, table.run(result->run).fail_on); };
  const auto message = [&] {
    const std::string detail = cell.results.empty() ? "" : cell.results.front()->detail;
    return one_line(verdict_of(cell) + (detail.empty() ? "" : ": " + shorten(detail, 600)));
  };
  if (std::any_of(cell.results.begin(), cell.results.end(), is_failure)) {
    ++counts.failures;
    const auto failure = test.append_child("failure");
    set(failure, "type", status_word(cell));
    set(failure, "message", message());
    failure.text() = account_of(table, probe, cell).c_str();
  } else if (!cell.has_finding() && cell.status() != Status::pass) {
    ++counts.skipped;
    set(test.append_child("skipped"), "message", message());
  } else if (cell.has_finding() || !marks_of(cell).empty()) {
    test.append_child("system-out").text() = account_of(table, probe, cell).c_str();
  }
}

Counts fill_device(pugi::xml_node suite, const Table& table, const TableColumn& column,
                   const std::vector<const Figure*>& figures) {
  set(suite, "name", column.label);
  const auto properties = suite.append_child("properties");
  add_property(properties, "id", column.device->id.text);
  add_property(properties, "platform", column.device->platform);
  add_property(properties, "device", column.device->name);
  add_property(properties, "driver_version", column.device->driver_version);
  add_property(properties, "settings", settings_phrase(*column.device));
  add_property(properties, "emulated", column.device->emulated ? "true" : "false");
  for (const Run* run : column.runs) {
    add_property(properties, "run", run_name(*run));
    add_property(properties, "reference", shorten(run->reference, 600));
  }
  for (const Figure* figure : figures) add_property(properties, "figure: " + figure->name, figure_phrase(*figure));

  Counts counts;
  for (const size_t row : column.finding_rows) add_case(suite, table, column, row, counts);
  for (size_t row = 0; row < table.rows().size(); ++row) {
    if (!column.cells[row].has_finding()) add_case(suite, table, column, row, counts);
  }
  return counts;
}

Counts fill_alerts(pugi::xml_node suite, const std::vector<std::string>& alerts) {
  set(suite, "name", "runs");
  for (const std::string& alert : alerts) {
    auto test = suite.append_child("testcase");
    set(test, "name", alert);
    set(test, "classname", "runs");
    set(test.append_child("error"), "message", alert);
  }
  return {.tests = alerts.size(), .errors = alerts.size()};
}

void set_counts(pugi::xml_node node, const Counts& counts) {
  set(node, "tests", std::to_string(counts.tests));
  set(node, "failures", std::to_string(counts.failures));
  set(node, "errors", std::to_string(counts.errors));
  set(node, "skipped", std::to_string(counts.skipped));
  set_time(node, counts.seconds);
}

}  // namespace

std::string junit_xml(const Table& table) {
  pugi::xml_document document;
  auto root = document.append_child("testsuites");
  set(root, "name", "clquirks");
  Counts total;
  const auto add_suite = [&](auto fill) {
    const auto suite = root.append_child("testsuite");
    const Counts counts = fill(suite);
    set_counts(suite, counts);
    total = {total.tests + counts.tests, total.failures + counts.failures, total.errors + counts.errors,
             total.skipped + counts.skipped, total.seconds + counts.seconds};
  };

  if (const auto alerts = alerts_of(table); !alerts.empty()) {
    add_suite([&](pugi::xml_node suite) { return fill_alerts(suite, alerts); });
  }
  std::map<DeviceId, std::vector<const Figure*>> figures;
  for (const Figure& figure : table.matrix().figures) figures[figure.device].push_back(&figure);
  for (const TableColumn& column : table.columns()) {
    add_suite([&](pugi::xml_node suite) { return fill_device(suite, table, column, figures[column.device->id]); });
  }
  set_counts(root, total);

  StringWriter writer;
  document.save(writer, " ", pugi::format_default, pugi::encoding_utf8);
  return std::move(writer.text);
}

}  // namespace clq
