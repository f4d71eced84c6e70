// vloadn and vstoren, and the copies that a whole work-group makes.
#include <map>
#include <random>

#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {

// Mesa 22.3's Clover aborts in its SPIR-V translator on any built-in that takes a pointer.
PROBE({.id = "simulation.vector-load-store",
       .summary = "vload4 and vstore4 move four floats between addresses that are aligned only for a float",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "The address is the pointer plus four times the offset, and need only be aligned for one element.",
       .uses = {"vload4", "vstore4"},
       .symptom = Symptom::crash,
       .workaround = "Load and store the elements one by one."}) {
  const auto moves_four = [&](const std::string& statement) {
    const auto kernel = gpu.kernel("kernel void k(global float* p) { " + statement + " }");
    expect_values("p", gpu.run<cl_float>(kernel, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 1),
                  {0, 1, 2, 3, 4, 5, 6, 1, 2, 3, 4, 11});
  };
  CONTROL { moves_four("for (int i = 1; i < 5; ++i) p[i + 6] = i;"); }
  TRIGGER { moves_four("vstore4(vload4(0, p + 1), 1, p + 3);"); }
  WORKAROUND {
    moves_four("float4 v = (float4)(p[1], p[2], p[3], p[4]); p[7] = v.x; p[8] = v.y; p[9] = v.z; p[10] = v.w;");
  }
}

struct MovedVector {
  std::string element;
  int width;
};

static Cases<MovedVector> vectors_of(const std::vector<std::string>& elements) {
  Cases<MovedVector> cases;
  for (const std::string& element : elements) {
    for (const int width : {2, 3, 4, 8, 16}) cases.push_back({text(element, width), {element, width}});
  }
  return cases;
}

// Moves each vector with a macro of vector_loads.cl, and checks the bytes around it too.
static void expect_vectors_moved(const Gpu& gpu, const CaseTable<MovedVector>& cases, const std::string& move) {
  constexpr size_t slot = 512;
  std::map<std::string, size_t> element_bytes;
  for (const LaneType& type : all_lane_types(gpu)) element_bytes[type.name] = type.bytes;
  const std::vector<int> widths = vector_widths(gpu);

  std::string source = kernel_file("simulation/vector_loads.cl") +
                       "kernel void k(global uchar* out, global const uchar* in, constant uchar* table) {\n";
  std::map<std::string, size_t> starts;  // Of each vector's slot in the output.
  for (const auto& one : cases.chosen()) {
    const MovedVector& vector = one.param;
    if (!element_bytes.contains(vector.element) || std::ranges::count(widths, vector.width) == 0) continue;
    const size_t start = slot * starts.size();
    starts[one.id] = start;
    source += text("  ", move, "(", vector.element, ", ", vector.width, ", ", start, ");\n");
  }
  std::vector<cl_uchar> in(slot);
  for (size_t i = 0; i < slot; ++i) in[i] = 1 + i % 101;
  std::vector<cl_uchar> out(slot * starts.size());
  if (!out.empty()) out = gpu.run(gpu.kernel(source + "}\n"), out, 1, 1, gpu.buffer(in), gpu.buffer(in));

  cases.each([&](const MovedVector& vector) {
    const std::string name = text(vector.element, vector.width);
    skip_unless(starts.contains(name), "the device does not claim this type");
    const size_t bytes = element_bytes.at(vector.element);
    std::vector<cl_uchar> expected(slot);
    std::copy_n(&in[(vector.width + 1) * bytes], vector.width * bytes, &expected[(vector.width + 3) * bytes]);
    const auto first = out.begin() + starts.at(name);
    expect_values("bytes", {first, first + slot}, expected);
  });
}

// The usual mistakes are an aligned move, and a vector of three that is given the room of four.
PROBE({.id = "simulation.vector-load-store-widths",
       .summary = "vloadn and vstoren move exactly n elements, for every type and width",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "They touch n elements at the pointer plus n times the offset, also where n is 3.",
       .uses = {"vload2", "vload3", "vload4", "vload8", "vload16", "vstore2", "vstore3", "vstore4", "vstore8",
                "vstore16"},
       .builds_on = {"simulation.vector-load-store"}},
      vectors_of({"int", "uint", "long", "ulong", "char", "uchar", "short", "ushort", "float", "double"})) {
  TRIGGER { expect_vectors_moved(gpu, cases, "WITHIN_GLOBAL"); }
}

