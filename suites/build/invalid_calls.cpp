// The errors that the calls on programs and kernels owe for invalid arguments. The loader answers for null handles,
// so none is tried.
#include "linking.hpp"

namespace clq {

constexpr cl_uint unknown_query = 0x7fff;

static void check_creation(Cases& cases, const std::string& name, const std::vector<cl_int>& allowed,
                           const std::function<const void*(cl_int*)>& create) {
  cases.check(name, [&] {
    cl_int code = CL_SUCCESS;
    const void* created = create(&code);
    expect_code("the call", code, allowed);
    expect(created == nullptr, "no object with the error", "one");
  });
}

// A cache file that is missing or empty reaches the driver as a null pointer or a length of zero.
PROBE({.id = "build.program-creation-errors",
       .use = Use::invalid,
       .summary = "Creating a program from missing source, binaries, modules or built-in kernels gives an error",
       .spec = api_spec("clCreateProgramWithSource"),
       .rule = "Null pointers, counts and lengths of zero, and unknown built-in kernels give CL_INVALID_VALUE.",
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    Cases cases;
    const auto source = [&](const std::string& name, cl_uint count, const char** strings) {
      check_creation(cases, name, {CL_INVALID_VALUE}, [&](cl_int* code) {
        return clCreateProgramWithSource(gpu.context(), count, strings, nullptr, code);
      });
    };
    const auto binary = [&](const std::string& name, cl_uint count, const size_t* size, const unsigned char* bytes) {
      check_creation(cases, name, {CL_INVALID_VALUE, CL_INVALID_BINARY}, [&](cl_int* code) {
        return clCreateProgramWithBinary(gpu.context(), count, &gpu.device(), size, &bytes, nullptr, code);
      });
    };
    const char* strings[] = {increment_source.c_str(), nullptr};
    const unsigned char bytes[8] = {};
    const size_t none = 0, some = sizeof bytes;
    source("no strings", 0, strings);
    source("a null list of strings", 1, nullptr);
    source("a null string", 2, strings);
    binary("a binary for no devices", 0, &some, bytes);
    binary("a binary of no bytes", 1, &none, bytes);
    binary("a null binary", 1, &some, nullptr);
    binary("null lengths", 1, nullptr, bytes);
    if (gpu.version() >= Version{1, 2}) {
      check_creation(cases, "an unknown built-in kernel", {CL_INVALID_VALUE}, [&](cl_int* code) {
        return clCreateProgramWithBuiltInKernels(gpu.context(), 1, &gpu.device(), "no_such_kernel", code);
      });
    }
    if (gpu.version() >= Version{2, 1}) {
      check_creation(cases, "a null module", {CL_INVALID_VALUE, CL_INVALID_OPERATION},
                     [&](cl_int* code) { return clCreateProgramWithIL(gpu.context(), nullptr, some, code); });
    }
    cases.expect_all_held();
  }
}

// A rebuild under a live kernel would change or free the code that the kernel points to.
PROBE({.id = "build.build-call-errors",
       .use = Use::invalid,
       .summary = "clBuildProgram and the program queries refuse invalid arguments, and a program that has kernels",
       .spec = api_spec("clBuildProgram"),
       .rule = "Mismatched arguments give CL_INVALID_VALUE, and a program with kernel objects CL_INVALID_OPERATION.",
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    Cases cases;
    const auto build = [&](const std::string& name, cl_uint count, const cl_device_id* devices, void* user_data) {
      const cl::Program fresh(gpu.context, increment_source);
      check_code(cases, name, {CL_INVALID_VALUE},
                 [&] { return clBuildProgram(fresh(), count, devices, "", nullptr, user_data); });
    };
    char answer[64];
    build("a count without devices", 1, nullptr, nullptr);
    build("devices without a count", 0, &gpu.device(), nullptr);
    build("user data without a callback", 0, nullptr, answer);
    const cl::Program program = gpu.build(increment_source);
    const auto ask = [&](const std::string& name, cl_uint query, cl_uint build_query, size_t size) {
      check_code(cases, "clGetProgramInfo with " + name, {CL_INVALID_VALUE},
                 [&] { return clGetProgramInfo(program(), query, size, answer, nullptr); });
      check_code(cases, "clGetProgramBuildInfo with " + name, {CL_INVALID_VALUE},
                 [&] { return clGetProgramBuildInfo(program(), gpu.device(), build_query, size, answer, nullptr); });
    };
    ask("an unknown query", unknown_query, unknown_query, sizeof answer);
    ask("too little room", CL_PROGRAM_SOURCE, CL_PROGRAM_BUILD_STATUS, 1);
    const cl::Kernel attached(program, "k");
    check_code(cases, "a kernel is attached", {CL_INVALID_OPERATION}, [&] { return gpu.try_build(program).code; });
    cases.expect_all_held();
  }
}

// A link of the wrong things must be refused before the driver reads binaries that are not there.
PROBE({.id = "build.compile-and-link-errors",
       .use = Use::invalid,
       .summary = "clCompileProgram and clLinkProgram refuse invalid arguments and inputs that were never compiled",
       .spec = api_spec("clCompileProgram"),
       .rule = "Mismatched arguments give CL_INVALID_VALUE; a link of compiled and uncompiled inputs is refused.",
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const cl::Program object = compiled(gpu, increment_source), source_only(gpu.context, helper_source);
    Cases cases;
    const auto compile = [&](const std::string& name, cl_uint count, const cl_program* headers, void* user_data) {
      const cl::Program fresh(gpu.context, increment_source);
      const char* header_name = "helper.h";
      check_code(cases, name, {CL_INVALID_VALUE}, [&] {
        return clCompileProgram(fresh(), 0, nullptr, "", count, headers, headers ? &header_name : nullptr, nullptr,
                                user_data);
      });
    };
    const auto link = [&](const std::string& name, cl_int expected, cl_uint count, const cl_program* inputs,
                          void* data) {
      check_creation(cases, name, {expected}, [&](cl_int* code) {
        return clLinkProgram(gpu.context(), 1, &gpu.device(), "", count, inputs, nullptr, data, code);
      });
    };
    const cl_program inputs[] = {object(), source_only()};
    compile("headers without a count", 0, &source_only(), nullptr);
    compile("a count without headers", 1, nullptr, nullptr);
    compile("user data for a compilation without a callback", 0, nullptr, &cases);
    link("inputs without a count", CL_INVALID_VALUE, 0, inputs, nullptr);
    link("a count without inputs", CL_INVALID_VALUE, 1, nullptr, nullptr);
    link("user data for a link without a callback", CL_INVALID_VALUE, 1, inputs, &cases);
    check_code(cases, "an input that was never compiled", {CL_INVALID_OPERATION, CL_INVALID_PROGRAM}, [&] {
      return try_link(gpu, {object, source_only}).code;
    });
    check_code(cases, "an unknown linker option", {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE},
               [&] { return try_link(gpu, {object}, "-cl-no-such-option").code; });
    cases.expect_all_held();
  }
}

// Programs that ignore a failed build go straight on to these calls, whose codes are then all that the user sees.
PROBE({.id = "build.kernel-call-errors",
       .use = Use::invalid,
       .summary = "Creating and querying kernels gives the specified errors for wrong names, programs and sizes",
       .spec = api_spec("clCreateKernel"),
       .rule = "A program with no executable, a name that is no kernel and a short buffer each have their error.",
       .builds_on = {"build.invalid-source-fails"}}) {
  TRIGGER {
    const cl::Program built = gpu.build(helper_source + caller_source + "kernel void other(global int* o) { *o = 1; }");
    const cl::Program unbuilt(gpu.context, increment_source), failed = gpu.try_build(broken_source).program;
    Cases cases;
    const auto create = [&](const std::string& name, cl_int expected, const cl::Program& from, const char* function) {
      check_creation(cases, name, {expected}, [&](cl_int* code) { return clCreateKernel(from(), function, code); });
    };
    create("an unknown name", CL_INVALID_KERNEL_NAME, built, "kk");
    create("a helper's name", CL_INVALID_KERNEL_NAME, built, "next");
    create("a program never built", CL_INVALID_PROGRAM_EXECUTABLE, unbuilt, "k");
    create("a program whose build failed", CL_INVALID_PROGRAM_EXECUTABLE, failed, "k");
    cl_kernel room[8];
    check_code(cases, "all kernels of a program never built", {CL_INVALID_PROGRAM_EXECUTABLE},
               [&] { return clCreateKernelsInProgram(unbuilt(), 8, room, nullptr); });
    check_code(cases, "room for one of two kernels", {CL_INVALID_VALUE},
               [&] { return clCreateKernelsInProgram(built(), 1, room, nullptr); });
    const cl::Kernel kernel(built, "other");
    const auto ask = [&](const std::string& name, cl_uint query, cl_uint group_query, size_t size) {
      check_code(cases, "clGetKernelInfo with " + name, {CL_INVALID_VALUE},
                 [&] { return clGetKernelInfo(kernel(), query, size, room, nullptr); });
      check_code(cases, "clGetKernelWorkGroupInfo with " + name, {CL_INVALID_VALUE},
                 [&] { return clGetKernelWorkGroupInfo(kernel(), gpu.device(), group_query, size, room, nullptr); });
    };
    ask("an unknown query", unknown_query, unknown_query, sizeof room);
    ask("too little room", CL_KERNEL_FUNCTION_NAME, CL_KERNEL_WORK_GROUP_SIZE, 1);
    if (gpu.version() >= Version{1, 2}) {
      check_code(cases, "an argument past the last", {CL_INVALID_ARG_INDEX, CL_KERNEL_ARG_INFO_NOT_AVAILABLE},
                 [&] { return clGetKernelArgInfo(kernel(), 1, CL_KERNEL_ARG_NAME, sizeof room, room, nullptr); });
    }
    create("a null name", CL_INVALID_VALUE, built, nullptr);
    cases.expect_all_held();
  }
}

// Passing a size_t for an int is the commonest mistake of all. Code that one driver lets through fails on the next.
PROBE({.id = "build.set-argument-errors",
       .use = Use::invalid,
       .summary = "clSetKernelArg refuses a wrong index, size or value, and a launch refuses an unset argument",
       .spec = api_spec("clSetKernelArg"),
       .rule = "The size must be that of the argument's type, and every argument must be set before a launch.",
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    cl::Kernel kernel = gpu.kernel(R"(
      typedef struct { int x, y, z; } triple;
      kernel void k(global int* out, int scalar, float4 vector, triple members, local int* scratch) {
        *scratch = scalar + vector.w + members.z;
        *out = *scratch;
      })");
    const cl::Buffer out = gpu.buffer<cl_int>({0});
    Cases cases;
    check_code(cases, "a launch with unset arguments", {CL_INVALID_KERNEL_ARGS},
               [&] { return code_of([&] { gpu.launch(kernel, 1, cl::NullRange, out, 1); }); });
    const auto set = [&](const std::string& name, cl_int expected, cl_uint index, size_t size, const void* value) {
      check_code(cases, name, {expected}, [&] { return clSetKernelArg(kernel(), index, size, value); });
    };
    const cl_int zeros[8] = {};
    set("an index past the last", CL_INVALID_ARG_INDEX, 5, 4, zeros);
    set("2 bytes for a buffer", CL_INVALID_ARG_SIZE, 0, 2, &out());
    set("8 bytes for an int", CL_INVALID_ARG_SIZE, 1, 8, zeros);
    set("2 bytes for an int", CL_INVALID_ARG_SIZE, 1, 2, zeros);
    set("12 bytes for a float4", CL_INVALID_ARG_SIZE, 2, 12, zeros);
    set("8 bytes for a struct of 12", CL_INVALID_ARG_SIZE, 3, 8, zeros);
    // OpenCL 3.1 no longer lists an error for these.
    if (gpu.version() < Version{3, 1}) {
      set("a value for local memory", CL_INVALID_ARG_VALUE, 4, 4, zeros);
      set("no value for an int", CL_INVALID_ARG_VALUE, 1, 4, nullptr);
    }
    cases.expect_all_held();
  }
}

}  // namespace clq
