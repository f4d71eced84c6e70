/* The drivers that are known by their strings, and how each numbers its releases.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_DRIVER_FAMILIES_H
#define CLQUIRKS_DRIVER_FAMILIES_H

enum clquirks_field {
  CLQUIRKS_FIELD_PLATFORM,
  CLQUIRKS_FIELD_PLATFORM_VERSION,
  CLQUIRKS_FIELD_NAME,
  CLQUIRKS_FIELD_DEVICE_VERSION,
  CLQUIRKS_FIELD_DRIVER_VERSION,
  CLQUIRKS_FIELD_TYPE, /* "cpu" or "". */
  CLQUIRKS_FIELD_INSTRUCTION_SET,
  CLQUIRKS_FIELD_COUNT
};

enum clquirks_scheme {
  CLQUIRKS_SCHEME_UNTOLD,     /* The strings stay the same from release to release, or their meaning is not known. */
  CLQUIRKS_SCHEME_DOTTED,     /* 580.178.04, 3.0-rc2, 22.3.6-1ubuntu1. */
  CLQUIRKS_SCHEME_UNORDERED,  /* Dotted numbers that name a release, but do not say which came first. */
  CLQUIRKS_SCHEME_YEAR_WEEK,  /* 24.39.31294.12, where the third number depends on who built it. */
  CLQUIRKS_SCHEME_WINDOWS,    /* 31.0.101.4032, where the first two numbers describe Windows. */
  CLQUIRKS_SCHEME_BUILD_DATE, /* (Dec 13 2024 23:09:21). */
  CLQUIRKS_SCHEME_MALI,       /* v1.g13p0-01eac0, in the device's version. */
  CLQUIRKS_SCHEME_ADRENO      /* Compiler E031.37.12.01. */
};

/* A pattern covers a whole string, in any letter case: * is any text, # a digit, and | separates alternatives. */
struct clquirks_family {
  const char* platform;
  enum clquirks_field field;
  const char* pattern;
  enum clquirks_scheme scheme;
  const char* id;
  const char* title;
  const char* vendor;
};

/* The first row that fits applies, and the last fits anything. One platform is several families where it has several
 * compilers behind it, since what one of them gets wrong says little about the next. */
