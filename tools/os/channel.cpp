// MinGW's C library takes descriptors from its parent as POSIX does.
#include <cstdio>

#include "protocol.hpp"
#include "supervised.hpp"

namespace clq {

void send_to_parent(const std::string& line) {
  static std::FILE* const channel = fdopen(channel_descriptor, "wb");
  if (!channel) return;
  std::fputs((line + '\n').c_str(), channel);
  std::fflush(channel);
}

std::optional<std::string> receive_from_parent() {
  static std::FILE* const channel = fdopen(channel_descriptor, "rb");
  std::string line;
  for (int letter = 0; channel && (letter = std::fgetc(channel)) != EOF; line += static_cast<char>(letter)) {
    if (letter == '\n') return line;
  }
  return std::nullopt;
}

}  // namespace clq
