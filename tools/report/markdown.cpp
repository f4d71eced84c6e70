// matrix.md: as much as fits in a GitHub issue, findings first.
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "escaping.hpp"
#include "outputs.hpp"
#include "phrases.hpp"

namespace clq {
namespace {

using markdown::code;
using markdown::prose;

constexpr size_t unlimited = std::numeric_limits<size_t>::max();

// How much of the matrix to show.
struct Plan {
  bool grid = true;
  bool figures = true;
  size_t detail_bytes = 400;  // Zero leaves out what was observed, and the workarounds' wording.
  size_t cells_per_device = unlimited;
  size_t devices = unlimited;
  size_t runs = 50;
  size_t alerts = 50;
};

// Gives up the least valuable thing that the plan still shows.
void tighten(Plan& plan, const Table& table) {
  const auto reduce = [](size_t& limit, size_t present) { limit = std::min(limit, present) * 3 / 4; };
  if (plan.grid) {
    plan.grid = false;
  } else if (plan.detail_bytes > 100) {
    plan.detail_bytes /= 2;
  } else if (plan.figures) {
    plan.figures = false;
    plan.runs = 10;
  } else if (plan.detail_bytes > 0) {
    plan.detail_bytes = 0;
  } else if (plan.cells_per_device > 1) {
    reduce(plan.cells_per_device, std::max<size_t>(table.rows().size(), 2));
  } else if (plan.devices > 10) {
    reduce(plan.devices, table.columns().size());
  } else {
    for (size_t* limit : {&plan.devices, &plan.runs, &plan.alerts}) reduce(*limit, *limit);
  }
}

// Findings, then the other cells that a reader must not miss.
std::vector<size_t> notable_rows(const TableColumn& column) {
  std::vector<size_t> rows = column.finding_rows;
  for (size_t row = 0; row < column.cells.size(); ++row) {
    const Cell& cell = column.cells[row];
    if (!cell.has_finding() && (cell.has_conflict() || cell.is_flaky() || cell.differs_from_baseline())) {
      rows.push_back(row);
    }
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [&](size_t row) { return column.cells[row].differs_from_baseline(); });
  return rows;
}

// One attempt at the document. Long loops stop once it has outgrown the limit, so a failed attempt is cheap.
class Draft {
 public:
  Draft(const Table& table, const Plan& plan)
      : table_(table), plan_(plan), columns_(table.columns().first(std::min(plan.devices, table.columns().size()))) {}

  std::optional<std::string> write(const std::vector<std::string>& alerts) {
    text_ = "# OpenCL driver matrix\n\n";
    write_alerts(alerts);
    text_ += headline_of(table_) + "\n";
    if (!table_.columns().empty() && table_.columns().back().device->emulated) {
      text_ += fmt::format("\n{}\n", emulation_notice);
    }
    write_findings();
    write_workarounds();
    write_grid();
    write_figures();
    write_runs();
    if (!left_out_.empty()) {
      text_ += fmt::format(
          "\n## Left out\n\nTo fit in a GitHub issue, these were left out: {}. All of it is in "
          "matrix.html and matrix.json.\n",
          joined(left_out_, "; "));
    }
    text_ += fmt::format("\n{}\n", conformance_notice);
    return fits() ? std::optional(text_) : std::nullopt;
  }

 private:
  bool fits() const { return text_.size() <= max_markdown_bytes; }

  void leave_out(size_t count, std::string_view noun) {
    if (count > 0) left_out_.push_back(counted(count, noun));
  }

  void write_alerts(const std::vector<std::string>& alerts) {
    if (alerts.empty()) return;
    const size_t shown = std::min(alerts.size(), plan_.alerts);
    text_ += "> [!CAUTION]\n> **This matrix is not the whole story.**\n";
    for (size_t i = 0; i < shown; ++i) text_ += fmt::format("> - {}\n", prose(alerts[i]));
    if (shown < alerts.size()) text_ += fmt::format("> - And {} more.\n", alerts.size() - shown);
    text_ += "\n";
    leave_out(alerts.size() - shown, "warning");
  }

  void write_findings() {
    if (table_.columns().empty()) return;
    text_ += "\n## Findings\n";
    size_t findings_left_out = 0;
    size_t others_left_out = 0;
    for (const TableColumn& column : table_.columns()) {
      if (!fits()) return;
      const bool listed = &column < columns_.data() + columns_.size();
      const auto rows = notable_rows(column);
      const size_t shown = listed ? std::min(rows.size(), plan_.cells_per_device) : 0;
      if (listed) write_device(column, std::span(rows).first(shown), rows.size() - shown);
      for (size_t i = shown; i < rows.size(); ++i) {
        ++(column.cells[rows[i]].has_finding() ? findings_left_out : others_left_out);
      }
    }
    leave_out(table_.columns().size() - columns_.size(), "device");
    leave_out(findings_left_out, "finding");
    leave_out(others_left_out, "other marked cell");
    if (plan_.detail_bytes == 0) left_out_.emplace_back("what was observed, and the wording of the workarounds");
    if (cut_details_ > 0) left_out_.push_back("the ends of " + counted(cut_details_, "long message"));
  }

