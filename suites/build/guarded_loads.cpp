// Loads that a kernel's own control flow keeps it from making.
#include <array>
#include <map>

#include "programs.hpp"

namespace clq {
namespace {

enum class Lists { shared, own };

constexpr size_t listing_items = 16;
constexpr cl_uint list_length = 4;
constexpr cl_uint listed_places = 2;
// As an index, this is about 4 GB beyond the table.
constexpr cl_uint end_of_list = 1'000'000'000;

void expect_listed_sums(const Gpu& gpu, const cl::Kernel& kernel, Lists kind) {
  const std::vector<cl_uint> table{1, 10, 100, 1000, 10000};
  const auto size = cl_uint(table.size());
  std::vector<cl_uint> lists;
  std::vector<cl_uint> expected;
  for (cl_uint item = 0; item < listing_items; ++item) {
    const std::array<cl_uint, list_length> list{item % size, (item + 2) % size, end_of_list, end_of_list};
    lists.insert(lists.end(), list.begin(), list.end());
    const cl_uint start = kind == Lists::own ? item * list_length : 0;
    expected.push_back(table[lists[start]] + table[lists[start + 1]]);
  }
  const auto sums = gpu.run(kernel, std::vector<cl_uint>(listing_items), listing_items, cl::NullRange,
                            gpu.buffer(lists), gpu.buffer(table), size, size - 1, listed_places);
  expect_values("sums", sums, expected);
}

}  // namespace

// Rusticl 26.2 on llvmpipe loads from an address that is the same for all work-items even where none of them is to,
// as in a turn after a loop's last. So a plain gather crashes or not by what lies behind its list.
PROBE({.id = "build.guarded-loads",
       .summary = "A load in a branch or a turn of a loop that no work-item takes is not made",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "As in C99, an expression that control does not reach is not evaluated, so its index may be any.",
       .uses = {"if", "for", "break", "continue", "return"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Clamp an index that was read from memory, even behind a guard."},
      combined(Cases<Lists>{{"list=shared", Lists::shared}, {"list=own", Lists::own}},
               words({"in_branch", "in_conditional", "after_and", "after_return", "in_counted_loop", "after_break",
                      "after_continue"}))) {
  const auto gathers = [&](const std::string& options) {
    std::map<Lists, cl::Program> programs;
    cases.each([&](Lists kind, const std::string& name) {
      const std::string list = kind == Lists::own ? text("lists + ", list_length, " * get_global_id(0)") : "lists";
      cl::Program& program = programs[kind];
      if (!program())
        program = gpu.build("#define LIST " + list + "\n" + kernel_file("build/guarded_loads.cl"), options);
      expect_listed_sums(gpu, {program, name.c_str()}, kind);
    });
  };
  TRIGGER { gathers(""); }
  WORKAROUND { gathers("-D CLAMPED"); }
}

}  // namespace clq
