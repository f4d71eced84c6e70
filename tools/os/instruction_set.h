/* The processor that this program runs on, as far as a CPU driver's compiler tells processors apart.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_INSTRUCTION_SET_H
#define CLQUIRKS_INSTRUCTION_SET_H

/* Its calling conventions and libraries differ by system too. Linux's go unnamed. */
#if defined(_WIN32)
#define CLQUIRKS_OF_SYSTEM "-windows"
#elif defined(__APPLE__)
#define CLQUIRKS_OF_SYSTEM "-macos"
#else
#define CLQUIRKS_OF_SYSTEM ""
#endif

static inline const char* clquirks_instruction_set(void) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx512f")) return "x86_64-avx512" CLQUIRKS_OF_SYSTEM;
  if (__builtin_cpu_supports("avx2")) return "x86_64-avx2" CLQUIRKS_OF_SYSTEM;
  return __builtin_cpu_supports("avx") ? "x86_64-avx" CLQUIRKS_OF_SYSTEM : "x86_64-sse" CLQUIRKS_OF_SYSTEM;
#elif defined(__aarch64__)
  return "aarch64" CLQUIRKS_OF_SYSTEM;
#else
  return "unknown";
#endif
}

#endif
