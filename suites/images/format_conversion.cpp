// How kernels and fills convert between colours and each format's channels.
#include <map>
#include <random>

#include "format_colours.hpp"
#include "inputs.hpp"
#include "pixel_kernels.hpp"
#include "probe.hpp"

namespace clq {
namespace {

// Depth images have a type of their own in kernels.
Cases<Layout> colour_formats() {
  Cases<Layout> cases = image_format_cases();
  std::erase_if(cases, [](const Case<Layout>& one) { return one.param.format.image_channel_order == CL_DEPTH; });
  return cases;
}

// RGBA in 8-bit and 16-bit integers, normalised or not.
Cases<Layout> narrow_rgba_formats() {
  Cases<Layout> cases = image_format_cases();
  std::erase_if(cases, [](const Case<Layout>& one) {
    const Layout& layout = one.param;
    return layout.format.image_channel_order != CL_RGBA || layout.number == Number::floating || layout.bits[0] > 16 ||
           is_packed(layout);
  });
  return cases;
}

void skip_unless_listed(const Gpu& gpu, cl_mem_flags access, const Layout& layout) {
  skip_unless(lists_format(gpu, access, small_2d.type, layout.format), "the device does not list the format");
}

// The built-ins for floats, for signed or for unsigned integers.
struct BuiltInFamily {
  cl_channel_type widest;
  const char* options;
};

BuiltInFamily family_of(const Layout& layout) {
  if (layout.number == Number::signed_integer) {
    return {CL_SIGNED_INT32, "-DCOLOUR=int4 -DREAD=read_imagei -DWRITE=write_imagei"};
  }
  if (layout.number == Number::unsigned_integer) {
    return {CL_UNSIGNED_INT32, "-DCOLOUR=uint4 -DREAD=read_imageui -DWRITE=write_imageui"};
  }
  return {CL_FLOAT, ""};
}

// The pixel kernels for 2D images, each built when a format first needs it.
struct PixelKernels {
  std::string source;
  std::map<std::string, cl::Kernel> built;

  const cl::Kernel& suiting(const Gpu& gpu, const Layout& layout) {
    const std::string options = image_type_options(small_2d.type) + " " + family_of(layout).options;
    if (!built.contains(options)) built.emplace(options, gpu.kernel(source, options));
    return built.at(options);
  }
};

// Tells the recorder which word of a kernel's output is compared, and with what.
class ComponentCheck {
 public:
  ComponentCheck(const std::string& what, Number number, const cl_uint& word, double exact, double slack = 0)
      : expected_(words_of(number, {exact, exact - slack, exact + slack})),
        checking_({.what = what,
                   .type = {sizeof word, !is_integer(number), number != Number::unsigned_integer},
                   .observed = &word,
                   .expected = expected_.data(),
                   .lowest = slack > 0 ? &expected_[1] : nullptr,
                   .highest = slack > 0 ? &expected_[2] : nullptr}) {}

