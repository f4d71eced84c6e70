# The worker runs launches too, so their format is a library that needs no runner.
clq_library(launch PUBLIC clq_os)
target_link_libraries(clq_launch PRIVATE clq_opencl_headers)
# A worker also links clq_fixing's unsanitized copy. As an object of its own, only one of the two is taken.
set_source_files_properties(tokens.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
