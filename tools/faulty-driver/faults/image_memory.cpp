// Faults in creating images, and in the commands that move their pixels.
#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "fault.hpp"

namespace faulty {
namespace {

size_t image_size(cl_mem image, cl_image_info query) { return ask<size_t>(real().clGetImageInfo, image, query); }

size_t packed_bytes(cl_mem image, const size_t* region) {
  return region[0] * region[1] * region[2] * image_size(image, CL_IMAGE_ELEMENT_SIZE);
}

// clCreateImage gives `code` whenever `when(format, description)` holds.
template <class Condition>
void refuse_images(cl_int code, Condition when) {
  refuse<&Api::clCreateImage>(code, [=](auto, auto, const cl_image_format* format, const cl_image_desc* description,
                                        auto...) { return format && description && when(*format, *description); });
}

}  // namespace

FAULT("flat-images-have-depth-one") {
  edit_answer<&Api::clGetImageInfo, size_t>(CL_IMAGE_DEPTH, [](size_t depth) { return std::max<size_t>(depth, 1); });
}

FAULT("half-formats-are-not-listed") {
  wrap<&Api::clGetSupportedImageFormats>(
      [](auto& next, auto context, auto flags, auto type, cl_uint room, cl_image_format* formats, cl_uint* count) {
        const cl_int code = next(context, flags, type, room, formats, count);
        for (cl_uint i = 0; formats && i < room; ++i) {
          if (formats[i].image_channel_data_type == CL_HALF_FLOAT) formats[i].image_channel_data_type = CL_FLOAT;
        }
        return code;
      });
}

FAULT("listed-signed-formats-are-refused") {
  refuse_images(CL_IMAGE_FORMAT_NOT_SUPPORTED,
                [](auto format, auto) { return format.image_channel_data_type == CL_SIGNED_INT16; });
}

FAULT("height-of-1d-image-is-checked") {
  refuse_images(CL_INVALID_IMAGE_SIZE, [](auto, auto description) {
    return description.image_type == CL_MEM_OBJECT_IMAGE1D && description.image_height > 1;
  });
}

FAULT("array-size-limit-is-overstated") {
  edit_answer<&Api::clGetDeviceInfo, size_t>(CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, [](size_t layers) { return layers + 1; });
}

FAULT("image-on-buffer-gets-own-memory") {
  edit_arguments<&Api::clCreateImage>(
      [](cl_context context, auto&, auto&, const cl_image_desc*& description, auto&...) {
        thread_local cl_image_desc edited;
        if (!description || !description->buffer) return;
        edited = *description;
        const auto size = ask<size_t>(real().clGetMemObjectInfo, edited.buffer, CL_MEM_SIZE);
        edited.buffer = real().clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr);
        description = &edited;
      });
}

// clvk, until January 2021.
FAULT("image-write-applies-origin-to-host") {
  edit_arguments<&Api::clEnqueueWriteImage>(
      [](auto&, cl_mem image, auto&, const size_t* origin, auto&, auto&, auto&, const void*& host, auto&...) {
        if (origin && host)
          host = static_cast<const char*>(host) + origin[0] * image_size(image, CL_IMAGE_ELEMENT_SIZE);
      });
}

FAULT("image-write-ignores-pitches") {
  edit_arguments<&Api::clEnqueueWriteImage>(
      [](auto&, auto&, auto&, auto&, auto&, size_t& row, size_t& slice, auto&...) { row = slice = 0; });
}

// As with an offset kept in too few bits: so few that any machine's largest image passes them.
FAULT("image-write-offset-wraps-at-64-mib") {
  edit_arguments<&Api::clEnqueueWriteImage>([](auto&, cl_mem image, auto&, const size_t*& origin, auto&...) {
    thread_local std::array<size_t, 3> wrapped;
    if (!origin) return;
    wrapped = {origin[0], origin[1] % ((size_t{1} << 26) / image_size(image, CL_IMAGE_ROW_PITCH)), origin[2]};
    origin = wrapped.data();
  });
}

// ROCm in July 2026: the host sees the pixels of a blocking read only later.
FAULT("image-read-lands-at-finish") {
  static std::map<void*, Bytes> late;
  edit_arguments<&Api::clEnqueueReadImage>([](auto&, cl_mem image, cl_bool blocking, auto&, const size_t* region,
                                              size_t row, size_t slice, void*& host, auto&...) {
    if (blocking && region && host && row + slice == 0)
      host = (late[host] = Bytes(packed_bytes(image, region), 0)).data();
  });
  before<&Api::clFinish>([](auto) {
    for (const auto& [host, pixels] : std::exchange(late, {})) std::memcpy(host, pixels.data(), pixels.size());
  });
}

