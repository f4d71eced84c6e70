// What must hold of any bytes that are given as a launch.
#pragma once

#include <stdexcept>

#include "errors.hpp"
#include "launch_file.hpp"

// Whether they were read. Throws unless they are refused in one line, or else written in a form that is read the same.
inline bool try_as_launch(std::string_view bytes, const std::string& name) {
  clq::Launch launch;
  try {
    launch = clq::parse_launch(bytes, name);
  } catch (const clq::InputError& error) {
    if (std::string_view(error.what()).find('\n') != std::string_view::npos) throw;
    return false;
  }
  constexpr size_t small_argument = 1 << 16;
  for (const clq::LaunchTest& test : launch.tests) {
    for (const clq::LaunchArgument* argument : arguments_of(test)) {
      if (argument->filling == clq::Filling::none || argument->size() > small_argument) continue;
      if (contents_of(*argument).size() != argument->size()) throw std::logic_error("an argument has another size");
    }
  }
  // The text of names and of the source is not at issue here.
  clq::Launch bare{.source = "kernel void k() {}", .tests = launch.tests};
  for (clq::LaunchTest& test : bare.tests) test.name = test.kernel = "k";
  const std::string written = launch_text(bare);
  if (launch_text(clq::parse_launch(written, "again.cl")) != written) throw std::logic_error("it is read otherwise");
  return true;
}
