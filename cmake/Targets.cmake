# How every target of the project is compiled, and where it lands. The build tree has the installed tree's layout.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# A machine that lacks libuv or pugixml can be given them in this folder of the tree.
if(APPLE)
  set(CMAKE_INSTALL_RPATH @loader_path/../lib/clquirks)
else()
  set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/clquirks)
endif()
set(CMAKE_BUILD_RPATH ${CMAKE_INSTALL_RPATH})
set(CLQUIRKS_DATA_DIR ${PROJECT_BINARY_DIR}/share/clquirks)

# The headers of the libraries cost more to compile than the project's own code, so a target's files are compiled
# together. Names that are local to a file must therefore differ within a folder.
set(CMAKE_UNITY_BUILD ${CLQUIRKS_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# A run's time is spent in drivers, so more optimisation than this only lengthens the build.
set(CMAKE_CXX_FLAGS_RELEASE -O1)
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O1)
endif()

# Contraction would change the last bit of what the host oracles compute.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Wno-ignored-attributes -ffp-contract=off)
if(CLQUIRKS_WERROR)
  add_compile_options(-Werror)
endif()

# For the calling folder and those below it.
macro(clq_apply_sanitizers)
  if(CLQUIRKS_SANITIZE)
    add_compile_options(-g1 -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
  endif()
endmacro()

# Makes the calling folder's sources the library clq_<name>. Only targets that link it can include its headers.
function(clq_library name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(clq_${name} STATIC ${sources})
  target_include_directories(clq_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(clq_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  if(NOT CLQUIRKS_UNITY)
    target_precompile_headers(clq_${name} PRIVATE <filesystem> <fmt/format.h> <nlohmann/json.hpp>)
  endif()
  set_property(GLOBAL APPEND PROPERTY CLQUIRKS_LIBRARIES clq_${name})
endfunction()

# Gives `target` the function `const std::map<std::string_view, std::string_view>& clq::<function>()`, which maps
# each text file's path below `base` to its contents.
function(clq_embed target function base)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} "-DFILES=${ARGN}" -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    COMMENT "Embedding ${function}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
