// Optional built-ins that are not what the device claims.
#include "fault.hpp"

namespace faulty {

static void list_extensions(const std::string& names) {
  edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_EXTENSIONS,
                                          [=](const std::string& listed) { return listed + " " + names; });
}

// Sub-groups of one work-item are legal, and need no more than this.
static void offer_sub_groups(const std::string& reported_size = "1") {
  list_extensions("cl_khr_subgroups");
  replace_in_source(R"(\bget_(max_)?sub_group_size\(\))", reported_size);
  replace_in_source(R"(\bget_sub_group_local_id\(\))", "0");
  replace_in_source(R"(\bget_sub_group_id\(\))", "get_local_id(0)");
  replace_in_source(R"(\bget_num_sub_groups\(\))", "get_local_size(0)");
  replace_in_source(R"(\bsub_group_reduce_add\()", "(");
  replace_in_source(R"(\bsub_group_scan_exclusive_add\()", "0 * (");
}

FAULT("short-sub-group-reports-full-size") { offer_sub_groups("16"); }

FAULT("sub-group-sum-crashes-compiler") {
  offer_sub_groups();
  crash_on_source(R"(\bsub_group_scan_inclusive)");
}

FAULT("sub-group-extensions-listed-but-missing") {
  offer_sub_groups();
  list_extensions("cl_khr_subgroup_shuffle cl_khr_subgroup_ballot");
  reject_source(R"(\bsub_group_(shuffle|ballot))", "error: use of undeclared function");
}

FAULT("builtins-claimed-but-missing") {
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
