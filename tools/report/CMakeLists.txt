clq_apply_sanitizers()
clq_library(report PUBLIC clq_results PRIVATE clq_os)

# Linked in where it can be, so that a runner has one library fewer to install.
if(TARGET pugixml::static)
  target_link_libraries(clq_report PRIVATE pugixml::static)
else()
  target_link_libraries(clq_report PRIVATE pugixml::pugixml)
endif()

find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(clq_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

file(GLOB page_sources CONFIGURE_DEPENDS page/*)
clq_embed(clq_report page_files ${CMAKE_CURRENT_SOURCE_DIR}/page ${page_sources})

file(GLOB_RECURSE suite_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/suites/*.[ch]pp ${PROJECT_SOURCE_DIR}/suites/*.h
     ${PROJECT_SOURCE_DIR}/suites/*.cl ${PROJECT_SOURCE_DIR}/reference/*.hpp ${PROJECT_SOURCE_DIR}/tools/core/terms/*.hpp
     ${PROJECT_SOURCE_DIR}/tools/os/probing/*pp)
list(FILTER suite_sources EXCLUDE REGEX "/suites/harness/worker/")
clq_embed(clq_report embedded_sources ${PROJECT_SOURCE_DIR} ${suite_sources})
# These change with every probe, and with the page.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_sources.cpp ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
