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

Cases<cl_mem_object_type> every_image_type() {
  Cases<cl_mem_object_type> cases;
  for (cl_mem_object_type type = CL_MEM_OBJECT_IMAGE2D; type <= CL_MEM_OBJECT_IMAGE1D_BUFFER; ++type) {
    cases.push_back({image_type_name(type), type});
  }
  return cases;
}

void expect_required_listed(const Gpu& gpu, cl_mem_object_type type, cl_mem_flags access) {
  std::string missing;
  for (const cl_image_format& format : required_formats(gpu)) {
    if (!lists_format(gpu, access, type, format)) missing += " " + layout_of(format).name;
  }
  expect_truthful(missing.empty(), "every required format to be listed", "a list without" + missing);
}

// Those of the three accesses for which the format is listed.
std::vector<cl_mem_flags> listed_accesses(const Gpu& gpu, cl_mem_object_type type, const cl_image_format& format) {
  std::vector<cl_mem_flags> accesses{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE};
  std::erase_if(accesses, [&](cl_mem_flags access) { return !lists_format(gpu, access, type, format); });
  return accesses;
}

void expect_kept(const Gpu& gpu, const ImageShape& shape, const Layout& layout, cl_mem_flags access) {
  auto bytes = sample_bytes(layout, pixels_in(shape.size));
  // The top bits of some packed formats are undefined, and a driver may keep -128 as -127.
  if (is_packed(layout) || layout.number == Number::snorm) {
    for (cl_uchar& byte : bytes) byte &= 0x3F;
  }
  const std::string an_image = "an " + image_type_name(shape.type);
  const cl_int code = code_of([&] {
    const AnyImage image = blank_image(gpu, shape, layout.format, access);
    expect_truthful(is_same_format(image.getImageInfo<CL_IMAGE_FORMAT>(), layout.format),
                    "CL_IMAGE_FORMAT of " + an_image + " to be the one that it was made with", "another");
    expect_answer("CL_IMAGE_ELEMENT_SIZE of " + an_image, image.getImageInfo<CL_IMAGE_ELEMENT_SIZE>(), layout.bytes);
    gpu.queue.enqueueWriteImage(image, CL_TRUE, {}, shape.size, 0, 0, bytes.data());
    expect_values("the bytes of " + an_image, image_contents<cl_uchar>(gpu, image, layout.bytes), bytes);
  });
  expect_success("creating, writing and reading " + an_image, code);
}

// Valid formats that many devices lack.
Cases<Layout> rare_formats() {
  const std::vector<cl_image_format> formats{
      {CL_RGB, CL_UNORM_SHORT_565},   {CL_RGB, CL_UNORM_INT_101010}, {CL_RA, CL_FLOAT},
      {CL_INTENSITY, CL_SNORM_INT16}, {CL_ARGB, CL_SIGNED_INT8},     {CL_A, CL_UNSIGNED_INT16}};
  Cases<Layout> cases;
  for (const cl_image_format& format : formats) {
    const Layout layout = layout_of(format);
    cases.push_back({layout.name, layout});
  }
  return cases;
}

Layout first_listed_rare_format_or_floats(const Gpu& gpu, cl_mem_object_type type) {
  for (const Case<Layout>& wish : rare_formats()) {
    if (lists_format(gpu, CL_MEM_READ_ONLY, type, wish.param.format)) return wish.param;
  }
  return layout_of(rgba_floats);
}

}  // namespace

// Programs use these formats without asking, and the other probes skip an image type that has no RGBA floats.
PROBE({.id = "images.required-formats",
       .summary = "Every image type lists the formats that the device's version requires",
       .spec = api_spec("minimum-list-of-supported-image-formats"),
       .rule = "A full-profile device reads and writes ten RGBA formats and BGRA bytes; with OpenCL 2.x, R and RG too.",
       .uses = {"clGetSupportedImageFormats"},
       .needs = {with_images, with_full_profile}},
      combined(every_image_type(), Cases<cl_mem_flags>{{"read", CL_MEM_READ_ONLY}, {"write", CL_MEM_WRITE_ONLY}})) {
  TRIGGER {
    cases.each([&](cl_mem_object_type type, cl_mem_flags access) {
      if (type > CL_MEM_OBJECT_IMAGE3D) with_opencl(1, 2)(gpu);
      if (type == CL_MEM_OBJECT_IMAGE3D && access == CL_MEM_WRITE_ONLY) with_extension("cl_khr_3d_image_writes")(gpu);
      expect_required_listed(gpu, type, access);
    });
  }
}

// Lists are often kept by hand, apart from the code that allocates. PoCL 1.6 refused a 1D image for a lookup table.
PROBE({.id = "images.listed-formats",
       .summary = "Every listed format of every image type can be created, and gives back the bytes written to it",
       .spec = api_spec("clGetSupportedImageFormats"),
       .rule = "The list holds the formats that are supported for that image type and access.",
       .uses = {"clGetSupportedImageFormats", "clCreateImage"},
       .reports = {"https://github.com/pocl/pocl/issues/864"},
       .needs = {with_images}},
      image_format_cases()) {
  CONTROL { expect_kept(gpu, small_2d, layout_of(rgba_floats), CL_MEM_READ_ONLY); }
  TRIGGER {
    cases.each([&](const Layout& layout) {
      bool listed = false;
      for (const ImageShape& shape : shapes_of_every_type()) {
        if (!has_image_type(gpu, shape.type)) continue;
        for (const cl_mem_flags access : listed_accesses(gpu, shape.type, layout.format)) {
          listed = true;
          expect_kept(gpu, shape, layout, access);
        }
      }
      skip_unless(listed, "the device does not list the format");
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
     .uses = {"clCreateImage", "clGetSupportedImageFormats"},
     .reports = {"https://github.com/pocl/pocl/issues/661"},
     .needs = {with_images},
     .workaround = "Choose the format from clGetSupportedImageFormats, and not by trying to create it."},
    combined(image_type_cases(), rare_formats())) {
  CONTROL { make_image(gpu, small_2d, rgba_floats); }
  TRIGGER {
    cases.each([&](const ImageShape& shape, const Layout& layout) {
      skip_without_image_type(gpu, shape.type);
      skip_unless(listed_accesses(gpu, shape.type, layout.format).empty(), "the device lists the format");
      expect_refused(gpu, {CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR},
                     [&] { make_image(gpu, shape, layout.format); });
    });
  }
  WORKAROUND {
    for (const ImageShape& shape : small_shapes) {
      if (!has_image_type(gpu, shape.type)) continue;
      expect_kept(gpu, shape, first_listed_rare_format_or_floats(gpu, shape.type), CL_MEM_READ_ONLY);
    }
  }
}

}  // namespace clq
