clq_apply_sanitizers()
clq_library(exec PUBLIC clq_kernels)
target_link_libraries(clq_exec PRIVATE clq_opencl_headers)
