// Access qualifiers, and what clSetKernelArg takes for an image or a sampler.
#include "pixel_kernels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

// Runs a kernel that adds 1000 to each channel, with its two images qualified so.
void expect_raised_copy(const Gpu& gpu, const std::string& source_access, const std::string& target_access) {
  const auto kernel = gpu.kernel(text("__constant sampler_t nearest = ", sampler_literal({}), ";\nkernel void k(",
                                      source_access, " image2d_t source, ", target_access, R"( image2d_t target) {
        const int2 place = (int2)(get_global_id(0), get_global_id(1));
        write_imagef(target, place, read_imagef(source, nearest, place) + 1000.0f);
      })"));
  const AnyImage target = numbered_image(gpu, small_2d, CL_MEM_WRITE_ONLY);
  gpu.launch(kernel, {target.size[0], target.size[1]}, {1, 1}, numbered_image(gpu, small_2d), target);
  expect_values("the target's channels", image_contents<cl_float>(gpu, target), numbered_pixels(target.size, 1001));
}

// OpenCL 2.x requires them; 3.0 made them optional.
void with_read_write_images(const Gpu& gpu) {
  skip_unless(gpu.version() >= Version{2, 0} && gpu.info<cl_uint>(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS) > 0,
              "the device has no read_write images");
}

template <class T>
cl_int argument_code(const cl::Kernel& kernel, cl_uint index, const T& handle, size_t size = sizeof(void*)) {
  return clSetKernelArg(kernel(), index, size, &handle);
}

}  // namespace

