// The bug threads that probes of the compiler cite by name.
#pragma once

#include <string>

namespace clq {

inline const std::string fractal_binary_thread =
    "MathGroup list, \"OpenCL OpenCLFractalRender3D invalid binary error\", 2012";
inline const std::string image_crash_thread = "NVIDIA developer forum, a thread on clBuildProgram crashing, 2010";
inline const std::string empty_entry_thread = "NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)";

}  // namespace clq
