// Gives the lines of a launch file their meaning.
#pragma once

#include <map>

#include "argument_reader.hpp"
#include "words.hpp"

namespace clq {

// Takes sections and settings in the order of the file. Throws InputError, which names no place.
class LaunchReader {
 public:
  explicit LaunchReader(Launch& launch) : launch_(launch) {}

  void begin_section(std::string_view name);
  void set(std::string_view key, std::string_view value);
  void set_in_header(std::string_view key, std::string_view value);

  // Checks the section as a whole.
  void end_section();

 private:
  enum class Section { none, config, test };

  // What `[config]` hands down to each test. The sizes' defaults are piglit's.
  struct Settings {
    LaunchTest test{.global = {1, 1, 1}, .local = {1, 1, 1}};
    size_t dimensions = 1;
  };

  bool set_in_config(std::string_view key, std::string_view value);
  bool set_in_either(std::string_view key, std::string_view value);
  void add_argument(std::string_view text, Direction direction);
  CaseId fresh_id(std::string_view name);

  Launch& launch_;
  Section section_ = Section::none;
  Settings usual_, current_;
  std::map<std::string, size_t> uses_of_id_{{whole_case.text, 1}};
  size_t held_bytes_ = 0;
};

}  // namespace clq
