clq_apply_sanitizers()
clq_library(matrix PUBLIC clq_model PRIVATE clq_support)
