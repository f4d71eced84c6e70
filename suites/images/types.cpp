// Each type of image in a kernel, and the images that share a buffer's memory.
#include <random>

#include "host_pixels.hpp"
#include "pixel_kernels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// Such rows meet every pitch alignment that devices report.
constexpr size_t aligned_width = 256;

// The types of image that can lie on a buffer.
Cases<ImageShape> buffer_image_cases() {
  return image_type_cases(
      {{CL_MEM_OBJECT_IMAGE1D_BUFFER, {aligned_width, 1, 1}}, {CL_MEM_OBJECT_IMAGE2D, {aligned_width, 2, 1}}});
}

void with_aligned_planes_on_buffers(const Gpu& gpu) {
  with_extension("cl_khr_image2d_from_buffer")(gpu);
  const cl_uint alignment = std::max(1U, gpu.info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT));
  skip_unless(aligned_width % alignment == 0, text("the device aligns rows to ", alignment, " pixels"));
}

// `make_buffer` gives a buffer with these contents. Kernels read and write it as an image.
void expect_images_on(const Gpu& gpu, const CaseTable<ImageShape>& cases,
                      const std::function<cl::Buffer(const std::vector<cl_float>&)>& make_buffer) {
  cases.each([&](const ImageShape& shape) {
    skip_without_image_type(gpu, shape.type);
    if (shape.type == CL_MEM_OBJECT_IMAGE2D) with_aligned_planes_on_buffers(gpu);
    const cl::Buffer buffer = make_buffer(numbered_pixels(shape.size));
    const AnyImage image = image_on(gpu, buffer, shape, rgba_floats, CL_MEM_READ_WRITE);
    expect_numbered_in_kernel(gpu, image, "-DNO_SAMPLER");
    expect_kernel_writes(gpu, image);
    gpu.queue.finish();
    expect_values("the buffer", gpu.read<cl_float>(buffer), numbered_pixels(shape.size, 1001));
    const auto pixels = numbered_pixels(shape.size);
    gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, pixels.size() * sizeof(cl_float), pixels.data());
    gpu.queue.finish();
    expect_numbered_in_kernel(gpu, image, "-DNO_SAMPLER");
  });
}

// The image is the left part of the buffer's rows, and the rest of each has to stay as it is.
void expect_image_on_padded_rows(const Gpu& gpu) {
  with_aligned_planes_on_buffers(gpu);
  const Triple rows{aligned_width, small_2d.size[1], 1};
  auto contents = numbered_pixels(rows), written = numbered_pixels(small_2d.size, 1001);
  const AnyImage image =
      image_on(gpu, gpu.buffer(contents), small_2d, rgba_floats, CL_MEM_READ_WRITE, aligned_width * pixel_bytes);
  const auto colours = over_pixels<cl_float>(gpu, pixel_reader(gpu, image.type, "-DNO_SAMPLER"), image, {});
  expect_values("the channels that the kernel read", colours, numbered_box(rows, {{}, image.size}));
  expect_kernel_writes(gpu, image);
  gpu.queue.finish();
  copy_pixels(grid_in(written, image.size), grid_in(contents, rows), image.size);
  expect_values("the buffer", gpu.read<cl_float>(image.parent), contents);
}

}  // namespace

