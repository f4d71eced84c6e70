// What applications are made of, where each work-item computes by itself: each algorithm against the host's result.
#include <span>

#include "algorithm_cases.hpp"
#include "one_group.hpp"

namespace clq {
namespace {

using HashedWords = std::span<const cl_ulong>;

cl_uint fnv_of(HashedWords words) {
  cl_uint hash = 2166136261;
  for (const cl_ulong word : words) {
    for (int shift = 0; shift < 32; shift += 8) hash = (hash ^ cl_uchar(word >> shift)) * 16777619;
  }
  return hash;
}

cl_uint crc_of(HashedWords words) {
  constexpr cl_uint polynomial = 0xEDB88320;
  cl_uint crc = CL_UINT_MAX;
  for (const cl_ulong word : words) {
    for (int bit = 0; bit < 32; ++bit) crc = (crc >> 1) ^ ((crc ^ (word >> bit)) % 2 ? polynomial : 0);
  }
  return ~crc;
}

cl_uint rounds_of(HashedWords words) {
  constexpr std::array turns{7, 12, 16, 25};
  std::array<cl_uint, 4> state{1, 2, 3, 4};
  for (const cl_ulong word : words) {
    auto added = state;
    for (cl_uint& lane : added) lane += word;
    for (size_t lane = 0; lane < 4; ++lane) state[lane] = std::rotl(added[lane], turns[lane]) ^ added[(lane + 1) % 4];
  }
  return state[0] + state[1] + state[2] + state[3];
}

template <cl_uint (*Hash)(HashedWords)>
AlgorithmTask hashed_words(TaskSize size) {
  constexpr size_t most_words = 5;
  AlgorithmTask task{.given = seeded_wholes(most_words * size.items_in_line(), CL_UINT_MAX), .n = most_words};
  for (size_t item = 0; item < size.items_in_line(); ++item) {
    task.expected.push_back(Hash({&task.given[item * most_words], item % most_words + 1}));
  }
  return task;
}

// The host works on bytes, lowest first, and carries at the end.
using Digits = std::vector<cl_uint>;

Digits columns_of_sum(const Digits& a, const Digits& b) {
  Digits columns(2 * a.size());
  for (size_t i = 0; i < a.size(); ++i) columns[i] = a[i] + b[i];
  return columns;
}

Digits columns_of_product(const Digits& a, const Digits& b) {
  Digits columns(2 * a.size());
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j) columns[i + j] += a[i] * b[j];
  }
  return columns;
}

// Half of the limbs are all ones or all zeros, so that carries run far.
template <Digits (*Columns)(const Digits&, const Digits&)>
AlgorithmTask big_numbers(TaskSize size) {
  constexpr size_t limbs = 4;
  const size_t bytes = size.element_bytes;
  AlgorithmTask task{.given = seeded_wholes(2 * limbs * size.items_in_line(), CL_ULONG_MAX), .n = limbs};
  for (cl_ulong& limb : task.given)
    limb = std::array<cl_ulong, 6>{0, CL_ULONG_MAX, CL_ULONG_MAX, limb, limb, limb}[limb % 6];
  const auto digits_at = [&](size_t first) {
    Digits digits(limbs * bytes);
    for (size_t i = 0; i < digits.size(); ++i) digits[i] = cl_uchar(task.given[first + i / bytes] >> (i % bytes * 8));
    return digits;
  };
  task.expected.resize(task.given.size());
  for (size_t first = 0; first < task.given.size(); first += 2 * limbs) {
    const Digits columns = Columns(digits_at(first), digits_at(first + limbs));
    cl_ulong carry = 0;
    for (size_t i = 0; i < columns.size(); ++i) {
      carry += columns[i];
      task.expected[first + i / bytes] |= (carry % 256) << (i % bytes * 8);
      carry /= 256;
    }
  }
  return task;
}

AlgorithmTask sums_of_key_ranges(TaskSize size) {
  constexpr size_t nodes = 31, cells_in_node = 3, span = 25;
  const Wholes keys = seeded_wholes(nodes);
  AlgorithmTask task{Wholes(cells_in_node * nodes), Wholes(size.items_in_line()), span};
  for (size_t node = 0; node < nodes; ++node) task.given[cells_in_node * node] = keys[node];
  for (size_t node = 1; node < nodes; ++node) {
    const auto link_from = [&](size_t parent) { return cells_in_node * parent + (keys[node] < keys[parent] ? 1 : 2); };
    size_t link = link_from(0);
    while (task.given[link] != 0) link = link_from(task.given[link]);
    task.given[link] = node;
  }
  for (size_t item = 0; item < task.expected.size(); ++item) {
    const size_t low = item * 7 % 100;
    for (const cl_ulong key : keys) task.expected[item] += key >= low && key <= low + span ? key : 0;
  }
  return task;
}

}  // namespace

// Optimisers look for these very loops, and put instructions or tables in their place. PoCL 7 gets the plain CRC wrong.
PROBE({.id = "build.hashes",
       .summary = "FNV, CRC-32 and rounds of adding and rotating are right over messages of uneven lengths",
       .spec = c_spec("operators-shift"),
       .rule = "Unsigned arithmetic wraps, and shifts and rotations are exact.",
       .uses = {"rotate"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."},
      algorithm_cases(uint_only(), {{"crc_by_table", hashed_words<crc_of>},
                                    {"fnv", hashed_words<fnv_of>},
                                    {"crc_by_bits", hashed_words<crc_of>},
                                    {"rounds_on_vector", hashed_words<rounds_of>}})) {
  const std::string source = kernel_file("build/algorithms/hashes.cl");
  TRIGGER { expect_algorithms(gpu, cases, source); }
  WORKAROUND { expect_algorithms(gpu, cases, source, unoptimised); }
}

// A comparison after an addition becomes a carry flag, which a back end has to keep alive along the chain.
PROBE({.id = "build.big-numbers",
       .summary = "Numbers of four limbs are added and multiplied, with carries that run their whole length",
       .spec = c_spec("integer-functions"),
       .rule = "Unsigned arithmetic wraps, and mul_hi gives the high half of the product.",
       .uses = {"mul_hi"},
       .builds_on = {"build.trivial-kernel"}},
      algorithm_cases({element_type<cl_uint>("uint"), element_type<cl_ulong>("ulong")},
                      {{"product_by_rows", big_numbers<columns_of_product>},
                       {"sum", big_numbers<columns_of_sum>},
                       {"product_by_columns", big_numbers<columns_of_product>}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/big_numbers.cl")); }
}

// As in a ray tracer, each work-item indexes a private array by a depth of its own, and leaves when it is done.
PROBE({.id = "build.tree-walks",
       .summary = "Work-items walk a search tree along paths of their own, each with a private stack",
       .spec = c_spec("address-space-qualifiers"),
       .rule = "Each work-item has private variables of its own.",
       .uses = {"while", "switch"},
       .builds_on = {"build.trivial-kernel"}},
      algorithm_cases({element_type<cl_int>("int")}, {{"stack_of_frames", sums_of_key_ranges},
                                                      {"stack_of_nodes", sums_of_key_ranges},
                                                      {"in_order", sums_of_key_ranges}})) {
  TRIGGER { expect_algorithms(gpu, cases, kernel_file("build/algorithms/tree_walks.cl")); }
}

}  // namespace clq
