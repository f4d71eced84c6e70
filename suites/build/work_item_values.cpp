// A compiler for a processor loops over a group's work-items, and has to keep each one's values and path apart.
#include "language_versions.hpp"
#include "one_group.hpp"

namespace clq {

static std::string work_item_kernel(const std::string& name) {
  return "#define " + name + "\n" + kernel_file("build/work_item_values.cl");
}

// PoCL 7 does not save the value. It loads it again after the barrier, when the cell has changed.
PROBE({.id = "build.load-kept-across-barrier",
       .summary = "A value that was loaded before a barrier is the same after it, though the memory has changed",
       .spec = c_spec("synchronization-functions"),
       .rule = "A barrier leaves private variables as they are.",
       .uses = {"barrier"},
       .needs = {with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Load the value through a pointer to volatile."}) {
  const auto keeps = [&](const std::string& options) {
    cases.check<"local">([&] { expect_one_group<cl_int>(gpu, work_item_kernel("LOCAL_LOAD"), options, 2, {2, 1}); });
    cases.check<"global">([&] {
      expect_one_group<cl_int>(gpu, work_item_kernel("GLOBAL_LOAD"), options, 1, {7}, gpu.buffer<cl_int>({7}));
    });
  };
  TRIGGER { keeps("-D READ_AS=const"); }
  WORKAROUND { keeps("-D READ_AS=volatile"); }
}

// PoCL before 7 sends work-items down paths that are not theirs.
PROBE({.id = "build.divergence-after-barrier",
       .summary = "Work-items take their own paths after a barrier that stands in a branch or a loop",
       .spec = c_spec("synchronization-functions"),
       .rule = "Only the barrier has to be reached by all work-items. What follows it may differ between them.",
       .uses = {"barrier"},
       .needs = {with_language(1, 1), with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto diverges = [&](const std::string& options) {
    cases.check<"branch">([&] {
      expect_one_group<cl_int>(gpu, work_item_kernel("BRANCH_AFTER_BARRIER"), options, 2, {0},
                               gpu.buffer<cl_int>({1, 0}), 0);
    });
    cases.check<"switch">([&] {
      expect_one_group<cl_int>(gpu, work_item_kernel("SWITCH_BETWEEN_BARRIERS"), options, 8,
                               {-5, -5, -5, -5, -5, -5, 0, 0});
    });
  };
  TRIGGER { diverges(""); }
  WORKAROUND { diverges(unoptimised); }
}

// PoCL 5 and 6 crash at the launch.
PROBE({.id = "build.guarded-barriers-in-doubling-loop",
       .summary = "A loop may hold a barrier, and two more under a condition that is read from local memory",
       .spec = c_spec("synchronization-functions"),
       .rule = "All work-items read the same condition, so all of them reach each barrier.",
       .uses = {"barrier"},
       .needs = {with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER { expect_one_group<cl_int>(gpu, work_item_kernel("BARRIERS_IN_LOOP"), "", 4, {1, 1, 1, 1}); }
}

// PoCL 5 crashes at the launch.
PROBE({.id = "build.barriers-in-one-branch",
       .summary = "One side of a uniform branch may hold barriers, while both store to local memory",
       .spec = c_spec("synchronization-functions"),
       .rule = "All work-items take the same side, so all of them reach each barrier.",
       .uses = {"barrier"},
       .needs = {with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Build with -cl-opt-disable."}) {
  const auto exchanges = [&](const std::string& options) {
    expect_one_group<cl_uint>(gpu, work_item_kernel("BARRIERS_IN_ONE_BRANCH"), options, 4, {7, 7, 7, 7}, 1);
  };
  TRIGGER { exchanges(""); }
  WORKAROUND { exchanges(unoptimised); }
}

// PoCL loses the store, and reports success.
PROBE({.id = "build.store-beside-endless-loop",
       .summary = "An endless loop that is never entered costs no work-item its store",
       .spec = c_spec("synchronization-functions"),
       .rule = "No work-item enters the loop, so each goes its own way to the barrier.",
       .uses = {"barrier"},
       .needs = {with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Report the error through a buffer and go on, instead of spinning.",
       .risky = true}) {
  const auto passes_by = [&](const std::string& stop) {
    const std::string source = "#define STOP " + stop + "\n" + work_item_kernel("STORE_BESIDE_STOP");
    expect_one_group<cl_int>(gpu, source, "", 4, {1}, gpu.buffer<cl_int>({0, 0, 1, 0}));
  };
  TRIGGER { passes_by("for (;;) {}"); }
  WORKAROUND { passes_by("out[0] = -1"); }
}

// The kernel has no barrier, yet PoCL 7 loses the first work-item's store.
PROBE({.id = "build.guarded-loop-with-item-sum",
       .summary = "A sum that depends on the work-item survives a loop under a uniform guard",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "Each work-item has private variables of its own.",
       .uses = {"for", "get_local_id"},
       .needs = {with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto sums = [&](const std::string& options) {
    cases.check<"entered">([&] {
      expect_one_group<cl_uchar>(gpu, work_item_kernel("GUARDED_LOOP"), options, 2, {1, 1},
                                 gpu.buffer<cl_uint>({0, 5}));
    });
    cases.check<"passed-by">([&] {
      expect_one_group<cl_uchar>(gpu, work_item_kernel("GUARDED_LOOP"), options, 2, {1, 1},
                                 gpu.buffer<cl_uint>({0, 0}));
    });
  };
  TRIGGER { sums(""); }
  WORKAROUND { sums(unoptimised); }
}

// Intel's CPU runtimes give rubbish for the result of a negation after the barrier.
PROBE({.id = "build.negated-double-across-barrier",
       .summary = "A negated double keeps its value across a barrier",
       .spec = c_spec("synchronization-functions"),
       .rule = "A barrier leaves private variables as they are.",
       .uses = {"barrier", "double"},
       .needs = {with_doubles, with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const std::string source = R"(#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void k(global double* out) {
  double negated = -(double)(get_local_id(0) + 1);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = negated;
})";
  TRIGGER { expect_one_group<cl_double>(gpu, source, "", 2, {-1, -2}); }
  WORKAROUND { expect_one_group<cl_double>(gpu, source, unoptimised, 2, {-1, -2}); }
}

// Intel's runtime of 2022 loses both: a built-in's result under a mask, and a narrow product at a barrier.
PROBE({.id = "build.narrow-values-side-by-side",
       .summary = "A char from a built-in survives a divergent branch, and a ushort product survives a barrier",
       .spec = c_spec("integer-functions"),
       .rule = "A value does not depend on which other work-items compute it, nor on a barrier.",
       .uses = {"clamp", "barrier"},
       .needs = {with_language(1, 1), with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto keeps = [&](const std::string& options) {
    cases.check<"branch">([&] {
      expect_one_group<cl_char>(gpu, work_item_kernel("BUILT_IN_UNDER_MASK"), options, 8, {0, 2, 2, 2, 2, 0, 2, 2},
                                gpu.buffer<cl_int>({0, 1, 1, 1, 1, 0, 1, 1}));
    });
    // A lost local id is often 0 by chance, so one work-item would not do.
    cases.check<"barrier">([&] {
      expect_one_group<cl_ushort>(gpu, work_item_kernel("NARROW_PRODUCT"), options, 8,
                                  {20, 20, 20, 20, 20, 30, 30, 30});
    });
  };
  TRIGGER { keeps(""); }
  WORKAROUND { keeps(unoptimised); }
}

// On Clover, a store to one changes the other.
PROBE({.id = "build.local-argument-beside-local-array",
       .summary = "A local argument and a local array of the kernel's own do not overlap",
       .spec = c_spec("address-space-qualifiers"),
       .rule = "Each is an object of its own in the work-group's local memory.",
       .uses = {"local"},
       .needs = {with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    expect_one_group<cl_uint>(gpu, work_item_kernel("TWO_LOCALS"), "", 2, {11, 13}, cl::Local(2 * sizeof(cl_uint)));
  }
}

static std::string language_with(const Gpu& gpu, const std::string& feature) {
  skip_unless(lists_feature(gpu, feature), "the device does not claim " + feature);
  return language_option({3, 0});
}

// PoCL gives wrong values, loses a store or aborts, though the same functions work in straight code.
PROBE({.id = "build.collectives-in-control-flow",
       .summary = "Sub-group and work-group scans work after a conditional barrier, after a return, and in a dead case",
       .spec = c_spec("work-group-functions"),
       .rule = "Such a function may stand anywhere, so long as all work-items of its group reach it or none does.",
       .uses = {"sub_group_scan_inclusive_add", "work_group_scan_exclusive_add"},
       .needs = {with_language_3, with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cases.check<"sub-group;after-barrier">([&] {
      expect_one_group<cl_uint>(gpu, work_item_kernel("SCAN_AFTER_BARRIER"), language_with(gpu, "__opencl_c_subgroups"),
                                4, {0, 1, 2, 3}, gpu.buffer<cl_int>({0}));
    });
    cases.check<"sub-group;never-reached">([&] {
      expect_one_group<cl_uint>(gpu, work_item_kernel("SCAN_NEVER_REACHED"), language_with(gpu, "__opencl_c_subgroups"),
                                1, {1});
    });
    cases.check<"work-group;after-return">([&] {
      expect_one_group<cl_uchar>(gpu, work_item_kernel("SCAN_AFTER_RETURN"),
                                 language_with(gpu, "__opencl_c_work_group_collective_functions"), 2, {1, 1},
                                 gpu.buffer<cl_int>({0}), gpu.buffer<cl_uchar>({1}));
    });
  }
}

// PoCL 5 aborts at the launch, for a symbol that its own library lacks.
PROBE({.id = "build.unused-sub-group-scans",
       .summary = "Sub-group scans whose results are not used do no harm",
       .spec = c_spec("sub-group-functions"),
       .rule = "A function's result may be dropped.",
       .uses = {"sub_group_scan_inclusive_add", "sub_group_scan_exclusive_add"},
       .needs = {with_language_3},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    expect_one_group<cl_uint>(gpu, work_item_kernel("UNUSED_SCANS"), language_with(gpu, "__opencl_c_subgroups"), 1,
                              {1});
  }
}

}  // namespace clq
