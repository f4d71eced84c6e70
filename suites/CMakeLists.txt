add_subdirectory(harness)

# Probes register themselves, so every object file has to reach the worker.
add_library(clq_probes OBJECT)
set_target_properties(clq_probes PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(suite build images limits queues simulation)
  file(GLOB probes CONFIGURE_DEPENDS ${suite}/*.cpp)
  target_sources(clq_probes PRIVATE ${probes})
  set_source_files_properties(${probes} PROPERTIES UNITY_GROUP ${suite})
endforeach()
target_link_libraries(clq_probes PUBLIC clq_harness clq_reference)
if(NOT CLQUIRKS_UNITY)
  target_precompile_headers(clq_probes PRIVATE harness/probe.hpp)
endif()

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
clq_embed(clq_probes embedded_kernels ${CMAKE_CURRENT_SOURCE_DIR} ${kernels})

add_subdirectory(harness/worker)
