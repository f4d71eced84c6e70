#include "clinfo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>
#include <utility>

#include "entries.hpp"
#include "errors.hpp"
#include "text.hpp"

namespace clq {
namespace clinfo {
namespace {

// The first word, if all of it is a number: "1,024" must not be taken for 1.
std::optional<std::uint64_t> number_in(std::string_view value) {
  const std::string_view word = value.substr(0, value.find(' '));
  const std::string_view after = value.substr(word.size());
  if (after.find_first_of("0123456789") == 1) return std::nullopt;
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  return number;
}

std::optional<bool> truth_of(std::string_view value) {
  const std::string word = lower_case(value);
  if (word == "yes" || word == "cl_true" || word == "true" || word == "1" || word == "little") return true;
  if (word == "no" || word == "cl_false" || word == "false" || word == "0" || word == "big") return false;
  return std::nullopt;
}

std::optional<std::uint64_t> type_bits(std::string_view value) {
  std::uint64_t bits = 0;
  std::uint64_t bit = 1;
  for (const char* word : {"default", "cpu", "gpu", "accelerator", "custom"}) {
    if (contains_any_case(value, word)) bits |= bit;
    bit *= 2;
  }
  return bits == 0 ? std::nullopt : std::optional(bits);
}

// clinfo prints "<printDeviceInfo:0: get CL_DEVICE_NAME : error -5>" for an answer that it did not get.
std::string answer_in(const std::string& value) {
  return value.starts_with('<') && value.ends_with('>') ? "" : shorten(value, 1024);
}

// "256x256x256", "1, 1, 1", "[1024,1024,64]" or "16384x16384 pixels". Empty if one of them is not a number.
std::vector<std::uint64_t> sizes_in(std::string value) {
  value = replace_all(value, "pixels", "");
  std::replace_if(
      value.begin(), value.end(), [](char c) { return std::string_view("x,/[]").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::uint64_t> sizes;
  for (const std::string_view word : split(value, ' ')) {
    if (word.empty()) continue;
    const auto size = number_in(word);
    if (!size) return {};
    sizes.push_back(*size);
  }
  return sizes;
}

void record(Device& device, const Entry& entry) {
  const auto set = [&](const auto& value) {
    if (value) device.info.emplace(entry.query, *value);
  };
  const std::string_view value = entry.value;
  switch (entry.key) {
    case Key::name:
      device.name = answer_in(entry.value);
      break;
    case Key::driver_version:
      if (device.driver_version.empty()) device.driver_version = answer_in(entry.value);
      break;
    case Key::version:
      return set(std::optional(answer_in(entry.value)));
    case Key::type:
      return set(type_bits(value));
    case Key::number:
      return set(number_in(value));
    case Key::truth:
      return set(truth_of(value));
    case Key::sizes:
      // AMD's form has a line for each axis.
      for (const std::uint64_t size : sizes_in(entry.value)) {
        auto& held = device.info.emplace(entry.query, std::vector<std::uint64_t>()).first->second;
        std::get<std::vector<std::uint64_t>>(held).push_back(size);
      }
      break;
    case Key::address_bits:
      if (value.ends_with("-Endian")) device.info.emplace("CL_DEVICE_ENDIAN_LITTLE", value.ends_with("Little-Endian"));
      return set(number_in(value.substr(0, value.find(','))));
    case Key::image_width:
      if (const auto sizes = sizes_in(entry.value); sizes.size() == 2 && value.find('x') != std::string_view::npos) {
        device.info.emplace(entry.query, sizes[0]);
        device.info.emplace("CL_DEVICE_IMAGE2D_MAX_HEIGHT", sizes[1]);
      }
      return set(number_in(value));
    default:
      break;
  }
}

// Most forms describe every platform first, and then name each again above its devices. Names need not be unique.
class DumpBuilder {
 public:
  void add(const Entry& entry) {
    if (entry.key == Key::platform_name) {
      platform_lacking(&Platform::name).name = answer_in(entry.value);
    } else if (entry.key == Key::platform_version) {
      platform_lacking(&Platform::version).version = answer_in(entry.value);
    } else if (entry.key == Key::platform_extensions) {
      if (!platforms_.empty() && entry.value.find("cl_clquirks_emulated_on_") != std::string::npos) {
        platforms_.back().emulated = true;
      }
    } else if (entry.key == Key::device_count) {
      announced_ += std::min<std::uint64_t>(number_in(entry.value).value_or(0), max_dump_records);
      open_platform();
      keys_of_device_.clear();
    } else if (entry.key == Key::device_start) {
      keys_of_device_.clear();
    } else {
      add_to_device(entry);
    }
  }

  Dump finish() {
    const size_t begun = devices_.size();
    std::erase_if(devices_, [](const Device& device) { return device.name.empty(); });
    if (devices_.empty() && std::max(begun, announced_) > 0)
      throw Unreadable("is cut short: no device's name is in it");
    if (devices_.empty()) throw Unreadable("lists no device");

    drop_echoes();
    Dump dump{devices_};
    if (announced_ > devices_.size()) {
      dump.notes.push_back(fmt::format("announces {} devices and names {}", announced_, devices_.size()));
    }
    for (const Device& device : devices_) {
      if (device.platform.empty()) dump.notes.push_back("lacks the platform's name for " + one_line(device.name));
      if (device.driver_version.empty())
        dump.notes.push_back("lacks the driver's version for " + one_line(device.name));
    }
    return dump;
  }

 private:
  struct Platform {
    std::optional<std::string> name;
    std::optional<std::string> version;
    bool emulated = false;
    bool opened = false;
  };

  Platform& platform_lacking(std::optional<std::string> Platform::*field) {
    keys_of_device_.clear();
    if (platforms_.empty() || platforms_.back().opened || platforms_.back().*field) {
      if (platforms_.size() == 2 * max_dump_records) throw too_many("platforms");
      platforms_.emplace_back();
    }
    return platforms_.back();
  }

  void open_platform() {
    if (platforms_.empty()) platforms_.emplace_back();
    Platform& named = platforms_.back();
    if (std::exchange(named.opened, true) || named.version) return;
    const auto described = std::find_if(platforms_.begin(), platforms_.end(), [&](const Platform& platform) {
      return !platform.opened && platform.name == named.name;
    });
    if (described == platforms_.end()) return;
    described->opened = true;
    named = *described;
  }

  // Without a heading, a device ends where the line that begins one comes again: its name, or in AMD's form its type.
  void add_to_device(const Entry& entry) {
    const bool begins_next = keys_of_device_.contains(entry.key) && (entry.key == Key::name || entry.key == Key::type);
    if (begins_next || keys_of_device_.empty()) {
      if (devices_.size() == max_dump_records) throw too_many("devices");
      open_platform();
      const Platform& platform = platforms_.back();
      devices_.push_back({.platform = platform.name.value_or(""),
                          .platform_version = platform.version.value_or(""),
                          .emulated = platform.emulated});
      keys_of_device_.clear();
    }
    keys_of_device_.insert(entry.key);
    record(devices_.back(), entry);
  }

  // clinfo ends by naming devices again, under a heading that grep loses. A name with nothing after it is one of those.
  void drop_echoes() {
    std::set<std::string> named;
    std::vector<Device> kept;
    for (const Device& device : devices_) {
      const bool is_new = named.insert(device.name).second;
      if (is_new || !device.info.empty() || !device.driver_version.empty()) kept.push_back(device);
    }
    devices_ = kept;
  }

  static Unreadable too_many(std::string_view records) {
    return Unreadable(fmt::format("holds more than the limit of {} {}", max_dump_records, records));
  }

  std::vector<Platform> platforms_;
  std::vector<Device> devices_;
  std::set<Key> keys_of_device_;
  size_t announced_ = 0;
};

std::string why_no_entries(const std::vector<std::string>& lines) {
  const auto holds = [&](std::string_view text) {
    return std::any_of(lines.begin(), lines.end(), [&](const auto& line) { return line.find(text) != line.npos; });
  };
  if (lines.empty()) return "is empty";
  if (holds("Number of platforms 0") || holds("#PLATFORMS 0")) return "lists no platform: no driver was found there";
  if (holds("Platform #0:")) return "is the output of `clinfo --list`, which has no versions: run plain `clinfo`";
  if (holds("\"results\"") && holds("\"format\"")) return "looks like a matrix: pass it with --matrix";
  if (holds("Device Name") || holds("CL_DEVICE_NAME")) {
    return "has other text at the start of clinfo's lines, such as times or line numbers: remove it";
  }
  return "is not the output of clinfo: it has no line such as \"Device Name\" or \"CL_DEVICE_NAME\"";
}

Dump read_devices(std::string_view text) {
  if (text.size() > max_dump_bytes) throw Unreadable(fmt::format("is over the limit of {} bytes", max_dump_bytes));
  if (text.find('\0') != std::string_view::npos) {
    throw Unreadable("holds NUL bytes, as UTF-16 without its byte-order mark does: save it as UTF-8");
  }
  const auto lines = clean_lines(text);
  auto entries = entries_of_json(lines);
  if (entries.empty()) entries = entries_of_lines(lines);
  if (entries.empty()) throw Unreadable(why_no_entries(lines));
  DumpBuilder builder;
  for (const Entry& entry : entries) builder.add(entry);
  return builder.finish();
}

}  // namespace
}  // namespace clinfo

Dump parse_dump(std::string_view text, const std::string& name) {
  try {
    Dump dump = clinfo::read_devices(text);
    for (std::string& note : dump.notes) note = one_line(name) + " " + note;
    return dump;
  } catch (const clinfo::Unreadable& error) {
    throw InputError(one_line(name + " " + error.what()));
  }
}

}  // namespace clq
