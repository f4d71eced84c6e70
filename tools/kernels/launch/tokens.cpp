#include "tokens.hpp"

#include <algorithm>
#include <cctype>

namespace clq {
namespace {

bool is_word_character(unsigned char c) { return std::isalnum(c) || c == '_'; }

// The length of the comment, the space or the escaped line end that `rest` begins with. A line end is none of them.
size_t blank_length(std::string_view rest) {
  if (rest.starts_with("//")) return std::min(rest.find('\n'), rest.size());
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size() - 2) + 2;
  if (rest.starts_with("\\\n") || rest.starts_with("\\\r\n")) return rest.find('\n') + 1;
  return rest[0] != '\n' && std::isspace(static_cast<unsigned char>(rest[0])) ? 1 : 0;
}

Token token_at(std::string_view rest) {
  size_t length = 1;
  const auto take_while = [&](const auto& belongs) {
    while (length < rest.size() && belongs(rest[length])) ++length;
  };
  if (std::isdigit(static_cast<unsigned char>(rest[0]))) {
    take_while([](char c) { return is_word_character(c) || c == '.'; });
    return {TokenKind::number, rest.substr(0, length)};
  }
  if (is_word_character(rest[0])) {
    take_while(is_word_character);
    return {TokenKind::word, rest.substr(0, length)};
  }
  if (rest[0] != '"' && rest[0] != '\'') return {TokenKind::symbol, rest.substr(0, 1)};
  while (length < rest.size() && rest[length] != rest[0] && rest[length] != '\n') {
    length += rest[length] == '\\' ? 2 : 1;
  }
  if (length < rest.size() && rest[length] == rest[0]) ++length;
  return {TokenKind::quoted, rest.substr(0, length)};
}

}  // namespace

std::vector<Token> tokens_of(std::string_view source) {
  std::vector<Token> tokens;
  bool starts_line = true;
  bool in_directive = false;
  for (size_t at = 0; at < source.size();) {
    if (source[at] == '\n') {
      starts_line = true;
      ++at;
    } else if (const size_t blank = blank_length(source.substr(at))) {
      at += blank;
    } else {
      if (starts_line) in_directive = source[at] == '#';
      const Token token = token_at(source.substr(at));
      tokens.push_back({token.kind, token.text, at, starts_line, in_directive});
      starts_line = false;
      at += token.text.size();
    }
  }
  return tokens;
}

WordSet words_of(std::string_view source) {
  WordSet words;
  for (const Token& token : tokens_of(source)) {
    if (token.kind == TokenKind::word) words.emplace(token.text);
  }
  return words;
}

WordSet called_words_of(std::string_view source) {
  const auto tokens = tokens_of(source);
  WordSet words;
  for (size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].text == "(" && tokens[i - 1].kind == TokenKind::word) words.emplace(tokens[i - 1].text);
  }
  return words;
}

}  // namespace clq
