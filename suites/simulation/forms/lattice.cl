// Comes before a rule, which defines `advance` for one cell or a vector of them, and a form, which is the kernel.
// The options give BYTES, LANES, SPECIES, NX, NY, NZ and WRAPPED.
#pragma OPENCL FP_CONTRACT OFF

#if BYTES == 8
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#else
#define REAL float
#endif

#define PASTE(type, lanes) type##lanes
#define VECTOR(type, lanes) PASTE(type, lanes)
typedef REAL real;
#if LANES == 1
typedef REAL value;
#else
typedef VECTOR(REAL, LANES) value;
#endif

// The stencil reaches one cell each way along the axes that the grid has.
#define REACH_Y (NY > 1)
#define REACH_Z (NZ > 1)

// A kernel's last arguments. The stencil is four weights and their common factor, and the parameters are the rule's.
#define CONSTANTS constant real *stencil, constant real *parameters
#define WEIGHT(dx, dy, dz) stencil[(dx) * (dx) + (dy) * (dy) + (dz) * (dz)]
#define FACTOR stencil[4]

int inside(int i, int size) {
#if WRAPPED
  return (i + size) % size;
#else
  return min(max(i, 0), size - 1);
#endif
}

int row_start(int species, int y, int z) { return ((species * NZ + inside(z, NZ)) * NY + inside(y, NY)) * NX; }

