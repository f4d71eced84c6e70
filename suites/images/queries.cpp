// What images and samplers say about themselves, on the host and in a kernel.
#include "extensions.hpp"
#include "format_layout.hpp"
#include "host_pixels.hpp"
#include "probe.hpp"
#include "samplers.hpp"

namespace clq {
namespace {

size_t size_answer(const AnyImage& image, cl_image_info query) {
  size_t answer = 12345;  // Not 0, so that an answer that is never stored shows.
  image.getImageInfo(query, &answer);
  return answer;
}

Cases<cl_uint> host_queries() {
  return {{"CL_MEM_TYPE", CL_MEM_TYPE},
          {"CL_IMAGE_FORMAT", CL_IMAGE_FORMAT},
          {"CL_IMAGE_WIDTH", CL_IMAGE_WIDTH},
          {"CL_IMAGE_HEIGHT", CL_IMAGE_HEIGHT},
          {"CL_IMAGE_DEPTH", CL_IMAGE_DEPTH},
          {"CL_IMAGE_ARRAY_SIZE", CL_IMAGE_ARRAY_SIZE},
          {"CL_IMAGE_NUM_MIP_LEVELS", CL_IMAGE_NUM_MIP_LEVELS},
          {"CL_IMAGE_NUM_SAMPLES", CL_IMAGE_NUM_SAMPLES}};
}

// Nothing if the query is not for a size.
std::optional<size_t> size_made_with(const ImageShape& shape, cl_uint query) {
  const cl_image_desc made = description_of(shape);
  if (query == CL_IMAGE_WIDTH) return made.image_width;
  if (query == CL_IMAGE_HEIGHT) return made.image_height;
  if (query == CL_IMAGE_DEPTH) return made.image_depth;
  if (query == CL_IMAGE_ARRAY_SIZE) return made.image_array_size;
  return std::nullopt;
}

void expect_described(const Gpu& gpu, const ImageShape& shape, cl_uint query) {
  skip_without_image_type(gpu, shape.type);
  if (query >= CL_IMAGE_ARRAY_SIZE) with_opencl(1, 2)(gpu);
  const AnyImage image = numbered_image(gpu, shape);
  if (const auto size = size_made_with(shape, query)) {
    expect_answer("the size", size_answer(image, query), *size);
  } else if (query == CL_MEM_TYPE) {
    expect_answer("the type", image.getInfo<CL_MEM_TYPE>(), shape.type);
  } else if (query == CL_IMAGE_FORMAT) {
    const cl_image_format format = image.getImageInfo<CL_IMAGE_FORMAT>();
    expect_answer("the channel order", format.image_channel_order, CL_RGBA);
    expect_answer("the channel type", format.image_channel_data_type, CL_FLOAT);
  } else if (query == CL_IMAGE_NUM_MIP_LEVELS) {
    expect_answer("the number of levels", image.getImageInfo<CL_IMAGE_NUM_MIP_LEVELS>(), 0);
  } else {
    expect_answer("the number of samples", image.getImageInfo<CL_IMAGE_NUM_SAMPLES>(), 0);
  }
}

Cases<cl_image_info> pitch_queries() {
  return {{"CL_IMAGE_ROW_PITCH", CL_IMAGE_ROW_PITCH}, {"CL_IMAGE_SLICE_PITCH", CL_IMAGE_SLICE_PITCH}};
}

void expect_row_pitch(const AnyImage& image, size_t row) {
  const size_t least = image.size[0] * pixel_bytes;
  expect_at_least(row, least, "a row pitch");
}

void expect_slice_pitch(const AnyImage& image, size_t row, size_t slice) {
  if (!has_slices(image.type)) return expect_answer("the slice pitch", slice, 0);
  const size_t least_row = std::max(row, image.size[0] * pixel_bytes);
  const size_t least = slice_pitch_of({nullptr, least_row, least_row * image.size[1]}, image.type);
  expect_truthful(slice >= least, text("a slice pitch of at least ", least), text(slice));
}

struct KernelQuery {
  ImageShape shape;
  size_t slot;  // Among the answers of describe_image.cl.
  std::string expression;
  size_t expected;
};

constexpr size_t kernel_query_slots = 7;

// The functions that each type of image has.
Cases<KernelQuery> kernel_queries(const std::vector<ImageShape>& shapes) {
  Cases<KernelQuery> cases;
  for (const ImageShape& shape : shapes) {
    const cl_image_desc made = description_of(shape);
    const auto add = [&](size_t slot, const std::string& function, const std::string& use, size_t expected) {
      if (expected == 0) return;
      cases.push_back(
          {image_type_name(shape.type) + ";" + function, {shape, slot, function + "(image)" + use, expected}});
    };
    add(0, "get_image_channel_order", " == CLK_RGBA", 1);
    add(1, "get_image_channel_data_type", " == CLK_FLOAT", 1);
    add(2, "get_image_width", "", made.image_width);
    add(3, "get_image_height", "", made.image_height);
    add(4, "get_image_dim", ".y", made.image_height);
    add(5, "get_image_depth", "", made.image_depth);
    add(6, "get_image_array_size", "", made.image_array_size);
  }
  return cases;
}

std::vector<cl_int> answers_in_kernel(const Gpu& gpu, const ImageShape& shape) {
  const cl_image_desc made = description_of(shape);
  std::string options = image_type_options(shape.type);
  if (made.image_height > 0) options += " -DHEIGHT";
  if (made.image_depth > 0) options += " -DDEPTH";
  if (made.image_array_size > 0) options += " -DLAYERS";
  const auto kernel = gpu.kernel(kernel_file("images/describe_image.cl"), options);
  return gpu.run(kernel, std::vector<cl_int>(kernel_query_slots), 1, 1, numbered_image(gpu, shape));
}

void expect_answers_in_kernel(const Gpu& gpu, const CaseTable<KernelQuery>& cases) {
  std::map<cl_mem_object_type, std::vector<cl_int>> answers;
  cases.each([&](const KernelQuery& query) {
    const cl_mem_object_type type = query.shape.type;
    skip_without_image_type(gpu, type);
    if (!answers.contains(type)) answers.emplace(type, answers_in_kernel(gpu, query.shape));
    expect_answer(query.expression, answers.at(type)[query.slot], cl_int(query.expected));
  });
}

// Every linear sampler, and one nearest.
Cases<SamplerModes> queried_samplers() {
  Cases<SamplerModes> cases = sampler_cases({CL_FILTER_LINEAR});
  cases.push_back(sampler_case({}));
  return cases;
}

void expect_modes(const cl::Sampler& sampler, const SamplerModes& modes) {
  expect_answer("CL_SAMPLER_NORMALIZED_COORDS", sampler.getInfo<CL_SAMPLER_NORMALIZED_COORDS>(), modes.normalized);
  expect_answer("CL_SAMPLER_ADDRESSING_MODE", sampler.getInfo<CL_SAMPLER_ADDRESSING_MODE>(), modes.addressing);
  expect_answer("CL_SAMPLER_FILTER_MODE", sampler.getInfo<CL_SAMPLER_FILTER_MODE>(), modes.filter);
}

}  // namespace

// Libraries that are handed an image work out its shape from which of these answers are 0.
PROBE({.id = "images.host-queries",
       .summary = "Each type of image reports its type, format and sizes, with 0 for the sizes that it lacks",
       .spec = api_spec("image-info-table"),
       .rule = "The answers are those of the image's creation. A height, depth or array size that the type lacks is 0.",
       .uses = {"clGetImageInfo", "clGetMemObjectInfo"},
       .needs = {with_images},
       .workaround = "Tell the kind of image from CL_MEM_TYPE, and ask only for the sizes that it has."},
      combined(image_type_cases(shapes_of_every_type()), host_queries())) {
  TRIGGER {
    cases.each([&](const ImageShape& shape, cl_uint query) { expect_described(gpu, shape, query); });
    cases.check<"image1d_buffer_t;CL_IMAGE_BUFFER">([&] {
      skip_without_image_type(gpu, small_1d_buffer.type);
      const AnyImage image = numbered_image(gpu, small_1d_buffer);
      cl_mem parent = nullptr;
      image.getImageInfo(CL_IMAGE_BUFFER, &parent);
      expect_truthful(parent == image.parent(), "the buffer that the image was made on", "another object");
    });
  }
  WORKAROUND {
    cases.each([&](const ImageShape& shape, cl_uint query) {
      const bool lacks_size = size_made_with(shape, query) == size_t{0};
      expect_described(gpu, shape, lacks_size ? CL_MEM_TYPE : query);
    });
  }
}

// Rusticl 22.3 gives a 2D image a slice pitch. Handed on to clEnqueueReadImage, that is an error.
PROBE({.id = "images.pitch-queries",
       .summary = "An image's pitches have room for its pixels, and the slice pitch of a 1D or 2D image is 0",
       .spec = api_spec("CL_IMAGE_SLICE_PITCH"),
       .rule = "The pitches are the bytes of a row, and of a slice or layer. An image with neither reports 0.",
       .uses = {"clGetImageInfo", "CL_IMAGE_ROW_PITCH", "CL_IMAGE_SLICE_PITCH"},
       .needs = {with_images},
       .workaround = "Work the pitches out from the image's type, sizes and element size."},
      combined(image_type_cases(shapes_of_every_type()), pitch_queries())) {
  TRIGGER {
    cases.each([&](const ImageShape& shape, cl_image_info query) {
      skip_without_image_type(gpu, shape.type);
      for (const AnyImage& image :
           {blank_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY), numbered_image(gpu, shape)}) {
        const size_t row = size_answer(image, CL_IMAGE_ROW_PITCH);
        if (query == CL_IMAGE_ROW_PITCH) {
          expect_row_pitch(image, row);
        } else {
          expect_slice_pitch(image, row, size_answer(image, CL_IMAGE_SLICE_PITCH));
        }
      }
    });
  }
  WORKAROUND {
    cases.each([&](const ImageShape& shape, cl_image_info) {
      skip_without_image_type(gpu, shape.type);
      const AnyImage image = blank_image(gpu, shape, rgba_floats, CL_MEM_READ_ONLY);
      const size_t row = size_answer(image, CL_IMAGE_WIDTH) * size_answer(image, CL_IMAGE_ELEMENT_SIZE);
      const PixelGrid grid{nullptr, row, row * size_answer(image, CL_IMAGE_HEIGHT)};
      expect_row_pitch(image, row);
      expect_slice_pitch(image, row, slice_pitch_of(grid, image.getInfo<CL_MEM_TYPE>()));
    });
  }
}

