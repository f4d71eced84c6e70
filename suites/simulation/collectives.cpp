// Functions that span a sub-group or a work-group.
#include <climits>
#include <map>
#include <numeric>

#include "probe.hpp"
#include "teams.hpp"

namespace clq {

// The values of x in a team, by member.
using Team = std::vector<cl_int>;

struct Collective {
  std::string code;
  cl_int (*expected)(const Team& x, int member);
};

// What a work-item was given, where the device says that it stands, and what each call gave it.
struct TeamMember {
  cl_int x, team, id;
  std::map<std::string, cl_int> results;
};

// Makes all the calls in one kernel, in two groups of 40, which is no multiple of the larger sub-group sizes.
static std::vector<TeamMember> run_collectives(const Gpu& gpu, TeamSpan span, const Cases<Collective>& calls) {
  std::string source =
      kernel_file("simulation/collectives.cl") + R"(kernel void k(global int* out, global const int* in) {
  local int2 shared[40];
  const int x = in[get_global_id(0)];
  out += get_global_id(0) * ROW;
  *out++ = TEAM, *out++ = MEMBER;
)";
  for (const auto& call : calls) source += "  *out++ = " + call.param.code + ";\n";
  const size_t row = 2 + calls.size();
  const auto options = text(modern_c_option(gpu), " -DROW=", row, span == TeamSpan::sub_group ? " -DSUB_GROUPS" : "");
  const auto kernel = gpu.kernel(source + "}\n", options);
  const size_t group = std::min<size_t>(40, gpu.group_limit(kernel));
  const size_t items = 2 * group;
  std::vector<cl_int> in(items);
  for (size_t i = 0; i < items; ++i) in[i] = int((i * 37 + 11) % 101) - 50;
  const auto out = gpu.run(kernel, std::vector<cl_int>(items * row), items, group, gpu.buffer(in));

  std::vector<TeamMember> members(items);
  auto next = out.begin();
  for (size_t i = 0; i < items; ++i) {
    members[i].x = in[i];
    members[i].team = *next++;
    members[i].id = *next++;
    for (const auto& call : calls) members[i].results[call.param.code] = *next++;
  }
  return members;
}

static void expect_collective(const std::vector<TeamMember>& items, const Collective& call) {
  std::map<cl_int, std::map<cl_int, size_t>> teams;  // The work-items, by team and id.
  for (size_t i = 0; i < items.size(); ++i) {
    const bool is_new = teams[items[i].team].emplace(items[i].id, i).second;
    expect(is_new, "an id of its own for each work-item", text("a second with the id of item ", i));
  }
  for (const auto& [team, members] : teams) {
    Team x;
    for (const auto& [id, i] : members) x.push_back(items[i].x);
    expect_values<cl_int>("the first and last id", {members.begin()->first, members.rbegin()->first},
                          {0, int(x.size()) - 1});
    for (const auto& [id, i] : members) {
      expect_equal(text(call.code, " in member ", id, " of ", x.size()), items[i].results.at(call.code),
                   call.expected(x, id));
    }
  }
}

static void expect_collectives(const Gpu& gpu, TeamSpan span, const CaseTable<Collective>& cases) {
  const auto items = run_collectives(gpu, span, cases.chosen());
  cases.each([&](const Collective& call) { expect_collective(items, call); });
}

// For a workaround, whose calls are not the probe's cases.
static void expect_substitutes(const Gpu& gpu, TeamSpan span, const Cases<Collective>& calls) {
  const auto items = run_collectives(gpu, span, calls);
  for (const auto& call : calls) expect_collective(items, call.param);
}

// A call under the name of its outermost function, and of what tells it from the other calls of that function.
static Case<Collective> collective(const std::string& code, cl_int (*expected)(const Team&, int),
                                   const std::string& variant = "") {
  const std::string function = code.substr(0, code.find('('));
  return {variant.empty() ? function : function + ";" + variant, {code, expected}};
}

static cl_int team_total(const Team& x, int) { return std::reduce(x.begin(), x.end()); }

static cl_int team_least(const Team& x, int) { return std::ranges::min(x); }

static cl_int team_greatest_unsigned(const Team& x, int) { return std::ranges::max(x, std::less<cl_uint>()); }

static cl_int sum_before(const Team& x, int member) { return std::reduce(x.begin(), x.begin() + member); }

static cl_int sum_up_to(const Team& x, int member) { return sum_before(x, member + 1); }

static cl_int greatest_up_to(const Team& x, int member) { return *std::max_element(x.begin(), x.begin() + member + 1); }

static cl_int least_before(const Team& x, int member) {
  return member == 0 ? INT_MAX : *std::min_element(x.begin(), x.begin() + member);
}

static cl_int any_above_45(const Team& x, int) { return std::ranges::max(x) > 45; }

