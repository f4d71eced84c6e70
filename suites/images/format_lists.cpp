// What clGetSupportedImageFormats lists, against the specification and against what can be created.
#include "format_layout.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// OpenCL 2.x wanted more than the versions before and after it.
std::vector<cl_image_format> required_formats(const Gpu& gpu) {
  const bool wide = gpu.version().major == 2;
  std::vector<cl_image_format> formats{{CL_BGRA, CL_UNORM_INT8}};
  for (cl_channel_type type = wide ? CL_SNORM_INT8 : CL_UNORM_INT8; type <= CL_FLOAT; ++type) {
    if (type >= CL_UNORM_SHORT_565 && type <= CL_UNORM_INT_101010) continue;
    formats.push_back({CL_RGBA, type});
    if (wide) formats.insert(formats.end(), {{CL_R, type}, {CL_RG, type}});
  }
  return formats;
}

bool listed_for_any_use(const Gpu& gpu, cl_mem_object_type type, const cl_image_format& format) {
  return std::ranges::any_of(std::array{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE},
                             [&](cl_mem_flags access) { return lists_format(gpu, access, type, format); });
}

void expect_kept(const Gpu& gpu, const ImageShape& shape, const cl_image_format& format, cl_mem_flags access) {
  const Layout layout = layout_of(format);
  const AnyImage image = make_image(gpu, shape, format, access);
  expect_equal("CL_IMAGE_ELEMENT_SIZE", image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>(), layout.bytes);
  auto bytes = sample_bytes(layout, pixels_in(shape.size));
  // The top bits of some packed formats are undefined, and a driver may keep -128 as -127.
  for (cl_uchar& byte : bytes) byte &= layout.bits[0] % 8 != 0 || layout.number == Number::snorm ? 0x3F : 0xFF;
  gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, shape.size, 0, 0, bytes.data());
  expect_values("the bytes of an " + image_type_name(shape.type), image_contents<cl_uchar>(gpu, image, layout.bytes),
                bytes);
}

}  // namespace

// Programs use these formats without asking, and the other probes skip an image type that has no RGBA floats.
PROBE({.id = "images.required-formats",
       .summary = "Every image type lists the formats that the device's version requires",
       .spec = api_spec("minimum-list-of-supported-image-formats"),
       .rule = "A full-profile device reads and writes ten RGBA formats and BGRA bytes; with OpenCL 2.x, R and RG too.",
       .needs = {with_images, with_full_profile}}) {
  TRIGGER {
    Cases cases;
    const auto last = gpu.version() < Version{1, 2} ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE1D_BUFFER;
    for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; type <= cl_uint(last); ++type) {
      const bool writable = type != CL_MEM_OBJECT_IMAGE3D || gpu.has_extension("cl_khr_3d_image_writes");
      cases.check(image_type_name(type), [&] {
        for (const auto& format : required_formats(gpu)) {
          const std::string listed = layout_of(format).name + " to be listed for ";
          expect(lists_format(gpu, CL_MEM_READ_ONLY, type, format), listed + "reading", "a list without it");
          expect(!writable || lists_format(gpu, CL_MEM_WRITE_ONLY, type, format), listed + "writing",
                 "a list without it");
        }
      });
    }
    cases.expect_all_held();
  }
}

// Lists are often kept by hand, apart from the code that allocates. PoCL 1.6 refused a 1D image for a lookup table.
PROBE({.id = "images.listed-formats",
       .summary = "Every listed format of every image type can be created, and gives back the bytes written to it",
       .spec = api_spec("clGetSupportedImageFormats"),
       .rule = "The list holds the formats that are supported for that image type and access.",
       .reports = {"https://github.com/pocl/pocl/issues/864"},
       .needs = {with_images}}) {
  CONTROL { expect_kept(gpu, small_2d, rgba_floats, CL_MEM_READ_ONLY); }
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      for (const cl_mem_flags access : {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE}) {
        if (listed_formats(gpu, access, shape.type).empty()) continue;
        for_each_format(gpu, access, shape.type, [&](auto format, auto) { expect_kept(gpu, shape, format, access); });
      }
    });
  }
}

// PoCL once returned CL_SUCCESS and a broken object. A program that tries formats until one is created then settles
// on one that kernels cannot use.
PROBE(
    {.id = "images.unlisted-format",
     .use = Use::invalid,
     .summary = "An image cannot be created in a format that is not listed for its type",
     .spec = api_spec("clCreateImage"),
     .rule = "A format that no device supports is CL_IMAGE_FORMAT_NOT_SUPPORTED, and one that is supported is listed.",
     .reports = {"https://github.com/pocl/pocl/issues/661"},
     .needs = {with_images},
     .workaround = "Choose the format from clGetSupportedImageFormats, and not by trying to create it."}) {
  const std::vector<cl_image_format> wishes{
      {CL_RGB, CL_UNORM_SHORT_565}, {CL_RGB, CL_UNORM_INT_101010}, {CL_RA, CL_FLOAT}, {CL_INTENSITY, CL_SNORM_INT16},
      {CL_ARGB, CL_SIGNED_INT8},    {CL_A, CL_UNSIGNED_INT16},     rgba_floats};
  CONTROL { make_image(gpu, small_2d, rgba_floats); }
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      for (const auto& format : wishes) {
        if (listed_for_any_use(gpu, shape.type, format)) continue;
        expect_code("creating " + layout_of(format).name, code_of([&] { make_image(gpu, shape, format); }),
                    {CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR});
      }
    });
  }
  WORKAROUND {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const auto listed = [&](const auto& format) { return lists_format(gpu, CL_MEM_READ_ONLY, shape.type, format); };
      expect_kept(gpu, shape, *std::ranges::find_if(wishes, listed), CL_MEM_READ_ONLY);
    });
  }
}

}  // namespace clq
