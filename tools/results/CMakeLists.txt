clq_apply_sanitizers()
clq_library(results PUBLIC clq_knowledge PRIVATE clq_os)

# Parsing is most of a large merge. At this level GCC 13 sees an overflow in fmt 9 that is not there.
set_property(SOURCE matrix_file.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>
                                             "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
