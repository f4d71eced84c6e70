# Probes see the terms, and nothing else of the tools.
add_library(clq_terms INTERFACE)
target_include_directories(clq_terms INTERFACE terms)

clq_apply_sanitizers()
clq_library(core PUBLIC clq_terms nlohmann_json::nlohmann_json fmt::fmt-header-only)
