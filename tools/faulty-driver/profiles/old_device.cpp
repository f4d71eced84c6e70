#include "old_device.hpp"

#include <cstdlib>

namespace faulty {
namespace {

template <auto... Calls>
void refuse_all(cl_int code) {
  (refuse<Calls>(code), ...);
}

void say_who_it_is(const OldDevice& device) {
  for (const auto& [query, text] : {std::pair(CL_PLATFORM_NAME, device.platform),
                                    {CL_PLATFORM_VERSION, device.platform_version},
                                    {CL_PLATFORM_VENDOR, device.platform}}) {
    edit_text_answer<&Api::clGetPlatformInfo>(query, [text = text](const auto&) { return text; });
  }
  claim(CL_DEVICE_VENDOR, device.vendor);
  claim(CL_DEVICE_NAME, device.name);
  claim(CL_DEVICE_VERSION, device.version);
  claim(CL_DRIVER_VERSION, device.driver_version);
}

void become_a_gpu() {
  claim<cl_device_type>(CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU);
  const auto swap_cpu_and_gpu = [](auto&, cl_device_type& wanted, auto&...) {
    constexpr cl_device_type both = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    if ((wanted & both) != 0 && (wanted & both) != both) wanted ^= both;
  };
  edit_arguments<&Api::clGetDeviceIDs>(swap_cpu_and_gpu);
  edit_arguments<&Api::clCreateContextFromType>(swap_cpu_and_gpu);
}

void keep_to_opencl_1_0() {
  refuse_all<&Api::clCreateSubBuffer, &Api::clCreateUserEvent, &Api::clSetUserEventStatus, &Api::clSetEventCallback,
             &Api::clSetMemObjectDestructorCallback, &Api::clEnqueueReadBufferRect, &Api::clEnqueueWriteBufferRect,
             &Api::clEnqueueCopyBufferRect, &Api::clCreateSubDevices, &Api::clCreateImage, &Api::clCompileProgram,
             &Api::clLinkProgram, &Api::clGetKernelArgInfo, &Api::clEnqueueFillBuffer, &Api::clEnqueueFillImage,
             &Api::clEnqueueMigrateMemObjects, &Api::clEnqueueMarkerWithWaitList, &Api::clEnqueueBarrierWithWaitList,
             &Api::clCreateCommandQueueWithProperties, &Api::clCreateSamplerWithProperties, &Api::clCreatePipe,
             &Api::clCreateProgramWithIL, &Api::clCloneKernel, &Api::clCreateBufferWithProperties,
             &Api::clCreateImageWithProperties>(CL_INVALID_OPERATION);
  wrap<&Api::clSVMAlloc>([](auto&, auto...) -> void* { return nullptr; });
  refuse<&Api::clGetDeviceInfo>(CL_INVALID_VALUE,
                                [](auto, cl_device_info query, auto...) { return query > CL_DEVICE_HALF_FP_CONFIG; });
  refuse<&Api::clEnqueueNDRangeKernel>(CL_INVALID_GLOBAL_OFFSET,
                                       [](auto, auto, auto, const size_t* offset, auto...) { return offset; });
  refuse<&Api::clBuildProgram>(CL_INVALID_BUILD_OPTIONS, [](auto, auto, auto, const char* options, auto...) {
    return options && matches(options, "-cl-std=");
  });
}

void limit_arithmetic(const OldDevice& device) {
  claim(CL_DEVICE_EXTENSIONS, std::string("cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "
                                          "cl_khr_global_int32_extended_atomics") +
                                  (device.doubles ? " cl_khr_fp64" : ""));
  if (!device.denormals) {
    edit_answer<&Api::clGetDeviceInfo, cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, [](cl_device_fp_config real) {
      return real & (CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF);
    });
  }
  if (device.doubles) return;
  claim<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG, 0);
  claim<cl_uint>(CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 0);
  // With no preprocessor here, a source that has conditionals is given the benefit of the doubt.
  judge_builds([](const std::string& source, const std::string&) {
    const bool declares_one = source.find("double") != std::string::npos && source.find("#if") == std::string::npos &&
                              matches(source, R"(\bdouble\d*(\s*\*|\s+\w+\s*[=;]))");
    return declares_one ? std::optional(BuildFailure{.log = "error: type 'double' needs cl_khr_fp64"}) : std::nullopt;
  });
}

void limit_launches(const OldDevice& device) {
  // PoCL then claims and enforces the limit itself, and keeps to it where it chooses a local size.
  setenv("POCL_MAX_WORK_GROUP_SIZE", std::to_string(device.group_size).c_str(), 1);
  if (device.group_size == 1) {
    // PoCL's own choice of a local size asserts under this limit.
    static constexpr std::array<size_t, 3> ones{1, 1, 1};
    edit_arguments<&Api::clEnqueueNDRangeKernel>([](auto, auto, auto, auto, auto, const size_t*& local, auto...) {
      if (!local) local = ones.data();
    });
  }
  claim(CL_DEVICE_MAX_WORK_ITEM_SIZES, device.item_sizes);
  refuse<&Api::clEnqueueNDRangeKernel>(CL_INVALID_WORK_ITEM_SIZE,
                                       [=](auto, auto, cl_uint dimensions, auto, auto, const size_t* local, auto...) {
                                         return local && dimensions == 3 && local[2] > device.item_sizes[2];
                                       });
  claim(CL_DEVICE_LOCAL_MEM_SIZE, device.local_memory);
  refuse<&Api::clEnqueueNDRangeKernel>(CL_OUT_OF_RESOURCES, [=](auto, cl_kernel kernel, auto...) {
    return ask<cl_ulong>(real().clGetKernelWorkGroupInfo, kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE) >
           device.local_memory;
  });
}

void limit_memory(const OldDevice& device) {
  claim(CL_DEVICE_GLOBAL_MEM_SIZE, device.global_memory);
  claim(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device.largest_allocation);
  claim<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 << 10);
  refuse<&Api::clCreateBuffer>(CL_INVALID_BUFFER_SIZE,
                               [=](auto, auto, size_t size, auto...) { return size > device.largest_allocation; });
}

void limit_images(const OldDevice& device) {
  const auto largest = device.largest_2d_image;
  claim(CL_DEVICE_IMAGE2D_MAX_WIDTH, largest[0]);
  claim(CL_DEVICE_IMAGE2D_MAX_HEIGHT, largest[1]);
  refuse<&Api::clCreateImage2D>(CL_INVALID_IMAGE_SIZE, [=](auto, auto, auto, size_t width, size_t height, auto...) {
    return width > largest[0] || height > largest[1];
  });
  if (device.images) return;
  claim<cl_bool>(CL_DEVICE_IMAGE_SUPPORT, CL_FALSE);
  refuse_all<&Api::clCreateImage2D, &Api::clCreateImage3D, &Api::clCreateSampler>(CL_INVALID_OPERATION);
  wrap<&Api::clGetSupportedImageFormats>([](auto&, auto, auto, auto, auto, auto, cl_uint* count) {
    if (count) *count = 0;
    return CL_SUCCESS;
  });
}

}  // namespace

void play(const OldDevice& device) {
  say_who_it_is(device);
  if (device.type == CL_DEVICE_TYPE_GPU) become_a_gpu();
  limit_arithmetic(device);
  limit_launches(device);
  limit_memory(device);
  limit_images(device);
  keep_to_opencl_1_0();
  plant("macros-follow-claims");
}

}  // namespace faulty
