// The errors that invalid calls on shared virtual memory must give.
#include "commands.hpp"
#include "svm.hpp"

namespace clq {

// These calls take bare pointers, so the driver's checks are the only ones.
PROBE({.id = "queues.svm-errors",
       .use = Use::invalid,
       .summary = "Invalid allocations give a null pointer, and invalid copies, fills and maps an error",
       .spec = api_spec("clSVMAlloc"),
       .rule = "The specification lists each of these, with CL_MEM_COPY_OVERLAP or CL_INVALID_VALUE for the commands.",
       .uses = {"clSVMAlloc", "clEnqueueSVMMemcpy", "clEnqueueSVMMemFill", "clEnqueueSVMMap"},
       .needs = {with_coarse_svm}}) {
  const SvmWords memory(gpu, step_input());
  CONTROL { expect_values("the allocation", memory.read(), step_input()); }
  TRIGGER {
    const auto gives_null = [&](cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
      expect_truthful(!clSVMAlloc(gpu.context(), flags, size, alignment), "a null pointer", "memory");
    };
    cases.check<"alloc;size=0">([&] { gives_null(CL_MEM_READ_WRITE, 0, 0); });
    cases.check<"alloc;alignment=24">([&] { gives_null(CL_MEM_READ_WRITE, 64, 24); });
    cases.check<"alloc;flags=READ_ONLY+WRITE_ONLY">([&] { gives_null(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, 0); });
    cases.check<"alloc;flags=READ_WRITE+SVM_ATOMICS">(
        [&] { gives_null(CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, 64, 0); });

    cl_command_queue queue = gpu.queue();
    cl_uint* data = memory.data;
    const std::array<cl_uint, 3> pattern{};
    cases.check<"copy;regions=overlapping">([&] {
      expect_refused(gpu, {CL_MEM_COPY_OVERLAP},
                     [&] { return clEnqueueSVMMemcpy(queue, CL_TRUE, data + 1, data, 16, 0, nullptr, nullptr); });
    });
    cases.check<"fill;pattern=12">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clEnqueueSVMMemFill(queue, data, &pattern, 12, 24, 0, nullptr, nullptr); });
    });
    cases.check<"fill;ptr=unaligned">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clEnqueueSVMMemFill(queue, data + 1, &pattern, 8, 16, 0, nullptr, nullptr); });
    });
    cases.check<"map;size=0">([&] {
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, 0, 0, nullptr, nullptr); });
    });
  }
}

// OpenCL 3.0 made the feature optional but kept its calls, so that programs can try them.
PROBE({.id = "queues.svm-unsupported",
       .use = Use::invalid,
       .summary = "A device without shared virtual memory refuses its calls",
       .spec = api_spec("opencl-3.0-backwards-compatibility"),
       .rule = "Without the feature, clSVMAlloc gives a null pointer and the commands give CL_INVALID_OPERATION.",
       .uses = {"clSVMAlloc", "clEnqueueSVMMemcpy", "clEnqueueSVMMemFill", "clEnqueueSVMMap", "clEnqueueSVMUnmap",
                "clEnqueueSVMMigrateMem"},
       .needs = {with_opencl(3, 0)},
       .symptom = Symptom::crash}) {
  CONTROL {
    skip_unless(gpu.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) == 0,
                "the device claims shared virtual memory");
  }
  TRIGGER {
    cases.check<"clSVMAlloc">(
        [&] { expect_truthful(!clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0), "a null pointer", "memory"); });
    cl_command_queue queue = gpu.queue();
    cl_int from = 1, to = 0;
    const void* listed = &to;
    const auto refuses = [&](const std::function<cl_int()>& call) {
      expect_refused(gpu, {CL_INVALID_OPERATION}, call);
    };
    cases.check<"clEnqueueSVMMemcpy">([&] {
      refuses([&] { return clEnqueueSVMMemcpy(queue, CL_TRUE, &to, &from, sizeof to, 0, nullptr, nullptr); });
    });
    cases.check<"clEnqueueSVMMemFill">([&] {
      refuses([&] { return clEnqueueSVMMemFill(queue, &to, &from, sizeof from, sizeof to, 0, nullptr, nullptr); });
    });
    cases.check<"clEnqueueSVMMap">([&] {
      refuses([&] { return clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, &to, sizeof to, 0, nullptr, nullptr); });
    });
    cases.check<"clEnqueueSVMUnmap">(
        [&] { refuses([&] { return clEnqueueSVMUnmap(queue, &to, 0, nullptr, nullptr); }); });
    cases.check<"clEnqueueSVMMigrateMem">(
        [&] { refuses([&] { return clEnqueueSVMMigrateMem(queue, 1, &listed, nullptr, 0, 0, nullptr, nullptr); }); });
  }
}

}  // namespace clq
