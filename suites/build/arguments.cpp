// Values that reach a kernel as its arguments.
#include <random>

#include "../queues/gates.hpp"
#include "programs.hpp"

namespace clq {

struct Wrapped {
  cl_float value;
};

struct Complex {
  cl_float real, imaginary;
};

struct Mixed {
  cl_char tag;
  cl_short count;
  cl_int whole;
  Complex inner;
};

struct Large {
  cl_char tag;
  cl_int4 aligned;
  cl_int row[20];
};

// A processor's calling convention passes small structs in registers. PoCL up to 0.13 then counted one as two
// arguments, which PyOpenCL tests for when it starts; on Apple's CPU device PyOpenCL refuses complex arguments.
PROBE({.id = "build.struct-arguments",
       .summary = "Structs of 4 to 112 bytes count as one argument each and arrive whole",
       .spec = api_spec("clSetKernelArg"),
       .rule = "An argument may be a struct, laid out by the alignment of its members, whose bytes are copied.",
       .uses = {"clSetKernelArg", "struct"},
       .reports = {"https://github.com/pocl/pocl/issues/197"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass each struct in a buffer."}) {
  const Wrapped wrapped{1};
  const Complex complex{2, 3};
  const Mixed mixed{4, 5, 6, {7, 8}};
  Large large{9, {{10, 0, 0, 11}}};
  large.row[19] = 12;
  const auto check = [&](const std::string& options, const auto&... structs) {
    const cl::Kernel kernel = gpu.kernel(kernel_file("build/struct_arguments.cl"), options);
    cases.check<"CL_KERNEL_NUM_ARGS">(
        [&] { expect_answer("CL_KERNEL_NUM_ARGS", kernel.getInfo<CL_KERNEL_NUM_ARGS>(), 6); });
    cases.check<"members">([&] {
      expect_values("members", gpu.run(kernel, std::vector<cl_int>(13), 1, cl::NullRange, structs..., 13),
                    {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13});
    });
  };
  TRIGGER { check("", wrapped, complex, mixed, large); }
  WORKAROUND {
    const auto stored = [&](const auto& value) { return gpu.buffer(std::vector{value}); };
    check("-D IN_BUFFERS", stored(wrapped), stored(complex), stored(mixed), stored(large));
  }
}

// No two lanes of one size are alike, and none has a byte of zero. Taken as a float, each is a normal number.
template <class Bits>
static Bits lane_bits(cl_uint position, size_t lane) {
  constexpr cl_ulong upper_bytes = 0x9182736445362700;
  constexpr cl_uint types = 4, most_lanes = 16;
  return Bits(upper_bytes + 1 + position / types * most_lanes + lane);
}

template <class Bits>
static void set_lanes(cl::Kernel& kernel, cl_uint position, size_t width) {
  std::vector<Bits> lanes(width == 3 ? 4 : width);
  for (size_t i = 0; i < width; ++i) lanes[i] = lane_bits<Bits>(position, i);
  kernel.setArg(position + 1, lanes.size() * sizeof(Bits), lanes.data());
}

struct VectorArgument {
  cl_uint position = 0;  // Among the arguments that follow `out`.
  size_t width = 1;
  std::string bits;  // The unsigned type of a lane's size.
  void (*set)(cl::Kernel&, cl_uint position, size_t width) = nullptr;
};

// Each id is the argument's type.
static Cases<VectorArgument> vector_arguments() {
  Cases<VectorArgument> cases;
  for (const size_t width : {16, 8, 4, 3, 2, 1}) {
    const std::string suffix = width > 1 ? text(width) : "";
    const auto add = [&](const std::string& lane, const std::string& bits, decltype(VectorArgument::set) set) {
      cases.push_back({lane + suffix, {cl_uint(cases.size()), width, bits, set}});
    };
    add("char", "uchar", set_lanes<cl_uchar>);
    add("short", "ushort", set_lanes<cl_ushort>);
    add("float", "uint", set_lanes<cl_uint>);
    add("long", "ulong", set_lanes<cl_ulong>);
  }
  return cases;
}

// For each argument the kernel stores a mask of the lanes that are wrong.
static std::string compares_lanes(const Cases<VectorArgument>& arguments) {
  std::string parameters;
  std::string body;
  for (const auto& argument : arguments) {
    const std::string name = text("a", argument.param.position);
    parameters += ", " + argument.id + " " + name;
    body += "  *out++ = 0";
    for (size_t i = 0; i < argument.param.width; ++i) {
      const std::string lane = argument.param.width > 1 ? text(name, ".s", std::hex, i) : name;
      const std::string& bits = argument.param.bits;
      const auto due = lane_bits<cl_ulong>(argument.param.position, i);
      body += text(" | (as_", bits, "(", lane, ") != (", bits, ")", due, "UL) << ", i);
    }
    body += ";\n";
  }
  return "kernel void k(global int* out" + parameters + ") {\n" + body + "}";
}

// Vectors of three are padded, short ones travel in integer registers and long ones on the stack, each with its own
// alignment. The runtime and the compiler have to agree on all of them.
PROBE({.id = "build.vector-arguments",
       .summary = "Scalars and vectors of each width and lane size arrive whole, side by side in one kernel",
       .spec = api_spec("clSetKernelArg"),
       .rule = "An argument may have any built-in scalar or vector type, and its bytes are copied.",
       .uses = {"clSetKernelArg"},
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      vector_arguments()) {
  TRIGGER {
    // Where an argument lies depends on those before it, so the kernel has them all, whichever are chosen.
    cl::Kernel kernel = gpu.kernel(compares_lanes(cases.all));
    for (const auto& one : cases.all) one.param.set(kernel, one.param.position, one.param.width);
    const auto wrong_lanes = gpu.run(kernel, std::vector<cl_int>(cases.all.size(), -1), 1);
    cases.each([&](const VectorArgument& argument) {
      expect_equal("the mask of wrong lanes", wrong_lanes[argument.position], 0);
    });
  }
}

// Every time-stepping loop changes some arguments while earlier launches are still queued. Here none of the launches
// can start before the last is enqueued, and the host's variables are overwritten meanwhile.
PROBE({.id = "build.arguments-fixed-at-enqueue",
       .summary = "A queued launch keeps its arguments when they are set again, and the others stay set",
       .spec = api_spec("clSetKernelArg"),
       .rule = "The value is copied, and is used by every enqueue until that argument is set again.",
       .uses = {"clSetKernelArg", "clEnqueueNDRangeKernel"},
       .builds_on = {"queues.arguments-taken-at-enqueue"},
       .workaround = "Set every argument before every launch."}) {
  enum class Set { what_changes, all };
  const auto many_launches = [&](Set set) {
    cl::Kernel kernel = gpu.kernel(
        "kernel void k(global uint* out, uint narrow, uint16 wide) { *out = *out * 3 + narrow + (wide.s0 ^ wide.sf); "
        "}");
    const std::array outs{gpu.buffer<cl_uint>({0}), gpu.buffer<cl_uint>({0})};
    std::array<cl_uint, 2> expected{};
    size_t side = 0;
    cl_uint narrow = 0;
    cl_uint16 wide{};
    std::mt19937 random(1);
    UserGate gate(gpu);
    constexpr int launches = 40;
    for (int launch = 0; launch < launches; ++launch) {
      const auto changed = launch == 0 ? ~0U : random();
      if (changed & 1) side = 1 - side;
      if (changed & 2) narrow = random();
      if (changed & 4) std::ranges::generate(wide.s, std::ref(random));
      if (set == Set::all || changed & 1) kernel.setArg(0, outs.at(side));
      if (set == Set::all || changed & 2) kernel.setArg(1, narrow);
      if (set == Set::all || changed & 4) kernel.setArg(2, wide);
      gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1, cl::NullRange, launch == 0 ? &gate.list : nullptr);
      expected.at(side) = expected.at(side) * 3 + narrow + (wide.s[0] ^ wide.s[15]);
    }
    gate.open();
    expect_values("the first buffer", gpu.read<cl_uint>(outs[0]), {expected[0]});
    expect_values("the second buffer", gpu.read<cl_uint>(outs[1]), {expected[1]});
  };
  TRIGGER { many_launches(Set::what_changes); }
  WORKAROUND { many_launches(Set::all); }
}

// Setting arguments is not thread-safe, so each thread of an application clones the kernel.
PROBE({.id = "build.cloned-kernel",
       .summary = "A clone starts with its original's arguments, and then has its own",
       .spec = api_spec("clCloneKernel"),
       .rule = "A clone is ready to enqueue if the original was, and setting its arguments leaves the original's.",
       .uses = {"clCloneKernel"},
       .needs = {with_opencl(2, 1)},
       .builds_on = {"build.arguments-fixed-at-enqueue"},
       .workaround = "Create a second kernel from the program, and set its arguments again."}) {
  const auto check = [&](const std::function<cl::Kernel(cl::Kernel&, const cl::Buffer&)>& copy_of) {
    cl::Kernel original = gpu.kernel("kernel void k(global int* out, int digit) { *out = *out * 10 + digit; }");
    const cl::Buffer out = gpu.buffer<cl_int>({0});
    gpu.launch(original, 1, cl::NullRange, out, 1);
    cl::Kernel copy = copy_of(original, out);
    original.setArg(1, 3);
    gpu.launch(copy, 1, cl::NullRange);
    copy.setArg(1, 2);
    gpu.launch(copy, 1, cl::NullRange);
    gpu.launch(original, 1, cl::NullRange);
    expect_values("out", gpu.read<cl_int>(out), {1123});
  };
  TRIGGER {
    check([](cl::Kernel& original, const cl::Buffer&) { return original.clone(); });
  }
  WORKAROUND {
    check([](cl::Kernel& original, const cl::Buffer& out) {
      cl::Kernel second(original.getInfo<CL_KERNEL_PROGRAM>(), "k");
      second.setArg(0, out);
      second.setArg(1, 1);
      return second;
    });
  }
}

// Optional inputs are passed as null. A compiler that turns the condition into a select loads from them all the same.
PROBE({.id = "build.null-buffer-argument",
       .summary =
           "A null buffer arrives as a null pointer, also after a real one, and a guarded load from it is not made",
       .spec = api_spec("clSetKernelArg"),
       .rule = "A global pointer argument may be set to null, and only the chosen arm of ?: is evaluated.",
       .uses = {"clSetKernelArg"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass a small buffer that is never used, and a count of zero."}) {
  const auto check = [&](const cl::Buffer& optional) {
    const cl::Kernel kernel = gpu.kernel(R"(
      kernel void k(global int* out, global const int* optional, int count) {
        const int me = get_global_id(0);
        out[me] = (me < count ? optional[count - 1] : 10) + (optional != 0);
      })");
    const auto expect_gives = [&](cl_int value, const cl::Buffer& input, cl_int count) {
      expect_values("out", gpu.run(kernel, std::vector<cl_int>(8), 8, cl::NullRange, input, count),
                    std::vector<cl_int>(8, value));
    };
    const cl::Buffer present = gpu.buffer(std::vector<cl_int>(8, 41));
    expect_gives(optional() ? 11 : 10, optional, 0);
    expect_gives(42, present, 8);
    expect_gives(optional() ? 11 : 10, optional, 0);
  };
  TRIGGER { check(cl::Buffer()); }
  WORKAROUND { check(gpu.buffer<cl_int>({0})); }
}

}  // namespace clq
