# For find_package(clquirks): gives clquirks::workarounds, clquirks::clquirks and clquirks_add_tests().
# Only the header needs OpenCL's development files, so a project that wants just the tests goes without.
find_package(OpenCL QUIET)
include("${CMAKE_CURRENT_LIST_DIR}/clquirksTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddTests.cmake")
get_filename_component(clquirks_CTEST_DIR "${CMAKE_CURRENT_LIST_DIR}/../../clquirks/ctest" ABSOLUTE)
set_property(GLOBAL PROPERTY CLQUIRKS_CTEST_DIR "${clquirks_CTEST_DIR}")
