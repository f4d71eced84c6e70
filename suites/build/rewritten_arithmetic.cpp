// Arithmetic that is right on any input in a sweep, and wrong once the compiler knows something of its operands.
#include "one_group.hpp"

namespace clq {

// NVIDIA's optimiser gives zero for lanes that depend on such a remainder.
PROBE({.id = "build.vector-remainder-by-constant",
       .summary = "The remainder of a narrow vector by a constant is right in every lane",
       .spec = c_spec("operators-arithmetic"),
       .rule = "An operator on vectors applies to each lane.",
       .uses = {"char2", "uchar4"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto computes = [&](const std::string& options) {
    cases.check<"char2">([&] {
      const char* source = R"(kernel void k(global char2* out, global const char2* in) {
  out[0] = ((char2)((char)get_local_id(0)) % (char2)(3) + in[0]).yy;
})";
      expect_one_group<cl_char>(gpu, source, options, 1, {1, 1}, gpu.buffer<cl_char>({0, 1}));
    });
    cases.check<"uchar4">([&] {
      const char* source = R"(kernel void k(global uchar* out, global const uchar* in) {
  out[0] = (convert_uchar4((long4)(0)) - (uchar4)(in[0]) % (uchar4)(6)).z;
})";
      expect_one_group<cl_uchar>(gpu, source, options, 1, {253}, gpu.buffer<cl_uchar>({9}));
    });
  };
  TRIGGER { computes(""); }
  WORKAROUND { computes(unoptimised); }
}

