clq_apply_sanitizers()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(clquirks-tests ${unit_sources})
set_source_files_properties(unit/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
get_property(libraries GLOBAL PROPERTY CLQUIRKS_LIBRARIES)
target_link_libraries(clquirks-tests PRIVATE ${libraries} clq_harness Catch2::Catch2)
target_compile_definitions(clquirks-tests PRIVATE CLQUIRKS_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(clquirks-tests PRIVATE -O0)
add_test(NAME unit COMMAND clquirks-tests)
set_tests_properties(unit PROPERTIES LABELS "own;unit")

# Looked up when the tests run, so that building needs no Python.
file(GLOB scripts CONFIGURE_DEPENDS cli/test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  string(REPLACE "test_" "cli." name ${name})
  add_test(NAME ${name} COMMAND pytest-3 -q -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES LABELS "own;cli" TIMEOUT 3000
                                          ENVIRONMENT CLQUIRKS_TEST_TREE=${PROJECT_BINARY_DIR})
endforeach()

# The tests build these against headers of their own. Here they get the warnings, and a compile command for the linter.
add_library(header-users OBJECT fixtures/application.c fixtures/header_client.c
                                ${PROJECT_SOURCE_DIR}/examples/long-loop/main.c)
target_link_libraries(header-users PRIVATE clquirks::workarounds)
set_target_properties(header-users PROPERTIES UNITY_BUILD OFF)

# Likewise for the fuzzers, which are linked by hand.
add_library(fuzzers OBJECT fuzz/dump_fuzzer.cpp fuzz/launch_fuzzer.cpp)
target_link_libraries(fuzzers PRIVATE clq_knowledge clq_launch)
set_target_properties(fuzzers PROPERTIES UNITY_BUILD OFF)
