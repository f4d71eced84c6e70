#include "header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "identity_record.hpp"
#include "installation.hpp"
#include "text.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& header_parts();

namespace {

// Octal escapes, unlike hexadecimal ones, end by themselves. A question mark could begin a trigraph.
std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const unsigned char c : text) {
    const bool plain = c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?';
    literal += plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return literal + '"';
}

// Can neither end its comment nor open another.
std::string c_comment(std::string_view text) {
  std::string words = one_line(shorten(text, 400));
  std::erase_if(words, [](unsigned char c) { return c > '~'; });
  for (const auto* pair : {"*/", "/*", "??", "??"})
    words = replace_all(words, pair, fmt::format("{} {}", pair[0], pair[1]));
  return "/* " + words + " */";
}

std::string probe_entries(const Knowledge& knowledge) {
  std::string entries;
  for (const Probe* probe : knowledge.probes()) {
    entries += fmt::format("  {}\n", c_comment("Affected unless: " + probe->summary));
    if (probe->workaround) entries += fmt::format("  {}\n", c_comment("Workaround: " + *probe->workaround));
    entries += fmt::format("  {},\n", macro_name(probe->id));
  }
  return entries;
}

std::string id_entries(const Knowledge& knowledge) {
  std::string entries;
  for (const Probe* probe : knowledge.probes()) entries += fmt::format("      {},\n", c_string(probe->id.text));
  return entries;
}

std::string macro_entries(const Knowledge& knowledge) {
  std::string entries;
  for (const Probe* probe : knowledge.probes()) entries += fmt::format("      {},\n", c_string(macro_name(probe->id)));
  return entries;
}

std::string column_entries(const Knowledge& knowledge) {
  constexpr size_t cells_per_line = 100;
  std::string entries;
  for (const MeasuredColumn& column : knowledge.columns()) {
    if (!column.device->settings.empty()) continue;
    const clquirks_identity identity = identity_record(*column.device);
    const clquirks_release& release = identity.release;
    entries += fmt::format("      {{{{{}, {}, {}, {{{}, {{{}}}, {}, {}, {}, {}}}, {:#x}ULL}},",
                           c_string(identity.family), c_string(identity.model), c_string(identity.instruction_set),
                           c_string(release.text), fmt::join(release.numbers, ", "), release.count, release.series,
                           release.preview, release.weekly, identity.build);
    for (size_t at = 0; at == 0 || at < column.cells.size(); at += cells_per_line) {
      entries += "\n       " + c_string(column.cells.substr(at, cells_per_line));
    }
    entries += "},\n";
  }
  return entries;
}

// The code that `query` runs, in the order of its includes and without them.
std::string shared_code() {
  std::string code;
  for (const char* part : {"driver_families.h", "identify.h", "../os/instruction_set.h", "figures.h", "decide.h"}) {
    for (const std::string_view line : split(header_parts().at(part), '\n')) {
      if (!line.starts_with("#include \"")) code.append(line).append("\n");
    }
  }
  return code;
}

}  // namespace

std::string workarounds_header(const Knowledge& knowledge) {
  const std::map<std::string_view, std::string> values{{"VERSION", std::string(suite_version())},
                                                       {"PROBES", probe_entries(knowledge)},
                                                       {"IDS", id_entries(knowledge)},
                                                       {"MACROS", macro_entries(knowledge)},
                                                       {"SHARED", shared_code()},
                                                       {"COLUMNS", column_entries(knowledge)}};
  // One pass, so that a matrix's text is never taken for a placeholder.
  std::string header;
  bool placeholder = false;
  for (const std::string_view piece : split(header_parts().at("header.h.in"), '@')) {
    header += placeholder ? values.at(piece) : piece;
    placeholder = !placeholder;
  }
  return header;
}

}  // namespace clq
