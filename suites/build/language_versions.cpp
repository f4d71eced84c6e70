// The versions of OpenCL C, and -cl-std.
#include "language_versions.hpp"

#include "founding_threads.hpp"
#include "macros.hpp"

namespace clq {

// A GeForce 8600M GT was an OpenCL 1.0 device on a 1.1 platform. Programs that ask only the platform use what the
// device lacks.
PROBE({.id = "build.device-version-below-platform",
       .kind = Kind::portability,
       .summary = "The device supports the OpenCL version that its platform names",
       .spec = api_spec("versioning"),
       .rule = "A platform may hold devices of an older version than its own.",
       .reports = {fractal_binary_thread},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Choose calls and -cl-std by the device's versions, never by the platform's."}) {
  TRIGGER {
    const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
    const Version named = parse_version(platform.getInfo<CL_PLATFORM_VERSION>());
    expect(gpu.version() >= named, text("a device of OpenCL ", named.major, ".", named.minor, " like its platform"),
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
       .needs = {with_language(1, 1)},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    Cases cases;
    for (const Version version : claimed_languages(gpu)) {
      cases.check(language_option(version), [&] {
        const std::string name = version < Version{1, 2} ? "CL_VERSION_1_1" : "__OPENCL_C_VERSION__";
        expect_macro(name, macros_of(gpu, {name}, true, language_option(version)).at(name), macro_number(version));
      });
    }
    cases.expect_all_held();
  }
}

// Applications try -cl-std=CL2.0 first and fall back when it fails. If it builds, they go on to use what is not there.
PROBE({.id = "build.unclaimed-language-refused",
       .use = Use::invalid,
       .summary = "-cl-std with a version that the device does not claim fails",
       .spec = api_spec("opencl-c-version"),
       .rule = "A build for an OpenCL C version that the device does not support fails.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Choose -cl-std from the device's queries instead of trying versions until one builds."}) {
  const auto claimed = claimed_languages(gpu);
  TRIGGER {
    Cases cases;
    for (const Version version : {Version{1, 2}, Version{2, 0}, Version{3, 0}}) {
      // The specification of an older device does not know the newer values.
      if (claimed.contains(version) || version <= language_version(gpu) || version > gpu.version()) continue;
      cases.check(language_option(version), [&] {
        const cl_int code = gpu.try_build(increment_source, language_option(version)).code;
        expect(code != CL_SUCCESS, "the build to fail", "CL_SUCCESS");
      });
    }
    cases.expect_all_held();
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
       .needs = {with_language(1, 1)},
       .builds_on = {"build.each-claimed-language"},
       .workaround = "Leave -cl-std out."}) {
  const auto builds = [&](Version version, const std::string& option) {
    const std::string images = gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT) ? " -D IMAGES" : "";
    gpu.build(kernel_file("build/built_ins_by_version.cl"),
              text(option, " -D VERSION=", macro_number(version), images));
  };
  TRIGGER {
    Cases cases;
    for (const Version version : claimed_languages(gpu)) {
      cases.check(language_option(version), [&] { builds(version, language_option(version)); });
    }
    cases.expect_all_held();
  }
  WORKAROUND { builds(std::min(language_version(gpu), Version{1, 2}), ""); }
}

// FluidX3D undefines the macros of a feature that Intel's driver reported and did not have.
PROBE({.id = "build.listed-features-compile",
       .summary = "Each optional feature of OpenCL C 3.0 that the device lists can be compiled",
       .spec = c_spec("features"),
       .rule = "CL_DEVICE_OPENCL_C_FEATURES lists the features that the compiler supports.",
       .needs = {with_language_3},
       .builds_on = {"build.each-claimed-language"}}) {
  TRIGGER {
    const std::string source = kernel_file("build/optional_features.cl");
    std::vector<std::string> listed;
    std::string all = "-cl-std=CL3.0";
    for (const auto& feature : claimed_language_features(gpu)) {
      if (source.find("TRY" + feature + "\n") == std::string::npos) continue;
      listed.push_back(feature);
      all += " -D TRY" + feature;
    }
    skip_unless(!listed.empty(), "the device lists no optional feature");
    if (gpu.try_build(source, all).code == CL_SUCCESS) return;
    Cases cases;
    for (const auto& feature : listed)
      cases.check(feature, [&] { gpu.build(source, "-cl-std=CL3.0 -D TRY" + feature); });
    cases.expect_all_held();
    gpu.build(source, all);
  }
}

// Program-scope variables are how OpenCL C 2.0 kernels keep state, and the runtime has to give them storage.
PROBE({.id = "build.program-scope-variable",
       .summary = "A program-scope variable starts with its initial value and keeps what a launch stores",
       .spec = c_spec("global-or-global"),
       .rule = "A variable in the global address space lives as long as its program, and all its kernels share it.",
       .needs = {with_opencl(2, 0)},
       .builds_on = {"build.each-claimed-language"},
       .workaround = "Keep the state in a buffer."}) {
  const bool optional = gpu.version() >= Version{3, 0};
  skip_unless(optional ? claimed_language_features(gpu).contains("__opencl_c_program_scope_global_variables")
                       : language_version(gpu) >= Version{2, 0},
              "the device does not claim program-scope variables");
  const auto adds_up = [&](const std::string& source, const auto&... state) {
    const cl::Kernel kernel = gpu.kernel(source, optional ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    expect_values("the first total", gpu.run<cl_int>(kernel, {1}, 1, cl::NullRange, state...), {41});
    expect_values("the second total", gpu.run<cl_int>(kernel, {2}, 1, cl::NullRange, state...), {43});
  };
  TRIGGER { adds_up("global int total = 40; kernel void k(global int* out) { *out = total += *out; }"); }
  WORKAROUND {
    adds_up("kernel void k(global int* out, global int* total) { *out = *total += *out; }", gpu.buffer<cl_int>({40}));
  }
}

}  // namespace clq
