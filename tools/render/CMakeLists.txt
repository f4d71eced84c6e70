clq_apply_sanitizers()
clq_library(render PUBLIC clq_model PRIVATE clq_matrix clq_support)