// The simplest use of write_imagef, on which the other probes that write to images build.
PROBE({.id = "images.kernel-write",
       .summary = "A kernel writes every pixel of a 2D image",
       .spec = c_spec("built-in-image-write-functions"),
       .rule = "write_imagef stores a colour at the given place, unchanged if the channels are floats.",
       .uses = {"__opencl_c_images", "write_imagef"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"}}) {
  TRIGGER { expect_kernel_writes(gpu, numbered_image(gpu, small_2d, CL_MEM_WRITE_ONLY)); }
}

// Qualifying both images was what made the tone map of NVIDIA bug 774964 build.
PROBE({.id = "images.access-qualifiers",
       .summary = "A kernel reads one image and writes another, with the qualifiers spelled either way",
       .spec = c_spec("access-qualifiers"),
       .rule = "__read_only and __write_only say how a kernel uses an image, and may be written without underscores.",
       .uses = {"__read_only", "__write_only", "read_only", "write_only"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"}}) {
  TRIGGER {
    cases.check<"underscores=with">([&] { expect_raised_copy(gpu, "__read_only", "__write_only"); });
    cases.check<"underscores=without">([&] { expect_raised_copy(gpu, "read_only", "write_only"); });
  }
}

// The images of NVIDIA bug 774964 had no access qualifier. That is valid for the one that is only read.
PROBE({.id = "images.default-access-qualifier",
       .summary = "An image with no access qualifier can be read",
       .spec = c_spec("access-qualifiers"),
       .rule = "An image without a qualifier is read-only.",
       .uses = {"image2d_t"},
       .reports = {"NVIDIA developer forum, \"OpenCL build error\" (NVIDIA bug 774964)"},
       .needs = {with_images},
       .builds_on = {"images.access-qualifiers"},
       .workaround = "Qualify every image with __read_only or __write_only."}) {
  TRIGGER { expect_raised_copy(gpu, "", "__write_only"); }
  WORKAROUND { expect_raised_copy(gpu, "__read_only", "__write_only"); }
}

// Updating in place needs the image fence too, or the second read may come from a stale texture cache.
PROBE({.id = "images.read-write-image",
       .summary = "A kernel updates a read_write image twice, with an image fence between",
       .spec = c_spec("reading-and-writing-to-the-same-image-in-a-kernel"),
       .rule = "After atomic_work_item_fence with CLK_IMAGE_MEM_FENCE, a work-item reads what it wrote.",
       .uses = {"__opencl_c_read_write_images", "__read_write", "read_write", "atomic_work_item_fence"},
       .needs = {with_images, with_read_write_images},
       .builds_on = {"images.access-qualifiers"},
       .workaround = "Read one image and write to another."}) {
  TRIGGER {
    const auto kernel = gpu.kernel(kernel_file("images/update_in_place.cl"),
                                   gpu.version() < Version{3, 0} ? "-cl-std=CL2.0" : "-cl-std=CL3.0");
    const AnyImage image = numbered_image(gpu, small_2d, CL_MEM_READ_WRITE);
    gpu.launch(kernel, {image.size[0], image.size[1]}, {1, 1}, image);
    expect_values("the image's channels", image_contents<cl_float>(gpu, image), numbered_pixels(image.size, 1001));
  }
  WORKAROUND { expect_raised_copy(gpu, "__read_only", "__write_only"); }
}

// PoCL and Rusticl 22.3 accept the buffer, so two swapped arguments show only when the kernel runs.
PROBE(
    {.id = "images.buffer-for-image-argument",
     .use = Use::invalid,
     .summary = "A buffer is refused for an image parameter",
     .spec = api_spec("clSetKernelArg"),
     .rule = "The wrong kind of memory object is CL_INVALID_MEM_OBJECT; older revisions fit CL_INVALID_ARG_VALUE too.",
     .uses = {"clSetKernelArg"},
     .reports = {"https://github.com/pocl/pocl/pull/2263"},
     .needs = {with_images},
     .builds_on = {"images.sampled-read"}}) {
  const auto kernel = pixel_reader(gpu, small_2d.type);
  CONTROL { expect_success("clSetKernelArg", argument_code(kernel, 1, numbered_image(gpu, small_2d)())); }
  TRIGGER {
    const cl::Buffer buffer = gpu.buffer(numbered_pixels(small_2d.size));
    expect_refused(gpu, {CL_INVALID_MEM_OBJECT, CL_INVALID_ARG_VALUE},
                   [&] { return argument_code(kernel, 1, buffer()); });
  }
}

// The wrong image lets a kernel write to memory that was promised to stay as it is. A null handle, which is valid for a
// buffer parameter alone, is what an unchecked failure of clCreateImage leaves.
PROBE({.id = "images.invalid-image-or-sampler-argument",
       .use = Use::invalid,
       .summary = "An image with the wrong access, a null image or sampler, and a wrong size for either are refused",
       .spec = api_spec("clSetKernelArg"),
       .rule = "Such parameters need a valid object and its handle's size. From 1.2, flags must allow the qualifier.",
       .uses = {"clSetKernelArg"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .symptom = Symptom::crash}) {
  const auto kernel = gpu.kernel(R"(kernel void k(__read_only image2d_t from, __write_only image2d_t to, sampler_t s) {
        write_imagef(to, (int2)(0), read_imagef(from, s, (int2)(0)));
      })");
  constexpr cl_uint from = 0, to = 1, sampler = 2;
  const auto image = [&](cl_mem_flags access) { return make_image(gpu, small_2d, rgba_floats, access); };
  CONTROL {
    expect_success("clSetKernelArg", argument_code(kernel, from, image(CL_MEM_READ_ONLY)()));
    expect_success("clSetKernelArg", argument_code(kernel, sampler, make_sampler(gpu)()));
  }
  TRIGGER {
    const auto refuses = [&](cl_int code, cl_uint index, void* handle, size_t size = sizeof(void*)) {
      expect_refused(gpu, {code, CL_INVALID_ARG_VALUE}, [&] { return argument_code(kernel, index, handle, size); });
    };
    cases.check<"qualifier=read_only;flags=WRITE_ONLY">([&] {
      with_opencl(1, 2)(gpu);
      refuses(CL_INVALID_MEM_OBJECT, from, image(CL_MEM_WRITE_ONLY)());
    });
    cases.check<"qualifier=write_only;flags=READ_ONLY">([&] {
      with_opencl(1, 2)(gpu);
      refuses(CL_INVALID_MEM_OBJECT, to, image(CL_MEM_READ_ONLY)());
    });
    cases.check<"image;size=2">([&] { refuses(CL_INVALID_ARG_SIZE, from, image(CL_MEM_READ_ONLY)(), 2); });
    cases.check<"sampler;size=2">([&] { refuses(CL_INVALID_ARG_SIZE, sampler, make_sampler(gpu)(), 2); });
    cases.check<"image=null">([&] { refuses(CL_INVALID_MEM_OBJECT, from, nullptr); });
    cases.check<"sampler=null">([&] { refuses(CL_INVALID_SAMPLER, sampler, nullptr); });
  }
}

}  // namespace clq
