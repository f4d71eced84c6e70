# In the worker, each OpenCL function's name stands for a wrapper that records the call in flight.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS worker/calls.def)
file(STRINGS worker/calls.def calls REGEX "^CALL")
list(TRANSFORM calls REPLACE "^CALL\\(([A-Za-z0-9]+),.*" "extern decltype(\\1)& traced_\\1@end@\n#define \\1 traced_\\1")
list(JOIN calls "\n" calls)
set(end ";")
file(CONFIGURE OUTPUT traced_calls.hpp CONTENT "${calls}\n" @ONLY)

add_library(clq_harness INTERFACE)
target_include_directories(clq_harness INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(clq_harness SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(clq_harness INTERFACE clq_opencl_headers clq_probing clq_terms Threads::Threads)

# `report` prints this file as text. Here it gets the warnings, and a compile command for the linter.
if(CLQUIRKS_TESTS)
  add_library(repro-main OBJECT repro_main.cpp)
  target_link_libraries(repro-main PRIVATE clq_harness)
endif()
