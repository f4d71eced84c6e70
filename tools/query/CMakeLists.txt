clq_apply_sanitizers()
clq_library(query PUBLIC clq_identity PRIVATE clq_support clq_matrix)

set(tools ${PROJECT_SOURCE_DIR}/tools)
clq_embed(clq_query header_parts ${tools} ${tools}/identity/driver_families.h ${tools}/identity/identify.h
          ${tools}/identity/instruction_set.h ${tools}/query/figures.h ${tools}/query/decide.h
          ${tools}/query/header.h.in)
