#include "pruning.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "tokens.hpp"

namespace clq {
namespace {

using Tokens = std::span<const Token>;

// Each try is a build or three. What is left after these is for C-Vise.
constexpr size_t most_tries_a_step = 40;

// A directive, a function or a declaration, at the program's top level.
struct Piece {
  std::string text;
  WordSet names;  // What it defines. With none it is not understood, and stays.
  WordSet uses;
  std::string directive;
  bool is_kernel = false;
  bool kept = true;
};

int nesting_change(const Token& token) {
  if (token.text == "(" || token.text == "{" || token.text == "[") return 1;
  return token.text == ")" || token.text == "}" || token.text == "]" ? -1 : 0;
}

size_t directive_length(Tokens rest) {
  return std::find_if(rest.begin() + 1, rest.end(), [](const Token& token) { return token.starts_line; }) -
         rest.begin();
}

size_t declaration_length(Tokens rest) {
  int depth = 0;
  bool is_function = false;
  bool is_initialised = false;
  for (size_t i = 0; i < rest.size(); ++i) {
    if (rest[i].in_directive) continue;
    if (depth == 0 && rest[i].text == "=") is_initialised = true;
    if (depth == 0 && rest[i].text == "{") {
      is_function = i > 0 && rest[i - 1].text == ")" && rest[0].text != "typedef" && !is_initialised;
    }
    depth += nesting_change(rest[i]);
    if (depth > 0) continue;
    if (rest[i].text == ";" || (rest[i].text == "}" && is_function)) return i + 1;
    // A macro that makes whole functions is written with no semicolon, and often just before a directive.
    if (rest[i].text == ")" && i + 1 < rest.size() && rest[i + 1].in_directive && rest[1].text == "(") return i + 1;
  }
  return rest.size();
}

// A declared name is a word outside all brackets that no other word follows.
WordSet declared_names(Tokens tokens) {
  WordSet names;
  int depth = 0;
  for (size_t i = 0; i + 1 < tokens.size(); ++i) {
    const Token& token = tokens[i];
    const Token& next = tokens[i + 1];
    depth += token.in_directive ? 0 : nesting_change(token);
    const bool is_name = token.kind == TokenKind::word && !token.in_directive && !token.text.starts_with("__attr");
    const bool ends_type = next.kind == TokenKind::symbol ? next.text != "*" : next.text.starts_with("__attr");
    const bool is_enumerator = depth == 1 && (tokens[0].text == "enum" || tokens[1].text == "enum");
    if (is_name && ((depth == 0 && ends_type) || is_enumerator)) names.emplace(token.text);
  }
  for (const char* keyword : {"struct", "union", "enum", "void", "kernel", "__kernel"}) names.erase(keyword);
  return names;
}

// What lies between two tokens is kept if it is only white space.
std::string text_without_comments(Tokens tokens, std::string_view source) {
  std::string text(tokens[0].text);
  for (size_t i = 1; i < tokens.size(); ++i) {
    std::string_view gap = source.substr(tokens[i - 1].end(), tokens[i].offset - tokens[i - 1].end());
    if (gap.find('/') != std::string_view::npos) gap = tokens[i].starts_line ? "\n" : " ";
    text.append(gap).append(tokens[i].text);
  }
  return text + "\n";
}

Piece piece_of(Tokens tokens, std::string_view source) {
  Piece piece{text_without_comments(tokens, source)};
  piece.uses = words_of(piece.text);
  if (tokens[0].in_directive) {
    if (tokens.size() > 1) piece.directive = tokens[1].text;
    if (tokens.size() > 2 && (piece.directive == "define" || piece.directive == "undef")) {
      piece.names.emplace(tokens[2].text);
    }
    return piece;
  }
  piece.is_kernel = piece.uses.contains("kernel") || piece.uses.contains("__kernel");
  const bool begins_with_macro = tokens.size() > 1 && tokens[1].text == "(" && !tokens[0].text.starts_with("__attr");
  if (!begins_with_macro) piece.names = declared_names(tokens);
  return piece;
}

std::vector<Piece> pieces_of(std::string_view source) {
  const std::vector<Token> tokens = tokens_of(source);
  std::vector<Piece> pieces;
  for (Tokens rest = tokens; !rest.empty();) {
    const size_t length = rest[0].in_directive ? directive_length(rest) : declaration_length(rest);
    pieces.push_back(piece_of(rest.first(length), source));
    rest = rest.subspan(length);
  }
  return pieces;
}

// Leaves out the conditions that guard nothing.
std::string text_of_kept(const std::vector<Piece>& pieces) {
  std::vector<const Piece*> shown;
  for (const Piece& piece : pieces) {
    if (!piece.kept) continue;
    const auto last_begins = [&](const char* start) {
      return !shown.empty() && shown.back()->directive.starts_with(start);
    };
    while (piece.directive == "endif" && last_begins("el")) shown.pop_back();
    if (piece.directive == "endif" && last_begins("if")) {
      shown.pop_back();
    } else {
      shown.push_back(&piece);
    }
  }
  std::string text;
  for (const Piece* piece : shown) text += piece->text;
  return text;
}

// The kept pieces that no root names, directly or not.
std::vector<Piece*> unreached(std::vector<Piece>& pieces, const std::function<bool(const Piece&)>& is_root) {
  std::multimap<std::string, const Piece*> definers;
  std::vector<const Piece*> pending;
  for (const Piece& piece : pieces) {
    if (!piece.kept) continue;
    for (const std::string& name : piece.names) definers.emplace(name, &piece);
    if (is_root(piece)) pending.push_back(&piece);
  }
  std::set<const Piece*> reached;
  while (!pending.empty()) {
    const Piece* piece = pending.back();
    pending.pop_back();
    if (!reached.insert(piece).second) continue;
    for (const std::string& word : piece->uses) {
      while (const auto definer = definers.extract(word)) pending.push_back(definer.mapped());
    }
  }
  std::vector<Piece*> others;
  for (Piece& piece : pieces) {
    if (piece.kept && !reached.contains(&piece)) others.push_back(&piece);
  }
  return others;
}

class Pruner {
 public:
  Pruner(const std::string& source, const AcceptsSource& accepts) : best(source), accepts_(accepts) {}

