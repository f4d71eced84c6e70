#include "shipped.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "text.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& workaround_files();

namespace {

// As a shell does: "a{,2}" is "a" and "a2".
void add_expansions(const std::string& pattern, std::vector<std::string>& words) {
  const size_t open = pattern.find('{');
  if (open == std::string::npos) return words.push_back(pattern);
  const size_t close = pattern.find('}', open);
  for (const std::string_view choice : split(std::string_view(pattern).substr(open + 1, close - open - 1), ',')) {
    add_expansions(pattern.substr(0, open).append(choice) + pattern.substr(close + 1), words);
  }
}

void append_with_includes(std::string_view text, std::set<std::string>& included, std::string& code) {
  for (const std::string_view line : split(trim(text), '\n')) {
    if (!line.starts_with("#include \"")) {
      code.append(line).append("\n");
      continue;
    }
    const std::string file = "common/" + std::filesystem::path(split(line, '"')[1]).filename().string();
    if (included.insert(file).second) append_with_includes(workaround_files().at(file), included, code);
  }
}

void read_opening_line(std::string_view line, Shipped& shipped) {
  const auto words = split(line, ' ');
  const std::string_view key = words.front();
  if (!key.ends_with(':')) {
    shipped.summary.append(shipped.summary.empty() ? "" : " ").append(line);
    return;
  }
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const std::string text(*word);
    if (key == "Probes:") shipped.probes.push_back({text});
    if (key == "Unless:") shipped.unless.push_back({text});
    if (key == "Replaces:") add_expansions(text, shipped.replaces);
    if (key == "Operand:") shipped.operand = text;
  }
}

Shipped read_shipped(const std::filesystem::path& file, std::string_view text) {
  constexpr std::string_view comment = "// ";
  Shipped shipped{.name = {file.stem().string()}};
  if (!file.has_parent_path()) {
    shipped.form = file.extension() == ".cl" ? WorkaroundForm::built_in : WorkaroundForm::call;
  }
  for (; text.starts_with(comment); text.remove_prefix(text.find('\n') + 1)) {
    read_opening_line(text.substr(comment.size(), text.find('\n') - comment.size()), shipped);
  }
  std::set<std::string> included;
  append_with_includes(text, included, shipped.code);
  return shipped;
}

}  // namespace

const std::vector<Shipped>& shipped_workarounds() {
  static const std::vector<Shipped> all = [] {
    std::vector<Shipped> read;
    for (const auto& [file, text] : workaround_files()) {
      if (!file.starts_with("common/")) read.push_back(read_shipped(file, text));
    }
    std::ranges::sort(read, {}, &Shipped::name);
    return read;
  }();
  return all;
}

const Shipped* shipped_for(const ProbeId& probe) {
  for (const Shipped& shipped : shipped_workarounds()) {
    if (std::ranges::count(shipped.probes, probe) > 0) return &shipped;
  }
  return nullptr;
}

void add_shipped_workaround(Probe& probe) {
  const Shipped* shipped = shipped_for(probe.id);
  if (!shipped) return;
  probe.workaround_code = trim(shipped->code);
  if (!shipped->is_fix()) return;
  probe.fix = shipped->name;
  probe.workaround = shipped->summary;
}

}  // namespace clq
