#include "knowledge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "case_results.hpp"
#include "decide.h"
#include "errors.hpp"
#include "identity_record.hpp"
#include "text.hpp"

namespace clq {
namespace {

static_assert(static_cast<int>(Verdict::affected) == CLQUIRKS_AFFECTED);
static_assert(static_cast<int>(Match::between_releases) == CLQUIRKS_BASIS_BETWEEN_RELEASES);
static_assert(static_cast<int>(Match::none) == CLQUIRKS_BASIS_NONE);

#define QUERY_NAME(name, type) "CL_DEVICE_" #name,
constexpr std::array figure_queries{CLQUIRKS_EACH_FIGURE(QUERY_NAME)};

clquirks_figures figures_of(const Device& device) {
  clquirks_figures figures{};
  for (size_t i = 0; i < figure_queries.size(); ++i) {
    auto values = info_of<std::vector<std::uint64_t>>(device, figure_queries[i]).value_or(std::vector<std::uint64_t>());
    if (const auto number = info_of<std::uint64_t>(device, figure_queries[i])) values.push_back(*number);
    if (const auto truth = info_of<bool>(device, figure_queries[i])) values.push_back(*truth);
    figures.known[i] = static_cast<char>(!values.empty());
    if (!values.empty()) figures.value[i] = *std::max_element(values.begin(), values.end());
  }
  return figures;
}

// A flaky probe has met its fault, whichever run was recorded.
clquirks_cell cell_of(const Result* result) {
  if (!result) return CLQUIRKS_CELL_NOT_RUN;
  if (is_finding(result->status) && result->workaround == WorkaroundResult::fails)
    return CLQUIRKS_CELL_WORKAROUND_FAILS;
  if (is_finding(result->status) || (result->flaky && result->status == Status::pass)) return CLQUIRKS_CELL_FINDING;
  return result->status == Status::pass ? CLQUIRKS_CELL_PASS : CLQUIRKS_CELL_NO_VERDICT;
}

// A merged matrix may hold several runs of one probe on one device.
bool tells_more(const Result* a, const Result* b) {
  constexpr std::array least_first{CLQUIRKS_CELL_NOT_RUN, CLQUIRKS_CELL_NO_VERDICT, CLQUIRKS_CELL_PASS,
                                   CLQUIRKS_CELL_FINDING, CLQUIRKS_CELL_WORKAROUND_FAILS};
  const auto rank = [&](const Result* result) {
    return std::find(least_first.begin(), least_first.end(), cell_of(result));
  };
  return rank(a) > rank(b);
}

std::optional<Impact> impact_of(const Answer& answer) {
  std::optional<Impact> gravest;
  for (const Evidence& evidence : answer.evidence) {
    if (const auto impact = evidence.result->impact) gravest = std::min(gravest.value_or(*impact), *impact);
  }
  return gravest;
}

void check_macro_names(const std::vector<const Probe*>& probes) {
  std::map<std::string, const Probe*> named;
  for (const Probe* probe : probes) {
    if (const auto [other, fresh] = named.emplace(macro_name(probe->id), probe); !fresh) {
      throw InputError(one_line(fmt::format("the probes {} and {} would both be named {}", other->second->id.text,
                                            probe->id.text, other->first)));
    }
  }
}

}  // namespace

Knowledge::Knowledge(std::vector<Matrix> matrices, std::vector<Probe> catalogue)
    : matrices_(std::move(matrices)), catalogue_(std::move(catalogue)) {
  struct Place {
    const Probe* probe;
    size_t index = 0;
  };
  std::map<std::string_view, Place> places;
  for (const Probe& probe : catalogue_) places.try_emplace(probe.id.text, Place{&probe});
  for (const Matrix& matrix : matrices_) {
    for (const Probe& probe : matrix.probes) places.try_emplace(probe.id.text, Place{&probe});
  }
  for (auto& [id, place] : places) {
    place.index = probes_.size();
    probes_.push_back(place.probe);
  }
  check_macro_names(probes_);

  for (const Matrix& matrix : matrices_) {
    std::map<std::string_view, size_t> column_of;
    for (const Device& device : matrix.devices) {
      if (device.emulated) continue;
      column_of[device.id.text] = columns_.size();
      columns_.push_back({&device, std::vector<const Result*>(probes_.size())});
    }
    std::map<std::string_view, const Probe*> own_probes;
    for (const Probe& probe : matrix.probes) own_probes[probe.id.text] = &probe;
    for (const Result& result : matrix.results) {
      const auto column = column_of.find(result.device.text);
      if (column == column_of.end()) continue;
      if (result.status == Status::pass && is_partial(result, *own_probes.at(result.probe.text))) continue;
      const Result*& held = columns_[column->second].results[places.at(result.probe.text).index];
      if (tells_more(&result, held)) held = &result;
      if (result.workaround) columns_[column->second].probes[&result] = own_probes.at(result.probe.text);
    }
  }
  for (MeasuredColumn& column : columns_) {
    for (const Result* result : column.results) column.cells += static_cast<char>(cell_of(result));
  }
}

std::vector<Answer> Knowledge::answers_for(const Device& device, IfUnknown if_unknown) const {
  std::vector<const MeasuredColumn*> usable;
  std::vector<clquirks_column> records;
  for (const MeasuredColumn& column : columns_) {
    const bool same_settings = column.device->settings == device.settings;
    if (!same_settings && !column.device->settings.empty()) continue;
    usable.push_back(&column);
    records.push_back({identity_record(*column.device), column.cells.c_str()});
    // To a driver with settings the plain one is as another model, which a different instruction set brings about.
    if (!same_settings) clquirks_copy_all(records.back().identity.instruction_set, "(plain)");
  }
  const clquirks_identity identity = identity_record(device);
  const clquirks_figures figures = figures_of(device);

  std::vector<Answer> answers;
  for (size_t probe = 0; probe < probes_.size(); ++probe) {
    Answer& answer = answers.emplace_back(Answer{.probe = probes_[probe], .match = Match::emulated});
    answer.switch_on = if_unknown == IfUnknown::on;
    if (device.emulated) continue;
    const clquirks_case asked{&identity, records.data(), static_cast<int>(records.size()), static_cast<int>(probe),
                              if_unknown != IfUnknown::off};
    clquirks_reading reading{&figures};
    const clquirks_decision decision = clquirks_decide(&asked, answer.probe->id.text.c_str(), &reading);
    answer.verdict = static_cast<Verdict>(decision.answer);
    answer.match = static_cast<Match>(decision.basis);
    answer.inferred = clquirks_infers(&decision) != 0;
    answer.switch_on = clquirks_switches_on(&decision, if_unknown == IfUnknown::on) != 0;
    for (const int column : decision.columns) {
      if (column < 0) continue;
      const MeasuredColumn& measured = *usable[column];
      const Result* result = measured.results[probe];
      answer.evidence.push_back({measured.device, result, result->workaround ? measured.probes.at(result) : nullptr});
    }
    if (answer.verdict == Verdict::affected) answer.impact = impact_of(answer);
    for (size_t i = 0; answer.match == Match::figures && i < figure_queries.size(); ++i) {
      if (reading.used[i]) answer.figures[figure_queries[i]] = figures.value[i];
    }
  }
  return answers;
}

std::string macro_name(const ProbeId& probe) {
  // The header's own names never begin with a suite's, or with PROBE.
  const bool in_a_suite = probe.text.find('.') != std::string::npos && parse_enum<Suite>(split(probe.text, '.')[0]);
  std::string name = in_a_suite ? "CLQUIRKS_" : "CLQUIRKS_PROBE_";
  for (const unsigned char c : probe.text) name += std::isalnum(c) ? static_cast<char>(std::toupper(c)) : '_';
  return name;
}

}  // namespace clq
