// Takes the value of a launch file's line apart. All here throws InputError, which names the cause and not the place.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clq {

// Words are set apart by spaces or commas, and may stand in double quotes.
class Words {
 public:
  explicit Words(std::string_view text) : rest_(text) {}

  // Empty at the end.
  std::string_view peek() const;
  bool is_at_end() const { return peek().empty(); }

  // `wanted` says what should come, for the error if nothing does.
  std::string_view next(std::string_view wanted);
  std::uint64_t next_count(std::string_view wanted);
  bool next_truth();

  // Takes the next word if it is this one, in any letter case.
  bool take(std::string_view keyword);
  void expect(std::string_view keyword);
  void expect_end() const;

 private:
  std::string_view rest_;
};

[[noreturn]] void refuse_word(std::string_view wanted, std::string_view found);

}  // namespace clq
