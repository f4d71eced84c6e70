#include "api_versions.hpp"

#include "icd_calls.hpp"

namespace clq {
namespace {

using hooks::Api;

cl_int (*list_platforms)(cl_uint, cl_platform_id*, cl_uint*) = nullptr;

// The loader answers for a null object itself, so no application meets what the driver would do with one.
constexpr cl_int code_for_null(cl_platform_id) { return CL_INVALID_PLATFORM; }
constexpr cl_int code_for_null(cl_device_id) { return CL_INVALID_DEVICE; }
constexpr cl_int code_for_null(cl_context) { return CL_INVALID_CONTEXT; }
constexpr cl_int code_for_null(cl_command_queue) { return CL_INVALID_COMMAND_QUEUE; }
constexpr cl_int code_for_null(cl_mem) { return CL_INVALID_MEM_OBJECT; }
constexpr cl_int code_for_null(cl_sampler) { return CL_INVALID_SAMPLER; }
constexpr cl_int code_for_null(cl_program) { return CL_INVALID_PROGRAM; }
constexpr cl_int code_for_null(cl_kernel) { return CL_INVALID_KERNEL; }
constexpr cl_int code_for_null(cl_event) { return CL_INVALID_EVENT; }

cl_platform_id or_first_platform(cl_platform_id platform) {
  if (!platform) list_platforms(1, &platform, nullptr);
  return platform;
}

template <auto Call, class Object, class... Arguments>
auto through(Object object, Arguments... arguments) {
  using Returned = decltype((Api{}.*Call)(arguments...));
  if (!object) return hooks::ending_with<Returned>(code_for_null(object), arguments...);
  return (*reinterpret_cast<const Api* const*>(object)->*Call)(arguments...);
}

template <auto Call, class Returned, class First, class... Others>
requires requires(First first) { code_for_null(first); }
void fill(Returned (*&function)(First, Others...)) {
  function = [](First first, Others... others) {
    if constexpr (std::is_same_v<First, cl_platform_id>) first = or_first_platform(first);
    return through<Call>(first, first, others...);
  };
}

// The calls that start with no object are filled by hand.
template <auto Call>
void fill(...) {}

cl_platform_id platform_among(const cl_context_properties* properties) {
  for (; properties && *properties; properties += 2) {
    if (*properties == CL_CONTEXT_PLATFORM) return reinterpret_cast<cl_platform_id>(properties[1]);
  }
  return or_first_platform(nullptr);
}

}  // namespace

std::optional<Api> calls_through_objects(const Api& exported) {
  if (!exported.clGetExtensionFunctionAddress) return std::nullopt;
  list_platforms =
      reinterpret_cast<decltype(list_platforms)>(exported.clGetExtensionFunctionAddress("clIcdGetPlatformIDsKHR"));
  if (!list_platforms) return std::nullopt;

  Api table{};
#define ENTRY(name) fill<&Api::name>(table.name);
#include "entries.def"
#undef ENTRY
  table.clGetExtensionFunctionAddress = exported.clGetExtensionFunctionAddress;
  table.clUnloadCompiler = []() -> cl_int { return CL_SUCCESS; };
  table.clGetPlatformIDs = [](cl_uint room, cl_platform_id* platforms, cl_uint* count) -> cl_int {
    const bool is_valid = platforms ? room > 0 : count != nullptr;
    return is_valid ? list_platforms(room, platforms, count) : CL_INVALID_VALUE;
  };
  table.clCreateContext = [](auto properties, cl_uint count, const cl_device_id* devices, auto notify, auto data,
                             cl_int* code) {
    if (count == 0 || !devices) return hooks::ending_with<cl_context>(CL_INVALID_VALUE, code);
    return through<&Api::clCreateContext>(*devices, properties, count, devices, notify, data, code);
  };
  table.clCreateContextFromType = [](auto properties, auto type, auto notify, auto data, cl_int* code) {
    return through<&Api::clCreateContextFromType>(platform_among(properties), properties, type, notify, data, code);
  };
  table.clWaitForEvents = [](cl_uint count, const cl_event* events) -> cl_int {
    return count == 0 || !events ? CL_INVALID_VALUE : through<&Api::clWaitForEvents>(*events, count, events);
  };
  return table;
}

}  // namespace clq
