// Where a work-item stands among the sub-groups.
#include "probe.hpp"
#include "team_sweep.hpp"

namespace clq {

static Cases<TeamCall> sub_group_sizes() {
  return {
      team_case("get_sub_group_size()", [](auto& v) { return v.members; }),
      team_case("get_max_sub_group_size() >= get_sub_group_size()", [](auto&) { return 1; }),
      team_case("get_num_sub_groups() * (get_sub_group_id() < get_num_sub_groups())", [](auto& v) { return v.teams; })};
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
  TRIGGER { sweep_teams(gpu, TeamSpan::sub_group, cases.chosen()); }
}

}  // namespace clq
