#include "includes.hpp"

#include <algorithm>
#include <iomanip>
#include <regex>
#include <set>
#include <sstream>

#include "clock.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "interruption.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

constexpr double preprocessor_seconds = 20;

// Of an option such as -I, whether or not a space follows it.
std::vector<std::string> values_of_option(const std::string& options, std::string_view option) {
  std::vector<std::string> values;
  std::istringstream words(options);
  for (std::string word; words >> std::quoted(word);) {
    if (word == option && words >> std::quoted(word)) {
      values.push_back(word);
    } else if (word.starts_with(option)) {
      values.push_back(word.substr(option.size()));
    }
  }
  return values;
}

std::vector<fs::path> include_folders(const Launch& kernel) {
  const auto given = values_of_option(kernel.options, "-I");
  std::vector<fs::path> folders(given.begin(), given.end());
  folders.push_back(kernel.folder);
  return folders;
}

std::vector<std::string> macros_of(const Launch& kernel, const Device& device) {
  std::vector<std::string> macros{"__OPENCL_VERSION__=120", "__OPENCL_C_VERSION__=120", "CL_VERSION_1_0=100",
                                  "CL_VERSION_1_1=110",     "CL_VERSION_1_2=120",       "__ENDIAN_LITTLE__",
                                  "__IMAGE_SUPPORT__"};
  std::istringstream extensions(info_of<std::string>(device, "CL_DEVICE_EXTENSIONS").value_or(""));
  for (std::string name; extensions >> name;) macros.push_back(name);
  for (const std::string& macro : values_of_option(kernel.options, "-D")) macros.push_back(macro);
  return macros;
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

std::optional<std::string> preprocessed(const Launch& kernel, const Device& device, const Scratch& scratch) {
  const fs::path folder = scratch.new_folder();
  replace_files({{folder / "input.cl", kernel.source}});
  std::vector<std::string> arguments{"cpp",    "-P",
                                     "-undef", "-nostdinc",
                                     "-w",     "-x",
                                     "c",      (folder / "input.cl").string(),
                                     "-o",     (folder / "output.cl").string()};
  for (const std::string& macro : macros_of(kernel, device)) arguments.push_back("-D" + macro);
  for (const fs::path& headers : include_folders(kernel)) arguments.push_back("-I" + headers.string());
  try {
    Process cpp({.arguments = arguments});
    for (const auto start = Clock::now(); !cpp.ending() && seconds_since(start) < preprocessor_seconds;) {
      cpp.receive(std::chrono::milliseconds(50));
      check_for_interruption();
    }
    if (!cpp.ending() || cpp.ending()->code != 0 || cpp.ending()->signal != 0) return std::nullopt;
    return read_file(folder / "output.cl", max_kernel_bytes);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string without_include_folders(const std::string& options) {
  static const std::regex folder(R"((^|\s+)-I\s*("[^"]*"|\S+))");
  return std::string(trim(std::regex_replace(options, folder, "")));
}

}  // namespace clq
