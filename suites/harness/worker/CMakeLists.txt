file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(clquirks-worker ${sources})
target_link_libraries(clquirks-worker PRIVATE clq_probes clq_harness clq_fixing clq_generator clq_probing clq_recording
                                              Catch2::Catch2 fmt::fmt-header-only)

# The names of OpenCL's constants come from its header.
file(STRINGS ${CLQUIRKS_OPENCL_HEADERS}/CL/cl.h constants REGEX "^#define CL_[A-Za-z0-9_]+ +0x[01][0-9A-F][0-9A-F][0-9A-F]( |$)")
list(TRANSFORM constants REPLACE "^#define ([A-Za-z0-9_]+) +(0x....).*" "{\\2, \"\\1\"},")
list(JOIN constants "\n" constants)
file(CONFIGURE OUTPUT constants.def CONTENT "${constants}\n" @ONLY)
target_include_directories(clquirks-worker SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The first three must see OpenCL's names as they are, and the last holds Catch2 2's own code.
set_source_files_properties(traced_calls.cpp driver_table.cpp icd_calls.cpp catch_session.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A driver may need a newer libstdc++ than the system's, and cannot load its own once the worker has loaded that one.
if(LINUX)
  target_link_options(clquirks-worker PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)
endif()
if(CLQUIRKS_SANITIZE)
  target_link_options(clquirks-worker PRIVATE -fsanitize=address,undefined)
endif()
