#include "triage.hpp"

#include <algorithm>

#include "clock.hpp"
#include "edits.hpp"
#include "files.hpp"
#include "interruption.hpp"
#include "known_findings.hpp"
#include "launch_file.hpp"
#include "printer.hpp"

namespace clq {
namespace {

constexpr size_t tries_alone = 3;
constexpr double patience_alone = 3;

// Of the time for a reduction, what a fault gets that a probe already shows.
constexpr double share_of_known = 0.1;

struct OutOfTime {};

bool is_of_manner(const Result& recorded, TestResult result) {
  if (recorded.status == Status::timeout) return result == TestResult::timed_out;
  if (recorded.status == Status::crash) return result == TestResult::crashed;
  return result == (recorded.impact == Impact::refusal ? TestResult::refused : TestResult::wrong);
}

bool calls(const gen::Kernel& kernel, const std::string& built_in) {
  return has_node(kernel.body, [&](const gen::Node& node) { return gen::built_in_of(node) == built_in; });
}

class Triage {
 public:
  Triage(FuzzFinding finding, const Target& target, const TriageMeans& means)
      : finding_(std::move(finding)), target_(target), bench_(target, means.supervision), means_(means) {}

  Triaged run() {
    // A second look at a known hang would cost much, and at a known crash it would tell nothing.
    const bool looks_early = !finding_.seen.signature.empty() || finding_.seen.result == TestResult::timed_out;
    const Observation first = finding_.seen;
    if (looks_early && is_repeat()) return Triaged::repeat;
    if (!confirm()) {
      if (finding_.seen.result == TestResult::timed_out) return Triaged::slow;
      finding_.seen.detail += ", and not in a process of its own";
      finding_.seen.result = TestResult::unrepeatable;
      finding_.seen.signature.clear();
      return enter();
    }
    if (!(looks_early && finding_.seen.is_like(first)) && is_repeat()) return Triaged::repeat;
    const bool is_known = blame_known_built_in();
    if (enter() == Triaged::repeat) return Triaged::repeat;
    if (finding_.seen.result == TestResult::timed_out && !may_hang(target_.device, means_)) return Triaged::fresh;
    means_.on_reducing(finding_);
    try {
      reduce(means_.reduction_seconds * (is_known ? share_of_known : 1));
      describe();
    } catch (const Interrupted&) {
      enter();
      throw;
    }
    return enter();
  }

 private:
  Triaged enter() {
    finding_.traits = traits_of(finding_.kernel);
    return means_.ledger.enter(finding_) ? Triaged::fresh : Triaged::repeat;
  }

  // A slow compiler on a busy machine is not to pass for a hang.
  bool confirm() {
    const bool has_hung = finding_.seen.result == TestResult::timed_out;
    Supervision patient = means_.supervision;
    if (patient.timeout) *patient.timeout *= patience_alone;
    DeviceBench bench(target_, patient);
    const size_t tries = has_hung ? 1 : tries_alone;
    for (size_t i = 0; i < tries; ++i) {
      const Observation alone = bench.run_alone(finding_.launch());
      if (!alone.is_fault()) continue;
      finding_.seen = alone;
      return true;
    }
    return false;
  }

  // Whether the kernel passes without those nodes. If it fails as before, it goes on without them.
  bool is_due_to(const std::function<bool(const gen::Node&)>& is_suspect) {
    if (!has_node(finding_.kernel.body, is_suspect)) return false;
    const gen::Kernel rest = without(finding_.kernel, is_suspect);
    const auto launch = launch_of(rest);
    if (!launch || (finding_.seen.result == TestResult::timed_out && !may_hang(target_.device, means_))) return false;
    const Observation seen = bench_.run(*launch);
    if (seen.is_like(finding_.seen)) {
      finding_.kernel = rest;
      finding_.seen = seen;
    }
    return seen.result == TestResult::right;
  }

  bool is_repeat() {
    const auto earlier = earlier_finding();
    if (earlier) means_.ledger.add_seed(*earlier, finding_.seeds.front());
    return earlier.has_value();
  }

  std::optional<FuzzFinding> earlier_finding() {
    std::vector<FuzzFinding> alike = means_.ledger.findings();
    std::erase_if(alike, [&](const FuzzFinding& one) {
      return one.device != finding_.device || !one.seen.is_like(finding_.seen);
    });
    if (!alike.empty() && !finding_.seen.signature.empty()) return alike.front();
    std::erase_if(alike, [](const FuzzFinding& one) { return one.reduced == Reduced::not_yet; });
    for (const FuzzFinding& earlier : alike) {
      const TraitWords& suspects = earlier.traits.built_ins;
      if (!earlier.traits.is_within(traits_of(finding_.kernel))) continue;
      if (is_due_to([&](const gen::Node& node) { return suspects.contains(family_of(node)); })) return earlier;
    }
    const auto spins = [](const gen::Node& node) { return node.op == gen::Op::spin; };
    if (!alike.empty() && is_due_to(spins))
      std::erase_if(alike, [](const FuzzFinding& one) { return !gen::is_risky(one.kernel); });
    // A barrier or a loop cannot be taken out to see. So of the kernels that have such a finding's traits, ever fewer
    // are reduced: the 2nd, the 4th, the 8th.
    const Traits traits = traits_of(finding_.kernel);
    std::erase_if(
        alike, [&](const FuzzFinding& one) { return !one.traits.built_ins.empty() || !one.traits.is_within(traits); });
    const auto likeliest = std::ranges::max_element(alike, {}, [](const FuzzFinding& one) { return one.seeds.size(); });
    if (likeliest == alike.end() || std::has_single_bit(likeliest->seeds.size() + 1)) return std::nullopt;
    return *likeliest;
  }

