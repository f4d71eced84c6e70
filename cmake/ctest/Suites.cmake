# Read by ctest as it starts. Makes a test for each probe and each device that is there now.
# It finds everything from its own place, so the tree may be moved.
cmake_policy(VERSION 3.20)
get_filename_component(clq_data "${CMAKE_CURRENT_LIST_FILE}/../.." ABSOLUTE)
get_filename_component(clq "${clq_data}/../../bin/clquirks" ABSOLUTE)
if(NOT EXISTS "${clq_baselines}")
  set(clq_baselines "${clq_data}/baselines")
endif()
set(clq_suites build images queues limits simulation)
# The runner has deadlines of its own, for each call.
set(clq_no_timeout 86400)

execute_process(COMMAND "${clq}" ctest discover OUTPUT_VARIABLE clq_lines RESULT_VARIABLE clq_exit ERROR_QUIET)
if(NOT clq_exit EQUAL 0)
  add_test(clquirks.discovery "${clq}" ctest discover)
  set_tests_properties(clquirks.discovery PROPERTIES LABELS "${clq_suites}" FAIL_REGULAR_EXPRESSION ".")
  return()
endif()

add_test(clquirks.begin "${clq}" ctest begin "${clq_baselines}")
set_tests_properties(clquirks.begin PROPERTIES FIXTURES_SETUP clquirks TIMEOUT ${clq_no_timeout})
# In every suite, so that a selection with no device to run on is red and not empty.
add_test(clquirks.drivers "${clq}" ctest drivers)
set_tests_properties(clquirks.drivers PROPERTIES LABELS "${clq_suites}" FIXTURES_REQUIRED clquirks)
add_test(clquirks.reference "${clq}" ctest reference)
set_tests_properties(clquirks.reference PROPERTIES FIXTURES_SETUP clquirks.reference FIXTURES_REQUIRED clquirks
                                                   RESOURCE_LOCK clquirks.cpu TIMEOUT ${clq_no_timeout})

string(REGEX MATCHALL "\ndevice [^\n]+" clq_devices "\n${clq_lines}")
foreach(line IN LISTS clq_devices)
  string(REGEX MATCH "device (.+) (.+)" line "${line}")
  set(device ${CMAKE_MATCH_1})
  set(lock clquirks.${CMAKE_MATCH_2})
  foreach(suite IN LISTS clq_suites)
    set(fixture clquirks.run.${suite}@${device})
    set(needs clquirks)
    if(suite STREQUAL "simulation")
      list(APPEND needs clquirks.reference)
    endif()
    add_test(${fixture} "${clq}" ctest suite ${suite} ${device})
    set_tests_properties(${fixture} PROPERTIES FIXTURES_SETUP ${fixture} FIXTURES_REQUIRED "${needs}"
                                               RESOURCE_LOCK ${lock} TIMEOUT ${clq_no_timeout})
    string(REGEX MATCHALL "probe ${suite}\\.[^ ]+" probes "${clq_lines}")
    list(TRANSFORM probes REPLACE "^probe " "")
    foreach(probe IN LISTS probes)
      add_test(${probe}@${device} "${clq}" ctest cell ${suite} ${device} ${probe})
      set_tests_properties(${probe}@${device} PROPERTIES LABELS ${suite} FIXTURES_REQUIRED "clquirks;${fixture}"
                                                         SKIP_RETURN_CODE 77)
    endforeach()
  endforeach()
endforeach()

add_test(clquirks.matrix "${clq}" ctest finish)
set_tests_properties(clquirks.matrix PROPERTIES FIXTURES_CLEANUP clquirks)
