// The block reads and writes of Intel's sub-group extensions.
#include <random>

#include "extensions.hpp"
#include "lane_types.hpp"
#include "probe.hpp"

namespace clq {
namespace {

struct BlockType {
  std::string name, suffix, extension;
  size_t bytes;
};

struct BlockForm {
  BlockType type;
  int width;
  bool is_local;
};

Cases<BlockForm> block_forms() {
  const std::vector<BlockType> types{{"uint", "", "cl_intel_subgroups", 4},
                                     {"uchar", "_uc", "cl_intel_subgroups_char", 1},
                                     {"ushort", "_us", "cl_intel_subgroups_short", 2},
                                     {"ulong", "_ul", "cl_intel_subgroups_long", 8}};
  Cases<BlockForm> cases;
  for (const bool is_local : {false, true}) {
    for (const BlockType& type : types) {
      for (const int width : {1, 2, 4, 8}) {
        cases.push_back({.id = text(is_local ? "local;" : "global;", type.name, width_suffix(width)),
                         .param = {type, width, is_local},
                         .thorough_only = width == 2 || width == 8});
      }
    }
  }
  return cases;
}

// As in sub_group_blocks.cl.
constexpr size_t block_items = 32, block_stride = 16 * block_items;

void expect_blocks_moved(const Gpu& gpu, const BlockForm& form) {
  with_extension(form.type.extension)(gpu);
  if (form.is_local) with_extension("cl_intel_subgroup_local_block_io")(gpu);
  const std::string width = width_suffix(form.width);
  const cl::Kernel kernel = gpu.kernel(
      kernel_file("simulation/sub_group_blocks.cl"),
      text("-DT=", form.type.name, " -DVECTOR=", form.type.name, width, " -DLANES=", form.width,
           " -DREAD=intel_sub_group_block_read", form.type.suffix, width, " -DWRITE=intel_sub_group_block_write",
           form.type.suffix, width, form.is_local ? " -DIN_LOCAL" : ""));
  skip_unless(gpu.group_limit(kernel) >= block_items, "the kernel has no work-groups of 32 items");
  std::vector<cl_uchar> source(block_stride * form.type.bytes);
  std::generate(source.begin(), source.end(), std::minstd_rand());
  const std::vector<cl_uchar> blank(source.size());
  const cl::Buffer by_read = gpu.buffer(blank), by_write = gpu.buffer(blank);
  const auto covered = gpu.run<cl_uchar>(kernel, std::vector<cl_uchar>(block_stride), block_items, block_items,
                                         gpu.buffer(source), by_read, by_write);
  cannot_be_recorded("its expected values follow from the device's sub-groups");
  skip_unless(std::ranges::count(covered, 1) > 0, "no sub-group is whole");
  std::vector<cl_uchar> expected = blank;
  for (size_t i = 0; i < source.size(); ++i) expected[i] = covered[i / form.type.bytes] ? source[i] : 0;
  expect_values("the bytes read as a block", gpu.read<cl_uchar>(by_read), expected);
  expect_values("the bytes written as a block", gpu.read<cl_uchar>(by_write), expected);
}

}  // namespace

// Matrix kernels that are tuned for Intel's GPUs load and store their tiles this way.
PROBE({.id = "simulation.sub-group-blocks",
       .summary = "A sub-group reads and writes blocks of each type, with its lanes a sub-group apart",
       .spec = extension_spec("intel/cl_intel_subgroups.html"),
       .rule = "Lane n of a work-item lies at its local id plus n times the largest sub-group size.",
       .uses = {"cl_intel_subgroups", "cl_intel_subgroups_char", "cl_intel_subgroups_short", "cl_intel_subgroups_long",
                "cl_intel_subgroup_local_block_io", "intel_sub_group_block_read", "intel_sub_group_block_write"},
       .needs = {with_extension("cl_intel_subgroups")},
       .builds_on = {"simulation.sub-group-ids"}},
      block_forms()) {
  TRIGGER {
    cases.each([&](const BlockForm& form) { expect_blocks_moved(gpu, form); });
  }
}

}  // namespace clq
