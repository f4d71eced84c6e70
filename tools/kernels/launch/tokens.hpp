// OpenCL C as a row of tokens. Nothing is preprocessed, so what is read from them is a hint and needs confirming.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clq {

enum class TokenKind { word, number, quoted, symbol };

struct Token {
  TokenKind kind = TokenKind::symbol;
  std::string_view text;  // Within the source.
  size_t offset = 0;
  bool starts_line = false;
  bool in_directive = false;

  size_t end() const { return offset + text.size(); }
};

// Without the comments. A symbol is one character.
std::vector<Token> tokens_of(std::string_view source);

using WordSet = std::set<std::string, std::less<>>;

WordSet words_of(std::string_view source);

// The words that stand before an opening parenthesis.
WordSet called_words_of(std::string_view source);

}  // namespace clq
