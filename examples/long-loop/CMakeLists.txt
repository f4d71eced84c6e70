# A project of its own: cmake -S examples/long-loop -B build-example -DCMAKE_PREFIX_PATH=<where clquirks is installed>
cmake_minimum_required(VERSION 3.25)
project(long-loop LANGUAGES C)

find_package(clquirks REQUIRED)
add_executable(long-loop main.c)
target_link_libraries(long-loop PRIVATE clquirks::workarounds)
