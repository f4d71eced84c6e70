#include "outputs.hpp"

#include "files.hpp"
#include "matrix_file.hpp"
#include "phrases.hpp"

namespace clq {
namespace {

constexpr std::array output_names{"matrix.json", "matrix.md", "matrix.html", "junit.xml"};

std::filesystem::path set_aside(const std::filesystem::path& file) { return file.string() + ".previous"; }

}  // namespace

void set_outputs_aside(const std::filesystem::path& folder) {
  for (const char* name : output_names) {
    if (is_regular_file(folder / name)) rename(folder / name, set_aside(folder / name));
  }
}

void write_outputs(const Matrix& matrix, const std::filesystem::path& folder) {
  write_outputs(Table(matrix, Extent::as_chosen), folder);
}

void write_outputs(const Table& table, const std::filesystem::path& folder) {
  std::vector<FileContents> files;
  files.push_back({folder / "matrix.json", matrix_json(table.matrix())});
  files.push_back({folder / "matrix.md", matrix_markdown(table)});
  files.push_back({folder / "matrix.html", matrix_html(table)});
  files.push_back({folder / "junit.xml", junit_xml(table)});
  replace_files(files);
  if (is_incomplete(table)) return;
  for (const char* name : output_names) remove(set_aside(folder / name));
}

}  // namespace clq
