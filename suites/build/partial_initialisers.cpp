// Initialisers that name only some of a private object's members.
#include "programs.hpp"

namespace clq {
namespace {

struct PartialInitialiser {
  std::string braces;
  std::vector<cl_int> members;  // Up to the last that is not zero.
};

// The record has a tag, a count, six words and two sums, and n is 7.
Cases<PartialInitialiser> partial_initialisers() {
  return {{"zero", {"{0}", {}}},
          {"first-members", {"{1, 2}", {1, 2}}},
          {"part-of-array", {"{1, n, {0, n}}", {1, 7, 0, 7}}},
          {"whole-array-beside-variable", {"{1, n, {3, 4, 5, 6, 7, 8}, {9}}", {1, 7, 3, 4, 5, 6, 7, 8, 9}}},
          {"braces-left-out", {"{1, 0, 3, 0, 0, 0, 0, 0, n}", {1, 0, 3, 0, 0, 0, 0, 0, 7}}},
          {"designated", {"{.sums[1] = 9, .count = 2}", {0, 2, 0, 0, 0, 0, 0, 0, 0, 9}}}};
}

constexpr size_t record_members = 10;

std::vector<cl_int> with_zeros(std::vector<cl_int> members) {
  members.resize(record_members);
  return members;
}

std::string assigned_one_by_one(const std::vector<cl_int>& members) {
  std::string code = text("Record own; own.tag = ", members[0], "; own.count = ", members[1], ";");
  for (size_t i = 0; i < 6; ++i) code += text(" own.words[", i, "] = ", members[2 + i], ";");
  for (size_t i = 0; i < 2; ++i) code += text(" own.sums[", i, "] = ", members[8 + i], ";");
  return code;
}

std::string kernel_with_record(const std::string& declaration) {
  return R"(typedef struct { uchar tag; short count; uint words[6]; ulong sums[2]; } Record;
kernel void k(global int* out, int n) {
  )" + declaration +
         R"(
  const Record copy = own;
  out[0] = copy.tag;
  out[1] = copy.count;
  for (int i = 0; i < n - 1; ++i) out[2 + i] = copy.words[i];
  for (int i = 0; i < n - 5; ++i) out[8 + i] = copy.sums[i];
})";
}

}  // namespace

// A compiler clears such a record in bulk, or copies parts of it from constants, and then stores the rest. Mesa 22
// crashes where a whole array of constants stands beside a variable.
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
    cases.each(
        [&](const PartialInitialiser& one) { holds("Record own = " + one.braces + ";", with_zeros(one.members)); });
  }
  WORKAROUND {
    cases.each([&](const PartialInitialiser& one) {
      const std::vector<cl_int> members = with_zeros(one.members);
      holds(assigned_one_by_one(members), members);
    });
  }
}

}  // namespace clq
