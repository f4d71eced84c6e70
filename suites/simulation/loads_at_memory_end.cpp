// Loads of three lanes from the last bytes that the process may read.
#include <cstring>
#include <map>

#include "host_system.hpp"
#include "probe.hpp"

namespace clq {
namespace {

struct LastLoad {
  std::string element;
  size_t element_bytes;
  std::string function = "vload3";
};

void* last_readable_page() {
  cannot_be_recorded("it needs a page that cannot be read");
  static void* const page = page_before_gap();
  skip_unless(page != nullptr, "no memory can be mapped");
  return std::memset(page, 0x3c, page_bytes());
}

// Compares the last three elements with the first three, which are equal to them.
std::string last_load_kernel(const LastLoad& load) {
  return text("kernel void last_", load.element, "(global int* out, global const ", load.element, "* in, int last) {\n",
              "  *out = all(", load.function, "(0, in + last) == ", load.function, "(0, in));\n}\n");
}

}  // namespace

// A vector of three takes the room of four, and PoCL's library copied that much. It crashes only where the buffer ends
// with its page, so the conformance tests failed now and then.
PROBE({.id = "simulation.three-lanes-at-end-of-memory",
       .summary = "vload3 and vload_half3 of a buffer's last three elements read nothing after them",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "They read three elements, and not the four that a vector of three takes in memory.",
       .uses = {"vload3", "vload_half3"},
       .reports = {"https://github.com/pocl/pocl/pull/2221"},
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"queues.use-host-pointer", "simulation.vector-load-store"},
       .symptom = Symptom::crash,
       .risky = true},
      combined(Cases<LastLoad>{{"uchar", {"uchar", 1}},
                               {"short", {"short", 2}},
                               {"float", {"float", 4}},
                               {"long", {"long", 8}},
                               {"half", {"half", 2, "vload_half3"}}},
               Cases<std::string>{{"optimised", ""}, {"unoptimised", "-cl-opt-disable"}})) {
  TRIGGER {
    const size_t page = page_bytes();
    const cl::Buffer in(gpu.context, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, page, last_readable_page());
    std::map<std::string, std::string> sources;
    for (const auto& one : cases.chosen()) sources[one.param.second] += last_load_kernel(one.param.first);
    std::map<std::string, cl::Program> programs;
    for (const auto& [options, source] : sources) programs[options] = gpu.build(source, options);
    cases.each([&](const LastLoad& load, const std::string& options) {
      const cl::Kernel kernel(programs.at(options), ("last_" + load.element).c_str());
      const auto last = static_cast<cl_int>(page / load.element_bytes - 3);
      expect_values("out", gpu.run<cl_int>(kernel, {0}, 1, cl::NullRange, in, last), {1});
    });
  }
}

}  // namespace clq
