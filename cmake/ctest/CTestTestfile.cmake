include(Suites.cmake)
