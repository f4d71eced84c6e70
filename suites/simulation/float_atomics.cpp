// The atomic functions for floating-point numbers.
#include "extensions.hpp"
#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {
namespace {

struct FloatAtomic {
  std::string function;
  cl_bitfield global_claim;  // That for local memory is 16 bits further up.
  Exact (*apply)(Exact cell, Exact operand);
  std::string choice;  // The built-in that picks as the function does.
};

Cases<FloatAtomic> float_sums() {
  return {{"add", {"atomic_fetch_add_explicit", 2, [](Exact cell, Exact operand) { return cell + operand; }}},
          {"sub", {"atomic_fetch_sub_explicit", 2, [](Exact cell, Exact operand) { return cell - operand; }}},
          {"exchange", {"atomic_exchange_explicit", 1, [](Exact, Exact operand) { return operand; }}}};
}

Cases<FloatAtomic> float_extremes() {
  return {
      {"min",
       {"atomic_fetch_min_explicit", 4, [](Exact cell, Exact operand) { return std::min(cell, operand); }, "fmin"}},
      {"max",
       {"atomic_fetch_max_explicit", 4, [](Exact cell, Exact operand) { return std::max(cell, operand); }, "fmax"}}};
}

struct FloatCell {
  const LaneType* type;
  cl_device_info claims;
  bool is_local;
};

Cases<FloatCell> float_cells() {
  constexpr cl_device_info single_claims = 0x4231, double_claims = 0x4232, half_claims = 0x4233;
  return {
      {"global;float", {&float_type, single_claims, false}},   {"local;float", {&float_type, single_claims, true}},
      {"global;double", {&double_type, double_claims, false}}, {"local;double", {&double_type, double_claims, true}},
      {"global;half", {&half_type, half_claims, false}},       {"local;half", {&half_type, half_claims, true}}};
}

// The extension, the functions, and the features that end so.
std::vector<std::string> float_atomic_names(const Cases<FloatAtomic>& atomics, const std::string& ending) {
  std::vector<std::string> names{"cl_ext_float_atomics"};
  for (const auto& one : atomics) names.push_back(one.param.function);
  for (const char* type : {"fp16", "fp32", "fp64"}) {
    for (const char* space : {"global", "local"}) names.push_back(text("__opencl_c_ext_", type, "_", space, ending));
  }
  return names;
}

enum class AtomicCall { made, passed_over, by_swaps };

// Whatever the order of the work-items, the values that the cell took are those that it gave up, and its last.
void expect_float_atomic(const Gpu& gpu, const FloatAtomic& atomic, const FloatCell& cell, AtomicCall call) {
  const LaneType& type = *cell.type;
  if (&type == &half_type) with_extension("cl_khr_fp16")(gpu);
  if (&type == &double_type) {
    with_doubles(gpu);
    with_extension("cl_khr_int64_extended_atomics")(gpu);
  }
  skip_unless(gpu.info<cl_bitfield>(cell.claims) & atomic.global_claim << (cell.is_local ? 16 : 0),
              "the device does not claim that function for that type and memory");
  skip_unless(call != AtomicCall::by_swaps || &type != &half_type, "halves have no compare and exchange");
  const std::string function = call == AtomicCall::by_swaps ? "by_swaps -DCHOICE=" + atomic.choice : atomic.function;
  const cl::Kernel kernel = gpu.kernel(kernel_file("simulation/float_atomics.cl"),
                                       text(modern_c_option(gpu), " -DT=", type.name, " -DATOMIC=atomic_", type.name,
                                            " -DFUNCTION=", function, cell.is_local ? " -DIN_LOCAL" : ""));
  const size_t items = std::min<size_t>(32, gpu.group_limit(kernel));
  const auto given = [](size_t i) { return (int(i * 11 % 37) - 20) / Exact(2); };
  std::vector<char> bytes((items + 1) * type.bytes);
  for (size_t i = 0; i <= items; ++i) type.store(given(i + 1), &bytes[i * type.bytes]);
  if (call == AtomicCall::passed_over) {
    // Twice, since the last launch sets the trigger's deadline and the first may be mostly compiling.
    for (int run = 0; run < 2; ++run) expect_values("the values", gpu.run(kernel, bytes, items, items, 0), bytes);
    return;
  }
  bytes = gpu.run(kernel, bytes, items, items, 1);

  cannot_be_recorded("its check is more than a comparison");
  std::vector<double> held{double(given(1))}, given_up{double(type.load(bytes.data()))};
  for (size_t i = 1; i <= items; ++i) {
    const Exact old = type.load(&bytes[i * type.bytes]);
    given_up.push_back(double(old));
    held.push_back(double(atomic.apply(old, given(i + 1))));
  }
  std::ranges::sort(held);
  std::ranges::sort(given_up);
  expect_values("the old values and the last, sorted", given_up, held);
}

}  // namespace

// Histograms of weights and the gradients of neural networks are added up with these.
PROBE({.id = "simulation.floating-point-atomics",
       .summary = "The floating-point atomic sums and exchanges that the device claims work under contention",
       .spec = extension_spec("ext/cl_ext_float_atomics.html"),
       .rule = "Each function that the capabilities name is one indivisible step, and returns the old value.",
       .uses = float_atomic_names(float_sums(), "_atomic_add"),
       .needs = {with_modern_c, with_extension("cl_ext_float_atomics")},
       .builds_on = {"simulation.atomics-with-explicit-order"}},
      combined(float_sums(), float_cells())) {
  TRIGGER {
    cases.each([&](const FloatAtomic& atomic, const FloatCell& cell) {
      expect_float_atomic(gpu, atomic, cell, AtomicCall::made);
    });
  }
}

// A driver with no such instruction loops until it has swapped, and PoCL 5 never leaves its loop for a minimum.
PROBE({.id = "simulation.floating-point-atomic-extremes",
       .summary = "The floating-point atomic minima and maxima that the device claims end, and are right",
       .spec = extension_spec("ext/cl_ext_float_atomics.html"),
       .rule = "Each function that the capabilities name is one indivisible step, and returns the old value.",
       .uses = float_atomic_names(float_extremes(), "_atomic_min_max"),
       .needs = {with_modern_c, with_extension("cl_ext_float_atomics")},
       .builds_on = {"simulation.atomics-with-explicit-order"},
       .symptom = Symptom::hang,
       .workaround = "Loop on atomic_compare_exchange_strong with fmin or fmax.",
       .risky = true},
      combined(float_extremes(), float_cells())) {
  const auto contends = [&](AtomicCall call) {
    cases.each([&](const FloatAtomic& atomic, const FloatCell& cell) { expect_float_atomic(gpu, atomic, cell, call); });
  };
  CONTROL { contends(AtomicCall::passed_over); }
  TRIGGER { contends(AtomicCall::made); }
  WORKAROUND { contends(AtomicCall::by_swaps); }
}

}  // namespace clq
