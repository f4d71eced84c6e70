// Atomic functions of every family, with all work-items contending for the same cells.
#include <random>

#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {

// Mesa 22.3's Clover aborts while it builds any kernel with an atomic function.
PROBE({.id = "simulation.global-atomics",
       .summary = "256 work-items each add to one global counter with atomic_add",
       .spec = c_spec("atomic-legacy"),
       .rule = "From OpenCL 1.1, every device has atomic_add for 32-bit integers in global memory.",
       .needs = {with_opencl(1, 1)},
       .symptom = Symptom::crash,
       .workaround = "Give each work-item a slot of its own, and add the slots up afterwards."}) {
  const auto total = [&](const std::string& statement) {
    const auto kernel = gpu.kernel("kernel void k(global int* sum) { int i = get_global_id(0); " + statement + " }");
    return gpu.run(kernel, std::vector<cl_int>(256), 256);
  };
  CONTROL { expect_equal("the last slot", total("sum[i] = i;").back(), 255); }
  TRIGGER { expect_equal("the sum", total("atomic_add(sum, i);").front(), 255 * 128); }
  WORKAROUND {
    int sum = 0;
    for (const int slot : total("sum[i] += i;")) sum += slot;
    expect_equal("the sum", sum, 255 * 128);
  }
}

// What the first eleven cells of atomics.cl hold in the end, whatever the order of the work-items.
template <class U>
std::vector<U> cells_after_atomics(U initial, const std::vector<U>& operands) {
  using S = std::make_signed_t<U>;
  std::vector<U> c(11, initial);
  for (const U v : operands) {
    const U bit = U{1} << (v % (4 * sizeof(U)) * 2);
    c = {c[0] + v,
         c[1] - v,
         c[2] + 1,
         c[3] - 1,
         std::min(c[4], v),
         std::max(c[5], v),
         U(std::min<S>(c[6], v)),
         U(std::max<S>(c[7], v)),
         c[8] & ~bit,
         c[9] | bit,
         c[10] ^ v};
  }
  return c;
}

template <class U>
void expect_atomics_hold(const Gpu& gpu, const std::string& space, const std::string& family,
                         const std::vector<std::string>& extensions = {}) {
  std::string source;
  for (const auto& name : extensions) {
    with_extension(name)(gpu);
    source += "#pragma OPENCL EXTENSION " + name + " : enable\n";
  }
  const auto kernel = gpu.kernel(source + kernel_file("simulation/atomics.cl"),
                                 text(family, sizeof(U) == 4 ? " -DU=uint -DS=int" : " -DU=ulong -DS=long",
                                      " -DSPACE=", space, space == "local" ? " -DIN_LOCAL" : ""));
  // Local cells, and the one scope that every OpenCL 3.0 device has, reach no further than a group.
  const size_t group = std::min<size_t>(64, gpu.group_limit(kernel));
  const size_t items = group * (space == "local" || family.starts_with("-DC11") ? 1 : 16);
  const U initial = U(0x3c5a69c3fffffff0);  // Counting up carries out of the low 32 bits.
  std::vector<U> operands(items);
  std::generate(operands.begin(), operands.end(), std::mt19937_64());
  const cl::Buffer seen_buffer = gpu.buffer(std::vector<U>(3 * items));
  const auto cells =
      gpu.run(kernel, std::vector<U>(13, initial), items, group, gpu.buffer(operands), seen_buffer, initial);
  const auto seen = gpu.read<U>(seen_buffer);
  const auto expected = cells_after_atomics(initial, operands);

  Cases cases;
  for (const char* name :
       {"add", "sub", "inc", "dec", "unsigned min", "unsigned max", "min", "max", "and", "or", "xor"}) {
    cases.check(name, [&] { expect_equal("the cell", cells[cases.tried], expected[cases.tried]); });
  }
  std::vector<bool> drawn(items);
  U unaccounted = initial - cells[11];
  size_t winners = 0, informed = 0;
  for (size_t i = 0; i < items; ++i) {
    if (const U ticket = seen[3 * i] - initial; ticket < items) drawn[ticket] = true;
    unaccounted += operands[i] - seen[3 * i + 1];
    winners += seen[3 * i + 2] == initial && cells[12] == operands[i];
    informed += seen[3 * i + 2] == cells[12];
  }
  cases.check("inc's result", [&] { expect_values("tickets drawn", drawn, std::vector(items, true)); });
  cases.check("xchg", [&] { expect_equal("what went in less what came out", unaccounted, 0); });
  cases.check("cmpxchg", [&] { expect_values<size_t>("winners and losers", {winners, informed}, {1, items - 1}); });
  cases.expect_all_held();
}

// Signed and unsigned minima are different instructions, and every function returns the value from before.
PROBE({.id = "simulation.global-atomic-operations",
       .summary = "Every 32-bit atomic function gives the right result when many groups contend for a global cell",
       .spec = c_spec("atomic-legacy"),
       .rule = "Each function reads the old value, stores the new one and returns the old, as one indivisible step.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.global-atomics"}}) {
  TRIGGER { expect_atomics_hold<cl_uint>(gpu, "global", "-DPREFIX=atomic"); }
}

