#include "console.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

namespace clq {

void prepare_streams() {}

std::optional<std::size_t> terminal_width() {
  constexpr std::size_t usual_width = 80;
  if (!isatty(STDOUT_FILENO)) return std::nullopt;
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_width;
}

}  // namespace clq
