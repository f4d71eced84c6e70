clq_apply_sanitizers()
clq_library(identity PUBLIC clq_model PRIVATE clq_support)