// Reads without a sampler are separate built-ins, which use another instruction on GPUs.
PROBE({.id = "images.samplerless-reads",
       .summary = "A kernel reads every pixel of each type of image without a sampler",
       .spec = c_spec("built-in-image-sampler-less-read-functions"),
       .rule = "Such a read is as with a nearest sampler that has unnormalised coordinates and no addressing.",
       .uses = {"read_imagef"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.sampled-read"},
       .workaround = "Read through a nearest sampler."},
      image_type_cases()) {
  const auto reads = [&](const char* options) {
    cases.each([&](const ImageShape& shape) {
      skip_without_image_type(gpu, shape.type);
      expect_numbered_in_kernel(gpu, numbered_image(gpu, shape), options);
    });
  };
  TRIGGER { reads("-DNO_SAMPLER"); }
  WORKAROUND { reads(""); }
}

// Each type has its own overload of write_imagef, and for an array the last coordinate is the layer.
PROBE({.id = "images.writes-by-type",
       .summary = "A kernel writes every pixel of each type of image",
       .spec = c_spec("built-in-image-write-functions"),
       .rule = "Kernels can write to every image type; to 3D images if cl_khr_3d_image_writes is listed.",
       .uses = {"cl_khr_3d_image_writes", "__opencl_c_3d_image_writes", "write_imagef"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"}},
      image_type_cases()) {
  TRIGGER {
    cases.each([&](const ImageShape& shape) {
      skip_without_image_type(gpu, shape.type);
      if (shape.type == small_3d.type) with_extension("cl_khr_3d_image_writes")(gpu);
      expect_kernel_writes(gpu, numbered_image(gpu, shape, CL_MEM_WRITE_ONLY));
    });
  }
}

// Each pair of an image type and a kind of pixel has overloads of its own. The values have more bits than a float.
PROBE({.id = "images.integer-pixels-by-type",
       .summary = "A kernel reads signed and unsigned integers from each type of image, with a sampler and without, "
                  "and writes them",
       .spec = c_spec("image-read-and-write-functions"),
       .rule = "The integer built-ins exist for every image type, and carry 32-bit channels unchanged.",
       .uses = {"read_imagei", "read_imageui", "write_imagei", "write_imageui"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.kernel-write"}},
      image_type_cases(shapes_of_every_type())) {
  TRIGGER {
    cases.each([&](const ImageShape& shape) {
      constexpr cl_image_format ints{CL_RGBA, CL_SIGNED_INT32}, uints{CL_RGBA, CL_UNSIGNED_INT32};
      skip_without_image_type(gpu, shape.type);
      if (shape.type == small_3d.type) with_extension("cl_khr_3d_image_writes")(gpu);
      const auto kernel =
          gpu.kernel(kernel_file("images/integer_pixels.cl"),
                     image_type_options(shape.type) + (shape.type == small_1d_buffer.type ? " -DNO_SAMPLER" : ""));
      std::vector<cl_uint> given(4 * pixels_in(shape.size)), inverted(given.size());
      std::ranges::generate(given, std::mt19937());
      std::ranges::transform(given, inverted.begin(), std::bit_not());
      // The unsigned source holds the inverse of the signed one, so that images taken for each other show.
      const AnyImage from_ints = image_holding(gpu, shape, ints, given),
                     from_uints = image_holding(gpu, shape, uints, inverted);
      const AnyImage to_ints = image_holding(gpu, shape, ints, given, CL_MEM_WRITE_ONLY);
      const AnyImage to_uints = image_holding(gpu, shape, uints, inverted, CL_MEM_WRITE_ONLY);
      gpu.launch(kernel, {shape.size[0], shape.size[1], shape.size[2]}, {1, 1, 1}, from_ints, from_uints, to_ints,
                 to_uints);
      expect_values("the bits of the signed channels", image_contents<cl_uint>(gpu, to_ints), inverted);
      expect_values("the unsigned channels", image_contents<cl_uint>(gpu, to_uints), given);
    });
  }
}

// On Adreno 3xx to 5xx such an array reads back as zeroes, so LiteRT never makes one there.
PROBE({.id = "images.one-layer-array",
       .summary = "A kernel writes to an image array that has a single layer",
       .spec = api_spec("image-descriptor"),
       .rule = "An array may have any number of layers from one up.",
       .uses = {"image2d_array_t", "write_imagef"},
       .reports = {"https://github.com/google-ai-edge/LiteRT/blob/7d88950ea445f5b671d18e64f9614aff397fde50/tflite/"
                   "delegates/gpu/cl/environment.cc"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.kernel-write"},
       .workaround = "Give the array a spare layer."}) {
  const auto writes_first_of = [&](size_t layers) {
    skip_unless(has_image_type(gpu, small_2d_array.type), "the device lists no 2D arrays of RGBA floats");
    AnyImage image = numbered_image(gpu, {small_2d_array.type, {7, 5, layers}}, CL_MEM_WRITE_ONLY);
    image.size[2] = 1;
    expect_kernel_writes(gpu, image);
  };
  CONTROL { writes_first_of(2); }
  TRIGGER { writes_first_of(1); }
  WORKAROUND { writes_first_of(2); }
}

// A program that reuses one descriptor leaves the sizes of its last image in the fields that the next does not use.
PROBE({.id = "images.unused-descriptor-fields",
       .summary = "Each type of image is created whatever the descriptor holds for the sizes that the type lacks",
       .spec = api_spec("image-descriptor"),
       .rule = "The height, the depth and the array size are used only by the image types that have them.",
       .uses = {"clCreateImage"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Set the unused sizes to 0."},
      combined(image_type_cases(), keyed<size_t>("unused", {1, 3}))) {
  const auto creates_with = [&](const ImageShape& shape, size_t unused) {
    skip_without_image_type(gpu, shape.type);
    const cl_image_desc description = description_of(shape, {}, unused);
    // Longer than the image, for a driver that counts all three unused sizes in.
    auto pixels = numbered_pixels({3 * 3 * 3 * pixels_in(shape.size), 1, 1});
    cl_int code = CL_SUCCESS;
    cl_mem made = clCreateImage(gpu.context(), CL_MEM_COPY_HOST_PTR, &rgba_floats, &description, pixels.data(), &code);
    expect_success("clCreateImage", code);
    const AnyImage image(made, shape);
    expect_values("the image's channels", image_contents<cl_float>(gpu, image), numbered_pixels(shape.size));
  };
  TRIGGER { cases.each(creates_with); }
  WORKAROUND {
    cases.each([&](const ImageShape& shape, size_t) { creates_with(shape, 0); });
  }
}

// Inference engines keep a tensor in a buffer, and read it as an image for the texture cache.
PROBE({.id = "images.image-on-buffer",
       .summary = "An image made on a buffer shares its memory, as a 1D image and, where that is claimed, as a 2D one",
       .spec = api_spec("image-descriptor"),
       .rule = "The image's pixels are the buffer's bytes, and a change to one shows in the other after synchronising.",
       .uses = {"clCreateImage", "image1d_buffer_t", "cl_khr_image2d_from_buffer"},
       .reports = {"https://github.com/pocl/pocl/issues/1855"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.kernel-write"}},
      buffer_image_cases()) {
  TRIGGER {
    expect_images_on(gpu, cases, [&](const auto& contents) { return gpu.buffer(contents); });
    cases.check<"image2d_t;rows=padded">([&] { expect_image_on_padded_rows(gpu); });
  }
}

// LiteRT met crashes and wrong results on PowerVR, and avoids such images on NVIDIA and older Mali as well. PoCL
// refuses to make one.
PROBE({.id = "images.image-on-sub-buffer",
       .summary = "An image made on a sub-buffer starts at the sub-buffer's origin",
       .spec = api_spec("image-descriptor"),
       .rule = "A sub-buffer is a buffer object, so an image can take its pixels from one.",
       .uses = {"clCreateImage", "clCreateSubBuffer"},
       .reports = {"https://github.com/google-ai-edge/LiteRT/blob/7d88950ea445f5b671d18e64f9614aff397fde50/tflite/"
                   "delegates/gpu/cl/environment.cc"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.image-on-buffer"},
       .workaround = "Give each image a buffer of its own."},
      buffer_image_cases()) {
  TRIGGER {
    cl::Buffer arena;
    expect_images_on(gpu, cases, [&](std::vector<cl_float> contents) {
      // 64 KiB is a multiple of every base alignment that devices report, for buffers and for images.
      const cl_buffer_region region{65536, contents.size() * sizeof(cl_float)};
      contents.insert(contents.begin(), region.origin / sizeof(cl_float), -1);
      arena = gpu.buffer(contents);
      return arena.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    });
  }
  WORKAROUND {
    expect_images_on(gpu, cases, [&](const auto& contents) { return gpu.buffer(contents); });
  }
}

}  // namespace clq
