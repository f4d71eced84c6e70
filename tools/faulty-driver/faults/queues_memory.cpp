// Faults in transfers, maps, sub-buffers and shared virtual memory.
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <set>

#include "fault.hpp"

namespace faulty {
namespace {

uintptr_t address_of(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// `edit(flags, host pointer)` changes them before a buffer is made.
template <class Edit>
void edit_new_buffers(Edit edit) {
  edit_arguments<&Api::clCreateBuffer>(
      [=](auto&, cl_mem_flags& flags, auto&, void*& host, auto&) { edit(flags, host); });
}

}  // namespace

FAULT("copies-in-whole-words") {
  edit_arguments<&Api::clEnqueueCopyBuffer>(
      [](auto&, auto&, auto&, size_t& source, auto&...) { source &= ~size_t{3}; });
}

FAULT("some-writes-refused") {
  refuse<&Api::clEnqueueWriteBuffer>(CL_INVALID_VALUE,
                                     [](auto, auto, auto, size_t offset, size_t size, const void* from, auto...) {
                                       Dl_info image{};
                                       const bool static_data = dladdr(from, &image) != 0;
                                       return static_data || (offset > 0 && size < 16);
                                     });
}

FAULT("rectangles-ignore-host-pitch") {
  edit_arguments<&Api::clEnqueueReadBufferRect>([](auto&, auto&, auto&, auto&, auto&, auto&, auto&, auto&, size_t& row,
                                                   size_t& slice, auto&...) { row = slice = 0; });
}

FAULT("fills-repeat-one-word") {
  edit_arguments<&Api::clEnqueueFillBuffer>(
      [](auto&, auto&, auto&, size_t& size, auto&...) { size = std::min<size_t>(size, 4); });
  edit_arguments<&Api::clEnqueueSVMMemFill>(
      [](auto&, auto&, auto&, size_t& size, auto&...) { size = std::min<size_t>(size, 4); });
}

FAULT("fills-of-one-element-dropped") {
  refuse<&Api::clEnqueueFillBuffer>(CL_SUCCESS, [](auto, auto, auto, size_t pattern_size, auto, size_t size, auto...) {
    return size == pattern_size;
  });
}

// A fill with a long pattern that has to wait is put off until the next read, and looks at its pattern only then.
FAULT("fills-keep-the-pattern-pointer") {
  static std::function<void()> put_off;
  refuse<&Api::clEnqueueFillBuffer>(CL_SUCCESS, [](auto queue, auto buffer, auto pattern, auto pattern_size,
                                                   auto offset, auto size, cl_uint count, auto...) {
    if (count == 0 || pattern_size <= 16) return false;
    put_off = [=] {
      real().clEnqueueFillBuffer(queue, buffer, pattern, pattern_size, offset, size, 0, nullptr, nullptr);
    };
    return true;
  });
  before<&Api::clEnqueueReadBuffer>([](auto...) {
    if (put_off) put_off();
    put_off = nullptr;
  });
}

FAULT("fills-stop-at-64-kib") {
  edit_arguments<&Api::clEnqueueFillBuffer>(
      [](auto&, auto&, auto&, auto&, auto&, size_t& size, auto&...) { size = std::min<size_t>(size, 1 << 16); });
}

FAULT("migration-crashes") {
  before<&Api::clEnqueueMigrateMemObjects>([](auto...) { crash(); });
}

FAULT("transfer-errors-misnamed") {
  swap_code<&Api::clEnqueueWriteBuffer>(CL_INVALID_VALUE, CL_OUT_OF_RESOURCES);
  swap_code<&Api::clEnqueueSVMMemcpy>(CL_MEM_COPY_OVERLAP, CL_INVALID_VALUE);
}

FAULT("maps-in-whole-words") {
  edit_arguments<&Api::clEnqueueMapBuffer>(
      [](auto&, auto&, auto&, auto&, size_t& offset, auto&...) { offset &= ~size_t{3}; });
}

FAULT("write-maps-start-empty") {
  wrap<&Api::clEnqueueMapBuffer>([](auto& next, auto queue, auto buffer, auto blocking, cl_map_flags access,
                                    auto offset, size_t size, auto... rest) {
    void* mapped = next(queue, buffer, blocking, access, offset, size, rest...);
    return mapped && access == CL_MAP_WRITE ? std::memset(mapped, 0, size) : mapped;
  });
}

FAULT("one-map-for-each-buffer") {
  static std::set<cl_mem> mapped;
  before<&Api::clEnqueueMapBuffer>([](auto, cl_mem buffer, auto...) { mapped.insert(buffer); });
  refuse<&Api::clEnqueueUnmapMemObject>(CL_INVALID_VALUE,
                                        [](auto, cl_mem buffer, auto...) { return mapped.erase(buffer) == 0; });
}

FAULT("host-copy-lost-with-allocation") {
  edit_new_buffers([](cl_mem_flags& flags, void*& host) {
    if (flags & CL_MEM_ALLOC_HOST_PTR) flags &= ~CL_MEM_COPY_HOST_PTR, host = nullptr;
  });
}

FAULT("host-pointers-ignored") {
  edit_new_buffers([](cl_mem_flags& flags, void*& host) {
    if (flags & CL_MEM_USE_HOST_PTR) flags &= ~CL_MEM_USE_HOST_PTR, host = nullptr;
  });
}

FAULT("large-host-copies-put-off") {
  edit_arguments<&Api::clCreateBuffer>([](auto&, cl_mem_flags& flags, size_t size, auto&...) {
    const bool only_copies = (flags & CL_MEM_COPY_HOST_PTR) && !(flags & CL_MEM_ALLOC_HOST_PTR);
    if (only_copies && size > 1 << 16) flags ^= CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR;
  });
}

FAULT("host-pointers-need-a-page") {
  refuse<&Api::clCreateBuffer>(CL_INVALID_HOST_PTR, [](auto, cl_mem_flags flags, auto, void* host, auto) {
    return (flags & CL_MEM_USE_HOST_PTR) && address_of(host) % 4096 != 0;
  });
}

FAULT("sub-buffers-start-at-zero") {
  wrap<&Api::clCreateSubBuffer>([](auto& next, auto parent, auto flags, auto type, const void* asked, cl_int* code) {
    const cl_buffer_region region{0, static_cast<const cl_buffer_region*>(asked)->size};
    return next(parent, flags, type, &region, code);
  });
}

FAULT("copies-read-the-parent-of-a-sub-buffer") {
  edit_arguments<&Api::clEnqueueCopyBuffer>([](auto&, cl_mem& source, auto&...) {
    if (auto* parent = ask<cl_mem>(real().clGetMemObjectInfo, source, CL_MEM_ASSOCIATED_MEMOBJECT)) source = parent;
  });
}

// A write that does not block goes straight to memory, and only its event takes its turn.
FAULT("writes-skip-the-queue") {
  static std::map<cl_mem, char*> storage;
  before<&Api::clEnqueueWriteBuffer>([](cl_command_queue queue, cl_mem buffer, cl_bool blocking, auto...) {
    if (!blocking) return;
    void* mapped = real().clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 1, 0, nullptr, nullptr, nullptr);
    real().clEnqueueUnmapMemObject(queue, buffer, mapped, 0, nullptr, nullptr);
    storage[buffer] = static_cast<char*>(mapped);  // PoCL maps a buffer where it lies.
  });
  before<&Api::clReleaseMemObject>([](cl_mem buffer) {
    if (ask<cl_uint>(real().clGetMemObjectInfo, buffer, CL_MEM_REFERENCE_COUNT) == 1) storage.erase(buffer);
  });
  wrap<&Api::clEnqueueWriteBuffer>([](auto& next, auto queue, cl_mem buffer, cl_bool blocking, size_t offset,
                                      size_t size, const void* from, auto... events) {
    if (blocking || !storage.contains(buffer)) return next(queue, buffer, blocking, offset, size, from, events...);
    std::memcpy(storage[buffer] + offset, from, size);
    return real().clEnqueueMarkerWithWaitList(queue, events...);
  });
}

FAULT("svm-arguments-lose-their-offset") {
  static std::set<const void*> allocations;
  wrap<&Api::clSVMAlloc>([](auto& next, auto... arguments) {
    void* made = next(arguments...);
    allocations.insert(made);
    return made;
  });
  edit_arguments<&Api::clSetKernelArgSVMPointer>(
      [](auto&, auto&, const void*& pointer) { pointer = *--allocations.upper_bound(pointer); });
}

FAULT("svm-half-implemented") {
  refuse<&Api::clSetKernelExecInfo>(CL_INVALID_VALUE);
  refuse<&Api::clEnqueueSVMMemcpy>(CL_SUCCESS);
  refuse<&Api::clEnqueueSVMFree>(CL_SUCCESS);
  wrap<&Api::clSVMAlloc>([](auto& next, auto context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    const bool supported = !(flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) && alignment <= 16;
    return supported ? next(context, flags, size, alignment) : nullptr;
  });
}

// Allocations are aligned to 128 bytes, so this drops a small offset into one.
FAULT("svm-copy-drops-offsets") {
  static std::set<uintptr_t> starts;
  wrap<&Api::clSVMAlloc>([](auto& next, auto... arguments) {
    void* start = next(arguments...);
    starts.insert(address_of(start));
    return start;
  });
  edit_arguments<&Api::clEnqueueSVMMemcpy>([](auto&, auto&, void*& to, const void*& from, auto&...) {
    const auto start_of = [](const void* inside) {
      const auto address = address_of(inside), aligned = address / 128 * 128;
      return reinterpret_cast<void*>(starts.contains(aligned) ? aligned : address);
    };
    to = start_of(to);
    from = start_of(from);
  });
}

FAULT("svm-copies-in-whole-words") {
  edit_arguments<&Api::clEnqueueSVMMemcpy>(
      [](auto&, auto&, auto&, auto&, size_t& size, auto&...) { size = std::max<size_t>(size & ~size_t{3}, 1); });
}

FAULT("svm-free-takes-one-pointer") {
  edit_arguments<&Api::clEnqueueSVMFree>([](auto&, cl_uint& count, auto&...) { count = std::min(count, 1U); });
}

FAULT("svm-unclaimed") { claim<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES, 0); }

