#include "application_words.hpp"

#include <algorithm>

#include "errors.hpp"
#include "files.hpp"
#include "includes.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

bool has_source_extension(const fs::path& file) {
  const WordSet extensions{".c",   ".cc",  ".cl",   ".clh", ".cpp", ".cs", ".cxx",    ".go", ".h", ".hh",
                           ".hpp", ".inc", ".java", ".jl",  ".m",   ".mm", ".opencl", ".py", ".rs"};
  return extensions.contains(lower_case(file.extension().string()));
}

std::vector<fs::path> source_files_at(const fs::path& path) {
  if (!is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(path)) {
    if (is_plain_file(entry.path()) && has_source_extension(entry.path())) files.push_back(entry.path());
  }
  if (files.empty()) throw InputError("there is no source file in " + path.string());
  return files;
}

std::string text_with_strings_opened(const fs::path& file) {
  const std::string own = read_file(file, max_application_file_bytes);
  if (own.find('\0') != std::string::npos)
    throw InputError(file.string() + " is UTF-16, or is not text: save it as UTF-8");
  // Old Macs end a line with a carriage return, and web pages are pasted with no-break spaces.
  const std::string plain = replace_all(replace_all(replace_all(own, "\r\n", "\n"), "\r", "\n"), "\xC2\xA0", " ");
  std::string text = with_includes_inlined({.source = plain, .folder = fs::absolute(file).parent_path()});
  std::string strings;
  for (const Token& token : tokens_of(text)) {
    if (token.kind != TokenKind::quoted) continue;
    std::string inside = replace_all(replace_all(std::string(token.text.substr(1)), "\\n", "\n"), "\\t", " ");
    strings += replace_all(inside, "/*", " ") + "\n";
  }
  return text + "\n" + strings;
}

bool uses_bindings(const std::string& text) {
  return std::ranges::any_of(
      std::array{"cl::", "pyopencl", "opencl.hpp", "cl2.hpp", "boost/compute", "ocl::", "opencl3::"},
      [&](const char* mark) { return text.find(mark) != std::string::npos; });
}

}  // namespace

Vocabulary application_words(const std::vector<fs::path>& paths, const std::vector<const Probe*>& probes) {
  Vocabulary all("");
  bool has_bindings = false;
  for (const fs::path& path : paths) {
    for (const fs::path& file : source_files_at(path)) {
      const std::string text = text_with_strings_opened(file);
      Vocabulary own(text);
      all.words.merge(own.words);
      all.called.merge(own.called);
      has_bindings |= uses_bindings(text);
    }
  }
  if (!paths.empty() && all.words.empty()) throw InputError("there is no code in " + paths.front().string());
  for (const Probe* probe : has_bindings ? probes : std::vector<const Probe*>()) {
    for (const std::string& word : probe->uses) {
      if (word.starts_with("cl") && word.size() > 2 && std::isupper(static_cast<unsigned char>(word[2])))
        all.words.insert(word);
    }
  }
  return all;
}

}  // namespace clq
