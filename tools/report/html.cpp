// matrix.html. The findings and the table are plain markup; the script adds the filters and each cell's details.
#include <algorithm>
#include <kainjow/mustache.hpp>
#include <stdexcept>

#include "escaping.hpp"
#include "outputs.hpp"
#include "page_data.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& page_files();

namespace {

using View = kainjow::mustache::data;

std::string page_file(std::string_view name) { return std::string(page_files().at(name)); }

// Empty text is false, so that a section can test for it.
View text(std::string_view value) { return value.empty() ? View(false) : View(printable(value)); }

View number(size_t value) { return std::to_string(value); }

View record(std::initializer_list<std::pair<const char*, View>> fields) {
  View view;
  for (const auto& [name, value] : fields) view.set(name, value);
  return view;
}

View list() { return View::type::list; }

// The style and the filters both go by these.
std::string classes_of(const Cell& cell) {
  std::string classes(cell.results.empty() ? "not-run" : status_word(cell));
  if (cell.has_finding()) classes += cell.workaround() == WorkaroundResult::works ? " finding works" : " finding bare";
  if (const auto impact = cell.impact()) classes.append(" impact-").append(name_of(*impact));
  if (cell.has_conflict()) classes += " conflict";
  if (cell.is_flaky()) classes += " flaky";
  if (cell.is_inherited()) classes += " inherited";
  if (cell.differs_from_baseline()) classes += " differs";
  return classes;
}

// Written directly, as there may be a million. No text from the matrix is in it.
std::string cells_markup(const Table& table, size_t row) {
  std::string markup;
  for (const TableColumn& column : table.columns()) {
    const Cell& cell = column.cells[row];
    markup.append("<td class=\"").append(classes_of(cell)).append("\"><a>").append(status_word(cell));
    for (const std::string& mark : marks_of(cell)) markup.append(" <small>").append(mark).append("</small>");
    markup += "</a></td>";
  }
  return markup;
}

View bar_view(const Tally& tally) {
  View bar = list();
  const auto add = [&](std::string_view status, size_t count) {
    if (count > 0) bar.push_back(record({{"status", text(status)}, {"count", number(count)}}));
  };
  for (const Status status :
       {Status::crash, Status::timeout, Status::fail, Status::quirk, Status::blocked, Status::pass, Status::skip}) {
    add(name_of(status), tally.count(status));
  }
  add("not-run", tally.not_run);
  return bar;
}

View finding_view(const Table& table, const TableColumn& column, size_t row) {
  const Cell& cell = column.cells[row];
  auto notes = marks_of(cell);
  std::string workaround = table.rows()[row]->workaround ? "workaround not tried" : "no workaround";
  if (cell.workaround()) {
    workaround = notes.front();
    notes.erase(notes.begin());
  }
  if (cell.workaround() == WorkaroundResult::works && is_fixed(*table.rows()[row], *cell.results.front())) {
    workaround = "fix works";
  }
  if (!cell.differs_from_baseline())
    std::erase_if(notes, [](const std::string& note) { return note.starts_with("impact"); });
  if (cell.onset.first_bad) notes.push_back(onset_phrase(cell.onset));
  return record({{"row", number(row)},
                 {"status", text(status_word(cell))},
                 {"probe", text(table.rows()[row]->id.text)},
                 {"workaround", text(workaround)},
                 {"works", cell.workaround() == WorkaroundResult::works},
                 {"notes", text(joined(notes, "; "))}});
}

View column_view(const Table& table, size_t index) {
  const TableColumn& column = table.columns()[index];
  return record({{"column", number(index)},
                 {"driver", text(column.driver)},
                 {"model", text(column.model)},
                 {"emulated", column.device->emulated},
                 {"found", text(findings_phrase(column.tally))},
                 {"remainder", text(remainder_phrase(column.tally))},
                 {"bar", bar_view(column.tally)},
                 {"incomplete", column.has_incomplete_run()}});
}

View vendors_view(const Table& table) {
  const auto vendor = [](const TableColumn& column) {
    return column.device->emulated ? "Emulated" : shorten(column.identity.vendor, 100);
  };
  View vendors = list();
  const auto columns = table.columns();
  for (auto first = columns.begin(); first != columns.end();) {
    const auto end =
        std::find_if(first, columns.end(), [&](const TableColumn& c) { return vendor(c) != vendor(*first); });
    vendors.push_back(record({{"vendor", text(vendor(*first))}, {"span", number(end - first)}}));
    first = end;
  }
  return vendors;
}

View figures_view(const Table& table) {
  std::map<std::string_view, std::vector<const Figure*>> by_name;
  for (const Figure& figure : table.matrix().figures) by_name[figure.name].push_back(&figure);
  View groups = list();
  for (auto& [name, figures] : by_name) {
    std::stable_sort(figures.begin(), figures.end(), [&](const Figure* a, const Figure* b) {
      return &table.column_of(a->device) < &table.column_of(b->device);
    });
    View values = list();
    for (const Figure* figure : figures) {
      values.push_back(record({{"label", text(table.column_of(figure->device).label)},
                               {"value", text(figure_phrase(*figure))},
                               {"detail", text(figure->detail)}}));
    }
    groups.push_back(record({{"name", text(name)}, {"values", values}}));
  }
  return groups;
}

View runs_view(const Table& table) {
  std::map<const Run*, kainjow::mustache::list> made;
  for (size_t index = 0; const TableColumn& column : table.columns()) {
    for (const Run* run : column.runs)
      made[run].push_back(record({{"column", number(index)}, {"label", text(column.label)}}));
    ++index;
  }
  View runs = list();
  for (const Run& run : table.matrix().runs) {
    runs.push_back(record({{"name", text(run_name(run))},
                           {"complete", run.complete},
                           {"made", made[&run]},
                           {"date", text(run.date)},
                           {"version", text(run.suite_version)},
                           {"os", text(run.os)},
                           {"cpu", text(run.cpu)},
                           {"loader", text(run.loader)},
                           {"flags", text(joined(run.flags, " "))},
                           {"reference", text(run.reference)}}));
  }
  return runs;
}

View impacts_view() {
  View impacts = list();
  for (const std::string_view name : spellings(Impact{})) {
    impacts.push_back(record({{"name", text(name)}, {"meaning", text(meaning_of(*parse_enum<Impact>(name)))}}));
  }
  return impacts;
}

View texts(const auto& values) {
  View view = list();
  for (const auto& value : values) view.push_back(text(value));
  return view;
}

// Views take many times the memory of their markup, so drivers and rows are rendered one at a time.
class Template {
 public:
  explicit Template(std::string_view name) : mustache_(page_file(name)) {
    if (!mustache_.is_valid()) throw std::logic_error(std::string(name) + ": " + mustache_.error_message());
  }

