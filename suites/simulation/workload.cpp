// The stored reference, pictures of a mismatch, and the device's pace.
#include "workload.hpp"

#include <chrono>
#include <iomanip>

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

void attach_pictures(const Grid& plane, const double* expected, const double* observed, double distance) {
  const MismatchPictures pictures = draw_mismatch(plane, expected, observed, distance);
  attach_picture("expected", pictures.width, pictures.height, pictures.expected);
  attach_picture("observed", pictures.width, pictures.height, pictures.observed);
  attach_picture("difference", pictures.width, pictures.height, pictures.difference);
}

std::string to_two_digits(double value) {
  std::ostringstream out;
  out << std::setprecision(2) << value;
  return out.str();
}

Samples reference_for(const std::string& name, const std::function<Samples()>& on_host) {
  if (reference_folder().empty()) {
    note("compared with the host's result, as there is no reference driver");
    return on_host();
  }
  Samples stored = stored_result(reference_folder(), name);
  note(stored.empty() ? "compared with the host's result, as the reference driver gave none that the host confirmed"
                      : "compared with the reference driver's result, which the host confirmed");
  return stored.empty() ? on_host() : stored;
}

}  // namespace

void expect_agreement(const std::string& what, const Grid& grid, const Samples& observed, const Samples& expected,
                      Leeway leeway) {
  // The reference is one conforming driver and the device another, and they may err in opposite directions.
  if (!making_reference()) leeway = {2 * leeway.distance, 2 * leeway.stray_share};
  const auto stray = first_stray(observed, expected, leeway);
  if (!stray) return;
  const size_t cell = *stray / grid.channels, plane = cell / grid.x / grid.y;
  const size_t start = plane * grid.x * grid.y * grid.channels;
  attach_pictures({grid.x, grid.y, 1, grid.channels}, &expected[start], &observed[start], leeway.distance);
  expect(false,
         text("value ", plane / grid.z + *stray % grid.channels, " of cell (", cell % grid.x, ", ",
              cell / grid.x % grid.y, ", ", plane % grid.z, ") in ", what, " to be ", expected[*stray],
              leeway.distance > 0 ? " within " + to_two_digits(leeway.distance) : ""),
         text(observed[*stray]));
}

Samples expect_reference(const std::string& what, const Grid& grid, const Samples& observed, Leeway leeway,
                         const std::function<Samples()>& on_host) {
  const std::string name = text(what, " of ", observed.size(), " values");
  Samples expected = making_reference() ? on_host() : reference_for(name, on_host);
  expect_agreement(what, grid, observed, expected, leeway);
  if (!making_reference()) return expected;
  store_result(reference_folder(), name, observed);
  return observed;
}

bool slow_device(const Gpu& gpu) {
  if (making_reference()) return false;
  const Unrecorded unrecorded;
  static const double rate = rounds_a_second(gpu);  // A process serves one device.
  if (rate < slow_rate)
    note("a reduced size, as the device ran " + to_two_digits(rate / 1e6) + " million rounds a second");
  return rate < slow_rate;
}

}  // namespace clq