static cl_int all_above_minus_50(const Team& x, int) { return std::ranges::min(x) > -50; }

static Cases<Collective> reductions_and_scans(const std::string& team) {
  return {collective(team + "_reduce_add(x)", team_total, "int"),
          collective(team + "_reduce_add((float)x)", team_total, "float"),
          collective(team + "_reduce_min(x)", team_least, "int"),
          collective(team + "_reduce_max((uint)x)", team_greatest_unsigned, "uint"),
          collective(team + "_scan_inclusive_add(x)", sum_up_to, "int"),
          collective(team + "_scan_exclusive_add(x)", sum_before, "int"),
          collective(team + "_scan_inclusive_max(x)", greatest_up_to, "int"),
          collective(team + "_scan_exclusive_min(x)", least_before, "int"),
          collective(
              team + "_broadcast(x, MEMBERS - 1)", [](const Team& x, int) { return x.back(); }, "int"),
          collective(team + "_any(x > 45) != 0", any_above_45),
          collective(team + "_all(x > -50) != 0", all_above_minus_50)};
}

static Cases<Collective> sums_in_local_memory() {
  return {collective("sum_in_local_memory(shared, x, MEMBERS)", team_total),
          collective("sum_in_local_memory(shared, x, MEMBER)", sum_before)};
}

static Cases<Collective> sub_group_sizes() {
  const auto holds = [](const Team&, int) { return 1; };
  return {{"get_sub_group_size", {"get_sub_group_size()", [](const Team& x, int) { return cl_int(x.size()); }}},
          {"get_max_sub_group_size", {"get_sub_group_size() <= get_max_sub_group_size()", holds}},
          {"get_num_sub_groups", {"get_sub_group_id() < get_num_sub_groups()", holds}}};
}

static Cases<Collective> sub_group_shuffles() {
  const auto mirrored = [](const Team& x, int member) { return x[x.size() - 1 - member]; };
  const auto swapped_if_even = [](const Team& x, int member) { return x[member ^ int(x.size() % 2 == 0)]; };
  return {collective("sub_group_shuffle(x, MEMBERS - 1 - MEMBER)", mirrored, "int"),
          collective("sub_group_shuffle((char)x, MEMBERS - 1 - MEMBER)", mirrored, "char"),
          collective("sub_group_shuffle((float)x, MEMBERS - 1 - MEMBER)", mirrored, "float"),
          collective("sub_group_shuffle_xor(x, MEMBERS % 2 == 0)", swapped_if_even, "int")};
}

static cl_int positive_before(const Team& x, int end) {
  return cl_int(std::count_if(x.begin(), x.begin() + end, [](cl_int value) { return value > 0; }));
}

static cl_int positive_in_team(const Team& x, int) { return positive_before(x, int(x.size())); }

static Cases<Collective> sub_group_ballots() {
  const auto own_vote = [](const Team& x, int member) { return cl_int{x[member] > 0}; };
  return {collective("sub_group_ballot(x > 0).x & 1", [](const Team& x, int) { return cl_int{x[0] > 0}; }),
          collective("sub_group_ballot_bit_extract(sub_group_ballot(x > 0), MEMBER) != 0", own_vote),
          collective("sub_group_inverse_ballot(sub_group_ballot(x > 0)) != 0", own_vote),
          collective("sub_group_ballot_bit_count(sub_group_ballot(x > 0))", positive_in_team),
          collective("sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", positive_before),
          collective("sub_group_broadcast_first(x)", [](const Team& x, int) { return x[0]; })};
}

// `test` follows each predicate, whose true values are other than 1.
static Cases<Collective> work_group_votes(const std::string& test) {
  return {collective("work_group_all((x + 50)" + test + ") != 0", all_above_minus_50),
          collective("work_group_any((x > 45) * -256" + test + ") != 0", any_above_45)};
}

