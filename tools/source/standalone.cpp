// Cuts a probe, and only the declarations that it needs, out of the suite's source.
#include <fmt/format.h>

#include <algorithm>

#include "errors.hpp"
#include "probe_source.hpp"
#include "sources.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view frame_path = "suites/harness/standalone/repro.cpp.in";

struct Candidate {
  Definition definition;
  std::vector<std::string> system_includes;
  bool needed = false;
};

// Where the standalone folder has a header of the same name as the harness, that one is meant.
std::string_view path_of_header(const std::string& name) {
  std::string_view found;
  for (const auto& [path, source] : embedded_sources()) {
    if (path.ends_with("/" + name) && (found.empty() || path.find("/standalone/") != std::string::npos)) found = path;
  }
  return found;
}

// In the order in which a compiler would meet them. The frame stands in for the probe's declaration and the bindings.
void gather(std::string_view path, std::set<std::string_view>& seen, std::vector<Candidate>& candidates) {
  if (path.empty() || !seen.insert(path).second) return;
  const SourceFile file = parse_source(embedded_sources().at(path));
  for (const auto& name : file.own_includes) gather(path_of_header(name), seen, candidates);
  if (path == "suites/harness/probe.hpp") return;
  for (const auto& definition : file.definitions) {
    candidates.push_back({definition, file.system_includes});
  }
}

void mark_needs(const Code& code, std::vector<Candidate>& candidates) {
  for (const Word& word : identifiers_in(code.bare)) {
    const std::string name(word.text);
    for (auto& candidate : candidates) {
      const Definition& definition = candidate.definition;
      if (candidate.needed || (word.is_member && !definition.is_gpu_member) || !definition.names.contains(name))
        continue;
      candidate.needed = true;
      mark_needs(definition.code, candidates);
    }
  }
}

std::string joined(const std::vector<Candidate>& candidates) {
  std::string text;
  for (const auto& [definition, includes, needed] : candidates) {
    if (needed) text += definition.comment + definition.code.text + "\n";
  }
  return text;
}

std::string includes_of(const std::vector<Candidate>& candidates, const Candidate& probe, std::string_view frame) {
  constexpr std::string_view from_bindings =
      "<array> <cstring> <functional> <iterator> <limits> <memory> <mutex> <string> <type_traits> <utility> <vector>";
  std::set<std::string> lines(probe.system_includes.begin(), probe.system_includes.end());
  for (const auto& candidate : candidates) {
    if (candidate.needed) lines.insert(candidate.system_includes.begin(), candidate.system_includes.end());
  }
  std::string text;
  for (const auto& line : lines) {
    const std::string header = line.substr(line.find('<'));
    if (frame.find(header) == frame.npos && from_bindings.find(header) == frame.npos) text += line + "\n";
  }
  return text;
}

std::string macros_for_blocks_of(const Code& body) {
  std::string text;
  for (const std::string block : {"REFERENCE", "CONTROL", "TRIGGER", "WORKAROUND"}) {
    if (body.bare.find(block) == std::string::npos) continue;
    text += fmt::format("#define {} if (part == Part::{})\n", block, lower_case(block));
  }
  return text;
}

std::string kernel_files_named_in(const std::string& program) {
  std::string entries;
  for (const auto& [path, source] : embedded_sources()) {
    const std::string literal = fmt::format("\"{}\"", path.substr(path.find('/') + 1));
    if (path.ends_with(".cl") && program.find(literal) != std::string::npos) {
      entries += fmt::format("    {{{}, R\"kernel(\n{})kernel\"}},\n", literal, source);
    }
  }
  return entries.empty() ? "" : "\nconst std::map<std::string, std::string> clq::kernel_files{\n" + entries + "};\n";
}

}  // namespace

std::string standalone_program(const ProbeId& id) {
  std::set<std::string_view> seen;
  std::vector<Candidate> candidates;
  gather(embedded_sources().find(probe_text(id).file)->first, seen, candidates);

  const Candidate& own = *std::find_if(candidates.begin(), candidates.end(), [&](const Candidate& candidate) {
    const auto probe = as_probe(candidate.definition);
    return probe && probe->id == id;
  });
  const Definition& definition = own.definition;
  const ProbeCode probe = *as_probe(definition);
  const auto declares = [&](std::string_view text) { return probe.declaration.bare.find(text) != std::string::npos; };
  const Code needs =
      declares(".needs") ? probe.declaration.bracketed('{', probe.declaration.bare.find(".needs")) : Code{};

  std::string program(embedded_sources().at(frame_path));
  const auto fill = [&](std::string_view slot, const std::string& text) { program = replace_all(program, slot, text); };
  fill("@id@", id.text);
  fill("@check_needs@\n",
       needs.text.empty() ? "" : "  for (const Need& need : std::vector<Need>" + needs.text + ") need(gpu);\n");
  fill("@open_device@\n",
       declares("Role::opening") ? "" : "  gpu.context = cl::Context(gpu.device);\n  gpu.queue = gpu.make_queue();\n");
  fill("@blocks@\n", macros_for_blocks_of(probe.body));
  fill("@seconds@", declares("Symptom::hang") ? "15" : "180");
  fill("@exit@", declares("Role::teardown") ? "std::exit" : "std::_Exit");
  fill("@table@", probe.table.text.empty() ? "Cases<int>()" : std::string(trim(probe.table.text)));
  fill("@comment@", definition.comment);
  fill("@body@", probe.body.text);

  mark_needs(Code::of(program), candidates);
  fill("@includes@\n", includes_of(candidates, own, program));
  fill("@declarations@", joined(candidates));
  return program + kernel_files_named_in(program);
}

}  // namespace clq
