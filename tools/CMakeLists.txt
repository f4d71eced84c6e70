# Each folder is one job and one target.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT LINUX)
  list(FILTER lists EXCLUDE REGEX "/(exec|faulty-driver)/CMakeLists.txt$")
endif()
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