// GPUs get these answers from hidden arguments, which the runtime has to fill in for each type.
PROBE({.id = "images.kernel-queries",
       .summary = "A kernel gets the format and the sizes of each type of image",
       .spec = c_spec("built-in-image-query-functions"),
       .rule =
           "The get_image functions return the sizes, channel order and channel type that the image was created with.",
       .uses = {"get_image_width", "get_image_height", "get_image_depth", "get_image_dim", "get_image_array_size",
                "get_image_channel_order", "get_image_channel_data_type"},
       .needs = {with_images},
       .builds_on = {"images.sampled-read"}},
      kernel_queries({small_shapes.begin(), small_shapes.end()})) {
  TRIGGER { expect_answers_in_kernel(gpu, cases); }
}

// PoCL up to 5.0 declares these overloads without defining them, and aborts at the launch.
PROBE({.id = "images.buffer-image-kernel-queries",
       .summary = "A kernel gets the format and the width of a 1D image buffer",
       .spec = c_spec("built-in-image-query-functions"),
       .rule = "The functions for the width, the channel order and the channel type take an image1d_buffer_t too.",
       .uses = {"image1d_buffer_t", "get_image_width", "get_image_channel_order", "get_image_channel_data_type"},
       .needs = {with_images, with_opencl(1, 2)},
       .builds_on = {"images.image-on-buffer"},
       .symptom = Symptom::crash},
      kernel_queries({small_1d_buffer})) {
  TRIGGER { expect_answers_in_kernel(gpu, cases); }
}

