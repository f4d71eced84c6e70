// Functions that span a sub-group or a work-group.
#include <climits>
#include <map>
#include <numeric>

#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {

static void with_sub_groups(const Gpu& gpu) {
  with_modern_c(gpu);
  skip_unless(gpu.has_extension("cl_khr_subgroups") ||
                  (gpu.version() >= Version{3, 0} && gpu.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0),
              "the device does not claim sub-groups");
}

static void with_work_group_functions(const Gpu& gpu) {
  with_modern_c(gpu);
  skip_unless(gpu.version() < Version{3, 0} || gpu.info<cl_bool>(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT),
              "the device does not claim work-group functions");
}

// The values of x in a team, by member.
using Team = std::vector<cl_int>;

struct Collective {
  std::string code;
  cl_int (*expected)(const Team& x, int member);
};

// Two groups of 40, which is no multiple of the larger sub-group sizes. The device says who is in which team.
static void expect_in_one_kernel(const Gpu& gpu, bool sub_groups, const std::vector<Collective>& calls) {
  std::string source =
      kernel_file("simulation/collectives.cl") + R"(kernel void k(global int* out, global const int* in) {
  local int2 shared[40];
  const int x = in[get_global_id(0)];
  out += get_global_id(0) * ROW;
  *out++ = TEAM, *out++ = MEMBER;
)";
  for (const auto& call : calls) source += "  *out++ = " + call.code + ";\n";
  const size_t row = 2 + calls.size();
  const auto kernel =
      gpu.kernel(source + "}\n", text(modern_c_option(gpu), " -DROW=", row, sub_groups ? " -DSUB_GROUPS" : ""));
  const size_t group = std::min<size_t>(40, gpu.group_limit(kernel)), items = 2 * group;
  std::vector<cl_int> in(items);
  for (size_t i = 0; i < items; ++i) in[i] = int((i * 37 + 11) % 101) - 50;
  const auto out = gpu.run(kernel, std::vector<cl_int>(items * row), items, group, gpu.buffer(in));

  std::map<cl_int, std::map<cl_int, size_t>> teams;
  for (size_t i = 0; i < items; ++i) {
    expect(teams[out[i * row]].emplace(out[i * row + 1], i).second, "an id of its own for each work-item",
           text("a second with the id of item ", i));
  }
  for (const auto& [team, members] : teams) {
    Team x;
    for (const auto& [member, i] : members) x.push_back(in[i]);
    expect_values<cl_int>("the first and last id", {members.begin()->first, members.rbegin()->first},
                          {0, int(x.size()) - 1});
    for (const auto& [member, i] : members) {
      for (size_t c = 0; c < calls.size(); ++c) {
        expect_equal(text(calls[c].code, " in member ", member, " of ", x.size()), out[i * row + 2 + c],
                     calls[c].expected(x, member));
      }
    }
  }
}

static void expect_collectives(const Gpu& gpu, bool sub_groups, const std::vector<Collective>& calls) {
  Cases together, apart;
  together.check("all in one kernel", [&] { expect_in_one_kernel(gpu, sub_groups, calls); });
  if (together.failed.empty()) return;
  for (const auto& call : calls) apart.check(call.code, [&] { expect_in_one_kernel(gpu, sub_groups, {call}); });
  apart.expect_all_held();
  together.expect_all_held();
}

static cl_int team_total(const Team& x, int) { return std::reduce(x.begin(), x.end()); }

static cl_int sum_before(const Team& x, int member) { return std::reduce(x.begin(), x.begin() + member); }

static std::vector<Collective> reductions_and_scans(const std::string& team) {
  return {
      {team + "_reduce_add(x)", team_total},
      {team + "_reduce_add((float)x)", team_total},
      {team + "_reduce_min(x)", [](auto& x, int) { return std::ranges::min(x); }},
      {team + "_reduce_max((uint)x)", [](auto& x, int) { return std::ranges::max(x, std::less<cl_uint>()); }},
      {team + "_scan_inclusive_add(x)", [](auto& x, int member) { return sum_before(x, member + 1); }},
      {team + "_scan_exclusive_add(x)", sum_before},
      {team + "_scan_inclusive_max(x)",
       [](auto& x, int member) { return *std::max_element(x.begin(), x.begin() + member + 1); }},
      {team + "_scan_exclusive_min(x)",
       [](auto& x, int member) { return member == 0 ? INT_MAX : *std::min_element(x.begin(), x.begin() + member); }},
      {team + "_broadcast(x, MEMBERS - 1)", [](auto& x, int) { return x.back(); }},
      {team + "_any(x > 45) != 0", [](auto& x, int) { return cl_int{std::ranges::max(x) > 45}; }},
      {team + "_all(x > -50) != 0", [](auto& x, int) { return cl_int{std::ranges::min(x) > -50}; }}};
}

static std::vector<Collective> sums_in_local_memory() {
  return {{"sum_in_local_memory(shared, x, MEMBERS)", team_total},
          {"sum_in_local_memory(shared, x, MEMBER)", sum_before}};
}

// The last sub-group of a work-group may be short, and has to say so.
PROBE({.id = "simulation.sub-group-ids",
       .summary = "Sub-group ids and sizes describe a partition of the work-group",
       .spec = c_spec("table-subgroup-work-item-functions"),
       .rule = "Local ids run from 0 to the sub-group's own size, which is at most the largest, and sub-group ids stay "
               "below their number.",
       .needs = {with_sub_groups},
       .builds_on = {"simulation.vector-types"}}) {
  TRIGGER {
    expect_in_one_kernel(gpu, true,
                         {{"get_sub_group_size()", [](auto& x, int) { return cl_int(x.size()); }},
                          {"get_sub_group_size() <= get_max_sub_group_size()", [](auto&, int) { return 1; }},
                          {"get_sub_group_id() < get_num_sub_groups()", [](auto&, int) { return 1; }}});
  }
}

