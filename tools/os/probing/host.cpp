// A reproducer holds both halves, so that it builds on another system than the reporter's.
#include "host_system.hpp"

#ifdef _WIN32
#include "windows/host.hpp"
#include "windows/long_double.hpp"
#else
#include "posix/host.hpp"
#endif
