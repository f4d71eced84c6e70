// Keeps the text of a driver or a stranger's matrix as text.
#pragma once

#include <string>
#include <string_view>

namespace clq {

// Valid UTF-8 that XML can hold, with no control characters but line feeds and tabs.
std::string printable(std::string_view text);

// An http or https address that needs no escaping to be a link.
bool is_web_address(std::string_view text);

// Well-formed base64 that starts as a PNG file does.
bool is_base64_png(std::string_view text);

// Each of these is inert in GitHub's Markdown: no markup, link, mention or emoji comes of the text.
namespace markdown {

// One line in code type. It may stand in a table.
std::string code(std::string_view text, size_t max_bytes = 600);

// The same outside a table, where fewer characters need escapes that make the source hard to read.
std::string code_in_list(std::string_view text, size_t max_bytes);

// One line of prose, in which each word that could be markup is set as code. It must not start a line.
std::string prose(std::string_view text, size_t max_bytes = 600);

// A link for a web address, and prose for anything else.
std::string source(std::string_view text);

// A fenced block, ending in a line feed.
std::string block(std::string_view text, std::string_view language, size_t max_bytes);

}  // namespace markdown
}  // namespace clq
