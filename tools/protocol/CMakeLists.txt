clq_apply_sanitizers()
clq_library(protocol PUBLIC clq_model)
