// What programs, kernels and their arguments say of themselves.
#include <map>
#include <set>
#include <sstream>

#include "programs.hpp"

namespace clq {

const std::string two_kernels = increment_source + R"(
  int twice(int x) { return 2 * x; }
  kernel void scale(global int* out, local int* scratch, int unused) { *out = twice(*out); })";

// The answer has the type of `expected`.
template <class Object, class T>
static void expect_object_info(const Object& object, cl_uint query, const T& expected) {
  T answer{};
  object.getInfo(query, &answer);
  expect_answer("the answer", answer, expected);
}

template <class T>
static void expect_build_info(const Gpu& gpu, const cl::Program& program, cl_uint query, const T& expected) {
  T answer{};
  program.getBuildInfo(gpu.device, query, &answer);
  expect_answer("the answer", answer, expected);
}

static std::string sorted_words(std::string list, char separator) {
  std::replace(list.begin(), list.end(), separator, ' ');
  std::istringstream stream(list);
  const std::multiset<std::string> in_order(std::istream_iterator<std::string>(stream), {});
  std::string sorted;
  for (const auto& word : in_order) sorted += word + " ";
  return sorted;
}

// Bindings ask these of any program, to print it or to decide whether it still has to be built.
PROBE({.id = "build.program-queries-before-build",
       .use = Use::invalid,
       .summary = "A program that was never built gives its source, no log, no options, no binary and no kernels",
       .spec = api_spec("program-build-info-table"),
       .rule = "The status is CL_BUILD_NONE, texts are empty, the binary's size is zero, and kernels are an error.",
       .uses = {"clGetProgramInfo", "clGetProgramBuildInfo"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    // The next program may get this one's memory, and with it any field that the driver does not initialise.
    gpu.build(increment_source);
    const cl::Program program(gpu.context, two_kernels);
    cases.check<"CL_PROGRAM_SOURCE", Use::valid>([&] { expect_object_info(program, CL_PROGRAM_SOURCE, two_kernels); });
    cases.check<"CL_PROGRAM_CONTEXT", Use::valid>(
        [&] { expect_object_info(program, CL_PROGRAM_CONTEXT, gpu.context()); });
    cases.check<"CL_PROGRAM_NUM_DEVICES", Use::valid>(
        [&] { expect_object_info(program, CL_PROGRAM_NUM_DEVICES, cl_uint{1}); });
    cases.check<"CL_PROGRAM_DEVICES", Use::valid>(
        [&] { expect_object_info(program, CL_PROGRAM_DEVICES, gpu.device()); });
    cases.check<"CL_PROGRAM_BUILD_STATUS", Use::valid>(
        [&] { expect_build_info(gpu, program, CL_PROGRAM_BUILD_STATUS, cl_build_status{CL_BUILD_NONE}); });
    cases.check<"CL_PROGRAM_BUILD_OPTIONS", Use::valid>(
        [&] { expect_build_info(gpu, program, CL_PROGRAM_BUILD_OPTIONS, std::string()); });
    cases.check<"CL_PROGRAM_BUILD_LOG", Use::valid>(
        [&] { expect_build_info(gpu, program, CL_PROGRAM_BUILD_LOG, std::string()); });
    cases.check<"CL_PROGRAM_BINARY_SIZES", Use::valid>(
        [&] { expect_object_info(program, CL_PROGRAM_BINARY_SIZES, size_t{0}); });
    cases.check<"CL_PROGRAM_BINARY_TYPE", Use::valid>([&] {
      with_opencl(1, 2)(gpu);
      expect_build_info(gpu, program, CL_PROGRAM_BINARY_TYPE, cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_NONE});
    });
    cases.check<"CL_PROGRAM_NUM_KERNELS">([&] {
      with_opencl(1, 2)(gpu);
      expect_refused(gpu, {CL_INVALID_PROGRAM_EXECUTABLE}, [&] { program.getInfo<CL_PROGRAM_NUM_KERNELS>(); });
    });
    cases.check<"CL_PROGRAM_KERNEL_NAMES">([&] {
      with_opencl(1, 2)(gpu);
      expect_refused(gpu, {CL_INVALID_PROGRAM_EXECUTABLE}, [&] { program.getInfo<CL_PROGRAM_KERNEL_NAMES>(); });
    });
  }
}

