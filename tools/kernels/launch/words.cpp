#include "words.hpp"

#include <fmt/format.h>

#include "errors.hpp"
#include "text.hpp"
#include "values.hpp"

namespace clq {

void refuse_word(std::string_view wanted, std::string_view found) {
  constexpr size_t most_bytes_shown = 60;
  if (found.empty()) throw InputError(fmt::format("expected {}, and the line ends", wanted));
  throw InputError(fmt::format("expected {}, not '{}'", wanted, one_line(shorten(found, most_bytes_shown))));
}

std::string_view Words::peek() const {
  constexpr std::string_view separators = " \t,";
  const std::string_view text = rest_.substr(std::min(rest_.find_first_not_of(separators), rest_.size()));
  const size_t closing_quote = text.starts_with('"') ? text.find('"', 1) : std::string_view::npos;
  return text.substr(0, closing_quote == std::string_view::npos ? text.find_first_of(separators) : closing_quote + 1);
}

std::string_view Words::next(std::string_view wanted) {
  const std::string_view word = peek();
  if (word.empty()) refuse_word(wanted, word);
  rest_.remove_prefix(word.end() - rest_.begin());
  const bool is_quoted = word.size() > 1 && word.starts_with('"') && word.ends_with('"');
  return is_quoted ? word.substr(1, word.size() - 2) : word;
}

std::uint64_t Words::next_count(std::string_view wanted) {
  const std::string_view word = next(wanted);
  const auto count = parse_number(Scalar::u64, word);
  if (!count || word.starts_with('-')) refuse_word(wanted, word);
  return *count;
}

bool Words::next_truth() {
  if (take("true") || take("1")) return true;
  if (take("false") || take("0")) return false;
  refuse_word("true or false", peek());
}

bool Words::take(std::string_view keyword) {
  if (peek().size() != keyword.size() || lower_case(peek()) != lower_case(keyword)) return false;
  next(keyword);
  return true;
}

void Words::expect(std::string_view keyword) {
  if (!take(keyword)) refuse_word(keyword, peek());
}

void Words::expect_end() const {
  if (!is_at_end()) refuse_word("the end of the line", peek());
}

}  // namespace clq
