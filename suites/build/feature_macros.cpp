// The macros of the optional features of OpenCL C 3.0, against the two ways in which a device claims a feature.
#include "language_versions.hpp"
#include "macros.hpp"

namespace clq {

struct FeatureClaim {
  std::string name;
  std::function<bool(const Gpu&)> is_claimed;  // By another query than the list of features.
  bool must_follow_claim = false;
};

static Cases<FeatureClaim> feature_claims() {
  const auto nonzero = [](cl_device_info query) {
    // Drivers disagree on the width of some of these answers.
    return [=](const Gpu& gpu) { return gpu.info<cl_ulong>(query) != 0; };
  };
  const auto extension = [](const char* name) { return [=](const Gpu& gpu) { return gpu.has_extension(name); }; };
  const auto atomics = [](cl_bitfield bit) {
    return [=](const Gpu& gpu) { return (gpu.info<cl_bitfield>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & bit) != 0; };
  };
  const auto extension_bit = [](const char* name, cl_device_info query, cl_bitfield bit) {
    return [=](const Gpu& gpu) { return gpu.has_extension(name) && (gpu.info<cl_bitfield>(query) & bit) != 0; };
  };
  const auto has_longs = [](const Gpu& gpu) {
    return gpu.info<std::string>(CL_DEVICE_PROFILE) == "FULL_PROFILE" ||
           gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 || gpu.has_extension("cles_khr_int64");
  };
  constexpr cl_device_info dot_products = 0x1073, clocks = 0x1076;
  const std::vector<FeatureClaim> features = {
      {"3d_image_writes", extension("cl_khr_3d_image_writes")},
      {"atomic_order_acq_rel", atomics(CL_DEVICE_ATOMIC_ORDER_ACQ_REL)},
      {"atomic_order_seq_cst", atomics(CL_DEVICE_ATOMIC_ORDER_SEQ_CST)},
      {"atomic_scope_device", atomics(CL_DEVICE_ATOMIC_SCOPE_DEVICE)},
      {"atomic_scope_all_devices", atomics(CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES)},
      {"device_enqueue", nonzero(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)},
      {"generic_address_space", nonzero(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)},
      {"fp64", nonzero(CL_DEVICE_DOUBLE_FP_CONFIG)},
      {.name = "images", .is_claimed = nonzero(CL_DEVICE_IMAGE_SUPPORT), .must_follow_claim = true},
      {.name = "int64", .is_claimed = has_longs, .must_follow_claim = true},
      {"pipes", nonzero(CL_DEVICE_PIPE_SUPPORT)},
      {"program_scope_global_variables", nonzero(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)},
      {"read_write_images", nonzero(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)},
      {"subgroups", nonzero(CL_DEVICE_MAX_NUM_SUB_GROUPS)},
      {"work_group_collective_functions", nonzero(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)},
      {"integer_dot_product_input_4x8bit_packed", extension_bit("cl_khr_integer_dot_product", dot_products, 1)},
      {"integer_dot_product_input_4x8bit", extension_bit("cl_khr_integer_dot_product", dot_products, 2)},
      {"kernel_clock_scope_device", extension_bit("cl_khr_kernel_clock", clocks, 1)},
      {"kernel_clock_scope_work_group", extension_bit("cl_khr_kernel_clock", clocks, 2)},
      {"kernel_clock_scope_sub_group", extension_bit("cl_khr_kernel_clock", clocks, 4)},
      {"ext_image_unorm_int_2_101010", extension("cl_ext_image_unorm_int_2_101010")},
      {"ext_image_unsigned_10x6_12x4_14x2", extension("cl_ext_image_unsigned_10x6_12x4_14x2")},
  };
  Cases<FeatureClaim> cases;
  for (FeatureClaim feature : features) {
    feature.name = "__opencl_c_" + feature.name;
    cases.push_back({feature.name, feature});
  }
  return cases;
}

static MacroAnswers feature_macros(const Gpu& gpu, const CaseTable<FeatureClaim>& cases) {
  std::vector<std::string> names;
  for (const auto& one : cases.all) names.push_back(one.param.name);
  return macros_of(gpu, names, MacroQuestion::value, language_option({3, 0}));
}

// The host chooses a kernel by the query and the kernel chooses its code by the macro, so the two have to agree.
PROBE({.id = "build.feature-macros-match-query",
       .summary = "The feature macros of OpenCL C 3.0 are those that CL_DEVICE_OPENCL_C_FEATURES lists",
       .spec = c_spec("features"),
       .rule = "A feature's macro is 1 if the feature is supported, and else undefined. The query lists those macros.",
       .uses = {"CL_DEVICE_OPENCL_C_FEATURES"},
       .needs = {with_language_3},
       .builds_on = {"build.each-claimed-language"}},
      feature_claims()) {
  TRIGGER {
    const auto found = feature_macros(gpu, cases);
    cases.each([&](const FeatureClaim& feature) {
      expect_macro(feature.name, found.at(feature.name), lists_feature(gpu, feature.name) ? 1 : undefined_macro);
    });
  }
}

// Most features also have a query of their own, which is all that a program written for OpenCL 2.0 knows of.
PROBE({.id = "build.feature-macros-match-capabilities",
       .summary = "A feature's macro is defined exactly when the device's own query for that feature claims it",
       .spec = c_spec("features"),
       .rule = "Images and the full profile require their macros. A device may have other features and its compiler "
               "of OpenCL C lack them.",
       .uses = {"clGetDeviceInfo"},
       .needs = {with_language_3},
       .builds_on = {"build.each-claimed-language"}},
      feature_claims()) {
  TRIGGER {
    const auto found = feature_macros(gpu, cases);
    cases.each([&](const FeatureClaim& feature) {
      const bool is_claimed = feature.is_claimed(gpu);
      required_if(is_claimed && feature.must_follow_claim, [&] {
        expect_truthful((found.at(feature.name) != undefined_macro) == is_claimed,
                        is_claimed ? "the macro, as the device claims the feature"
                                   : "no macro, as the device does not claim the feature",
                        macro_text(found.at(feature.name)));
      });
    });
  }
}

}  // namespace clq
