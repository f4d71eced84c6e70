#include "data_file.hpp"

#include <fmt/format.h>

#include "errors.hpp"
#include "files.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view numpy_mark = "\x93NUMPY";
constexpr size_t max_numpy_header_bytes = 1 << 16;

std::string numpy_type_of(Scalar scalar) {
  char kind = is_signed_integer(scalar) ? 'i' : 'u';
  if (is_real(scalar)) kind = 'f';
  return fmt::format("{}{}{}", size_of(scalar) == 1 ? '|' : '<', kind, size_of(scalar));
}

// The mark is followed by a version, the length of a header, and the header, which is a Python dictionary.
std::string_view numpy_numbers(std::string_view contents, const std::filesystem::path& file, Scalar scalar) {
  const size_t header_end = contents.find('\n', contents.find("'descr'"));
  if (header_end == std::string_view::npos) throw InputError(file.string() + " is cut short");
  const std::string header = replace_all(std::string(contents.substr(0, header_end)), " ", "");
  if (header.find(fmt::format("'descr':'{}'", numpy_type_of(scalar))) == std::string::npos) {
    throw InputError(fmt::format("{} does not hold {} numbers: save it with astype('{}')", file.string(),
                                 name_of(scalar), numpy_type_of(scalar)));
  }
  if (header.find("'fortran_order':False") == std::string::npos) {
    throw InputError(file.string() + " is in Fortran's order: save it after numpy.ascontiguousarray");
  }
  return contents.substr(header_end + 1);
}

}  // namespace

Bytes read_data_file(const std::filesystem::path& file, const LaunchArgument& argument) {
  if (!is_plain_file(file)) throw InputError("there is no data file " + file.string());
  const ValueType type = argument.type;
  const std::string contents = read_bytes(file, argument.size() + max_numpy_header_bytes);
  const std::string_view data =
      contents.starts_with(numpy_mark) ? numpy_numbers(contents, file, type.scalar) : contents;
  const size_t value_size = type.lanes * size_of(type.scalar);
  if (data.size() != argument.length * value_size && data.size() != argument.size()) {
    throw InputError(fmt::format("{} has {} bytes of data, and {}[{}] takes {}", file.string(), data.size(),
                                 type.name(), argument.length, argument.length * value_size));
  }
  // A buffer of vectors of three that was saved from a device has their padding.
  Bytes numbers;
  for (size_t at = 0; at < data.size(); at += data.size() / argument.length) {
    numbers.insert(numbers.end(), data.begin() + at, data.begin() + at + value_size);
  }
  return numbers;
}

}  // namespace clq
