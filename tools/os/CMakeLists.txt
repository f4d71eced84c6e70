clq_apply_sanitizers()
clq_library(os PUBLIC clq_core PRIVATE Threads::Threads libuv::uv ${CMAKE_DL_LIBS})
target_compile_definitions(clq_os PRIVATE CLQUIRKS_VERSION="${PROJECT_VERSION}")

if(WIN32)
  file(GLOB sources CONFIGURE_DEPENDS windows/*.cpp)
  target_link_libraries(clq_os PRIVATE cfgmgr32 setupapi)
  target_link_options(clq_os INTERFACE LINKER:--wrap=mbrtowc LINKER:--undefined=__wrap_mbrtowc)
  # A resource is dropped from a library, so each program gets this one itself.
  target_sources(clq_os INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/windows/program.rc)
elseif(APPLE)
  file(GLOB sources CONFIGURE_DEPENDS posix/*.cpp macos/*.cpp)
  target_include_directories(clq_opencl_headers INTERFACE macos)
else()
  file(GLOB sources CONFIGURE_DEPENDS posix/*.cpp linux/*.cpp)
endif()
target_sources(clq_os PRIVATE ${sources})

# Probes see this, and nothing else of the system. A reproducer holds its text, so it needs no library of ours.
add_library(clq_probing OBJECT probing/host.cpp)
target_include_directories(clq_probing PUBLIC probing)
target_link_libraries(clq_probing PUBLIC $<$<BOOL:${WIN32}>:quadmath>)
