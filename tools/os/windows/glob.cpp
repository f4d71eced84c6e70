#include "glob.hpp"

#include <regex>

namespace clq {
namespace {

// The length of the pattern's first element, if that matches the letter: ?, a set, or a letter that may be escaped.
size_t element_matching(std::string_view pattern, char letter) {
  if (pattern.starts_with('?')) return 1;
  const bool is_negated = pattern.starts_with("[!") || pattern.starts_with("[^");
  const size_t first = is_negated ? 2 : 1;
  if (const size_t end = pattern.find(']', first + 1); pattern.starts_with('[') && end != std::string_view::npos) {
    bool is_in_set = false;
    for (size_t at = first; at < end; ++at) {
      const char lowest = pattern[at];
      if (at + 2 < end && pattern[at + 1] == '-') at += 2;
      is_in_set |= lowest <= letter && letter <= pattern[at];
    }
    return is_in_set != is_negated ? end + 1 : 0;
  }
  const size_t length = pattern.starts_with('\\') ? 2 : 1;
  return pattern.size() >= length && pattern[length - 1] == letter ? length : 0;
}

}  // namespace

// Windows' own matcher has no sets, and takes the semicolon of a case's id for a separator.
bool matches_glob(const std::string& pattern, const std::string& text) {
  size_t in_pattern = 0, in_text = 0;
  std::optional<std::pair<size_t, size_t>> after_star;
  while (in_text < text.size()) {
    if (pattern[in_pattern] == '*') {
      after_star = {++in_pattern, in_text};
    } else if (const size_t length = element_matching(std::string_view(pattern).substr(in_pattern), text[in_text])) {
      in_pattern += length;
      ++in_text;
    } else if (after_star) {
      in_pattern = after_star->first;
      in_text = ++after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string::npos;
}

std::optional<bool> matches_pattern(const std::string& pattern, const std::string& text) {
  try {
    return std::regex_search(text, std::regex(pattern, std::regex::extended | std::regex::nosubs));
  } catch (const std::regex_error&) {
    return std::nullopt;
  }
}

}  // namespace clq
