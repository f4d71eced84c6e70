// How much a kernel can be handed: constant buffers, arguments by value, and program-scope variables.
#include <random>

#include "launches.hpp"

namespace clq {
namespace {

constexpr cl_ulong most_table_bytes = 256 << 20;
constexpr size_t most_struct_bytes = 1 << 20;

// Reads places all over a table that holds nothing else.
void expect_table_read(const Gpu& gpu, const std::string& space, size_t bytes) {
  const auto kernel = shared_kernel(
      gpu, "kernel void k(global uint* io, " + space + " uint* table) { io += get_global_id(0); *io = table[*io]; }");
  const cl::Buffer table(gpu.context, CL_MEM_READ_ONLY, bytes);
  const auto places = spread_places<cl_uint>(bytes / sizeof(cl_uint));
  for (const cl_uint place : places) {
    const cl_uint value = ~place;
    gpu.queue.enqueueWriteBuffer(table, CL_TRUE, place * sizeof value, sizeof value, &value);
  }
  expect_values("the words read", gpu.run(kernel, places, places.size(), 1, table), complements_of(places));
}

// A kernel whose `count` further parameters have this type, and which copies `prefix` of each to its first.
std::string copying_source(size_t count, const std::string& type, const std::string& prefix) {
  std::string parameters;
  std::string body;
  for (size_t i = 0; i < count; ++i) {
    parameters += text(",\n    ", type, " p", i);
    body += text("  out[", i, "] = ", prefix, "p", i, ";\n");
  }
  return "kernel void k(global uint* out" + parameters + ") {\n" + body + "}\n";
}

std::vector<cl_uint> seeded_words(size_t count) {
  std::vector<cl_uint> values(count);
  std::ranges::generate(values, std::mt19937(count));
  return values;
}

void expect_pointers_arrive(const Gpu& gpu, cl::Kernel kernel, size_t count) {
  std::vector<cl::Buffer> tables;
  for (const cl_uint word : seeded_words(count)) {
    tables.push_back(gpu.buffer<cl_uint>({word}));
    kernel.setArg(tables.size(), tables.back());
  }
  expect_values("the arguments", gpu.run(kernel, std::vector<cl_uint>(count), 1, 1), seeded_words(count));
}

// The bytes of arguments that are left beside one pointer.
size_t parameter_room(const Gpu& gpu) { return gpu.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) - sizeof(cl_ulong); }

// The indices are constants, since a variable one can make a GPU copy the struct for each work-item.
std::string block_source(size_t word_count, const std::string& passed) {
  std::string body;
  for (const size_t place : spread_places(word_count)) body += text("  *out++ = BLOCK.word[", place, "];\n");
  return text("typedef struct { uint word[", word_count, "]; } Block;\nkernel void k(global uint* out, ", passed,
              ") {\n", body, "}\n");
}

void expect_block_read(const Gpu& gpu, const cl::Kernel& kernel, const std::vector<cl_uint>& block) {
  std::vector<cl_uint> expected;
  for (const size_t place : spread_places(block.size())) expected.push_back(block[place]);
  expect_values("the words read", gpu.run(kernel, std::vector<cl_uint>(expected.size()), 1, 1), expected);
}

void expect_block_arrives(const Gpu& gpu, cl::Kernel kernel, size_t count) {
  const auto block = seeded_words(count);
  kernel.setArg(1, count * sizeof(cl_uint), block.data());
  expect_block_read(gpu, kernel, block);
}

void expect_block_by_value(const Gpu& gpu, size_t count) {
  expect_block_arrives(gpu, shared_kernel(gpu, block_source(count, "Block block"), "-DBLOCK=block"), count);
}

void expect_block_in_buffer(const Gpu& gpu, size_t count) {
  auto kernel = gpu.kernel(block_source(count, "global const Block* block"), "-DBLOCK=block[0]");
  const auto block = seeded_words(count);
  const cl::Buffer copy = gpu.buffer(block);
  kernel.setArg(1, copy);
  expect_block_read(gpu, kernel, block);
}

void with_global_variables(const Gpu& gpu) {
  skip_unless(gpu.info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE) > 0,
              "the device does not claim program-scope variables");
}

}  // namespace

