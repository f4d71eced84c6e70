// The errors that the calls on programs and kernels owe for invalid arguments. The loader answers for null handles,
// so none is tried.
#include "linking.hpp"

namespace clq {

constexpr cl_uint unknown_query = 0x7fff;

static void expect_not_created(const Gpu& gpu, const std::vector<cl_int>& allowed,
                               const std::function<const void*(cl_int*)>& create) {
  const void* created = nullptr;
  expect_refused(gpu, allowed, [&] {
    cl_int code = CL_SUCCESS;
    created = create(&code);
    return code;
  });
  expect_truthful(created == nullptr, "no object with the error", "one");
}

// A cache file that is missing or empty reaches the driver as a null pointer or a length of zero.
PROBE({.id = "build.program-creation-errors",
       .use = Use::invalid,
       .summary = "Creating a program from missing source, binaries, modules or built-in kernels gives an error",
       .spec = api_spec("clCreateProgramWithSource"),
       .rule = "Null pointers, counts and lengths of zero, and unknown built-in kernels give CL_INVALID_VALUE.",
       .uses = {"clCreateProgramWithSource", "clCreateProgramWithBinary", "clCreateProgramWithBuiltInKernels",
                "clCreateProgramWithIL"},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const auto from_source = [&](cl_uint count, const char** strings) {
      expect_not_created(gpu, {CL_INVALID_VALUE}, [&](cl_int* code) {
        return clCreateProgramWithSource(gpu.context(), count, strings, nullptr, code);
      });
    };
    const char* strings[] = {increment_source.c_str(), nullptr};
    cases.check<"source;count=0">([&] { from_source(0, strings); });
    cases.check<"source;strings=null">([&] { from_source(1, nullptr); });
    cases.check<"source;string=null">([&] { from_source(2, strings); });

    const auto from_binary = [&](cl_uint devices, const size_t* size, const unsigned char* bytes) {
      expect_not_created(gpu, {CL_INVALID_VALUE, CL_INVALID_BINARY}, [&](cl_int* code) {
        return clCreateProgramWithBinary(gpu.context(), devices, &gpu.device(), size, &bytes, nullptr, code);
      });
    };
    const unsigned char bytes[8] = {};
    const size_t none = 0;
    const size_t some = sizeof bytes;
    cases.check<"binary;num_devices=0">([&] { from_binary(0, &some, bytes); });
    cases.check<"binary;length=0">([&] { from_binary(1, &none, bytes); });
    cases.check<"binary;binary=null">([&] { from_binary(1, &some, nullptr); });
    cases.check<"binary;lengths=null">([&] { from_binary(1, nullptr, bytes); });

    cases.check<"built-in;name=unknown">([&] {
      with_opencl(1, 2)(gpu);
      expect_not_created(gpu, {CL_INVALID_VALUE}, [&](cl_int* code) {
        return clCreateProgramWithBuiltInKernels(gpu.context(), 1, &gpu.device(), "no_such_kernel", code);
      });
    });
    cases.check<"il;il=null">([&] {
      with_opencl(2, 1)(gpu);
      expect_not_created(gpu, {CL_INVALID_VALUE, CL_INVALID_OPERATION},
                         [&](cl_int* code) { return clCreateProgramWithIL(gpu.context(), nullptr, some, code); });
    });
  }
}

// A rebuild under a live kernel would change or free the code that the kernel points to.
PROBE({.id = "build.build-call-errors",
       .use = Use::invalid,
       .summary = "clBuildProgram and the program queries refuse invalid arguments, and a program that has kernels",
       .spec = api_spec("clBuildProgram"),
       .rule = "Mismatched arguments give CL_INVALID_VALUE, and a program with kernel objects CL_INVALID_OPERATION.",
       .uses = {"clBuildProgram", "clGetProgramInfo", "clGetProgramBuildInfo"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const auto build = [&](cl_uint count, const cl_device_id* devices, void* user_data) {
      const cl::Program fresh(gpu.context, increment_source);
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clBuildProgram(fresh(), count, devices, "", nullptr, user_data); });
    };
    char answer[64];
    cases.check<"build;devices=null">([&] { build(1, nullptr, nullptr); });
    cases.check<"build;num_devices=0">([&] { build(0, &gpu.device(), nullptr); });
    cases.check<"build;user_data;callback=null">([&] { build(0, nullptr, answer); });

    const cl::Program program = gpu.build(increment_source);
    const auto ask_program = [&](cl_uint query, size_t size) {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clGetProgramInfo(program(), query, size, answer, nullptr); });
    };
    const auto ask_build = [&](cl_uint query, size_t size) {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clGetProgramBuildInfo(program(), gpu.device(), query, size, answer, nullptr); });
    };
    cases.check<"program-info;query=unknown">([&] { ask_program(unknown_query, sizeof answer); });
    cases.check<"build-info;query=unknown">([&] { ask_build(unknown_query, sizeof answer); });
    cases.check<"program-info;size=1">([&] { ask_program(CL_PROGRAM_SOURCE, 1); });
    cases.check<"build-info;size=1">([&] { ask_build(CL_PROGRAM_BUILD_STATUS, 1); });
    cases.check<"build;kernel=attached">([&] {
      const cl::Kernel attached(program, "k");
      expect_refused(gpu, {CL_INVALID_OPERATION}, [&] { return gpu.try_build(program).code; });
    });
  }
}