static inline const struct clquirks_family* clquirks_families(void) {
/* clang-format off */
#define CLQUIRKS_ROW(platform, field, pattern, scheme, id, title, vendor) \
  {platform, CLQUIRKS_FIELD_##field, pattern, CLQUIRKS_SCHEME_##scheme, id, title, vendor}
  static const struct clquirks_family rows[] = {
    CLQUIRKS_ROW("*", DEVICE_VERSION, "*pocl*cuda*", DOTTED, "pocl-cuda", "PoCL on CUDA", "PoCL"),
    CLQUIRKS_ROW("Portable Computing*", NAME, "pthread*|cpu*|basic*", DOTTED, "pocl", "PoCL", "PoCL"),
    CLQUIRKS_ROW("Portable Computing*", TYPE, "cpu", DOTTED, "pocl", "PoCL", "PoCL"),
    CLQUIRKS_ROW("Portable Computing*", NAME, "NVIDIA*|GeForce*|Quadro*|Tesla*|TITAN*", DOTTED,
                 "pocl-cuda", "PoCL on CUDA", "PoCL"),
    CLQUIRKS_ROW("Portable Computing*", NAME, "*", DOTTED, "pocl-offload", "PoCL on another device", "PoCL"),
    CLQUIRKS_ROW("", DEVICE_VERSION, "*pocl*", DOTTED, "pocl", "PoCL", "PoCL"),

    CLQUIRKS_ROW("rusticl", NAME, "*", DOTTED, "rusticl", "Rusticl", "Mesa"),
    CLQUIRKS_ROW("Clover", NAME, "*", DOTTED, "clover", "Clover", "Mesa"),
    CLQUIRKS_ROW("", DEVICE_VERSION, "OpenCL 1.1 Mesa*", DOTTED, "clover", "Clover", "Mesa"),
    CLQUIRKS_ROW("Oclgrind", NAME, "*", DOTTED, "oclgrind", "Oclgrind", "Oclgrind"),

    CLQUIRKS_ROW("NVIDIA CUDA", NAME, "*", DOTTED, "nvidia", "NVIDIA", "NVIDIA"),
    CLQUIRKS_ROW("", DEVICE_VERSION, "OpenCL #.# CUDA", DOTTED, "nvidia", "NVIDIA", "NVIDIA"),

    /* These numbers do not follow the dates of releases. */
    CLQUIRKS_ROW("AMD Accel*|", DRIVER_VERSION, "*(HSA*", UNORDERED, "amd-rocm", "AMD ROCm", "AMD"),
    CLQUIRKS_ROW("AMD Accel*|", DRIVER_VERSION, "*(PAL*", UNORDERED, "amd-pal", "AMD PAL", "AMD"),
    CLQUIRKS_ROW("AMD Accel*|", DRIVER_VERSION, "*(sse2*", DOTTED, "amd-cpu", "AMD APP CPU runtime", "AMD"),
    /* Only the driver's version says which of AMD's stacks this is. */
    CLQUIRKS_ROW("AMD Accel*", DRIVER_VERSION, "", UNORDERED, "amd", "AMD", "AMD"),
    CLQUIRKS_ROW("AMD Accel*|ATI Stream", NAME, "*", DOTTED, "amd-app", "AMD APP", "AMD"),

    CLQUIRKS_ROW("Intel*FPGA Emulation*", NAME, "*", DOTTED, "intel-fpga-emulator", "Intel FPGA emulator", "Intel"),
    CLQUIRKS_ROW("Intel*FPGA*", NAME, "*", DOTTED, "intel-fpga", "Intel FPGA SDK", "Intel"),
    CLQUIRKS_ROW("*Intel Gen OCL*", NAME, "*", DOTTED, "beignet", "Beignet", "Intel"),
    CLQUIRKS_ROW("Intel*", NAME, "*Many Integrated Core*", UNTOLD, "intel-mic", "Intel Xeon Phi runtime", "Intel"),
    CLQUIRKS_ROW("Intel*|", DRIVER_VERSION, "##.#*.10#.####*", WINDOWS,
                 "intel-gpu-windows", "Intel GPU driver for Windows", "Intel"),
    CLQUIRKS_ROW("Intel*Graphics", DRIVER_VERSION, "1.0.0*", UNTOLD, "intel-neo", "Intel NEO", "Intel"),
    CLQUIRKS_ROW("Intel*Graphics", NAME, "*", YEAR_WEEK, "intel-neo", "Intel NEO", "Intel"),
    CLQUIRKS_ROW("Intel*|", DEVICE_VERSION, "* NEO*", YEAR_WEEK, "intel-neo", "Intel NEO", "Intel"),
    CLQUIRKS_ROW("Intel*", NAME, "Intel(R) HD Graphics*|Intel(R) Iris*", UNORDERED,
                 "intel-gpu-legacy", "Intel GPU driver before NEO", "Intel"),
    /* Before 18.1 each system had a series of its own: 3.0.1.10123 is older than 1.2.0.43. */
    CLQUIRKS_ROW("Intel*", DRIVER_VERSION, "20##.*|18.*", DOTTED, "intel-cpu", "Intel CPU runtime", "Intel"),
    CLQUIRKS_ROW("Intel*", DRIVER_VERSION, "*.*.*", UNORDERED, "intel-cpu", "Intel CPU runtime", "Intel"),
    CLQUIRKS_ROW("Intel*", NAME, "*", UNTOLD, "intel-cpu", "Intel CPU runtime", "Intel"),

    CLQUIRKS_ROW("Apple", TYPE, "cpu", BUILD_DATE, "apple-cpu", "Apple CPU runtime", "Apple"),
    CLQUIRKS_ROW("Apple", NAME, "* CPU *", BUILD_DATE, "apple-cpu", "Apple CPU runtime", "Apple"),
    CLQUIRKS_ROW("Apple", NAME, "*Radeon*|AMD*|ATI*", BUILD_DATE, "apple-amd", "Apple on AMD GPUs", "Apple"),
    CLQUIRKS_ROW("Apple", NAME, "*GeForce*|*Quadro*", BUILD_DATE, "apple-nvidia", "Apple on NVIDIA GPUs", "Apple"),
    CLQUIRKS_ROW("Apple", NAME, "*Iris*|*HD Graphics*", BUILD_DATE, "apple-intel", "Apple on Intel GPUs", "Apple"),
    CLQUIRKS_ROW("Apple", NAME, "*", BUILD_DATE, "apple", "Apple", "Apple"),

    CLQUIRKS_ROW("ARM Platform", NAME, "*", MALI, "mali", "Arm Mali", "Arm"),
    CLQUIRKS_ROW("QUALCOMM*", NAME, "*", ADRENO, "adreno", "Qualcomm Adreno", "Qualcomm"),
    CLQUIRKS_ROW("PowerVR*", NAME, "*", DOTTED, "powervr", "PowerVR", "Imagination"),
    CLQUIRKS_ROW("*VideoCore IV*", NAME, "*", DOTTED, "vc4cl", "VC4CL", "VC4CL"),
    /* clvk reports the version of the Vulkan driver below it, and not its own. */
    CLQUIRKS_ROW("clvk", NAME, "*", UNTOLD, "clvk", "clvk", "clvk"),
    CLQUIRKS_ROW("OpenCLOn12", NAME, "*", UNTOLD, "clon12", "OpenCL on Direct3D 12", "Microsoft"),

    CLQUIRKS_ROW("*", NAME, "*", UNTOLD, "", "", "")};
#undef CLQUIRKS_ROW
  /* clang-format on */
  return rows;
}

#endif
