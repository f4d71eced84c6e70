#include "matrix_file.hpp"

#include <fmt/format.h>

#include <set>

#include "errors.hpp"
#include "files.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

// Runs before the parser, whose tree takes many times the memory of the text.
void check_limits(std::string_view text) {
  size_t depth = 0;
  size_t values = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++i;
    } else if (c == '[' || c == '{') {
      if (++depth > max_matrix_depth) {
        throw ShapeError(fmt::format("is nested deeper than the limit of {} levels", max_matrix_depth));
      }
      ++values;
    } else if (c == ']' || c == '}') {
      if (depth > 0) --depth;
    } else if (c == ',') {
      ++values;
    }
  }
  if (values > max_matrix_values) {
    throw ShapeError(fmt::format("holds more than the limit of {} values", max_matrix_values));
  }
}

Json parse_json(std::string_view text) {
  if (trim(text).empty()) throw ShapeError("is empty");
  // The parser would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos) throw ShapeError("is not UTF-8 text: it holds NUL bytes");
  check_limits(text);
  const auto reason = [](std::string_view message) { return shorten(message.substr(message.find("] ") + 2), 240); };
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) throw ShapeError(fmt::format("is cut short: its JSON stops at byte {}", text.size()));
    throw ShapeError("is not JSON: " + reason(error.what()));
  } catch (const Json::exception& error) {
    throw ShapeError(reason(error.what()));
  }
}

void check_format(const Json& json) {
  if (!json.is_object()) throw ShapeError(fmt::format("is not a matrix: it holds a JSON {}", json.type_name()));
  if (!json.contains("format")) throw ShapeError("is not a matrix: it has no \"format\"");
  const Json& format = json["format"];
  if (format == matrix_format) return;
  if (format.is_number_integer() && format > matrix_format) {
    throw ShapeError(fmt::format("has format {}, and this clquirks reads format {}: use a newer release", format.dump(),
                                 matrix_format));
  }
  throw ShapeError(fmt::format("format: expected {}, found {}", matrix_format, shorten(json_text(format), 40)));
}

template <class Record>
std::vector<Record> read_records(const Json& json, const std::string& key) {
  if (!json.contains(key)) throw ShapeError(key + ": is missing");
  const Json& list = json[key];
  if (!list.is_array()) throw ShapeError(fmt::format("{}: expected an array, found {}", key, list.type_name()));
  std::vector<Record> records;
  try {
    for (const Json& record : list) records.push_back(record.get<Record>());
  } catch (const ShapeError& error) {
    throw ShapeError(fmt::format("{}[{}]: {}", key, records.size(), error.what()));
  }
  return records;
}

template <class Record>
std::set<std::string_view> unique_ids(const std::vector<Record>& records, std::string_view key) {
  std::set<std::string_view> ids;
  for (const Record& record : records) {
    if (record.id.text.empty() || record.id.text.size() > max_id_bytes) {
      throw ShapeError(fmt::format("{}[{}]: id: must have 1 to {} bytes", key, ids.size(), max_id_bytes));
    }
    if (!ids.insert(record.id.text).second) {
      throw ShapeError(fmt::format("{}[{}]: the id \"{}\" is used twice", key, ids.size(), record.id.text));
    }
  }
  return ids;
}

void check_references(const Matrix& matrix) {
  const auto runs = unique_ids(matrix.runs, "runs");
  const auto probes = unique_ids(matrix.probes, "probes");
  const auto devices = unique_ids(matrix.devices, "devices");
  const auto check = [](std::string_view key, size_t index, std::string_view field, const auto& id, const auto& ids) {
    if (ids.contains(id.text)) return;
    throw ShapeError(fmt::format("{0}[{1}]: the {2} \"{3}\" is not among the {2}s", key, index, field, id.text));
  };
  for (size_t i = 0; i < matrix.results.size(); ++i) {
    check("results", i, "probe", matrix.results[i].probe, probes);
    check("results", i, "device", matrix.results[i].device, devices);
    check("results", i, "run", matrix.results[i].run, runs);
  }
  for (size_t i = 0; i < matrix.figures.size(); ++i) {
    check("figures", i, "device", matrix.figures[i].device, devices);
    check("figures", i, "run", matrix.figures[i].run, runs);
  }
}

template <class Record>
void append_records(std::string& text, std::string_view key, const std::vector<Record>& records) {
  text += fmt::format(",\n\"{}\": [", key);
  for (const Record& record : records) {
    text += &record == records.data() ? "\n" : ",\n";
    text += json_text(record);
  }
  text += records.empty() ? "]" : "\n]";
}

}  // namespace

std::optional<std::string> excess_of_cells(const Matrix& matrix) {
  const size_t devices = matrix.devices.size();
  if (devices <= max_matrix_devices && devices * matrix.probes.size() <= max_matrix_cells) return std::nullopt;
  return fmt::format("has {} devices by {} probes, and the limits are {} devices and {} cells", devices,
                     matrix.probes.size(), max_matrix_devices, max_matrix_cells);
}

Matrix parse_matrix(std::string_view text, const std::string& name, const std::vector<Probe>& cut_probes) {
  try {
    const Json json = parse_json(text);
    check_format(json);
    Matrix matrix{.runs = read_records<Run>(json, "runs"),
                  .probes = read_records<Probe>(json, "probes"),
                  .devices = read_records<Device>(json, "devices"),
                  .results = read_records<Result>(json, "results")};
    if (matrix.probes.empty()) matrix.probes = cut_probes;
    if (json.contains("figures")) matrix.figures = read_records<Figure>(json, "figures");
    FieldReader(json).optional("missing_runners", matrix.missing_runners);
    if (const auto excess = excess_of_cells(matrix)) throw ShapeError(*excess);
    check_references(matrix);
    return matrix;
  } catch (const ShapeError& error) {
    throw InputError(one_line(name + ": " + shorten(error.what(), 400)));
  }
}

Matrix read_matrix(const std::filesystem::path& path) {
  std::error_code left_to_read_file;
  const auto file = std::filesystem::is_directory(path, left_to_read_file) ? path / "matrix.json" : path;
  return parse_matrix(read_file(file, max_matrix_bytes), file.string());
}

std::string matrix_json(const Matrix& matrix) {
  std::string text = fmt::format("{{\n\"format\": {}", matrix_format);
  if (!matrix.missing_runners.empty()) append_records(text, "missing_runners", matrix.missing_runners);
  append_records(text, "runs", matrix.runs);
  append_records(text, "probes", matrix.probes);
  append_records(text, "devices", matrix.devices);
  append_records(text, "results", matrix.results);
  if (!matrix.figures.empty()) append_records(text, "figures", matrix.figures);
  text += "\n}\n";
  return text;
}

}  // namespace clq
