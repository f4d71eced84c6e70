// Program binaries, as an application's cache of them uses and damages them.
#include "host_system.hpp"
#include "linking.hpp"

namespace clq {

static Build load_binary(const Gpu& gpu, const std::string& binary) {
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  cl_int status = 1;  // Neither success nor an error.
  cl_int code = CL_SUCCESS;
  const cl::Program program(clCreateProgramWithBinary(gpu.context(), 1, &gpu.device(), &size, &bytes, &status, &code));
  if (code == CL_SUCCESS) expect_answer("binary_status", error_name(status), error_name(CL_SUCCESS));
  return {program, code};
}

static cl::Program reloaded(const Gpu& gpu, const std::string& binary) {
  skip_unless(!binary.empty(), "the driver gives no binary");
  const Build loaded = load_binary(gpu, binary);
  expect_success("clCreateProgramWithBinary", loaded.code);
  return loaded.program;
}

// A driver may notice the damage in either call, or may have no use for the part that was lost.
static void expect_refused_or_intact(const Gpu& gpu, const std::string& binary) {
  // Clover trusts the lengths that it reads past a binary's end, and would fill the machine's memory.
  const MemoryCeiling ceiling(size_t{1} << 31);
  const Build loaded = load_binary(gpu, binary);
  if (loaded.code != CL_SUCCESS) return expect_code("clCreateProgramWithBinary", loaded.code, {CL_INVALID_BINARY});
  const cl_int code = gpu.try_build(loaded.program).code;
  if (code != CL_SUCCESS) return expect_code("clBuildProgram", code, {CL_INVALID_BINARY, CL_BUILD_PROGRAM_FAILURE});
  expect_turns(gpu, loaded.program, 41, 42);
}

// A cache that loads a binary only if its checksum still holds, tried on an intact file and on a damaged one.
static void use_checked_cache(const Gpu& gpu, const std::function<std::string(const std::string&)>& damage) {
  const std::string binary = binary_of(gpu.build(increment_source));
  const size_t checksum = std::hash<std::string>()(binary);
  for (const std::string& file : {binary, damage(binary)}) {
    const bool intact = std::hash<std::string>()(file) == checksum;
    const cl::Program program = intact ? reloaded(gpu, file) : cl::Program(gpu.context, increment_source);
    expect_turns(gpu, expect_built(gpu.try_build(program)), 41, 42);
  }
}

// PoCL lost a kernel from its binary when another's name began the same way. hashcat keeps no binaries for Apple's
// CPU device.
PROBE({.id = "build.binary-round-trip",
       .summary = "A program's binary loads after the program is gone, and its kernels work",
       .spec = api_spec("clCreateProgramWithBinary"),
       .rule = "The binary of a built program can be stored, and loaded later to make the same program.",
       .uses = {"clCreateProgramWithBinary", "CL_PROGRAM_BINARIES"},
       .reports = {"https://github.com/pocl/pocl/issues/491"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Keep no binaries, and build from source each time."}) {
  const std::string source = increment_source + R"(
    constant int steps[2] = {10, STEP};
    kernel void k_1(global int* out, int factor) { *out = *out * factor + steps[*out & 1]; })";
  const auto both_work = [&](const cl::Program& program) {
    expect_values("out of k_1", gpu.run<cl_int>(cl::Kernel(program, "k_1"), {3}, 1, cl::NullRange, 4), {42});
    expect_turns(gpu, program, 41, 42);
  };
  TRIGGER {
    // A binary that only names its source would give the later build.
    const std::string binary = binary_of(gpu.build(source, "-D STEP=30"));
    gpu.build(source, "-D STEP=50");
    both_work(expect_built(gpu.try_build(reloaded(gpu, binary))));
  }
  WORKAROUND { both_work(gpu.build(source, "-D STEP=30")); }
}

// Vendors of kernel libraries ship them in this form.
PROBE({.id = "build.object-and-library-binaries",
       .summary = "The binaries of a compiled object and of a library load, keep their type, and link",
       .spec = api_spec("clCreateProgramWithBinary"),
       .rule = "A binary may be an executable, a compiled object or a library.",
       .uses = {"clCreateProgramWithBinary", "clLinkProgram", "CL_PROGRAM_BINARY_TYPE"},
       .needs = {with_linker},
       .builds_on = {"build.compile-and-link", "build.binary-round-trip"},
       .workaround = "Store only the binary of the linked program."}) {
  TRIGGER {
    const cl::Program caller = compiled(gpu, caller_source);
    const cl::Program helper = compiled(gpu, helper_source);
    const auto links_again = [&](const cl::Program& original, cl_program_binary_type type) {
      const cl::Program loaded = reloaded(gpu, binary_of(original));
      expect_turns(gpu, linked(gpu, {caller, loaded}), 41, 42);
      expect_binary_type(gpu, loaded, type);
    };
    cases.check<"object">([&] { links_again(helper, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT); });
    cases.check<"library">([&] {
      const Build library = try_link(gpu, {helper}, "-create-library");
      skip_unless(library.code == CL_SUCCESS, "the driver makes no library");
      links_again(library.program, CL_PROGRAM_BINARY_TYPE_LIBRARY);
    });
  }
  WORKAROUND {
    const std::string binary = binary_of(linked(gpu, {compiled(gpu, caller_source), compiled(gpu, helper_source)}));
    expect_turns(gpu, expect_built(gpu.try_build(reloaded(gpu, binary))), 41, 42);
  }
}

// After a driver update a cache holds binaries of another compiler, which crashed darktable on Intel's GPUs. Text
// stands in for those here; Rusticl and Clover abort on it.
PROBE({.id = "build.foreign-binary-refused",
       .use = Use::invalid,
       .summary = "Bytes that are no binary of this driver give CL_INVALID_BINARY",
       .spec = api_spec("clCreateProgramWithBinary"),
       .rule = "A binary that is not valid for the device is an error of the load or of the build.",
       .uses = {"clCreateProgramWithBinary"},
       .reports = {"https://github.com/intel/compute-runtime/issues/125"},
       .builds_on = {"build.binary-round-trip"},
       .symptom = Symptom::crash,
       .workaround =
           "Store a checksum and the driver's version with each binary; build from source if either differs."}) {
  std::string prose;
  while (prose.size() < 300) prose += "This is not a program binary. ";
  TRIGGER { expect_refused_or_intact(gpu, prose); }
  WORKAROUND {
    use_checked_cache(gpu, [&](const std::string&) { return prose; });
  }
}

// A full disk or a killed process leaves half a file in a cache. Every PoCL then crashes at each start.
PROBE({.id = "build.truncated-binary-refused",
       .use = Use::invalid,
       .summary = "The driver's own binary, cut in half, gives CL_INVALID_BINARY",
       .spec = api_spec("clCreateProgramWithBinary"),
       .rule = "The length passed is truthful, and nothing exempts a damaged binary from CL_INVALID_BINARY.",
       .uses = {"clCreateProgramWithBinary"},
       .builds_on = {"build.binary-round-trip"},
       .symptom = Symptom::crash,
       .workaround = "Store a checksum with each binary, and build from source if it differs."}) {
  const auto first_half = [](const std::string& binary) { return binary.substr(0, binary.size() / 2); };
  TRIGGER {
    const std::string binary = binary_of(gpu.build(increment_source));
    expect_refused_or_intact(gpu, first_half(binary));
  }
  WORKAROUND { use_checked_cache(gpu, first_half); }
}

}  // namespace clq
