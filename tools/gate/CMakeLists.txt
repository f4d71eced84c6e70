clq_apply_sanitizers()
clq_library(gate PUBLIC clq_model PRIVATE clq_identity clq_support)
