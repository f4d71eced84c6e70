clq_apply_sanitizers()
clq_library(render PUBLIC clq_matrix PRIVATE clq_support)

# Linked in where it can be, so that a runner has one library fewer to install.
if(TARGET pugixml::static)
  target_link_libraries(clq_render PRIVATE pugixml::static)
else()
  target_link_libraries(clq_render PRIVATE pugixml::pugixml)
endif()

find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
target_include_directories(clq_render SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})

file(GLOB page_sources CONFIGURE_DEPENDS page/*)
clq_embed(clq_render page_files ${CMAKE_CURRENT_SOURCE_DIR}/page ${page_sources})
