// Windows' own header, with as few macros as it allows.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
// libuv's comes first, since it needs the newer of the two headers for sockets.
#include <uv.h>
// This one follows.
#include <windows.h>
