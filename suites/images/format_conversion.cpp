// How kernels and fills convert between colours and each format's channels.
#include "format_colours.hpp"
#include "pixel_kernels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// Which built-ins suit a format: those for floats, for signed or for unsigned integers.
size_t family_of(const Layout& layout) {
  return is_integer(layout.number) + (layout.number == Number::unsigned_integer);
}

// The pixel kernels for 2D images, each built when a format first needs it.
struct PixelKernels {
  std::string file;
  std::array<cl::Kernel, 3> built;

  const cl::Kernel& suiting(const Gpu& gpu, const Layout& layout) {
    skip_unless(layout.channels != "D", "depth images have a type of their own");
    const size_t i = family_of(layout);
    const std::array options{"", "-DCOLOUR=int4 -DREAD=read_imagei -DWRITE=write_imagei",
                             "-DCOLOUR=uint4 -DREAD=read_imageui -DWRITE=write_imageui"};
    if (!built[i]()) built[i] = gpu.kernel(file, image_type_options(small_2d.type) + " " + options[i]);
    return built[i];
  }
};

// Normalised channels may be two units in the last place off; sRGB and packed ones half a step.
void expect_read_as(const Layout& layout, const std::vector<cl_uchar>& bytes, const std::vector<cl_uint>& words) {
  const auto exact = colours_of(layout, bytes);
  const auto coarse = colours_of(layout, bytes, layout.srgb || layout.bits[0] % 8 != 0 ? 0.5 : 0);
  for (size_t i = 0; i < exact.size(); ++i) {
    const double slack = coarse[i] - exact[i] + (layout.number <= Number::unorm ? 2.4e-7 * std::abs(exact[i]) : 0);
    const double observed = component_of(layout.number, words[i]);
    expect(std::abs(observed - exact[i]) <= slack, text("RGBA"[i % 4], " of pixel ", i / 4, " to be ", exact[i]),
           text(observed));
  }
}

using Store = std::function<void(const AnyImage&, const Layout&, const std::vector<cl_uchar>&)>;

// `store` is to give an image the colours of these bytes. Each format holds them exactly, so no rounding is in
// question.
void expect_stored_in_each_format(const Gpu& gpu, const Store& store) {
  for_each_format(gpu, CL_MEM_WRITE_ONLY, small_2d.type, [&](const cl_image_format& format, const Layout& layout) {
    const AnyImage image = make_image(gpu, small_2d, format, CL_MEM_WRITE_ONLY);
    const auto bytes = sample_bytes(layout, pixels_in(image.size));
    store(image, layout, bytes);
    expect_values("the stored colours", colours_of(layout, image_contents<cl_uchar>(gpu, image, layout.bytes)),
                  colours_of(layout, bytes));
  });
}

}  // namespace

