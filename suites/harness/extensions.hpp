// The functions and revisions of a device's extensions, and the optional features of its OpenCL C.
#pragma once

#include <string>

#include "language.hpp"
#include "needs.hpp"

namespace clq {

template <class Function>
Function* extension_function(const Gpu& gpu, const std::string& name) {
  cannot_be_recorded("it calls the functions of an extension");
  void* address = clGetExtensionFunctionAddressForPlatform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM), name.c_str());
  expect_accepted(address, "an address for " + name, "a null pointer");
  return reinterpret_cast<Function*>(address);
}

// For a function that older headers lack, or declare otherwise. The arguments must have the parameters' very types.
template <class... Arguments>
void call_extension(const Gpu& gpu, const std::string& name, Arguments... arguments) {
  expect_success(name, extension_function<cl_int(Arguments...)>(gpu, name)(arguments...));
}

// Likewise, for one that makes an object and gives its code through a last argument.
template <class Object, class... Arguments>
Object make_by_extension(const Gpu& gpu, const std::string& name, Arguments... arguments) {
  cl_int code = CL_SUCCESS;
  const Object made = extension_function<Object(Arguments..., cl_int*)>(gpu, name)(arguments..., &code);
  expect_success(name, code);
  return made;
}

// One value from an extension's clGet...Info function.
template <class T, class Object>
T extension_answer(const Gpu& gpu, const std::string& name, Object object, cl_uint query) {
  T answer{};
  call_extension(gpu, name, object, query, sizeof(T), &answer, nullptr);
  return answer;
}

// For the queries of OpenCL 3.0 that list names with versions. It is 0 for a name that is not listed.
inline cl_version listed_version(const Gpu& gpu, cl_device_info query, const std::string& name) {
  for (const cl_name_version& listed : gpu.info<std::vector<cl_name_version>>(query)) {
    if (listed.name == name) return std::max<cl_version>(listed.version, 1);
  }
  return 0;
}

// An extension's functions may change while its revision is below 1.0.
inline Need with_revision(const std::string& name, cl_uint major, cl_uint minor, cl_uint patch) {
  return [=](const Gpu& gpu) {
    with_extension(name)(gpu);
    with_opencl(3, 0)(gpu);
    skip_unless(listed_version(gpu, CL_DEVICE_EXTENSIONS_WITH_VERSION, name) >= CL_MAKE_VERSION(major, minor, patch),
                text("the device's ", name, " is older than ", major, ".", minor, ".", patch));
  };
}

// For a feature that OpenCL C 2.0 requires, and that 3.0 made optional.
inline Need with_feature(const std::string& name) {
  return [=](const Gpu& gpu) {
    with_modern_c(gpu);
    skip_unless(gpu.version() < Version{3, 0} || listed_version(gpu, CL_DEVICE_OPENCL_C_FEATURES, name) > 0,
                "the device does not claim " + name);
  };
}

// `page` is such as "intel/cl_intel_subgroups.html".
inline std::string extension_spec(const std::string& page) {
  return "https://registry.khronos.org/OpenCL/extensions/" + page;
}

}  // namespace clq
