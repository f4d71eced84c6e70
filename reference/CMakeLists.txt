add_library(clq_reference INTERFACE)
target_include_directories(clq_reference INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
set_property(GLOBAL APPEND PROPERTY CLQUIRKS_LIBRARIES clq_reference)
