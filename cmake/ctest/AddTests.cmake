# Gives the calling folder a test for each probe and device, labelled by suite. The caller enables testing.
function(clquirks_add_tests)
  get_property(folder GLOBAL PROPERTY CLQUIRKS_CTEST_DIR)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${folder}/Suites.cmake)
  # This prints the findings and the baselines after the last test. A project's own file is left as it is.
  if(NOT EXISTS ${CMAKE_BINARY_DIR}/CTestCustom.cmake)
    file(WRITE ${CMAKE_BINARY_DIR}/CTestCustom.cmake "include([[${folder}/CTestCustom.cmake]] OPTIONAL)\n")
  endif()
endfunction()