// NVIDIA's optimiser keeps 32768 in a register, though the value has become a short again.
PROBE({.id = "build.least-short-negated",
       .summary = "The least short, negated and cut to 16 bits, is negative",
       .spec = c_spec("reinterpreting-types-using-as_type-and-as_typen"),
       .rule = "Conversion to ushort is modulo 65536, and as_short keeps those bits.",
       .uses = {"short", "as_short"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto computes = [&](const std::string& options) {
    const auto gives = [&](const std::string& formula, cl_short expected) {
      const std::string source =
          "kernel void k(global short* out, global const short* in) { out[0] = " + formula + "; }";
      expect_one_group<cl_short>(gpu, source, options, 1, {expected}, gpu.buffer<cl_short>({CL_SHRT_MIN}));
    };
    cases.check<"negation">([&] { gives("as_short((ushort)-in[0]) >= 1 ? 1 : 2", 2); });
    cases.check<"abs">([&] { gives("add_sat((short)0, as_short(abs(in[0])))", CL_SHRT_MIN); });
  };
  TRIGGER { computes(""); }
  WORKAROUND { computes(unoptimised); }
}

// NVIDIA's optimiser loses the minus sign, and gives 9 for the greatest of 0, 1 and -9.
PROBE({.id = "build.maximum-of-three-with-negation",
       .summary = "The greatest of three integers is right where one of them is negated",
       .spec = c_spec("integer-functions"),
       .rule = "max gives the greater of its arguments.",
       .uses = {"max"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const std::string source = R"(kernel void k(global int* out, global const int* in0, global const int* in1) {
  out[0] = max((int)get_local_id(0), max(in0[0], -in1[0]));
})";
  const auto compares = [&](const std::string& options) {
    expect_one_group<cl_int>(gpu, source, options, 1, {1}, gpu.buffer<cl_int>({1}), gpu.buffer<cl_int>({9}));
  };
  TRIGGER { compares(""); }
  WORKAROUND { compares(unoptimised); }
}

// The results are those of min(a - b, 0), which differs from the source where the difference would overflow.
PROBE({.id = "build.difference-in-unchosen-operand",
       .summary = "a <= b ? a - b : 0 gives 0 for a large a and a negative b, also when it is cut to 16 bits",
       .spec = c_spec("operators-ternary-selection"),
       .rule = "Only the chosen operand is evaluated, so the other cannot overflow.",
       .uses = {"short", "as_short"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const std::string source =
      R"(kernel void k(global int* out, global const int* a, global const int* b, global const int* c) {
  const size_t i = get_global_id(0);
  const int difference = a[i] <= b[i] ? a[i] - b[i] : 0;
  out[i] = (int)as_short((ushort)(as_short((ushort)difference) + as_short((ushort)c[i])));
})";
  const auto subtracts = [&](const std::string& options) {
    expect_one_group<cl_int>(gpu, source, options, 1, {-2}, gpu.buffer<cl_int>({2147483646}),
                             gpu.buffer<cl_int>({-720978241}), gpu.buffer<cl_int>({-2}));
  };
  TRIGGER { subtracts(""); }
  WORKAROUND { subtracts(unoptimised); }
}

// NVIDIA's optimiser takes the second lane's -4 for an unsigned number of 32 bits.
PROBE({.id = "build.widened-product-with-negative-constant",
       .summary = "A vector of negative long constants multiplies widened unsigned integers",
       .spec = c_spec("operators-arithmetic"),
       .rule = "Both operands are longs, and the product fits in one.",
       .uses = {"convert_long2"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const std::string source = R"(typedef union { long2 lanes; } Factors;
kernel void k(global long2* out, global const uint2* in) {
  Factors factors = {(long2)(-3, -4)};
  factors.lanes *= convert_long2(in[0]);
  out[0] = factors.lanes;
})";
  constexpr cl_long large = 3085081182;
  const auto multiplies = [&](const std::string& options) {
    expect_one_group<cl_long>(gpu, source, options, 1, {-3 * large, -4 * large}, gpu.buffer<cl_uint>({large, large}));
  };
  TRIGGER { multiplies(""); }
  WORKAROUND { multiplies(unoptimised); }
}

// PoCL's abs_diff and Mesa's sub_sat are right in the sweeps, and wrong when their operands are constants.
PROBE({.id = "build.integer-built-ins-of-constants",
       .summary = "abs_diff and sub_sat of constants at the ends of int give what they do at run time",
       .spec = c_spec("integer-functions"),
       .rule = "abs_diff has no modulo overflow, and sub_sat saturates.",
       .uses = {"abs_diff", "sub_sat"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Compute the difference from min and max."}) {
  const auto gives = [&](const std::string& formula, cl_uint expected) {
    expect_one_group<cl_uint>(gpu, "kernel void k(global uint* out) { out[0] = " + formula + "; }", "", 1, {expected});
  };
  TRIGGER {
    cases.check<"abs_diff">([&] { gives("abs_diff(0, INT_MIN)", 0x80000000); });
    cases.check<"sub_sat">([&] { gives("sub_sat(INT_MAX, -67651493)", CL_INT_MAX); });
  }
  WORKAROUND {
    gives("(uint)max(0, INT_MIN) - (uint)min(0, INT_MIN)", 0x80000000);
    gives("min(INT_MAX, INT_MAX + min(-67651493, 0)) + 67651493", CL_INT_MAX);
  }
}

// PoCL gives zero, with the optimiser or without.
PROBE({.id = "build.abs-of-least-constant",
       .summary = "abs of the constants INT_MIN and LONG_MIN gives their magnitudes",
       .spec = c_spec("integer-functions"),
       .rule = "abs returns the unsigned type, which holds the magnitude of every signed value.",
       .uses = {"abs"},
       .needs = {with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Convert to the unsigned type, and negate there."}) {
  const auto computes = [&](const std::string& magnitude) {
    const auto gives = [&](const std::string& least, const std::string& type, cl_ulong expected) {
      const std::string source = text("#define X ", least, "\n#define UNSIGNED ", type,
                                      "\nkernel void k(global ulong* out) { out[0] = ", magnitude, "; }");
      expect_one_group<cl_ulong>(gpu, source, "", 1, {expected});
    };
    cases.check<"int">([&] { gives("INT_MIN", "uint", cl_ulong{1} << 31); });
    cases.check<"long">([&] { gives("LONG_MIN", "ulong", cl_ulong{1} << 63); });
  };
  TRIGGER { computes("abs(X)"); }
  WORKAROUND { computes("X < 0 ? -(UNSIGNED)X : (UNSIGNED)X"); }
}

// Mesa gets comparisons and saturation wrong for a long that it knows to have been an int.
PROBE({.id = "build.int-widened-to-long",
       .summary = "An int that was widened to long is compared and saturated as that value",
       .spec = c_spec("out-of-range-behavior"),
       .rule = "Widening keeps the value, and saturation changes only one that is out of range.",
       .uses = {"convert_uchar_sat", "add_sat"},
       .needs = {with_language(1, 1), with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const auto gives = [&](const std::string& narrow, const std::string& formula, cl_long expected) {
      const std::string source =
          "kernel void k(global long* out, int n) {\n  long wide = " + narrow + ";\n  out[0] = " + formula + ";\n}";
      expect_one_group<cl_long>(gpu, source, "", 1, {expected}, cl_int{CL_INT_MIN});
    };
    cases.check<"convert_uchar_sat">([&] { gives("(int)get_local_id(0)", "convert_uchar_sat(wide)", 0); });
    cases.check<"add_sat">([&] { gives("n", "add_sat(1L, wide)", CL_INT_MIN + 1); });
    cases.check<"comparison">([&] { gives("(int)get_local_id(0)", "((long3)(wide) >= (long3)(1)).x", 0); });
  }
}

// Mesa's llvmpipe crashes on the choice between two chars, and gives -16384 for the float.
PROBE({.id = "build.choice-with-narrowed-id",
       .summary = "?: chooses between a constant and an id that was narrowed to char",
       .spec = c_spec("operators-ternary-selection"),
       .rule = "A scalar condition chooses one of the two operands.",
       .uses = {"char"},
       .needs = {with_groups_of(2)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Keep the id in an int."}) {
  const auto chooses = [&](const std::string& narrow) {
    const auto source = [&](const std::string& type, const std::string& choice) {
      return "kernel void k(global " + type + "* out) {\n  " + narrow +
             " id = get_local_id(0);\n  out[get_global_id(0)] = " + choice + ";\n}";
    };
    cases.check<"char">([&] { expect_one_group<cl_char>(gpu, source("char", "id < 1 ? 1 : id"), "", 2, {1, 1}); });
    cases.check<"float">([&] {
      expect_one_group<cl_float>(gpu, source("float", "(uint)get_local_id(0) != 1 ? -2.0f : (float)id"), "", 2,
                                 {-2, 1});
    });
  };
  TRIGGER { chooses("char"); }
  WORKAROUND { chooses("int"); }
}

// Intel's CPU runtime gives wrong lanes if the mask has high bits set.
PROBE({.id = "build.shuffle-by-uniform-mask",
       .summary = "shuffle of ulong4 is right when all work-items share one mask",
       .spec = c_spec("miscellaneous-vector-functions"),
       .rule = "The two low bits of each lane of the mask choose a lane of the work-item's own vector.",
       .uses = {"shuffle"},
       .needs = {with_language(1, 1), with_full_profile, with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Keep only the mask's low bits."}) {
  constexpr size_t items = 4;
  const std::vector<cl_ulong> mask{1 << 24, 0, cl_ulong{1} << 46, 13375149589056912350u};
  std::vector<cl_ulong> given, expected;
  for (size_t i = 0; i < 4 * items; ++i) given.push_back(0x733b8c2c2891a7d5 * (i + 1));
  for (size_t i = 0; i < 4 * items; ++i) expected.push_back(given[i / 4 * 4 + mask[i % 4] % 4]);
  const auto shuffles = [&](const std::string& by) {
    const std::string source =
        "kernel void k(global ulong4* out, global const ulong4* in, constant ulong4* mask) {\n"
        "  out[get_global_id(0)] = shuffle(in[get_global_id(0)], " +
        by + ");\n}";
    expect_one_group(gpu, source, "", items, expected, gpu.buffer(given), gpu.buffer(mask));
  };
  TRIGGER { shuffles("mask[0]"); }
  WORKAROUND { shuffles("mask[0] & 3"); }
}

// Oclgrind gets both wrong, unless it is told not to optimise.
PROBE({.id = "build.values-of-few-bits",
       .summary = "A switch on three bits, and a comparison of two spread scalars, are right when optimised",
       .spec = c_spec("operators-relational"),
       .rule = "A switch takes the case of its value, and a comparison of vectors gives -1 for true.",
       .uses = {"switch"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto computes = [&](const std::string& options) {
    const auto gives = [&](const std::string& body, const std::vector<cl_int>& expected) {
      expect_one_group(gpu, "kernel void k(global int4* out) {\n  uint id = get_local_id(0);\n  " + body + "\n}",
                       options, 1, expected);
    };
    cases.check<"switch">([&] { gives("switch (id & 7) { case 4: case 5: out[0] = 1; }", {0, 0, 0, 0}); });
    cases.check<"comparison">([&] { gives("out[0] = (int4)((int)id) >= (int4)(0);", {-1, -1, -1, -1}); });
  };
  TRIGGER { computes(""); }
  WORKAROUND { computes(unoptimised); }
}

// LLVM turns each into one instruction of its own, which Oclgrind then lacks or gets wrong.
PROBE({.id = "build.idioms-on-signed-values",
       .summary = "A magnitude, and a swap of bytes in a vector, are right when written with operators",
       .spec = c_spec("operators"),
       .rule = "An expression has the value that its operators give it, whatever a compiler recognises in it.",
       .uses = {"short3"},
       .needs = {with_language(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto computes = [&](const std::string& options) {
    cases.check<"magnitude">([&] {
      const char* source = "kernel void k(global int* out, int x) { out[0] = x < 0 ? -x : x; }";
      expect_one_group<cl_int>(gpu, source, options, 1, {7}, -7);
    });
    cases.check<"byte-swap">([&] {
      const char* source = R"(kernel void k(global short* out, global const short3* in) {
  vstore3(((in[0] >> (short3)(8)) & (short3)(1)) | (in[0] << (short3)(8)), 0, out);
})";
      expect_one_group<cl_short>(gpu, source, options, 1, {0x1201, 0x3400, 0x5601},
                                 gpu.buffer<cl_short>({0x112, 0x234, 0x356, 0}));
    });
  };
  TRIGGER { computes(""); }
  WORKAROUND { computes(unoptimised); }
}

// Intel's runtime of 2022 runs work-items side by side, and does not spread the shared operands over them.
PROBE({.id = "build.built-ins-with-uniform-operands",
       .summary = "mad_sat and abs are right when all work-items share an operand",
       .spec = c_spec("integer-functions"),
       .rule = "A built-in's result depends on the work-item's own operands alone.",
       .uses = {"mad_sat", "abs"},
       .needs = {with_full_profile, with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."}) {
  const auto computes = [&](const std::string& options) {
    cases.check<"mad_sat">([&] {
      const char* source = R"(kernel void k(global int* out, global const int* in) {
  out[get_global_id(0)] = mad_sat(0, 0, in[0]);
})";
      expect_one_group(gpu, source, options, 8, std::vector<cl_int>(8, -5), gpu.buffer<cl_int>({-5}));
    });
    cases.check<"abs">([&] {
      const char* source = R"(kernel void k(global ulong* out) {
  ulong value = 0;
  for (uint i = 1; i <= (uint)get_local_id(0); ++i) value = abs(1UL);
  out[get_global_id(0)] = value;
})";
      expect_one_group<cl_ulong>(gpu, source, options, 8, {0, 1, 1, 1, 1, 1, 1, 1});
    });
  };
  TRIGGER { computes(""); }
  WORKAROUND { computes(unoptimised); }
}

}  // namespace clq
