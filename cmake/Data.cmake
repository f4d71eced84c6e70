# What goes with the programs: recorded results, the CTest folder, the headers and the man page.
file(GLOB clq_matrices CONFIGURE_DEPENDS ci/matrices/*.json)
file(GLOB clq_baselines CONFIGURE_DEPENDS ci/baselines/*.json)
file(GLOB clq_compat_headers CONFIGURE_DEPENDS suites/build/compat/*.h)
set(clq_include_dir ${PROJECT_BINARY_DIR}/include/clquirks)
set(clq_man_dir ${PROJECT_BINARY_DIR}/share/man/man1)
file(MAKE_DIRECTORY ${clq_include_dir} ${clq_man_dir})

foreach(script Suites CTestTestfile CTestCustom)
  configure_file(cmake/ctest/${script}.cmake ${CLQUIRKS_DATA_DIR}/ctest/${script}.cmake COPYONLY)
endforeach()
configure_file(docs/matrix.schema.json ${CLQUIRKS_DATA_DIR}/matrix.schema.json COPYONLY)
foreach(header IN LISTS clq_compat_headers)
  configure_file(${header} ${clq_include_dir} COPYONLY)
endforeach()

add_custom_command(
  OUTPUT ${clq_include_dir}/clquirks_workarounds.h ${clq_include_dir}/clquirks_workarounds.cl ${clq_man_dir}/clquirks.1
  COMMAND ${CMAKE_COMMAND} -E rm -rf matrices baselines
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/ci/matrices matrices
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/ci/baselines baselines
  COMMAND clquirks export --header ${clq_include_dir}/clquirks_workarounds.h
          --kernel-header ${clq_include_dir}/clquirks_workarounds.cl
  COMMAND clquirks man-page > ${clq_man_dir}/clquirks.1
  WORKING_DIRECTORY ${CLQUIRKS_DATA_DIR}
  DEPENDS clquirks ${clq_matrices} ${clq_baselines}
  COMMENT "Writing the recorded results, the workaround header and the man page"
  VERBATIM)
add_custom_target(clquirks-data ALL DEPENDS ${clq_include_dir}/clquirks_workarounds.h)

add_library(clquirks-workarounds INTERFACE)
target_include_directories(clquirks-workarounds INTERFACE $<BUILD_INTERFACE:${clq_include_dir}>
                                                          $<INSTALL_INTERFACE:include/clquirks>)
if(CMAKE_CROSSCOMPILING)
  target_link_libraries(clquirks-workarounds INTERFACE $<BUILD_INTERFACE:clq_opencl_headers> $<INSTALL_INTERFACE:OpenCL::OpenCL>)
else()
  target_link_libraries(clquirks-workarounds INTERFACE OpenCL::OpenCL)
endif()
set_target_properties(clquirks-workarounds PROPERTIES EXPORT_NAME workarounds)
add_dependencies(clquirks-workarounds clquirks-data)
add_library(clquirks::workarounds ALIAS clquirks-workarounds)
add_executable(clquirks::clquirks ALIAS clquirks)
set_property(GLOBAL PROPERTY CLQUIRKS_CTEST_DIR ${CLQUIRKS_DATA_DIR}/ctest)
