// Built-in functions and operators that compute the wrong thing.
#include "fault.hpp"

namespace faulty {

// PoCL's headers have macros of the same names as the built-ins.
static void redefine(const std::string& name, const std::string& rest) {
  prepend_to_source("#undef " + name + "\n#define " + name + rest + "\n");
}

FAULT("math-library-has-17-bits") { replace_in_source(R"(\b(sin|asin|sinh|exp|log|pow|cbrt)\()", "1.00001f * $1("); }

FAULT("half-functions-have-8-bits") { replace_in_source(R"(\bhalf_(exp|log)\()", "1.004f * half_$1("); }

FAULT("rarely-called-builtins-wrong") {
  replace_in_source(R"(\bmad\((\w+), (\w+), (\w+)\))", "mad($1, $3, $2)");
  replace_in_source(R"(\bnan\(as_\w+\((\w+)\)\))", "($1 + INFINITY)");
  replace_in_source(R"(\blgamma\((\w+)\))", "log(tgamma($1))");
}

FAULT("round-adds-a-half") { redefine("round", "(x) floor((x) + 0.5f)"); }

FAULT("sincos-swaps-its-results") { redefine("sincos", "(x, cosine) (*(cosine) = sin(x), cos(x))"); }

FAULT("pown-exponent-has-15-bits") { replace_in_source(R"(\bpown\((\w+), )", "pown($1, 0x7fff & "); }

FAULT("builtin-arguments-swapped") {
  replace_in_source(R"(\b(copysign|fmod|isless|mix|remquo|rotate|select|upsample)\((\w+), (\w+)([,)]))", "$1($3, $2$4");
}

// A table from names to instructions, with some entries one row off.
FAULT("builtins-mapped-to-siblings") {
  redefine("hadd", " rhadd");
  redefine("clz", " popcount");
  redefine("round", " rint");
  redefine("any", " all");
  redefine("min", " max");
  redefine("shuffle2", "(first, second, mask) shuffle(first, mask)");
}

// Each is right on paper, and wrong for NaN, rounding or overflow.
FAULT("textbook-algebra") {
  redefine("fmin", "(x, y) ((y) < (x) ? (y) : (x))");
  redefine("length", "(v) sqrt(dot(v, v))");
  replace_in_source(R"(\bfma\((\w+), (\w+), -\(\1 \* \2\)\))", "($1 - $1)");
  replace_in_source(R"(= (\w) / (\w);)", "= $1 * (1 / $2);");
}

FAULT("three-lane-geometry-wrong") {
  replace_in_source(R"(\blength\(\((float|double)3\)\(([^()]*)\)\))", "length(($014)($2, 1))");
  replace_in_source(R"(\bcross\()", "-cross(");
}

FAULT("products-narrowed") {
  redefine("mul24", "(x, y) (((x) & 0xffffff) * ((y) & 0xffffff))");
  replace_in_source(R"(\bmul_hi\((\w+), (\w+)\))", "($1 * $2)");
  replace_in_source(R"(\((\w) \* (\w)\) >> 32)", "(ulong)(uint)($1 * $2) >> 32");
}

FAULT("shuffle-mask-saturates") { replace_in_source(R"((\bshuffle\(\w+\((\w+)\), )(\w+)\))", "$1min($3, ($2)15))"); }

FAULT("log-eight-ulp-off") { redefine("log", "(x) (log(x) * (1 + 8 * FLT_EPSILON))"); }

FAULT("nextafter-stays-at-zero") { redefine("nextafter", "(x, y) ((x) == 0 ? (x) : nextafter(x, y))"); }

FAULT("small-constant-rotated-as-short") {
  replace_in_source(R"(\brotate\((\d)U, (\w+)\))", "(uint)rotate((short)$1, (short)$2)");
}

FAULT("right-shift-rotates") { replace_in_source(R"(= (\w) >> (\w);)", "= rotate($1, -$2);"); }

FAULT("remainder-has-sign-of-divisor") { replace_in_source(R"(= (\w) % (\w);)", "= ($1 % $2 + $2) % $2;"); }

FAULT("rounding-suffix-ignored") { replace_in_source(R"(_rt[pn]\()", "("); }

FAULT("saturation-ignored") {
  replace_in_source(R"(\b(convert_\w+)_sat\()", "$1(");
  redefine("add_sat", "(x, y) ((x) + (y))");
}

FAULT("nan-saturates-to-one") { replace_in_source(R"(\b(convert_\w+_sat)\(x\))", "$1(isnan(x) ? 1 : x)"); }

FAULT("ilogb-macro-has-the-other-value") {
  replace_in_source(R"(\bFP_ILOGB0\b)", "(FP_ILOGB0 == INT_MIN ? -INT_MAX : INT_MIN)");
}

FAULT("denormals-flushed-though-claimed") {
  edit_options([](const std::string& options) { return options + " -cl-denorms-are-zero"; });
}

FAULT("long-lanes-have-32-bits") { replace_in_source(R"(\b(u?)long(\d+)\b)", "$1int$2"); }

FAULT("vload3-strides-by-four") { redefine("vload3", "(offset, p) vload4(offset, p).xyz"); }

FAULT("async-copy-drops-the-remainder") {
  replace_in_source(R"(\b(async_work_group_copy\(\w+, \w+), (\w+),)", "$1, $2 - $2 % get_local_size(0),");
}

FAULT("async-copy-ignores-the-stride") {
  redefine("async_work_group_strided_copy", "(to, from, n, stride, event) async_work_group_copy(to, from, n, event)");
}

FAULT("atomic-xor-is-or") { redefine("atomic_xor", " atomic_or"); }

FAULT("atomic-xor-is-or-under-other-names") {
  redefine("atom_xor", " atom_or");
  redefine("atomic_fetch_xor_explicit", " atomic_fetch_or_explicit");
}

FAULT("atomic-sub-returns-new-value") { redefine("atomic_sub", "(cell, x) (atomic_add(cell, -(x)) - (x))"); }

FAULT("atomic-sub-returns-new-value-under-other-names") {
  redefine("atom_sub", "(cell, x) (atom_add(cell, -(x)) - (x))");
  redefine("atomic_fetch_sub_explicit", "(cell, x, ...) (atomic_fetch_add_explicit(cell, -(x), __VA_ARGS__) - (x))");
}

// Each is right for the arguments that one tries first.
FAULT("shortcuts-for-easy-arguments") {
  redefine("smoothstep", "(low, high, x) smoothstep(low, (low) + 1, x)");
  redefine("isnormal", "(x) (isfinite(x) & ((x) != 0))");
  replace_in_source(R"(= (\w) / \(\w+\)8;)", "= $1 >> 3;");
  replace_in_source(R"(= (\w) << 67;)", "= $1 - $1;");
  replace_in_source(R"(\blength\((\((?:float|double)2\)\([^()]*\))\))", "sqrt(dot($1, $1))");
}

// The overloads that take a scalar beside a vector, or floating-point lanes, are entries of their own.
FAULT("rarer-overloads-wrong") {
  replace_in_source(R"(\b(f?)min\((\w), \((\w+)\)(100|0\.5f)\))", "$1max($2, ($3)$4)");
  replace_in_source(R"(\bselect\((\w), (\w), as_)", "select($2, $1, as_");
  replace_in_source(R"(\bnextafter\((\(\(global float4\*\)\w+\)\[\w\]), )", "nextafter($1, -");
}

FAULT("any-skips-inner-lanes") {
  replace_in_source(R"(((?:int|long|short|char)16 (\w) = [^;]*;[^;]*\bany\()\2\))", "$1$2.s012f)");
}

FAULT("shuffle-mask-has-31-bits") {
  replace_in_source(R"((\bshuffle\(\w+\((ulong)\), )(\w+)\))", "$1min($3, ($2)INT_MAX))");
}

FAULT("async-copy-counts-words") {
  replace_in_source(R"(\b(async_work_group_copy\((\w+), \w+), (\w+),)", "$1, min((size_t)$3, $3 * 4 / sizeof *$2),");
}

FAULT("async-stride-is-for-words") {
  replace_in_source(R"(\b(async_work_group_strided_copy\((\w+), \w+, \w+), (\w+),)", "$1, sizeof *$2 == 4 ? $3 : 1,");
}

FAULT("vstore-half3-strides-by-four") { redefine("vstore_half3", "(v, offset, p) vstorea_half3(v, offset, p)"); }

}  // namespace faulty
