#include "sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "catalogue.hpp"
#include "clock.hpp"
#include "parallel.hpp"
#include "privacy.hpp"

namespace clq {
namespace {

// A GPU's driver makes contexts one at a time, and further threads only wait for each other.
constexpr size_t most_threads_on_a_gpu = 6;

class Sweep {
 public:
  Sweep(const Plan& plan, const Supervision& supervision, const std::function<void(const Result&)>& on_result)
      : plan_(plan), supervision_(supervision), on_result_(on_result), redactor_(supervision.scratch.path()) {
    for (const auto& entry : plan.probes) {
      if (owns_setup(entry)) {
        setup_.push_back(entry);
      } else {
        (entry.exclusive ? exclusive_ : ordinary_).push_back(entry);
      }
    }
    for (const auto& result : plan.settled) {
      if (result.sequence.empty()) {
        settled_[{result.device, result.probe}] = result;
      } else {
        harvest_.results.push_back(result);
      }
    }
  }

  Harvest run() {
    try {
      run_phases();
    } catch (const Interrupted& interruption) {
      harvest_.interruption = interruption;
    }
    for (const auto& lane : lanes_) {
      if (lane.column.obstacle()) harvest_.unusable.insert(lane.column.target().device.id);
    }
    for (auto& result : harvest_.results) suggest_another_device(result);
    return std::move(harvest_);
  }

 private:
  struct Lane {
    Column column;
    size_t begun = 0;  // Of the ordinary probes.
    size_t threads = 0;

    Lane(const Target& target, const Sweep& sweep, const std::shared_future<Reference>& reference)
        : column(target, sweep.setup_, sweep.hire(), sweep.plan_.method, reference) {}
  };

  Hire hire() const {
    return [this](const Driver& driver, const std::string& caches) {
      return std::make_unique<Worker>(driver, supervision_, caches);
    };
  }

  void run_phases() {
    // The workloads come late in the order, so their reference is computed beside the probes before them.
    const std::shared_future reference =
        std::async(plan_.jobs > 1 ? std::launch::async : std::launch::deferred, [this] { return make_reference(); });
    for (const auto& target : plan_.targets) lanes_.emplace_back(target, *this, reference);

    for_each_index(lanes_.size(), plan_.jobs, [&](size_t i) { fill_in_turn(lanes_[i].column, setup_); });
    for_each_index(plan_.jobs, plan_.jobs, [&](size_t) { take_ordinary_probes(); });
    harvest_.reference = reference.get().description;
    // One at a time over all columns: CPU drivers share the cores, and two drivers may share a GPU.
    for (auto& lane : lanes_) fill_in_turn(lane.column, exclusive_);
  }

  Reference make_reference() const {
    const auto start = Clock::now();
    Reference reference =
        compute_reference(plan_.probes, plan_.targets, {supervision_.scratch, supervision_.timeout}, plan_.jobs);
    if (supervision_.time_spent) supervision_.time_spent->on_reference = seconds_since(start);
    return reference;
  }

  void fill_in_turn(Column& column, const std::vector<ChosenProbe>& entries) {
    SharedWorker shared;
    for (const auto& entry : entries) fill(column, entry, shared);
  }

  // A thread stays with a column, and so keeps its worker, until that column has no probe left to begin.
  void take_ordinary_probes() {
    while (Lane* lane = join_quietest_lane()) {
      SharedWorker shared;
      while (const ChosenProbe* entry = begin_next(*lane)) fill(lane->column, *entry, shared);
    }
  }

  Lane* join_quietest_lane() {
    const std::scoped_lock lock(mutex_);
    Lane* quietest = nullptr;
    for (auto& lane : lanes_) {
      if (lane.threads == most_threads_on_a_gpu && !is_cpu(lane.column.target().device)) continue;
      if (lane.begun < ordinary_.size() && (!quietest || lane.threads < quietest->threads)) quietest = &lane;
    }
    if (quietest) ++quietest->threads;
    return quietest;
  }

  const ChosenProbe* begin_next(Lane& lane) {
    const std::scoped_lock lock(mutex_);
    return lane.begun < ordinary_.size() ? &ordinary_[lane.begun++] : nullptr;
  }

  void fill(Column& column, const ChosenProbe& entry, SharedWorker& shared) {
    const std::pair cell{column.target().device.id, entry.probe.id};
    if (entry.role == Role::measurement) {
      shared = {};
      for (const auto& figure : column.measure(entry)) harvest_.figures.push_back(figure);
      return record(column.take_device_findings());
    }
    if (const Result* earlier = kept_from_earlier_run(cell, entry)) {
      column.remember(entry, *earlier);
      const std::scoped_lock lock(mutex_);
      return harvest_.results.push_back(*earlier);
    }
    const Result result = column.examine(entry, shared);
    column.remember(entry, result);
    record(column.take_device_findings());
    record({result});
  }

  // Whatever kept a device from being used is tried again: it may have come back.
  const Result* kept_from_earlier_run(const std::pair<DeviceId, ProbeId>& cell, const ChosenProbe& entry) const {
    if (!settled_.contains(cell)) return nullptr;
    const Result& earlier = settled_.at(cell);
    const bool blocked_others = owns_setup(entry) && is_finding(earlier.status) && !earlier.flaky;
    return earlier.status == Status::blocked || blocked_others ? nullptr : &earlier;
  }

  void record(std::vector<Result> results) {
    for (Result& result : results) {
      redactor_.clean(result);
      result.seconds = std::round(result.seconds * 1000) / 1000;
      const std::scoped_lock lock(mutex_);
      harvest_.results.push_back(result);
      on_result_(result);
    }
  }

  void suggest_another_device(Result& result) const {
    const bool owner = std::any_of(setup_.begin(), setup_.end(), [&](auto& e) { return e.probe.id == result.probe; });
    if (!owner || !is_finding(result.status) || !harvest_.unusable.contains(result.device)) return;
    const auto& targets = plan_.targets;
    const size_t at =
        std::find_if(targets.begin(), targets.end(), [&](auto& t) { return t.device.id == result.device; }) -
        targets.begin();
    std::string advice = "no other device of this run is usable";
    for (size_t step = targets.size() - 1; step > 0; --step) {
      const Device& other = targets[(at + step) % targets.size()].device;
      if (!harvest_.unusable.contains(other.id)) advice = fmt::format("try {} ({})", other.name, other.id.text);
    }
    result.detail =
        fmt::format("{} is listed but cannot be used; {}: {}", targets[at].device.name, advice, result.detail);
  }

  const Plan& plan_;
  Supervision supervision_;
  const std::function<void(const Result&)>& on_result_;
  Redactor redactor_;
  std::vector<ChosenProbe> setup_, ordinary_, exclusive_;
  std::map<std::pair<DeviceId, ProbeId>, Result> settled_;
  std::deque<Lane> lanes_;
  std::mutex mutex_;
  Harvest harvest_;
};

}  // namespace

Harvest sweep(const Plan& plan, const Supervision& supervision, const std::function<void(const Result&)>& on_result) {
  return Sweep(plan, supervision, on_result).run();
}

}  // namespace clq
