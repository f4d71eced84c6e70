clq_apply_sanitizers()
clq_library(report PUBLIC clq_matrix PRIVATE clq_render clq_support)
