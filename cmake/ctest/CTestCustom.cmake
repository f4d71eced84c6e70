# ctest hides what a passing test prints, so the findings and the matrix's place are printed after the last one.
set(CTEST_CUSTOM_POST_TEST "\"${CMAKE_CURRENT_LIST_DIR}/../../../bin/clquirks\" ctest summary")

# An installed tree sends ctest's logs to /dev/null, for the users who cannot write there. Those who can get real ones.
file(GLOB clq_logs "${CMAKE_CURRENT_LIST_DIR}/Testing/Temporary/*.log.tmp")
foreach(log IN LISTS clq_logs)
  if(IS_SYMLINK "${log}")
    file(REMOVE "${log}")
  endif()
endforeach()
