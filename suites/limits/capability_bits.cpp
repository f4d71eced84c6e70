// The bits that a device may set in its floating-point capabilities.
#include "probe.hpp"

namespace clq {
namespace {

constexpr cl_bitfield bits_of_any_precision = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST |
                                              CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA | CL_FP_SOFT_FLOAT;

struct CapabilityField {
  cl_device_info query;
  cl_bitfield defined = bits_of_any_precision;
  std::string extension;
};

}  // namespace

// PoCL gives doubles the bit for correctly rounded division, which only floats have. A tool that decodes the field
// meets a bit with no name.
PROBE({.id = "limits.floating-point-capability-bits",
       .summary = "The capabilities of each precision hold only the bits that are defined for it",
       .spec = api_spec("CL_DEVICE_DOUBLE_FP_CONFIG"),
       .rule = "Each field is made of the values listed for it. Only floats have CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT.",
       .uses = {"CL_DEVICE_SINGLE_FP_CONFIG", "CL_DEVICE_DOUBLE_FP_CONFIG", "CL_DEVICE_HALF_FP_CONFIG"}},
      Cases<CapabilityField>{
          {"CL_DEVICE_SINGLE_FP_CONFIG",
           {CL_DEVICE_SINGLE_FP_CONFIG, bits_of_any_precision | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT}},
          {"CL_DEVICE_DOUBLE_FP_CONFIG", {.query = CL_DEVICE_DOUBLE_FP_CONFIG, .extension = "cl_khr_fp64"}},
          {"CL_DEVICE_HALF_FP_CONFIG", {.query = CL_DEVICE_HALF_FP_CONFIG, .extension = "cl_khr_fp16"}}}) {
  CONTROL { gpu.info<cl_bitfield>(CL_DEVICE_SINGLE_FP_CONFIG); }
  TRIGGER {
    cases.each([&](const CapabilityField& field) {
      if (!field.extension.empty()) with_extension(field.extension)(gpu);
      const cl_bitfield others = gpu.info<cl_bitfield>(field.query) & ~field.defined;
      expect_nicety(others == 0, "only the listed bits", text("also 0x", std::hex, others));
    });
  }
}

}  // namespace clq
