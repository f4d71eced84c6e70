#include "coverage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "driver_identity.hpp"
#include "escaping.hpp"
#include "identify.h"
#include "phrases.hpp"
#include "text.hpp"

namespace clq {
namespace {

struct Omission {
  const char* names;  // A pattern, as `clquirks_fits` reads it.
  const char* reason;
};

constexpr std::array omissions{
    Omission{"cl_khr_gl_*|cl_khr_egl_*|cl_*_d3d*|cl_*_dx9_*|cl_intel_va_api_*", "it needs a graphics API"},
    Omission{"cl_khr_external_*", "it needs another API to share with; only its queries are asked"},
    Omission{"cl_khr_spir", "it needs the bitcode of LLVM 3.2; only its query is asked"},
    Omission{"cl_exp_*|cl_intel_unified_shared_memory_preview", "it is a draft"},
    Omission{"cl_nv_copy_opts|cl_nv_create_buffer|cl_nv_kernel_attribute|cl_intel_bfloat16|__opencl_c_intel_bfloat_*|"
             "cl_intel_sigmoid|cl_intel_concurrent_dispatch|cl_intel_devicelib_assert|cl_intel_vec_len_hint|"
             "cl_pocl_pinned_buffers|cl_pocl_svm_rect|cl_pocl_command_buffer_*",
             "Khronos's registry has no specification to judge it by"},
};

std::string why_not_covered(const std::string& name) {
  const auto* found = std::find_if(omissions.begin(), omissions.end(), [&](const Omission& omission) {
    return clquirks_fits(name.c_str(), omission.names);
  });
  return found == omissions.end() ? "no probe has been written" : found->reason;
}

}  // namespace

std::vector<Claim> claims_of(const Device& device, const std::vector<Probe>& probes) {
  std::set<std::string> names;
  for (const char* query : {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_OPENCL_C_FEATURES"}) {
    const auto answer = device.info.find(query);
    const auto* list = answer == device.info.end() ? nullptr : std::get_if<std::string>(&answer->second);
    if (!list) continue;
    for (const std::string_view name : split(*list, ' ')) {
      if (!name.empty()) names.emplace(name);
    }
  }
  std::vector<Claim> claims;
  for (const std::string& name : names) {
    Claim& claim = claims.emplace_back(Claim{name});
    for (const Probe& probe : probes) {
      if (std::count(probe.uses.begin(), probe.uses.end(), name) > 0) claim.probes.push_back(probe.id);
    }
  }
  return claims;
}

std::string coverage_page(const std::vector<Device>& devices, const std::vector<Probe>& probes) {
  std::map<std::string, std::vector<ProbeId>> probes_by_claim;
  std::map<std::string, std::set<std::string>> drivers_by_claim;
  for (const Device& device : devices) {
    for (const Claim& claim : claims_of(device, probes)) {
      probes_by_claim[claim.name] = claim.probes;
      drivers_by_claim[claim.name].insert(identify(device).title);
    }
  }
  std::string probed, unprobed;
  size_t probed_count = 0;
  for (const auto& [name, ids] : probes_by_claim) {
    const std::set<std::string>& drivers = drivers_by_claim[name];
    const std::string row =
        fmt::format("| {} | {} | ", markdown::code(name), markdown::prose(joined({drivers.begin(), drivers.end()})));
    std::vector<std::string> quoted;
    for (const ProbeId& id : ids) quoted.push_back(markdown::code(id.text));
    if (ids.empty()) {
      unprobed += row + why_not_covered(name) + " |\n";
    } else {
      probed += row + joined(quoted) + " |\n";
      ++probed_count;
    }
  }
  return fmt::format(
      "# What devices claim, and what is probed\n\n"
      "Of {} extensions and optional features that these devices list, {} have a probe that uses them. A probe need\n"
      "not call every function of an extension. `clquirks devices --claims` writes this page.\n\n"
      "## Not covered\n\n| Claim | Listed by | Why |\n|---|---|---|\n{}\n"
      "## Probed\n\n| Claim | Listed by | Probes |\n|---|---|---|\n{}",
      probes_by_claim.size(), probed_count, unprobed, probed);
}

}  // namespace clq
