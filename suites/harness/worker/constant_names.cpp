#include "constant_names.hpp"

#include <fmt/format.h>

#include <map>
#include <vector>

#include "bindings.hpp"

namespace clq {
namespace {

using NamedConstant = std::pair<const std::uint64_t, const char*>;

#define NAMED(constant) NamedConstant(constant, #constant)

std::vector<NamedConstant> flags_of(FlagSet set) {
  switch (set) {
    case FlagSet::memory:
      return {NAMED(CL_MEM_READ_WRITE),           NAMED(CL_MEM_WRITE_ONLY),     NAMED(CL_MEM_READ_ONLY),
              NAMED(CL_MEM_USE_HOST_PTR),         NAMED(CL_MEM_ALLOC_HOST_PTR), NAMED(CL_MEM_COPY_HOST_PTR),
              NAMED(CL_MEM_HOST_WRITE_ONLY),      NAMED(CL_MEM_HOST_READ_ONLY), NAMED(CL_MEM_HOST_NO_ACCESS),
              NAMED(CL_MEM_KERNEL_READ_AND_WRITE)};
    case FlagSet::map:
      return {NAMED(CL_MAP_READ), NAMED(CL_MAP_WRITE), NAMED(CL_MAP_WRITE_INVALIDATE_REGION)};
    case FlagSet::queue:
      return {NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE), NAMED(CL_QUEUE_PROFILING_ENABLE),
              NAMED(CL_QUEUE_ON_DEVICE), NAMED(CL_QUEUE_ON_DEVICE_DEFAULT)};
    case FlagSet::device_type:
      return {NAMED(CL_DEVICE_TYPE_ALL), NAMED(CL_DEVICE_TYPE_DEFAULT),     NAMED(CL_DEVICE_TYPE_CPU),
              NAMED(CL_DEVICE_TYPE_GPU), NAMED(CL_DEVICE_TYPE_ACCELERATOR), NAMED(CL_DEVICE_TYPE_CUSTOM)};
    default:
      return {NAMED(CL_MIGRATE_MEM_OBJECT_HOST), NAMED(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)};
  }
}

}  // namespace

std::string constant_name(std::uint64_t value) {
  static const std::map<std::uint64_t, const char*> names{
#include "constants.def"
  };
  return names.contains(value) ? names.at(value) : fmt::format("{:#x}", value);
}

#undef NAMED

std::string flag_names(FlagSet set, std::uint64_t bits) {
  std::vector<std::string> names;
  for (const auto& [flag, name] : flags_of(set)) {
    if ((bits & flag) != flag) continue;
    names.emplace_back(name);
    bits &= ~flag;
  }
  if (bits != 0) names.push_back(fmt::format("{:#x}", bits));
  return names.empty() ? "0" : fmt::to_string(fmt::join(names, " | "));
}

}  // namespace clq
