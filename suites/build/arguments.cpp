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
    expect_equal("CL_KERNEL_NUM_ARGS", kernel.getInfo<CL_KERNEL_NUM_ARGS>(), 6);
    expect_values("members", gpu.run(kernel, std::vector<cl_int>(13), 1, cl::NullRange, structs..., 13),
                  {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13});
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

// Vectors of three are padded, short ones travel in integer registers and long ones on the stack, each with its own
// alignment. The runtime and the compiler have to agree on all of them.
PROBE({.id = "build.vector-arguments",
       .summary = "Scalars and vectors of each width and lane size arrive whole, side by side in one kernel",
       .spec = api_spec("clSetKernelArg"),
       .rule = "An argument may have any built-in scalar or vector type, and its bytes are copied.",
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const std::vector<std::pair<std::string, decltype(&set_lanes<cl_char>)>> lanes = {{"char", set_lanes<cl_char>},
                                                                                      {"short", set_lanes<cl_short>},
                                                                                      {"float", set_lanes<cl_float>},
                                                                                      {"long", set_lanes<cl_long>}};
    const std::vector<size_t> widths = {16, 8, 4, 3, 2, 1};
    std::vector<std::string> types;
    std::string parameters, body;
    for (const size_t width : widths) {
      for (const auto& lane : lanes) {
        const std::string name = text("a", types.size());
        parameters += ", " + types.emplace_back(lane.first + (width > 1 ? text(width) : "")) + " " + name;
        body += "  *out++ = 0";
        for (size_t i = 0; i < width; ++i) {
          body += text(" | (", name, width > 1 ? text(".s", std::hex, i) : "", " != ", i + 1, ") << ", i);
        }
        body += ";\n";
      }
    }
    cl::Kernel kernel = gpu.kernel("kernel void k(global int* out" + parameters + ") {\n" + body + "}");
    for (cl_uint i = 0; i < types.size(); ++i) lanes[i % lanes.size()].second(kernel, i + 1, widths[i / lanes.size()]);
    const auto wrong_lanes = gpu.run(kernel, std::vector<cl_int>(types.size(), -1), 1);
    Cases cases;
    for (size_t i = 0; i < types.size(); ++i) {
      cases.check(types[i], [&] { expect_equal("the mask of wrong lanes", wrong_lanes[i], 0); });
    }
    cases.expect_all_held();
  }
}

const std::string appends_digit = "kernel void k(global int* out, int digit) { *out = *out * 10 + digit; }";

// Every time-stepping loop changes an argument while earlier launches are still queued.
PROBE({.id = "build.arguments-fixed-at-enqueue",
       .summary = "A queued launch keeps its arguments when they are set again, and the others stay set",
       .spec = api_spec("clSetKernelArg"),
       .rule = "The value is copied, and is used by every enqueue until that argument is set again.",
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Set every argument before every launch."}) {
  const auto three_launches = [&](bool set_all) {
    cl::Kernel kernel = gpu.kernel(appends_digit);
    const cl::Buffer out = gpu.buffer<cl_int>({0});
    for (cl_int digit = 1; digit <= 3; ++digit) {
      if (set_all || digit == 1) kernel.setArg(0, out);
      kernel.setArg(1, digit);
      gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    }
    expect_values("out", gpu.read<cl_int>(out), {123});
  };
  TRIGGER { three_launches(false); }
  WORKAROUND { three_launches(true); }
}

// Setting arguments is not thread-safe, so each thread of an application clones the kernel.
PROBE({.id = "build.cloned-kernel",
       .summary = "A clone starts with its original's arguments, and then has its own",
       .spec = api_spec("clCloneKernel"),
       .rule = "A clone is ready to enqueue if the original was, and setting its arguments leaves the original's.",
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
