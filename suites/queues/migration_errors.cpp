// The errors that clEnqueueMigrateMemObjects owes.
#include "commands.hpp"

namespace clq {

// A driver with one memory has nothing to move, and so is tempted to check nothing. The mistake then shows on a GPU.
PROBE({.id = "queues.migration-errors",
       .use = Use::invalid,
       .summary = "A migration refuses a missing list, a null or foreign buffer, and unknown flags",
       .spec = api_spec("clEnqueueMigrateMemObjects"),
       .rule = "An empty or null list and unknown flags are CL_INVALID_VALUE. The buffers must be valid, and of the "
               "queue's context.",
       .uses = {"clEnqueueMigrateMemObjects"},
       .needs = {with_opencl(1, 2)},
       .builds_on = {"queues.migration-keeps-contents"},
       .symptom = Symptom::crash}) {
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer<cl_int>({1});
    const auto refuses = [&](cl_int due, cl_uint count, const cl_mem* list, cl_mem_migration_flags flags = 0) {
      expect_refused(gpu, {due},
                     [&] { return clEnqueueMigrateMemObjects(gpu.queue(), count, list, flags, 0, nullptr, nullptr); });
    };
    cases.check<"count=0">([&] { refuses(CL_INVALID_VALUE, 0, &buffer()); });
    cases.check<"list=null">([&] { refuses(CL_INVALID_VALUE, 1, nullptr); });
    cases.check<"flags=unknown">([&] { refuses(CL_INVALID_VALUE, 1, &buffer(), 1 << 20); });
    cases.check<"second=null">([&] {
      const std::array<cl_mem, 2> list{buffer(), nullptr};
      refuses(CL_INVALID_MEM_OBJECT, list.size(), list.data());
    });
    cases.check<"second=foreign">([&] {
      const cl::Buffer foreign = in_new_context(gpu).buffer<cl_int>({2});
      const std::array<cl_mem, 2> list{buffer(), foreign()};
      refuses(CL_INVALID_CONTEXT, list.size(), list.data());
    });
  }
}

}  // namespace clq
