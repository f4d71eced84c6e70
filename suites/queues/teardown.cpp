#include "probe.hpp"

namespace clq {
namespace {

struct Objects {
  Gpu gpu;
  cl::Kernel kernel;
  cl::Buffer buffer;
};

Objects use_objects(const Gpu& gpu) {
  Gpu own{gpu.device, cl::Context(gpu.device)};
  own.queue = own.make_queue();
  Objects objects{own, own.kernel("kernel void k(global int* out) { *out += 1; }"), own.buffer<cl_int>({6})};
  own.launch(objects.kernel, 1, cl::NullRange, objects.buffer);
  expect_values("out", own.read<cl_int>(objects.buffer), {7});
  return objects;
}

}  // namespace

// A QtOpenCL program crashed while its objects were released at exit. By then a driver may have run its own exit
// handlers, which it registers when it is first used.
PROBE({.id = "queues.release-at-exit",
       .kind = Kind::portability,
       .summary = "Objects that static destructors release at exit go cleanly",
       .spec = api_spec("clReleaseContext"),
       .rule = "The specification does not say whether calls still work while the process exits.",
       .uses = {"clReleaseContext", "clReleaseCommandQueue", "clReleaseKernel", "clReleaseMemObject"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .symptom = Symptom::crash,
       .workaround = "Release every object before main returns.",
       .role = Role::teardown}) {
  static Objects released_at_exit;
  CONTROL { use_objects(gpu); }
  TRIGGER { released_at_exit = use_objects(gpu); }
  WORKAROUND { use_objects(gpu); }
}

}  // namespace clq
