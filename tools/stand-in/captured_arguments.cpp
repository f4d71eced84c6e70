#include "captured_arguments.hpp"

#include <algorithm>

#include "layers.hpp"

namespace stand_in {
namespace {

using clq::CapturedArgument;
using clq::CapturedAs;

CapturedArgument described_image(cl_mem image, cl_kernel_arg_access_qualifier access) {
  if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE) throw NotCapturable("an image is both read and written");
  const auto size = [&](cl_image_info query) { return ask<size_t>(real().clGetImageInfo, image, query); };
  const auto format = ask<cl_image_format>(real().clGetImageInfo, image, CL_IMAGE_FORMAT);
  const bool is_written = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  return {.form = CapturedAs::image,
          .size = size(CL_IMAGE_WIDTH) * size(CL_IMAGE_HEIGHT) * size(CL_IMAGE_ELEMENT_SIZE),
          .is_read = !is_written,
          .is_written = is_written,
          .figures = {size(CL_IMAGE_WIDTH), size(CL_IMAGE_HEIGHT), format.image_channel_order,
                      format.image_channel_data_type}};
}

CapturedArgument described_sampler(cl_sampler sampler) {
  const auto mode = [&](cl_sampler_info query) { return ask<cl_uint>(real().clGetSamplerInfo, sampler, query); };
  return {
      .form = CapturedAs::sampler,
      .figures = {mode(CL_SAMPLER_NORMALIZED_COORDS), mode(CL_SAMPLER_ADDRESSING_MODE), mode(CL_SAMPLER_FILTER_MODE)}};
}

std::vector<std::string> numeric_types(cl_device_id device) {
  const std::string extensions = ask_text(real().clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS);
  std::vector<std::string> scalars{"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float"};
  if (extensions.find("cl_khr_fp64") != std::string::npos) scalars.emplace_back("double");
  if (extensions.find("cl_khr_fp16") != std::string::npos) scalars.emplace_back("half");
  std::vector<std::string> types;
  for (const std::string& scalar : scalars) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) types.push_back(scalar + width);
  }
  return types;
}

// A kernel's required group size carries a constant out of the compiler, with no launch.
std::string kernel_that_tells(size_t index, const std::string& type, const std::vector<std::string>& types) {
  std::string place = "1";
  for (size_t i = 0; i < types.size(); ++i) {
    place += " + " + std::to_string(i + 1) + " * __builtin_types_compatible_p(" + type + ", " + types[i] + ")";
  }
  return "\n__kernel __attribute__((reqd_work_group_size(" + place + ", 1, 1))) void clq_type_" +
         std::to_string(index) + "(void) {}\n";
}

}  // namespace

CapturedArgument describe_argument(cl_kernel kernel, cl_uint index, const SetArgument& set) {
  const auto get_info = real().clGetKernelArgInfo;
  std::string type = ask_text(get_info, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
  const auto space = ask<cl_kernel_arg_address_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  const auto qualifiers = ask<cl_kernel_arg_type_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER);
  const auto access = ask<cl_kernel_arg_access_qualifier>(get_info, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
  if (type.empty()) throw NotCapturable("the driver does not tell the types of its arguments");
  if (set.bytes.empty()) return {.form = CapturedAs::null, .size = set.size};
  if (type == "sampler_t") return described_sampler(handle_in<cl_sampler>(set));
  if (type == "queue_t") throw NotCapturable("it takes a queue");
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE && access == CL_KERNEL_ARG_ACCESS_NONE)
    return {.type = type, .size = set.size};

  auto* memory = handle_in<cl_mem>(set);
  if (!memory) return {.form = CapturedAs::null, .size = set.size};
  const auto kind = ask<cl_mem_object_type>(real().clGetMemObjectInfo, memory, CL_MEM_TYPE);
  if (kind == CL_MEM_OBJECT_IMAGE2D) return described_image(memory, access);
  if (kind != CL_MEM_OBJECT_BUFFER) throw NotCapturable("it takes a pipe, or an image that is not two-dimensional");
  const bool is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || space == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                        (ask<cl_mem_flags>(real().clGetMemObjectInfo, memory, CL_MEM_FLAGS) & CL_MEM_READ_ONLY);
  std::erase(type, '*');
  return {.form = CapturedAs::buffer,
          .type = type,
          .size = ask<size_t>(real().clGetMemObjectInfo, memory, CL_MEM_SIZE),
          .is_written = !is_const};
}

// It goes through the hooks, since the source may need a fix in order to build.
void resolve_typedefs(cl_program program, cl_device_id device, std::vector<CapturedArgument>& arguments) {
  const auto types = numeric_types(device);
  std::string questions;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::string& type = arguments[i].type;
    if (!type.empty() && std::ranges::count(types, type) == 0) questions += kernel_that_tells(i, type, types);
  }
  if (questions.empty()) return;
  std::string source = own_source(program) + "\n";
  for (const char* extension : {"cl_khr_fp64", "cl_khr_fp16"}) {
    source += std::string("#ifdef ") + extension + "\n#pragma OPENCL EXTENSION " + extension + " : enable\n#endif\n";
  }
  const char* text = source.append(questions).c_str();
  auto* context = ask<cl_context>(real().clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  cl_program asking = dispatch().clCreateProgramWithSource(context, 1, &text, nullptr, nullptr);
  dispatch().clBuildProgram(asking, 1, &device, own_options(program).c_str(), nullptr, nullptr);
  for (size_t i = 0; i < arguments.size(); ++i) {
    cl_kernel kernel = real().clCreateKernel(asking, ("clq_type_" + std::to_string(i)).c_str(), nullptr);
    if (!kernel) continue;
    const size_t place = ask<std::array<size_t, 3>>(real().clGetKernelWorkGroupInfo, kernel, device,
                                                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE)[0];
    if (place >= 2 && place - 2 < types.size()) arguments[i].type = types[place - 2];
    real().clReleaseKernel(kernel);
  }
  dispatch().clReleaseProgram(asking);
}

Bytes contents_of(const CapturedArgument& argument, const SetArgument& set, cl_command_queue queue,
                  const std::vector<cl_event>& waits) {
  if (argument.form == CapturedAs::value) return set.bytes;
  if (!argument.is_read || (argument.form != CapturedAs::buffer && argument.form != CapturedAs::image)) return "";
  Bytes contents(argument.size, '\0');
  auto* memory = handle_in<cl_mem>(set);
  const cl_event* events = waits.empty() ? nullptr : waits.data();
  const std::array<size_t, 3> origin{};
  const std::array<size_t, 3> region{argument.figures[0], argument.figures[1], 1};
  const cl_int code = argument.form == CapturedAs::buffer
                          ? real().clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, contents.size(), contents.data(),
                                                       waits.size(), events, nullptr)
                          : real().clEnqueueReadImage(queue, memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                                                      contents.data(), waits.size(), events, nullptr);
  if (code != CL_SUCCESS) throw NotCapturable("the host cannot read one of its arguments");
  return contents;
}

}  // namespace stand_in
