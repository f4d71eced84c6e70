// Optimisers and back ends that make wrong code of valid source, or none.
#include "fault.hpp"

namespace faulty {

FAULT("optimiser-breaks-control-flow") {
  prepend_to_source("#ifndef UNOPTIMISED\n#define break return\n#define continue return\n#endif");
  edit_options(
      [](const std::string& options) { return replace_matches(options, "-cl-opt-disable", "$& -D UNOPTIMISED"); });
}

FAULT("swap-loop-before-barrier-crashes") { crash_on_source(R"(while \(atomic_cmpxchg.*\n\s*barrier)"); }

FAULT("optimised-return-of-double8-crashes") {
  before<&Api::clBuildProgram>([](cl_program program, cl_uint, const cl_device_id*, const char* options, auto...) {
    const bool is_optimised = !options || !matches(options, "-cl-opt-disable");
    if (is_optimised && matches(source_of(program), R"(double8 \w+\()")) crash();
  });
}

FAULT("two-constant-operands-rejected") {
  reject_source(R"(min\(\w+, \(int\)get_local_size)", "error: an instruction has two constant registers");
}

FAULT("attributes-ignored") { replace_in_source(R"(__attribute__\(\((packed|reqd_work_group_size\([^)]*\))\)\))", ""); }

FAULT("element-copy-loses-index") { replace_in_source(R"((\w+\[\d\] = \w+)\[\d\];)", "$1[0];"); }

FAULT("store-through-cast-dropped") { replace_in_source(R"(\(\(uchar\*\)\w+\)\[\w+\] =)", "(void)0,"); }

FAULT("constant-tables-not-uploaded") { replace_in_source(R"((constant int \w+)\[\] = \{[^}]*\})", "$1[64] = {0}"); }

FAULT("printf-ignores-alternative-form") { replace_in_source("%#", "%"); }

FAULT("local-memory-holds-32-bits") {
  edit_source([](const std::string& source) {
    return matches(source, "#define T ulong") ? replace_matches(source, R"(local T\*)", "local uint*") : source;
  });
}

}  // namespace faulty