// Each address space has overloads of its own, and on a GPU instructions of its own.
PROBE({.id = "simulation.vector-load-store-address-spaces",
       .summary = "A vector survives vloadn and vstoren through constant, private and local memory",
       .spec = c_spec("vector-data-load-and-store-functions"),
       .rule = "Loads take a pointer to any of the four address spaces, and stores to any but constant.",
       .uses = {"vload2", "vload3", "vload4", "vload8", "vload16", "vstore2", "vstore3", "vstore4", "vstore8",
                "vstore16"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.vector-load-store"}},
      vectors_of({"uchar", "short", "float", "ulong"})) {
  TRIGGER { expect_vectors_moved(gpu, cases, "THROUGH_EACH_SPACE"); }
}

// Two groups each fetch 100 elements into local memory, add their index to them, and send them back. `Lane` is the
// host's type for one lane of `element`.
template <class Lane>
static void expect_tiles_of(const Gpu& gpu, const std::string& element, int width, const std::string& options,
                            int stride) {
  constexpr int groups = 2;
  constexpr int tile = 100;  // The kernel's COUNT.
  const std::string type = element + width_suffix(width);
  const auto kernel = gpu.kernel(kernel_file("simulation/group_copy.cl"),
                                 text(options, " -DSTRIDE=", stride, " -DT=", type, " -DLANE=", element));
  const int lanes = width == 3 ? 4 : width;
  std::vector<Lane> values(groups * tile * stride * lanes);
  std::generate(values.begin(), values.end(), std::minstd_rand());
  std::vector<Lane> expected = values;
  const size_t group = std::min<size_t>(16, gpu.group_limit(kernel));
  values = gpu.run(kernel, values, groups * group, group);
  for (int i = 0; i < groups * tile; ++i) {
    const int first = i * stride * lanes;
    for (int lane = 0; lane < width; ++lane) expected[first + lane] += 1 + i % tile;
    if (width == 3) expected[first + 3] = values[first + 3];  // Padding may hold anything.
  }
  expect_values("the lanes of " + type, values, expected);
}

// The copies count in elements, and a vector of three counts as one of four.
static void expect_tiles_copied(const Gpu& gpu, const std::string& options, int stride) {
  expect_tiles_of<cl_uint>(gpu, "uint", 1, options, stride);
  if (gpu.version() < Version{1, 1}) return;
  expect_tiles_of<cl_uchar>(gpu, "uchar", 1, options, stride);
  expect_tiles_of<cl_ushort>(gpu, "ushort", 3, options, stride);
}

// The count is no multiple of the group's size, so a copy that is shared out among the items has a remainder.
PROBE({.id = "simulation.async-copy",
       .summary = "async_work_group_copy moves a tile into local memory and back",
       .spec = c_spec("async-copies"),
       .rule = "When wait_group_events returns, every element of the copy has arrived.",
       .uses = {"async_work_group_copy", "wait_group_events"},
       .builds_on = {"simulation.vector-load-store"},
       .workaround = "Let the work-items copy the elements in a loop, and follow it with a barrier."}) {
  TRIGGER { expect_tiles_copied(gpu, "-DASYNC", 1); }
  WORKAROUND { expect_tiles_copied(gpu, "", 1); }
}

// The stride belongs to the source of a gather, but to the destination of a scatter.
PROBE({.id = "simulation.async-strided-copy",
       .summary = "async_work_group_strided_copy gathers and scatters every third element",
       .spec = c_spec("async-copies"),
       .rule = "The stride applies to the global side of the copy, and the local side is dense.",
       .uses = {"async_work_group_strided_copy", "wait_group_events"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"simulation.async-copy"}}) {
  TRIGGER { expect_tiles_copied(gpu, "-DASYNC", 3); }
}

}  // namespace clq
