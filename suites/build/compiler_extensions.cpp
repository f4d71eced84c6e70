// Extensions that add options, pragmas or small built-ins to the compiler.
#include "extensions.hpp"
#include "programs.hpp"

namespace clq {

// Tuned programs cap the registers to fit more groups on a multiprocessor, and read the count from the log.
PROBE({.id = "build.assembler-options",
       .summary = "The options of cl_nv_compiler_options are taken, and -cl-nv-verbose fills the log",
       .spec = extension_spec("nv/cl_nv_compiler_options.txt"),
       .rule = "Each option is passed on to the assembler, whose report goes into the build log.",
       .uses = {"cl_nv_compiler_options"},
       .needs = {with_extension("cl_nv_compiler_options")},
       .builds_on = {"build.trivial-kernel"}},
      Cases<std::string>{{"maxrregcount", "-cl-nv-maxrregcount=32"},
                         {"opt-level", "-cl-nv-opt-level=1"},
                         {"verbose", "-cl-nv-verbose"}}) {
  TRIGGER {
    cases.each([&](const std::string& option) {
      const Build built = gpu.try_build(increment_source, option);
      expect_turns(gpu, expect_built(built), 41, 42);
      const bool is_blank = built.log.find_first_not_of(std::string(" \n\0", 3)) == std::string::npos;
      if (option == "-cl-nv-verbose") expect_truthful(!is_blank, "the assembler's report in the log", "an empty log");
    });
  }
}

// A count that the factor does not divide leaves a rest, which needs a loop of its own.
PROBE({.id = "build.unroll-pragma",
       .summary = "A loop under #pragma unroll runs as often as without it, for counts from 0 to 19",
       .spec = extension_spec("nv/cl_nv_pragma_unroll.txt"),
       .rule = "The pragma is a hint, with or without a factor, and changes no result.",
       .uses = {"cl_nv_pragma_unroll", "unroll"},
       .needs = {with_extension("cl_nv_pragma_unroll")},
       .builds_on = {"build.trivial-kernel"}},
      Cases<std::string>{{"factor=none", ""}, {"factor=1", "1"}, {"factor=3", "3"}, {"factor=8", "8"}}) {
  TRIGGER {
    std::vector<cl_uint> expected{1};
    for (cl_uint n = 0; n < 19; ++n) expected.push_back(expected.back() * 3 + n);
    cases.each([&](const std::string& factor) {
      const cl::Kernel kernel = gpu.kernel(R"(kernel void k(global uint* out) {
  uint x = 1;
#pragma unroll )" + factor + R"(
  for (uint n = 0; n < get_global_id(0); ++n) x = x * 3 + n;
  out[get_global_id(0)] = x;
})");
      expect_values("out", gpu.run(kernel, std::vector<cl_uint>(expected.size()), expected.size()), expected);
    });
  }
}

// Kernels time their own parts with these. A clock may wrap and change its rate, so little else can be asked of it.
PROBE({.id = "build.kernel-clocks",
       .summary = "Each clock that the device claims can be read, whole and in halves, and does not stand still",
       .spec = c_spec("kernel-clock-functions"),
       .rule = "The capabilities name the clocks that kernels may read. No rate is promised.",
       .uses = {"cl_khr_kernel_clock", "__opencl_c_kernel_clock_scope_device",
                "__opencl_c_kernel_clock_scope_work_group", "__opencl_c_kernel_clock_scope_sub_group",
                "clock_read_device", "clock_read_work_group", "clock_read_sub_group"},
       .needs = {with_modern_c, with_extension("cl_khr_kernel_clock")},
       .builds_on = {"build.trivial-kernel"}},
      Cases<std::pair<std::string, cl_bitfield>>{{"scope=device", {"device", 1}},
                                                 {"scope=work_group", {"work_group", 2}},
                                                 {"scope=sub_group", {"sub_group", 4}}}) {
  TRIGGER {
    cases.each([&](const std::string& scope, cl_bitfield claim) {
      constexpr cl_device_info clock_capabilities = 0x1076;
      skip_unless(gpu.info<cl_bitfield>(clock_capabilities) & claim, "the device does not claim that clock");
      const cl::Kernel kernel =
          gpu.kernel(R"(kernel void k(volatile global ulong* ticks) {
  ticks[0] = WHOLE();
  ticks[1] = as_ulong(HALVES());
  for (int n = 0; n < 20000; ++n) ++ticks[4];
  ticks[2] = WHOLE();
  ticks[3] = as_ulong(HALVES());
})",
                     text(modern_c_option(gpu), " -DWHOLE=clock_read_", scope, " -DHALVES=clock_read_hilo_", scope));
      const auto ticks = gpu.run(kernel, std::vector<cl_ulong>(5), 1);
      not_required([&] {
        expect_truthful(ticks[2] != ticks[0] && ticks[3] != ticks[1], "the clock to move during 20000 stores",
                        text(ticks[0], " and ", ticks[1], " before, ", ticks[2], " and ", ticks[3], " after"));
      });
    });
  }
}

}  // namespace clq
