// Atomic functions of every family, with all work-items contending for the same cells.
#include <map>
#include <random>

#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {

// Mesa 22.3's Clover aborts while it builds any kernel with an atomic function.
PROBE({.id = "simulation.global-atomics",
       .summary = "256 work-items each add to one global counter with atomic_add",
       .spec = c_spec("atomic-legacy"),
       .rule = "From OpenCL 1.1, every device has atomic_add for 32-bit integers in global memory.",
       .uses = {"atomic_add"},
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

// The cells of atomics.cl in their order, and then what its increments return.
enum class AtomicOperation {
  add,
  sub,
  inc,
  dec,
  unsigned_min,
  unsigned_max,
  signed_min,
  signed_max,
  bit_and,
  bit_or,
  bit_xor,
  xchg,
  cmpxchg,
  inc_result,
};

constexpr size_t atomic_cells = size_t(AtomicOperation::cmpxchg) + 1;

static Cases<AtomicOperation> atomic_operations() {
  return {{"add", AtomicOperation::add},
          {"sub", AtomicOperation::sub},
          {"inc", AtomicOperation::inc},
          {"inc;result", AtomicOperation::inc_result},
          {"dec", AtomicOperation::dec},
          {"min;unsigned", AtomicOperation::unsigned_min},
          {"max;unsigned", AtomicOperation::unsigned_max},
          {"min;signed", AtomicOperation::signed_min},
          {"max;signed", AtomicOperation::signed_max},
          {"and", AtomicOperation::bit_and},
          {"or", AtomicOperation::bit_or},
          {"xor", AtomicOperation::bit_xor},
          {"xchg", AtomicOperation::xchg},
          {"cmpxchg", AtomicOperation::cmpxchg}};
}

static Cases<std::pair<std::string, AtomicOperation>> atomic_operations_by_space() {
  return combined(words({"global", "local"}), atomic_operations());
}

// Counting up from here carries out of the low 32 bits.
constexpr cl_ulong atomic_start = 0x3c5a69c3fffffff0;

// A maximum starts low, or no operand would raise it.
template <class U>
U start_of(AtomicOperation operation) {
  return operation == AtomicOperation::unsigned_max ? U(atomic_start) / 4 : U(atomic_start);
}

// One work-item's step.
template <class U>
U after_atomic(AtomicOperation operation, U cell, U operand) {
  using S = std::make_signed_t<U>;
  const U bit = U{1} << (operand % (4 * sizeof(U)) * 2);
  switch (operation) {
    case AtomicOperation::add:
      return cell + operand;
    case AtomicOperation::sub:
      return cell - operand;
    case AtomicOperation::inc:
      return cell + 1;
    case AtomicOperation::dec:
      return cell - 1;
    case AtomicOperation::unsigned_min:
      return std::min(cell, operand);
    case AtomicOperation::unsigned_max:
      return std::max(cell, operand);
    case AtomicOperation::signed_min:
      return U(std::min<S>(cell, operand));
    case AtomicOperation::signed_max:
      return U(std::max<S>(cell, operand));
    case AtomicOperation::bit_and:
      return cell & ~bit;
    case AtomicOperation::bit_or:
      return cell | bit;
    case AtomicOperation::bit_xor:
      return cell ^ operand;
    case AtomicOperation::cmpxchg:
      return cell == U(atomic_start) ? operand : cell;
    default:
      return operand;
  }
}

template <class U>
struct Contention {
  std::vector<U> cells;     // Those whose old values are kept, and then those whose old values are dropped.
  std::vector<U> operands;  // By work-item.
  std::vector<U> seen;      // The old values, by work-item and then by cell.
};

template <class U>
Contention<U> contend(const Gpu& gpu, const std::string& space, const std::string& family,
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
  const size_t groups = space == "local" || family.starts_with("-DC11") ? 1 : 16;
  const size_t group = std::min<size_t>(64, gpu.group_limit(kernel));
  const size_t items = groups * group;
  std::vector<U> operands(items);
  std::generate(operands.begin(), operands.end(), std::mt19937_64());
  std::vector<U> cells(2 * atomic_cells);
  for (size_t n = 0; n < cells.size(); ++n) cells[n] = start_of<U>(AtomicOperation(n % atomic_cells));
  const cl::Buffer seen = gpu.buffer(std::vector<U>(items * atomic_cells));
  cells = gpu.run(kernel, cells, items, group, gpu.buffer(operands), seen, U(atomic_start));
  return {cells, operands, gpu.read<U>(seen)};
}

// Whatever the order of the work-items, the values that the cell took are those that it gave up, and its last.
template <class U>
void expect_old_values_returned(const Contention<U>& run, AtomicOperation operation) {
  std::vector<U> held{start_of<U>(operation)};
  std::vector<U> given_up{run.cells[size_t(operation)]};
  for (size_t i = 0; i < run.operands.size(); ++i) {
    given_up.push_back(run.seen[i * atomic_cells + size_t(operation)]);
    held.push_back(after_atomic(operation, given_up.back(), run.operands[i]));
  }
  std::ranges::sort(held);
  std::ranges::sort(given_up);
  expect_values("the old values and the last, sorted", given_up, held);
}

template <class U>
void expect_atomic_held(const Contention<U>& run, AtomicOperation operation) {
  if (operation == AtomicOperation::inc_result) return expect_old_values_returned(run, AtomicOperation::inc);
  const bool end_depends_on_order = operation == AtomicOperation::xchg || operation == AtomicOperation::cmpxchg;
  if (!end_depends_on_order) {
    U expected = start_of<U>(operation);
    for (const U operand : run.operands) expected = after_atomic(operation, expected, operand);
    expect_equal("the cell", run.cells[size_t(operation)], expected);
    expect_equal("the cell whose old values are dropped", run.cells[atomic_cells + size_t(operation)], expected);
  }
  if (operation != AtomicOperation::inc) expect_old_values_returned(run, operation);
}

template <class U>
void expect_atomics_held(const CaseTable<AtomicOperation>& cases, const Contention<U>& run) {
  cases.each([&](AtomicOperation operation) { expect_atomic_held(run, operation); });
}

template <class U>
void expect_atomics_by_space(const Gpu& gpu, const CaseTable<std::pair<std::string, AtomicOperation>>& cases,
                             const std::string& family, const std::vector<std::string>& extensions = {}) {
  std::map<std::string, Contention<U>> runs;
  for (const auto& one : cases.chosen()) {
    const std::string& space = one.param.first;
    if (!runs.contains(space)) runs.emplace(space, contend<U>(gpu, space, family, extensions));
  }
  cases.each(
      [&](const std::string& space, AtomicOperation operation) { expect_atomic_held(runs.at(space), operation); });
}

// Signed and unsigned minima are different instructions, and every function returns the value from before.
PROBE({.id = "simulation.global-atomic-operations",
       .summary = "Every 32-bit atomic function gives the right result when many groups contend for a global cell",
       .spec = c_spec("atomic-legacy"),
       .rule = "Each function reads the old value, stores the new one and returns the old, as one indivisible step.",
       .uses = {"atomic_add", "atomic_sub", "atomic_inc", "atomic_dec", "atomic_min", "atomic_max", "atomic_and",
                "atomic_or", "atomic_xor", "atomic_xchg", "atomic_cmpxchg"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.global-atomics"}},
      atomic_operations()) {
  TRIGGER { expect_atomics_held(cases, contend<cl_uint>(gpu, "global", "-DPREFIX=atomic")); }
}

// Histograms rest on these, and some GPUs build them from a lock and a retry loop.
PROBE({.id = "simulation.local-atomic-operations",
       .summary = "Every 32-bit atomic function gives the right result when a group contends for a local cell",
       .spec = c_spec("atomic-legacy"),
       .rule = "From OpenCL 1.1 the atomic functions also take pointers to local memory.",
       .uses = {"atomic_add", "atomic_sub", "atomic_inc", "atomic_dec", "atomic_min", "atomic_max", "atomic_and",
                "atomic_or", "atomic_xor", "atomic_xchg", "atomic_cmpxchg"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.global-atomics"}},
      atomic_operations()) {
  TRIGGER { expect_atomics_held(cases, contend<cl_uint>(gpu, "local", "-DPREFIX=atomic")); }
}

// Code written for OpenCL 1.0 still calls these, and drivers still list their extensions.
PROBE({.id = "simulation.atomics-by-extension-names",
       .summary = "The atom_ functions work on a device that lists their extensions",
       .spec = c_spec("table-atomic-function-extensions"),
       .rule = "The four int32 atomics extensions provide the 32-bit atomic functions under the prefix atom_.",
       .uses = {"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics", "atom_add", "atom_sub",
                "atom_inc", "atom_dec", "atom_min", "atom_max", "atom_and", "atom_or", "atom_xor", "atom_xchg",
                "atom_cmpxchg"},
       .needs = {with_opencl(1, 1), with_extension("cl_khr_global_int32_extended_atomics")},
       .builds_on = {"simulation.global-atomic-operations"},
       .workaround = "Call the atomic_ functions of OpenCL 1.1."},
      atomic_operations()) {
  TRIGGER {
    const std::vector<std::string> extensions{"cl_khr_global_int32_base_atomics",
                                              "cl_khr_global_int32_extended_atomics"};
    expect_atomics_held(cases, contend<cl_uint>(gpu, "global", "-DPREFIX=atom", extensions));
  }
  WORKAROUND { expect_atomics_held(cases, contend<cl_uint>(gpu, "global", "-DPREFIX=atomic")); }
}

// Local memory has two extensions of its own, and overloads of its own in the driver's library.
PROBE({.id = "simulation.local-atomics-by-extension-names",
       .summary = "The atom_ functions work in local memory on a device that lists their extensions",
       .spec = c_spec("table-atomic-function-extensions"),
       .rule = "The two local int32 atomics extensions provide the 32-bit atomic functions under the prefix atom_.",
       .uses = {"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "atom_add", "atom_cmpxchg"},
       .needs = {with_opencl(1, 1), with_extension("cl_khr_local_int32_extended_atomics")},
       .builds_on = {"simulation.local-atomic-operations"}},
      atomic_operations()) {
  TRIGGER {
    const std::vector<std::string> extensions{"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics"};
    expect_atomics_held(cases, contend<cl_uint>(gpu, "local", "-DPREFIX=atom", extensions));
  }
}

// OpenMM sums forces in 64-bit fixed point, and turns that off for Maxwell GPUs under CUDA 6, where it went wrong.
PROBE(
    {.id = "simulation.atomics-64-bit",
     .summary = "Every 64-bit atomic function gives the right result, in global and in local memory",
     .spec = c_spec("atomic-legacy-int64"),
     .rule = "The two int64 atomics extensions provide the atom_ functions for long and ulong in both address spaces.",
     .uses = {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "atom_add", "atom_sub", "atom_inc",
              "atom_dec", "atom_min", "atom_max", "atom_and", "atom_or", "atom_xor", "atom_xchg", "atom_cmpxchg"},
     .reports = {"https://github.com/openmm/openmm/blob/master/platforms/opencl/src/OpenCLContext.cpp"},
     .needs = {with_opencl(1, 1), with_extension("cl_khr_int64_base_atomics")},
     .builds_on = {"simulation.global-atomics"},
     .workaround = "Keep a sum in two 32-bit cells, and carry with the old value that atomic_add returns."},
    atomic_operations_by_space()) {
  TRIGGER {
    expect_atomics_by_space<cl_ulong>(gpu, cases, "-DPREFIX=atom",
                                      {"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"});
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
       .uses = {"atom_add", "cl_khr_int64_base_atomics"},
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
    try {
      expect_no_error(add_up);
    } catch (const Mismatch&) {
      return;  // It does not work, as the list says.
    }
    expect_truthful(gpu.has_extension("cl_khr_int64_base_atomics"),
                    "cl_khr_int64_base_atomics to be listed, since it works", "a list without it");
  }
  WORKAROUND { add_up(); }
}

// Relaxed order within a work-group is all that OpenCL 3.0 demands, so it is what portable code uses.
PROBE({.id = "simulation.atomics-with-explicit-order",
       .summary = "The atomic functions of OpenCL C 2.0 work with relaxed order and work-group scope",
       .spec = c_spec("atomic-functions"),
       .rule = "Every device with OpenCL C 2.0 or 3.0 has the explicit atomic functions for that order and scope.",
       .uses = {"atomic_fetch_add_explicit", "atomic_fetch_sub_explicit", "atomic_fetch_min_explicit",
                "atomic_fetch_max_explicit", "atomic_fetch_and_explicit", "atomic_fetch_or_explicit",
                "atomic_fetch_xor_explicit", "atomic_exchange_explicit", "atomic_compare_exchange_strong_explicit"},
       .needs = {with_modern_c},
       .builds_on = {"simulation.global-atomic-operations"},
       .workaround = "Call the atomic_ functions of OpenCL 1.1."},
      atomic_operations_by_space()) {
  TRIGGER { expect_atomics_by_space<cl_uint>(gpu, cases, "-DC11 " + modern_c_option(gpu)); }
  WORKAROUND { expect_atomics_by_space<cl_uint>(gpu, cases, "-DPREFIX=atomic " + modern_c_option(gpu)); }
}

}  // namespace clq