// Adreno 3xx to 5xx.
FAULT("one-layer-array-reads-back-zero") {
  wrap<&Api::clEnqueueReadImage>([](auto& next, auto queue, cl_mem image, cl_bool blocking, auto origin,
                                    const size_t* region, size_t row, size_t slice, void* host, auto... events) {
    const cl_int code = next(queue, image, blocking, origin, region, row, slice, host, events...);
    if (code == CL_SUCCESS && blocking && image_size(image, CL_IMAGE_ARRAY_SIZE) == 1)
      std::memset(host, 0, packed_bytes(image, region));
    return code;
  });
}

// PoCL in 2015.
FAULT("image-copy-wants-buffers") { refuse<&Api::clEnqueueCopyImage>(CL_INVALID_MEM_OBJECT); }

FAULT("image-fill-ignores-origin") {
  static constexpr std::array<size_t, 3> corner{};
  edit_arguments<&Api::clEnqueueFillImage>(
      [](auto&, auto&, auto&, const size_t*& origin, auto&...) { origin = corner.data(); });
}

// A fill of a whole image takes a faster path, which knows only RGBA.
FAULT("image-clear-ignores-channel-order") {
  edit_arguments<&Api::clEnqueueFillImage>(
      [](auto&, cl_mem image, const void*& colour, auto&, const size_t* region, auto&...) {
        thread_local std::array<cl_uint, 4> swapped;
        const auto format = ask<cl_image_format>(real().clGetImageInfo, image, CL_IMAGE_FORMAT);
        if (!colour || format.image_channel_order != CL_BGRA || region[0] < image_size(image, CL_IMAGE_WIDTH)) return;
        std::memcpy(swapped.data(), colour, sizeof swapped);
        std::swap(swapped[0], swapped[2]);
        colour = swapped.data();
      });
}

FAULT("image-fill-starts-on-a-word") {
  edit_arguments<&Api::clEnqueueFillImage>([](auto&, cl_mem image, auto&, const size_t*& origin, auto&...) {
    thread_local std::array<size_t, 3> aligned;
    const size_t pixel = image_size(image, CL_IMAGE_ELEMENT_SIZE);
    aligned = {origin[0] * pixel / 4 * 4 / pixel, origin[1], origin[2]};
    origin = aligned.data();
  });
}

// Intel's GPU runtime in January 2020.
FAULT("image-unmap-waits-for-its-events") {
  before<&Api::clEnqueueUnmapMemObject>([](auto, cl_mem memory, auto, cl_uint count, const cl_event* events, auto) {
    const auto type = ask<cl_mem_object_type>(real().clGetMemObjectInfo, memory, CL_MEM_TYPE);
    if (count > 0 && type != CL_MEM_OBJECT_BUFFER) real().clWaitForEvents(count, events);
  });
}

// A write of whole rows takes a faster path, which forgets the origin.
FAULT("whole-rows-written-at-the-top") {
  wrap<&Api::clEnqueueWriteImage>([](auto& next, auto queue, cl_mem image, auto blocking, const size_t* origin,
                                     const size_t* region, auto... rest) {
    const std::array<size_t, 3> top{};
    const bool is_whole = region[0] == ask<size_t>(real().clGetImageInfo, image, CL_IMAGE_WIDTH);
    return next(queue, image, blocking, is_whole ? top.data() : origin, region, rest...);
  });
}

FAULT("image-write-pitch-in-whole-pixels") {
  edit_arguments<&Api::clEnqueueWriteImage>([](auto&, cl_mem image, auto&, auto&, auto&, size_t& row, auto&...) {
    row -= row % image_size(image, CL_IMAGE_ELEMENT_SIZE);
  });
}

// A read of part of a row is rounded up to the image's width at its very end.
FAULT("image-read-runs-on") {
  wrap<&Api::clEnqueueReadImage>([](auto& next, auto queue, cl_mem image, cl_bool blocking, auto origin,
                                    const size_t* region, size_t row, size_t slice, void* host, auto... events) {
    const cl_int code = next(queue, image, blocking, origin, region, row, slice, host, events...);
    if (code != CL_SUCCESS || row + slice > 0) return code;
    const size_t spare = (image_size(image, CL_IMAGE_WIDTH) - region[0]) * image_size(image, CL_IMAGE_ELEMENT_SIZE);
    std::memset(static_cast<char*>(host) + packed_bytes(image, region), 0, spare);
    return code;
  });
}

// The answer is the format in which the driver stores the image.
FAULT("bgra-images-report-rgba") {
  edit_answer<&Api::clGetImageInfo, cl_image_format>(CL_IMAGE_FORMAT, [](cl_image_format format) {
    if (format.image_channel_order == CL_BGRA) format.image_channel_order = CL_RGBA;
    return format;
  });
}

}  // namespace faulty
