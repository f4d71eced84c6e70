#include "probe_source.hpp"

#include <map>

#include "errors.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace clq {
namespace {

// The statements between a block's braces, moved to the left margin.
std::string statements_of(const Code& block) {
  if (block.text.empty()) return "";
  const std::string inside = block.text.substr(1, block.text.size() - 2);
  if (!inside.starts_with('\n')) return std::string(trim(inside));
  const std::string margin = inside.substr(0, inside.find_first_not_of(' ', 1));
  return std::string(trim(replace_all(inside, margin, "\n")));
}

std::string workaround_of(const Code& body) {
  const size_t at = body.bare.find("WORKAROUND");
  return at == std::string::npos ? "" : statements_of(body.bracketed('{', at));
}

}  // namespace

std::optional<ProbeCode> as_probe(const Definition& definition) {
  if (!definition.code.bare.starts_with("PROBE(")) return std::nullopt;
  const Code arguments = definition.code.bracketed('(');
  const Code declaration = arguments.bracketed('{');
  const size_t comma = arguments.bare.find(',', arguments.bare.find('{') + declaration.text.size());
  return ProbeCode{{std::string(split(declaration.text, '"').at(1))},
                   declaration,
                   comma == std::string::npos ? Code{} : arguments.slice(comma + 1, arguments.text.size() - 1),
                   definition.code.bracketed('{', arguments.text.size() + std::string_view("PROBE").size())};
}

const ProbeText& probe_text(const ProbeId& id) {
  static std::map<ProbeId, ProbeText> found;
  for (const auto& [path, source] : embedded_sources()) {
    if (found.contains(id)) break;
    if (!path.ends_with(".cpp") || source.find(".id = \"" + id.text + '"') == source.npos) continue;
    for (const auto& definition : parse_source(source).definitions) {
      const auto probe = as_probe(definition);
      if (!probe) continue;
      const std::string history(trim(replace_all("\n" + definition.comment, "\n//", "")));
      found[probe->id] = {std::string(path), history, statements_of(probe->body), workaround_of(probe->body)};
    }
  }
  if (!found.contains(id)) throw InputError("this version of clquirks has no probe " + id.text);
  return found.at(id);
}

}  // namespace clq
