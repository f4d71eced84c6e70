# The worker runs launches too, so their format is a library that needs no runner.
clq_library(launch PUBLIC clq_os)
target_include_directories(clq_launch SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
