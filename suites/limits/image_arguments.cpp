// As many images and samplers as one kernel may be handed. GPUs bind them to tables of a fixed length.
#include "../images/image_making.hpp"
#include "launches.hpp"

namespace clq {
namespace {

// Each access is slow to compile for a processor, so by default only the last image's pixel is used.
enum class PixelsUsed { of_last, of_all };

struct ImageAccess {
  cl_mem_flags flags;
  cl_device_info limit;
  PixelsUsed used;
};

Cases<ImageAccess> image_accesses() {
  Cases<ImageAccess> cases{{"read", {CL_MEM_READ_ONLY, CL_DEVICE_MAX_READ_IMAGE_ARGS, PixelsUsed::of_last}},
                           {"write", {CL_MEM_WRITE_ONLY, CL_DEVICE_MAX_WRITE_IMAGE_ARGS, PixelsUsed::of_last}}};
  for (Case<ImageAccess> one : Cases<ImageAccess>(cases)) {
    one.id += ";pixels=all";
    one.param.used = PixelsUsed::of_all;
    one.thorough_only = true;
    cases.push_back(one);
  }
  return cases;
}

// What the device claims, as far as the limits on all arguments allow beside two others.
size_t usable_count(const Gpu& gpu, cl_device_info query) {
  return std::min<size_t>(gpu.info<cl_uint>(query), argument_limit(gpu) - 2);
}

// Image i is i + 1 pixels wide, and its first channel holds that number too, or has it written there.
void expect_images_arrive(const Gpu& gpu, cl_mem_flags access, size_t count, PixelsUsed used) {
  const bool reads = access == CL_MEM_READ_ONLY;
  const size_t first_used = used == PixelsUsed::of_all ? 0 : count - 1;
  std::string parameters;
  std::string body =
      "  const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;\n";
  std::vector<cl_int> expected;
  for (size_t i = 0; i < count; ++i) {
    parameters += text(",\n    ", reads ? "__read_only" : "__write_only", " image2d_t p", i);
    body += text("  *out++ = get_image_width(p", i, ");\n");
    expected.push_back(i + 1);
    if (i < first_used) continue;
    body += reads ? text("  *out++ = read_imagef(p", i, ", nearest, (int2)(0)).x;\n")
                  : text("  write_imagef(p", i, ", (int2)(0), (float4)(", i + 1, ".0f));\n");
    if (reads) expected.push_back(i + 1);
  }
  auto kernel = gpu.kernel("kernel void k(global int* out" + parameters + ") {\n" + body + "}\n");
  std::vector<AnyImage> images;
  for (size_t width = 1; width <= count; ++width) {
    const ImageShape shape{CL_MEM_OBJECT_IMAGE2D, {width, 1, 1}};
    images.push_back(image_holding(gpu, shape, rgba_floats, numbered_pixels(shape.size, reads ? width : 0), access));
    kernel.setArg(width, sizeof(cl_mem), &images.back()());
  }
  expect_values(text("the widths and pixels of ", count, " images"),
                gpu.run(kernel, std::vector<cl_int>(expected.size()), 1, 1), expected);
  if (reads) return;
  for (size_t i = first_used; i < count; ++i) {
    expect_equal(text("the pixel written to image ", i), image_contents<cl_float>(gpu, images[i])[0], i + 1);
  }
}

}  // namespace

// A kernel that blends many layers takes one image for each.
PROBE({.id = "limits.image-arguments-at-limit",
       .summary =
           "A kernel takes CL_DEVICE_MAX_READ_IMAGE_ARGS images to read, or CL_DEVICE_MAX_WRITE_IMAGE_ARGS to write",
       .spec = api_spec("CL_DEVICE_MAX_READ_IMAGE_ARGS"),
       .rule = "That many arguments may be images, as far as the limits on all arguments allow.",
       .uses = {"clSetKernelArg", "image2d_t"},
       .needs = {with_images},
       .symptom = Symptom::crash,
       .workaround = "Pass at most 8 images to a kernel."},
      image_accesses()) {
  const auto pass_at_most = [&](size_t most, const ImageAccess& access) {
    const size_t count = std::min(most, usable_count(gpu, access.limit));
    skip_if_exhausted([&] { expect_images_arrive(gpu, access.flags, count, access.used); });
  };
  CONTROL { expect_images_arrive(gpu, CL_MEM_READ_ONLY, 1, PixelsUsed::of_last); }
  TRIGGER {
    cases.each([&](const ImageAccess& access) { pass_at_most(SIZE_MAX, access); });
  }
  WORKAROUND {
    cases.each([&](const ImageAccess& access) { pass_at_most(8, access); });
  }
}

// The image is read past its edge, where the samplers give the border and the last pixel by turns.
PROBE({.id = "limits.sampler-arguments-at-limit",
       .summary = "A kernel reads through each of CL_DEVICE_MAX_SAMPLERS sampler arguments",
       .spec = api_spec("CL_DEVICE_MAX_SAMPLERS"),
       .rule = "A kernel may use that many samplers. Limits above 32 are tried up to there.",
       .uses = {"clSetKernelArg", "sampler_t"},
       .needs = {with_images},
       .builds_on = {"images.sampler-argument"}}) {
  TRIGGER {
    const size_t count = std::min<size_t>(32, usable_count(gpu, CL_DEVICE_MAX_SAMPLERS));
    std::string parameters;
    std::string body;
    for (size_t i = 0; i < count; ++i) {
      parameters += text(",\n    sampler_t s", i);
      body += text("  out[", i, "] = read_imagef(image, s", i, ", (int2)(9, 0)).x;\n");
    }
    auto kernel = gpu.kernel("kernel void k(global float* out, __read_only image2d_t image" + parameters + ") {\n" +
                             body + "}\n");
    const cl::Memory image = numbered_image(gpu, {CL_MEM_OBJECT_IMAGE2D, {2, 1, 1}});
    // Each launch sets a sampler by one bit of its place, so that any two places differ in some launch.
    for (size_t bit = 1; bit < std::max<size_t>(count, 2); bit *= 2) {
      std::vector<cl::Sampler> samplers;
      std::vector<cl_float> expected;
      for (size_t i = 0; i < count; ++i) {
        cl_int code = CL_SUCCESS;
        samplers.emplace_back(clCreateSampler(
            gpu.context(), CL_FALSE, i & bit ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, &code));
        expect_success("clCreateSampler", code);
        kernel.setArg(2 + i, samplers.back());
        expected.push_back(i & bit ? 0 : 5);
      }
      skip_if_exhausted([&] {
        expect_values("the red channels", gpu.run(kernel, std::vector<cl_float>(count, -1), 1, 1, image), expected);
      });
    }
  }
}

}  // namespace clq
