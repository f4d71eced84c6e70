#include "call_forms.hpp"

#include "captures.hpp"
#include "script.hpp"

namespace clq::capture {
namespace {

using Captures = std::vector<Capture>;
using Forms = std::map<std::string, CallForm>;

Captures joined_captures(Captures first, const Captures& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The arguments between the queue and the wait list.
CallForm command(const Captures& own) {
  return {joined_captures(joined_captures({object}, own), {number, objects("cl_event", "wait_list"), new_event})};
}

CallForm creation(const std::string& type, const std::string& name, const Captures& own) {
  return {joined_captures(own, {error_code}), type, name};
}

CallForm mapping(const Captures& own) { return creation("void*", "mapped", command(own).arguments); }

// The arguments before the name of what is asked.
CallForm query(const Captures& subject) {
  return {joined_captures(subject, {constant, number, room("answer"), results("size_t", "size")})};
}

Forms creation_forms() {
  const Capture memory_flags = flags(FlagSet::memory);
  const Capture devices = objects("cl_device_id", "devices");
  const Capture context_properties = properties("cl_context_properties");
  return {
      {"clCreateBuffer", creation("cl_mem", "buffer", {object, memory_flags, number, data("data")})},
      {"clCreateCommandQueue", creation("cl_command_queue", "queue", {object, object, flags(FlagSet::queue)})},
      {"clCreateCommandQueueWithProperties",
       creation("cl_command_queue", "queue", {object, object, properties("cl_queue_properties")})},
      {"clCreateContext",
       creation("cl_context", "context", {context_properties, number, devices, callback, user_data})},
      {"clCreateImage",
       creation("cl_mem", "image", {object, memory_flags, image_format, image_description, first_pixels})},
      {"clCreateImage2D",
       creation("cl_mem", "image", {object, memory_flags, image_format, number, number, number, first_pixels})},
      {"clCreateImage3D",
       creation("cl_mem", "image",
                {object, memory_flags, image_format, number, number, number, number, number, first_pixels})},
      {"clCreateSampler", creation("cl_sampler", "sampler", {object, boolean, constant, constant})},
      {"clCreateSamplerWithProperties",
       creation("cl_sampler", "sampler", {object, properties("cl_sampler_properties")})},
      {"clCreateSubBuffer", creation("cl_mem", "sub_buffer", {object, memory_flags, constant, buffer_region})},
      {"clCreateUserEvent", creation("cl_event", "user_event", {object})},
  };
}

Forms program_forms() {
  const Capture devices = objects("cl_device_id", "devices");
  return {
      {"clBuildProgram", {{object, number, devices, string, callback, user_data}}},
      {"clCloneKernel", creation("cl_kernel", "clone", {object})},
      {"clCompileProgram",
       {{object, number, devices, string, number, objects("cl_program", "headers"), strings("header_names", 4),
         callback, user_data}}},
      {"clCreateKernel", creation("cl_kernel", "kernel", {object, string})},
      {"clCreateKernelsInProgram", {{object, number, results("cl_kernel", "kernels", 1), results("cl_uint", "count")}}},
      {"clCreateProgramWithBuiltInKernels", creation("cl_program", "program", {object, number, devices, string})},
      {"clCreateProgramWithSource", creation("cl_program", "program", {object, number, sources, source_lengths})},
      {"clLinkProgram",
       creation("cl_program", "linked",
                {object, number, devices, string, number, objects("cl_program", "inputs"), callback, user_data})},
      {"clSetKernelArg", {{object, number, number, kernel_argument}}},
      {"clUnloadCompiler", {}},
      {"clUnloadPlatformCompiler", {{object}}},
  };
}

Forms queue_forms() {
  const Capture origin = triple("origin");
  const Capture from = triple("from");
  const Capture to = triple("to");
  const Capture region = triple("region");
  const Capture events = objects("cl_event", "events");
  const auto image_transfer = [&](Flow flow) {
    return command({object, boolean, origin, region, number, number, pixels(flow)});
  };
  const auto rectangle_transfer = [&](Flow flow) {
    return command(
        {object, boolean, origin, triple("host_origin"), region, number, number, number, number, rectangle(flow)});
  };
  return {
      {"clEnqueueBarrier", {{object}}},
      {"clEnqueueBarrierWithWaitList", command({})},
      {"clEnqueueCopyBuffer", command({object, object, number, number, number})},
      {"clEnqueueCopyBufferRect", command({object, object, from, to, region, number, number, number, number})},
      {"clEnqueueCopyBufferToImage", command({object, object, number, origin, region})},
      {"clEnqueueCopyImage", command({object, object, from, to, region})},
      {"clEnqueueCopyImageToBuffer", command({object, object, origin, region, number})},
      {"clEnqueueFillBuffer", command({object, pattern(3), number, number, number})},
      {"clEnqueueFillImage", command({object, colour, origin, region})},
      {"clEnqueueMapBuffer", mapping({object, boolean, flags(FlagSet::map), number, number})},
      {"clEnqueueMapImage", mapping({object, boolean, flags(FlagSet::map), origin, region,
                                     results("size_t", "row_pitch"), results("size_t", "slice_pitch")})},
      {"clEnqueueMarker", {{object, new_event}}},
      {"clEnqueueMarkerWithWaitList", command({})},
      {"clEnqueueMigrateMemObjects", command({number, objects("cl_mem", "objects"), flags(FlagSet::migration)})},
      {"clEnqueueNDRangeKernel", command({object, number, range("offset", 2), range("global", 2), range("local", 2)})},
      {"clEnqueueReadBuffer", command({object, boolean, number, number, room("host")})},
      {"clEnqueueReadBufferRect", rectangle_transfer(Flow::to_host)},
      {"clEnqueueReadImage", image_transfer(Flow::to_host)},
      {"clEnqueueTask", command({object})},
      {"clEnqueueUnmapMemObject", command({object, mapped_pointer})},
      {"clEnqueueWaitForEvents", {{object, number, events}}},
      {"clEnqueueWriteBuffer", command({object, boolean, number, number, data("data")})},
      {"clEnqueueWriteBufferRect", rectangle_transfer(Flow::from_host)},
      {"clEnqueueWriteImage", image_transfer(Flow::from_host)},
      {"clFinish", {{object}}},
      {"clFlush", {{object}}},
      {"clSetCommandQueueProperty",
       {{object, flags(FlagSet::queue), boolean, results("cl_command_queue_properties", "before")}}},
      {"clSetUserEventStatus", {{object, status}}},
      {"clWaitForEvents", {{number, events}}},
  };
}

Forms query_forms() {
  Forms forms{
      {"clGetDeviceIDs",
       {{object, flags(FlagSet::device_type), number, results("cl_device_id", "devices", 2),
         results("cl_uint", "count")}}},
      {"clGetKernelArgInfo", query({object, number})},
      {"clGetKernelWorkGroupInfo", query({object, object})},
      {"clGetProgramBuildInfo", query({object, object})},
      {"clGetSupportedImageFormats",
       {{object, flags(FlagSet::memory), constant, number, results("cl_image_format", "formats", 3),
         results("cl_uint", "count")}}},
  };
  for (const char* kind : {"CommandQueue", "Context", "Device", "Event", "EventProfiling", "Image", "Kernel",
                           "MemObject", "Platform", "Program", "Sampler"}) {
    forms[std::string("clGet") + kind + "Info"] = query({object});
  }
  return forms;
}

Forms all_forms() {
  Forms forms = creation_forms();
  forms.merge(program_forms());
  forms.merge(queue_forms());
  forms.merge(query_forms());
  for (const char* kind : {"CommandQueue", "Context", "Event", "Kernel", "MemObject", "Program", "Sampler"}) {
    forms[std::string("clRetain") + kind] = {{object}};
    forms[std::string("clRelease") + kind] = {{object}};
  }
  return forms;
}

}  // namespace
}  // namespace clq::capture

namespace clq {

const CallForm& form_of_call(const std::string& name) {
  static const capture::Forms forms = capture::all_forms();
  if (!forms.contains(name))
    throw Unrecordable(name.ends_with("Callback") ? "it needs a callback" : "it calls " + name);
  return forms.at(name);
}

}  // namespace clq