  void write_device(const TableColumn& column, std::span<const size_t> rows, size_t more) {
    text_ += fmt::format("\n### {}\n\nOn {}, driver {}: **{}{}**; {}.\n", prose(column.label),
                         code(column.device->name, 120), code(column.device->driver_version, 120),
                         column.has_incomplete_run() ? "incomplete, " : "", findings_phrase(column.tally),
                         remainder_phrase(column.tally));
    if (const auto impacts = impacts_phrase(column.tally); !impacts.empty()) text_ += "By impact: " + impacts + ".\n";
    if (!column.device->settings.empty())
      text_ += fmt::format("\nRun with {}.\n", code(settings_phrase(*column.device), 300));
    if (!rows.empty()) text_ += "\n";
    for (const size_t row : rows) {
      if (!fits()) return;
      write_cell(*table_.rows()[row], column.cells[row]);
    }
    if (more > 0) text_ += fmt::format("- And {} more.\n", more);
  }

  void write_cell(const Probe& probe, const Cell& cell) {
    text_ += fmt::format("- {}: {}", code(probe.id.text), verdict_of(cell));
    if (cell.onset.first_bad) text_ += "; " + prose(onset_phrase(cell.onset));
    const std::string& detail = cell.results.front()->detail;
    if (plan_.detail_bytes > 0 && !detail.empty()) {
      text_ += ". " + markdown::code_in_list(detail, plan_.detail_bytes);
      cut_details_ += detail.size() > plan_.detail_bytes;
    }
    text_ += "\n";
    if (plan_.detail_bytes > 0 && cell.has_finding() && probe.workaround) workarounds_[probe.id] = *probe.workaround;
  }

  void write_workarounds() {
    if (workarounds_.empty()) return;
    text_ += "\n## Workarounds\n\n";
    for (const auto& [probe, workaround] : workarounds_) {
      text_ += fmt::format("- {}: {}\n", code(probe.text), prose(workaround));
    }
  }

  void write_grid() {
    if (columns_.empty() || table_.rows().empty()) return;
    if (!plan_.grid) {
      left_out_.emplace_back("the table of every probe");
      return;
    }
    text_ += "\n## Every probe\n\n<details><summary>Show the table</summary>\n\n| Probe |";
    for (const TableColumn& column : columns_) text_ += fmt::format(" {} |", prose(column.label));
    text_ += "\n|---|";
    for (size_t i = 0; i < columns_.size(); ++i) text_ += "---|";
    for (size_t row = 0; row < table_.rows().size() && fits(); ++row) {
      text_ += fmt::format("\n| {} |", code(table_.rows()[row]->id.text));
      for (const TableColumn& column : columns_) {
        const Cell& cell = column.cells[row];
        const std::string_view stress = cell.has_finding() ? "**" : "";
        text_ +=
            fmt::format(" {0}{1}{0}{2}{3}{4} |", stress, status_word(cell), cell.has_conflict() ? " (conflict)" : "",
                        cell.is_flaky() ? " (flaky)" : "", cell.is_inherited() ? " (inherited)" : "");
      }
    }
    text_ += "\n\n</details>\n";
  }

  void write_figures() {
    const auto& figures = table_.matrix().figures;
    if (!plan_.figures) leave_out(figures.size(), "figure");
    if (!plan_.figures || figures.empty()) return;
    text_ +=
        "\n## Figures\n\nThese are never a pass or a fail.\n\n| Figure | Driver | Median (low to high) "
        "|\n|---|---|---|\n";
    for (const Figure& figure : figures) {
      if (!fits()) return;
      text_ += fmt::format("| {} | {} | {} |\n", prose(figure.name), prose(table_.column_of(figure.device).label),
                           prose(figure_phrase(figure)));
    }
  }

  void write_runs() {
    const auto& runs = table_.matrix().runs;
    const size_t shown = std::min(runs.size(), plan_.runs);
    leave_out(runs.size() - shown, "run");
    if (shown == 0) return;
    text_ += "\n## Runs\n\n| Run | Date | clquirks | System | Flags | Reference |\n|---|---|---|---|---|---|\n";
    for (const Run& run : std::span(runs).first(shown)) {
      text_ += fmt::format("| {}{} | {} | {} | {} | {} | {} |\n", prose(run_name(run)),
                           run.complete ? "" : " (**incomplete**)", code(run.date, 40), prose(run.suite_version, 40),
                           prose(joined({run.os, run.cpu, run.loader}, "; "), 300), code(joined(run.flags, " "), 200),
                           prose(run.reference, 200));
    }
  }

  const Table& table_;
  const Plan& plan_;
  std::span<const TableColumn> columns_;  // Those that the plan shows.
  std::string text_;
  std::map<ProbeId, std::string_view> workarounds_;
  std::vector<std::string> left_out_;
  size_t cut_details_ = 0;
};

}  // namespace

std::string matrix_markdown(const Table& table) {
  const auto alerts = alerts_of(table);
  // The tightest plan shows no text from the matrix at all, so this ends.
  for (Plan plan;; tighten(plan, table)) {
    if (auto text = Draft(table, plan).write(alerts)) return std::move(*text);
  }
}

}  // namespace clq
