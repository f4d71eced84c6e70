// What programs, kernels and their arguments say of themselves.
#include <set>
#include <sstream>

#include "programs.hpp"

namespace clq {

const std::string two_kernels = increment_source + R"(
  int twice(int x) { return 2 * x; }
  kernel void scale(global int* out, local int* scratch, int unused) { *out = twice(*out); })";

// Checks one answer of a clGet...Info call, whose type is that of `expected`.
template <class T, class Ask>
static void check_answer(Cases& cases, const std::string& name, const T& expected, const Ask& ask) {
  cases.check(name, [&] {
    T answer{};
    ask(&answer);
    expect_equal(name, answer, expected);
  });
}

template <class T, class Object>
static void check_info(Cases& cases, const Object& object, const std::string& name, cl_uint query, const T& expected) {
  check_answer(cases, name, expected, [&](T* answer) { object.getInfo(query, answer); });
}

static std::string sorted_words(std::string list, char separator) {
  std::replace(list.begin(), list.end(), separator, ' ');
  std::istringstream words(list);
  std::string sorted;
  for (const auto& word : std::multiset<std::string>(std::istream_iterator<std::string>(words), {}))
    sorted += word + " ";
  return sorted;
}

// Bindings ask these of any program, to print it or to decide whether it still has to be built.
PROBE({.id = "build.program-queries-before-build",
       .use = Use::invalid,
       .summary = "A program that was never built gives its source, no log, no options, no binary and no kernels",
       .spec = api_spec("program-build-info-table"),
       .rule = "The status is CL_BUILD_NONE, texts are empty, the binary's size is zero, and kernels are an error.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const cl::Program program(gpu.context, two_kernels);
    Cases cases;
    const auto of_build = [&](const std::string& name, cl_uint query, const auto& expected) {
      check_answer(cases, name, expected, [&](auto* answer) { program.getBuildInfo(gpu.device, query, answer); });
    };
    check_info(cases, program, "CL_PROGRAM_SOURCE", CL_PROGRAM_SOURCE, two_kernels);
    check_info(cases, program, "CL_PROGRAM_CONTEXT", CL_PROGRAM_CONTEXT, gpu.context());
    check_info(cases, program, "CL_PROGRAM_NUM_DEVICES", CL_PROGRAM_NUM_DEVICES, cl_uint{1});
    check_info(cases, program, "CL_PROGRAM_DEVICES", CL_PROGRAM_DEVICES, gpu.device());
    of_build("CL_PROGRAM_BUILD_STATUS", CL_PROGRAM_BUILD_STATUS, cl_build_status{CL_BUILD_NONE});
    of_build("CL_PROGRAM_BUILD_OPTIONS", CL_PROGRAM_BUILD_OPTIONS, std::string());
    of_build("CL_PROGRAM_BUILD_LOG", CL_PROGRAM_BUILD_LOG, std::string());
    check_info(cases, program, "CL_PROGRAM_BINARY_SIZES", CL_PROGRAM_BINARY_SIZES, size_t{0});
    if (gpu.version() >= Version{1, 2}) {
      of_build("CL_PROGRAM_BINARY_TYPE", CL_PROGRAM_BINARY_TYPE, cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_NONE});
      check_code(cases, "CL_PROGRAM_NUM_KERNELS", {CL_INVALID_PROGRAM_EXECUTABLE},
                 [&] { return code_of([&] { program.getInfo<CL_PROGRAM_NUM_KERNELS>(); }); });
      check_code(cases, "CL_PROGRAM_KERNEL_NAMES", {CL_INVALID_PROGRAM_EXECUTABLE},
                 [&] { return code_of([&] { program.getInfo<CL_PROGRAM_KERNEL_NAMES>(); }); });
    }
    cases.expect_all_held();
  }
}

// Caches of binaries are keyed on these answers, and bindings make their list of kernels from them.
PROBE({.id = "build.program-queries-after-build",
       .summary = "A built program gives its status, its options and the names of its kernels, without helpers",
       .spec = api_spec("program-info-table"),
       .rule = "The options are those of the last build, and the kernels are those that clCreateKernel can make.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const std::string options = "-D UNUSED=1 -cl-mad-enable";
    const cl::Program program = gpu.build(two_kernels, options);
    Cases cases;
    const auto of_build = [&](const std::string& name, cl_uint query, const auto& expected) {
      check_answer(cases, name, expected, [&](auto* answer) { program.getBuildInfo(gpu.device, query, answer); });
    };
    of_build("CL_PROGRAM_BUILD_STATUS", CL_PROGRAM_BUILD_STATUS, cl_build_status{CL_BUILD_SUCCESS});
    check_answer(cases, "CL_PROGRAM_BUILD_OPTIONS", sorted_words(options, ' '), [&](std::string* answer) {
      *answer = sorted_words(program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(gpu.device), ' ');
    });
    check_info(cases, program, "CL_PROGRAM_SOURCE", CL_PROGRAM_SOURCE, two_kernels);
    if (gpu.version() >= Version{1, 2}) {
      const cl_program_binary_type executable = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
      of_build("CL_PROGRAM_BINARY_TYPE", CL_PROGRAM_BINARY_TYPE, executable);
      check_info(cases, program, "CL_PROGRAM_NUM_KERNELS", CL_PROGRAM_NUM_KERNELS, size_t{2});
      check_answer(cases, "CL_PROGRAM_KERNEL_NAMES", std::string("k scale "), [&](std::string* answer) {
        *answer = sorted_words(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';');
      });
    }
    cases.expect_all_held();
  }
}

