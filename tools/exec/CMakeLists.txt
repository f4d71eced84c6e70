clq_apply_sanitizers()
clq_library(exec PUBLIC clq_kernels)
target_include_directories(clq_exec SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
