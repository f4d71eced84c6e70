cmake_minimum_required(VERSION 3.25)
project(clquirks VERSION 0.2.0 DESCRIPTION "OpenCL driver-quirk and conformance suite" LANGUAGES C CXX)

option(CLQUIRKS_TESTS "Build the tests of clquirks' own code" ${PROJECT_IS_TOP_LEVEL})
option(CLQUIRKS_WERROR "Treat compiler warnings as errors" OFF)
option(CLQUIRKS_SANITIZE "Build with ASan and UBSan" OFF)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(tools)
add_subdirectory(reference)
add_subdirectory(suites)

include(cmake/Data.cmake)
include(cmake/ctest/AddTests.cmake)
enable_testing()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/ctest/BuildTree.cmake)
endif()
if(CLQUIRKS_TESTS)
  add_subdirectory(tests)
endif()
