#include "probe_source.hpp"

#include <algorithm>

#include "errors.hpp"
#include "text.hpp"

namespace clq {
namespace {

using Line = std::vector<std::string_view>::const_iterator;

// The first line that starts so, leaving out those inside raw strings: a kernel's braces stand at any margin.
Line first_starting(std::string_view start, Line line, Line end) {
  for (bool in_raw_string = false; line != end; ++line) {
    if (!in_raw_string && line->starts_with(start)) break;
    const size_t opening = line->rfind("R\"(");
    if (opening != line->npos) in_raw_string = true;
    if (line->find(")\"", opening == line->npos ? 0 : opening) != line->npos) in_raw_string = false;
  }
  return line;
}

std::string without_margin(std::string_view margin, Line line, Line end) {
  std::string text;
  for (; line != end; ++line) text.append(line->substr(line->starts_with(margin) ? margin.size() : 0)).append("\n");
  return std::string(trim(text));
}

// The texts in quotes that follow `lead`, each with its line.
std::vector<std::pair<std::string_view, size_t>> literals_after(std::string_view lead, std::string_view source) {
  std::vector<std::pair<std::string_view, size_t>> found;
  for (size_t number = 1; const std::string_view line : split(source, '\n')) {
    if (const size_t at = line.find(lead); at != line.npos) {
      found.emplace_back(split(line.substr(at + lead.size()), '"').front(), number);
    }
    ++number;
  }
  return found;
}

std::map<ProbeId, ProbeEntry> places_of_probes() {
  std::map<ProbeId, ProbeEntry> places;
  for (const auto& [file, source] : embedded_sources()) {
    if (!file.ends_with(".cpp") || file.starts_with("suites/harness")) continue;
    for (const auto& [id, line] : literals_after("{.id = \"", source)) {
      const bool names_a_suite = parse_enum<Suite>(id.substr(0, id.find('.'))) && id.find('.') != id.npos;
      if (names_a_suite) places[{std::string(id)}] = {.source_file = std::string(file), .source_line = line};
    }
  }
  return places;
}

}  // namespace

std::string kernel_file_literal(std::string_view path) {
  return '"' + std::string(path.substr(path.find('/') + 1)) + '"';
}

std::vector<std::string> kernel_files_named_in(std::string_view code) {
  std::vector<std::string> paths;
  for (const auto& [path, text] : embedded_sources()) {
    if (path.ends_with(".cl") && code.find(kernel_file_literal(path)) != code.npos) paths.emplace_back(path);
  }
  return paths;
}

std::optional<ProbeListing> probe_listing(const ProbeId& probe) {
  static const auto places = places_of_probes();
  const auto place = places.find(probe);
  if (place == places.end()) return std::nullopt;
  const std::string& own_file = place->second.source_file;
  ProbeListing listing{probe_text(place->second).code, kernel_files_named_in(embedded_sources().at(own_file))};
  listing.files.push_back(own_file);
  return listing;
}

ProbeText probe_text(const ProbeEntry& entry) {
  if (entry.source_file.empty()) return {};
  const auto file = embedded_sources().find(entry.source_file);
  const auto lines = split(file == embedded_sources().end() ? "" : file->second, '\n');
  auto start = lines.begin() + std::min(entry.source_line, lines.size()) - 1;
  while (start != lines.begin() && !start->starts_with("PROBE(")) --start;
  if (!start->starts_with("PROBE(")) throw InputError("clquirks and clquirks-worker come from different builds");

  auto comment = start;
  while (comment != lines.begin() && comment[-1].starts_with("//")) --comment;
  const auto end = first_starting("}", start, lines.end());
  // The declaration's lines are indented further than the body's first.
  const auto body = std::find_if(start, end, [](std::string_view line) { return line.find_first_not_of(' ') == 2; });
  return {.first_line = static_cast<size_t>(start - lines.begin()) + 1,
          .history = replace_all(without_margin("// ", comment, start), "\n", " "),
          .code = without_margin("  ", body, end),
          .has_control = first_starting("  CONTROL {", body, end) != end};
}

}  // namespace clq
