// Vectors that come back from a helper that stays a function.
#include "one_group.hpp"

namespace clq {

struct ReturnedVector {
  std::string lane;
  size_t width;
};

static Cases<ReturnedVector> returned_vectors() {
  Cases<ReturnedVector> cases;
  for (const std::string lane : {"uchar", "short", "uint", "long", "float"}) {
    for (const size_t width : {2, 3, 4, 8, 16}) {
      cases.push_back({.id = text(lane, width), .param = {lane, width}, .thorough_only = width != 3 && lane != "uint"});
    }
  }
  return cases;
}

// A compiler that runs several work-items at once makes a wider copy of the helper, and has to sort its lanes out
// again. Intel's CPU runtime does so wrongly for vectors of three.
PROBE({.id = "build.vector-results-of-uninlined-calls",
       .summary = "Each work-item gets its own vector back from a helper that is not inlined",
       .spec = c_spec("built-in-vector-data-types"),
       .rule = "A function may return a vector of any type and width.",
       .uses = {"noinline", "return"},
       .needs = {with_language(1, 1), with_full_profile, with_groups_of(32)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Let the compiler inline the helper."},
      returned_vectors()) {
  constexpr size_t items = 32;
  const auto returns = [&](const std::string& attribute) {
    cases.each([&](const ReturnedVector& vector) {
      const std::string type = text(vector.lane, vector.width);
      std::string lanes;
      std::string stores;
      for (size_t n = 0; n < vector.width; ++n) {
        lanes += text(n > 0 ? ", " : "", "(", vector.lane, ")(first + ", n, ")");
        stores += text("  out[", vector.width, " * i + ", n, "] = v.s", "0123456789abcdef"[n], ";\n");
      }
      const std::string source = text(attribute, type, " counted(int first) { return (", type, ")(", lanes, "); }\n",
                                      "kernel void k(global int* out) {\n  const int i = get_global_id(0);\n",
                                      "  const ", type, " v = counted(7 * i);\n", stores, "}");
      std::vector<cl_int> expected(items * vector.width);
      for (size_t i = 0; i < expected.size(); ++i) expected[i] = cl_int(7 * (i / vector.width) + i % vector.width);
      expect_one_group(gpu, source, "", items, expected);
    });
  };
  TRIGGER { returns("__attribute__((noinline)) "); }
  WORKAROUND { returns(""); }
}

}  // namespace clq
