# ctest hides what a passing test prints, so the findings and the matrix's place are printed after the last one.
set(CTEST_CUSTOM_POST_TEST "\"${CMAKE_CURRENT_LIST_DIR}/../../../bin/clquirks\" ctest summary")
