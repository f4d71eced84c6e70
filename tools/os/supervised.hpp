// The child's side of a Process.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace clq {

// From now on this process ends with its parent, leaves no core file or dialog box when it crashes, and keeps the
// channel from its own children.
void submit_to_parent();

void send_to_parent(const std::string& line);

// Nothing once the parent has closed the channel.
std::optional<std::string> receive_from_parent();

// Writes a file, and gives memory that stands for its bytes and outlives any death. Throws std::system_error.
void* map_new_file(const std::filesystem::path& file, std::string_view contents);

// Gives a function that puts the handlers of crashes and interruptions back as they are now.
std::function<void()> saved_handlers();

}  // namespace clq