// A GPU's constant bank is small and the driver keeps part of it. Some drivers report gigabytes here; the first
// 256 MiB of those are tried.
PROBE({.id = "limits.constant-buffer-at-limit",
       .kind = Kind::portability,
       .summary = "A constant argument of CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE can be read from end to end",
       .spec = api_spec("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
       .rule = "The size is valid, though any launch may run out of resources.",
       .uses = {"constant", "__constant"},
       .workaround = "Declare large tables global const."}) {
  const size_t bytes = std::min({gpu.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                                 gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE), most_table_bytes});
  CONTROL { expect_table_read(gpu, "constant", 256); }
  TRIGGER { expect_table_read(gpu, "constant", bytes); }
  WORKAROUND { expect_table_read(gpu, "global const", bytes); }
}

// A table that outgrows the constant bank should not quietly read as something else.
PROBE({.id = "limits.constant-buffer-above-limit",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A constant argument of twice CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE is refused, or else works",
       .spec = api_spec("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE"),
       .rule = "No error is tied to this limit, and nothing says what a kernel that exceeds it reads.",
       .uses = {"constant", "__constant"},
       .builds_on = {"limits.constant-buffer-at-limit"},
       .workaround = "Declare large tables global const.",
       .risky = true}) {
  const auto limit = gpu.info<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  skip_unless(limit <= std::min(gpu.info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 2, most_table_bytes),
              "the limit is too near that of any buffer");
  TRIGGER {
    expect_refused_or_right(CL_SUCCESS, [&] { expect_table_read(gpu, "constant", 2 * limit); });
  }
  WORKAROUND { expect_table_read(gpu, "global const", 2 * limit); }
}

// Each takes a bank of its own on a GPU, and the driver needs one for the other arguments.
PROBE({.id = "limits.constant-arguments-at-limit",
       .summary = "A kernel takes CL_DEVICE_MAX_CONSTANT_ARGS constant pointers",
       .spec = api_spec("CL_DEVICE_MAX_CONSTANT_ARGS"),
       .rule = "That many arguments may be constant, as far as the limits on all arguments allow.",
       .uses = {"constant", "__constant"},
       .workaround = "Declare the pointers global const."}) {
  const size_t count = std::min<size_t>(gpu.info<cl_uint>(CL_DEVICE_MAX_CONSTANT_ARGS), argument_limit(gpu) - 1);
  const auto pass = [&](const std::string& type) {
    skip_if_exhausted([&] { expect_pointers_arrive(gpu, gpu.kernel(copying_source(count, type, "*")), count); });
  };
  CONTROL { expect_table_read(gpu, "constant", 256); }
  TRIGGER { pass("constant uint*"); }
  WORKAROUND { pass("global const uint*"); }
}

