// Each type of image in a kernel, and the images that share a buffer's memory.
#include "host_pixels.hpp"
#include "pixel_kernels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// Rows of 256 pixels meet every pitch alignment that devices report.
constexpr ImageShape buffer_line{CL_MEM_OBJECT_IMAGE1D_BUFFER, {256, 1, 1}};
constexpr ImageShape buffer_plane{CL_MEM_OBJECT_IMAGE2D, {256, 2, 1}};

// `make_buffer` gives a buffer with these contents. Kernels read and write it as each image type that can lie on one.
void expect_images_on(const Gpu& gpu, const std::function<cl::Buffer(const std::vector<cl_float>&)>& make_buffer) {
  Cases cases;
  const bool planes = gpu.has_extension("cl_khr_image2d_from_buffer") &&
                      256 % std::max(1U, gpu.info<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT)) == 0;
  for (const ImageShape& shape : {buffer_line, buffer_plane}) {
    if (!has_image_type(gpu, shape.type) || (shape.type == buffer_plane.type && !planes)) continue;
    cases.check(image_type_name(shape.type), [&] {
      const cl::Buffer buffer = make_buffer(numbered_pixels(shape.size));
      const AnyImage image = make_image(gpu, shape, rgba_floats, CL_MEM_READ_WRITE, {.parent = buffer()});
      expect_numbered_in_kernel(gpu, image, "-DNO_SAMPLER");
      expect_kernel_writes(gpu, image);
      gpu.queue.finish();
      expect_values("the buffer", gpu.read<cl_float>(buffer), numbered_pixels(shape.size, 1001));
    });
  }
  cases.expect_all_held();
}

}  // namespace

// Reads without a sampler are separate built-ins, which use another instruction on GPUs.
PROBE({.id = "images.samplerless-reads",
       .summary = "A kernel reads every pixel of each type of image without a sampler",
       .spec = c_spec("built-in-image-sampler-less-read-functions"),
       .rule = "Such a read is as with a nearest sampler that has unnormalised coordinates and no addressing.",
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.sampled-read"},
       .workaround = "Read through a nearest sampler."}) {
  const auto reads = [&](const char* options) {
    for_each_image_type(
        gpu, [&](const ImageShape& shape) { expect_numbered_in_kernel(gpu, numbered_image(gpu, shape), options); });
  };
  TRIGGER { reads("-DNO_SAMPLER"); }
  WORKAROUND { reads(""); }
}

// Each type has its own overload of write_imagef, and for an array the last coordinate is the layer.
PROBE({.id = "images.writes-by-type",
       .summary = "A kernel writes every pixel of each type of image",
       .spec = c_spec("built-in-image-write-functions"),
       .rule = "Kernels can write to every image type; to 3D images if cl_khr_3d_image_writes is listed.",
       .needs = {with_images},
       .builds_on = {"images.kernel-write"}}) {
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      skip_unless(shape.type != small_3d.type || gpu.has_extension("cl_khr_3d_image_writes"), "no 3D writes");
      expect_kernel_writes(gpu, numbered_image(gpu, shape, CL_MEM_WRITE_ONLY));
    });
  }
}

// On Adreno 3xx to 5xx such an array reads back as zeroes, so LiteRT never makes one there.
PROBE({.id = "images.one-layer-array",
       .summary = "A kernel writes to an image array that has a single layer",
       .spec = api_spec("image-descriptor"),
       .rule = "An array may have any number of layers from one up.",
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

       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Set the unused sizes to 0."}) {
  const auto creates_with = [&](const std::vector<size_t>& fillers) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      for (const size_t unused : fillers) {
        const cl_image_desc description = description_of(shape, {}, unused);
        // Longer than the image, for a driver that counts the unused sizes in.
        auto pixels = numbered_pixels({27 * pixels_in(shape.size), 1, 1});
        cl_int code = CL_SUCCESS;
        const AnyImage image(
            clCreateImage(gpu.context(), CL_MEM_COPY_HOST_PTR, &rgba_floats, &description, pixels.data(), &code),
            shape);
        expect_success(text("clCreateImage with unused sizes of ", unused), code);
        expect_values(text("the channels with unused sizes of ", unused), image_contents<cl_float>(gpu, image),
                      numbered_pixels(shape.size));
      }
    });
  };
  TRIGGER { creates_with({1, 3}); }
  WORKAROUND { creates_with({0}); }
}

// Inference engines keep a tensor in a buffer, and read it as an image for the texture cache.
PROBE({.id = "images.image-on-buffer",
       .summary = "An image made on a buffer shares its memory, as a 1D image and, where that is claimed, as a 2D one",
       .spec = api_spec("image-descriptor"),
       .rule = "The image's pixels are the buffer's bytes, and a change to one shows in the other after synchronising.",
       .reports = {"https://github.com/pocl/pocl/issues/1855"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.kernel-write"}}) {
  TRIGGER {
    expect_images_on(gpu, [&](const auto& contents) { return gpu.buffer(contents); });
  }
}

// LiteRT met crashes and wrong results on PowerVR, and avoids such images on NVIDIA and older Mali as well. PoCL
// refuses to make one.
PROBE({.id = "images.image-on-sub-buffer",
       .summary = "An image made on a sub-buffer starts at the sub-buffer's origin",
       .spec = api_spec("image-descriptor"),
       .rule = "A sub-buffer is a buffer object, so an image can take its pixels from one.",
       .reports = {"https://github.com/google-ai-edge/LiteRT/blob/7d88950ea445f5b671d18e64f9614aff397fde50/tflite/"
                   "delegates/gpu/cl/environment.cc"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.image-on-buffer"},
       .workaround = "Give each image a buffer of its own."}) {
  TRIGGER {
    cl::Buffer arena;
    expect_images_on(gpu, [&](std::vector<cl_float> contents) {
      // 64 KiB is a multiple of every base alignment that devices report, for buffers and for images.
      const cl_buffer_region region{65536, contents.size() * sizeof(cl_float)};
      contents.insert(contents.begin(), region.origin / sizeof(cl_float), -1);
      arena = gpu.buffer(contents);
      return arena.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
    });
  }
  WORKAROUND {
    expect_images_on(gpu, [&](const auto& contents) { return gpu.buffer(contents); });
  }
}

}  // namespace clq
