// Values that reach a kernel as its arguments.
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

// Lane i of the argument holds i + 1.
template <class Lane>
static void set_lanes(cl::Kernel& kernel, cl_uint index, size_t width) {
  std::vector<Lane> lanes(width == 3 ? 4 : width);
  for (size_t i = 0; i < width; ++i) lanes[i] = Lane(i + 1);
  kernel.setArg(index, lanes.size() * sizeof(Lane), lanes.data());
}

struct VectorArgument {
  cl_uint position = 0;  // Among the arguments that follow `out`.
  size_t width = 1;
  void (*set)(cl::Kernel&, cl_uint index, size_t width) = nullptr;
};

// Each id is the argument's type.
static Cases<VectorArgument> vector_arguments() {
  Cases<VectorArgument> cases;
  for (const size_t width : {16, 8, 4, 3, 2, 1}) {
    const std::string suffix = width > 1 ? text(width) : "";
    const auto add = [&](const std::string& lane, decltype(VectorArgument::set) set) {
      cases.push_back({lane + suffix, {cl_uint(cases.size()), width, set}});
    };
    add("char", set_lanes<cl_char>);
    add("short", set_lanes<cl_short>);
    add("float", set_lanes<cl_float>);
    add("long", set_lanes<cl_long>);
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
      body += text(" | (", lane, " != ", i + 1, ") << ", i);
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
    for (const auto& one : cases.all) one.param.set(kernel, one.param.position + 1, one.param.width);
    const auto wrong_lanes = gpu.run(kernel, std::vector<cl_int>(cases.all.size(), -1), 1);
    cases.each([&](const VectorArgument& argument) {
      expect_equal("the mask of wrong lanes", wrong_lanes[argument.position], 0);
    });
  }
}

const std::string appends_digit = "kernel void k(global int* out, int digit) { *out = *out * 10 + digit; }";

// Every time-stepping loop changes an argument while earlier launches are still queued.
PROBE({.id = "build.arguments-fixed-at-enqueue",
       .summary = "A queued launch keeps its arguments when they are set again, and the others stay set",
       .spec = api_spec("clSetKernelArg"),
       .rule = "The value is copied, and is used by every enqueue until that argument is set again.",
       .uses = {"clSetKernelArg", "clEnqueueNDRangeKernel"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Set every argument before every launch."}) {
  enum class Set { what_changes, all };
  const auto three_launches = [&](Set set) {
    cl::Kernel kernel = gpu.kernel(appends_digit);
    const cl::Buffer out = gpu.buffer<cl_int>({0});
    for (cl_int digit = 1; digit <= 3; ++digit) {
      if (set == Set::all || digit == 1) kernel.setArg(0, out);
      kernel.setArg(1, digit);
      gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    }
    expect_values("out", gpu.read<cl_int>(out), {123});
  };
  TRIGGER { three_launches(Set::what_changes); }
  WORKAROUND { three_launches(Set::all); }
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
    cl::Kernel original = gpu.kernel(appends_digit);
    const cl::Buffer out = gpu.buffer<cl_int>({0});
    gpu.launch(original, 1, cl::NullRange, out, 1);
    cl::Kernel copy = copy_of(original, out);
    gpu.launch(copy, 1, cl::NullRange);
    copy.setArg(1, 2);
    gpu.launch(copy, 1, cl::NullRange);
    gpu.launch(original, 1, cl::NullRange);
    expect_values("out", gpu.read<cl_int>(out), {1121});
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
       .summary = "A null buffer arrives as a null pointer, and a load from it behind a false condition is not made",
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
    expect_values("out", gpu.run(kernel, std::vector<cl_int>(8), 8, cl::NullRange, optional, 0),
                  std::vector<cl_int>(8, optional() ? 11 : 10));
  };
  TRIGGER { check(cl::Buffer()); }
  WORKAROUND { check(gpu.buffer<cl_int>({0})); }
}

}  // namespace clq
