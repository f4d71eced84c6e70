#include "outputs.hpp"

#include "files.hpp"
#include "matrix_file.hpp"

namespace clq {

void write_outputs(const Matrix& matrix, const std::filesystem::path& folder) {
  replace_files({{folder / "matrix.json", matrix_json(matrix)}});
}

}  // namespace clq
