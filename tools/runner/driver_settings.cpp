#include "driver_settings.hpp"

#include <algorithm>
#include <array>

#include "environment.hpp"
#include "identify.h"

namespace clq {
namespace {

// Both are patterns, as `clquirks_fits` reads them. Names are listed, since the rest of an environment holds secrets.
struct Settings {
  const char* families;
  const char* names;
};

constexpr std::array known_settings{
    Settings{"*", "OPENCL_LAYERS|OPENCL_LAYER_PATH|LD_PRELOAD|CLQUIRKS_HOOKS"},
    Settings{"pocl*", "POCL_*"},
    Settings{"rusticl|clover", "RUSTICL_*|CLOVER_*|GALLIUM_*|GALLIVM_*|LP_*|NIR_*|AMD_DEBUG|ACO_DEBUG|INTEL_DEBUG"},
    Settings{"oclgrind", "OCLGRIND_*"},
    Settings{"intel-*",
             "CL_CONFIG_*|NEO_*|NEOReadDebugKeys|IGC_*|OverrideDefaultFP64Settings|ZE_FLAT_DEVICE_HIERARCHY"},
    Settings{"nvidia|pocl-cuda",
             "CUDA_LAUNCH_BLOCKING|CUDA_*_PTX_JIT|CUDA_DEVICE_MAX_*|CUDA_INJECTION*|CUDA_MPS_*_LIMIT"},
    Settings{"amd*",
             "AMD_OCL_*|AMD_SERIALIZE_*|AMD_DIRECT_DISPATCH|HSA_*|ROC_*|GPU_MAX_*|GPU_FORCE_*|GPU_ENABLE_*|"
             "GPU_SINGLE_ALLOC_PERCENT|GPU_USE_SYNC_OBJECTS"},
    Settings{"clvk", "CLVK_*"},
};

// These only show a device, or name a cache that no worker gets.
constexpr const char* no_settings = "RUSTICL_ENABLE|LP_CL|*_CACHE_DIR";

// These hold the addresses of other machines, or a path that is new each time.
constexpr const char* withheld = "POCL_REMOTE*|CLQUIRKS_HOOKS";

}  // namespace

std::map<std::string, std::string> driver_settings(const std::string& family) {
  std::map<std::string, std::string> settings;
  for (const auto& [name, value] : all_variables()) {
    const auto lists_it = [&, &name = name](const Settings& known) {
      return clquirks_fits(family.c_str(), known.families) && clquirks_fits(name.c_str(), known.names);
    };
    if (value.empty() || clquirks_fits(name.c_str(), no_settings)) continue;
    if (std::none_of(known_settings.begin(), known_settings.end(), lists_it)) continue;
    settings[name] = clquirks_fits(name.c_str(), withheld) ? "<withheld>" : value;
  }
  return settings;
}

}  // namespace clq