// The last sub-group of a work-group may be short, and has to say so.
PROBE({.id = "simulation.sub-group-ids",
       .summary = "Sub-group ids and sizes describe a partition of the work-group",
       .spec = c_spec("table-subgroup-work-item-functions"),
       .rule = "Local ids run from 0 to the sub-group's own size, which is at most the largest, and sub-group ids stay "
               "below their number.",
       .uses = {"get_sub_group_size", "get_max_sub_group_size", "get_sub_group_id", "get_sub_group_local_id",
                "get_num_sub_groups"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.vector-types"}},
      sub_group_sizes()) {
  TRIGGER { expect_collectives(gpu, TeamSpan::sub_group, cases); }
}

// Qualcomm's compilers before E031.38.11 crash on a sub-group sum, which kept llama.cpp from starting on an Adreno 660.
PROBE({.id = "simulation.sub-group-reductions",
       .summary = "Reductions, scans, broadcasts and votes over a sub-group build and give the right results",
       .spec = c_spec("sub-group-functions"),
       .rule = "Each combines the values of the whole sub-group, and a scan goes in the order of the local ids.",
       .uses = {"sub_group_reduce_add", "sub_group_reduce_min", "sub_group_reduce_max", "sub_group_scan_inclusive_add",
                "sub_group_scan_exclusive_add", "sub_group_scan_inclusive_max", "sub_group_scan_exclusive_min",
                "sub_group_broadcast", "sub_group_any", "sub_group_all"},
       .reports = {"https://github.com/ggml-org/llama.cpp/pull/22006"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.sub-group-ids"},
       .symptom = Symptom::crash,
       .workaround = "Add the values up through local memory."},
      reductions_and_scans("sub_group")) {
  TRIGGER { expect_collectives(gpu, TeamSpan::sub_group, cases); }
  WORKAROUND { expect_substitutes(gpu, TeamSpan::sub_group, sums_in_local_memory()); }
}

// Ports of CUDA code lean on these in place of warp shuffles.
PROBE({.id = "simulation.sub-group-shuffles",
       .summary = "Work-items of a sub-group read each other's values with sub_group_shuffle",
       .spec = c_spec("table-shuffle-functions"),
       .rule = "Each work-item gets the value of the one whose local id it names, directly or by an exclusive or.",
       .uses = {"sub_group_shuffle", "sub_group_shuffle_xor"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_shuffle")},
       .builds_on = {"simulation.sub-group-ids"}},
      sub_group_shuffles()) {
  TRIGGER { expect_collectives(gpu, TeamSpan::sub_group, cases); }
}

// The extension is a dozen functions, and a driver that has only sub_group_ballot itself may list it all the same.
PROBE({.id = "simulation.sub-group-ballots",
       .summary = "Ballots, and the functions that read them, work on a device that lists cl_khr_subgroup_ballot",
       .spec = c_spec("sub-group-ballot-functions"),
       .rule = "A ballot has a bit for each work-item of the sub-group, and the extension has functions to extract, "
               "count and scan them.",
       .uses = {"sub_group_ballot", "sub_group_ballot_bit_extract", "sub_group_inverse_ballot",
                "sub_group_ballot_bit_count", "sub_group_ballot_exclusive_scan", "sub_group_broadcast_first"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_ballot")},
       .builds_on = {"simulation.sub-group-ids"},
       .workaround = "Count with sub_group_reduce_add and the sub-group scans."},
      sub_group_ballots()) {
  TRIGGER { expect_collectives(gpu, TeamSpan::sub_group, cases); }
  WORKAROUND {
    expect_substitutes(gpu, TeamSpan::sub_group,
                       {collective("sub_group_reduce_add((int)(x > 0))", positive_in_team),
                        collective("sub_group_scan_exclusive_add((int)(x > 0))", positive_before)});
  }
}

// ROCm 2.7 could not link a kernel that called a work-group scan.
PROBE({.id = "simulation.work-group-reductions",
       .summary = "Reductions, scans, broadcasts and votes over a work-group build and give the right results",
       .spec = c_spec("work-group-functions"),
       .rule = "Each combines the values of the whole work-group, and a scan goes in the order of the local ids.",
       .uses = {"work_group_reduce_add", "work_group_reduce_min", "work_group_reduce_max",
                "work_group_scan_inclusive_add", "work_group_scan_exclusive_add", "work_group_scan_inclusive_max",
                "work_group_scan_exclusive_min", "work_group_broadcast", "work_group_any", "work_group_all"},
       .reports = {"https://github.com/ROCm/legacy-rocm-build/issues/866"},
       .needs = {with_work_group_functions},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Add the values up through local memory."},
      reductions_and_scans("work_group")) {
  TRIGGER { expect_collectives(gpu, TeamSpan::work_group, cases); }
  WORKAROUND { expect_substitutes(gpu, TeamSpan::work_group, sums_in_local_memory()); }
}

// Intel's CPU runtime combines the predicates bit by bit, so that 1 and 2 together are false.
PROBE({.id = "simulation.work-group-votes",
       .summary = "work_group_all and work_group_any take any predicate other than zero as true",
       .spec = c_spec("work-group-functions"),
       .rule = "They ask whether the predicate is non-zero in all of the work-items, or in any.",
       .uses = {"work_group_all", "work_group_any"},
       .needs = {with_work_group_functions},
       .builds_on = {"simulation.work-group-reductions"},
       .workaround = "Compare the predicate with zero before passing it."},
      work_group_votes("")) {
  TRIGGER { expect_collectives(gpu, TeamSpan::work_group, cases); }
  WORKAROUND { expect_substitutes(gpu, TeamSpan::work_group, work_group_votes(" != 0")); }
}

}  // namespace clq
