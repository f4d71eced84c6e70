#include "journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "errors.hpp"
#include "files.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t max_journal_bytes = 256 << 20;

// The first line is the run, and each other a result. What follows the last line end was cut off by a kill.
std::vector<Result> read_journal(const std::filesystem::path& path, const Run& run) {
  const std::string contents = read_file(path, max_journal_bytes);
  const auto lines = split(contents, '\n');
  const auto damaged = [&] { return InputError(path.string() + " is damaged; run again without --resume"); };
  try {
    const auto earlier = Json::parse(lines.front()).get<Run>();
    if (earlier.flags != run.flags || earlier.suite_version != run.suite_version) {
      throw InputError(fmt::format("the run to resume was made by version {} with the flags '{}'; give the same ones",
                                   earlier.suite_version, fmt::join(earlier.flags, " ")));
    }
    std::vector<Result> results;
    for (size_t i = 1; i + 1 < lines.size(); ++i) results.push_back(Json::parse(lines[i]));
    return results;
  } catch (const Json::exception&) {
    throw damaged();
  } catch (const ShapeError&) {
    throw damaged();
  }
}

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const Run& run, bool resume) : path_(folder / "journal.jsonl") {
  if (resume && std::filesystem::exists(path_)) earlier_ = read_journal(path_, run);
  std::string contents = json_text(run) + '\n';
  for (const auto& result : earlier_) contents += json_text(result) + '\n';
  replace_files({{path_, contents}});
  file_.open(path_, std::ios::app);
}

void Journal::append(const Result& result) {
  if (!(file_ << json_text(result) << std::endl)) {
    throw InputError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
  }
}

void Journal::discard() {
  file_.close();
  std::filesystem::remove(path_);
}

}  // namespace clq
