clq_apply_sanitizers()
add_subdirectory(launch)
clq_library(kernels PUBLIC clq_runner clq_launch)