// The compiler's headers and the runtime's table of formats each have to learn of the type.
PROBE(
    {.id = "images.2-101010-type-in-kernel",
     .summary = "A kernel tells a 2-10-10-10 image by CLK_UNORM_INT_2_101010_EXT, where the device claims the feature",
     .spec = c_spec("built-in-image-query-functions"),
     .rule = "With the feature, the compiler has that constant, and get_image_channel_data_type returns it.",
     .uses = {"cl_ext_image_unorm_int_2_101010", "__opencl_c_ext_image_unorm_int_2_101010",
              "get_image_channel_data_type"},
     .needs = {with_images, with_opencl(3, 0), with_feature("__opencl_c_ext_image_unorm_int_2_101010")},
     .builds_on = {"images.sampled-read"}},
    Cases<cl_image_format>{{"type=UNORM_INT_2_101010_EXT", abgr_2_101010}, {"type=FLOAT", rgba_floats}}) {
  TRIGGER {
    const auto kernel = gpu.kernel(R"(kernel void k(global int* is_of_type, __read_only image2d_t image) {
          *is_of_type = get_image_channel_data_type(image) == CLK_UNORM_INT_2_101010_EXT;
        })",
                                   modern_c_option(gpu));
    cases.each([&](const cl_image_format& format) {
      skip_unless(lists_format(gpu, CL_MEM_READ_ONLY, small_2d.type, format), "the device does not list the format");
      const auto answer = gpu.run<cl_int>(kernel, {-1}, 1, 1, make_image(gpu, small_2d, format, CL_MEM_READ_ONLY));
      expect_answer("the comparison with the constant", answer[0], is_same_format(format, abgr_2_101010));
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
     .uses = {"clGetSamplerInfo", "clCreateSampler", "clCreateSamplerWithProperties"},
     .needs = {with_images}},
    queried_samplers()) {
  TRIGGER {
    cases.each([&](const SamplerModes& modes) {
      skip_without_sampler_modes(gpu, modes);
      expect_modes(make_sampler(gpu, modes), modes);
    });
    const SamplerModes defaults{CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
    cases.check<"properties=null">([&] { expect_modes(sampler_from_properties(gpu, {}), defaults); });
    cases.check<"properties=empty">([&] { expect_modes(sampler_from_properties(gpu, {0}), defaults); });
    cases.check<"properties=filter">([&] {
      const auto sampler = sampler_from_properties(gpu, {CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR, 0});
      expect_modes(sampler, {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_LINEAR});
    });
    cases.check<"properties=address+normalized">([&] {
      const auto sampler = sampler_from_properties(
          gpu, {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_NONE, CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE, 0});
      expect_modes(sampler, {CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST});
    });
  }
}

}  // namespace clq
