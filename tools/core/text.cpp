#include "text.hpp"

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>

namespace clq {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const size_t first = text.find_first_not_of(space);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(space) - first + 1);
}

bool contains_any_case(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos; text.remove_prefix(end + 1)) {
    pieces.push_back(text.substr(0, end));
  }
  pieces.push_back(text);
  return pieces;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  if (from.empty()) return text;
  std::string replaced;
  size_t done = 0;
  for (size_t at = 0; (at = text.find(from, done)) != std::string::npos; done = at + from.size()) {
    replaced.append(text, done, at - done).append(to);
  }
  replaced.append(text, done);
  return replaced;
}

std::string slug(std::string_view text) {
  std::string result;
  for (const char c : lower_case(text)) {
    if (std::isalnum(static_cast<unsigned char>(c)) || (c == '.' && !result.empty())) {
      result += c;
    } else if (!result.empty() && result.back() != '-') {
      result += '-';
    }
  }
  if (result.ends_with('-')) result.pop_back();
  return result;
}

std::string valid_utf8(std::string_view bytes) {
  using nlohmann::json;
  if (std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return c < 0x80; })) return std::string(bytes);
  return json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
}

std::string without_layout_marks(std::string text) {
  // U+200E and U+200F, U+2028 to U+202E, and U+2066 to U+2069.
  const auto is_mark = [](unsigned char second, unsigned char third) {
    if (second == 0x81) return third >= 0xA6 && third <= 0xA9;
    return second == 0x80 && (third == 0x8E || third == 0x8F || (third >= 0xA8 && third <= 0xAE));
  };
  if (text.find('\xE2') == std::string::npos) return text;
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool mark = text[at] == '\xE2' && at + 2 < text.size() && is_mark(text[at + 1], text[at + 2]);
    plain += mark ? ' ' : text[at];
    if (mark) at += 2;
  }
  return plain;
}

std::string one_line(std::string_view text) {
  std::string line;
  for (const unsigned char c : without_layout_marks(valid_utf8(text))) {
    const bool c1_control = c >= 0x80 && c < 0xA0 && line.ends_with('\xC2');
    if (c1_control) line.pop_back();
    line += c < 0x20 || c == 0x7F || c1_control ? ' ' : static_cast<char>(c);
  }
  return without_ci_commands(std::move(line));
}

// GitHub obeys a line that starts with ::. It, Azure and TeamCity also obey a ## and a bracket anywhere in a line.
std::string without_ci_commands(std::string line) {
  if (trim(line).starts_with("::")) line.insert(line.find(':') + 1, " ");
  if (line.find("##") == std::string::npos) return line;
  for (const std::string command : {"[", "vso[", "teamcity["})
    line = replace_all(line, "##" + command, "## " + command);
  return line;
}

std::string shorten(std::string_view text, size_t max_bytes) {
  constexpr std::string_view ellipsis = "...";
  std::string valid = valid_utf8(text);
  if (valid.size() <= max_bytes) return valid;
  size_t end = max_bytes - std::min(max_bytes, ellipsis.size());
  while (end > 0 && (valid[end] & 0xC0) == 0x80) --end;
  return valid.substr(0, end).append(ellipsis);
}

std::string shell_quote(std::string_view word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || c == '/' || c == '.' || c == '-' || c == '_'; };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + replace_all(std::string(word), "'", "'\\''") + "'";
}

}  // namespace clq
