clq_apply_sanitizers()
clq_library(knowledge PUBLIC clq_core PRIVATE clq_fixes clq_os)

set(parts driver_families.h identify.h ../os/instruction_set.h figures.h decide.h header.h.in)
list(TRANSFORM parts PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
clq_embed(clq_knowledge header_parts ${CMAKE_CURRENT_SOURCE_DIR} ${parts})
