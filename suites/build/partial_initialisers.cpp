// Initialisers that name only some of a private object's members.
#include "programs.hpp"

namespace clq {
namespace {

struct PartialInitialiser {
  std::string braces;
  std::string assignments;  // That do the same to a record of zeros.
  std::vector<cl_int> members;
};

Cases<PartialInitialiser> partial_initialisers() {
  return {
      {"zero", {"{0}", "", {0, 0, 0, 0, 0, 0, 0, 0}}},
      {"first-members", {"{1, 2}", "own.tag = 1; own.count = 2;", {1, 2, 0, 0, 0, 0, 0, 0}}},
      {"part-of-array", {"{1, 2, {3}}", "own.tag = 1; own.count = 2; own.words[0] = 3;", {1, 2, 3, 0, 0, 0, 0, 0}}},
      {"with-variable", {"{1, n, {0, n}}", "own.tag = 1; own.count = n; own.words[1] = n;", {1, 7, 0, 7, 0, 0, 0, 0}}},
      {"braces-left-out",
       {"{1, 0, 3, 0, 0, 0, n}", "own.tag = 1; own.words[0] = 3; own.sums[0] = n;", {1, 0, 3, 0, 0, 0, 7, 0}}},
      {"designated", {"{.sums[1] = 9, .count = 2}", "own.sums[1] = 9; own.count = 2;", {0, 2, 0, 0, 0, 0, 0, 9}}}};
}

std::string kernel_with_record(const std::string& declaration) {
  return R"(typedef struct { uchar tag; short count; uint words[4]; ulong sums[2]; } Record;
kernel void k(global int* out, int n) {
  )" + declaration +
         R"(
  const Record copy = own;
  out[0] = copy.tag;
  out[1] = copy.count;
  for (int i = 0; i < n - 3; ++i) out[2 + i] = copy.words[i];
  for (int i = 0; i < n - 5; ++i) out[6 + i] = copy.sums[i];
})";
}

}  // namespace

// Clang clears such a record in bulk, or copies it from a constant of another type, and then stores the rest. Mesa 22
// crashes on that.
PROBE({.id = "build.partly-initialised-record",
       .summary = "The members that an initialiser leaves out are zero, in a private structure with arrays in it",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "As in C99, what an initialiser does not name is set to zero.",
       .uses = {"struct"},
       .reports = {"https://github.com/intel/intel-graphics-compiler/issues/387"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Assign the members one by one."},
      partial_initialisers()) {
  const auto holds = [&](const std::string& declaration, const std::vector<cl_int>& members) {
    const cl::Kernel kernel = gpu.kernel(kernel_with_record(declaration));
    const std::vector<cl_int> unwritten(members.size(), -1);
    expect_values("out", gpu.run(kernel, unwritten, 1, cl::NullRange, 7), members);
  };
  TRIGGER {
    cases.each([&](const PartialInitialiser& one) { holds("Record own = " + one.braces + ";", one.members); });
  }
  WORKAROUND {
    const std::string zeros =
        "Record own; own.tag = own.count = own.words[0] = own.words[1] = own.words[2] = own.words[3] = 0;\n"
        "  own.sums[0] = own.sums[1] = 0; ";
    cases.each([&](const PartialInitialiser& one) { holds(zeros + one.assignments, one.members); });
  }
}

}  // namespace clq
