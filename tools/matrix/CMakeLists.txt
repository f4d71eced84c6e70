clq_apply_sanitizers()
clq_library(matrix PUBLIC clq_model clq_identity PRIVATE clq_support)

# Parsing is most of a large merge. At this level GCC 13 sees an overflow in fmt 9 that is not there.
set_property(SOURCE matrix_file.cpp PROPERTY COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>
                                             "$<$<CXX_COMPILER_ID:GNU>:-Wno-array-bounds;-Wno-stringop-overflow>")
