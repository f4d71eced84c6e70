// Makes the device claim what PoCL lacks.
#pragma once

#include <sstream>

#include "fault.hpp"

namespace faulty {

// For a query that lists names with versions.
inline void list_with_version(cl_device_info query, const std::string& names) {
  edit_answer_bytes<&Api::clGetDeviceInfo>(query, [=](Bytes listed) {
    std::istringstream words(names);
    for (std::string name; words >> name;) {
      cl_name_version entry{CL_MAKE_VERSION(1, 0, 2), {}};
      name.copy(entry.name, sizeof entry.name - 1);
      listed += bytes_of(entry);
    }
    return listed;
  });
}

inline void list_extensions(const std::string& names) {
  edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_EXTENSIONS,
                                          [=](const std::string& listed) { return listed + " " + names; });
  list_with_version(CL_DEVICE_EXTENSIONS_WITH_VERSION, names);
}

inline void list_features(const std::string& names) { list_with_version(CL_DEVICE_OPENCL_C_FEATURES, names); }

// For a query that PoCL does not know.
inline void answer_capabilities(cl_device_info query, cl_bitfield capabilities) {
  wrap<&Api::clGetDeviceInfo>([=](auto& next, cl_device_id device, cl_device_info asked, auto... answer) {
    return asked == query ? reply(bytes_of(capabilities), answer...) : next(device, asked, answer...);
  });
}

template <class Function>
void offer_function(const std::string& name, Function* function) {
  wrap<&Api::clGetExtensionFunctionAddressForPlatform>([=](auto& next, cl_platform_id platform, const char* asked) {
    return asked == name ? reinterpret_cast<void*>(function) : next(platform, asked);
  });
}

}  // namespace faulty
