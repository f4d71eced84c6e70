clq_apply_sanitizers()
clq_library(source PUBLIC clq_core)

file(GLOB_RECURSE texts CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/suites/*.[ch]pp ${PROJECT_SOURCE_DIR}/suites/*.cl
     ${PROJECT_SOURCE_DIR}/suites/*.in ${PROJECT_SOURCE_DIR}/reference/*.hpp
     ${PROJECT_SOURCE_DIR}/tools/core/terms/*.hpp)
list(FILTER texts EXCLUDE REGEX "/suites/harness/worker/")
clq_embed(clq_source embedded_sources ${PROJECT_SOURCE_DIR} ${texts})
