// Build with -cl-opt-disable.
// Probes: build.reductions build.wide-values-taken-apart build.hashes build.loops-and-guards
// Probes: build.vector-remainder-by-constant build.least-short-negated build.maximum-of-three-with-negation
// Probes: build.difference-in-unchosen-operand build.widened-product-with-negative-constant build.values-of-few-bits
// Probes: build.idioms-on-signed-values build.built-ins-with-uniform-operands build.long3-through-uninlined-call
// Probes: build.early-return-from-uninlined-call build.double8-from-uninlined-call build.endless-helper-never-called
// Probes: build.divergence-after-barrier build.barriers-in-one-branch build.guarded-loop-with-item-sum
// Probes: build.negated-double-across-barrier build.narrow-values-side-by-side simulation.integer-idioms
// Probes: simulation.vector-shifts-across-words

// Before
cl_int build(cl_program program, cl_device_id device) { return clBuildProgram(program, 1, &device, "", NULL, NULL); }

// After
// Unoptimised kernels can be much slower, so keep this to the programs and drivers that need it.
cl_int build(cl_program program, cl_device_id device) {
  return clBuildProgram(program, 1, &device, "-cl-opt-disable", NULL, NULL);
}
