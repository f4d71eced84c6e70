# Read by ctest as it starts. Makes a test for each probe and each device that is there now.
# It finds everything from its own place, so the tree may be moved.
cmake_policy(VERSION 3.20)
get_filename_component(clq_data "${CMAKE_CURRENT_LIST_FILE}/../.." ABSOLUTE)
get_filename_component(clq "${clq_data}/../../bin/clquirks" ABSOLUTE)
if(EXISTS "${clq}.exe")
  string(APPEND clq .exe)
endif()
if(NOT EXISTS "${clq_baselines}")
  set(clq_baselines "${clq_data}/baselines")
endif()
set(clq_suites build images queues limits simulation)
if(NOT "$ENV{CLQUIRKS_KERNELS}" STREQUAL "")
  list(APPEND clq_suites kernels)
endif()
# The runner has deadlines of its own, for each call.
set(clq_no_timeout 86400)

# A tree that is configured and not yet built may have other tests to run.
if(NOT EXISTS "${clq}")
  add_test(clquirks.discovery "${clq}")
  set_tests_properties(clquirks.discovery PROPERTIES LABELS "${clq_suites}")
  return()
endif()
execute_process(COMMAND "${clq}" ctest discover OUTPUT_VARIABLE clq_lines ERROR_VARIABLE clq_error
                RESULT_VARIABLE clq_exit)
if(NOT clq_exit EQUAL 0)
  message(FATAL_ERROR "${clq} does not run: ${clq_error}")
endif()

# The tests inherit this, and so tell their own files from those of another ctest.
string(RANDOM LENGTH 16 clq_session)
set(ENV{CLQUIRKS_CTEST_SESSION} ${clq_session})

# ctest tells no test what else was selected, but it runs the fixtures of those that were. So each probe has one that
# notes it down, and the selected probes can then share their processes.
string(REGEX MATCHALL "\nprobe [^\n]+" clq_probes "${clq_lines}")
list(TRANSFORM clq_probes REPLACE "\nprobe " "")
set(clq_choices)
foreach(probe IN LISTS clq_probes)
  string(REGEX MATCH "^[a-z]+" suite ${probe})
  add_test(clquirks.choose.${probe} "${clq}" ctest choose ${probe})
  set_tests_properties(clquirks.choose.${probe} PROPERTIES LABELS ${suite} FIXTURES_SETUP clquirks.${probe})
  list(APPEND clq_choices clquirks.choose.${probe})
endforeach()

add_test(clquirks.begin "${clq}" ctest begin "${clq_baselines}")
set_tests_properties(clquirks.begin PROPERTIES FIXTURES_SETUP clquirks DEPENDS "${clq_choices}"
                                               TIMEOUT ${clq_no_timeout})
add_test(clquirks.drivers "${clq}" ctest drivers)
set_tests_properties(clquirks.drivers PROPERTIES LABELS "${clq_suites}" FIXTURES_REQUIRED clquirks)

string(REGEX MATCHALL "\ndevice [^\n]+" clq_devices "\n${clq_lines}")
foreach(line IN LISTS clq_devices)
  string(REGEX MATCH "device (.+) (.+)" line "${line}")
  set(device ${CMAKE_MATCH_1})
  # A CPU device shares its cores with every other test, and a starved driver looks like a hung one.
  if(CMAKE_MATCH_2 STREQUAL "cpu")
    set(sharing RUN_SERIAL ON)
  else()
    set(sharing RESOURCE_LOCK clquirks.${device})
  endif()
  foreach(probe IN LISTS clq_probes)
    string(REGEX MATCH "^[a-z]+" suite ${probe})
    add_test(${probe}@${device} "${clq}" ctest cell ${probe} ${device})
    set_tests_properties(${probe}@${device} PROPERTIES LABELS ${suite} FIXTURES_REQUIRED "clquirks;clquirks.${probe}"
                                                       SKIP_RETURN_CODE 77 TIMEOUT ${clq_no_timeout} ${sharing})
  endforeach()
endforeach()

add_test(clquirks.matrix "${clq}" ctest finish)
set_tests_properties(clquirks.matrix PROPERTIES FIXTURES_CLEANUP clquirks)
