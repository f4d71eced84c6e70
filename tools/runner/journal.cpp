#include "journal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "errors.hpp"
#include "files.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t max_journal_bytes = 256 << 20;

}  // namespace

Journal::Journal(const std::filesystem::path& folder, const Matrix& frame, bool resume)
    : path_(folder / "journal.jsonl") {
  if (resume && std::filesystem::exists(path_)) read(frame);
  Json heading = frame.runs.front();
  Json& devices = heading["devices"] = frame.devices;
  for (const Device& device : missing_devices_) devices.push_back(device);
  std::string contents = json_text(heading) + '\n';
  for (const auto& result : earlier_) contents += json_text(result) + '\n';
  replace_files({{path_, contents}});
  file_.open(path_, std::ios::app);
  for (const Device& device : missing_devices_) {
    std::erase_if(earlier_, [&](const Result& result) { return result.device == device.id; });
  }
}

// The first line is the run and its devices, and each other a result. What follows the last line end was cut off by a
// kill.
void Journal::read(const Matrix& frame) {
  const Run& run = frame.runs.front();
  const std::string contents = read_file(path_, max_journal_bytes);
  const auto lines = split(contents, '\n');
  const auto damaged = [&] { return InputError(path_.string() + " is damaged; run again without --resume"); };
  try {
    const Json heading = Json::parse(lines.front());
    const auto earlier = heading.get<Run>();
    if (earlier.flags != run.flags || earlier.suite_version != run.suite_version) {
      throw InputError(fmt::format("the run to resume was made by version {} with the flags '{}'; give the same ones",
                                   earlier.suite_version, fmt::join(earlier.flags, " ")));
    }
    for (const Device& then : heading.at("devices").get<std::vector<Device>>()) {
      const auto now =
          std::find_if(frame.devices.begin(), frame.devices.end(), [&](auto& d) { return d.id == then.id; });
      if (now == frame.devices.end()) {
        missing_devices_.push_back(then);
      } else if (now->settings != then.settings) {
        throw InputError(
            fmt::format("the run to resume had the settings {}; give the same ones", json_text(then.settings)));
      }
    }
    for (size_t i = 1; i + 1 < lines.size(); ++i) earlier_.push_back(Json::parse(lines[i]));
  } catch (const Json::exception&) {
    throw damaged();
  } catch (const ShapeError&) {
    throw damaged();
  }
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