// Caches of binaries are keyed on these answers, and bindings make their list of kernels from them.
PROBE({.id = "build.program-queries-after-build",
       .summary = "A built program gives its status, its options and the names of its kernels, without helpers",
       .spec = api_spec("program-info-table"),
       .rule = "The options are those of the last build, and the kernels are those that clCreateKernel can make.",
       .uses = {"clGetProgramInfo", "clGetProgramBuildInfo"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const std::string options = "-D UNUSED=1 -cl-mad-enable";
    const cl::Program program = expect_built(gpu.try_build(gpu.build(two_kernels, "-D EARLIER=1"), options));
    cases.check<"CL_PROGRAM_BUILD_STATUS">([&] { expect_build_status(gpu, program, CL_BUILD_SUCCESS); });
    cases.check<"CL_PROGRAM_BUILD_OPTIONS">([&] {
      const std::string answer = program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(gpu.device);
      expect_answer("the options", sorted_words(answer, ' '), sorted_words(options, ' '));
    });
    cases.check<"CL_PROGRAM_SOURCE">([&] { expect_object_info(program, CL_PROGRAM_SOURCE, two_kernels); });
    cases.check<"CL_PROGRAM_BINARY_TYPE">([&] {
      with_opencl(1, 2)(gpu);
      expect_build_info(gpu, program, CL_PROGRAM_BINARY_TYPE,
                        cl_program_binary_type{CL_PROGRAM_BINARY_TYPE_EXECUTABLE});
    });
    cases.check<"CL_PROGRAM_NUM_KERNELS">([&] {
      with_opencl(1, 2)(gpu);
      expect_object_info(program, CL_PROGRAM_NUM_KERNELS, size_t{2});
    });
    cases.check<"CL_PROGRAM_KERNEL_NAMES">([&] {
      with_opencl(1, 2)(gpu);
      expect_answer("the names", sorted_words(program.getInfo<CL_PROGRAM_KERNEL_NAMES>(), ';'), "k scale ");
    });
  }
}

// A compiler that drops an unused argument must still count it, or every later index is wrong.
PROBE({.id = "build.kernel-queries",
       .summary = "clCreateKernelsInProgram gives every kernel, each with its name, arguments, program and context",
       .spec = api_spec("kernel-info-table"),
       .rule = "Each kernel function gets a kernel object, which answers as it was declared and created.",
       .uses = {"clCreateKernelsInProgram", "clGetKernelInfo", "clGetKernelWorkGroupInfo"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    cl::Program program = gpu.build(two_kernels);
    std::vector<cl::Kernel> kernels;
    program.createKernels(&kernels);
    std::string names;
    for (const auto& kernel : kernels) names += kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() + " ";
    cases.check<"CL_KERNEL_FUNCTION_NAME">([&] { expect_answer("the kernels", sorted_words(names, ' '), "k scale "); });

    const auto scale = [&] {
      const auto found = std::find_if(kernels.begin(), kernels.end(), [](const cl::Kernel& kernel) {
        return kernel.getInfo<CL_KERNEL_FUNCTION_NAME>() == "scale";
      });
      expect_truthful(found != kernels.end(), "a kernel named scale", names);
      return *found;
    };
    cases.check<"CL_KERNEL_NUM_ARGS">([&] { expect_object_info(scale(), CL_KERNEL_NUM_ARGS, cl_uint{3}); });
    cases.check<"CL_KERNEL_PROGRAM">([&] { expect_object_info(scale(), CL_KERNEL_PROGRAM, program()); });
    cases.check<"CL_KERNEL_CONTEXT">([&] { expect_object_info(scale(), CL_KERNEL_CONTEXT, gpu.context()); });
    cases.check<"CL_KERNEL_COMPILE_WORK_GROUP_SIZE">([&] { expect_compiled_group_size(gpu, scale(), "0, 0, 0"); });
    cases.check<"CL_KERNEL_WORK_GROUP_SIZE;device=null">([&] {
      const cl::Kernel kernel = scale();
      size_t limit = 0;
      const cl_int code =
          clGetKernelWorkGroupInfo(kernel(), nullptr, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, nullptr);
      expect_success("clGetKernelWorkGroupInfo", code);
      expect_answer("the limit", limit, kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(gpu.device));
    });
  }
}

struct DeclaredArgument {
  std::string declaration;  // Without its name.
  std::string type;
  cl_kernel_arg_address_qualifier address = CL_KERNEL_ARG_ADDRESS_GLOBAL;
  cl_kernel_arg_type_qualifier qualifiers = CL_KERNEL_ARG_TYPE_NONE;
  cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;

  bool is_image() const { return access != CL_KERNEL_ARG_ACCESS_NONE; }
};

static void expect_described(const cl::Kernel& kernel, cl_uint index, const DeclaredArgument& argument) {
  expect_answer("the name", kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index), text("a", index));
  expect_answer("the type", kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index), argument.type);
  expect_answer("the access qualifier", kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index), argument.access);
  if (argument.is_image()) return;  // Versions differ on the address space of an image.
  expect_answer("the address qualifier", kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index), argument.address);
  expect_answer("the type qualifiers", kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index), argument.qualifiers);
}

