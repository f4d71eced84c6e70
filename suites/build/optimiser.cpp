// Valid code without barriers that optimisers and back ends have got wrong.
#include <random>

#include "two_groups.hpp"

namespace clq {

static cl_int after_several_exits(cl_int id) {
  if (id % 3 == 0) return -(id / 4);
  return 1000 + (id % 3 == 1 ? id % 4 : id + 10 * (4 - id / 4));
}

static Cases<TwoGroupKernel> loop_kernels() {
  return kernel_cases({
      {.name = "arithmetic_series", .group = 4, .n = 10, .expected_at = [](int id) { return 55 * id; }},
      {.name = "conditional_bounds", .group = 5, .n = 100, .expected_at = [](int id) { return 100 + id; }},
      {.name = "negated_id_guard", .group = 16, .n = 3, .expected_at = [](int id) { return id < 8 ? 100 + id : id; }},
      {.name = "heap_walk", .group = 4, .n = 7, .expected_at = [](int id) { return 100 * (id + 1) + id + 3; }},
      {.name = "several_exits", .group = 8, .n = 4, .expected_at = after_several_exits},
  });
}

// Intel's CPU runtime dropped stores under such guards and bounds, and crashed on the heap walk. Oclgrind could not
// run the formula that its own optimiser made of the series.
PROBE({.id = "build.loops-and-guards",
       .summary = "Loops with conditional bounds, several exits or a closed form, and guards on negated ids, work",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "Statements mean what they do in C99, however the compiler arranges the work-items.",
       .uses = {"for", "if", "switch", "goto"},
       .reports = {"https://github.com/intel/llvm/issues/7877", "https://github.com/intel/llvm/issues/2038",
                   "https://github.com/intel/compute-runtime/issues/774",
                   "https://github.com/jrprice/Oclgrind/issues/204"},
       .needs = {with_groups_of(16)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Build with -cl-opt-disable."},
      loop_kernels()) {
  const std::string source = kernel_file("build/loops.cl");
  TRIGGER { expect_each_kernel(gpu, gpu.build(source), cases); }
  WORKAROUND { expect_each_kernel(gpu, gpu.build(source, "-cl-opt-disable"), cases); }
}

// Mesa's llvmpipe guards against endless shaders by leaving every loop after 65,535 turns, and reports success.
PROBE({.id = "build.long-loop",
       .summary = "A loop of 100,000 turns runs to its end",
       .spec = c_spec("the-opencl-c-programming-language"),
       .rule = "Loops have no limit on their turns, and a kernel that is cut short must end with an error.",
       .uses = {"for", "while"},
       .reports = {"https://github.com/ggml-org/llama.cpp/pull/13813"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Spread the turns over several launches of at most 20,000 each."}) {
  constexpr cl_uint all_turns = 100'000;
  constexpr cl_uint most_counted = 2 * all_turns;
  const auto in_launches_of = [&](cl_uint turns) {
    const cl::Kernel kernel = gpu.kernel(R"(
      kernel void k(global uint* state, uint turns) {
        uint mixed = *state;
        for (uint i = 0; i < turns; ++i) mixed = mixed * 1664525u + 1;
        *state = mixed;
      })");
    std::vector<cl_uint> state{1};
    for (cl_uint done = 0; done < all_turns; done += turns) state = gpu.run(kernel, state, 1, cl::NullRange, turns);
    cl_uint taken = 0;
    for (cl_uint mixed = 1; mixed != state[0] && taken <= most_counted; mixed = mixed * 1664525U + 1) ++taken;
    expect(taken == all_turns, text("the result of ", all_turns, " turns"),
           taken > most_counted ? "another" : text("that of ", taken));
  };
  TRIGGER { in_launches_of(all_turns); }
  WORKAROUND { in_launches_of(20'000); }
}

// Inlining such a helper leaves a marker in LLVM's code, which Oclgrind takes for an undefined function.
PROBE({.id = "build.restrict-in-helper",
       .summary = "A helper with restrict pointers can be called",
       .spec = c_spec("restrictions"),
       .rule = "restrict is supported as in C99.",
       .uses = {"restrict"},
       .reports = {"https://github.com/jrprice/Oclgrind/issues/223"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Leave restrict out."}) {
  const auto copies = [&](const std::string& qualifier) {
    const std::string source = "#define UNALIASED " + qualifier + R"(
      void add_one(global int* UNALIASED to, global const int* UNALIASED from) { *to = *from + 1; }
      kernel void k(global int* out) { add_one(out, out + 1); })";
    expect_values("out", gpu.run<cl_int>(gpu.kernel(source), {0, 41}, 1), {42, 41});
  };
  TRIGGER { copies("restrict"); }
  WORKAROUND { copies(""); }
}

// Both values sit in constant registers of an Adreno 663, whose instructions take only one, and the build fails.
PROBE({.id = "build.minimum-of-argument-and-local-size",
       .summary = "The minimum of a scalar argument and the local size builds and is right",
       .spec = c_spec("integer-functions"),
       .rule = "min takes any two integers of one type.",
       .uses = {"min", "get_local_size"},
       .reports = {"https://github.com/qualcomm/GenieX/pull/1284"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass the local size through a volatile variable."}) {
  const auto takes_minimum = [&](const std::string& statements) {
    const std::string source = "kernel void k(global int* data, int n) { " + statements + " }";
    const cl::Program program = gpu.build(source);
    const cl_int group = std::min<size_t>(3, gpu.group_limit({program, "k"}));
    for (const cl_int n : {5, 2, -4}) {
      expect_two_groups(gpu, program, "k", group, n, [&](int) { return std::min(n, group); });
    }
  };
  TRIGGER { takes_minimum("data[get_global_id(0)] = min(n, (int)get_local_size(0));"); }
  WORKAROUND { takes_minimum("volatile int size = get_local_size(0); data[get_global_id(0)] = min(n, size);"); }
}

// NVIDIA's back end died on an array of structs, PoCL's on structs in local memory, and Boost.Compute avoids assigning
// structs on AMD's drivers.
PROBE({.id = "build.struct-assignment",
       .summary = "Structs can be assigned between address spaces, kept in arrays, passed and returned",
       .spec = c_spec("operators-assignment"),
       .rule = "Assigning a struct copies every member, as in C99.",
       .uses = {"struct"},
       .reports = {"https://github.com/OP-DSL/OPS/issues/9", "https://github.com/pocl/pocl/issues/195"},
       .needs = {with_groups_of(4)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Copy structs member by member."}) {
  const auto check = [&](const std::string& options) {
    expect_two_groups(gpu, gpu.build(kernel_file("build/structs.cl"), options), "k", 4, 2,
                      [](int id) { return 100 * id + (id % 2 ? 10 : 5); });
  };
  TRIGGER { check(""); }
  WORKAROUND { check("-D BY_MEMBERS"); }
}

// John the Ripper writes whole words instead on AMD's older drivers, which lost such stores.
PROBE({.id = "build.byte-stores-into-words",
       .summary = "Bytes stored through a cast pointer change the words of a private array",
       .spec = c_spec("aliasing-rules"),
       .rule = "A pointer to a character type may alias any object, and bytes are addressable from OpenCL 1.1.",
       .uses = {"cl_khr_byte_addressable_store", "uchar"},
       .needs = {with_language(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Change the byte by reading, masking and writing its whole word."}) {
  const auto stores_with = [&](const std::string& statement) {
    const std::string source = R"(
      kernel void k(global int* data, int n) {
        uint words[4] = {0, 0, 0, 0};
        for (int i = 0; i < n; ++i) )" +
                               statement + R"(
        data[get_global_id(0)] = words[get_global_id(0)] + words[2];
      })";
    expect_two_groups(gpu, gpu.build(source), "k", 1, 8, [](int id) { return 0x01010101 * (id + 1); });
  };
  TRIGGER { stores_with("((uchar*)words)[i] = i / 4 + 1;"); }
  WORKAROUND { stores_with("words[i / 4] = (words[i / 4] & ~(255u << i % 4 * 8)) | (i / 4 + 1) << i % 4 * 8;"); }
}

template <class T>
static std::vector<T> seeded_table(size_t length) {
  std::vector<T> table(length);
  std::ranges::generate(table, std::mt19937(length));
  return table;
}

template <class T>
static std::string constant_table(const std::string& declarator, const std::vector<T>& table) {
  std::string source = "constant " + declarator + "[] = {";
  for (const T value : table) source += text(value, ", ");
  return source + "};\n";
}

// John the Ripper keeps its tables in global memory on NVIDIA's oldest GPUs, which had trouble with constant memory.
PROBE({.id = "build.constant-tables",
       .summary = "Tables in constant memory, of the program and of an argument, are read at computed indices",
       .spec = c_spec("constant-or-constant"),
       .rule = "Constant memory is read like any other, through any pointer to it.",
       .uses = {"constant", "__constant"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass tables as global const buffers."}) {
  // Tables of odd lengths and unlike elements lie side by side, so each must be aligned anew.
  const auto bytes = seeded_table<cl_uchar>(251);
  const auto shorts = seeded_table<cl_ushort>(127);
  const auto own = seeded_table<cl_int>(61);
  const auto given = seeded_table<cl_int>(62);
  const auto looks_up = [&](const std::string& head, const auto&... tables) {
    const cl::Kernel kernel = gpu.kernel(head + R"( {
      const int id = get_global_id(0);
      out[id] = (id % 2 ? own : given)[id * 7 % 61] ^ shorts[id * 3 % 127] ^ bytes[id * 5 % 251] << 16;
    })");
    std::vector<cl_int> expected(256);
    for (size_t id = 0; id < expected.size(); ++id) {
      expected[id] = (id % 2 ? own : given)[id * 7 % 61] ^ shorts[id * 3 % 127] ^ bytes[id * 5 % 251] << 16;
    }
    const std::vector<cl_int> zeros(expected.size());
    expect_values("out", gpu.run(kernel, zeros, zeros.size(), cl::NullRange, gpu.buffer(tables)...), expected);
  };
  TRIGGER {
    looks_up(constant_table("uchar bytes", bytes) + constant_table("ushort shorts", shorts) +
                 constant_table("int own", own) + "kernel void k(global int* out, constant int* given)",
             given);
  }
  WORKAROUND {
    looks_up(
        "kernel void k(global int* out, global const int* given, global const int* own, global const ushort* shorts, "
        "global const uchar* bytes)",
        given, own, shorts, bytes);
  }
}

}  // namespace clq
