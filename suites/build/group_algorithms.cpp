// What applications are made of, where a group's work-items cooperate: each algorithm against the host's result.
#include <numeric>

#include "algorithm_cases.hpp"
#include "one_group.hpp"

namespace clq {
namespace {

// Gives each group n values, and joins what `answer` makes of each group's.
AlgorithmTask task_for_each_group(size_t n, const std::function<Wholes(Wholes&)>& answer,
                                  cl_ulong bound = small_bound) {
  AlgorithmTask task{.n = n};
  const Wholes all = seeded_wholes(groups_in_line * n, bound);
  for (auto first = all.begin(); first != all.end(); first += n) {
    Wholes own(first, first + n);
    const Wholes result = answer(own);
    task.given.insert(task.given.end(), own.begin(), own.end());
    task.expected.insert(task.expected.end(), result.begin(), result.end());
  }
  return task;
}

// Some work-items take one turn more than others.
size_t uneven_share(TaskSize size) { return 2 * size.group + size.group / 2 + 1; }

AlgorithmTask group_sums(TaskSize size) {
  return task_for_each_group(uneven_share(size),
                             [](Wholes& own) { return Wholes{std::accumulate(own.begin(), own.end(), cl_ulong{0})}; });
}

// The least and the greatest occur once each, so that no part of a group's values has the range of all.
AlgorithmTask group_ranges(TaskSize size) {
  return task_for_each_group(uneven_share(size), [group = size_t{0}](Wholes& own) mutable {
    for (cl_ulong& value : own) value = std::clamp<cl_ulong>(value, 10, 90);
    const size_t place = ++group * (own.size() - 1) / groups_in_line;
    own[place] = group;
    own[(place + own.size() / 2) % own.size()] = 100 - group;
    return Wholes{group, 100 - group};
  });
}

Wholes running_sums(Wholes& own) {
  Wholes sums(own.size());
  std::partial_sum(own.begin(), own.end(), sums.begin());
  return sums;
}

template <size_t ValuesForEachItem = 1>
AlgorithmTask sorted_values(TaskSize size) {
  const auto in_rising_order = [](Wholes& own) {
    Wholes sorted = own;
    std::sort(sorted.begin(), sorted.end());
    return sorted;
  };
  return task_for_each_group(ValuesForEachItem * size.group, in_rising_order, widest_bound(size));
}

// A word's lowest byte is its key, which is below 128. The others show whether equal keys keep their order.
AlgorithmTask sorted_by_keys(TaskSize size) {
  const auto in_order_of_keys = [](Wholes& own) {
    for (cl_ulong& value : own) value &= ~cl_ulong{0x80};
    Wholes sorted = own;
    std::ranges::stable_sort(sorted, {}, [](cl_ulong value) { return cl_uchar(value); });
    return sorted;
  };
  return task_for_each_group(size.group, in_order_of_keys, CL_UINT_MAX);
}

AlgorithmTask odd_ones_first(TaskSize size) {
  const auto odd_ones = [](Wholes& own) {
    Wholes kept(own.size());
    std::copy_if(own.begin(), own.end(), kept.begin(), [](cl_ulong value) { return value % 2; });
    return kept;
  };
  return task_for_each_group(size.group, odd_ones, CL_UINT_MAX);
}

template <Wholes (*Answer)(Wholes&), size_t ValuesForEachItem = 1>
AlgorithmTask for_each_group(TaskSize size) {
  return task_for_each_group(ValuesForEachItem * size.group, Answer);
}

AlgorithmTask running_sums_of_chunks(TaskSize size) { return task_for_each_group(uneven_share(size), running_sums); }

AlgorithmTask counts_of_remainders(TaskSize size) {
  constexpr size_t bins = 13;
  const size_t n = groups_in_line * uneven_share(size);
  AlgorithmTask task{seeded_wholes(n, CL_UINT_MAX), Wholes(bins), n};
  for (const cl_ulong value : task.given) ++task.expected[value % bins];
  return task;
}

size_t overhung_side(TaskSize size) { return groups_along_side * size.group - (size.group > 1 ? 1 : 0); }

AlgorithmTask transposed_matrix(TaskSize size) {
  const size_t n = overhung_side(size);
  AlgorithmTask task{seeded_wholes(n * n, widest_bound(size)), Wholes(n * n), n};
  for (size_t at = 0; at < n * n; ++at) task.expected[at] = task.given[at % n * n + at / n];
  return task;
}

AlgorithmTask product_of_matrices(TaskSize size) {
  const size_t n = overhung_side(size);
  AlgorithmTask task{seeded_wholes(2 * n * n, widest_bound(size)), Wholes(n * n), n};
  for (size_t at = 0; at < n * n; ++at) {
    for (size_t k = 0; k < n; ++k) task.expected[at] += task.given[at / n * n + k] * task.given[(n + k) * n + at % n];
  }
  return task;
}

template <size_t PlacesForEachItem>
AlgorithmTask weighed_neighbours(TaskSize size) {
  constexpr int reach = 2;
  const int n = PlacesForEachItem * size.items_in_line() - 1;
  AlgorithmTask task{seeded_wholes(n, widest_bound(size)), Wholes(n), size_t(n)};
  for (int at = 0; at < n; ++at) {
    for (int step = -reach; step <= reach; ++step) {
      task.expected[at] += (step + reach + 1) * task.given[std::clamp(at + step, 0, n - 1)];
    }
  }
  return task;
}

const std::string barrier_rule = "After a barrier, each work-item sees what all of its group stored before it.";

}  // namespace

// PoCL before 7 gave a wrong least and greatest from a tree that followed a strided loop.
PROBE({.id = "build.reductions",
       .summary = "Sums and ranges come out of trees in local memory, however those are written",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier"},
       .reports = {"https://github.com/pocl/pocl/issues/1390"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."},
      algorithm_cases(any_element(), {{"range_in_own_arrays", group_ranges, GroupShape::line, 256},
                                      {"range_in_argument", group_ranges},
                                      {"uneven_halving", group_sums},
                                      {"in_helper", group_sums},
                                      {"by_first_item", group_sums},
                                      {"halving", group_sums, GroupShape::power_of_two}})) {
  const std::string source = kernel_file("build/algorithms/reductions.cl");
  TRIGGER { expect_algorithms(gpu, cases, source); }
  WORKAROUND { expect_algorithms(gpu, cases, source, unoptimised); }
}

// PoCL 7 broke the scan of an array library, which moves its sums along by one between two barriers.
PROBE({.id = "build.scans",
       .summary = "Running sums are right in place, in two rows, in chunks and in two sweeps",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier"},
       .reports = {"https://github.com/JuliaGPU/OpenCL.jl/issues/388"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Reach local memory through pointers to volatile."},
      algorithm_cases(any_element(),
                      {{"in_chunks", running_sums_of_chunks},
                       {"in_place", for_each_group<running_sums>},
                       {"two_rows", for_each_group<running_sums>},
                       {"two_sweeps", for_each_group<running_sums, 2>, GroupShape::power_of_two},
                       {"two_sweeps_and_shift", for_each_group<running_sums, 2>, GroupShape::power_of_two}})) {
  const std::string source = kernel_file("build/algorithms/scans.cl");
  TRIGGER { expect_algorithms(gpu, cases, source, "-D SHARED="); }
  WORKAROUND { expect_algorithms(gpu, cases, source, "-D SHARED=volatile"); }
}

// A scan's result becomes an address here, under a condition that differs between neighbours.
PROBE({.id = "build.compaction",
       .summary = "A group keeps some of its values in their order, by a scan and by masks of bits",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier", "atomic_or"},
       .needs = {with_language(1, 1)},
       .builds_on = {"simulation.global-atomics"}},
      algorithm_cases(uint_only(), {{"by_bit_masks", odd_ones_first}, {"by_scan", odd_ones_first}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/selection.cl")); }
}

// Many work-items meet at few addresses, in a loop that they leave at different times.
PROBE({.id = "build.histograms",
       .summary = "Histograms are right with bins in global, local and private memory",
       .spec = c_spec("atomic-legacy"),
       .rule = "An atomic addition is never lost, and a barrier orders those in local memory.",
       .uses = {"barrier", "atomic_inc", "atomic_add"},
       .needs = {with_language(1, 1)},
       .builds_on = {"simulation.global-atomics"}},
      algorithm_cases(uint_only(), {{"private_bins", counts_of_remainders},
                                    {"local_bins", counts_of_remainders},
                                    {"global_bins", counts_of_remainders}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/histograms.cl")); }
}

// Barriers stand in two nested loops, with values and branches of each work-item's own between them.
PROBE({.id = "build.comparison-sorts",
       .summary = "A group sorts its values by bitonic networks and by merging",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier"},
       .builds_on = {"build.trivial-kernel"}},
      algorithm_cases(any_element(), {{"merging", sorted_values<>},
                                      {"bitonic_by_pairs", sorted_values<2>, GroupShape::power_of_two},
                                      {"bitonic_by_partners", sorted_values<>, GroupShape::power_of_two}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/sorts.cl")); }
}

// Each pass holds a whole scan or histogram, and scatters to where that says.
PROBE({.id = "build.radix-sorts",
       .summary = "A group sorts its values a bit at a time, and a digit at a time",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier", "atomic_inc"},
       .needs = {with_language(1, 1)},
       .builds_on = {"simulation.global-atomics"}},
      algorithm_cases(uint_only(), {{"by_digits", sorted_by_keys}, {"by_bits", sorted_by_keys}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/selection.cl")); }
}

// A processor's driver runs a group of two dimensions as nested loops, and vectorises only the inner one.
PROBE({.id = "build.tiled-matrices",
       .summary = "Matrices are transposed and multiplied through tiles that overhang their edges",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier"},
       .builds_on = {"build.trivial-kernel"}},
      algorithm_cases(any_element(), {{"two_tiles", product_of_matrices, GroupShape::square},
                                      {"through_tile", transposed_matrix, GroupShape::square},
                                      {"through_padded_tile", transposed_matrix, GroupShape::square},
                                      {"one_tile_under_guard", product_of_matrices, GroupShape::square}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/matrices.cl")); }
}

// Compilers turn a small private array into registers, and a shifted one into moves between them.
PROBE({.id = "build.sliding-windows",
       .summary = "A convolution is right through a tile with edges, a shifted window and a ring",
       .spec = c_spec("synchronization-functions"),
       .rule = barrier_rule,
       .uses = {"barrier"},
       .builds_on = {"build.trivial-kernel"}},
      algorithm_cases(any_element(), {{"tile_with_edges", weighed_neighbours<1>},
                                      {"shifted_window", weighed_neighbours<8>},
                                      {"tile_by_strides", weighed_neighbours<1>},
                                      {"ring_window", weighed_neighbours<8>}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/windows.cl")); }
}

}  // namespace clq
