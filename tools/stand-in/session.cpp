#include "session.hpp"

#include <algorithm>
#include <fstream>
#include <set>

namespace stand_in {
namespace {

struct WrittenNotes : std::set<std::tuple<Happening, Fingerprint, std::string>> {};
struct Fingerprints : std::map<cl_device_id, Fingerprint> {};

clq::HookPlan read_plan() {
  const char* file = std::getenv(clq::plan_variable);
  const auto json = clq::Json::parse(std::ifstream(file ? file : ""), nullptr, false);
  return json.is_object() ? json.get<clq::HookPlan>() : clq::HookPlan();
}

template <class Function, class Object>
Devices listed_devices(Function get_info, Object object, cl_uint query) {
  size_t size = 0;
  if (get_info(object, query, 0, nullptr, &size) != CL_SUCCESS) return {};
  Devices devices(size / sizeof(cl_device_id));
  get_info(object, query, size, devices.data(), nullptr);
  return devices;
}

bool has(const std::vector<FixId>& fixes, const FixId& fix) { return std::ranges::count(fixes, fix) > 0; }

}  // namespace

const clq::HookPlan& plan() {
  static const clq::HookPlan& read = *new clq::HookPlan(read_plan());
  return read;
}

// The file is opened each time, since a program may close descriptors that it does not know. One write keeps a line
// whole.
void note(const clq::HookNote& what) {
  const auto is_new = [&](WrittenNotes& written) { return written.emplace(what.what, what.device, what.text).second; };
  if (plan().journal.empty() || !Shared<WrittenNotes>::use(is_new)) return;
  const std::string line = clq::Json(what).dump(-1, ' ', true, clq::Json::error_handler_t::replace) + "\n";
  std::ofstream journal;
  journal.rdbuf()->pubsetbuf(nullptr, 0);
  journal.open(plan().journal, std::ios::app);
  journal << line;
}

Devices devices_of(cl_platform_id platform) {
  cl_uint count = 0;
  if (real().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS) return {};
  Devices devices(count);
  real().clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
  return devices;
}

Devices devices_of(cl_context context) { return listed_devices(real().clGetContextInfo, context, CL_CONTEXT_DEVICES); }

Devices devices_of(cl_command_queue queue) {
  return listed_devices(real().clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

Devices devices_of(cl_program program) {
  return devices_of(ask<cl_context>(real().clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
}

Devices devices_of(cl_event event) {
  return devices_of(ask<cl_context>(real().clGetEventInfo, event, CL_EVENT_CONTEXT));
}

Devices devices_of(cl_mem memory) {
  return devices_of(ask<cl_context>(real().clGetMemObjectInfo, memory, CL_MEM_CONTEXT));
}

Fingerprint fingerprint_of(cl_device_id device) {
  return Shared<Fingerprints>::use([&](Fingerprints& known) {
    if (const auto found = known.find(device); found != known.end()) return found->second;
    auto* platform = ask<cl_platform_id>(real().clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    return known[device] = clq::fingerprint_of(
               {.platform = ask_text(real().clGetPlatformInfo, platform, CL_PLATFORM_NAME),
                .platform_version = ask_text(real().clGetPlatformInfo, platform, CL_PLATFORM_VERSION),
                .name = ask_text(real().clGetDeviceInfo, device, CL_DEVICE_NAME),
                .driver_version = ask_text(real().clGetDeviceInfo, device, CL_DRIVER_VERSION)});
  });
}

bool is_needed_anywhere(const FixId& fix) {
  return has(plan().forced, fix) || std::ranges::any_of(plan().needed, [&](auto& one) { return has(one.second, fix); });
}

std::optional<Fingerprint> needing(const FixId& fix, const Devices& devices) {
  for (cl_device_id device : devices) {
    const Fingerprint fingerprint = fingerprint_of(device);
    const auto needed = plan().needed.find(fingerprint);
    if (has(plan().forced, fix) || (needed != plan().needed.end() && has(needed->second, fix))) return fingerprint;
  }
  return std::nullopt;
}

}  // namespace stand_in
