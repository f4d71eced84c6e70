// Reductions, scans and votes over sub-groups and work-groups, for every operator and type.
#include <set>

#include "probe.hpp"
#include "team_sweep.hpp"

namespace clq {
namespace {

struct TeamOperator {
  std::string name;
  TeamOperands operands;
  Exact (*identity)(const LaneType&);
  Exact (*apply)(Exact, Exact);
  LaneTypes types = team_types;
};

Exact zero_of(const LaneType&) { return 0; }

Exact one_of(const LaneType&) { return 1; }

template <class Operation>
Exact on_bits(Exact a, Exact b) {
  return Operation()(twos_complement(a), twos_complement(b));
}

template <class Operation>
Exact on_truths(Exact a, Exact b) {
  return Operation()(a != 0, b != 0);
}

std::vector<TeamOperator> basic_operators() {
  return {{"add", TeamOperands::summands, zero_of, [](Exact a, Exact b) { return a + b; }},
          {"min", TeamOperands::any, [](const LaneType& type) { return type.is_real() ? INFINITY : type.highest; },
           [](Exact a, Exact b) { return std::min(a, b); }},
          {"max", TeamOperands::any, [](const LaneType& type) { return type.is_real() ? -INFINITY : type.lowest; },
           [](Exact a, Exact b) { return std::max(a, b); }}};
}

std::vector<TeamOperator> all_operators() {
  std::vector<TeamOperator> all = basic_operators();
  const auto all_ones = [](const LaneType&) { return Exact(-1); };
  all.insert(all.end(),
             {{"mul", TeamOperands::factors, one_of, [](Exact a, Exact b) { return a * b; }},
              {"and", TeamOperands::dense_bits, all_ones, on_bits<std::bit_and<>>, integer_types},
              {"or", TeamOperands::sparse_bits, zero_of, on_bits<std::bit_or<>>, integer_types},
              {"xor", TeamOperands::any, zero_of, on_bits<std::bit_xor<>>, integer_types},
              {"logical_and", TeamOperands::mostly_true, one_of, on_truths<std::logical_and<>>, {&int_type}},
              {"logical_or", TeamOperands::mostly_false, zero_of, on_truths<std::logical_or<>>, {&int_type}},
              {"logical_xor", TeamOperands::mostly_false, zero_of, on_truths<std::not_equal_to<>>, {&int_type}}});
  return all;
}

// Which members' values go into a member's result.
struct TeamReach {
  std::string name;
  bool (*includes)(int member, int other);
  std::string last_arguments;
};

const std::vector<TeamReach> reduce_and_scans{{"reduce", [](int, int) { return true; }},
                                              {"scan_inclusive", [](int member, int other) { return other <= member; }},
                                              {"scan_exclusive", [](int member, int other) { return other < member; }}};

TeamCall combining_call(const std::string& prefix, const TeamReach& reach, const TeamOperator& op) {
  const std::string name = prefix + reach.name + "_" + op.name;
  const auto model = [reach, op](const TeamView& view) {
    Exact result = op.identity(view.type);
    for (const auto& [other, x] : view.x) {
      if (reach.includes(view.member, other)) result = op.apply(result, x);
    }
    return nearest_in(view.type, result);
  };
  const std::string as_truth = op.name.starts_with("logical") ? " != 0" : "";
  return {name, name + "(x" + reach.last_arguments + ")" + as_truth, model, op.operands};
}

std::optional<Exact> last_member(const TeamView& view) { return view.x_of(view.members - 1); }

Cases<TeamCall> uniform_calls(const std::string& prefix, const LaneTypes& types) {
  Cases<TeamCall> cases;
  for (const TeamReach& reach : reduce_and_scans) {
    for (const TeamOperator& op : basic_operators()) add_team_cases(cases, combining_call(prefix, reach, op), types);
  }
  add_team_cases(cases, {prefix + "broadcast", prefix + "broadcast(x, MEMBERS - 1)", last_member}, types);
  return cases;
}

bool is_true_vote(const std::pair<const int, Exact>& member) { return member.second != 0; }

std::optional<Exact> all_vote_true(const TeamView& view) { return std::ranges::all_of(view.x, is_true_vote); }

std::optional<Exact> any_votes_true(const TeamView& view) { return std::ranges::any_of(view.x, is_true_vote); }

Cases<TeamCall> uniform_votes(const std::string& prefix, const std::string& predicate) {
  return {team_case(prefix + "all(" + predicate + ") != 0", all_vote_true, TeamOperands::mostly_true),
          team_case(prefix + "any(" + predicate + ") != 0", any_votes_true, TeamOperands::mostly_false)};
}

// The few that most programs use.
Cases<TeamCall> common_calls(const std::string& prefix, const std::string& predicate) {
  const std::set<std::string> common{"reduce_add;int",         "reduce_add;float",       "reduce_min;int",
                                     "reduce_max;uint",        "scan_inclusive_add;int", "scan_exclusive_add;int",
                                     "scan_inclusive_max;int", "scan_exclusive_min;int", "broadcast;int"};
  Cases<TeamCall> cases = uniform_votes(prefix, predicate);
  for (const auto& one : uniform_calls(prefix, {&int_type, &uint_type, &float_type})) {
    if (common.contains(one.id.substr(prefix.size()))) cases.push_back({one.id, one.param});
  }
  return cases;
}

Cases<TeamCall> sums_in_local_memory() {
  const TeamOperator add = basic_operators().front();
  const auto sum_below = [&](const std::string& end, const TeamReach& reach) {
    return team_case("sum_in_local_memory(shared, x, " + end + ")", combining_call("", reach, add).model, add.operands);
  };
  return {sum_below("MEMBERS", reduce_and_scans.front()), sum_below("MEMBER", reduce_and_scans.back())};
}

Cases<TeamCall> uniform_sub_group_calls() {
  const Need extended_types = in_3_1_or("cl_khr_subgroup_extended_types");
  Cases<TeamCall> cases = uniform_calls("sub_group_", team_types);
  for (auto& one : cases) {
    if (!one.param.type->is_real() && one.param.type->bytes < 4) one.param.need = extended_types;
  }
  add_team_cases(cases,
                 {.name = "sub_group_broadcast;lanes=3",
                  .code = "sub_group_broadcast((@3)((@)1, (@)2, x), MEMBERS - 1).z",
                  .model = last_member,
                  .need = extended_types},
                 team_types);
  return cases;
}

Cases<TeamCall> work_group_calls() {
  const LaneTypes types{&int_type, &uint_type, &long_type, &ulong_type, &float_type, &double_type, &half_type};
  Cases<TeamCall> cases = uniform_calls("work_group_", types);
  add_team_cases(cases, {"work_group_broadcast;axes=2", "work_group_broadcast(x, MEMBERS - 1, 0)", last_member}, types);
  add_team_cases(cases, {"work_group_broadcast;axes=3", "work_group_broadcast(x, MEMBERS - 1, 0, 0)", last_member},
                 types);
  return cases;
}

Cases<TeamCall> calls_in_a_branch(const std::string& prefix, const std::vector<TeamReach>& reaches) {
  Cases<TeamCall> cases;
  for (const TeamReach& reach : reaches) {
    for (const TeamOperator& op : all_operators()) {
      TeamCall call = combining_call(prefix, reach, op);
      call.callers = Callers::those_in_a_branch;
      add_team_cases(cases, call, op.types);
    }
  }
  return cases;
}

template <int Size>
TeamReach cluster_of() {
  return {"reduce", [](int member, int other) { return member / Size == other / Size; }, text(", ", Size)};
}

// A cluster may not be larger than the sub-group, which only the kernel knows.
void where_cluster_fits(TeamCall& call, int size) {
  call.code = text("MOST_MEMBERS < ", size, " ? 0 : ", call.code);
  call.model = [model = call.model, size](const TeamView& view) {
    return view.most_members < size ? std::nullopt : model(view);
  };
}

Cases<TeamCall> cluster_calls() {
  const std::string prefix = "sub_group_clustered_";
  Cases<TeamCall> cases = calls_in_a_branch(prefix, {cluster_of<4>()});
  for (auto& one : cases) where_cluster_fits(one.param, 4);
  for (const auto& [size, reach] : {std::pair{1, cluster_of<1>()}, {2, cluster_of<2>()}, {8, cluster_of<8>()}}) {
    TeamCall sum = combining_call(prefix, reach, basic_operators().front());
    sum.name += text(";cluster=", size);
    sum.callers = Callers::those_in_a_branch;
    where_cluster_fits(sum, size);
    add_team_cases(cases, sum);
  }
  return cases;
}

Cases<TeamCall> votes_in_a_branch() {
  const auto first = [](const TeamView& view) { return view.member == view.x.begin()->first; };
  const auto all_equal = [](const TeamView& view) {
    return std::ranges::all_of(view.x, [&](const auto& member) { return member.second == view.x.begin()->second; });
  };
  Cases<TeamCall> cases;
  const auto add = [&](const std::string& name, const std::string& argument, const TeamModel& model,
                       TeamOperands operands, const LaneTypes& types) {
    add_team_cases(cases, {name, name + "(" + argument + ") != 0", model, operands, Callers::those_in_a_branch}, types);
  };
  add("sub_group_elect", "", first, TeamOperands::any, {&int_type});
  add("sub_group_non_uniform_all", "x", all_vote_true, TeamOperands::mostly_true, {&int_type});
  add("sub_group_non_uniform_any", "x", any_votes_true, TeamOperands::mostly_false, {&int_type});
  add("sub_group_non_uniform_all_equal", "x", all_equal, TeamOperands::mostly_false, team_types);
  return cases;
}

}  // namespace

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
      common_calls("sub_group_", "x")) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
  WORKAROUND { expect_substitutes(gpu, TeamSpan::sub_group, sums_in_local_memory()); }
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
      common_calls("work_group_", "x != 0")) {
  TRIGGER { sweep_teams(gpu, TeamSpan::work_group, cases.chosen()); }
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
      uniform_votes("work_group_", "x * -256")) {
  TRIGGER { sweep_teams(gpu, TeamSpan::work_group, cases.chosen()); }
  WORKAROUND { expect_substitutes(gpu, TeamSpan::work_group, uniform_votes("work_group_", "x * -256 != 0")); }
}

