// Just enough of C++'s syntax to cut a clang-formatted file into its top-level declarations.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clq {

// A piece of source, and the same with the insides of comments and literals blanked, for searching.
struct Code {
  std::string text;
  std::string bare;

  static Code of(std::string_view source);

  Code slice(size_t begin, size_t end) const;

  // From the first `open` bracket at or after `from` to its partner, both included. Empty if there is none.
  Code bracketed(char open, size_t from = 0) const;
};

struct Definition {
  std::string comment;
  Code code;
  std::set<std::string> names;  // What it declares.
  bool is_gpu_member = false;
};

struct SourceFile {
  std::vector<std::string> own_includes;     // File names.
  std::vector<std::string> system_includes;  // Whole lines.
  std::vector<Definition> definitions;       // With namespaces opened, and `struct Gpu` cut into its members.
};

SourceFile parse_source(std::string_view source);

struct Word {
  std::string_view text;
  size_t at = 0;
  bool is_member = false;  // It follows a dot or an arrow.
};

std::vector<Word> identifiers_in(std::string_view bare);

}  // namespace clq
