clq_apply_sanitizers()
clq_library(check PUBLIC clq_runner)