  std::vector<KnownFinding> touched() const {
    auto findings =
        touched_findings(means_.knowledge.answers_for(target_.device), Vocabulary(finding_.launch().source));
    std::erase_if(findings, [&](const KnownFinding& one) { return !is_of_manner(*one.result, finding_.seen.result); });
    return findings;
  }

  bool blame_known_built_in() {
    return std::ranges::any_of(touched(), [&](const KnownFinding& known) {
      return is_due_to(
          [&](const gen::Node& node) { return std::ranges::count(known.words, gen::built_in_of(node)) > 0; });
    });
  }

  void reduce(double seconds) {
    if (seconds <= 0) return;
    const auto start = Clock::now();
    // Each candidate that still hangs costs all of its time, so it gets little. The result is confirmed with the whole.
    constexpr double time_for_a_hang = 2.5;
    Supervision hasty = means_.supervision;
    if (finding_.seen.result == TestResult::timed_out)
      hasty.timeout = std::min(time_for_a_hang, hasty.timeout.value_or(time_for_a_hang));
    DeviceBench bench(target_, hasty);
    const gen::Kernel whole = finding_.kernel;
    const Observation at_first = finding_.seen;
    finding_.reduced = Reduced::unfinished;
    try {
      shrink(finding_.kernel, at_first.wrong, [&](const Launch& candidate) {
        finding_.reduction_seconds = seconds_since(start);
        if (finding_.reduction_seconds > seconds) throw OutOfTime{};
        const Observation seen = bench.run(candidate);
        if (seen.is_like(at_first)) finding_.seen = seen;
        return gen::Symptoms{seen.is_like(at_first), seen.wrong};
      });
      finding_.reduced = Reduced::fully;
    } catch (const OutOfTime&) {
      finding_.reduced = Reduced::unfinished;
    }
    if (confirm() && finding_.seen.is_like(at_first)) return;
    finding_.kernel = whole;
    finding_.seen = at_first;
    finding_.reduced = Reduced::not_yet;
  }

  void describe() {
    const Launch launch = finding_.launch();
    Launch changed = launch;
    const Remedy optimiser = usual_remedies(launch.options, target_.device).front();
    changed.options = optimiser.options;
    finding_.remedies = {{optimiser.change, bench_.run(changed).result}};

    const bool is_risky = gen::is_risky(finding_.kernel) || finding_.seen.result == TestResult::timed_out;
    for (const Target& other : means_.witnesses) {
      if (other.device.id == target_.device.id || (is_risky && !may_hang(other.device, means_))) continue;
      finding_.other_devices.push_back(
          {other.device.id.text, DeviceBench(other, means_.supervision).run(launch).result});
    }

    const Scratch& scratch = means_.supervision.scratch;
    const auto file = scratch.new_folder() / "finding.cl";
    replace_files({{file, launch_text(launch)}});
    const Inspection inspection = inspect(read_kernel(file, ""), {0}, means_.inspector, scratch).at(0);
    finding_.oclgrind = inspection.flaws.empty() ? inspection.gap : inspection.flaws.front().message;
    if (inspection.is_clean())
      finding_.oclgrind = "clean; result there: " + std::string(name_of(inspection.run.result));

    const auto findings = touched();
    if (finding_.seen.result == TestResult::crashed) {
      finding_.resembles = resembling_crashes(means_.knowledge, {}, finding_.seen.detail, finding_.seen.log);
    }
    for (const KnownFinding& known : findings) {
      const auto is_called = [&](const std::string& word) { return calls(finding_.kernel, word); };
      // `uses` cannot name an endless loop, and the probes of those are the risky ones.
      const bool has_all_words =
          !known.is_everyday && known.words.size() == known.probe->uses.size() && known.probe->risky == is_risky;
      const bool is_listed = std::ranges::count(finding_.resembles, known.probe->id) > 0;
      if (!is_listed && (has_all_words || std::ranges::any_of(known.words, is_called)))
        finding_.resembles.push_back(known.probe->id);
    }
  }

  FuzzFinding finding_;
  const Target& target_;
  DeviceBench bench_;
  const TriageMeans& means_;
};

}  // namespace

Triaged triage(FuzzFinding finding, const Target& target, const TriageMeans& means) {
  return Triage(std::move(finding), target, means).run();
}

}  // namespace clq
