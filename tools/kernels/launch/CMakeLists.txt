# The worker runs launches too, so their format is a library that needs no runner.
clq_library(launch PUBLIC clq_os)
target_link_libraries(clq_launch PRIVATE clq_opencl_headers)