// A compiler that drops an unused argument must still count it, or every later index is wrong.
PROBE({.id = "build.kernel-queries",
       .summary = "clCreateKernelsInProgram gives every kernel, each with its name, arguments, program and context",
       .spec = api_spec("kernel-info-table"),
       .rule = "Each kernel function gets a kernel object, which answers as it was declared and created.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cl::Program program = gpu.build(two_kernels);
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    std::string names;
    for (const auto& kernel : kernels) names += kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() + " ";
    expect_equal("the kernels", sorted_words(names, ' '), "k scale ");
    const cl::Kernel scale = kernels[names.starts_with("k ") ? 1 : 0];
    Cases cases;
    check_info(cases, scale, "CL_KERNEL_NUM_ARGS", CL_KERNEL_NUM_ARGS, cl_uint{3});
    check_info(cases, scale, "CL_KERNEL_PROGRAM", CL_KERNEL_PROGRAM, program());
    check_info(cases, scale, "CL_KERNEL_CONTEXT", CL_KERNEL_CONTEXT, gpu.context());
    cases.check("CL_KERNEL_COMPILE_WORK_GROUP_SIZE", [&] {
      const auto sizes = scale.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(gpu.device);
      expect_values<size_t>("the sizes", {sizes.begin(), sizes.end()}, {0, 0, 0});
    });
    cases.check("no device named", [&] {
      size_t limit = 0;
      expect_success("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo(scale(), nullptr, CL_KERNEL_WORK_GROUP_SIZE,
                                                                          sizeof limit, &limit, nullptr));
      expect_equal("the limit", limit, scale.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(gpu.device));
    });
    cases.expect_all_held();
  }
}

struct DeclaredArgument {
  std::string declaration;  // Without its name.
  std::string type;
  cl_kernel_arg_address_qualifier address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
};

static void expect_described(const cl::Kernel& kernel, cl_uint index, const DeclaredArgument& argument) {
  expect_equal("the name", kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index), text("a", index));
  expect_equal("the type", kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index), argument.type);
  expect_equal("the access qualifier", kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index), argument.access);
  if (argument.access != CL_KERNEL_ARG_ACCESS_NONE) return;  // Versions differ on the address space of an image.
  expect_equal("the address qualifier", kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index), argument.address);
  expect_equal("the type qualifiers", kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index), argument.qualifiers);
}

// Bindings for dynamic languages convert each argument by these answers.
PROBE({.id = "build.argument-queries",
       .summary = "With -cl-kernel-arg-info each argument gives its name, type and qualifiers as declared",
       .spec = api_spec("kernel-argument-info-table"),
       .rule = "The type is as declared, with no spaces or qualifiers and unsigned types in their short form.",
       .needs = {with_opencl(1, 2)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    std::vector<DeclaredArgument> arguments = {
        {"global float4 *", "float4*"},
        {"global const unsigned int*", "uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST},
        {"global count* restrict", "count*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_RESTRICT},
        {"local volatile int*", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE},
        {"constant char*", "char*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST},
        {"unsigned short", "ushort", CL_KERNEL_ARG_ADDRESS_PRIVATE},
        {"pair", "pair", CL_KERNEL_ARG_ADDRESS_PRIVATE}};
    if (gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)) {
      arguments.push_back({.declaration = "image2d_t", .type = "image2d_t", .access = CL_KERNEL_ARG_ACCESS_READ_ONLY});
      arguments.push_back({"write_only image2d_t", "image2d_t", 0, 0, CL_KERNEL_ARG_ACCESS_WRITE_ONLY});
    }
    std::string source = "typedef int count; typedef struct { int x, y; } pair;\nkernel void k(";
    for (size_t i = 0; i < arguments.size(); ++i) source += text(i ? ", " : "", arguments[i].declaration, " a", i);
    const cl::Kernel kernel = gpu.kernel(source + ") { *a0 = *a1; }", "-cl-kernel-arg-info");
    Cases cases;
    for (cl_uint i = 0; i < arguments.size(); ++i) {
      cases.check(arguments[i].declaration, [&] { expect_described(kernel, i, arguments[i]); });
    }
    cases.expect_all_held();
  }
}

}  // namespace clq
