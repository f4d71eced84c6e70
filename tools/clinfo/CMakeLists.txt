clq_apply_sanitizers()
clq_library(clinfo PUBLIC clq_model PRIVATE clq_support)
