// The figures of a device's speed. docs/simulation.md gives the method.
#include <chrono>

#include "forms.hpp"

namespace clq {
namespace {

struct LocalSize {
  size_t x = 0, y = 0;  // Zero for a null local size.
};

// How much is tried, and for how long.
struct SpeedPlan {
  int side;
  std::vector<int> lanes;
  std::vector<LocalSize> local_sizes;
  int rounds;
  double sample_seconds;
};

SpeedPlan plan_for(const Gpu& gpu) {
  constexpr int smallest_side = 64;
  const bool cpu = (gpu.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
  // A driver that vectorises across work-items prefers narrow vectors, and is slow on wide ones.
  const int lanes = gpu.info<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT) >= 8 ? 16 : 4;
  if (slow_device(gpu)) {
    return {.side = smallest_side, .lanes = {4}, .local_sizes = {{}, {16, 4}}, .rounds = 3, .sample_seconds = 0};
  }
  SpeedPlan plan{.side = cpu ? 2048 : 4096,
                 .lanes = {lanes},
                 .local_sizes = {{}, {64, 4}, {128, 1}},
                 .rounds = 5,
                 .sample_seconds = 0.008};
  if (large_sizes()) {
    plan = {.side = 2 * plan.side,
            .lanes = {lanes, lanes == 4 ? 16 : 4},
            .local_sizes = {{}, {32, 8}, {64, 4}, {128, 1}, {256, 1}, {256, 4}, {256, 16}},
            .rounds = 11,
            .sample_seconds = 0.04};
  }
  const cl_ulong room =
      std::min(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), gpu.info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE) / 8);
  while (plan.side > smallest_side && 2 * sizeof(float) * plan.side * plan.side > room) plan.side /= 2;
  return plan;
}

double seconds_taken(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// One kernel at one local size.
struct Contender {
  std::string description;
  cl::Kernel kernel;
  cl::NDRange global, local;
  int launches = 1;  // In one sample.
  Samples seconds;   // For one launch, in each round.

  double median() const {
    Samples sorted = seconds;
    std::ranges::sort(sorted);
    return sorted[sorted.size() / 2];
  }
};

class Racetrack {
 public:
  Racetrack(const Gpu& gpu, const SpeedPlan& plan)
      : gpu_(gpu),
        plan_(plan),
        system_(five_point_gray_scott({plan.side, plan.side})),
        stencil_(gpu.buffer(system_.stencil)),
        parameters_(gpu.buffer(system_.parameters)) {
    // Every launch reads this same noise, so no run of steps can wander into denormals, which some CPUs are slow at.
    std::vector<float> noise(2 * size_t(system_.grid.cells()));
    for (size_t i = 0; i < noise.size(); ++i) noise[i] = 0.25F + float(cl_uint(i) * 2654435761U >> 24) / 1024;
    for (cl::Buffer* buffer : {&now_, &next_}) {
      *buffer = cl::Buffer(gpu.context, CL_MEM_READ_WRITE, noise.size() * sizeof(float));
      gpu.queue.enqueueWriteBuffer(*buffer, CL_TRUE, 0, noise.size() * sizeof(float), noise.data());
    }
  }

  // A kernel with a name that was never used before keeps every cache from answering.
  cl::Program build_anew(int lanes) const {
    const auto unique = std::chrono::system_clock::now().time_since_epoch().count();
    const std::string source = kernel_file("simulation/forms/tuned.cl") + kernel_file("simulation/forms/copies.cl") +
                               text("kernel void unique_", unique, "(global int* o) { *o = 1; }");
    return step_program(gpu_, system_, source, lanes);
  }

  // The kernel at each local size of the plan that it can have, the null one first.
  std::vector<Contender> contenders(const cl::Program& program, const std::string& name, int lanes,
                                    int fields = 1) const {
    const cl::Kernel kernel(program, name.c_str());
    const size_t columns = plan_.side / lanes;
    const size_t rows = size_t(plan_.side) * fields;
    const auto item_limits = gpu_.device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>();
    std::vector<Contender> all;
    for (const auto [x, y] : plan_.local_sizes) {
      if (x > columns || x * y > gpu_.group_limit(kernel) || y > item_limits[1]) continue;
      all.push_back({text("float", lanes, " with ", x == 0 ? "a null local size" : text("groups of ", x, "x", y)),
                     kernel,
                     {columns, rows},
                     x == 0 ? cl::NullRange : cl::NDRange(x, y)});
    }
    return all;
  }

  double seconds_a_launch(const Contender& contender) const {
    const double seconds = seconds_taken([&] {
      for (int i = 0; i < contender.launches; ++i) {
        gpu_.launch(contender.kernel, contender.global, contender.local, now_, next_, stencil_, parameters_);
      }
      gpu_.queue.finish();
    });
    return seconds / contender.launches;
  }

  // The contenders take turns, so that a change in the machine's load or clock falls on all alike.
  void race(const std::vector<Contender*>& field) const {
    constexpr double most_launches = 200;
    for (Contender* contender : field) {
      seconds_a_launch(*contender);  // The first may compile.
      contender->launches = int(std::clamp(plan_.sample_seconds / seconds_a_launch(*contender), 1.0, most_launches));
    }
    for (int round = 0; round < plan_.rounds; ++round) {
      for (Contender* contender : field) contender->seconds.push_back(seconds_a_launch(*contender));
    }
  }

 private:
  const Gpu& gpu_;
  const SpeedPlan& plan_;
  Lattice<> system_;
  cl::Buffer stencil_, parameters_, now_, next_;
};

const Contender& fastest_of(const std::vector<Contender>& contenders) {
  return *std::ranges::min_element(contenders, {}, &Contender::median);
}

// `work` for each second that a launch took.
Samples rates_of(const Contender& contender, double work) {
  Samples rates;
  for (const double seconds : contender.seconds) rates.push_back(work / seconds);
  return rates;
}

// The one's speed as a percentage of the other's, round by round.
Samples relative_speeds(const Contender& one, const Contender& other) {
  Samples percentages;
  for (size_t round = 0; round < one.seconds.size(); ++round) {
    percentages.push_back(100 * other.seconds[round] / one.seconds[round]);
  }
  return percentages;
}

}  // namespace