// Qualcomm's compilers before E031.38.11 crash on a sub-group sum, which kept llama.cpp from starting on an Adreno 660.
PROBE({.id = "simulation.sub-group-reductions",
       .summary = "Reductions, scans, broadcasts and votes over a sub-group build and give the right results",
       .spec = c_spec("sub-group-functions"),
       .rule = "Each combines the values of the whole sub-group, and a scan goes in the order of the local ids.",
       .reports = {"https://github.com/ggml-org/llama.cpp/pull/22006"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.sub-group-ids"},
       .symptom = Symptom::crash,
       .workaround = "Add the values up through local memory."}) {
  TRIGGER { expect_collectives(gpu, true, reductions_and_scans("sub_group")); }
  WORKAROUND { expect_collectives(gpu, true, sums_in_local_memory()); }
}

// Ports of CUDA code lean on these in place of warp shuffles.
PROBE({.id = "simulation.sub-group-shuffles",
       .summary = "Work-items of a sub-group read each other's values with sub_group_shuffle",
       .spec = c_spec("table-shuffle-functions"),
       .rule = "Each work-item gets the value of the one whose local id it names, directly or by an exclusive or.",
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_shuffle")},
       .builds_on = {"simulation.sub-group-ids"}}) {
  TRIGGER {
    const auto mirrored = [](const Team& x, int member) { return x[x.size() - 1 - member]; };
    expect_collectives(gpu, true,
                       {{"sub_group_shuffle(x, MEMBERS - 1 - MEMBER)", mirrored},
                        {"sub_group_shuffle((char)x, MEMBERS - 1 - MEMBER)", mirrored},
                        {"sub_group_shuffle((float)x, MEMBERS - 1 - MEMBER)", mirrored},
                        {"sub_group_shuffle_xor(x, MEMBERS % 2 == 0)",
                         [](auto& x, int member) { return x[member ^ int(x.size() % 2 == 0)]; }}});
  }
}

static cl_int positive_before(const Team& x, int end) {
  return cl_int(std::count_if(x.begin(), x.begin() + end, [](cl_int value) { return value > 0; }));
}

// The extension is a dozen functions, and a driver that has only sub_group_ballot itself may list it all the same.
PROBE({.id = "simulation.sub-group-ballots",
       .summary = "Ballots, and the functions that read them, work on a device that lists cl_khr_subgroup_ballot",
       .spec = c_spec("sub-group-ballot-functions"),
       .rule = "A ballot has a bit for each work-item of the sub-group, and the extension has functions to extract, "
               "count and scan them.",
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_ballot")},
       .builds_on = {"simulation.sub-group-ids"},
       .workaround = "Count with sub_group_reduce_add and the sub-group scans."}) {
  const auto all_positive = [](const Team& x, int) { return positive_before(x, int(x.size())); };
  const auto own_vote = [](const Team& x, int member) { return cl_int{x[member] > 0}; };
  TRIGGER {
    expect_collectives(gpu, true,
                       {{"sub_group_ballot(x > 0).x & 1", [](auto& x, int) { return cl_int{x[0] > 0}; }},
                        {"sub_group_ballot_bit_extract(sub_group_ballot(x > 0), MEMBER) != 0", own_vote},
                        {"sub_group_inverse_ballot(sub_group_ballot(x > 0)) != 0", own_vote},
                        {"sub_group_ballot_bit_count(sub_group_ballot(x > 0))", all_positive},
                        {"sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", positive_before},
                        {"sub_group_broadcast_first(x)", [](auto& x, int) { return x[0]; }}});
  }
  WORKAROUND {
    expect_collectives(gpu, true,
                       {{"sub_group_reduce_add((int)(x > 0))", all_positive},
                        {"sub_group_scan_exclusive_add((int)(x > 0))", positive_before}});
  }
}

// ROCm 2.7 could not link a kernel that called a work-group scan.
PROBE({.id = "simulation.work-group-reductions",
       .summary = "Reductions, scans, broadcasts and votes over a work-group build and give the right results",
       .spec = c_spec("work-group-functions"),
       .rule = "Each combines the values of the whole work-group, and a scan goes in the order of the local ids.",
       .reports = {"https://github.com/ROCm/legacy-rocm-build/issues/866"},
       .needs = {with_work_group_functions},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Add the values up through local memory."}) {
  TRIGGER { expect_collectives(gpu, false, reductions_and_scans("work_group")); }
  WORKAROUND { expect_collectives(gpu, false, sums_in_local_memory()); }
}

// Intel's CPU runtime combines the predicates bit by bit, so that 1 and 2 together are false.
PROBE({.id = "simulation.work-group-votes",
       .summary = "work_group_all and work_group_any take any predicate other than zero as true",
       .spec = c_spec("work-group-functions"),
       .rule = "They ask whether the predicate is non-zero in all of the work-items, or in any.",
       .needs = {with_work_group_functions},
       .builds_on = {"simulation.work-group-reductions"},
       .workaround = "Compare the predicate with zero before passing it."}) {
  const auto expect_votes = [&](const std::string& test) {
    expect_collectives(
        gpu, false,
        {{"work_group_all((x + 50)" + test + ") != 0", [](auto& x, int) { return cl_int{std::ranges::min(x) > -50}; }},
         {"work_group_any((x > 45) * -256" + test + ") != 0",
          [](auto& x, int) { return cl_int{std::ranges::max(x) > 45}; }}});
  };
  TRIGGER { expect_votes(""); }
  WORKAROUND { expect_votes(" != 0"); }
}

}  // namespace clq