  // Tries all of them at once, then each half. The later half goes first, since it may use the earlier one.
  void drop(const std::vector<Piece>& pieces, const std::vector<Piece*>& candidates) {
    std::vector<std::span<Piece* const>> groups{candidates};
    for (size_t tries = 0; !groups.empty() && tries < most_tries_a_step; ++tries) {
      const auto group = groups.back();
      groups.pop_back();
      for (Piece* piece : group) piece->kept = false;
      if (take(text_of_kept(pieces))) continue;
      for (Piece* piece : group) piece->kept = true;
      if (group.size() < 2) continue;
      groups.push_back(group.first(group.size() / 2));
      groups.push_back(group.subspan(group.size() / 2));
    }
  }

  bool take(const std::string& source) {
    if (source != best && !accepts_(source)) return false;
    best = source;
    return true;
  }

  std::string best;

 private:
  const AcceptsSource& accepts_;
};

}  // namespace

std::string pruned(const std::string& source, const AcceptsSource& accepts) {
  Pruner pruner(source, accepts);
  std::vector<Piece> pieces = pieces_of(source);
  if (!pruner.take(text_of_kept(pieces))) return source;

  std::vector<Piece*> kernels;
  for (Piece& piece : pieces) {
    if (piece.is_kernel) kernels.push_back(&piece);
  }
  pruner.drop(pieces, kernels);

  // Once a condition has gone, so may the macro that it asked about: a header's guard, say.
  for (int round = 0; round < 2; ++round) {
    pieces = pieces_of(pruner.best);
    pruner.drop(pieces, unreached(pieces, [](const Piece& piece) { return piece.is_kernel || piece.names.empty(); }));
  }
  return pruner.best;
}

std::string reach_of_kernel(const std::string& source, const std::string& kernel) {
  std::vector<Piece> pieces = pieces_of(source);
  const auto defines_it = [&](const Piece& piece) { return piece.names.contains(kernel); };
  if (std::none_of(pieces.begin(), pieces.end(), defines_it)) return source;
  for (Piece* piece : unreached(pieces, defines_it)) piece->kept = false;
  return text_of_kept(pieces);
}

}  // namespace clq
