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
                                                      "cl_intel_subgroups",
                                                      "cl_intel_subgroups_char",
                                                      "cl_intel_subgroups_short",
                                                      "cl_intel_subgroups_long",
                                                      "cl_ext_float_atomics",
                                                      "cl_khr_async_work_group_copy_fence",
                                                      "cl_khr_extended_async_copies",
                                                      "cl_khr_kernel_clock",
                                                      "cl_khr_mipmap_image_writes",
                                                      "cl_khr_subgroup_clustered_reduce",
                                                      "cl_khr_subgroup_extended_types",
                                                      "cl_khr_subgroup_non_uniform_arithmetic",
                                                      "cl_khr_subgroup_non_uniform_vote",
                                                      "cl_khr_subgroup_rotate",
                                                      "cl_khr_subgroup_shuffle_relative",
                                                      "cl_khr_work_group_uniform_arithmetic"};

// Several of these extensions need OpenCL C 2.0, so they are looked for in the newest language.
static std::string newest_language_option(const Gpu& gpu) {
  const auto claimed = claimed_languages(gpu);
  return claimed.empty() || *claimed.rbegin() < Version{2, 0} ? "" : language_option(*claimed.rbegin());
}

const std::string embedded_macro = "__EMBEDDED_PROFILE__";

// What the device's queries make of the macros in one version of OpenCL C.
static std::map<std::string, cl_int> due_macros(const Gpu& gpu, Version language) {
  const auto one_if = [](bool holds) { return holds ? 1 : undefined_macro; };
  std::map<std::string, cl_int> due = {
      {"__ENDIAN_LITTLE__", one_if(gpu.info<cl_bool>(CL_DEVICE_ENDIAN_LITTLE))},
      {"__IMAGE_SUPPORT__", one_if(gpu.info<cl_bool>(CL_DEVICE_IMAGE_SUPPORT))},
      {embedded_macro, one_if(gpu.info<std::string>(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE")},
      {"__OPENCL_VERSION__", macro_number(gpu.version())},
      {"__FAST_RELAXED_MATH__", undefined_macro}};
  for (const Version version : {Version{1, 0}, {1, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 1}}) {
    if (language < std::max(version, Version{1, 1})) break;
    due[text("CL_VERSION_", version.major, "_", version.minor)] = macro_number(version);
  }
  return due;
}

static void expect_due_macro(const std::string& name, const cl_int& value, cl_int due) {
  const cl_int last_exact = macro_number({2, 0});
  if (name == "__OPENCL_VERSION__" && due > last_exact) {
    return expect_truthful(value > last_exact, text(name, " above ", last_exact), macro_text(value));
  }
  // Kernel libraries test the profile's macro, but the unified specification does not name it.
  required_if(name != embedded_macro, [&] { expect_macro(name, value, due); });
}

// Kernels test these to choose their code, and an undefined name in `#if` is silently 0.
PROBE(
    {.id = "build.required-macros",
     .summary = "The version, byte-order, image and profile macros are defined and agree with the device's queries",
     .spec = c_spec("preprocessor-directives-and-macros"),
     .rule = "Each of these macros has a set value; __OPENCL_VERSION__ is the device's up to 2.0, and above 200 after.",
     .uses = {"__OPENCL_VERSION__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "__FAST_RELAXED_MATH__", "CL_VERSION_1_0",
              "CL_VERSION_1_1", "CL_VERSION_1_2"},
     .builds_on = {"build.trivial-kernel"},
     .workaround = "Pass what the kernel needs to know with -D, from the device's queries."},
    words({"CL_VERSION_1_0", "CL_VERSION_1_1", "CL_VERSION_1_2", "__ENDIAN_LITTLE__", "__FAST_RELAXED_MATH__",
           "__IMAGE_SUPPORT__", "__OPENCL_VERSION__", embedded_macro})) {
  const auto expected = due_macros(gpu, std::min(language_version(gpu), Version{1, 2}));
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
      expect_due_macro(name, found.at(prefix + name), expected.at(name));
    });
  };
  TRIGGER { check(""); }
  WORKAROUND { check("HOST_"); }
}