// Generated kernels grow such lists. Drivers keep arguments in tables of a fixed length.
PROBE({.id = "limits.many-arguments",
       .summary = "A kernel takes 128 arguments, or as many as CL_DEVICE_MAX_PARAMETER_SIZE holds at 8 bytes each",
       .spec = api_spec("CL_DEVICE_MAX_PARAMETER_SIZE"),
       .rule = "Even at the least size of 1024 bytes, a kernel may have 128 arguments.",
       .uses = {"clSetKernelArg"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Gather the values in a struct, and pass that in a buffer."}) {
  const size_t count = argument_limit(gpu) - 1;
  TRIGGER {
    auto kernel = gpu.kernel(copying_source(count, "uint", ""));
    const auto values = seeded_words(count);
    for (size_t i = 0; i < count; ++i) kernel.setArg(i + 1, values[i]);
    expect_values("the arguments", gpu.run(kernel, std::vector<cl_uint>(count), 1, 1), values);
  }
  WORKAROUND { expect_block_in_buffer(gpu, count); }
}

// Drivers add hidden arguments of their own, and have to leave room for them in the limit that they report.
PROBE({.id = "limits.argument-bytes-at-limit",
       .summary = "A pointer and a struct that together fill CL_DEVICE_MAX_PARAMETER_SIZE reach the kernel",
       .spec = api_spec("CL_DEVICE_MAX_PARAMETER_SIZE"),
       .rule = "A kernel's arguments may take that many bytes in all.",
       .uses = {"clSetKernelArg"},
       .workaround = "Pass the struct in a buffer."}) {
  const size_t word_count = std::min<size_t>(parameter_room(gpu), most_struct_bytes) / sizeof(cl_uint);
  CONTROL { expect_block_by_value(gpu, 4); }
  TRIGGER {
    skip_if_exhausted([&] { expect_block_by_value(gpu, word_count); });
  }
  WORKAROUND { expect_block_in_buffer(gpu, word_count); }
}

// A struct that has grown past the limit should not arrive cut short.
PROBE({.id = "limits.argument-bytes-above-limit",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "A struct argument of twice CL_DEVICE_MAX_PARAMETER_SIZE is refused, or else arrives whole",
       .spec = api_spec("CL_DEVICE_MAX_PARAMETER_SIZE"),
       .rule = "No error is tied to this limit, and nothing says what a kernel that exceeds it receives.",
       .uses = {"clSetKernelArg"},
       .symptom = Symptom::crash,
       .workaround = "Pass the struct in a buffer.",
       .risky = true}) {
  const size_t word_count = 2 * gpu.info<size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_uint);
  skip_unless(word_count * sizeof(cl_uint) <= most_struct_bytes,
              "the limit is above any struct that a program would pass");
  CONTROL { expect_block_by_value(gpu, 4); }
  TRIGGER {
    const Build built = gpu.try_build(block_source(word_count, "Block block"), "-DBLOCK=block");
    expect_refused_or_right(built.code, [&] { expect_block_arrives(gpu, {built.program, "k"}, word_count); });
  }
  WORKAROUND { expect_block_in_buffer(gpu, word_count); }
}

// The second launch reads what the first one left. Limits above 256 MiB are tried up to there.
PROBE({.id = "limits.global-variable-at-limit",
       .summary = "A program-scope variable of CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE can be used from end to end",
       .spec = api_spec("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE"),
       .rule = "One variable may take that many bytes, and keeps its value from one launch to the next.",
       .uses = {"global", "__global"},
       .needs = {with_opencl(2, 0), with_global_variables},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Keep the data in a buffer, and pass it to each kernel."}) {
  const cl_uint word_count =
      std::min<size_t>(gpu.info<size_t>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE), most_table_bytes) / sizeof(cl_uint);
  const std::string body = "{ io += get_global_id(0); uint old = kept[*io]; kept[*io] = ~*io; *io = old; }";
  const auto expect_words_kept = [&](const cl::Kernel& exchange, const auto&... kept) {
    const auto places = spread_places(word_count);
    gpu.run(exchange, places, places.size(), 1, kept...);
    expect_values("the words kept", gpu.run(exchange, places, places.size(), 1, kept...), complements_of(places));
  };
  TRIGGER {
    const auto source = text("global uint kept[", word_count, "];\nkernel void k(global uint* io) ", body);
    skip_if_exhausted([&] { expect_words_kept(gpu.kernel(source, modern_c_option(gpu))); });
  }
  WORKAROUND {
    expect_words_kept(gpu.kernel("kernel void k(global uint* io, global uint* kept) " + body),
                      gpu.buffer(std::vector<cl_uint>(word_count)));
  }
}

// Compilers count on this, and load such vectors with instructions that fault or round the address down. A driver
// that packs local arguments end to end breaks it after one of odd size, as Clover does.
PROBE({.id = "limits.pointer-argument-alignment",
       .summary = "Global, constant and local arguments are aligned for the 64-byte vectors that they point to",
       .spec = c_spec("alignment-of-types"),
       .rule = "Data is aligned to its type's size, and the compiler may assume that of a pointer argument's target.",
       .uses = {"clSetKernelArg"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Round the size of every local argument up to a multiple of 128 bytes."},
      Cases<size_t>{{"space=global", 0}, {"space=constant", 1}, {"space=local", 2}}) {
  const auto expect_aligned_after = [&](size_t local_bytes) {
    const auto kernel = gpu.kernel(kernel_file("limits/argument_addresses.cl"));
    const auto vector = [&] { return gpu.buffer(std::vector<cl_int>(16)); };
    const auto addresses =
        gpu.run<cl_uint>(kernel, {0, 0, 0}, 1, 1, vector(), vector(), cl::Local(local_bytes), cl::Local(128));
    cases.each([&](size_t place) { expect_equal("the address modulo 64", addresses[place] % sizeof(cl_int16), 0); });
  };
  TRIGGER { expect_aligned_after(sizeof(cl_int)); }
  WORKAROUND { expect_aligned_after(128); }
}

}  // namespace clq
