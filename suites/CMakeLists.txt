add_subdirectory(harness)

# Probes register themselves, so every object file has to reach the worker.
file(GLOB probes CONFIGURE_DEPENDS build/*.cpp images/*.cpp limits/*.cpp queues/*.cpp simulation/*.cpp)
add_library(clq_probes OBJECT ${probes})
target_link_libraries(clq_probes PUBLIC clq_harness clq_reference)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *.cl)
clq_embed(clq_probes embedded_kernels ${CMAKE_CURRENT_SOURCE_DIR} ${kernels})

add_subdirectory(harness/worker)
