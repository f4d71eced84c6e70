// Puts the fixes of built-ins before each source. They stay off there until a build's options switch them on, since
// only then are the device and all of the names known.
#include <algorithm>

#include "compiler.hpp"
#include "layers.hpp"
#include "session.hpp"
#include "tokens.hpp"

namespace stand_in {
namespace {

using clq::BuiltInFix;

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

// All of the definitions come first, so that each calls the driver's own built-ins.
const std::string& prelude() {
  static const std::string& text = *new std::string([] {
    std::string definitions, redirects;
    for (const BuiltInFix& fix : plan().built_in_fixes) {
      if (!is_needed_anywhere(fix.name)) continue;
      definitions += "#ifdef " + fix.macro + "\n" + fix.definitions + "#endif\n";
      redirects += "#ifdef " + fix.macro + "\n" + fix.redirects + "#endif\n";
    }
    if (definitions.empty()) return definitions;
    return "#ifndef CLQ_PRELUDE\n#define CLQ_PRELUDE\n" + definitions + redirects + "#endif\n#line 1\n";
  }());
  return text;
}

size_t place_of_prelude(std::string_view source) {
  return source.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::string without_prelude(std::string source) {
  const size_t place = place_of_prelude(source);
  if (source.compare(place, prelude().size(), prelude()) == 0) source.erase(place, prelude().size());
  return source;
}

// The names that a program has, as far as can be told without preprocessing it.
struct Names {
  clq::WordSet mentioned;
  clq::WordSet defined;     // As a macro or a function of its own.
  bool has_hidden = false;  // In a header, or pasted together.

  explicit Names(std::string_view text) {
    const clq::WordSet before_a_call{"return", "else", "do", "case", "sizeof", "vec_step"};
    const auto tokens = clq::tokens_of(text);
    for (size_t i = 0; i < tokens.size(); ++i) {
      const clq::Token& token = tokens[i];
      has_hidden |= token.in_directive && (token.text == "include" || text.substr(token.offset, 2) == "##");
      if (token.kind != clq::TokenKind::word) continue;
      mentioned.emplace(token.text);
      if (i == 0 || i + 1 == tokens.size()) continue;
      const clq::Token& before = tokens[i - 1];
      const bool has_type =
          before.kind == clq::TokenKind::word && !before.in_directive && !before_a_call.contains(before.text);
      if ((has_type && tokens[i + 1].text == "(") || (token.in_directive && before.text == "define"))
        defined.emplace(token.text);
    }
  }
};

// Each -D as the directive that it stands for.
std::string as_directives(std::string options) {
  for (size_t at = 0; (at = options.find("-D", at)) != std::string::npos;) options.replace(at, 2, "\n#define ");
  std::ranges::replace(options, '"', ' ');
  return options + "\n";
}

std::string with_switches(cl_program program, const char* given) {
  std::string options = given ? given : "";
  const std::string source = own_source(program);
  if (source.empty()) return options;
  const Names names(as_directives(options) + source);
  for (const BuiltInFix& fix : plan().built_in_fixes) {
    const auto device = needing(fix.name, devices_of(program));
    const auto is_in = [&](const clq::WordSet& words) {
      return std::ranges::any_of(fix.built_ins, [&](const std::string& name) { return words.contains(name); });
    };
    if (!device || (!names.has_hidden && !is_in(names.mentioned))) continue;
    note({is_in(names.defined) ? Happening::fix_withheld : Happening::fix_used, *device, fix.name.text});
    if (!is_in(names.defined)) options += (options.empty() ? "-D" : " -D") + fix.macro;
  }
  return options;
}

}  // namespace

std::string own_source(cl_program program) { return without_prelude(source_of(program)); }

void add_built_in_fixes() {
  if (prelude().empty()) return;
  edit_source([](std::string source) { return source.insert(place_of_prelude(source), prelude()); });
  edit_text_answer<&Api::clGetProgramInfo>(CL_PROGRAM_SOURCE, without_prelude);
  const auto switch_on = [](auto& next, cl_program program, cl_uint count, const cl_device_id* devices,
                            const char* options, auto... rest) {
    const std::string edited = with_switches(program, options);
    return next(program, count, devices, edited.empty() ? options : edited.c_str(), rest...);
  };
  wrap<&Api::clBuildProgram>(switch_on);
  wrap<&Api::clCompileProgram>(switch_on);
}

}  // namespace stand_in
