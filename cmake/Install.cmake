# The folders are fixed, and not GNUInstallDirs', since the programs find their data from their own place.
install(TARGETS clquirks clquirks-workarounds EXPORT clquirksTargets RUNTIME DESTINATION bin)
install(TARGETS clquirks-worker RUNTIME DESTINATION bin)
install(TARGETS clquirks-faulty LIBRARY DESTINATION lib/clquirks)
install(TARGETS clquirks-stand-in LIBRARY DESTINATION lib/clquirks/exec)
install(DIRECTORY workarounds DESTINATION share/clquirks)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/share DESTINATION .
        PATTERN Testing EXCLUDE PATTERN clquirks-out EXCLUDE)
# ctest refuses to start unless it can write its log there, and the tree may be read-only.
file(CREATE_LINK /dev/null ${PROJECT_BINARY_DIR}/no-log SYMBOLIC)
foreach(log LastTest LastTestsFailed LastTestsDisabled)
  install(FILES ${PROJECT_BINARY_DIR}/no-log DESTINATION share/clquirks/ctest/Testing/Temporary RENAME ${log}.log.tmp)
endforeach()
install(DIRECTORY docs examples DESTINATION share/doc/clquirks)
install(DIRECTORY ci/pipelines DESTINATION share/doc/clquirks/ci)
install(PROGRAMS ci/fleet/run ci/fleet/merge ci/fleet/github-watch DESTINATION share/clquirks/fleet)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/clquirks)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(clquirksConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT clquirksTargets NAMESPACE clquirks:: DESTINATION share/cmake/clquirks)
install(FILES cmake/clquirksConfig.cmake cmake/ctest/AddTests.cmake ${PROJECT_BINARY_DIR}/clquirksConfigVersion.cmake
        DESTINATION share/cmake/clquirks)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The clquirks maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Reproduces the reported bugs of OpenCL drivers, proves their workarounds,\nand writes a compatibility matrix.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, pocl-opencl-icd")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cvise)
include(CPack)
