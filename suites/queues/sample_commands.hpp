// One command of each kind, for the questions that are asked of them all.
#pragma once

#include "../images/image_types.hpp"
#include "commands.hpp"

namespace clq {

inline Cases<cl_command_type> working_commands() {
  return {{"kernel", CL_COMMAND_NDRANGE_KERNEL},
          {"read", CL_COMMAND_READ_BUFFER},
          {"write", CL_COMMAND_WRITE_BUFFER},
          {"copy", CL_COMMAND_COPY_BUFFER},
          {"map", CL_COMMAND_MAP_BUFFER},
          {"unmap", CL_COMMAND_UNMAP_MEM_OBJECT},
          {"read-rect", CL_COMMAND_READ_BUFFER_RECT},
          {"write-rect", CL_COMMAND_WRITE_BUFFER_RECT},
          {"copy-rect", CL_COMMAND_COPY_BUFFER_RECT},
          {"fill", CL_COMMAND_FILL_BUFFER}};
}

inline Cases<cl_command_type> all_commands() {
  Cases<cl_command_type> commands = working_commands();
  commands.push_back({"marker", CL_COMMAND_MARKER});
  commands.push_back({"barrier", CL_COMMAND_BARRIER});
  return commands;
}

// With migration, and the commands on images.
inline Cases<cl_command_type> all_commands_on_any_memory() {
  Cases<cl_command_type> commands = all_commands();
  commands.insert(commands.end(), {{"migrate", CL_COMMAND_MIGRATE_MEM_OBJECTS},
                                   {"read-image", CL_COMMAND_READ_IMAGE},
                                   {"write-image", CL_COMMAND_WRITE_IMAGE},
                                   {"copy-image", CL_COMMAND_COPY_IMAGE},
                                   {"image-to-buffer", CL_COMMAND_COPY_IMAGE_TO_BUFFER},
                                   {"buffer-to-image", CL_COMMAND_COPY_BUFFER_TO_IMAGE},
                                   {"map-image", CL_COMMAND_MAP_IMAGE},
                                   {"fill-image", CL_COMMAND_FILL_IMAGE}});
  return commands;
}

// What the commands work on. The kernel has its arguments, and has run once.
struct Operands {
  cl::Buffer first;
  cl::Buffer second;
  cl::Kernel kernel;

  explicit Operands(const Gpu& gpu)
      : first(gpu.buffer(step_input())), second(gpu.buffer(step_input())), kernel(step_kernel(gpu)) {
    gpu.launch(kernel, step_items, cl::NullRange, first, 1U);
    gpu.queue.finish();
  }
};

// A command for `gpu.queue`. It leaves that idle and nothing mapped, however its case ends.
struct SampleCommand {
  const Gpu& gpu;
  const Operands& operands;
  cl_command_type type;
  std::vector<void*> maps;
  std::vector<AnyImage> images;  // If there are any, the maps are of the first.
  static inline std::array<cl_uint, step_items> host;

  SampleCommand(const Gpu& on, const Operands& with, cl_command_type kind) : gpu(on), operands(with), type(kind) {}
  SampleCommand(const SampleCommand&) = delete;
  ~SampleCommand() {
    for (void* mapped : maps) {
      clFinish(gpu.queue());
      clEnqueueUnmapMemObject(gpu.queue(), images.empty() ? operands.first() : images[0](), mapped, 0, nullptr,
                              nullptr);
    }
    clFinish(gpu.queue());
  }

