# Never sanitized: it stands for a vendor's library, and its faults are meant.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(clquirks-faulty MODULE ${sources})
target_include_directories(clquirks-faulty PRIVATE .)
target_link_libraries(clquirks-faulty PRIVATE clq_hooks Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(clquirks-faulty PRIVATE -O0)
target_link_options(clquirks-faulty PRIVATE LINKER:--no-undefined)
set_target_properties(clquirks-faulty PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clquirks)
