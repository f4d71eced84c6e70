#include "report_folder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bug_report.hpp"
#include "errors.hpp"
#include "escaping.hpp"
#include "files.hpp"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view index_mark = "\n| Probe | Status | Impact | Files |\n|---|---|---|---|\n";
constexpr size_t max_report_bytes = size_t{64} << 20;
constexpr size_t max_folder_name_bytes = 120;

bool has_mark(const fs::path& file, std::string_view mark) {
  return fs::is_regular_file(file) && read_file(file, max_report_bytes).find(mark) != std::string::npos;
}

bool has_report(const fs::path& folder) { return has_mark(folder / "report.md", report_mark); }

void remove_report(const fs::path& folder) {
  if (!has_report(folder)) return;
  for (const char* name : {"repro.cl", "repro.cpp", "report.md"}) fs::remove(folder / name);
}

// The folders that an earlier index links to.
std::vector<std::string> indexed_folders(const fs::path& folder) {
  if (!has_mark(folder / "index.md", index_mark)) return {};
  const std::string index = read_file(folder / "index.md", max_report_bytes);
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename().string();
    if (index.find("](" + name + "/report.md)") != std::string::npos) names.push_back(name);
  }
  return names;
}

void remove_indexed_report(const fs::path& folder) {
  remove_report(folder);
  std::error_code holds_more;
  fs::remove(folder, holds_more);
}

}  // namespace

std::vector<std::string> write_report(const fs::path& folder, const std::string& report, const Reproducer& reproducer) {
  const bool replaces_one = has_report(folder);
  std::vector<FileContents> files{{folder / "report.md", report},
                                  {folder / "repro.cpp", reproducer.program},
                                  {folder / "repro.cl", reproducer.launch}};
  const auto unwritten =
      std::stable_partition(files.begin(), files.end(), [](auto& one) { return !one.contents.empty(); });
  replace_files({files.begin(), unwritten});
  for (auto stale = unwritten; replaces_one && stale != files.end(); ++stale) fs::remove(stale->path);
  for (const std::string& name : indexed_folders(folder)) remove_indexed_report(folder / name);
  if (has_mark(folder / "index.md", index_mark)) fs::remove(folder / "index.md");

  std::vector<std::string> paths;
  for (auto file = files.begin(); file != unwritten; ++file) paths.push_back(file->path.string());
  return paths;
}

ReportIndex::ReportIndex(fs::path folder, const Table& table, const TableColumn& column)
    : folder_(std::move(folder)), table_(table), earlier_names_(indexed_folders(folder_)) {
  if (fs::exists(folder_ / "index.md") && !has_mark(folder_ / "index.md", index_mark)) {
    throw InputError(fmt::format("{} has an index.md that is not of clquirks; choose another --out", folder_.string()));
  }
  text_ = fmt::format("# {} on {}: {}\n", markdown::prose(column.driver), markdown::code(column.model, 120),
                      counted(column.tally.findings, "finding"));
  if (column.device->emulated) text_ += fmt::format("\n**Do not send these to a vendor.** {}\n", emulation_notice);
  text_ += fmt::format("\nThe gravest come first.\n{}", index_mark);
}

void ReportIndex::add(const Finding& finding, const std::string& report, const Reproducer& reproducer) {
  // The ids of a user's kernels are paths, and two may have one slug.
  const std::string stem = slug(table_.rows()[finding.row]->id.text).substr(0, max_folder_name_bytes);
  std::string name = stem;
  for (int copy = 2; std::count(names_.begin(), names_.end(), name) > 0; ++copy)
    name = fmt::format("{}-{}", stem, copy);
  names_.push_back(name);
  std::vector<std::string> links;
  for (const fs::path file : write_report(folder_ / name, report, reproducer)) {
    links.push_back(fmt::format("[{1}]({0}/{1})", name, file.filename().string()));
  }
  add_row(finding, joined(links));
}

void ReportIndex::add_without_report(const Finding& finding, const std::string& reason) {
  add_row(finding, "none: " + markdown::prose(reason));
}

void ReportIndex::add_row(const Finding& finding, const std::string& files) {
  const auto impact = finding.cell().impact();
  text_ += fmt::format("| {} | {} | {} | {} |\n", markdown::code(table_.rows()[finding.row]->id.text),
                       status_word(finding.cell()), impact ? name_of(*impact) : "", files);
}

fs::path ReportIndex::finish() const {
  replace_files({{folder_ / "index.md", text_}});
  remove_report(folder_);
  for (const std::string& name : earlier_names_) {
    if (std::count(names_.begin(), names_.end(), name) == 0) remove_indexed_report(folder_ / name);
  }
  return folder_ / "index.md";
}

}  // namespace clq
