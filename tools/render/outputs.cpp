#include "outputs.hpp"

#include "files.hpp"
#include "matrix_file.hpp"

namespace clq {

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
}

}  // namespace clq
