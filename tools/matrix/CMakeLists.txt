clq_apply_sanitizers()
clq_library(matrix PUBLIC clq_model clq_identity PRIVATE clq_support)
