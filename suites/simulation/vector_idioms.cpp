// Shifts of numbers that span several words, done on a vector of such numbers at once.
#include "probe.hpp"
#include "sweep.hpp"

namespace clq {

static cl_uint upper_word_shifted_left(Exact upper, Exact lower, int count) {
  return cl_uint(upper) << count | cl_uint(lower) >> (32 - count);
}

static Formulas shifts_across_words() {
  return {{"left", "x << 1 | y >> 31", [](auto& a) { return Exact(upper_word_shifted_left(a.x, a.y, 1)); }},
          {"right", "y >> 9 | x << 23", [](auto& a) { return Exact(upper_word_shifted_left(a.x, a.y, 23)); }},
          {"in-place", "@# a = x, b = y; a = a << 1 | b >> 31; b = b << 1 | z >> 31; results[i] = a ^ b;",
           [](auto& a) { return Exact(upper_word_shifted_left(a.x, a.y, 1) ^ upper_word_shifted_left(a.y, a.z, 1)); }}};
}

// LLVM makes one intrinsic of the two shifts, which a back end must take apart lane by lane. Intel's compiler for GPUs
// spoilt every lane but the first.
PROBE({.id = "simulation.vector-shifts-across-words",
       .summary = "Bits can be shifted from one vector of words into another, in every lane",
       .spec = c_spec("operators-shift"),
       .rule = "These are plain integer expressions, and an optimiser must keep their meaning in each lane.",
       .uses = {"clBuildProgram"},
       .reports = {"https://github.com/intel/intel-graphics-compiler/issues/358"},
       .builds_on = {"simulation.vector-types"},
       .workaround = "Build with -cl-opt-disable."},
      sweep_cases({&uint_type}, {.always = {4}, .one_of = {2, 3, 8, 16}}, shifts_across_words())) {
  TRIGGER { sweep(gpu, cases, {integer_sample}); }
  WORKAROUND { sweep(gpu, cases, {.sampler = integer_sample, .options = "-cl-opt-disable"}); }
}

}  // namespace clq
