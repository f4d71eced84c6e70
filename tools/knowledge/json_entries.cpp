#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "clinfo.hpp"
#include "entries.hpp"
#include "text.hpp"

namespace clq::clinfo {
namespace {

using nlohmann::json;

// The object at the start of `text`, without the fence or the prose that follows it.
std::string_view first_object(std::string_view text) {
  size_t depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string) {
      i += c == '\\';
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if ((c == '{' || c == '[') && ++depth > max_dump_depth) {
      throw Unreadable(fmt::format("is nested deeper than the limit of {} levels", max_dump_depth));
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return text.substr(0, i + 1);
    }
  }
  throw Unreadable("is cut short: its JSON does not end");
}

// The object's members as the raw form would print them.
void append_entries(const json& object, std::vector<Entry>& entries) {
  if (!object.is_object()) throw Unreadable("is not clinfo's JSON: a platform or device is not an object");
  std::vector<std::string> lines;
  for (const auto& [query, value] : object.items()) {
    if (!query.starts_with("CL_")) continue;
    const json& shown = value.contains("type") ? value["type"] : value;
    lines.push_back(query + " " + (shown.is_string() ? shown.get<std::string>() : shown.dump()));
  }
  for (Entry& entry : entries_of_lines(lines)) entries.push_back(std::move(entry));
}

std::vector<Entry> entries_of_document(const json& document) {
  const json& platforms = document.at("platforms");
  std::vector<Entry> entries;
  for (size_t i = 0; i < platforms.size(); ++i) {
    append_entries(platforms.at(i), entries);
    const json& devices = document.at("devices").at(i).at("online");
    entries.push_back({Key::device_count, std::to_string(devices.size())});
    for (const json& device : devices) {
      entries.push_back({Key::device_start});
      append_entries(device, entries);
    }
  }
  if (entries.empty()) entries.push_back({Key::device_count, "0"});
  return entries;
}

}  // namespace

std::vector<Entry> entries_of_json(const std::vector<std::string>& lines) {
  // Mail breaks clinfo's one long line at spaces, inside strings too.
  const std::string text = fmt::format("{}", fmt::join(lines, " "));
  size_t start = std::string::npos;
  // `jq -S` and its like put the devices first.
  for (const char* opening : {R"({"platforms")", R"({ "platforms")", R"({"devices")", R"({ "devices")"}) {
    start = std::min(start, text.find(opening));
  }
  if (start == std::string::npos) return {};
  try {
    return entries_of_document(json::parse(valid_utf8(first_object(std::string_view(text).substr(start)))));
  } catch (const json::exception& error) {
    const std::string_view message = error.what();
    throw Unreadable(fmt::format("is not clinfo's JSON ({}): ask for the output of plain `clinfo`",
                                 shorten(message.substr(message.find("] ") + 2), 160)));
  }
}

}  // namespace clq::clinfo
