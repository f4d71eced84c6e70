// Calls collective functions for many types, and compares each work-item's result with the host's. The host follows
// the device's own account of who is in which team.
#pragma once

#include <map>
#include <numeric>
#include <optional>
#include <random>

#include "cases.hpp"
#include "stable_hash.hpp"
#include "teams.hpp"

namespace clq {

inline constexpr size_t team_group_items = 40;  // No multiple of the larger sub-group sizes.
inline constexpr size_t team_groups = 2;
inline constexpr size_t team_items = team_groups * team_group_items;
inline constexpr size_t team_array_bytes = 8 * team_items;

// What one work-item can know when it makes a call.
struct TeamView {
  const LaneType& type;
  const std::map<int, Exact>& x;  // By member, for those that make the call.
  int member, members, most_members;
  int teams;  // In the work-group.

  std::optional<Exact> x_of(int other) const { return x.contains(other) ? std::optional(x.at(other)) : std::nullopt; }
};

// Gives nothing where the specification leaves the result open.
using TeamModel = std::function<std::optional<Exact>(const TeamView&)>;

// Sums of summands and products of factors are exact, in any order.
enum class TeamOperands { any, summands, factors, dense_bits, sparse_bits, mostly_true, mostly_false };

enum class Callers { all, those_in_a_branch };

struct TeamCall {
  std::string name;
  std::string code;  // Over x and the names of team_sweep.cl. @ is the type.
  TeamModel model;
  TeamOperands operands = TeamOperands::any;
  Callers callers = Callers::all;
  Need need = [](const Gpu&) {};
  const LaneType* type = &int_type;
};

inline const LaneTypes team_types{&int_type,  &uint_type, &long_type,  &ulong_type, &float_type, &double_type,
                                  &half_type, &char_type, &uchar_type, &short_type, &ushort_type};

// Compiling is the cost. A default run takes the first type and one other, which the function's name picks.
inline void add_team_cases(Cases<TeamCall>& cases, TeamCall call, const LaneTypes& types = {&int_type}) {
  const size_t pick = types.size() > 1 ? 1 + stable_hash(call.name) % (types.size() - 1) : 0;
  for (size_t i = 0; i < types.size(); ++i) {
    call.type = types[i];
    cases.push_back({.id = call.name + ";" + types[i]->name, .param = call, .thorough_only = i != 0 && i != pick});
  }
}

// A call on an int, under the name of its outermost function.
inline Case<TeamCall> team_case(const std::string& code, const TeamModel& model,
                                TeamOperands operands = TeamOperands::any) {
  const std::string name = code.substr(0, code.find('('));
  return {name, {name, code, model, operands}};
}

inline Exact team_operand(const LaneType& type, TeamOperands kind, size_t item, std::mt19937_64& random) {
  const Exact largest = type.is_real() ? std::ldexp(Exact(1), type.precision) : type.highest;
  const auto up_to = [&](Exact limit) {
    const Exact magnitude = std::fmod(Exact(random()), std::floor(limit) + 1);
    return type.is_signed() && random() % 2 == 0 ? 0 - magnitude : magnitude;
  };
  const cl_ulong one_bit = cl_ulong{1} << random() % (8 * type.bytes);
  const Exact truth = Exact(2 << item % 5);  // Two of them need have no bit in common.
  switch (kind) {
    case TeamOperands::summands:
      return up_to(largest / team_group_items);
    case TeamOperands::factors:
      if (item % 8 == 2) return 2;
      return type.is_signed() && item % 5 == 0 ? -1 : 1;
    case TeamOperands::dense_bits:
      return nearest_in(type, Exact(~one_bit));
    case TeamOperands::sparse_bits:
      return nearest_in(type, Exact(one_bit));
    case TeamOperands::mostly_true:
      return item == 3 || item == 21 ? 0 : truth;
    case TeamOperands::mostly_false:
      return item == 3 || item == 5 || item == 21 ? truth : 0;
    default:
      return up_to(largest);
  }
}

inline void skip_unless_callable(const Gpu& gpu, const TeamCall& call) {
  call.need(gpu);
  skip_unless_host_can_judge(*call.type);
  if (call.type == &half_type) with_extension("cl_khr_fp16")(gpu);
  if (call.type == &double_type) with_doubles(gpu);
  skip_unless(call.type->is_real() || call.type->bytes < 8 || has_long_integers(gpu),
              "the device does not claim 64-bit integers");
}

// As the kernel's int4.
struct TeamPlace {
  cl_int team, member, most_members, in_branch;
};

inline void expect_members_numbered(const std::vector<TeamPlace>& places) {
  std::map<int, std::vector<cl_int>> ids;
  for (const TeamPlace& place : places) ids[place.team].push_back(place.member);
  for (auto& [team, observed] : ids) {
    std::vector<cl_int> from_zero(observed.size());
    std::iota(from_zero.begin(), from_zero.end(), 0);
    std::ranges::sort(observed);
    expect_values(text("the sorted local ids of team ", team), observed, from_zero);
  }
}

// `arrays` holds the operands and then the results.
inline void expect_team_results(const TeamCall& call, const std::vector<TeamPlace>& places, const char* arrays) {
  expect_members_numbered(places);
  const LaneType& type = *call.type;
  const auto takes_part = [&](const TeamPlace& place) { return call.callers == Callers::all || place.in_branch; };
  std::map<int, std::map<int, Exact>> operands;
  std::map<int, int> sizes;
  for (size_t i = 0; i < places.size(); ++i) {
    ++sizes[places[i].team];
    if (takes_part(places[i])) operands[places[i].team][places[i].member] = type.load(arrays + i * type.bytes);
  }
  for (size_t i = 0; i < places.size(); ++i) {
    const TeamPlace& place = places[i];
    if (!takes_part(place)) continue;
    const int teams = int(sizes.size() / team_groups);
    const auto expected =
        call.model({type, operands[place.team], place.member, sizes[place.team], place.most_members, teams});
    const Exact observed = type.load(arrays + team_array_bytes + i * type.bytes);
    if (!expected || observed == *expected) continue;
    std::string given;
    for (const auto& [member, x] : operands[place.team]) given += text(" ", member, ":", type.show(x));
    expect(false,
           text(call.code, " in member ", place.member, " of ", sizes[place.team], " to be ", type.show(*expected)),
           text(type.show(observed), ", where x by member is", given));
  }
}

inline std::string team_source(const Cases<TeamCall>& calls) {
  std::string source = kernel_file("simulation/team_sweep.cl");
  for (size_t n = 0; n < calls.size(); ++n) {
    const TeamCall& call = calls[n].param;
    std::string code;
    for (const char letter : call.code) code += letter == '@' ? call.type->name : std::string(1, letter);
    const char* takes_part = call.callers == Callers::all ? "1" : "in_branch";
    source += text("  CALL(", n, ", ", call.type->name, ", ", takes_part, ", ", code, ")\n");
  }
  return source + "}\n";
}

inline std::vector<char> team_data(const Cases<TeamCall>& calls) {
  std::vector<char> data(2 * team_array_bytes * calls.size(), 0x5a);
  for (size_t n = 0; n < calls.size(); ++n) {
    const TeamCall& call = calls[n].param;
    std::mt19937_64 random;
    for (size_t i = 0; i < team_items; ++i) {
      call.type->store(team_operand(*call.type, call.operands, i, random),
                       &data[2 * n * team_array_bytes + i * call.type->bytes]);
    }
  }
  return data;
}

// Makes all the calls in one kernel, and gives a check of the results of call n.
inline std::function<void(size_t)> run_teams(const Gpu& gpu, TeamSpan span, const Cases<TeamCall>& calls) {
  const cl::Kernel kernel =
      gpu.kernel(team_source(calls), modern_c_option(gpu) + (span == TeamSpan::sub_group ? " -DSUB_GROUPS" : ""));
  const size_t group = std::min(team_group_items, gpu.group_limit(kernel));
  std::vector<TeamPlace> places(team_groups * group);
  for (size_t i = 0; i < places.size(); ++i) places[i].in_branch = i % 3 != 1 && i % 16 != 0;
  const cl::Buffer buffer = gpu.buffer(team_data(calls));
  places = gpu.run(kernel, places, places.size(), group, buffer);
  const std::vector<char> data = gpu.read<char>(buffer);
  cannot_be_recorded("its expected values follow from the device's sub-groups");
  return [=](size_t n) { expect_team_results(calls[n].param, places, &data[2 * n * team_array_bytes]); };
}

inline void sweep_teams(const Gpu& gpu, TeamSpan span, const Cases<TeamCall>& chosen) {
  Cases<TeamCall> calls;
  for (const Case<TeamCall>& one : chosen) {
    try {
      skip_unless_callable(gpu, one.param);
      calls.push_back(one);
    } catch (const Skip& skip) {
      run_case(one.id, [&] { skip_unless(false, skip.reason); });
    }
  }
  if (calls.empty()) return;
  const auto expect_right = run_teams(gpu, span, calls);
  for (size_t n = 0; n < calls.size(); ++n) run_case(calls[n].id, [&] { expect_right(n); });
}

// For a workaround, whose calls are not the probe's cases.
inline void expect_substitutes(const Gpu& gpu, TeamSpan span, const Cases<TeamCall>& calls) {
  const auto expect_right = run_teams(gpu, span, calls);
  for (size_t n = 0; n < calls.size(); ++n) expect_right(n);
}

}  // namespace clq