// One user's builds took five times as long as another's. Ready's users saw a null local size gain 25% on one machine
// and lose 33% on another, with speeds that swung fourfold between short samples.
PROBE({.id = "simulation.speed",
       .summary = "Records the cold build time and the speed of the tuned Gray-Scott step",
       .builds_on = {"simulation.gray-scott-tuned"},
       .exclusive = true,
       .role = Role::measurement}) {
  TRIGGER {
    const SpeedPlan plan = plan_for(gpu);
    const Racetrack track(gpu, plan);

    // Several drivers leave code generation until the first launch.
    cl::Program program;
    Samples builds(3);
    for (double& seconds : builds) {
      seconds = seconds_taken([&] {
        program = track.build_anew(plan.lanes[0]);
        track.seconds_a_launch(track.contenders(program, "k", plan.lanes[0])[0]);
      });
    }
    record_figure("cold build", "s", builds, "the Gray-Scott step, from its source to the end of its first launch");

    std::vector<Contender> steps, copies;
    for (const int lanes : plan.lanes) {
      if (lanes != plan.lanes[0]) program = track.build_anew(lanes);
      std::ranges::move(track.contenders(program, "k", lanes), std::back_inserter(steps));
      std::ranges::move(track.contenders(program, "copy_fields", lanes), std::back_inserter(copies));
      std::ranges::move(track.contenders(program, "copy_flat", lanes, 2), std::back_inserter(copies));
    }
    std::vector<Contender*> field;
    for (auto* kind : {&steps, &copies}) {
      for (Contender& contender : *kind) field.push_back(&contender);
    }
    track.race(field);

    const Contender& step = fastest_of(steps);
    const Contender& copy = fastest_of(copies);
    const Contender& unchosen = steps.front();
    const double cells = double(plan.side) * plan.side;
    const double bytes_moved = 4 * sizeof(float) * cells;
    const std::string size = text(plan.side, "x", plan.side, ", ");
    record_figure("Gray-Scott step", "million cell-generations/s", rates_of(step, cells / 1e6),
                  size + step.description);
    record_figure("copy bandwidth", "GB/s", rates_of(copy, bytes_moved / 1e9),
                  text(size, copy.description, ", the best of ", copies.size(), " copies"));
    record_figure("share of copy bandwidth", "%", relative_speeds(step, copy),
                  size + "the best step against the best copy");
    record_figure("null local size", "%", relative_speeds(unchosen, step),
                  size + unchosen.description + " against " + step.description);
  }
}

}  // namespace clq
