// The macros that the kernel language defines, against the specification and the device's queries.
#include "macros.hpp"

#include <map>

#include "language_versions.hpp"

namespace clq {

// Extensions that add to the kernel language, and so have a macro.
const std::vector<std::string> language_extensions = {"cl_khr_fp16",
                                                      "cl_khr_fp64",
                                                      "cl_khr_3d_image_writes",
                                                      "cl_khr_byte_addressable_store",
                                                      "cl_khr_global_int32_base_atomics",
                                                      "cl_khr_global_int32_extended_atomics",
                                                      "cl_khr_local_int32_base_atomics",
                                                      "cl_khr_local_int32_extended_atomics",
                                                      "cl_khr_int64_base_atomics",
                                                      "cl_khr_int64_extended_atomics",
                                                      "cl_khr_depth_images",
                                                      "cl_khr_gl_msaa_sharing",
                                                      "cl_khr_mipmap_image",
                                                      "cl_khr_subgroups",
                                                      "cl_khr_subgroup_ballot",
                                                      "cl_khr_subgroup_shuffle",
                                                      "cl_khr_integer_dot_product",
                                                      "cl_khr_extended_bit_ops",
                                                      "cl_amd_media_ops",
                                                      "cl_amd_media_ops2",
                                                      "cl_intel_subgroups"};

// Several of these extensions need OpenCL C 2.0, so they are looked for in the newest language.
static std::string newest_language_option(const Gpu& gpu) {
  const auto claimed = claimed_languages(gpu);
  return claimed.empty() || *claimed.rbegin() < Version{2, 0} ? "" : language_option(*claimed.rbegin());
}

// Kernels test these to choose their code, and an undefined name in `#if` is silently 0.
PROBE(
    {.id = "build.required-macros",
     .summary = "The version, byte-order and image macros are defined and agree with the device's queries",
     .spec = c_spec("preprocessor-directives-and-macros"),
     .rule = "Each of these macros has a set value; __OPENCL_VERSION__ is the device's up to 2.0, and above 200 after.",
     .uses = {"__OPENCL_VERSION__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "__FAST_RELAXED_MATH__", "CL_VERSION_1_0",
              "CL_VERSION_1_1", "CL_VERSION_1_2"},
     .builds_on = {"build.trivial-kernel"},
     .workaround = "Pass what the kernel needs to know with -D, from the device's queries."},
    words({"CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2", "__ENDIAN_LITTLE__", "__FAST_RELAXED_MATH__",
           "__IMAGE_SUPPORT__", "__OPENCL_VERSION__"})) {
  const auto one_if = [&](cl_device_info query) { return gpu.info<cl_bool>(query) ? 1 : undefined_macro; };
  std::map<std::string, cl_int> expected = {{"__ENDIAN_LITTLE__", one_if(CL_DEVICE_ENDIAN_LITTLE)},
                                            {"__IMAGE_SUPPORT__", one_if(CL_DEVICE_IMAGE_SUPPORT)},
                                            {"__OPENCL_VERSION__", macro_number(gpu.version())},
                                            {"__FAST_RELAXED_MATH__", undefined_macro}};
  if (language_version(gpu) >= Version{1, 1}) expected.insert({{"CL_VERSION_1_0", 100}, {"CL_VERSION_1_1", 110}});
  if (language_version(gpu) >= Version{1, 2}) expected.insert({"CL_VERSION_1_2", 120});
  const auto check = [&](const std::string& prefix) {
    std::vector<std::string> names;
    std::string options;
    for (const auto& [name, value] : expected) {
      names.push_back(prefix + name);
      if (!prefix.empty() && value != undefined_macro) options += text(" -D ", prefix, name, "=", value);
    }
    const auto found = macros_of(gpu, names, MacroQuestion::value, options);
    cases.each([&](const std::string& name) {
      skip_unless(expected.contains(name), "the device's OpenCL C is older than the macro");
      const cl_int value = found.at(prefix + name);
      const cl_int last_exact = macro_number({2, 0});
      if (expected.at(name) <= last_exact) return expect_macro(name, value, expected.at(name));
      expect_truthful(value > last_exact, text(name, " above ", last_exact), macro_text(value));
    });
  };
  TRIGGER { check(""); }
  WORKAROUND { check("HOST_"); }
}

struct ConstantClaim {
  std::string expression;  // It begins with the constant's name.
  std::function<bool(const Gpu&)> applies_to;
};

static Cases<ConstantClaim> constant_claims() {
  const std::vector<std::string> everywhere = {"CHAR_BIT == 8",
                                               "CHAR_MAX == 127",
                                               "CHAR_MIN == -128",
                                               "SCHAR_MAX == 127",
                                               "SCHAR_MIN == -128",
                                               "UCHAR_MAX == 255",
                                               "SHRT_MAX == 32767",
                                               "SHRT_MIN == -32768",
                                               "USHRT_MAX == 65535",
                                               "INT_MAX == 2147483647",
                                               "INT_MIN == -2147483647 - 1",
                                               "UINT_MAX == 0xffffffff",
                                               "FLT_DIG == 6",
                                               "FLT_MANT_DIG == 24",
                                               "FLT_MAX_10_EXP == 38",
                                               "FLT_MAX_EXP == 128",
                                               "FLT_MIN_10_EXP == -37",
                                               "FLT_MIN_EXP == -125",
                                               "FLT_RADIX == 2",
                                               "FLT_MAX == 0x1.fffffep127f",
                                               "FLT_MIN == 0x1.0p-126f",
                                               "FLT_EPSILON == 0x1.0p-23f",
                                               "MAXFLOAT == FLT_MAX"};
  const std::vector<std::string> in_full_profile = {"LONG_MAX == 0x7fffffffffffffffL",
                                                    "LONG_MIN == -0x7fffffffffffffffL - 1",
                                                    "ULONG_MAX == 0xffffffffffffffffUL",
                                                    "INFINITY > FLT_MAX",
                                                    "HUGE_VALF == INFINITY",
                                                    "NAN != NAN"};
  const std::vector<std::string> since_1_1 = {
      "M_E_F == 0x1.5bf0a8p+1f",      "M_LOG2E_F == 0x1.715476p+0f",    "M_LOG10E_F == 0x1.bcb7b2p-2f",
      "M_LN2_F == 0x1.62e430p-1f",    "M_LN10_F == 0x1.26bb1cp+1f",     "M_PI_F == 0x1.921fb6p+1f",
      "M_PI_2_F == 0x1.921fb6p+0f",   "M_PI_4_F == 0x1.921fb6p-1f",     "M_1_PI_F == 0x1.45f306p-2f",
      "M_2_PI_F == 0x1.45f306p-1f",   "M_2_SQRTPI_F == 0x1.20dd76p+0f", "M_SQRT2_F == 0x1.6a09e6p+0f",
      "M_SQRT1_2_F == 0x1.6a09e6p-1f"};
  Cases<ConstantClaim> cases;
  const auto add = [&](const std::vector<std::string>& claims, const std::function<bool(const Gpu&)>& applies_to) {
    for (const auto& claim : claims) cases.push_back({claim.substr(0, claim.find(' ')), {claim, applies_to}});
  };
  add(everywhere, [](const Gpu&) { return true; });
  add(in_full_profile, [](const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE"; });
  add(since_1_1, [](const Gpu& gpu) { return language_version(gpu) >= Version{1, 1}; });
  return cases;
}

// A wrong limit or constant gives no error, only results that are slightly off.
PROBE({.id = "build.numeric-constants",
       .summary = "The limits of the number types and the mathematical constants have their specified values",
       .spec = c_spec("floating-point-macros-and-pragmas"),
       .rule = "The floating-point and integer macros are defined, each with a given value.",
       .uses = {"INT_MAX", "LONG_MAX", "FLT_MAX", "FLT_MIN", "FLT_EPSILON", "INFINITY", "NAN", "M_PI_F"},
       .builds_on = {"build.trivial-kernel"}},
      constant_claims()) {
  TRIGGER {
    std::map<std::string, size_t> slots;
    std::string source = "kernel void k(global int* out) {\n";
    for (const auto& one : cases.chosen()) {
      if (!one.param.applies_to(gpu)) continue;
      slots.emplace(one.param.expression, slots.size());
      source += "  *out++ = " + one.param.expression + ";\n";
    }
    const auto held = gpu.run(gpu.kernel(source + "}"), std::vector<cl_int>(cases.all.size()), 1);
    cases.each([&](const ConstantClaim& claim) {
      skip_unless(claim.applies_to(gpu), "the device's profile or its OpenCL C need not have the constant");
      expect_truthful(held[slots.at(claim.expression)] == 1, claim.expression, "otherwise");
    });
  }
}

// Mesa defined cl_amd_media_ops without having its functions, so kernels that trusted the macro did not build.
PROBE({.id = "build.extension-macro-implies-listed",
       .summary = "No extension's macro is defined unless the device lists the extension",
       .spec = c_spec("preprocessor-directives-for-optional-extensions"),
       .rule = "An extension's macro exists exactly when it is supported, and the device lists what it supports.",
       .uses = {"CL_DEVICE_EXTENSIONS", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_3d_image_writes", "cl_amd_media_ops"},
       .reports = {"https://github.com/openwall/john/issues/3454"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Test macros of your own, passed with -D for each name in CL_DEVICE_EXTENSIONS."},
      words(language_extensions)) {
  const auto check = [&](const std::string& prefix) {
    std::vector<std::string> names;
    std::string options;
    for (const auto& extension : language_extensions) {
      names.push_back(prefix + extension);
      if (!prefix.empty() && gpu.has_extension(extension)) options += " -D " + names.back();
    }
    const auto found = macros_of(gpu, names, MacroQuestion::presence, options);
    cases.each([&](const std::string& name) {
      skip_unless(!gpu.has_extension(name), "the device lists the extension");
      const bool core = (name == "cl_khr_subgroups" && gpu.version() >= Version{2, 1}) ||
                        (name == "cl_khr_depth_images" && gpu.version() >= Version{2, 0});
      skip_unless(!core, "the device may have it in its core, and list no extension for it");
      expect_macro(prefix + name, found.at(prefix + name), undefined_macro);
    });
  };
  TRIGGER { check(""); }
  WORKAROUND { check("HAS_"); }
}

// Kernels guard their fast path with the macro, and silently take the slow one where it is missing.
PROBE({.id = "build.listed-extension-has-macro",
       .summary = "Each listed extension of the kernel language defines its macro",
       .spec = c_spec("preprocessor-directives-for-optional-extensions"),
       .rule = "An extension that changes the language, or adds functions to it, defines a macro of its own name.",
       .uses = {"CL_DEVICE_EXTENSIONS", "cl_khr_fp16", "cl_khr_fp64", "cl_khr_subgroups"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Define the macro with -D for each name in CL_DEVICE_EXTENSIONS."},
      words(language_extensions)) {
  std::vector<std::string> listed;
  std::string definitions;
  for (const auto& name : language_extensions) {
    if (!gpu.has_extension(name)) continue;
    listed.push_back(name);
    definitions += " -D " + name;
  }
  skip_unless(!listed.empty(), "the device lists no extension of the kernel language");
  const auto check = [&](const std::string& options) {
    const auto found = macros_of(gpu, listed, MacroQuestion::presence, newest_language_option(gpu) + options);
    cases.each([&](const std::string& name) {
      with_extension(name)(gpu);
      expect_macro(name, found.at(name), 1);
    });
  };
  TRIGGER { check(""); }
  WORKAROUND { check(definitions); }
}

const std::vector<std::string> feature_macros = {"__opencl_c_3d_image_writes",
                                                 "__opencl_c_atomic_order_acq_rel",
                                                 "__opencl_c_atomic_order_seq_cst",
                                                 "__opencl_c_atomic_scope_device",
                                                 "__opencl_c_atomic_scope_all_devices",
                                                 "__opencl_c_device_enqueue",
                                                 "__opencl_c_generic_address_space",
                                                 "__opencl_c_fp64",
                                                 "__opencl_c_images",
                                                 "__opencl_c_int64",
                                                 "__opencl_c_pipes",
                                                 "__opencl_c_program_scope_global_variables",
                                                 "__opencl_c_read_write_images",
                                                 "__opencl_c_subgroups",
                                                 "__opencl_c_work_group_collective_functions"};

// The host chooses a kernel by the query and the kernel chooses its code by the macro, so the two have to agree.
PROBE({.id = "build.feature-macros-match-query",
       .summary = "The feature macros of OpenCL C 3.0 are those that CL_DEVICE_OPENCL_C_FEATURES lists",
       .spec = c_spec("features"),
       .rule = "A feature's macro is defined exactly when the feature is supported, and the query lists those macros.",
       .uses = {"CL_DEVICE_OPENCL_C_FEATURES"},
       .needs = {with_language_3},
       .builds_on = {"build.each-claimed-language"}},
      words(feature_macros)) {
  TRIGGER {
    const auto found = macros_of(gpu, feature_macros, MacroQuestion::presence, "-cl-std=CL3.0");
    cases.each([&](const std::string& name) {
      expect_macro(name, found.at(name), lists_feature(gpu, name) ? 1 : undefined_macro);
    });
  }
}

}  // namespace clq
