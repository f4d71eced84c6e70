# The suites' tests in the project's own build tree. The paths are relative, so that the tree runs on another machine.
# Where the checkout is still there, its baselines are the ones to judge by and to update.
file(CONFIGURE OUTPUT Suites.cmake @ONLY CONTENT [[
set(clq_baselines "@PROJECT_SOURCE_DIR@/ci/baselines")
include(share/clquirks/ctest/Suites.cmake)
]])
file(CONFIGURE OUTPUT CTestCustom.cmake @ONLY CONTENT [[
include("${CMAKE_CURRENT_LIST_DIR}/share/clquirks/ctest/CTestCustom.cmake")
]])
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES Suites.cmake)