// Each channel order and type has its own few lines in a software sampler, and the rare ones are seldom run. PoCL
// gives integer R and RG images an alpha of 0.
PROBE({.id = "images.format-reads",
       .summary = "A kernel reads the right colours from every listed format",
       .spec = c_spec("conversion-rules"),
       .rule =
           "Channels are scaled by their type and placed by their order; missing colours are 0 and a missing alpha 1.",
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Widen the pixels on the host to RGBA with 32-bit channels."}) {
  const auto reads = [&](bool widened) {
    PixelKernels readers{kernel_file("images/read_pixels.cl")};
    for_each_format(gpu, CL_MEM_READ_ONLY, small_2d.type, [&](const cl_image_format& format, const Layout& layout) {
      const auto bytes = sample_bytes(layout, pixels_in(small_2d.size));
      const cl_image_format wide{
          CL_RGBA, std::array<cl_uint, 3>{CL_FLOAT, CL_SIGNED_INT32, CL_UNSIGNED_INT32}[family_of(layout)]};
      const AnyImage image =
          widened ? image_holding(gpu, small_2d, wide, words_of(layout.number, colours_of(layout, bytes)))
                  : image_holding(gpu, small_2d, format, bytes);
      expect_read_as(layout, bytes, over_pixels<cl_uint>(gpu, readers.suiting(gpu, layout), image, {}));
    });
  };
  TRIGGER { reads(false); }
  WORKAROUND { reads(true); }
}

// Writes take another path than reads, and hardware can write fewer formats than it reads.
PROBE({.id = "images.format-writes",
       .summary = "A kernel stores the right channels in every format that is listed for writing",
       .spec = c_spec("conversion-rules"),
       .rule = "A write scales each component by the channel type, and stores those that the channel order has.",
       .needs = {with_images},
       .builds_on = {"images.kernel-write"}}) {
  TRIGGER {
    PixelKernels writers{kernel_file("images/write_pixels.cl")};
    expect_stored_in_each_format(gpu, [&](const AnyImage& image, const Layout& layout, const auto& bytes) {
      skip_unless(!layout.srgb || gpu.has_extension("cl_khr_srgb_image_writes"), "kernels cannot write sRGB");
      over_pixels(gpu, writers.suiting(gpu, layout), image, words_of(layout.number, colours_of(layout, bytes)));
    });
  }
}

// The host packs a fill's colour, in code of its own that has to agree with the kernels'.
PROBE({.id = "images.format-fills",
       .summary = "A fill stores the right channels in every listed format",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "The colour is four floats or integers, and is converted to the image's channel type and order.",
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Pack the pixel on the host, and store it with clEnqueueWriteImage."}) {
  const auto pixel_by_pixel = [&](bool fill) {
    expect_stored_in_each_format(gpu, [&](const AnyImage& image, const Layout& layout, const auto& bytes) {
      const auto words = words_of(layout.number, colours_of(layout, bytes));
      for (size_t i = 0; i < pixels_in(image.size); ++i) {
        const Triple at{i % image.size[0], i / image.size[0], 0}, one{1, 1, 1};
        if (!fill) gpu.queue.enqueueWriteImage(image, CL_TRUE, at, one, 0, 0, &bytes[i * layout.bytes]);
        if (fill)
          expect_success("clEnqueueFillImage", clEnqueueFillImage(gpu.queue(), image(), &words[4 * i], at.data(),
                                                                  one.data(), 0, nullptr, nullptr));
      }
      gpu.queue.finish();
    });
  };
  TRIGGER { pixel_by_pixel(true); }
  WORKAROUND { pixel_by_pixel(false); }
}

// A highlight that wraps round comes out black, and truncation darkens a picture a little with every pass.
PROBE({.id = "images.write-saturation-and-rounding",
       .summary = "Writes to 8-bit and 16-bit channels saturate, and round to the nearest step",
       .spec = c_spec("conversion-rules"),
       .rule = "Values beyond a channel's range saturate, and a normalised one is stored within 0.6 of a step.",
       .needs = {with_images, with_full_profile},
       .builds_on = {"images.kernel-write"},
       .workaround = "Clamp and round each colour before it is written."}) {
  const auto writes = [&](bool prepared) {
    PixelKernels writers{kernel_file("images/write_pixels.cl")};
    for_each_format(gpu, CL_MEM_WRITE_ONLY, small_2d.type, [&](const cl_image_format& format, const Layout& layout) {
      skip_unless(format.image_channel_order == CL_RGBA && layout.number != Number::floating && layout.bytes < 16, "");
      const bool sign = layout.number == Number::snorm || layout.number == Number::signed_integer,
                 whole = is_integer(layout.number);
      const double top = std::ldexp(1, layout.bits[0] - sign) - 1, low = sign ? -top - whole : 0,
                   scale = whole ? 1 : top;
      std::vector<double> wild, tame;
      for (const double steps : {top + 1, 3 * top, 2e9, 100.75, 100.25, 0.75, -top - 2, -2e9}) {
        const double given = whole ? std::trunc(sign ? steps : std::abs(steps)) : steps;
        wild.push_back(given / scale);
        tame.push_back(std::clamp(std::rint(given), low, top) / scale);
      }
      const AnyImage image = make_image(gpu, {small_2d.type, {2, 1, 1}}, format, CL_MEM_WRITE_ONLY);
      over_pixels(gpu, writers.suiting(gpu, layout), image, words_of(layout.number, prepared ? tame : wild));
      expect_values("the stored colours", colours_of(layout, image_contents<cl_uchar>(gpu, image, layout.bytes)), tame);
    });
  };
  TRIGGER { writes(false); }
  WORKAROUND { writes(true); }
}

// A blur that leans on the border gets a fringe if the border's alpha is wrong. PoCL's is transparent for every format.
PROBE({.id = "images.border-colour",
       .summary = "CLK_ADDRESS_CLAMP gives black outside every format: transparent if it has alpha, else opaque",
       .spec = c_spec("determining-the-border-color-or-value"),
       .rule = "The border's alpha is 1 for R, RG, RGB and luminance images, and 0 for those with alpha or intensity.",
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Test the coordinates in the kernel, and supply the border's colour there."}) {
  const auto reads_outside = [&](const std::string& preamble) {
    PixelKernels readers{preamble + kernel_file("images/read_pixels.cl")};
    for_each_format(gpu, CL_MEM_READ_ONLY, small_2d.type, [&](const cl_image_format& format, const Layout& layout) {
      const cl::Kernel& reader = readers.suiting(gpu, layout);
      AnyImage image = image_holding(gpu, {small_2d.type, {1, 1, 1}}, format, std::vector<cl_uchar>(layout.bytes, 60));
      image.size[0] = 2;  // The kernel's second read is then outside.
      const bool opaque =
          layout.channels.find_first_of("AI") == std::string::npos && format.image_channel_order != CL_RGBx;
      const auto words =
          over_pixels(gpu, reader, image, words_of(layout.number, {0, 0, 0, double(opaque), 9, 9, 9, 9}));
      for (size_t c = 0; c < 4; ++c)
        expect_equal(text("the border's ", "RGBA"[c]), component_of(layout.number, words[4 + c]), c == 3 && opaque);
    });
  };
  TRIGGER { reads_outside(""); }
  WORKAROUND { reads_outside("#define OWN_BORDER\n"); }
}

}  // namespace clq
