// Optional built-ins that are not what the device claims.
#include "claims.hpp"

namespace faulty {

// Sub-groups of one work-item are legal, and need no more than this.
static void offer_sub_groups(const std::string& reported_size = "1", const std::string& largest_size = "1",
                             const std::string& count = "get_local_size(0)") {
  list_extensions("cl_khr_subgroups");
  replace_in_source(R"(\bget_sub_group_size\(\))", reported_size);
  replace_in_source(R"(\bget_max_sub_group_size\(\))", largest_size);
  replace_in_source(R"(\bget_sub_group_local_id\(\))", "0");
  replace_in_source(R"(\bget_sub_group_id\(\))", "get_local_id(0)");
  replace_in_source(R"(\bget_num_sub_groups\(\))", count);
  replace_in_source(R"(\bsub_group_reduce_add\()", "(");
  replace_in_source(R"(\bsub_group_scan_exclusive_add\()", "0 * (");
}

FAULT("short-sub-group-reports-full-size") { offer_sub_groups("16", "16"); }

FAULT("sub-group-count-is-one-more") { offer_sub_groups("1", "1", "(get_local_size(0) + 1)"); }

FAULT("sub-group-sum-crashes-compiler") {
  offer_sub_groups();
  crash_on_source(R"(\bsub_group_scan_inclusive)");
}

FAULT("sub-group-extensions-listed-but-missing") {
  offer_sub_groups();
  list_extensions("cl_khr_subgroup_shuffle cl_khr_subgroup_ballot");
  reject_source(R"(\bsub_group_(shuffle|ballot))", "error: use of undeclared function");
}

// Each function gives the work-item its own value, which is right for most of them in a sub-group of one.
FAULT("sub-group-functions-give-own-value") {
  offer_sub_groups();
  list_extensions("cl_khr_subgroup_non_uniform_arithmetic cl_khr_subgroup_non_uniform_vote");
  replace_in_source(R"(\bsub_group_(reduce|scan|broadcast|non_uniform)\w*\()", "OWN_VALUE(");
  prepend_to_source("#define OWN_VALUE(x, ...) (x)\n#define sub_group_elect() 1");
}

FAULT("sub-group-moves-lose-high-bits") {
  offer_sub_groups("1", "4");
  list_extensions("cl_khr_subgroup_shuffle cl_khr_subgroup_clustered_reduce");
  replace_in_source(R"(\bsub_group_(shuffle|clustered)\w*\()", "LOW_BITS(");
  prepend_to_source("#define LOW_BITS(x, ...) ((int)(x) & 0xffff)");
}

FAULT("sub-group-masks-are-full") {
  offer_sub_groups();
  list_extensions("cl_khr_subgroup_ballot");
  replace_in_source(R"(\bget_sub_group_\w\w_mask\(\))", "((uint4)(~0u))");
  replace_in_source(R"(\bsub_group_ballot_(find_.sb|exclusive_scan)\()", "0 * FIRST_BIT(");
  replace_in_source(R"(\bsub_group_(inverse_ballot|ballot_bit_\w+|ballot_inclusive_scan)\()", "FIRST_BIT(");
  replace_in_source(R"(\bsub_group_(broadcast_first|non_uniform_broadcast)\()", "OWN_VALUE(");
  prepend_to_source(
      "#define sub_group_ballot(p) ((uint4)((uint)((p) != 0), 0u, 0u, 0u))\n"
      "#define FIRST_BIT(ballot, ...) (ballot).x\n#define OWN_VALUE(x, ...) (x)");
}

FAULT("block-reads-start-late") {
  offer_sub_groups();
  list_extensions("cl_intel_subgroups");
  prepend_to_source(
      "#define intel_sub_group_block_read(p) (p)[1]\n#define intel_sub_group_block_write(p, x) (*(p) = x)");
}

FAULT("atomic-flags-stay-set") {
  prepend_to_source("#undef atomic_flag_clear_explicit\n#define atomic_flag_clear_explicit(...)");
}

FAULT("float-atomics-claimed-but-missing") {
  constexpr cl_device_info single_capabilities = 0x4231, double_capabilities = 0x4232;
  list_extensions("cl_ext_float_atomics");
  answer_capabilities(single_capabilities, 2);
  answer_capabilities(double_capabilities, 0);
}

FAULT("builtins-claimed-but-missing") {
  list_features("__opencl_c_integer_dot_product_input_4x8bit");
  list_extensions("cl_khr_integer_dot_product cl_khr_extended_bit_ops");
  claim<cl_bool>(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_TRUE);
  reject_source(R"(\b(dot_4x8packed|bitfield_|work_group_(reduce|scan)|vloada?_half))",
                "error: use of undeclared function");
}

FAULT("half-listed-but-not-dereferenced") {
  list_extensions("cl_khr_fp16");
  reject_source(R"(global half\* (\w+)\).*\b\1\[)", "error: loading directly from a pointer to half needs cl_khr_fp16");
}

FAULT("half-sums-work-unlisted") {
  replace_in_source(R"((global half\* (\w+)\).*)\b\2\[(\w+)\] \+= \2\[\3\];)",
                    "$1vstore_half(2 * vload_half($3, $2), $3, $2);");
}

FAULT("int64-atomics-not-listed") {
  edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_EXTENSIONS, [](const std::string& listed) {
    return replace_matches(listed, R"(cl_khr_int64_\w+_atomics)", "");
  });
}

}  // namespace faulty