// A link of the wrong things must be refused before the driver reads binaries that are not there.
PROBE({.id = "build.compile-and-link-errors",
       .use = Use::invalid,
       .summary = "clCompileProgram and clLinkProgram refuse invalid arguments and inputs that were never compiled",
       .spec = api_spec("clCompileProgram"),
       .rule = "Mismatched arguments give CL_INVALID_VALUE; a link of compiled and uncompiled inputs is refused.",
       .uses = {"clCompileProgram", "clLinkProgram"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const cl::Program object = compiled(gpu, increment_source);
    const cl::Program source_only(gpu.context, helper_source);
    int some_data = 0;

    const auto compile = [&](cl_uint count, const cl_program* headers, void* user_data) {
      const cl::Program fresh(gpu.context, increment_source);
      const char* header_name = "helper.h";
      const char** names = headers ? &header_name : nullptr;
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] {
        return clCompileProgram(fresh(), 0, nullptr, "", count, headers, names, nullptr, user_data);
      });
    };
    cases.check<"compile;num_headers=0">([&] { compile(0, &source_only(), nullptr); });
    cases.check<"compile;headers=null">([&] { compile(1, nullptr, nullptr); });
    cases.check<"compile;user_data;callback=null">([&] { compile(0, nullptr, &some_data); });

    const auto link = [&](cl_uint count, const cl_program* inputs, void* user_data) {
      expect_not_created(gpu, {CL_INVALID_VALUE}, [&](cl_int* code) {
        return clLinkProgram(gpu.context(), 1, &gpu.device(), "", count, inputs, nullptr, user_data, code);
      });
    };
    cases.check<"link;num_inputs=0">([&] { link(0, &object(), nullptr); });
    cases.check<"link;inputs=null">([&] { link(1, nullptr, nullptr); });
    cases.check<"link;user_data;callback=null">([&] { link(1, &object(), &some_data); });
    cases.check<"link;input=uncompiled">([&] {
      expect_refused(gpu, {CL_INVALID_OPERATION, CL_INVALID_PROGRAM}, [&] {
        return try_link(gpu, {object, source_only}).code;
      });
    });
    cases.check<"link;option=unknown">([&] {
      expect_refused(gpu, {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE},
                     [&] { return try_link(gpu, {object}, "-cl-no-such-option").code; });
    });
  }
}

