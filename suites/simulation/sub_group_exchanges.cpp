// Functions by which the work-items of a sub-group see each other's values and votes.
#include "extensions.hpp"
#include "probe.hpp"
#include "team_sweep.hpp"

namespace clq {
namespace {

// The result is the x of the member that `source` names, and is open if that one makes no call.
TeamModel taken_from(int (*source)(const TeamView&)) {
  return [=](const TeamView& view) { return view.x_of(source(view)); };
}

int scattered_member(const TeamView& view) { return (3 * view.member + 1) % view.members; }

int paired_member(const TeamView& view) { return (view.member ^ 1) < view.members ? view.member ^ 1 : view.member; }

const std::string to_scattered = "(x, (3 * MEMBER + 1) % MEMBERS)";
const std::string to_paired = "(x, (uint)((MEMBER ^ 1) < MEMBERS))";

std::vector<TeamCall> exchanges() {
  const auto exchange = [](const std::string& extension, const std::string& name, const std::string& arguments,
                           int (*source)(const TeamView&)) {
    return TeamCall{.name = name, .code = name + arguments, .model = taken_from(source), .need = in_3_1_or(extension)};
  };
  TeamCall in_clusters = exchange("cl_khr_subgroup_rotate", "sub_group_clustered_rotate", "(x, 1, 4)", [](auto& v) {
    return v.most_members < 4 ? -1 : v.member / 4 * 4 + (v.member + 1) % 4;
  });
  in_clusters.code = "MOST_MEMBERS < 4 ? 0 : " + in_clusters.code;
  return {exchange("cl_khr_subgroup_shuffle", "sub_group_shuffle", to_scattered, scattered_member),
          exchange("cl_khr_subgroup_shuffle", "sub_group_shuffle_xor", to_paired, paired_member),
          exchange("cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_up", "(x, min(MEMBER, 3u))",
                   [](auto& v) { return std::max(v.member - 3, 0); }),
          exchange("cl_khr_subgroup_shuffle_relative", "sub_group_shuffle_down", "(x, min(MEMBERS - 1 - MEMBER, 3u))",
                   [](auto& v) { return std::min(v.member + 3, v.members - 1); }),
          exchange("cl_khr_subgroup_rotate", "sub_group_rotate", "(x, 3)",
                   [](auto& v) { return (v.member + 3) % v.most_members; }),
          in_clusters};
}

Cases<TeamCall> sub_group_shuffles() {
  const auto mirrored = taken_from([](auto& v) { return v.members - 1 - v.member; });
  Cases<TeamCall> cases;
  for (const LaneType* type : {&int_type, &char_type, &float_type}) {
    add_team_cases(cases, {"sub_group_shuffle", "sub_group_shuffle(x, MEMBERS - 1 - MEMBER)", mirrored}, {type});
  }
  add_team_cases(cases, {"sub_group_shuffle_xor", "sub_group_shuffle_xor" + to_paired, taken_from(paired_member)});
  return cases;
}

Cases<TeamCall> exchange_cases(Callers callers, const LaneTypes& types) {
  Cases<TeamCall> cases;
  for (TeamCall call : exchanges()) {
    call.callers = callers;
    add_team_cases(cases, call, types);
  }
  return cases;
}

// The low word of a ballot that has a bit for each member below `end` for which `is_set` holds.
Exact ballot_word(int end, const std::function<bool(int)>& is_set) {
  cl_uint word = 0;
  for (int member = 0; member < std::min(end, 32); ++member) word |= cl_uint{is_set(member)} << member;
  return word;
}

template <class Comparison>
std::optional<Exact> member_mask(const TeamView& view) {
  return ballot_word(view.most_members, [&](int other) { return Comparison()(other, view.member); });
}

std::vector<int> ayes(const TeamView& view) {
  std::vector<int> members;
  for (const auto& [member, x] : view.x) {
    if (x > 0) members.push_back(member);
  }
  return members;
}

std::optional<Exact> count_of_ayes(const TeamView& view) { return Exact(ayes(view).size()); }

std::optional<Exact> ayes_before(const TeamView& view) {
  return Exact(std::ranges::count_if(ayes(view), [&](int other) { return other < view.member; }));
}

Cases<TeamCall> sub_group_ballots() {
  const auto own_vote = [](const TeamView& view) { return view.x.at(view.member) > 0; };
  return {team_case("sub_group_ballot(x > 0).x & 1", [](auto& v) { return v.x.at(0) > 0; }),
          team_case("sub_group_ballot_bit_extract(sub_group_ballot(x > 0), MEMBER) != 0", own_vote),
          team_case("sub_group_inverse_ballot(sub_group_ballot(x > 0)) != 0", own_vote),
          team_case("sub_group_ballot_bit_count(sub_group_ballot(x > 0))", count_of_ayes),
          team_case("sub_group_ballot_exclusive_scan(sub_group_ballot(x > 0))", ayes_before),
          team_case("sub_group_broadcast_first(x)", [](auto& v) { return v.x_of(0); })};
}

Cases<TeamCall> ballots_in_a_branch() {
  Cases<TeamCall> cases;
  const auto add = [&](const std::string& code, const TeamModel& model, const LaneTypes& types = {&int_type}) {
    const std::string name = code.substr(0, code.find('('));
    add_team_cases(cases, {.name = name, .code = code, .model = model, .callers = Callers::those_in_a_branch}, types);
  };
  const std::string of_ballot = "(sub_group_ballot(x > 0))";
  add("sub_group_ballot((int)x > 0).x",
      [](auto& v) {
        return ballot_word(v.members, [&](int member) { return cl_int(cl_uint(v.x_of(member).value_or(0))) > 0; });
      },
      {&uint_type});
  add("sub_group_ballot_bit_count" + of_ballot, count_of_ayes);
  add("sub_group_ballot_inclusive_scan" + of_ballot,
      [](auto& v) { return Exact(std::ranges::count_if(ayes(v), [&](int other) { return other <= v.member; })); });
  add("sub_group_ballot_find_lsb" + of_ballot,
      [](auto& v) { return ayes(v).empty() ? std::nullopt : std::optional<Exact>(ayes(v).front()); });
  add("sub_group_ballot_find_msb" + of_ballot,
      [](auto& v) { return ayes(v).empty() ? std::nullopt : std::optional<Exact>(ayes(v).back()); });
  add("get_sub_group_eq_mask().x", member_mask<std::equal_to<>>, {&uint_type});
  add("get_sub_group_ge_mask().x", member_mask<std::greater_equal<>>, {&uint_type});
  add("get_sub_group_gt_mask().x", member_mask<std::greater<>>, {&uint_type});
  add("get_sub_group_le_mask().x", member_mask<std::less_equal<>>, {&uint_type});
  add("get_sub_group_lt_mask().x", member_mask<std::less<>>, {&uint_type});
  add("sub_group_broadcast_first(x)", taken_from([](auto& v) { return v.x.begin()->first; }), team_types);
  add("sub_group_non_uniform_broadcast(x, MEMBERS - 1)", taken_from([](auto& v) { return v.members - 1; }), team_types);
  return cases;
}

// The other source holds 7 in every member.
TeamModel shifted_by(int delta) {
  return [=](const TeamView& view) -> std::optional<Exact> {
    const int index = view.member + delta;
    if (index >= 0 && index < view.most_members) return view.x_of(index);
    const int in_other = index < 0 ? index + view.most_members : index - view.most_members;
    return view.x.contains(in_other) ? std::optional(Exact(7)) : std::nullopt;
  };
}

Cases<TeamCall> two_source_shuffles() {
  const std::string name = "intel_sub_group_shuffle";
  Cases<TeamCall> cases;
  add_team_cases(cases, {name, name + to_scattered, taken_from(scattered_member)}, team_types);
  add_team_cases(cases, {name + "_xor", name + "_xor" + to_paired, taken_from(paired_member)}, team_types);
  add_team_cases(cases, {name + "_down", name + "_down(x, (@)7, 3)", shifted_by(3)}, team_types);
  add_team_cases(cases, {name + "_up", name + "_up((@)7, x, 3)", shifted_by(-3)}, team_types);
  add_team_cases(cases,
                 {name + ";lanes=4", name + "((@4)((@)1, (@)2, (@)3, x), (3 * MEMBER + 1) % MEMBERS).w",
                  taken_from(scattered_member)},
                 {&int_type, &uint_type, &float_type, &char_type, &uchar_type, &short_type, &ushort_type});
  for (auto& one : cases) {
    const LaneType& type = *one.param.type;
    if (type.is_real() || type.bytes >= 4) continue;
    one.param.need = with_extension(type.bytes == 1 ? "cl_intel_subgroups_char" : "cl_intel_subgroups_short");
  }
  return cases;
}

}  // namespace

// Ports of CUDA code lean on these in place of warp shuffles.
PROBE({.id = "simulation.sub-group-shuffles",
       .summary = "Work-items of a sub-group read each other's values with sub_group_shuffle",
       .spec = c_spec("table-shuffle-functions"),
       .rule = "Each work-item gets the value of the one whose local id it names, directly or by an exclusive or.",
       .uses = {"sub_group_shuffle", "sub_group_shuffle_xor"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_shuffle")},
       .builds_on = {"simulation.sub-group-ids"}},
      sub_group_shuffles()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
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
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
  WORKAROUND {
    expect_substitutes(gpu, TeamSpan::sub_group,
                       {team_case("sub_group_reduce_add((int)(x > 0))", count_of_ayes),
                        team_case("sub_group_scan_exclusive_add((int)(x > 0))", ayes_before)});
  }
}

// A device moves 32 bits at a time, so wider and narrower types are taken apart and put together again.
PROBE({.id = "simulation.sub-group-exchanges-by-type",
       .summary = "Sub-group shuffles and rotations move values of every type",
       .spec = c_spec("table-shuffle-functions"),
       .rule = "Each work-item gets the value of the one that it names, by id, by distance or by rotation.",
       .uses = {"cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroup_rotate",
                "sub_group_shuffle", "sub_group_shuffle_xor", "sub_group_shuffle_up", "sub_group_shuffle_down",
                "sub_group_rotate", "sub_group_clustered_rotate"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.sub-group-ids"}},
      exchange_cases(Callers::all, team_types)) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// A driver that shuffles through local memory needs a barrier, which not every work-item reaches here.
PROBE({.id = "simulation.sub-group-exchanges-in-branch",
       .summary = "Sub-group shuffles and rotations work among the work-items that take a branch",
       .spec = c_spec("table-shuffle-functions"),
       .rule = "Not all work-items need reach them. The result is open only where the one that is named does not.",
       .uses = {"sub_group_shuffle", "sub_group_shuffle_xor", "sub_group_shuffle_up", "sub_group_shuffle_down",
                "sub_group_rotate", "sub_group_clustered_rotate"},
       .needs = {with_sub_groups},
       .builds_on = {"simulation.sub-group-shuffles"}},
      exchange_cases(Callers::those_in_a_branch, {&int_type})) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// Stream compaction ranks the work-items that have something to store, and only those call these.
PROBE({.id = "simulation.sub-group-ballots-in-branch",
       .summary = "Ballots, masks and non-uniform broadcasts work among the work-items that take a branch",
       .spec = c_spec("table-ballot-functions"),
       .rule = "A ballot has bits only for active work-items, and a mask follows from the local id alone.",
       .uses = {"cl_khr_subgroup_ballot", "sub_group_ballot", "sub_group_ballot_inclusive_scan",
                "sub_group_ballot_find_lsb", "sub_group_ballot_find_msb", "get_sub_group_lt_mask",
                "sub_group_non_uniform_broadcast", "sub_group_broadcast_first"},
       .needs = {with_sub_groups, with_extension("cl_khr_subgroup_ballot")},
       .builds_on = {"simulation.sub-group-ballots"}},
      ballots_in_a_branch()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

// Convolutions slide a window over two registers of a sub-group with these.
PROBE({.id = "simulation.sub-group-shuffles-of-two-sources",
       .summary = "The shuffles of cl_intel_subgroups move values of every type, and go on into their second source",
       .spec = extension_spec("intel/cl_intel_subgroups.html"),
       .rule = "An index past the largest sub-group size names a work-item of the other source.",
       .uses = {"cl_intel_subgroups", "cl_intel_subgroups_char", "cl_intel_subgroups_short", "intel_sub_group_shuffle",
                "intel_sub_group_shuffle_xor", "intel_sub_group_shuffle_down", "intel_sub_group_shuffle_up"},
       .needs = {with_extension("cl_intel_subgroups")},
       .builds_on = {"simulation.sub-group-ids"}},
      two_source_shuffles()) {
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

}  // namespace clq
