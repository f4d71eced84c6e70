clq_apply_sanitizers()
add_subdirectory(systems)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(clquirks-tests ${unit_sources})
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_property(libraries GLOBAL PROPERTY CLQUIRKS_LIBRARIES)
target_link_libraries(clquirks-tests PRIVATE ${libraries} clq_harness Catch2::Catch2)
target_compile_definitions(clquirks-tests PRIVATE CLQUIRKS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(clquirks-tests PRIVATE -O0)
add_test(NAME unit COMMAND clquirks-tests)
set_tests_properties(unit PROPERTIES LABELS "own;unit;sanitized")

# Those of probes, packages, CTest and the browser, which run little of the code that is sanitized.
set(unsanitized ctest evidence example fixes fleet host_headers install manual_examples oclgrind page past_drivers
                real_programs repro simulation)
list(JOIN unsanitized | unsanitized)

# Looked up when the tests run, so that building needs no Python.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "cli." name ${name})
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${script})
  set(labels own cli)
  if(NOT name MATCHES "^cli.(${unsanitized})$")
    list(APPEND labels sanitized)
    # ci/full runs these under the sanitizers alone, since they have no sweep.
    file(STRINGS ${script} sweeps REGEX "FULL|sample\\(")
    if(NOT sweeps)
      list(APPEND labels unsampled)
    endif()
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 5400
                                          ENVIRONMENT CLQUIRKS_TEST_TREE=${PROJECT_BINARY_DIR})
endforeach()

# The tests build these against headers of their own. Here they get the warnings, and a compile command for the linter.
add_library(header-users OBJECT fixtures/header_client.c ${PROJECT_SOURCE_DIR}/examples/long-loop/main.c)
if(LINUX)
  target_sources(header-users PRIVATE fixtures/application.c fixtures/kernel_timer.c)
endif()
target_link_libraries(header-users PRIVATE clquirks::workarounds)
set_target_properties(header-users PROPERTIES UNITY_BUILD OFF)

# Likewise for the fuzzers, which are linked by hand.
add_library(fuzzers OBJECT fuzz/dump_fuzzer.cpp fuzz/launch_fuzzer.cpp)
target_link_libraries(fuzzers PRIVATE clq_knowledge clq_launch)
set_target_properties(fuzzers PROPERTIES UNITY_BUILD OFF)
