// The versions of OpenCL C, and -cl-std.
#include "language_versions.hpp"

#include "founding_threads.hpp"
#include "inputs.hpp"
#include "macros.hpp"

namespace clq {

// A GeForce 8600M GT was an OpenCL 1.0 device on a 1.1 platform. Programs that ask only the platform use what the
// device lacks.
PROBE({.id = "build.device-version-below-platform",
       .kind = Kind::portability,
       .summary = "The device supports the OpenCL version that its platform names",
       .spec = api_spec("versioning"),
       .rule = "A platform may hold devices of an older version than its own.",
       .uses = {"CL_PLATFORM_VERSION", "CL_DEVICE_VERSION"},
       .reports = {fractal_binary_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Choose calls and -cl-std by the device's versions, never by the platform's."}) {
  TRIGGER {
    const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
    const Version named = parse_version(platform.getInfo<CL_PLATFORM_VERSION>());
    expect_truthful(gpu.version() >= named,
                    text("a device of OpenCL ", named.major, ".", named.minor, " like its platform"),
                    gpu.info<std::string>(CL_DEVICE_VERSION));
  }
  WORKAROUND {
    const auto claimed = claimed_languages(gpu);
    expect_turns(gpu, gpu.build(increment_source, claimed.empty() ? "" : language_option(*claimed.rbegin())), 41, 42);
  }
}

// PoCL from 5.0 and NVIDIA's recent compilers start in OpenCL C 3.0, where a plain pointer is generic but an array
// parameter is private. Valid OpenCL C 1.2, such as John the Ripper's, then stops building.
PROBE({.id = "build.default-language-is-1x",
       .summary = "With no -cl-std, source is compiled as the newest OpenCL C 1.x",
       .spec = api_spec("opencl-c-version"),
       .rule = "Without the option the highest OpenCL C 1.x of the device is used, and __OPENCL_C_VERSION__ says so.",
       .uses = {"clBuildProgram", "__OPENCL_C_VERSION__"},
       .reports = {"https://github.com/openwall/john/issues/5464"},
       .needs = {with_language(1, 2)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass -cl-std=CL1.2."}) {
  const auto compiles_as_1_2 = [&](const std::string& options) {
    const std::string source = R"(
      int ends(const int row[2]) { return row[0] + row[1]; }
      int through_pointer(int* row) { return ends(row); }
      kernel void k(global int* out) { int row[2] = {*out, __OPENCL_C_VERSION__}; *out = through_pointer(row); })";
    expect_macro("__OPENCL_C_VERSION__", gpu.run<cl_int>(gpu.kernel(source, options), {0}, 1)[0], 120);
  };
  TRIGGER { compiles_as_1_2(""); }
  WORKAROUND { compiles_as_1_2("-cl-std=CL1.2"); }
}

// Portable kernels choose their code by __OPENCL_C_VERSION__.
PROBE({.id = "build.each-claimed-language",
       .summary = "Each OpenCL C version that the device claims can be chosen with -cl-std",
       .spec = api_spec("opencl-c-version"),
       .rule = "-cl-std selects any supported version, and from 1.2 on __OPENCL_C_VERSION__ reflects the choice.",
       .uses = {"clBuildProgram", "__OPENCL_C_VERSION__"},
       .needs = {with_language(1, 1)},
       .builds_on = {"build.trivial-kernel"}},
      every_language()) {
  TRIGGER {
    cases.each([&](Version version) {
      skip_unless_claimed(gpu, version);
      const std::string name = version < Version{1, 2} ? "CL_VERSION_1_1" : "__OPENCL_C_VERSION__";
      const auto found = macros_of(gpu, {name}, MacroQuestion::value, language_option(version));
      expect_macro(name, found.at(name), macro_number(version));
    });
  }
}

// Applications try -cl-std=CL2.0 first and fall back when it fails. If it builds, they go on to use what is not there.
PROBE({.id = "build.unclaimed-language-refused",
       .use = Use::invalid,
       .summary = "-cl-std with a version that the device does not claim fails",
       .spec = api_spec("opencl-c-version"),
       .rule = "A build for an OpenCL C version that the device does not support fails.",
       .uses = {"clBuildProgram"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Choose -cl-std from the device's queries instead of trying versions until one builds."},
      language_cases({{1, 2}, {2, 0}, {3, 0}})) {
  const auto claimed = claimed_languages(gpu);
  TRIGGER {
    cases.each([&](Version version) {
      skip_unless(!claimed.contains(version) && version > language_version(gpu), "the device claims this version");
      skip_unless(version <= gpu.version(), "the device's version of OpenCL does not know this value");
      expect_not_built(gpu.try_build(increment_source, language_option(version)));
    });
  }
  WORKAROUND {
    expect_turns(gpu, gpu.build(increment_source, claimed.empty() ? "" : language_option(*claimed.rbegin())), 41, 42);
  }
}

// PoCL 7.1 declares no image functions under -cl-std=CL1.2, though it does with no option.
PROBE({.id = "build.built-ins-in-each-language",
       .summary = "Each claimed OpenCL C version declares the built-in functions that belong to it",
       .spec = c_spec("built-in-functions"),
       .rule = "A version's built-ins are there whenever it is chosen, those for images on any device with images.",
       .uses = {"clBuildProgram", "read_imagef", "write_imagef", "get_image_width", "popcount", "ctz",
                "work_group_barrier"},
       .needs = {with_language(1, 1)},
       .builds_on = {"build.each-claimed-language"},
       .workaround = "Leave -cl-std out."},
      every_language()) {
  const auto builds = [&](Version version, const std::string& option) {
    const std::string images = gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) ? " -D IMAGES" : "";
    gpu.build(kernel_file("build/built_ins_by_version.cl"),
              text(option, " -D VERSION=", macro_number(version), images));
  };
  TRIGGER {
    cases.each([&](Version version) {
      skip_unless_claimed(gpu, version);
      builds(version, language_option(version));
    });
  }
  WORKAROUND { builds(std::min(language_version(gpu), Version{1, 2}), ""); }
}

// Those that optional_features.cl uses.
static Cases<std::string> compiled_features() {
  return words({"__opencl_c_3d_image_writes", "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
                "__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices", "__opencl_c_fp64",
                "__opencl_c_generic_address_space", "__opencl_c_images", "__opencl_c_int64",
                "__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed",
                "__opencl_c_pipes", "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images",
                "__opencl_c_subgroups", "__opencl_c_work_group_collective_functions"});
}

// FluidX3D undefines the macros of a feature that Intel's driver reported and did not have.
PROBE({.id = "build.listed-features-compile",
       .summary = "Each optional feature of OpenCL C 3.0 that the device lists can be compiled",
       .spec = c_spec("features"),
       .rule = "CL_DEVICE_OPENCL_C_FEATURES lists the features that the compiler supports.",
       .uses = {"CL_DEVICE_OPENCL_C_FEATURES", "clBuildProgram"},
       .needs = {with_language_3},
       .builds_on = {"build.each-claimed-language"}},
      compiled_features()) {
  TRIGGER {
    std::string definitions;
    for (const auto& feature : cases.chosen()) {
      if (lists_feature(gpu, feature.param)) definitions += " -D TRY" + feature.param;
    }
    if (!definitions.empty()) gpu.build(kernel_file("build/optional_features.cl"), "-cl-std=CL3.0" + definitions);
    cases.each([&](const std::string& feature) {
      skip_unless(lists_feature(gpu, feature), "the device does not list the feature");
    });
  }
}

// Program-scope variables are how OpenCL C 2.0 kernels keep state, and the runtime has to give them storage.
PROBE({.id = "build.program-scope-variable",
       .summary = "A program-scope variable starts with its initial value and keeps what a launch stores",
       .spec = c_spec("global-or-global"),
       .rule = "A variable in the global address space lives as long as its program, and all its kernels share it.",
       .uses = {"__opencl_c_program_scope_global_variables", "global"},
       .needs = {with_opencl(2, 0)},
       .builds_on = {"build.each-claimed-language"},
       .workaround = "Keep the state in a buffer."}) {
  const bool optional = gpu.version() >= Version{3, 0};
  skip_unless(optional ? lists_feature(gpu, "__opencl_c_program_scope_global_variables")
                       : language_version(gpu) >= Version{2, 0},
              "the device does not claim program-scope variables");
  const auto adds_up = [&](const std::string& source, const auto&... state) {
    const cl::Program program = gpu.build(source, modern_c_option(gpu));
    const auto total_after = [&](const char* name, cl_int value) {
      return gpu.run<cl_int>(cl::Kernel(program, name), {value}, 1, cl::NullRange, state...);
    };
    expect_values("the first total", total_after("add", 1), {41});
    expect_values("the total that another kernel leaves", total_after("scale", 2), {82});
    expect_values("the last total", total_after("add", 3), {85});
  };
  TRIGGER {
    const std::string source = R"(global int total = 40;
      kernel void add(global int* out) { *out = total += *out; }
      kernel void scale(global int* out) { *out = total *= *out; })";
    adds_up(source);
    for_input("a second program of the same source", [&] { adds_up(source); });
  }
  WORKAROUND {
    adds_up(R"(kernel void add(global int* out, global int* total) { *out = *total += *out; }
               kernel void scale(global int* out, global int* total) { *out = *total *= *out; })",
            gpu.buffer<cl_int>({40}));
  }
}

}  // namespace clq