FAULT("migration-drops-contents") {
  before<&Api::clEnqueueMigrateMemObjects>(
      [](cl_command_queue queue, cl_uint, const cl_mem* objects, auto, cl_uint waits, const cl_event* wait_list, auto) {
        const cl_uchar zero = 0;
        const auto size = ask<size_t>(real().clGetMemObjectInfo, objects[0], CL_MEM_SIZE);
        real().clEnqueueFillBuffer(queue, objects[0], &zero, 1, 0, size, waits, wait_list, nullptr);
      });
}

// Every map for writing is taken as one that invalidates its region.
FAULT("write-map-loses-old-contents") {
  wrap<&Api::clEnqueueMapBuffer>([](auto& next, auto queue, auto buffer, cl_bool blocking, cl_map_flags flags,
                                    auto offset, size_t size, auto... rest) {
    void* mapped = next(queue, buffer, blocking, flags, offset, size, rest...);
    if (mapped && blocking && flags == CL_MAP_WRITE) std::memset(mapped, 0, size);
    return mapped;
  });
}

FAULT("rectangle-origin-wraps-in-its-row") {
  wrap<&Api::clEnqueueReadBufferRect>([](auto& next, auto queue, auto buffer, auto blocking, const size_t* origin,
                                         auto host_origin, auto region, size_t row_pitch, auto... rest) {
    const std::array wrapped{row_pitch > 0 ? origin[0] % row_pitch : origin[0], origin[1], origin[2]};
    return next(queue, buffer, blocking, wrapped.data(), host_origin, region, row_pitch, rest...);
  });
}

FAULT("released-buffers-are-kept") { refuse<&Api::clReleaseMemObject>(CL_SUCCESS); }

}  // namespace faulty
