// Every form of dump is first turned into one sequence of entries.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clq::clinfo {

// Completes the sentence that begins with the file's name.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Key {
  platform_name,
  platform_version,
  platform_extensions,
  device_count,  // Opens the devices of the platform that was named last.
  device_start,
  name,
  type,
  version,
  driver_version,
  number,
  truth,
  sizes,
  address_bits,  // In the plain form this line also gives the byte order.
  image_width,   // And this one the height.
};

struct Entry {
  Key key;
  std::string value;
  std::string query;  // OpenCL's name for it.
};

// The text's lines, without what mail, forums and terminals put around them.
std::vector<std::string> clean_lines(std::string_view text);

// Lines that are not understood are passed over: prose, prompts, and what drivers print.
std::vector<Entry> entries_of_lines(const std::vector<std::string>& lines);

// Empty if the lines hold no JSON dump. Throws Unreadable.
std::vector<Entry> entries_of_json(const std::vector<std::string>& lines);

}  // namespace clq::clinfo
