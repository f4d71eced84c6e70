// Compare the predicate with zero before passing it to work_group_all or work_group_any.
// Probes: simulation.work-group-votes
// Replaces: work_group_all work_group_any
#include "common/overloads.cl"

#if __OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ >= 300 && defined(__opencl_c_work_group_collective_functions))
CLQ_FUNCTION int clq_work_group_all(int predicate) { return work_group_all(predicate != 0); }
CLQ_FUNCTION int clq_work_group_any(int predicate) { return work_group_any(predicate != 0); }
#endif
