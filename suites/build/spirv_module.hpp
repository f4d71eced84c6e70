// Writes the SPIR-V of one small kernel, with what a case adds to it.
#pragma once

#include <cstring>

#include "programs.hpp"

namespace clq {

using Words = std::vector<cl_uint>;

constexpr cl_uint spirv_magic = 0x07230203;
constexpr size_t spirv_header_words = 5;
constexpr cl_uint newest_spirv_minor = 6;
constexpr cl_uint step_spec_id = 7;

enum class SpirvOp : cl_uint {
  source = 3,
  extension = 10,
  memory_model = 14,
  entry_point = 15,
  capability = 17,
  type_void = 19,
  type_bool = 20,
  type_int = 21,
  type_pointer = 32,
  type_function = 33,
  constant = 43,
  spec_constant = 50,
  function = 54,
  function_parameter = 55,
  function_end = 56,
  function_call = 57,
  load = 61,
  store = 62,
  decorate = 71,
  copy_object = 83,
  integer_add = 128,
  integer_not_equal = 171,
  label = 248,
  return_void = 253,
  return_value = 254,
  sub_group_shuffle_intel = 5571,
  assume_true = 5630,
  expect = 5631,
};

// The last few are for additions.
namespace spirv_id {
enum : cl_uint {
  nothing = 1,
  word,
  truth,
  pointer,
  signature,
  step,
  zero,
  k,
  out,
  entry,
  loaded,
  before,
  after,
  condition,
  helper,
  helper_signature,
  helper_argument,
  helper_entry,
  bound
};
}  // namespace spirv_id

inline Words joined_words(const std::vector<Words>& parts) {
  Words all;
  for (const Words& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

inline Words instruction(SpirvOp op, const Words& operands = {}) {
  return joined_words({{cl_uint(operands.size() + 1) << 16 | static_cast<cl_uint>(op)}, operands});
}

inline Words spirv_string(const std::string& letters) {
  Words packed(letters.size() / sizeof(cl_uint) + 1);
  std::memcpy(packed.data(), letters.data(), letters.size());
  return packed;
}

// Instructions for the sections of a module. `statements` make `before` of `loaded`, with the same value.
struct SpirvAdditions {
  Words capabilities, extensions, decorations, types, functions;
  Words statements = instruction(SpirvOp::copy_object, {spirv_id::word, spirv_id::before, spirv_id::loaded});
  SpirvOp step_op = SpirvOp::constant;
  cl_uint kernel_letter = 'k';
};

// The minor numbers of the SPIR-V 1.x that the device lists, oldest first.
inline std::vector<cl_uint> spirv_versions(const Gpu& gpu) {
  std::vector<cl_uint> minors;
  const auto listed = gpu.info<std::string>(CL_DEVICE_IL_VERSION);
  for (cl_uint minor = 0; minor <= newest_spirv_minor; ++minor) {
    if (listed.find(text("SPIR-V_1.", minor)) != std::string::npos) minors.push_back(minor);
  }
  return minors;
}

inline void with_spirv(const Gpu& gpu) {
  with_opencl(2, 1)(gpu);
  skip_unless(!spirv_versions(gpu).empty(), "the device lists no version of SPIR-V");
}

// kernel void k(global int* out) { *out += 1; }
inline Words increment_module(const Gpu& gpu, cl_uint minor, const SpirvAdditions& added = {}) {
  using namespace spirv_id;
  enum Operand : cl_uint {
    addresses_capability = 4,
    kernel_capability = 6,
    physical_32 = 1,
    physical_64 = 2,
    opencl_memory = 2,
    kernel_model = 6,
    opencl_c = 3,
    version_1_2 = 102000,
    cross_workgroup = 5,
    aligned = 2,
  };
  const Operand addressing = gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 ? physical_64 : physical_32;
  return joined_words({{spirv_magic, 0x10000 | minor << 8, 0, bound, 0},
                       instruction(SpirvOp::capability, {addresses_capability}),
                       instruction(SpirvOp::capability, {kernel_capability}),
                       added.capabilities,
                       added.extensions,
                       instruction(SpirvOp::memory_model, {addressing, opencl_memory}),
                       instruction(SpirvOp::entry_point, {kernel_model, k, added.kernel_letter}),
                       instruction(SpirvOp::source, {opencl_c, version_1_2}),
                       added.decorations,
                       instruction(SpirvOp::type_void, {nothing}),
                       instruction(SpirvOp::type_int, {word, 32, 0}),
                       instruction(SpirvOp::type_pointer, {pointer, cross_workgroup, word}),
                       instruction(SpirvOp::type_function, {signature, nothing, pointer}),
                       instruction(added.step_op, {word, step, 1}),
                       added.types,
                       added.functions,
                       instruction(SpirvOp::function, {nothing, k, 0, signature}),
                       instruction(SpirvOp::function_parameter, {pointer, out}),
                       instruction(SpirvOp::label, {entry}),
                       instruction(SpirvOp::load, {word, loaded, out, aligned, sizeof(cl_int)}),
                       added.statements,
                       instruction(SpirvOp::integer_add, {word, after, before, step}),
                       instruction(SpirvOp::store, {out, after, aligned, sizeof(cl_int)}),
                       instruction(SpirvOp::return_void),
                       instruction(SpirvOp::function_end)});
}

inline cl::Program load_module(const Gpu& gpu, const Words& module) {
  cl_int code = CL_SUCCESS;
  cl::Program program(clCreateProgramWithIL(gpu.context(), module.data(), module.size() * sizeof(cl_uint), &code));
  if (code != CL_SUCCESS) throw cl::Error(code, "clCreateProgramWithIL");
  return program;
}

}  // namespace clq
