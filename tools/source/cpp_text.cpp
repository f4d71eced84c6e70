#include "cpp_text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

#include "text.hpp"

namespace clq {
namespace {

constexpr size_t nowhere = std::string_view::npos;

bool in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

int nesting(char c) { return (c == '(' || c == '{' || c == '[') - (c == ')' || c == '}' || c == ']'); }

// One past the end of the comment or literal that starts at `at`, or `at` if none does.
size_t end_of_text_at(std::string_view source, size_t at) {
  const std::string_view rest = source.substr(at);
  if (rest.starts_with("//")) return std::min(source.find('\n', at), source.size());
  if (rest.starts_with("/*")) return source.find("*/", at) + 2;
  if (rest.starts_with("R\"")) {
    const std::string closer = ")" + std::string(rest.substr(2, rest.find('(') - 2)) + '"';
    return source.find(closer, at) + closer.size();
  }
  const bool digit_separator = rest[0] == '\'' && at > 0 && in_word(source[at - 1]);
  if ((rest[0] != '"' && rest[0] != '\'') || digit_separator) return at;
  size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
  return at + end + 1;
}

// The last words before a `(`, `=`, `{`, `[` or `;` that are outside all brackets, or the word after `struct` and its
// like.
std::set<std::string> declared_names(std::string_view bare) {
  static const std::set<std::string_view> type_keywords{"struct", "class", "enum", "union", "using", "concept"};
  static const std::set<std::string_view> not_names{"alignas", "decltype", "__attribute__", "requires"};
  std::set<std::string> names;
  std::string_view last;
  const auto words = identifiers_in(bare);
  auto word = words.begin();
  for (size_t at = 0, depth = 0, angles = 0; at < bare.size(); ++at) {
    const char c = bare[at];
    if (word != words.end() && word->at == at) {
      if (depth + angles == 0) {
        if (type_keywords.contains(last) && word->text != "class") return {std::string(word->text)};
        last = word->text;
      }
      ++word;
    } else if (depth == 0 && names.empty() && (c == '<' || c == '>')) {
      angles += c == '<' ? 1 : -1;
    } else if (depth + angles == 0 && std::string_view("(={[;").find(c) != nowhere && !not_names.contains(last) &&
               !last.empty()) {
      if (names.empty() || c == '=') names.emplace(last);
      if (c == '(') break;
    }
    depth += nesting(c);
  }
  return names;
}

}  // namespace

Code Code::of(std::string_view source) {
  Code code{std::string(source), std::string(source)};
  for (size_t at = 0; at < source.size();) {
    const size_t end = std::min(end_of_text_at(source, at), source.size());
    // A literal's line ends are blanked too, so that its lines are never taken for directives or declarations.
    std::fill(code.bare.begin() + at, code.bare.begin() + end, source[at] == '/' ? ' ' : '"');
    at = std::max(end, at + 1);
  }
  return code;
}

Code Code::slice(size_t begin, size_t end) const {
  return {text.substr(begin, end - begin), bare.substr(begin, end - begin)};
}

Code Code::bracketed(char open, size_t from) const {
  const size_t begin = bare.find(open, from);
  int depth = 0;
  for (size_t at = begin; at < bare.size(); ++at) {
    depth += nesting(bare[at]);
    if (depth == 0) return slice(begin, at + 1);
  }
  return {};
}

std::vector<Word> identifiers_in(std::string_view bare) {
  std::vector<Word> words;
  for (size_t at = 0; at < bare.size(); ++at) {
    if (!in_word(bare[at])) continue;
    const size_t end = std::find_if_not(bare.begin() + at, bare.end(), in_word) - bare.begin();
    const std::string_view before = bare.substr(0, at);
    const bool is_member = (before.ends_with('.') && !before.ends_with("...")) || before.ends_with("->");
    words.push_back({bare.substr(at, end - at), at, is_member});
    at = end;
  }
  return words;
}

SourceFile parse_source(std::string_view source) {
  const Code code = Code::of(source);
  SourceFile file;
  Definition next;
  bool in_gpu = false;
  int depth = 0;
  const auto finish = [&](std::set<std::string> names) {
    next.names = std::move(names);
    file.definitions.push_back(std::exchange(next, {}));
  };
  for (size_t begin = 0, end = 0; (end = code.bare.find('\n', begin)) != nowhere; begin = end + 1) {
    const Code line = code.slice(begin, end + 1);
    const std::string_view bare = trim(line.bare), text = trim(line.text);
    if (next.code.text.empty()) {
      if (text.starts_with("#include <")) file.system_includes.emplace_back(text.substr(0, text.find('>') + 1));
      if (text.starts_with("#include \"")) file.own_includes.emplace_back(split(split(text, '"')[1], '/').back());
      const bool opens_namespace = bare.starts_with("namespace") && bare.ends_with('{');
      if (bare.empty() || bare[0] == '#' || opens_namespace || bare == "}") {
        next.comment = text.starts_with("//") ? next.comment + line.text : "";
        continue;
      }
      if (bare == "struct Gpu {" || (in_gpu && bare == "};")) {
        in_gpu = !in_gpu;
        next.code = line;
        finish({"Gpu"});
        continue;
      }
    }
    next.code.text += line.text;
    next.code.bare += line.bare;
    for (const char c : bare) depth += nesting(c);
    if (depth == 0 && (bare.ends_with(';') || bare.ends_with('}'))) {
      next.is_gpu_member = in_gpu;
      finish(declared_names(next.code.bare));
    }
  }
  return file;
}

}  // namespace clq