// Histograms rest on these, and some GPUs build them from a lock and a retry loop.
PROBE({.id = "simulation.local-atomic-operations",
       .summary = "Every 32-bit atomic function gives the right result when a group contends for a local cell",
       .spec = c_spec("atomic-legacy"),
       .rule = "From OpenCL 1.1 the atomic functions also take pointers to local memory.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.global-atomics"}}) {
  TRIGGER { expect_atomics_hold<cl_uint>(gpu, "local", "-DPREFIX=atomic"); }
}

// Code written for OpenCL 1.0 still calls these, and drivers still list their extensions.
PROBE({.id = "simulation.atomics-by-extension-names",
       .summary = "The atom_ functions work on a device that lists their extensions",
       .spec = c_spec("table-atomic-function-extensions"),
       .rule = "The four int32 atomics extensions provide the 32-bit atomic functions under the prefix atom_.",
       .needs = {with_opencl(1, 1), with_extension("cl_khr_global_int32_extended_atomics")},
       .builds_on = {"simulation.global-atomic-operations"},
       .workaround = "Call the atomic_ functions of OpenCL 1.1."}) {
  TRIGGER {
    expect_atomics_hold<cl_uint>(gpu, "global", "-DPREFIX=atom",
                                 {"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics"});
  }
  WORKAROUND { expect_atomics_hold<cl_uint>(gpu, "global", "-DPREFIX=atomic"); }
}

// OpenMM sums forces in 64-bit fixed point, and turns that off for Maxwell GPUs under CUDA 6, where it went wrong.
PROBE(
    {.id = "simulation.atomics-64-bit",
     .summary = "Every 64-bit atomic function gives the right result, in global and in local memory",
     .spec = c_spec("atomic-legacy-int64"),
     .rule = "The two int64 atomics extensions provide the atom_ functions for long and ulong in both address spaces.",
     .reports = {"https://github.com/openmm/openmm/blob/master/platforms/opencl/src/OpenCLContext.cpp"},
     .needs = {with_opencl(1, 1), with_extension("cl_khr_int64_base_atomics")},
     .builds_on = {"simulation.global-atomics"},
     .workaround = "Keep a sum in two 32-bit cells, and carry with the old value that atomic_add returns."}) {
  TRIGGER {
    Cases cases;
    for (const char* space : {"global", "local"}) {
      cases.check(space, [&] {
        expect_atomics_hold<cl_ulong>(gpu, space, "-DPREFIX=atom",
                                      {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
      });
    }
    cases.expect_all_held();
  }
  WORKAROUND {
    const auto kernel = gpu.kernel(R"(kernel void k(global uint* sum, uint low, uint high) {
                                        uint old = atomic_add(sum, low);
                                        atomic_add(sum + 1, high + (old + low < old));
                                      })");
    const auto sum = gpu.run<cl_uint>(kernel, {0, 0}, 1024, cl::NullRange, 0x9abcdef1U, 0x12345U);
    expect_equal("the sum", cl_ulong{sum[1]} << 32 | sum[0], cl_ulong{0x123459abcdef1} * 1024);
  }
}

// OpenMM knows that NVIDIA's drivers had these from Fermi on without listing them, and uses them anyway.
PROBE({.id = "simulation.unlisted-64-bit-atomics",
       .kind = Kind::portability,
       .summary = "A device that does not list cl_khr_int64_base_atomics does not have 64-bit atom_add either",
       .spec = c_spec("atomic-legacy-int64"),
       .rule = "A driver need not list every extension that it has, so the list can hide a feature that works.",
       .reports = {"https://github.com/openmm/openmm/blob/master/platforms/opencl/src/OpenCLContext.cpp"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.global-atomics"},
       .workaround = "Enable the extension anyway, once a trial kernel has given the right result."}) {
  skip_unless(!gpu.has_extension("cl_khr_int64_base_atomics"), "the device lists cl_khr_int64_base_atomics");
  const auto add_up = [&] {
    const auto kernel = gpu.kernel(R"(#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
                                      kernel void k(global ulong* sum) { atom_add(sum, 0x180000001UL); })");
    expect_values("the sum", gpu.run<cl_ulong>(kernel, {0}, 256), {0x18000000100});
  };
  TRIGGER {
    Cases trial;
    trial.check("64-bit atom_add", add_up);
    expect(!trial.failed.empty(), "cl_khr_int64_base_atomics to be listed, since it works", "a list without it");
  }
  WORKAROUND { add_up(); }
}

// Relaxed order within a work-group is all that OpenCL 3.0 demands, so it is what portable code uses.
PROBE({.id = "simulation.atomics-with-explicit-order",
       .summary = "The atomic functions of OpenCL C 2.0 work with relaxed order and work-group scope",
       .spec = c_spec("atomic-functions"),
       .rule = "Every device with OpenCL C 2.0 or 3.0 has the explicit atomic functions for that order and scope.",
       .needs = {with_modern_c},
       .builds_on = {"simulation.global-atomic-operations"},
       .workaround = "Call the atomic_ functions of OpenCL 1.1."}) {
  const auto in_both_spaces = [&](const std::string& family) {
    Cases cases;
    for (const char* space : {"global", "local"}) {
      cases.check(space, [&] { expect_atomics_hold<cl_uint>(gpu, space, family + " " + modern_c_option(gpu)); });
    }
    cases.expect_all_held();
  };
  TRIGGER { in_both_spaces("-DC11"); }
  WORKAROUND { in_both_spaces("-DPREFIX=atomic"); }
}

}  // namespace clq
