#include "launch_file.hpp"

#include <fmt/format.h>

#include <cctype>

#include "errors.hpp"
#include "files.hpp"
#include "launch_reader.hpp"
#include "text.hpp"
#include "tokens.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr size_t nowhere = std::string_view::npos;
constexpr std::string_view opening = "/*!";
constexpr std::string_view closing = "!*/";

// An error that has its place already.
struct PlacedError : InputError {
  using InputError::InputError;
};

template <class Steps>
void at_line(const fs::path& file, size_t line, const Steps& steps) {
  try {
    steps();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    throw PlacedError(one_line(fmt::format("{}:{}: {}", file.string(), line, error.what())));
  }
}

std::string plain_text(std::string_view text, const fs::path& file) {
  if (text.find('\0') != nowhere) {
    throw InputError(one_line(file.string()) + " holds NUL bytes, as binaries and UTF-16 do: give text, in UTF-8");
  }
  if (trim(text).empty()) throw InputError(one_line(file.string()) + " is empty");
  return replace_all(replace_all(std::string(text), "\r\n", "\n"), "\r", "\n");
}

// Pages and chat programs put no-break spaces into what is copied from them.
std::string with_plain_spaces(std::string_view line) { return replace_all(std::string(line), "\xC2\xA0", " "); }

// Some compilers refuse those too. In a string they may be meant, and stay.
std::string with_plain_spaces_in_code(std::string_view source) {
  std::string code;
  size_t copied = 0;
  for (const Token& token : tokens_of(source)) {
    if (token.kind != TokenKind::quoted) continue;
    code += with_plain_spaces(source.substr(copied, token.offset - copied));
    code += token.text;
    copied = token.end();
  }
  return code + with_plain_spaces(source.substr(copied));
}

std::string_view less_remark(std::string_view line) { return trim(line.substr(0, line.find('#'))); }

std::optional<std::string> section_in(std::string_view line) {
  const std::string spaced = with_plain_spaces(line);
  const std::string_view text = less_remark(spaced);
  if (!text.starts_with('[') || !text.ends_with(']')) return std::nullopt;
  return lower_case(trim(text.substr(1, text.size() - 2)));
}

struct Comment {
  size_t start = 0;
  size_t end = 0;  // Past the "*/".
};

// Doxygen's comments open in the same way, and have no sections.
std::optional<Comment> launch_comment(std::string_view source) {
  for (size_t start = source.find(opening); start != nowhere;) {
    const size_t end = std::min(source.find("*/", start + opening.size()), source.size());
    for (const auto line : split(source.substr(start + opening.size(), end - start - opening.size()), '\n')) {
      const auto section = section_in(line);
      if (section == "config" || section == "test") return Comment{start, std::min(end + 2, source.size())};
    }
    start = source.find(opening, end);
  }
  return std::nullopt;
}

// Joins the lines that go on with a backslash, and leaves `at` on the last of them.
std::string whole_line(const std::vector<std::string_view>& lines, size_t& at) {
  std::string text(less_remark(with_plain_spaces(lines[at])));
  while (text.ends_with('\\')) {
    text.back() = ' ';
    if (at + 1 < lines.size()) text += less_remark(with_plain_spaces(lines[++at]));
  }
  return text;
}

std::pair<std::string, std::string_view> key_and_value(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == nowhere) refuse_word("KEY: VALUE, or a backslash at the end of the line before", line);
  return {lower_case(trim(line.substr(0, colon))), trim(line.substr(colon + 1))};
}

// Returns the program that follows `[program source]`, after empty lines that keep the file's line numbers.
std::optional<std::string> read_sections(std::string_view text, size_t first_line, const fs::path& file,
                                         Launch& launch) {
  LaunchReader reader(launch);
  const auto lines = split(text, '\n');
  size_t section_line = first_line;
  const auto end_section = [&] { at_line(file, section_line, [&] { reader.end_section(); }); };
  for (size_t at = 0; at < lines.size(); ++at) {
    const auto section = section_in(lines[at]);
    if (section) {
      end_section();
      section_line = first_line + at;
    }
    if (section == "program source") return std::string(at, '\n').append(lines[at].end(), text.end());
    at_line(file, first_line + at, [&] {
      if (section) return reader.begin_section(*section);
      const std::string spaced = with_plain_spaces(lines[at]);
      if (const std::string_view line = trim(spaced); line.starts_with(header_mark)) {
        const auto [key, value] = key_and_value(line.substr(header_mark.size()));
        return reader.set_in_header(key, value);
      }
      const std::string line = whole_line(lines, at);
      if (trim(line).empty()) return;
      const auto [key, value] = key_and_value(line);
      reader.set(key, value);
    });
  }
  end_section();
  return std::nullopt;
}

void read_kernel_file(const std::string& text, const fs::path& file, Launch& launch) {
  launch.source = text;
  const auto comment = launch_comment(text);
  if (!comment) return;
  const std::string_view whole = std::string_view(text).substr(comment->start, comment->end - comment->start);
  const size_t line = 1 + std::count(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(comment->start), '\n');
  at_line(file, line, [&] {
    if (!whole.ends_with(closing)) throw InputError("the comment with the tests does not end in !*/");
    const auto settings = whole.substr(opening.size(), whole.size() - opening.size() - closing.size());
    if (read_sections(settings, line, file, launch) || !launch.source_file.empty()) {
      throw InputError("a kernel file is its own program, and cannot name another");
    }
    if (launch_comment(std::string_view(text).substr(comment->end))) {
      throw InputError("a later comment has sections too: move them into this one");
    }
  });
}

void read_program_test(const std::string& text, const fs::path& file, Launch& launch) {
  const auto own_source = read_sections(text, 1, file, launch);
  at_line(file, 1, [&] {
    if (own_source.has_value() != launch.source_file.empty()) {
      throw InputError("it takes either a [program source] section or a program_source_file");
    }
    if (!own_source && !is_plain_file(launch.source_file)) {
      throw InputError("there is no source file " + launch.source_file.string());
    }
    launch.source =
        own_source ? *own_source : plain_text(read_file(launch.source_file, max_launch_file_bytes), launch.source_file);
  });
}

}  // namespace

bool is_program_test(const fs::path& file) { return lower_case(file.extension().string()) == ".program_test"; }

Launch read_launch(const fs::path& file) { return parse_launch(read_file(file, max_launch_file_bytes), file); }

Launch parse_launch(std::string_view text, const fs::path& file) {
  Launch launch{.folder = fs::absolute(file).parent_path()};
  const auto read = is_program_test(file) ? read_program_test : read_kernel_file;
  read(plain_text(text, file), file, launch);
  // A kernel without tests is an application's own, whose driver gets it as it is.
  if (!launch.tests.empty()) launch.source = with_plain_spaces_in_code(launch.source);
  return launch;
}

std::string without_launch_comment(std::string_view source) {
  std::string text(source);
  if (const auto comment = launch_comment(source)) text.erase(comment->start, comment->end - comment->start);
  return text;
}

std::string id_text(std::string_view name) {
  std::string text;
  for (const unsigned char c : name) {
    if (c >= 0x80) {
      text += fmt::format("={:02x}", c);
    } else if (std::isalnum(c) || std::string_view("_.+-=/").find(static_cast<char>(c)) != nowhere) {
      text += static_cast<char>(c);
    } else if (!text.empty() && !text.ends_with('-')) {
      text += '-';
    }
  }
  if (text.ends_with('-') && !name.ends_with('-')) text.pop_back();
  return text.empty() ? "unnamed" : text;
}

}  // namespace clq
