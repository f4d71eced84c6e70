#include "privacy.hpp"

#include <uv.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "environment.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t max_detail_bytes = 2000;
constexpr size_t max_log_bytes = 8000;

std::string ask_system(int (*query)(char*, size_t*)) {
  std::array<char, 4096> answer{};
  size_t size = answer.size();
  return query(answer.data(), &size) == 0 ? answer.data() : "";
}

bool starts_with_drive(std::string_view path) { return path.size() > 2 && path[1] == ':'; }

// Windows takes either slash and any letter case, and a compiler's log may double its backslashes.
std::string folded(std::string_view text) { return replace_all(lower_case(text), "\\", "/"); }

// A path may follow the letter of an option, as in -I/home/ann, but neither it nor a name may be part of a longer one.
std::string replace_whole(const std::string& text, const std::string& whole, const std::string& replacement) {
  const auto in_word = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  const bool is_of_windows = starts_with_drive(whole) || whole.starts_with('\\');
  const std::string searched = is_of_windows ? folded(text) : text, sought = is_of_windows ? folded(whole) : whole;
  std::string replaced;
  size_t copied = 0;
  for (size_t at = 0; !sought.empty() && (at = searched.find(sought, at)) != std::string::npos; ++at) {
    const bool starts = !in_word(at - 1) || is_of_windows || whole.starts_with('/');
    if (at < copied || !starts || in_word(at + sought.size())) continue;
    replaced += text.substr(copied, at - copied) + replacement;
    copied = at + sought.size();
  }
  return replaced + text.substr(copied);
}

}  // namespace

Redactor::Redactor(const std::filesystem::path& scratch) {
  add_path(scratch.string(), "<scratch>");
  add_path(ask_system(uv_os_homedir), "~");
  for (const std::string& working : {ask_system(uv_cwd), variable("PWD")}) {
    // A folder such as /usr or /tmp tells nothing, and begins many paths that have nothing to do with it.
    if (std::ranges::count(folded(working), '/') > 1) add_path(working, ".");
  }
  // On Windows it may hold the user's name cut short, as in C:\Users\ALEXAN~1.
  if (const std::string temporary = ask_system(uv_os_tmpdir); starts_with_drive(temporary))
    add_path(temporary, "<temp>");
  if (uv_passwd_t account; uv_os_get_passwd(&account) == 0) {
    add_path(account.homedir, "~");
    add_path(std::string("/") + account.username, "/<user>");
    add_path(std::string("\\") + account.username, "\\<user>");
    names_.emplace_back(account.username, "<user>");
    uv_os_free_passwd(&account);
  }
  std::stable_sort(paths_.begin(), paths_.end(), [](auto& a, auto& b) { return a.first.size() > b.first.size(); });
  const std::string host = ask_system(uv_os_gethostname);
  names_.emplace(names_.begin(), host.substr(0, host.find('.')), "<host>");
  names_.emplace(names_.begin(), host, "<host>");
}

void Redactor::add_path(std::string path, const std::string& stand_in) {
  while (path.ends_with('/') || path.ends_with('\\')) path.pop_back();
  if (starts_with_drive(path)) paths_.emplace_back(replace_all(path, "\\", "\\\\"), stand_in);
  if (starts_with_drive(path) || folded(path).starts_with('/')) paths_.emplace_back(path, stand_in);
}

std::string Redactor::clean(std::string text) const {
  for (const auto& [path, stand_in] : paths_) text = replace_whole(text, path, stand_in);
  return text;
}

std::string Redactor::clean_log(const std::string& log) const {
  std::string text = clean(log);
  for (const auto& [name, stand_in] : names_) text = replace_whole(text, name, stand_in);
  return text;
}

void Redactor::clean(Result& result) const {
  result.detail = shorten(clean(result.detail), max_detail_bytes);
  result.workaround_detail = shorten(clean(result.workaround_detail), max_detail_bytes);
  for (CaseResult& one : result.cases) {
    one.expected = shorten(clean(one.expected), max_detail_bytes);
    one.observed = shorten(clean(one.observed), max_detail_bytes);
    one.backtrace = shorten(clean_log(one.backtrace), max_log_bytes);
  }
  for (NotRun& group : result.not_run) group.reason = shorten(clean(group.reason), max_detail_bytes);
  result.log = shorten(clean_log(result.log), max_log_bytes);
}

}  // namespace clq
