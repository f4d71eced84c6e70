// Pointers that name one private variable or another, as a work-item chooses.
#include "one_group.hpp"

namespace clq {

struct PointedType {
  std::string name;
  std::string member;  // What follows a variable of the type to name an int of it.
};

// On Rusticl 25.0 and 26.2, a load through the pointer gives what was stored through it, in spite of a later store by
// name.
PROBE(
    {.id = "build.store-seen-through-chosen-pointer",
     .summary = "A store to a private variable is seen through a pointer that a condition has set to it",
     .spec = c_spec("aliasing-rules"),
     .rule = "As in C99, a pointer and a name that stand for one object give the value that was last stored by either.",
     .uses = {"private", "__private"},
     .needs = {with_groups_of(2)},
     .builds_on = {"build.trivial-kernel"},
     .workaround = "Keep the variables in one array, and choose an index instead of a pointer."},
    Cases<PointedType>{{"type=int", {"int", ""}}, {"type=int2", {"int2", ".y"}}, {"type=struct", {"Pair", ".y"}}}) {
  const auto sees_store = [&](const std::string& variables) {
    cases.each([&](const PointedType& type) {
      const std::string source = text("#define T ", type.name, "\n#define MEMBER ", type.member, "\n", R"(
typedef struct { int x, y; } Pair;
kernel void k(global int* out) {
  const int id = get_local_id(0);
)",
                                      variables, R"(
  (*chosen)MEMBER = 5;
  (second)MEMBER = 2;
  out[id] = (*chosen)MEMBER;
})");
      expect_one_group<cl_int>(gpu, source, "", 2, {2, 5});
    });
  };
  TRIGGER { sees_store("  T first, second;\n  T* chosen = id ? &first : &second;"); }
  WORKAROUND { sees_store("  T both[2];\n  T* chosen = &both[id ? 0 : 1];\n#define second both[1]"); }
}

}  // namespace clq