  void append_to(std::string& page, const View& view) {
    mustache_.render(view, [&](const std::string& piece) { page += piece; });
  }

 private:
  kainjow::mustache::mustache mustache_;
};

struct FindingGroup {
  std::string_view name, title;
  bool operator==(const FindingGroup&) const = default;
};

FindingGroup group_of(const Cell& cell) {
  constexpr std::array<std::string_view, spellings(Impact{}).size()> titles{"wrong-result: a wrong value, and no error",
                                                                            "crash: it dies or hangs",
                                                                            "refusal: an error",
                                                                            "misreport: an untrue answer",
                                                                            "minor",
                                                                            "invalid-call: no valid program meets it"};
  if (cell.differs_from_baseline()) return {"baseline", "that the baseline does not accept"};
  const auto impact = cell.impact();
  if (!impact) return {"unknown", "of unknown impact"};
  return {name_of(*impact), titles.at(static_cast<size_t>(*impact))};
}

View groups_view(const Table& table, const TableColumn& column, Template& finding) {
  std::vector<FindingGroup> seen;
  View groups = list();
  for (const size_t first : column.finding_rows) {
    const FindingGroup group = group_of(column.cells[first]);
    if (std::ranges::count(seen, group) > 0) continue;
    seen.push_back(group);
    std::string findings;
    size_t count = 0;
    for (const size_t row : column.finding_rows) {
      if (group_of(column.cells[row]) != group) continue;
      finding.append_to(findings, finding_view(table, column, row));
      ++count;
    }
    groups.push_back(record(
        {{"group", text(group.name)}, {"title", text(group.title)}, {"count", number(count)}, {"findings", findings}}));
  }
  return groups;
}

std::string drivers_markup(const Table& table) {
  Template driver("driver.mustache");
  Template finding("finding.mustache");
  std::string markup;
  for (size_t index = 0; index < table.columns().size(); ++index) {
    View view = column_view(table, index);
    view.set("groups", groups_view(table, table.columns()[index], finding));
    driver.append_to(markup, view);
  }
  return markup;
}

// Each file may use those before it.
std::string page_script() {
  std::string script;
  for (const char* file : {"elements.js", "table.js", "compare.js", "filters.js", "details.js", "address.js"}) {
    script += page_file(file);
  }
  return script;
}

std::string rows_markup(const Table& table) {
  Template row_template("row.mustache");
  std::string markup;
  for (size_t row = 0; row < table.rows().size(); ++row) {
    const Probe& probe = *table.rows()[row];
    row_template.append_to(markup, record({{"id", text(probe.id.text)},
                                           {"summary", text(shorten(probe.summary, 300))},
                                           {"portability", probe.kind == Kind::portability},
                                           {"cells", cells_markup(table, row)}}));
  }
  return markup;
}

}  // namespace

std::string matrix_html(const Table& table) {
  const auto alerts = alerts_of(table);
  View columns = list();
  for (size_t index = 0; index < table.columns().size(); ++index) columns.push_back(column_view(table, index));
  View view = record({{"headline", text(headline_of(table))},
                      {"is_incomplete", is_incomplete(table)},
                      {"has_alerts", !alerts.empty()},
                      {"alerts", texts(alerts)},
                      {"has_emulated", !table.columns().empty() && table.columns().back().device->emulated},
                      {"emulation_notice", text(emulation_notice)},
                      {"conformance_notice", text(conformance_notice)},
                      {"suites", texts(spellings(Suite{}))},
                      {"kinds", texts(spellings(Kind{}))},
                      {"statuses", texts(spellings(Status{}))},
                      {"impacts", impacts_view()},
                      {"vendors", vendors_view(table)},
                      {"columns", columns},
                      {"has_pairs", table.columns().size() > 1},
                      {"has_figures", !table.matrix().figures.empty()},
                      {"figures", figures_view(table)},
                      {"runs", runs_view(table)},
                      {"style", page_file("page.css")},
                      {"script", page_script()}});
  view.set("drivers", drivers_markup(table));
  view.set("rows", rows_markup(table));
  view.set("data", page_data(table));
  std::string page;
  Template("page.mustache").append_to(page, view);
  return page;
}

}  // namespace clq