// Programs that ignore a failed build go straight on to these calls, whose codes are then all that the user sees.
PROBE({.id = "build.kernel-call-errors",
       .use = Use::invalid,
       .summary = "Creating and querying kernels gives the specified errors for wrong names, programs and sizes",
       .spec = api_spec("clCreateKernel"),
       .rule = "A program with no executable, a name that is no kernel and a short buffer each have their error.",
       .uses = {"clCreateKernel", "clCreateKernelsInProgram", "clGetKernelInfo", "clGetKernelWorkGroupInfo",
                "clGetKernelArgInfo"},
       .builds_on = {"build.invalid-source-fails"}}) {
  TRIGGER {
    const cl::Program built = gpu.build(helper_source + caller_source + "kernel void other(global int* o) { *o = 1; }");
    const cl::Program unbuilt(gpu.context, increment_source);

    const auto create = [&](const cl::Program& from, const char* name, cl_int expected) {
      expect_not_created(gpu, {expected}, [&](cl_int* code) { return clCreateKernel(from(), name, code); });
    };
    cases.check<"create;name=unknown">([&] { create(built, "kk", CL_INVALID_KERNEL_NAME); });
    cases.check<"create;name=helper">([&] { create(built, "next", CL_INVALID_KERNEL_NAME); });
    cases.check<"create;name=null">([&] { create(built, nullptr, CL_INVALID_VALUE); });
    cases.check<"create;program=unbuilt">([&] { create(unbuilt, "k", CL_INVALID_PROGRAM_EXECUTABLE); });
    cases.check<"create;program=failed">(
        [&] { create(gpu.try_build(broken_source).program, "k", CL_INVALID_PROGRAM_EXECUTABLE); });

    cl_kernel room[8];
    const auto create_all = [&](const cl::Program& from, cl_uint count, cl_int expected) {
      expect_refused(gpu, {expected}, [&] { return clCreateKernelsInProgram(from(), count, room, nullptr); });
    };
    cases.check<"create-all;program=unbuilt">(
        [&] { create_all(unbuilt, std::size(room), CL_INVALID_PROGRAM_EXECUTABLE); });
    cases.check<"create-all;room=count-1">([&] { create_all(built, 1, CL_INVALID_VALUE); });

    const cl::Kernel kernel(built, "other");
    const auto ask_kernel = [&](cl_uint query, size_t size) {
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { return clGetKernelInfo(kernel(), query, size, room, nullptr); });
    };
    const auto ask_group = [&](cl_uint query, size_t size) {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clGetKernelWorkGroupInfo(kernel(), gpu.device(), query, size, room, nullptr); });
    };
    cases.check<"kernel-info;query=unknown">([&] { ask_kernel(unknown_query, sizeof room); });
    cases.check<"work-group-info;query=unknown">([&] { ask_group(unknown_query, sizeof room); });
    cases.check<"kernel-info;size=1">([&] { ask_kernel(CL_KERNEL_FUNCTION_NAME, 1); });
    cases.check<"work-group-info;size=1">([&] { ask_group(CL_KERNEL_WORK_GROUP_SIZE, 1); });
    cases.check<"arg-info;index=last+1">([&] {
      with_opencl(1, 2)(gpu);
      expect_refused(gpu, {CL_INVALID_ARG_INDEX, CL_KERNEL_ARG_INFO_NOT_AVAILABLE},
                     [&] { return clGetKernelArgInfo(kernel(), 1, CL_KERNEL_ARG_NAME, sizeof room, room, nullptr); });
    });
  }
}

// Passing a size_t for an int is the commonest mistake of all. Code that one driver lets through fails on the next.
PROBE({.id = "build.set-argument-errors",
       .use = Use::invalid,
       .summary = "clSetKernelArg refuses a wrong index, size or value, and a launch refuses an unset argument",
       .spec = api_spec("clSetKernelArg"),
       .rule = "The size must be that of the argument's type, and every argument must be set before a launch.",
       .uses = {"clSetKernelArg"},
       .reports = {"https://github.com/intel/compute-runtime/issues/777"},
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
    cases.check<"launch;arguments=unset">(
        [&] { expect_refused(gpu, {CL_INVALID_KERNEL_ARGS}, [&] { gpu.launch(kernel, 1, cl::NullRange, out, 1); }); });

    enum Index : cl_uint { of_buffer, of_int, of_float4, of_struct, of_local, past_last };
    const auto set = [&](Index index, size_t size, const void* value, cl_int expected) {
      expect_refused(gpu, {expected}, [&] { return clSetKernelArg(kernel(), index, size, value); });
    };
    const cl_int zeros[8] = {};
    cases.check<"index=last+1">([&] { set(past_last, 4, zeros, CL_INVALID_ARG_INDEX); });
    cases.check<"buffer;size=2">([&] { set(of_buffer, 2, &out(), CL_INVALID_ARG_SIZE); });
    cases.check<"int;size=8">([&] { set(of_int, 8, zeros, CL_INVALID_ARG_SIZE); });
    cases.check<"int;size=2">([&] { set(of_int, 2, zeros, CL_INVALID_ARG_SIZE); });
    cases.check<"float4;size=12">([&] { set(of_float4, 12, zeros, CL_INVALID_ARG_SIZE); });
    cases.check<"struct;size=8">([&] { set(of_struct, 8, zeros, CL_INVALID_ARG_SIZE); });

    const auto set_wrong_value = [&](Index index, const void* value) {
      skip_unless(gpu.version() < Version{3, 1}, "OpenCL 3.1 lists no error for this");
      set(index, sizeof(cl_int), value, CL_INVALID_ARG_VALUE);
    };
    cases.check<"local;value=given">([&] { set_wrong_value(of_local, zeros); });
    cases.check<"int;value=null">([&] { set_wrong_value(of_int, nullptr); });
    cases.check<"local;size=0">([&] {
      skip_unless(gpu.version() < Version{3, 1}, "OpenCL 3.1 allows this");
      set(of_local, 0, nullptr, CL_INVALID_ARG_SIZE);
    });
  }
}

}  // namespace clq
