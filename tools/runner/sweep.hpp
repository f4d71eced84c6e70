// Runs the chosen probes on the chosen devices, side by side.
#pragma once

#include <functional>

#include "column.hpp"
#include "interruption.hpp"
#include "reference_run.hpp"

namespace clq {

struct Plan {
  std::vector<ChosenProbe> probes;  // In running order.
  std::vector<Target> targets;
  Method method;
  size_t jobs = 1;
  std::vector<Result> settled;  // Cells of an earlier run that need not be run again.
};

struct Harvest {
  std::vector<Result> results;  // `used_process_probe` may have several on a device.
  std::vector<Figure> figures;
  std::string reference;
  std::set<DeviceId> unusable;  // Failed their set-up, or died on the way.
  std::optional<Interrupted> interruption;
};

// `on_result` is called for each new result, on one thread at a time.
Harvest sweep(const Plan& plan, const Supervision& supervision, const std::function<void(const Result&)>& on_result);

}  // namespace clq
