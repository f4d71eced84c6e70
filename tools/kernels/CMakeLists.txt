clq_apply_sanitizers()
clq_library(kernels PUBLIC clq_runner)