// A driver has a header, or a list of definitions, for each version of the language.
PROBE({.id = "build.macros-in-each-language",
       .summary = "The version, byte-order and image macros are right under each -cl-std that the device claims",
       .spec = c_spec("preprocessor-directives-and-macros"),
       .rule = "Each version of OpenCL C has the macros of the versions up to it, and those that describe the device.",
       .uses = {"__OPENCL_VERSION__", "__ENDIAN_LITTLE__", "__IMAGE_SUPPORT__", "CL_VERSION_2_0", "CL_VERSION_3_0",
                "CL_VERSION_3_1"},
       .builds_on = {"build.required-macros", "build.each-claimed-language"}},
      every_language()) {
  TRIGGER {
    cases.each([&](Version language) {
      skip_unless_claimed(gpu, language);
      auto expected = due_macros(gpu, language);
      expected.erase(embedded_macro);
      std::vector<std::string> names;
      names.reserve(expected.size());
      for (const auto& due : expected) names.push_back(due.first);
      const auto found = macros_of(gpu, names, MacroQuestion::value, language_option(language));
      for (const auto& [name, due] : expected) expect_due_macro(name, found.at(name), due);
    });
  }
}

// Kernels call fma in their inner loops where the macro says that it is fast.
PROBE({.id = "build.fast-fma-macros",
       .kind = Kind::portability,
       .summary = "FP_FAST_FMAF and its kin are defined only for a type whose capabilities include CL_FP_FMA",
       .spec = c_spec("floating-point-macros-and-pragmas"),
       .rule = "The macros say that fma is about as fast as a product and a sum. No query is tied to them.",
       .uses = {"FP_FAST_FMAF", "FP_FAST_FMA", "FP_FAST_FMA_HALF", "CL_FP_FMA"},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    const auto found = macros_of(gpu, {"FP_FAST_FMAF", "FP_FAST_FMA", "FP_FAST_FMA_HALF"}, MacroQuestion::presence);
    const auto expect_backed = [&](const std::string& name, cl_device_info capabilities) {
      expect_truthful(found.at(name) == undefined_macro || (gpu.info<cl_device_fp_config>(capabilities) & CL_FP_FMA),
                      "no " + name + " without CL_FP_FMA", "that it is defined");
    };
    cases.check<"FP_FAST_FMAF">([&] { expect_backed("FP_FAST_FMAF", CL_DEVICE_SINGLE_FP_CONFIG); });
    cases.check<"FP_FAST_FMA">([&] {
      with_doubles(gpu);
      expect_backed("FP_FAST_FMA", CL_DEVICE_DOUBLE_FP_CONFIG);
    });
    cases.check<"FP_FAST_FMA_HALF">([&] {
      with_extension("cl_khr_fp16")(gpu);
      expect_backed("FP_FAST_FMA_HALF", CL_DEVICE_HALF_FP_CONFIG);
    });
  }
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
  const std::vector<std::string> of_doubles = {"DBL_DIG == 15",
                                               "DBL_MANT_DIG == 53",
                                               "DBL_MAX_10_EXP == 308",
                                               "DBL_MAX_EXP == 1024",
                                               "DBL_MIN_10_EXP == -307",
                                               "DBL_MIN_EXP == -1021",
                                               "DBL_MAX == 0x1.fffffffffffffp1023",
                                               "DBL_MIN == 0x1.0p-1022",
                                               "DBL_EPSILON == 0x1.0p-52",
                                               "HUGE_VAL > DBL_MAX",
                                               "M_E == 0x1.5bf0a8b145769p+1",
                                               "M_LOG2E == 0x1.71547652b82fep+0",
                                               "M_LOG10E == 0x1.bcb7b1526e50ep-2",
                                               "M_LN2 == 0x1.62e42fefa39efp-1",
                                               "M_LN10 == 0x1.26bb1bbb55516p+1",
                                               "M_PI == 0x1.921fb54442d18p+1",
                                               "M_PI_2 == 0x1.921fb54442d18p+0",
                                               "M_PI_4 == 0x1.921fb54442d18p-1",
                                               "M_1_PI == 0x1.45f306dc9c883p-2",
                                               "M_2_PI == 0x1.45f306dc9c883p-1",
                                               "M_2_SQRTPI == 0x1.20dd750429b6dp+0",
                                               "M_SQRT2 == 0x1.6a09e667f3bcdp+0",
                                               "M_SQRT1_2 == 0x1.6a09e667f3bcdp-1"};
  const std::vector<std::string> of_halves = {"HALF_DIG == 3",
                                              "HALF_MANT_DIG == 11",
                                              "HALF_MAX_10_EXP == 4",
                                              "HALF_MAX_EXP == 16",
                                              "HALF_MIN_10_EXP == -4",
                                              "HALF_MIN_EXP == -13",
                                              "HALF_RADIX == 2",
                                              "HALF_MAX == 0x1.ffcp15f",
                                              "HALF_MIN == 0x1.0p-14f",
                                              "HALF_EPSILON == 0x1.0p-10f",
                                              "M_E_H == 0x1.5c0p+1f",
                                              "M_LOG2E_H == 0x1.714p+0f",
                                              "M_LOG10E_H == 0x1.bccp-2f",
                                              "M_LN2_H == 0x1.630p-1f",
                                              "M_LN10_H == 0x1.26cp+1f",
                                              "M_PI_H == 0x1.920p+1f",
                                              "M_PI_2_H == 0x1.920p+0f",
                                              "M_PI_4_H == 0x1.920p-1f",
                                              "M_1_PI_H == 0x1.460p-2f",
                                              "M_2_PI_H == 0x1.460p-1f",
                                              "M_2_SQRTPI_H == 0x1.20cp+0f",
                                              "M_SQRT2_H == 0x1.6a0p+0f",
                                              "M_SQRT1_2_H == 0x1.6a0p-1f"};
  Cases<ConstantClaim> cases;
  const auto add = [&](const std::vector<std::string>& claims, const std::function<bool(const Gpu&)>& applies_to) {
    for (const auto& claim : claims) cases.push_back({claim.substr(0, claim.find(' ')), {claim, applies_to}});
  };
  add(everywhere, [](const Gpu&) { return true; });
  add(in_full_profile, [](const Gpu& gpu) { return gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE"; });
  add(since_1_1, [](const Gpu& gpu) { return language_version(gpu) >= Version{1, 1}; });
  add(of_doubles, [](const Gpu& gpu) { return gpu.has_extension("cl_khr_fp64"); });
  add(of_halves, [](const Gpu& gpu) { return gpu.has_extension("cl_khr_fp16"); });
  return cases;
}

// A wrong limit or constant gives no error, only results that are slightly off.
PROBE({.id = "build.numeric-constants",
       .summary = "The limits of the number types and the mathematical constants have their specified values",
       .spec = c_spec("floating-point-macros-and-pragmas"),
       .rule = "The floating-point and integer macros are defined, each with a given value.",
       .uses = {"INT_MAX", "LONG_MAX", "FLT_MAX", "FLT_MIN", "FLT_EPSILON", "INFINITY", "NAN", "M_PI_F", "DBL_MAX",
                "M_PI", "HALF_MAX", "M_PI_H"},
       .builds_on = {"build.trivial-kernel"}},
      constant_claims()) {
  TRIGGER {
    std::map<std::string, size_t> slots;
    std::string source;
    for (const char* extension : {"cl_khr_fp64", "cl_khr_fp16"}) {
      if (gpu.has_extension(extension)) source += text("#pragma OPENCL EXTENSION ", extension, " : enable\n");
    }
    source += "kernel void k(global int* out) {\n";
    for (const auto& one : cases.chosen()) {
      if (!one.param.applies_to(gpu)) continue;
      slots.emplace(one.param.expression, slots.size());
      source += "  *out++ = " + one.param.expression + ";\n";
    }
    const auto held = gpu.run(gpu.kernel(source + "}"), std::vector<cl_int>(cases.all.size()), 1);
    cases.each([&](const ConstantClaim& claim) {
      skip_unless(claim.applies_to(gpu), "the device's profile, types or OpenCL C need not have the constant");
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

}  // namespace clq
