#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

#include "entries.hpp"
#include "text.hpp"

namespace clq::clinfo {
namespace {

// What the forms call one thing. An empty label is the same as the one before it, or not in that form.
struct Field {
  Key key;
  std::string_view query;  // In the raw and JSON forms.
  std::string_view plain;
  std::string_view amd;
};

constexpr std::array fields{
    Field{Key::platform_name, "CL_PLATFORM_NAME", "Platform Name"},
    Field{Key::platform_version, "CL_PLATFORM_VERSION", "Platform Version"},
    Field{Key::platform_extensions, "CL_PLATFORM_EXTENSIONS", "Platform Extensions"},
    Field{Key::device_count, "#DEVICES", "Number of devices"},
    Field{Key::name, "CL_DEVICE_NAME", "Device Name"},
    Field{Key::type, "CL_DEVICE_TYPE", "Device Type"},
    Field{Key::version, "CL_DEVICE_VERSION", "Device Version"},
    Field{Key::driver_version, "CL_DRIVER_VERSION", "Driver Version", "Driver version"},
    Field{Key::number, "CL_DEVICE_MAX_WORK_GROUP_SIZE", "Max work group size"},
    Field{Key::sizes, "CL_DEVICE_MAX_WORK_ITEM_SIZES", "Max work item sizes"},
    Field{Key::sizes, "CL_DEVICE_MAX_WORK_ITEM_SIZES", "", "Max work items[0]"},
    Field{Key::sizes, "CL_DEVICE_MAX_WORK_ITEM_SIZES", "", "Max work items[1]"},
    Field{Key::sizes, "CL_DEVICE_MAX_WORK_ITEM_SIZES", "", "Max work items[2]"},
    Field{Key::address_bits, "CL_DEVICE_ADDRESS_BITS", "Address bits"},
    Field{Key::truth, "CL_DEVICE_ENDIAN_LITTLE", "", "Device endianess"},
    Field{Key::number, "CL_DEVICE_GLOBAL_MEM_SIZE", "Global memory size"},
    Field{Key::number, "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "Max memory allocation"},
    Field{Key::number, "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", "Max constant buffer size", "Constant buffer size"},
    Field{Key::truth, "CL_DEVICE_IMAGE_SUPPORT", "Image support"},
    Field{Key::image_width, "CL_DEVICE_IMAGE2D_MAX_WIDTH", "Max 2D image size", "Max image 2D width"},
    Field{Key::number, "CL_DEVICE_IMAGE2D_MAX_HEIGHT", "", "Max image 2D height"},
    Field{Key::number, "CL_DEVICE_MAX_SAMPLERS", "Max number of samplers per kernel", "Max samplers within kernel"},
    Field{Key::number, "CL_DEVICE_MAX_READ_IMAGE_ARGS", "Max number of read image args",
          "Max number of images read arguments"},
};

// Any bug report may hold these words, so they count only after the line that precedes them in AMD's form.
constexpr std::string_view before_bare_labels = "Platform ID:";
constexpr std::array bare_fields{Field{Key::name, "CL_DEVICE_NAME", "", "Name"},
                                 Field{Key::version, "CL_DEVICE_VERSION", "", "Version"}};

std::string without_colours(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\x1b[")) {
      at = std::min(text.find_first_not_of("0123456789;?", at + 2), text.size());
    } else {
      plain += text[at];
    }
  }
  return plain;
}

// The raw form puts "[NV/0]" before a device's lines.
std::string_view without_tag(std::string_view line) {
  const size_t end = line.find(']');
  return line.starts_with('[') && end != std::string_view::npos ? trim(line.substr(end + 1)) : line;
}

std::optional<Entry> labelled(std::string_view line, const auto& known) {
  for (const Field& field : known) {
    for (const std::string_view label : {field.query, field.plain, field.amd}) {
      if (label.empty() || !line.starts_with(label)) continue;
      std::string_view value = line.substr(label.size());
      if (!value.empty() && value[0] != ' ' && value[0] != ':') continue;
      value = trim(value);
      if (value.starts_with(':')) value = trim(value.substr(1));
      return Entry{field.key, std::string(value), std::string(field.query)};
    }
  }
  return std::nullopt;
}

// "Found 2 device(s) on this platform." and "Device 1:".
std::optional<Entry> heading(std::string_view line) {
  const auto words = split(line, ' ');
  if (words.size() < 2 || words[1].empty() || !std::isdigit(static_cast<unsigned char>(words[1][0]))) return {};
  if (words.size() > 2 && words[0] == "Found" && words[2].starts_with("device")) {
    return Entry{Key::device_count, std::string(words[1])};
  }
  if (words.size() == 2 && words[0] == "Device" && words[1].ends_with(':')) return Entry{Key::device_start};
  return {};
}

}  // namespace

std::vector<std::string> clean_lines(std::string_view text) {
  std::string plain = without_colours(text);
  std::replace(plain.begin(), plain.end(), '\r', '\n');
  std::vector<std::string> lines;
  for (std::string_view line : split(plain, '\n')) {
    std::string clean;
    for (size_t at = 0; at < line.size(); ++at) {
      const std::string_view rest = line.substr(at);
      const bool no_break_space = rest.starts_with("\xC2\xA0");
      if (no_break_space) ++at;
      if (no_break_space || rest[0] == ' ' || rest[0] == '\t') {
        if (!clean.empty() && clean.back() != ' ') clean += ' ';
      } else if (rest[0] != '`' && !(rest[0] == '>' && clean.empty()) && !rest.starts_with("\\_")) {
        clean += rest[0];
      }
    }
    if (!clean.empty()) lines.emplace_back(trim(clean));
  }
  return lines;
}

std::vector<Entry> entries_of_lines(const std::vector<std::string>& lines) {
  std::vector<Entry> entries;
  bool in_epilogue = false;  // It names platforms and devices once more.
  bool bare_labels_count = false;
  for (const std::string& tagged : lines) {
    const std::string_view line = without_tag(tagged);
    if (line.starts_with("NULL platform behavior")) in_epilogue = true;
    if (line.starts_with("Number of platforms") || line.starts_with("#PLATFORMS")) in_epilogue = false;
    if (line.starts_with(before_bare_labels)) bare_labels_count = true;
    if (in_epilogue) continue;

    auto entry = labelled(line, fields);
    if (!entry) entry = heading(line);
    if (!entry && bare_labels_count) entry = labelled(line, bare_fields);
    if (!entry) continue;
    if (entry->key == Key::version) bare_labels_count = false;
    entries.push_back(*entry);
  }
  return entries;
}

}  // namespace clq::clinfo
