clq_apply_sanitizers()
# Apart from the rest, so that a worker can have it without libuv.
add_library(clq_crash_trace STATIC posix/crash_trace.cpp)
target_include_directories(clq_crash_trace PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clq_crash_trace PRIVATE ${CMAKE_DL_LIBS})

clq_library(os PUBLIC clq_core clq_crash_trace PRIVATE Threads::Threads PkgConfig::libuv)
file(GLOB sources CONFIGURE_DEPENDS posix/*.cpp)
list(FILTER sources EXCLUDE REGEX "/crash_trace.cpp$")
target_sources(clq_os PRIVATE ${sources})
target_compile_definitions(clq_os PRIVATE CLQUIRKS_VERSION="${PROJECT_VERSION}")
