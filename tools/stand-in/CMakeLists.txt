# Never sanitized, and with no library but the system's: it runs inside other people's programs.
# The part that applies fixes serves a worker too, where that has no loader to be replaced.
set(fixing call_fixes.cpp prelude.cpp session.cpp)
add_library(clq_fixing STATIC ${fixing} ../fixes/hook_messages.cpp ../kernels/launch/tokens.cpp)
set_source_files_properties(../kernels/launch/tokens.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(clq_fixing PUBLIC . ../core ../fixes PRIVATE ../kernels/launch ${PROJECT_SOURCE_DIR}/workarounds)
set(deprecated CL_USE_DEPRECATED_OPENCL_2_0_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS CL_USE_DEPRECATED_OPENCL_1_0_APIS=
    CL_USE_DEPRECATED_OPENCL_1_1_APIS= CL_USE_DEPRECATED_OPENCL_1_2_APIS=)
target_compile_definitions(clq_fixing PRIVATE ${deprecated})
target_link_libraries(clq_fixing PUBLIC clq_hooks clq_terms nlohmann_json::nlohmann_json Threads::Threads)

# Each fix of a call is compiled as it is shipped, in a namespace of its own.
file(GLOB fixes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/workarounds/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${fixes})
list(REVERSE fixes)
foreach(file IN LISTS fixes)
  cmake_path(GET file STEM name)
  string(MAKE_C_IDENTIFIER ${name} space)
  string(APPEND included "namespace ${space} {\n#include \"${name}.h\"\n}\n")
  file(STRINGS ${file} line REGEX "^// Replaces: ")
  string(REGEX MATCHALL "cl[A-Z][A-Za-z0-9]+" calls "${line}")
  foreach(call IN LISTS calls)
    string(APPEND replaced "REPLACED(\"${name}\", ${call}, ${space}::clq_${call})\n")
  endforeach()
endforeach()
file(CONFIGURE OUTPUT call_fixes.def CONTENT "${included}" @ONLY)
file(CONFIGURE OUTPUT replaced_calls.def CONTENT "${replaced}" @ONLY)
target_include_directories(clq_fixing PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(NOT LINUX)
  return()
endif()
file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${fixing})
add_library(clquirks-stand-in SHARED ${sources})
target_include_directories(clquirks-stand-in PRIVATE ../kernels/launch)
target_compile_definitions(clquirks-stand-in PRIVATE ${deprecated})
target_link_libraries(clquirks-stand-in PRIVATE clq_fixing ${CMAKE_DL_LIBS})
target_link_options(clquirks-stand-in PRIVATE -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL,--no-undefined
                    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(clquirks-stand-in PROPERTIES OUTPUT_NAME OpenCL VERSION 1.0.0 SOVERSION 1 BUILD_RPATH "" INSTALL_RPATH ""
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/clquirks/exec)
