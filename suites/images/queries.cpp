// What images and samplers say about themselves, on the host and in a kernel.
#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

size_t size_answer(const AnyImage& image, cl_image_info query) {
  size_t answer = 12345;
  image.getImageInfo(query, &answer);
  return answer;
}

void expect_modes(const cl::Sampler& sampler, const SamplerModes& modes) {
  expect_equal("CL_SAMPLER_NORMALIZED_COORDS", sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>(), modes.normalized);
  expect_equal("CL_SAMPLER_ADDRESSING_MODE", sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(), modes.addressing);
  expect_equal("CL_SAMPLER_FILTER_MODE", sampler.getInfo<CL_SAMPLER_FILTER_MODE>(), modes.filter);
}

}  // namespace

// Libraries that are handed an image work out its shape from which of these answers are 0.
PROBE({.id = "images.host-queries",
       .summary = "Each type of image reports its type, format and sizes, with 0 for the sizes that it lacks",
       .spec = api_spec("image-info-table"),
       .rule = "The answers are those of the image's creation. A height, depth or array size that the type lacks is 0.",
       .needs = {with_images},
       .workaround = "Tell the kind of image from CL_MEM_TYPE, and ask only for the sizes that it has."}) {
  const auto asks = [&](bool lacking_sizes_too) {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const AnyImage image = numbered_image(gpu, shape);
      const cl_image_desc made = description_of(shape);
      const auto expect_size = [&](const char* name, cl_image_info query, size_t size) {
        if (size > 0 || lacking_sizes_too) expect_equal(name, size_answer(image, query), size);
      };
      expect_equal("CL_MEM_TYPE", image.getInfo<CL_MEM_TYPE>(), shape.type);
      expect_equal("the channel order", image.getImageInfo<CL_IMAGE_FORMAT>().image_channel_order, CL_RGBA);
      expect_equal("the channel type", image.getImageInfo<CL_IMAGE_FORMAT>().image_channel_data_type, CL_FLOAT);
      expect_size("CL_IMAGE_WIDTH", CL_IMAGE_WIDTH, made.image_width);
      expect_size("CL_IMAGE_HEIGHT", CL_IMAGE_HEIGHT, made.image_height);
      expect_size("CL_IMAGE_DEPTH", CL_IMAGE_DEPTH, made.image_depth);
      if (gpu.version() < Version{1, 2}) return;
      expect_size("CL_IMAGE_ARRAY_SIZE", CL_IMAGE_ARRAY_SIZE, made.image_array_size);
      expect_equal("CL_IMAGE_NUM_MIP_LEVELS", image.getImageInfo<CL_IMAGE_NUM_MIP_LEVELS>(), 0);
      expect_equal("CL_IMAGE_NUM_SAMPLES", image.getImageInfo<CL_IMAGE_NUM_SAMPLES>(), 0);
    });
  };
  TRIGGER { asks(true); }
  WORKAROUND { asks(false); }
}

// Rusticl 22.3 gives a 2D image a slice pitch. Handed on to clEnqueueReadImage, that is an error.
PROBE({.id = "images.pitch-queries",
       .summary = "An image's pitches have room for its pixels, and the slice pitch of a 1D or 2D image is 0",
       .spec = api_spec("CL_IMAGE_SLICE_PITCH"),
       .rule = "The pitches are the bytes of a row, and of a slice or layer. An image with neither reports 0.",
       .needs = {with_images},
       .workaround = "Work the pitches out from the image's type, sizes and element size."}) {
  const auto expect_pitches = [&](const AnyImage& image, size_t row, size_t slice) {
    const size_t least_row = image.size[0] * pixel_bytes;
    expect(row >= least_row, text("a row pitch of at least ", least_row), text(row));
    const size_t least = slice_pitch_of({nullptr, row, row * image.size[1]}, image.type);
    expect(least > 0 ? slice >= least : slice == 0, text("a slice pitch of ", least > 0 ? "at least " : "", least),
           text(slice));
  };
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      for (const AnyImage& image :
           {make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY), numbered_image(gpu, shape)}) {
        expect_pitches(image, size_answer(image, CL_IMAGE_ROW_PITCH), size_answer(image, CL_IMAGE_SLICE_PITCH));
      }
    });
  }
  WORKAROUND {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const AnyImage image = make_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY);
      const size_t row = size_answer(image, CL_IMAGE_WIDTH) * size_answer(image, CL_IMAGE_ELEMENT_SIZE);
      const Grid grid{nullptr, row, row * size_answer(image, CL_IMAGE_HEIGHT)};
      expect_pitches(image, row, slice_pitch_of(grid, image.getInfo<CL_MEM_TYPE>()));
    });
  }
}

// GPUs get these answers from hidden arguments, which the runtime has to fill in for each type.
PROBE({.id = "images.kernel-queries",
       .summary = "A kernel gets the format and the sizes of each type of image",
       .spec = c_spec("built-in-image-query-functions"),
       .rule =
           "The get_image functions return the sizes, channel order and channel type that the image was created with.",
       .needs = {with_images},
       .builds_on = {"images.sampled-read"}}) {
  TRIGGER {
    for_each_image_type(gpu, [&](const ImageShape& shape) {
      const cl_image_desc made = description_of(shape);
      const size_t height = made.image_height, depth = made.image_depth, layers = made.image_array_size;
      const auto options = text(image_type_options(shape.type), height ? " -DHEIGHT" : "", depth ? " -DDEPTH" : "",
                                layers ? " -DLAYERS" : "");
      const auto answers = gpu.run(gpu.kernel(kernel_file("images/describe_image.cl"), options), std::vector<cl_int>(7),
                                   1, 1, numbered_image(gpu, shape));
      const std::array names{"get_image_channel_order == CLK_RGBA",
                             "get_image_channel_data_type == CLK_FLOAT",
                             "get_image_width",
                             "get_image_height",
                             "get_image_dim.y",
                             "get_image_depth",
                             "get_image_array_size"};
      const std::array<size_t, 7> expected{1, 1, made.image_width, height, height, depth, layers};
      for (size_t i = 0; i < names.size(); ++i) expect_equal(names[i], answers[i], cl_int(expected[i]));
    });
  }
}

// The defaults are not the usual choice of kernels: coordinates are normalised, and there is a border. PoCL refuses
// a null list of properties.
PROBE(
    {.id = "images.sampler-queries",
     .summary = "A sampler reports the modes that it was made with, and the defaults for properties that were left out",
     .spec = api_spec("sampler-properties-table"),
     .rule =
         "A sampler keeps its modes. The defaults are normalised coordinates, CL_ADDRESS_CLAMP and nearest filtering.",
     .needs = {with_images}}) {
  TRIGGER {
    Cases cases;
    for (const SamplerModes& modes : valid_modes(gpu, CL_FILTER_LINEAR)) {
      cases.check(sampler_literal(modes), [&] { expect_modes(make_sampler(gpu, modes), modes); });
    }
    cases.check(sampler_literal({}), [&] { expect_modes(make_sampler(gpu), {}); });
    const auto from_list = [&](const char* name, const std::vector<cl_sampler_properties>& list,
                               const SamplerModes& modes) {
      cases.check(name, [&] { expect_modes(sampler_from_properties(gpu, list), modes); });
    };
    from_list("null properties", {}, {CL_TRUE, CL_ADDRESS_CLAMP});
    from_list("empty properties", {0}, {CL_TRUE, CL_ADDRESS_CLAMP});
    from_list("one property", {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0},
              {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR});
    from_list("two properties",
              {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0},
              {CL_FALSE, CL_ADDRESS_NONE});
    cases.expect_all_held();
  }
}

}  // namespace clq