static Cases<DeclaredArgument> declared_arguments() {
  return {
      {"global;float4", {"global float4 *", "float4*"}},
      {"global;const;uint",
       {"global const unsigned int*", "uint*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_CONST}},
      {"global;restrict;typedef",
       {"global count* restrict", "count*", CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_TYPE_RESTRICT}},
      {"local;volatile;int", {"local volatile int*", "int*", CL_KERNEL_ARG_ADDRESS_LOCAL, CL_KERNEL_ARG_TYPE_VOLATILE}},
      {"constant;char", {"constant char*", "char*", CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_TYPE_CONST}},
      {"ushort", {"unsigned short", "ushort", CL_KERNEL_ARG_ADDRESS_PRIVATE}},
      {"struct", {"pair", "pair", CL_KERNEL_ARG_ADDRESS_PRIVATE}},
      {"image2d_t", {.declaration = "image2d_t", .type = "image2d_t", .access = CL_KERNEL_ARG_ACCESS_READ_ONLY}},
      {"write_only;image2d_t",
       {.declaration = "write_only image2d_t", .type = "image2d_t", .access = CL_KERNEL_ARG_ACCESS_WRITE_ONLY}},
  };
}

// Bindings for dynamic languages convert each argument by these answers.
PROBE({.id = "build.argument-queries",
       .summary = "With -cl-kernel-arg-info each argument gives its name, type and qualifiers as declared",
       .spec = api_spec("kernel-argument-info-table"),
       .rule = "The type is as declared, with no spaces or qualifiers and unsigned types in their short form.",
       .uses = {"clGetKernelArgInfo"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"build.trivial-kernel"}},
      declared_arguments()) {
  TRIGGER {
    std::map<std::string, cl_uint> indices;
    std::string source = "typedef int count; typedef struct { int x, y; } pair;\nkernel void k(";
    for (const auto& one : cases.all) {
      if (one.param.is_image() && !gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT)) continue;
      const cl_uint index = indices.size();
      indices[one.param.declaration] = index;
      source += text(index > 0 ? ", " : "", one.param.declaration, " a", index);
    }
    const cl::Kernel kernel = gpu.kernel(source + ") { *a0 = *a1; }", "-cl-kernel-arg-info");
    cases.each([&](const DeclaredArgument& argument) {
      if (argument.is_image()) with_images(gpu);
      expect_described(kernel, indices.at(argument.declaration), argument);
    });
  }
}

// Wrappers keep only the kernel, and ask it for its program when they need a second kernel or the build's log.
PROBE({.id = "build.program-of-kernel-after-release",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "The program that a kernel names can be asked about after the application has released it",
       .spec = api_spec("clReleaseProgram"),
       .rule = "A program is deleted only after its kernels, but host code may not use an object that it has released.",
       .uses = {"CL_KERNEL_PROGRAM"},
       .builds_on = {"build.trivial-kernel"}}) {
  const auto expect_known_program = [&](const cl::Kernel& kernel) {
    cl_program program = nullptr;
    expect_success("clGetKernelInfo", clGetKernelInfo(kernel(), CL_KERNEL_PROGRAM, sizeof program, &program, nullptr));
    cl_uint devices = 0;
    expect_success("clGetProgramInfo",
                   clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof devices, &devices, nullptr));
    expect_answer("CL_PROGRAM_NUM_DEVICES", devices, 1U);
  };
  CONTROL {
    const cl::Program program = gpu.build(increment_source);
    expect_known_program({program, "k"});
  }
  TRIGGER {
    cannot_be_recorded("it uses an object that it has released");
    expect_known_program(gpu.kernel(increment_source));
  }
}

}  // namespace clq
