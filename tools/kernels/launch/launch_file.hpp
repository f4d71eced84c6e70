// Reads and writes piglit's program tests, with our extensions.
#pragma once

#include "launch.hpp"

namespace clq {

inline constexpr size_t max_launch_file_bytes = size_t{16} << 20;
inline constexpr size_t max_launch_data_bytes = size_t{1}
                                                << 30;  // Of one test's arguments, and of a file's listed numbers.
inline constexpr size_t max_launch_tests = 10000;

bool is_program_test(const std::filesystem::path& file);

// Opens a line of the header. To piglit it is a remark, so that a file with a header still runs there.
inline constexpr std::string_view header_mark = "#:";

// Reads a .program_test, or a kernel file with or without a `/*! !*/` comment. Throws InputError: "FILE:LINE: cause".
Launch read_launch(const std::filesystem::path& file);

// Likewise, from the text of that file.
Launch parse_launch(std::string_view text, const std::filesystem::path& file);

struct LaunchFile {
  std::filesystem::path path;
  std::string name;  // Its path below the folder that was given, less the extension.
};

// The file itself, or the .cl and .program_test files below a folder, in order of name. Throws InputError if none.
// Hidden files are left out, and so is a kernel with no tests that a .program_test names as its source.
std::vector<LaunchFile> find_launch_files(const std::filesystem::path& file_or_folder);

// A name as it stands in an id: safe in a glob, a command and the name of a test.
std::string id_text(std::string_view name);

// The source less its `/*! !*/` comment, if it has one.
std::string without_launch_comment(std::string_view source);

// One .cl file that stands alone, and reads back as this launch. A comment that `source` has is replaced.
std::string launch_text(const Launch& launch);

}  // namespace clq