// Each type has code of its own, and an exclusive scan starts from an identity that differs with the type.
PROBE({.id = "simulation.sub-group-arithmetic-by-type",
       .summary = "Sub-group reductions, scans and broadcasts are right for every type",
       .spec = c_spec("table-collective-functions"),
       .rule = "They take the scalar types of 32 and 64 bits and half. Extended types add the narrow ones, and vectors "
               "for a broadcast.",
       .uses = {"__opencl_c_subgroups", "cl_khr_subgroups", "cl_khr_subgroup_extended_types", "sub_group_reduce_add",
                "sub_group_scan_exclusive_min", "sub_group_scan_exclusive_max", "sub_group_broadcast"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.sub-group-ids"}},
      uniform_sub_group_calls()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// These go through local memory on most devices, with a slot that has to be as wide as the type.
PROBE({.id = "simulation.work-group-arithmetic-by-type",
       .summary = "Work-group reductions, scans and broadcasts are right for every type",
       .spec = c_spec("work-group-functions"),
       .rule = "They take the scalar types of 32 and 64 bits and half, and a broadcast takes up to three ids.",
       .uses = {"__opencl_c_work_group_collective_functions", "work_group_reduce_add", "work_group_scan_exclusive_min",
                "work_group_scan_exclusive_max", "work_group_broadcast"},
       .needs = {with_work_group_functions},
       .builds_on = {"simulation.work-group-reductions"},
       .symptom = Symptom::crash},
      work_group_calls()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::work_group, cases.chosen()); }
}

// A processor runs both sides of a branch under a mask, and the masked lanes have to be left out of the result.
PROBE({.id = "simulation.sub-group-arithmetic-in-branch",
       .summary = "Non-uniform reductions and scans combine just the work-items that call them",
       .spec = c_spec("table-non-uniform-math-functions"),
       .rule = "Only active work-items count. The logical forms take any value other than zero as true.",
       .uses = {"cl_khr_subgroup_non_uniform_arithmetic", "sub_group_non_uniform_reduce_add",
                "sub_group_non_uniform_scan_inclusive_add", "sub_group_non_uniform_scan_exclusive_add"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_non_uniform_arithmetic")},
       .builds_on = {"simulation.sub-group-ids"}},
      calls_in_a_branch("sub_group_non_uniform_", reduce_and_scans)) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// Matrix products use these to add up a few partial sums for each of several outputs at once.
PROBE({.id = "simulation.sub-group-clusters",
       .summary = "Clustered reductions combine the active work-items of each cluster",
       .spec = c_spec("sub-group-clustered-reduction-functions"),
       .rule = "Clusters are runs of local ids, and only active work-items count.",
       .uses = {"cl_khr_subgroup_clustered_reduce", "sub_group_clustered_reduce_add"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_clustered_reduce")},
       .builds_on = {"simulation.sub-group-ids"}},
      cluster_calls()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// One elected work-item does an atomic update for all the others, so none or two of them spoil the count.
PROBE({.id = "simulation.sub-group-votes-in-branch",
       .summary = "Elections and non-uniform votes count just the work-items that call them",
       .spec = c_spec("table-non-uniform-vote-functions"),
       .rule = "The active work-item with the least id is elected, and a vote is among the active ones.",
       .uses = {"cl_khr_subgroup_non_uniform_vote", "sub_group_elect", "sub_group_non_uniform_all",
                "sub_group_non_uniform_any", "sub_group_non_uniform_all_equal"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_non_uniform_vote")},
       .builds_on = {"simulation.sub-group-ids"}},
      votes_in_a_branch()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

}  // namespace clq
