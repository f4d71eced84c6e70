/* The processor that this program runs on, as far as a CPU driver's compiler tells processors apart.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_INSTRUCTION_SET_H
#define CLQUIRKS_INSTRUCTION_SET_H

static inline const char* clquirks_instruction_set(void) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx512f")) return "x86_64-avx512";
  if (__builtin_cpu_supports("avx2")) return "x86_64-avx2";
  return __builtin_cpu_supports("avx") ? "x86_64-avx" : "x86_64-sse";
#elif defined(__aarch64__)
  return "aarch64";
#else
  return "unknown";
#endif
}

#endif