  // Gives the call's code, or skips the case if the device's version lacks the call.
  cl_int enqueue(cl_uint count, const cl_event* list, cl_event* event) {
    cl_command_queue queue = gpu.queue();
    cl_mem first = operands.first(), second = operands.second();
    const size_t size = 8, row = 8, slice = 16;
    const Triple at{}, box{4, 2, 1};
    cl_int code = CL_SUCCESS;
    switch (type) {
      case CL_COMMAND_NDRANGE_KERNEL:
        return clEnqueueNDRangeKernel(queue, operands.kernel(), 1, nullptr, &step_items, nullptr, count, list, event);
      case CL_COMMAND_READ_BUFFER:
        return clEnqueueReadBuffer(queue, first, CL_FALSE, 0, size, &host, count, list, event);
      case CL_COMMAND_WRITE_BUFFER:
        return clEnqueueWriteBuffer(queue, first, CL_FALSE, 0, size, &host, count, list, event);
      case CL_COMMAND_COPY_BUFFER:
        return clEnqueueCopyBuffer(queue, first, second, 0, 0, size, count, list, event);
      case CL_COMMAND_MAP_BUFFER: {
        void* mapped = clEnqueueMapBuffer(queue, first, CL_FALSE, CL_MAP_READ, 0, size, count, list, event, &code);
        if (mapped) maps.push_back(mapped);
        return code;
      }
      case CL_COMMAND_UNMAP_MEM_OBJECT:
        maps.push_back(gpu.queue.enqueueMapBuffer(operands.first, CL_TRUE, CL_MAP_READ, 0, size));
        code = clEnqueueUnmapMemObject(queue, first, maps.back(), count, list, event);
        if (code == CL_SUCCESS) maps.pop_back();
        return code;
      case CL_COMMAND_READ_BUFFER_RECT:
        with_opencl(1, 1)(gpu);
        return clEnqueueReadBufferRect(queue, first, CL_FALSE, at.data(), at.data(), box.data(), row, slice, row, slice,
                                       &host, count, list, event);
      case CL_COMMAND_WRITE_BUFFER_RECT:
        with_opencl(1, 1)(gpu);
        return clEnqueueWriteBufferRect(queue, first, CL_FALSE, at.data(), at.data(), box.data(), row, slice, row,
                                        slice, &host, count, list, event);
      case CL_COMMAND_COPY_BUFFER_RECT:
        with_opencl(1, 1)(gpu);
        return clEnqueueCopyBufferRect(queue, first, second, at.data(), at.data(), box.data(), row, slice, row, slice,
                                       count, list, event);
      case CL_COMMAND_FILL_BUFFER:
        with_opencl(1, 2)(gpu);
        return clEnqueueFillBuffer(queue, first, &host, sizeof host[0], 0, size, count, list, event);
      case CL_COMMAND_MARKER:
        with_opencl(1, 2)(gpu);
        return clEnqueueMarkerWithWaitList(queue, count, list, event);
      case CL_COMMAND_BARRIER:
        with_opencl(1, 2)(gpu);
        return clEnqueueBarrierWithWaitList(queue, count, list, event);
      // Nothing says that the list of objects may go once the call has returned.
      case CL_COMMAND_MIGRATE_MEM_OBJECTS:
        with_opencl(1, 2)(gpu);
        return clEnqueueMigrateMemObjects(queue, 1, &operands.first(), 0, count, list, event);
      default:
        return enqueue_on_image(count, list, event);
    }
  }

  cl_int enqueue_on_image(cl_uint count, const cl_event* list, cl_event* event) {
    with_images(gpu);
    skip_without_image_type(gpu, small_2d.type);
    while (images.size() < 2) images.push_back(numbered_image(gpu, small_2d));
    cl_command_queue queue = gpu.queue();
    cl_mem image = images[0](), other = images[1](), buffer = operands.first();
    const Triple corner{}, two_by_two{2, 2, 1};
    const size_t *at = corner.data(), *box = two_by_two.data();
    switch (type) {
      case CL_COMMAND_READ_IMAGE:
        return clEnqueueReadImage(queue, image, CL_FALSE, at, box, 0, 0, &host, count, list, event);
      case CL_COMMAND_WRITE_IMAGE:
        return clEnqueueWriteImage(queue, image, CL_FALSE, at, box, 0, 0, &host, count, list, event);
      case CL_COMMAND_COPY_IMAGE:
        return clEnqueueCopyImage(queue, image, other, at, at, box, count, list, event);
      case CL_COMMAND_COPY_IMAGE_TO_BUFFER:
        return clEnqueueCopyImageToBuffer(queue, image, buffer, at, box, 0, count, list, event);
      case CL_COMMAND_COPY_BUFFER_TO_IMAGE:
        return clEnqueueCopyBufferToImage(queue, buffer, image, 0, at, box, count, list, event);
      case CL_COMMAND_MAP_IMAGE: {
        size_t row = 0;
        cl_int code = CL_SUCCESS;
        void* mapped =
            clEnqueueMapImage(queue, image, CL_FALSE, CL_MAP_READ, at, box, &row, nullptr, count, list, event, &code);
        if (mapped) maps.push_back(mapped);
        return code;
      }
      default:
        with_opencl(1, 2)(gpu);
        return clEnqueueFillImage(queue, image, &host, at, box, count, list, event);
    }
  }
};

}  // namespace clq
