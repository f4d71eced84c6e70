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

}  // namespace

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
