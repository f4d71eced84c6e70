// Private and constant data that the source spells out, and that the compiler has to lay out.
#include "one_group.hpp"

namespace clq {

// NVIDIA packs the initial values three to an element, and reads them four to an element.
PROBE({.id = "build.initialised-array-of-three-lane-vectors",
       .summary = "An array of three-lane vectors holds its initial values",
       .spec = c_spec("alignment-of-types"),
       .rule = "A vector of three takes the room of four, in an array too.",
       .uses = {"char3", "uchar3", "short3", "ushort3", "int3", "uint3", "long3", "ulong3"},
       .needs = {with_language(1, 1), with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Assign the elements one by one."}) {
  const auto reads = [&](const std::string& array) {
    const std::string source = "kernel void k(global char* out) {\n  " + array +
                               ";\n  vstore3(rows[get_local_id(0)], get_global_id(0), out);\n}";
    expect_one_group<cl_char>(gpu, source, "", 2, {26, 108, 9, 8, 28, -4});
  };
  TRIGGER { reads("char3 rows[2] = {(char3)(26, 108, 9), (char3)(8, 28, -4)}"); }
  WORKAROUND { reads("char3 rows[2]; rows[0] = (char3)(26, 108, 9); rows[1] = (char3)(8, 28, -4)"); }
}

// With both in one kernel, NVIDIA's device faults and the queue is lost.
PROBE({.id = "build.constant-argument-beside-initialised-array",
       .summary = "An unoptimised kernel may have both a constant argument and an initialised private array",
       .spec = c_spec("address-space-qualifiers"),
       .rule = "-cl-opt-disable does not change what a valid kernel does.",
       .uses = {"constant"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build without -cl-opt-disable."}) {
  const std::string source = R"(kernel void k(global long* out, constant int* index) {
  long values[4] = {6, -9063002695698995919, 3, -5};
  out[0] = values[index[0]];
})";
  const auto reads = [&](const std::string& options) {
    expect_one_group<cl_long>(gpu, source, options, 1, {-9063002695698995919}, gpu.buffer<cl_int>({1}));
  };
  TRIGGER { reads(unoptimised); }
  WORKAROUND { reads(""); }
}

// Mesa crashes as the kernel is created.
PROBE({.id = "build.initialised-union",
       .summary = "A private union with an array in it can be initialised",
       .spec = c_spec("reinterpreting-types-using-unions"),
       .rule = "An initialiser gives a union's first member its value, as in C99.",
       .uses = {"union"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Assign the elements one by one."}) {
  const auto reads = [&](const std::string& declaration) {
    const std::string source = "typedef union { char bytes[4]; } Word;\nkernel void k(global char* out) {\n  " +
                               declaration + ";\n  out[0] = word.bytes[0];\n}";
    expect_one_group<cl_char>(gpu, source, "", 1, {-57});
  };
  TRIGGER { reads("Word word = {{-57, 42, 59, -62}}"); }
  WORKAROUND { reads("Word word; word.bytes[0] = -57; word.bytes[1] = 42; word.bytes[2] = 59; word.bytes[3] = -62"); }
}

// Mesa reads zeros for the vector.
PROBE({.id = "build.initialised-struct-with-wide-vector",
       .summary = "A structure's vector member holds its initial value after padding",
       .spec = c_spec("alignment-of-types"),
       .rule = "A member is aligned to its type's size, and an initialiser puts its value there.",
       .uses = {"struct", "ulong4"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Assign the members one by one."}) {
  const auto reads = [&](const std::string& declaration) {
    const std::string source =
        "typedef struct { ulong first; } Head;\ntypedef struct { Head head; ulong4 lanes; } Record;\n"
        "kernel void k(global ulong4* out) {\n  " +
        declaration + ";\n  out[0] = record.lanes;\n}";
    expect_one_group<cl_ulong>(gpu, source, "", 1, {2, 3, 4, 5});
  };
  TRIGGER { reads("Record record = {{1}, (ulong4)(2, 3, 4, 5)}"); }
  WORKAROUND { reads("Record record; record.head.first = 1; record.lanes = (ulong4)(2, 3, 4, 5)"); }
}

// Mesa copies the wrong bytes to local memory, and a union's first value in place of its last.
PROBE({.id = "build.copies-of-initialised-records",
       .summary = "A copy of an initialised structure or union holds the members' latest values",
       .spec = c_spec("operators-assignment"),
       .rule = "Assignment copies a whole structure or union, between address spaces too.",
       .uses = {"struct", "union"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cases.check<"struct-to-local">([&] {
      const char* source = R"(typedef struct { char a, b, c; } Three;
kernel void k(global char* out) {
  local Three cells[1];
  Three own = {3, -44, 9};
  cells[0] = own;
  out[0] = cells[0].b;
})";
      expect_one_group<cl_char>(gpu, source, "", 1, {-44});
    });
    cases.check<"union">([&] {
      const char* source = R"(typedef union { int value; } One;
kernel void k(global int* out) {
  One first = {0x7fffffff};
  One second = first;
  second.value = 5;
  One third = {-2};
  third = second;
  second.value = 1;
  out[0] = third.value;
})";
      expect_one_group<cl_int>(gpu, source, "", 1, {5});
    });
  }
}

// Rusticl 26.2 gets a lone copy to local memory right, and not this one, which `fuzz` found.
PROBE({.id = "build.local-struct-after-local-char",
       .summary = "An initialised structure can be copied to a local array that is declared after a char",
       .spec = c_spec("operators-assignment"),
       .rule = "Assignment copies a whole structure, and the compiler aligns each variable as its type requires.",
       .uses = {"struct"},
       .builds_on = {"build.copies-of-initialised-records"}}) {
  const char* source = R"(typedef struct { char tag; short value; } Entry;
kernel void k(global short* out) {
  local char flags[1];
  local Entry entries[1];
  Entry own = {127, 9};
  entries[0] = own;
  for (uint i = get_local_id(0); i > 0u; i >>= 1u) flags[0] = flags[get_local_id(0)];
  out[0] = entries[0].value;
})";
  TRIGGER { expect_one_group<cl_short>(gpu, source, "", 1, {9}); }
}

// The optimiser keeps each as one integer of more than 64 bits, which Oclgrind cannot compute with.
PROBE({.id = "build.wide-values-taken-apart",
       .summary = "A long3 and a union of 16 bytes keep their values when a part of each is also used",
       .spec = c_spec("operators-assignment"),
       .rule = "Assignment copies a whole vector or union.",
       .uses = {"long3", "union"},
       .needs = {with_language(1, 1), with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Build with -cl-opt-disable."}) {
  const auto copies = [&](const std::string& options) {
    cases.check<"long3">([&] {
      const char* source = R"(kernel void k(global long* out, global const long3* in) {
  long3 whole = in[get_global_id(0)];
  out[3] = (uchar)in[get_global_id(0)].y;
  vstore3(whole, 0, out);
})";
      expect_one_group<cl_long>(gpu, source, options, 1, {7, -2, 13, 254}, gpu.buffer<cl_long>({7, -2, 13, 0}));
    });
    cases.check<"union">([&] {
      const char* source = R"(typedef union { int words[4]; long2 lanes; } Block;
kernel void k(global int4* out, global int* first) {
  Block block = {{3, 0, 13, 0}};
  if ((int)get_local_id(0)) block.words[1] = 0;
  Block copy = block;
  out[0] = as_int4(copy.lanes);
  first[0] = copy.words[0];
})";
      expect_one_group<cl_int>(gpu, source, options, 1, {3, 0, 13, 0}, gpu.buffer<cl_int>({0}));
    });
  };
  TRIGGER { copies(""); }
  WORKAROUND { copies(unoptimised); }
}

}  // namespace clq
