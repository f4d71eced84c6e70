clq_apply_sanitizers()
clq_library(matrix PUBLIC clq_model clq_identity PRIVATE clq_support)

# Parsing is most of a large merge.
set_source_files_properties(matrix_file.cpp PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-O2>")
