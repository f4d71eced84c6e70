clq_apply_sanitizers()
clq_library(fixes PUBLIC clq_core)

file(GLOB_RECURSE files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workarounds/*)
clq_embed(clq_fixes workaround_files ${PROJECT_SOURCE_DIR}/workarounds ${files})
