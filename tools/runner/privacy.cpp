#include "privacy.hpp"

#include <uv.h>

#include <array>
#include <cctype>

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

std::string replace_word(std::string text, const std::string& word, const std::string& replacement) {
  const auto in_word = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (size_t at = 0; !word.empty() && (at = text.find(word, at)) != std::string::npos;) {
    const bool whole = !in_word(at - 1) && !in_word(at + word.size());
    if (whole) text.replace(at, word.size(), replacement);
    at += whole ? replacement.size() : 1;
  }
  return text;
}

}  // namespace

Redactor::Redactor(const std::filesystem::path& scratch) : paths_{{scratch, "<scratch>"}} {
  if (const std::string home = ask_system(uv_os_homedir); home.size() > 1) {
    paths_.emplace_back(std::filesystem::path(home) / "", "~/");
  }
  if (uv_passwd_t account; uv_os_get_passwd(&account) == 0) {
    paths_.emplace_back(std::string("/") + account.username + "/", "/<user>/");
    names_.emplace_back(account.username, "<user>");
    uv_os_free_passwd(&account);
  }
  names_.emplace_back(ask_system(uv_os_gethostname), "<host>");
}

std::string Redactor::clean(const std::string& text) const {
  std::string cleaned = text;
  for (const auto& [path, stand_in] : paths_) cleaned = replace_all(cleaned, path, stand_in);
  return cleaned;
}

// Names are sought in logs only. A detail is our own sentence, and a host may be called `build` or `kernel`.
void Redactor::clean(Result& result) const {
  result.detail = shorten(clean(result.detail), max_detail_bytes);
  result.workaround_detail = shorten(clean(result.workaround_detail), max_detail_bytes);
  result.log = clean(result.log);
  for (const auto& [name, stand_in] : names_) result.log = replace_word(result.log, name, stand_in);
  result.log = shorten(result.log, max_log_bytes);
}

}  // namespace clq
