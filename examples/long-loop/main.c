/* Sums the numbers below 200,000 on the first OpenCL device, and exits with 1 if the sum is wrong.
 *
 * Rusticl on llvmpipe leaves every loop after 65,535 turns and reports success. This program names no vendor: it asks
 * clquirks_workarounds.h, and splits the loop over several launches only where that is needed. To see the fault:
 *
 *   RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=rusticl.icd CLQUIRKS_WORKAROUNDS=build.long-loop=off ./long-loop */
#define CL_TARGET_OPENCL_VERSION 120
#include <clquirks_workarounds.h>
#include <stdio.h>
#include <stdlib.h>

enum { TERMS = 200000, SAFE_TURNS = 20000 };

/* The volatile keeps a compiler from replacing the loop with its closed form. */
static const char* source =
    "kernel void add(volatile global ulong* sum, uint first, uint end) {\n"
    "  for (uint i = first; i < end; ++i) *sum += i;\n"
    "}\n";

static void require(cl_int code, const char* step) {
  if (code == CL_SUCCESS) return;
  fprintf(stderr, "%s failed with %d\n", step, code);
  exit(2);
}

static cl_ulong sum_in_launches_of(cl_uint turns, cl_device_id device) {
  cl_int code = CL_SUCCESS;
  cl_ulong sum = 0;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  require(code, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  require(code, "clCreateCommandQueue");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof sum, &sum, &code);
  require(code, "clCreateBuffer");
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
  require(code, "clCreateProgramWithSource");
  require(clBuildProgram(program, 1, &device, "", NULL, NULL), "clBuildProgram");
  cl_kernel kernel = clCreateKernel(program, "add", &code);
  require(code, "clCreateKernel");

  require(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  for (cl_uint first = 0; first < TERMS; first += turns) {
    const cl_uint end = first + turns < TERMS ? first + turns : TERMS;
    const size_t one_item = 1;
    require(clSetKernelArg(kernel, 1, sizeof first, &first), "clSetKernelArg");
    require(clSetKernelArg(kernel, 2, sizeof end, &end), "clSetKernelArg");
    require(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one_item, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
  }
  require(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof sum, &sum, 0, NULL, NULL), "clEnqueueReadBuffer");

  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return sum;
}

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  require(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
  require(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");

  /* A driver that was never measured gets the workaround too: more launches cost less than a wrong sum. */
  const int split = clquirks_needs_workaround(device, CLQUIRKS_BUILD_LONG_LOOP, CLQUIRKS_ON_IF_UNKNOWN);

  const unsigned long long sum = sum_in_launches_of(split ? SAFE_TURNS : TERMS, device);
  const int right = sum == (unsigned long long)TERMS * (TERMS - 1) / 2;
  printf("workaround %s: the sum is %llu, which is %s\n", split ? "on" : "off", sum, right ? "right" : "WRONG");
  return right ? 0 : 1;
}
