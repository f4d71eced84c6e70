# Gives the calling folder a test for each probe and device, labelled by suite. The caller enables testing.
function(clquirks_add_tests)
  get_property(folder GLOBAL PROPERTY CLQUIRKS_CTEST_DIR)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${folder}/Suites.cmake)
endfunction()