 private:
  std::vector<cl_uint> expected_;
  Checking checking_;
};

// Normalised channels may be two units in the last place off; sRGB and packed ones half a step.
void expect_read_as(const Layout& layout, const std::vector<cl_uchar>& bytes, const std::vector<cl_uint>& words) {
  constexpr double two_ulps = 2.4e-7;
  const bool normalised = layout.number == Number::snorm || layout.number == Number::unorm;
  const auto exact = colours_of(layout, bytes);
  const auto coarse = colours_of(layout, bytes, is_srgb(layout) || is_packed(layout) ? 0.5 : 0);
  for (size_t i = 0; i < exact.size(); ++i) {
    const double slack = coarse[i] - exact[i] + (normalised ? two_ulps * std::abs(exact[i]) : 0);
    const double observed = component_of(layout.number, words[i]);
    const std::string what = text("RGBA"[i % 4], " of pixel ", i / 4);
    const ComponentCheck check(what, layout.number, words[i], exact[i], slack);
    expect(std::abs(observed - exact[i]) <= slack, text(what, " to be ", exact[i]), text(observed));
  }
}

void expect_stored(const Gpu& gpu, const AnyImage& image, const Layout& layout, const std::vector<double>& colours) {
  expect_values("the stored colours", colours_of(layout, image_contents<cl_uchar>(gpu, image, layout.bytes)), colours);
}

using Store = std::function<void(const AnyImage&, const Layout&, const std::vector<cl_uchar>&)>;

// `store` is to give an image the colours of these bytes. Each format holds them exactly, so no rounding is in
// question.
void expect_stored_in_each_format(const Gpu& gpu, const CaseTable<Layout>& cases, const Store& store) {
  cases.each([&](const Layout& layout) {
    skip_unless_listed(gpu, CL_MEM_WRITE_ONLY, layout);
    const auto bytes = sample_bytes(layout, pixels_in(small_2d.size));
    auto others = bytes;  // A new image could still hold what the last format of this size was given.
    std::ranges::transform(bytes, others.begin(), std::bit_not());
    const AnyImage image = image_holding(gpu, small_2d, layout.format, others, CL_MEM_WRITE_ONLY);
    store(image, layout, bytes);
    expect_stored(gpu, image, layout, colours_of(layout, bytes));
  });
}

Triple place_in(const AnyImage& image, size_t pixel) { return {pixel % image.size[0], pixel / image.size[0], 0}; }

void fill_region(const Gpu& gpu, const AnyImage& image, const cl_uint* colour, const Triple& origin,
                 const Triple& size) {
  expect_success("clEnqueueFillImage",
                 clEnqueueFillImage(gpu.queue(), image(), colour, origin.data(), size.data(), 0, nullptr, nullptr));
}

void fill_each_pixel(const Gpu& gpu, const AnyImage& image, const std::vector<cl_uint>& colours) {
  for (size_t i = 0; i < pixels_in(image.size); ++i)
    fill_region(gpu, image, &colours[4 * i], place_in(image, i), {1, 1, 1});
  gpu.queue.finish();
}

// The components of `small_2d`'s pixels, beyond a channel's range or between its steps, and what each should be stored
// as.
struct AwkwardColours {
  std::vector<double> given, stored;
};

AwkwardColours awkward_colours(const Layout& layout) {
  const bool is_signed = layout.number == Number::snorm || layout.number == Number::signed_integer;
  const double highest = std::ldexp(1, is_signed ? layout.bits[0] - 1 : layout.bits[0]) - 1;
  double lowest = 0;
  if (layout.number == Number::snorm) lowest = -highest;
  if (layout.number == Number::signed_integer) lowest = -highest - 1;
  const double steps_in_one = is_integer(layout.number) ? 1 : highest;
  // Their number is odd, so that four rounds bring each to every channel. The rest are seeded, a quarter off a step.
  const std::array chosen{highest + 1, 3 * highest, 2e9, 100.75, 100.25, 0.75, -highest - 2, -2e9, -0.75};
  std::mt19937 random;
  AwkwardColours colours;
  for (size_t i = 0; i < 4 * pixels_in(small_2d.size); ++i) {
    const double seeded = lowest + 0.25 + 0.5 * double(random() % size_t(2 * (highest - lowest)));
    double steps = i < 4 * chosen.size() ? chosen[i % chosen.size()] : seeded;
    if (layout.number == Number::unsigned_integer) steps = std::abs(steps);
    if (is_integer(layout.number)) steps = std::trunc(steps);
    colours.given.push_back(steps / steps_in_one);
    colours.stored.push_back(std::clamp(std::rint(steps), lowest, highest) / steps_in_one);
  }
  return colours;
}

std::vector<double> border_colour(const Layout& layout) {
  const bool has_alpha = layout.channels.find_first_of("AI") != std::string::npos;
  const bool transparent = has_alpha || layout.format.image_channel_order == CL_RGBx;
  return {0, 0, 0, transparent ? 0.0 : 1.0};
}

}  // namespace

// Each channel order and type has its own few lines in a software sampler, and the rare ones are seldom run. PoCL
// gives integer R and RG images an alpha of 0.
PROBE({.id = "images.format-reads",
       .summary = "A kernel reads the right colours from every listed format",
       .spec = c_spec("conversion-rules"),
       .rule =
           "Channels are scaled by their type and placed by their order; missing colours are 0 and a missing alpha 1.",
       .uses = {"read_imagef", "read_imagei", "read_imageui", "cl_ext_image_unorm_int_2_101010"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Widen the pixels on the host to RGBA with 32-bit channels."},
      colour_formats()) {
  PixelKernels readers{kernel_file("images/read_pixels.cl")};
  const auto expect_read_from = [&](const auto& image_of) {
    cases.each([&](const Layout& layout) {
      skip_unless_listed(gpu, CL_MEM_READ_ONLY, layout);
      const auto bytes = sample_bytes(layout, pixels_in(small_2d.size));
      const AnyImage image = image_of(layout, bytes);
      expect_read_as(layout, bytes, over_pixels<cl_uint>(gpu, readers.suiting(gpu, layout), image, {}));
    });
  };
  TRIGGER {
    expect_read_from([&](const Layout& layout, const std::vector<cl_uchar>& bytes) {
      return image_holding(gpu, small_2d, layout.format, bytes);
    });
  }
  WORKAROUND {
    expect_read_from([&](const Layout& layout, const std::vector<cl_uchar>& bytes) {
      const auto widened = words_of(layout.number, colours_of(layout, bytes));
      return image_holding(gpu, small_2d, {CL_RGBA, family_of(layout).widest}, widened);
    });
  }
}

// Writes take another path than reads, and hardware can write fewer formats than it reads.
PROBE({.id = "images.format-writes",
       .summary = "A kernel stores the right channels in every format that is listed for writing",
       .spec = c_spec("conversion-rules"),
       .rule = "A write scales each component by the channel type, and stores those that the channel order has.",
       .uses = {"write_imagef", "write_imagei", "write_imageui", "cl_ext_image_unorm_int_2_101010"},
       .needs = {with_images},
       .builds_on = {"images.kernel-write"}},
      colour_formats()) {
  TRIGGER {
    PixelKernels writers{kernel_file("images/write_pixels.cl")};
    expect_stored_in_each_format(gpu, cases, [&](const AnyImage& image, const Layout& layout, const auto& bytes) {
      skip_unless(!is_srgb(layout) || gpu.has_extension("cl_khr_srgb_image_writes"), "kernels cannot write sRGB");
      over_pixels(gpu, writers.suiting(gpu, layout), image, words_of(layout.number, colours_of(layout, bytes)));
    });
  }
}

// The host packs a fill's colour, in code of its own that has to agree with the kernels'. Hardware may clear a whole
// image in yet another way.
PROBE({.id = "images.format-fills",
       .summary = "A fill stores the right channels in every listed format",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "The colour is four floats or integers, and is converted to the image's channel type and order.",
       .uses = {"clEnqueueFillImage", "cl_ext_image_unorm_int_2_101010"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.region-transfer"},
       .workaround = "Pack the pixel on the host, and store it with clEnqueueWriteImage."},
      image_format_cases()) {
  TRIGGER {
    expect_stored_in_each_format(gpu, cases, [&](const AnyImage& image, const Layout& layout, const auto& bytes) {
      const auto colours = colours_of(layout, bytes);
      const size_t speckled = 4 * 5;  // A pixel whose channels all differ.
      std::vector<double> cleared(colours.size());
      for (size_t i = 0; i < cleared.size(); ++i) cleared[i] = colours[speckled + i % 4];
      fill_region(gpu, image, words_of(layout.number, cleared).data(), {}, image.size);
      for_input("a fill of the whole image", [&] { expect_stored(gpu, image, layout, cleared); });
      fill_each_pixel(gpu, image, words_of(layout.number, colours));
    });
  }
  WORKAROUND {
    expect_stored_in_each_format(gpu, cases, [&](const AnyImage& image, const Layout& layout, const auto& bytes) {
      for (size_t i = 0; i < pixels_in(image.size); ++i) {
        gpu.queue.enqueueWriteImage(image, CL_TRUE, place_in(image, i), {1, 1, 1}, 0, 0, &bytes[i * layout.bytes]);
      }
    });
  }
}

// A highlight that wraps round comes out black, and truncation darkens a picture a little with every pass.
PROBE({.id = "images.write-saturation-and-rounding",
       .summary = "Writes to 8-bit and 16-bit channels saturate, and round to the nearest step",
       .spec = c_spec("conversion-rules"),
       .rule = "Values beyond a channel's range saturate, and a normalised one is stored within 0.6 of a step.",
       .uses = {"write_imagef", "write_imagei", "write_imageui"},
       .needs = {with_images, with_full_profile},
       .builds_on = {"images.kernel-write"},
       .workaround = "Clamp and round each colour before it is written."},
      narrow_rgba_formats()) {
  PixelKernels writers{kernel_file("images/write_pixels.cl")};
  const auto writes = [&](const Layout& layout, const std::vector<double>& colours) {
    skip_unless_listed(gpu, CL_MEM_WRITE_ONLY, layout);
    const AnyImage image = make_image(gpu, small_2d, layout.format, CL_MEM_WRITE_ONLY);
    over_pixels(gpu, writers.suiting(gpu, layout), image, words_of(layout.number, colours));
    expect_stored(gpu, image, layout, awkward_colours(layout).stored);
  };
  TRIGGER {
    cases.each([&](const Layout& layout) { writes(layout, awkward_colours(layout).given); });
  }
  WORKAROUND {
    cases.each([&](const Layout& layout) { writes(layout, awkward_colours(layout).stored); });
  }
}

// PoCL cuts a fill's colour off at the step below, so a cleared image differs from one that a kernel painted.
PROBE({.id = "images.fill-saturation-and-rounding",
       .kind = Kind::portability,
       .summary = "Fills of 8-bit and 16-bit channels saturate and round as a kernel's writes do",
       .spec = api_spec("clEnqueueFillImage"),
       .rule = "The colour is converted to the image's format. The rules for rounding are stated for kernels' writes.",
       .uses = {"clEnqueueFillImage"},
       .reports = {"https://github.com/pocl/pocl/pull/2206"},
       .needs = {with_images, with_opencl(1, 2), with_full_profile},
       .builds_on = {"images.region-transfer"},
       .workaround = "Clamp the colour, and round it to a step, on the host."},
      narrow_rgba_formats()) {
  const auto fills = [&](const Layout& layout, const std::vector<double>& colours) {
    skip_unless_listed(gpu, CL_MEM_WRITE_ONLY, layout);
    const AnyImage image = make_image(gpu, small_2d, layout.format, CL_MEM_WRITE_ONLY);
    fill_each_pixel(gpu, image, words_of(layout.number, colours));
    expect_stored(gpu, image, layout, awkward_colours(layout).stored);
  };
  TRIGGER {
    cases.each([&](const Layout& layout) { fills(layout, awkward_colours(layout).given); });
  }
  WORKAROUND {
    cases.each([&](const Layout& layout) { fills(layout, awkward_colours(layout).stored); });
  }
}

// A blur that leans on the border gets a fringe if the border's alpha is wrong. PoCL's is transparent for every format.
PROBE({.id = "images.border-colour",
       .summary = "CLK_ADDRESS_CLAMP gives black outside every format: transparent if it has alpha, else opaque",
       .spec = c_spec("determining-the-border-color-or-value"),
       .rule = "The border's alpha is 1 for R, RG, RGB and luminance images, and 0 for those with alpha or intensity.",
       .uses = {"CLK_ADDRESS_CLAMP", "CL_ADDRESS_CLAMP"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"},
       .workaround = "Test the coordinates in the kernel, and supply the border's colour there."},
      colour_formats()) {
  const auto reads_outside = [&](const std::string& preamble) {
    PixelKernels readers{preamble + kernel_file("images/read_pixels.cl")};
    cases.each([&](const Layout& layout) {
      skip_unless_listed(gpu, CL_MEM_READ_ONLY, layout);
      const cl::Kernel& reader = readers.suiting(gpu, layout);
      const std::vector<cl_uchar> not_black(layout.bytes, 60);
      AnyImage image = image_holding(gpu, {small_2d.type, {1, 1, 1}}, layout.format, not_black);
      image.size[0] = 2;  // The kernel's second read is then outside.
      const auto border = border_colour(layout);
      auto colours = border;  // OWN_BORDER takes it from the first place.
      colours.insert(colours.end(), {9, 9, 9, 9});
      const auto words = over_pixels(gpu, reader, image, words_of(layout.number, colours));
      for (size_t c = 0; c < 4; ++c) {
        const std::string what = text("the border's ", "RGBA"[c]);
        const ComponentCheck check(what, layout.number, words[4 + c], border[c]);
        expect_equal(what, component_of(layout.number, words[4 + c]), border[c]);
      }
    });
  };
  TRIGGER { reads_outside(""); }
  WORKAROUND { reads_outside("#define OWN_BORDER\n"); }
}

}  // namespace clq
