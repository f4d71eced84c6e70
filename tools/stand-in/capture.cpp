// Leaves each distinct launch, with its input, in a folder of its own. `exec` makes launch files of those.
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "captured_arguments.hpp"
#include "layers.hpp"

namespace stand_in {
namespace {

namespace fs = std::filesystem;
using clq::CapturedAs;

constexpr size_t most_launches_of_a_kernel = 8;

using SetArguments = std::map<cl_uint, SetArgument>;
struct KernelArguments : std::map<cl_kernel, SetArguments> {};
struct UnsetUserEvents : std::set<cl_event> {};
struct SeenLaunches : std::map<size_t, std::set<size_t>> {};  // By the hash of the kernel, then of the launch.

// Against other threads and processes, which share the limit.
class FolderTurn {
 public:
  explicit FolderTurn(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    flock(descriptor_, LOCK_EX);
  }
  ~FolderTurn() { close(descriptor_); }
  FolderTurn(const FolderTurn&) = delete;
  FolderTurn& operator=(const FolderTurn&) = delete;

 private:
  int descriptor_;
};

std::uint64_t bytes_in(const fs::path& folder) {
  std::uint64_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  return bytes;
}

void write_captured(const fs::path& file, const Bytes& contents) {
  if (!(std::ofstream(file, std::ios::binary) << contents << std::flush))
    throw NotCapturable("its files cannot be written");
}

// A launch file gives each argument memory of its own.
void refuse_shared_memory(const clq::CapturedLaunch& launch, const SetArguments& set) {
  std::map<cl_mem, bool> written;
  for (const auto& [index, argument] : set) {
    const clq::CapturedArgument& described = launch.arguments[index];
    if (described.form != CapturedAs::buffer && described.form != CapturedAs::image) continue;
    const auto [earlier, is_first] = written.emplace(handle_in<cl_mem>(argument), described.is_written);
    if (!is_first && (earlier->second || described.is_written))
      throw NotCapturable("it takes one buffer twice, and may write it");
  }
}

std::string record_of(const clq::CapturedLaunch& launch) {
  return clq::Json(launch).dump(-1, ' ', true, clq::Json::error_handler_t::replace);
}

// Nothing if this process has met the launch before. What buffers and images hold does not count.
std::optional<size_t> hash_if_new(const clq::CapturedLaunch& launch, const std::string& source,
                                  const SetArguments& set) {
  const size_t kernel = std::hash<std::string>()(source + launch.options + launch.kernel);
  std::string shape = std::to_string(kernel) + record_of(launch);
  for (const auto& [index, argument] : set) {
    if (launch.arguments[index].form == CapturedAs::value) shape += argument.bytes;
  }
  const size_t hash = std::hash<std::string>()(shape);
  return Shared<SeenLaunches>::use([&](SeenLaunches& seen) -> std::optional<size_t> {
    if (seen[kernel].contains(hash)) return std::nullopt;
    if (seen[kernel].size() == most_launches_of_a_kernel) {
      throw NotCapturable("it has more than " + std::to_string(most_launches_of_a_kernel) +
                          " distinct launches; the first are kept");
    }
    return *seen[kernel].insert(hash).first;
  });
}

void capture(cl_command_queue queue, cl_kernel kernel, clq::CapturedLaunch launch, const std::vector<cl_event>& waits) {
  auto* program = ask<cl_program>(real().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
  const std::string source = own_source(program);
  if (source.empty())
    throw NotCapturable("its program was linked or loaded, and has no source; a cache of binaries does that");
  launch.options = own_options(program);
  const SetArguments set = Shared<KernelArguments>::use([&](KernelArguments& all) { return all[kernel]; });
  if (set.size() != ask<cl_uint>(real().clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS)) {
    throw NotCapturable("it takes shared memory, or an argument is not set");
  }
  std::uint64_t bytes = source.size();
  for (const auto& [index, argument] : set) {
    const auto& described = launch.arguments.emplace_back(describe_argument(kernel, index, argument));
    if (described.is_read && described.form != CapturedAs::null) bytes += described.size;
  }
  refuse_shared_memory(launch, set);
  if (!Shared<UnsetUserEvents>::use([](UnsetUserEvents& unset) { return unset.empty(); })) {
    throw NotCapturable("its input may be waiting for a user event");
  }
  const auto hash = hash_if_new(launch, source, set);
  if (!hash) return;

  const FolderTurn turn(plan().capture_folder);
  const fs::path folder = fs::path(plan().capture_folder) / std::to_string(*hash);
  if (exists(folder)) return;
  if (bytes_in(plan().capture_folder) + bytes > plan().capture_bytes)
    throw NotCapturable("it does not fit within --capture-limit");
  create_directory(folder);
  for (cl_event event : waits)
    real().clFlush(ask<cl_command_queue>(real().clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE));
  for (const auto& [index, argument] : set) {
    write_captured(folder / std::to_string(index), contents_of(launch.arguments[index], argument, queue, waits));
  }
  resolve_typedefs(program, devices_of(queue).at(0), launch.arguments);
  launch.working_folder = fs::current_path();
  write_captured(folder / clq::captured_source_name, source);
  write_captured(folder / clq::captured_record_name, record_of(launch));
}

void try_to_capture(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                    const size_t* global, const size_t* local, cl_uint count, const cl_event* waits, cl_event*) {
  if (!global || dimensions < 1 || dimensions > 3 || (count > 0 && !waits)) return;
  if (std::count(global, global + dimensions, 0) > 0) return;
  const auto sizes = [&](const size_t* first) {
    return first ? std::vector(first, first + dimensions) : std::vector<size_t>();
  };
  const std::string name = ask_text(real().clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  try {
    capture(queue, kernel, {.kernel = name, .global = sizes(global), .local = sizes(local), .offset = sizes(offset)},
            {waits, waits + count});
  } catch (const std::exception& error) {
    note({.what = Happening::not_captured, .text = name + ": " + error.what()});
  }
}

void follow_arguments() {
  wrap<&Api::clSetKernelArg>([](auto& next, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
    const cl_int code = next(kernel, index, size, value);
    if (code != CL_SUCCESS) return code;
    const SetArgument set{size, value ? Bytes(static_cast<const char*>(value), size) : ""};
    Shared<KernelArguments>::use([&](KernelArguments& all) { all[kernel][index] = set; });
    return code;
  });
  before<&Api::clSetKernelArgSVMPointer>([](cl_kernel kernel, cl_uint index, const void*) {
    Shared<KernelArguments>::use([&](KernelArguments& all) { all[kernel].erase(index); });
  });
  wrap<&Api::clCloneKernel>([](auto& next, cl_kernel kernel, cl_int* code) {
    cl_kernel clone = next(kernel, code);
    Shared<KernelArguments>::use([&](KernelArguments& all) { all[clone] = all[kernel]; });
    return clone;
  });
  before<&Api::clReleaseKernel>([](cl_kernel kernel) {
    if (ask<cl_uint>(real().clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT) != 1) return;
    Shared<KernelArguments>::use([&](KernelArguments& all) { all.erase(kernel); });
  });
}

// Reading an input that waits for one would stop the thread that is to set it.
void follow_user_events() {
  wrap<&Api::clCreateUserEvent>([](auto& next, auto... arguments) {
    cl_event event = next(arguments...);
    if (event) Shared<UnsetUserEvents>::use([&](UnsetUserEvents& unset) { unset.insert(event); });
    return event;
  });
  before<&Api::clSetUserEventStatus>([](cl_event event, cl_int) {
    Shared<UnsetUserEvents>::use([&](UnsetUserEvents& unset) { unset.erase(event); });
  });
}

}  // namespace

void add_argument_names() {
  if (plan().capture_folder.empty()) return;
  wrap<&Api::clBuildProgram>([](auto& next, cl_program program, cl_uint count, const cl_device_id* devices,
                                const char* options, auto... rest) {
    const auto is_before_1_2 = [](cl_device_id device) {
      return ask_text(real().clGetDeviceInfo, device, CL_DEVICE_VERSION) < "OpenCL 1.2";
    };
    if (own_source(program).empty() || std::ranges::any_of(devices_of(program), is_before_1_2))
      return next(program, count, devices, options, rest...);
    const std::string given = options && *options ? options + std::string(" ") : "";
    return next(program, count, devices, (given + "-cl-kernel-arg-info").c_str(), rest...);
  });
}

void add_capture() {
  if (plan().capture_folder.empty()) return;
  follow_arguments();
  follow_user_events();
  before<&Api::clEnqueueNDRangeKernel>(try_to_capture);
  before<&Api::clEnqueueTask>([](cl_command_queue queue, cl_kernel kernel, auto... events) {
    const size_t one = 1;
    try_to_capture(queue, kernel, 1, nullptr, &one, &one, events...);
  });
}

}  // namespace stand_in
