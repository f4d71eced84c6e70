// The backtrace of a crash: written by the process as it dies, and read by its parent.
#pragma once

#include <filesystem>
#include <string>

namespace clq {

inline constexpr int most_traced_frames = 24;

// Call it before any driver is loaded. A driver's handlers then come first, and only a signal that they pass on is
// traced. The process still dies of that signal.
void trace_crashes_to(const std::filesystem::path& file);

// For the two signals that cannot be had that way. Call it once the driver is ready, and after it may have compiled.
void renew_crash_trace();

// Holds the calling thread while another is being traced, so that it gets no further than it would have untraced.
void wait_out_crash();

// A line for each frame: a module's name without its folder, an offset, and the symbol if the module exports it.
// Empty if nothing was traced.
std::string read_crash_trace(const std::filesystem::path& file);

}  // namespace clq
