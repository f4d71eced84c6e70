// What went wrong around the image kernel of NVIDIA bug 774964, on a small picture.
#include <bit>

#include "image_making.hpp"
#include "probe.hpp"

namespace clq {
namespace {

constexpr ImageShape odd_picture{CL_MEM_OBJECT_IMAGE2D, {41, 31, 1}};

enum class GlobalSize { exact, rounded_up };

// Tone-maps a dark grey picture of four bytes a pixel, and checks what is read back and the bytes after it.
void expect_tone_mapped(const Gpu& gpu, cl_channel_type channels, GlobalSize global) {
  constexpr float gain = 45.986F;  // As in the kernel.
  constexpr cl_uchar untouched = 7;
  const size_t size = pixels_in(odd_picture.size) * 4;
  std::vector<cl_uchar> dark(size);
  std::vector<cl_uchar> bright(2 * size, untouched);
  std::vector<cl_uchar> read_back = bright;
  for (size_t i = 0; i < size; ++i) {
    dark[i] = i / 4 % 6;
    bright[i] = static_cast<cl_uchar>(dark[i] * gain);
  }
  const AnyImage target = make_image(gpu, odd_picture, {CL_RGBA, channels}, CL_MEM_WRITE_ONLY);
  const auto kernel = gpu.kernel(kernel_file("images/scale_levels.cl"));
  const AnyImage source = image_holding(gpu, odd_picture, {CL_RGBA, channels}, dark);
  if (global == GlobalSize::rounded_up) {
    const size_t group = std::bit_floor(std::min<size_t>(16, gpu.group_limit(kernel)));
    gpu.launch(kernel, {48, 32}, {group, 1}, source, target);
  } else {
    gpu.launch(kernel, {odd_picture.size[0], odd_picture.size[1]}, {1, 1}, source, target);
  }
  gpu.queue.enqueueReadImage(target, CL_TRUE, {}, target.size, 0, 0, read_back.data());
  expect_values("the bytes read back", read_back, bright);
}

}  // namespace

// A reporter's picture came out blank white: it was loaded as ARGB32, which did not suit the kernel's built-ins.
// Some drivers hand over the stored bytes all the same, so the mistake stays hidden until the program moves.
PROBE({.id = "images.tone-map-format-mismatch",
       .kind = Kind::portability,
       .use = Use::invalid,
       .summary = "read_imageui and write_imageui on normalised 8-bit images work on the stored bytes",
       .spec = c_spec("built-in-image-read-functions"),
       .rule = "The integer built-ins are for unnormalised integer channels. On any others the result is undefined.",
       .uses = {"read_imageui", "write_imageui"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"},
       .workaround = "Create the images with CL_UNSIGNED_INT8 channels, to match the built-ins."}) {
  CONTROL { expect_tone_mapped(gpu, CL_UNSIGNED_INT8, GlobalSize::exact); }
  TRIGGER { expect_tone_mapped(gpu, CL_UNORM_INT8, GlobalSize::exact); }
  WORKAROUND { expect_tone_mapped(gpu, CL_UNSIGNED_INT8, GlobalSize::exact); }
}

// A reporter's program rounded its global size up to the local size, and crashed on reading the image back.
PROBE({.id = "images.read-back-after-rounded-launch",
       .summary = "An odd-sized image reads back whole, and no further, after a launch that is rounded up past it",
       .spec = api_spec("clEnqueueReadImage"),
       .rule = "A read with no pitch stores the region's pixels tightly packed, whatever launch wrote them.",
       .uses = {"clEnqueueReadImage"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"},
       .symptom = Symptom::crash,
       .workaround = "Launch exactly one work-item for each pixel."}) {
  CONTROL { expect_tone_mapped(gpu, CL_UNSIGNED_INT8, GlobalSize::exact); }
  TRIGGER { expect_tone_mapped(gpu, CL_UNSIGNED_INT8, GlobalSize::rounded_up); }
  WORKAROUND { expect_tone_mapped(gpu, CL_UNSIGNED_INT8, GlobalSize::exact); }
}

}  // namespace clq
