#include "includes.hpp"

#include <algorithm>
#include <iomanip>
#include <regex>
#include <set>
#include <sstream>

#include "files.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> include_folders(const Launch& kernel) {
  std::vector<fs::path> folders;
  std::istringstream words(kernel.options);
  for (std::string word; words >> std::quoted(word);) {
    if (word == "-I" && words >> std::quoted(word)) {
      folders.emplace_back(word);
    } else if (word.starts_with("-I")) {
      folders.emplace_back(word.substr(2));
    }
  }
  folders.push_back(kernel.folder);
  return folders;
}

// What follows `name` in a preprocessor line, or "".
std::string_view operand_of(std::string_view line, std::string_view name) {
  line = trim(line);
  if (!line.starts_with('#')) return "";
  line = trim(line.substr(1));
  return line.starts_with(name) ? trim(line.substr(name.size())) : "";
}

class Inliner {
 public:
  explicit Inliner(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  void append(std::string_view source, const fs::path& file) {
    open_.push_back(file);
    for (const std::string_view line : split(source, '\n')) {
      const fs::path header = text.size() < max_kernel_bytes ? find(operand_of(line, "include"), file) : "";
      if (operand_of(line, "pragma") == "once") {
        once_.insert(file);
      } else if (header.empty()) {
        text.append(line).append("\n");
      } else if (!once_.contains(header) && std::count(open_.begin(), open_.end(), header) == 0) {
        append(read_file(header, max_kernel_bytes), header);
      }
    }
    open_.pop_back();
  }

  std::string text;

 private:
  fs::path find(std::string_view operand, const fs::path& includer) const {
    if (!operand.starts_with('"') && !operand.starts_with('<')) return {};
    const fs::path name = operand.substr(1, operand.find_first_of("\">", 1) - 1);
    auto folders = folders_;
    if (!includer.empty()) folders.insert(folders.begin(), includer.parent_path());
    for (const fs::path& folder : folders) {
      std::error_code not_there;
      if (fs::is_regular_file(folder / name, not_there)) return fs::canonical(folder / name);
    }
    return {};
  }

  std::vector<fs::path> folders_;
  std::vector<fs::path> open_;
  std::set<fs::path> once_;
};

}  // namespace

std::string with_includes_inlined(const Launch& kernel) {
  Inliner inliner(include_folders(kernel));
  inliner.append(kernel.source, {});
  inliner.text.pop_back();
  return inliner.text;
}

std::string without_include_folders(const std::string& options) {
  static const std::regex folder(R"((^|\s+)-I\s*("[^"]*"|\S+))");
  return std::string(trim(std::regex_replace(options, folder, "")));
}

}  // namespace clq
