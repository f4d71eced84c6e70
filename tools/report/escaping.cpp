#include "escaping.hpp"

#include <algorithm>
#include <cctype>

#include "text.hpp"

namespace clq {
namespace {

bool is_one_of(unsigned char c, std::string_view set) {
  return set.find(static_cast<char>(c)) != std::string_view::npos;
}

bool is_plain_word(std::string_view word) {
  const auto plain = [](unsigned char c) { return std::isalnum(c) || c >= 0x80 || is_one_of(c, "_.,;()+-=/'\"%?"); };
  // An underscore between two letters or digits is the one kind that cannot start or end emphasis.
  for (size_t at = 0; (at = word.find('_', at)) != std::string_view::npos; ++at) {
    const auto alphanumeric = [&](size_t i) {
      return i < word.size() && std::isalnum(static_cast<unsigned char>(word[i]));
    };
    if (at == 0 || !alphanumeric(at - 1) || !alphanumeric(at + 1)) return false;
  }
  return std::all_of(word.begin(), word.end(), plain) && !contains_any_case(word, "www.");
}

}  // namespace

std::string printable(std::string_view text) {
  std::string clean;
  const auto add = [&](std::string_view piece) {
    const bool ascii = std::all_of(piece.begin(), piece.end(), [](unsigned char c) { return c >= ' ' && c <= '~'; });
    if (ascii) {
      clean += without_ci_commands(std::string(piece));
    } else {
      clean += replace_all(replace_all(one_line(piece), "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD");
    }
  };
  for (size_t end = 0; (end = text.find_first_of("\n\t")) != std::string_view::npos; text.remove_prefix(end + 1)) {
    add(text.substr(0, end > 0 && text[end - 1] == '\r' ? end - 1 : end));
    clean += text[end];
  }
  add(text);
  return clean;
}

bool is_web_address(std::string_view text) {
  const auto allowed = [](unsigned char c) { return c > ' ' && c <= '~' && !is_one_of(c, "<>\"`\\|"); };
  return (text.starts_with("https://") || text.starts_with("http://")) && text.size() <= 2000 &&
         std::all_of(text.begin(), text.end(), allowed);
}

bool is_base64_png(std::string_view text) {
  constexpr std::string_view signature_and_header = "iVBORw0KGgoAAAANSUhEU";
  const std::string_view digits = text.substr(0, text.find_last_not_of('=') + 1);
  return text.starts_with(signature_and_header) && text.size() % 4 == 0 && text.size() - digits.size() <= 2 &&
         std::all_of(digits.begin(), digits.end(),
                     [](unsigned char c) { return std::isalnum(c) || is_one_of(c, "+/"); });
}

namespace markdown {

std::string code(std::string_view text, size_t max_bytes) {
  const std::string line(trim(one_line(shorten(text, max_bytes))));
  if (line.empty()) return "";
  if (line.find_first_of("`|\\<") == std::string::npos && line.find("](") == std::string::npos) return "`" + line + "`";

  // Renderers differ on bars and backslashes in a table's code spans, and agree on character references.
  std::string escaped = "<code>";
  for (const unsigned char c : line) {
    if (c == '@') {
      escaped += "<span>@</span>";  // Addresses are linked after references are resolved, but not across a tag.
    } else if (std::ispunct(c) && !is_one_of(c, ",;()+-=/'%?")) {
      escaped += "&#" + std::to_string(c) + ";";
    } else {
      escaped += static_cast<char>(c);
    }
  }
  return escaped + "</code>";
}

std::string code_in_list(std::string_view text, size_t max_bytes) {
  const std::string line(trim(one_line(shorten(text, max_bytes))));
  return line.empty() || line.find('`') != std::string::npos ? code(text, max_bytes) : "`" + line + "`";
}

std::string prose(std::string_view text, size_t max_bytes) {
  const std::string line = one_line(shorten(text, max_bytes));
  std::string result;
  for (const std::string_view word : split(line, ' ')) {
    if (word.empty()) continue;
    if (!result.empty()) result += ' ';
    const std::string_view stem = word.substr(0, word.find_last_not_of(".,;:") + 1);
    result.append(is_plain_word(stem) ? std::string(stem) : code(stem, max_bytes)).append(word.substr(stem.size()));
  }
  return result;
}

std::string source(std::string_view text) { return is_web_address(text) ? "<" + std::string(text) + ">" : prose(text); }

std::string block(std::string_view text, std::string_view language, size_t max_bytes) {
  std::string body = printable(shorten(text, max_bytes));
  if (!body.ends_with('\n')) body += '\n';
  size_t longest = 2;
  size_t length = 0;
  for (const char c : body) {
    length = c == '`' ? length + 1 : 0;
    longest = std::max(longest, length);
  }
  const std::string fence(longest + 1, '`');
  return fence + std::string(language) + "\n" + body + fence + "\n";
}

}  // namespace markdown
}  // namespace clq
