# Never sanitized: it runs inside a driver's library, or another's program. Whoever links it defines `real` and `dispatch`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(clq_hooks STATIC ${sources})
target_include_directories(clq_hooks PUBLIC .)
target_link_libraries(clq_hooks PUBLIC clq_opencl_headers)
target_compile_options(clq_hooks PRIVATE -O0)
set_target_properties(clq_hooks PROPERTIES CXX_VISIBILITY_PRESET hidden)
