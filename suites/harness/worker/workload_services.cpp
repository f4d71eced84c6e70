// The services that workloads use: the stored reference, pictures of a mismatch, and the device's pace.
#include <chrono>

#include "gpu.hpp"
#include "job_record.hpp"
#include "mismatch_pictures.hpp"
#include "stored_results.hpp"

namespace clq {
namespace {

// Compiled drivers do billions of these rounds a second, and interpreters a few million at most. The line is far from
// both, so that a busy machine does not change a device's size from run to run.
constexpr double slow_rate = 20e6;

constexpr const char* busy_kernel = R"(
kernel void k(global uint* words, int rounds) {
  uint word = words[get_global_id(0)];
  for (int i = 0; i < rounds; ++i) word = (word ^ (word >> 7)) * 2654435761u + i;
  words[get_global_id(0)] = word;
})";

// The best of as many tries as fit in a second, unless one is fast.
double rounds_a_second(const Gpu& gpu) {
  constexpr cl_int items = 1024, rounds = 512;
  const cl::Kernel kernel = gpu.kernel(busy_kernel);
  const cl::Buffer words = gpu.buffer(std::vector<cl_uint>(items, 1));
  const auto seconds_for = [&](cl_int count) {
    const auto start = std::chrono::steady_clock::now();
    gpu.launch(kernel, items, cl::NullRange, words, count);
    gpu.queue.finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  seconds_for(1);
  double best = 0, spent = 0;
  for (int tries = 0; best < slow_rate && (tries < 2 || spent < 1); ++tries) {
    const double seconds = seconds_for(rounds);
    best = std::max(best, items * rounds / seconds);
    spent += seconds;
  }
  return best;
}

}  // namespace

bool making_reference() { return current_job().job.task == Task::reference; }

Samples reference_result(const std::string& name, const std::function<Samples()>& on_host) {
  if (making_reference()) return on_host();
  if (reference_folder().empty()) {
    note("compared with the host's result, as there is no reference driver");
    return on_host();
  }
  Samples stored = stored_result(reference_folder(), name);
  if (!stored.empty()) {
    note("compared with the reference driver's result, which the host confirmed");
    return stored;
  }
  note("compared with the host's result, as the reference driver gave none that the host confirmed");
  return on_host();
}

void offer_reference(const std::string& name, const Samples& result) {
  if (making_reference()) store_result(reference_folder(), name, result);
}

void attach_mismatch(int width, int height, int channels, const double* expected, const double* observed,
                     double distance) {
  const MismatchPictures pictures = draw_mismatch({width, height, 1, channels}, expected, observed, distance);
  attach_picture("expected", pictures.width, pictures.height, pictures.expected);
  attach_picture("observed", pictures.width, pictures.height, pictures.observed);
  attach_picture("difference", pictures.width, pictures.height, pictures.difference);
}

bool slow_device(const Gpu& gpu) {
  if (making_reference()) return false;
  static const double rate = rounds_a_second(gpu);  // A worker serves one device.
  if (rate < slow_rate)
    note(text("a reduced size, as the device ran ", long(rate / 1000), " thousand loop rounds a second"));
  return rate < slow_rate;
}

}  // namespace clq
