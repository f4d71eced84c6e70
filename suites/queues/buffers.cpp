// Buffers that the host or another buffer can see into: maps, host pointers and sub-buffers.
#include <cstring>

#include "commands.hpp"

namespace clq {
namespace {

// Host memory that outlives any buffer made on it, however late the driver lets go.
cl_uint* page_of_host_memory() {
  alignas(4096) static std::array<cl_uint, 1024> page;
  return page.data();
}

template <class T>
std::vector<T> read_by_mapping(const Gpu& gpu, const cl::Buffer& buffer, size_t offset, size_t count) {
  auto* mapped = static_cast<T*>(gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, offset, count * sizeof(T)));
  std::vector<T> contents(mapped, mapped + count);
  gpu.queue.enqueueUnmapMemObject(buffer, mapped);
  gpu.queue.finish();
  return contents;
}

// Writes `changed` bytes at the start of a mapped region, and checks the whole buffer.
void check_write_by_mapping(const Gpu& gpu, cl_mem_flags flags, cl_map_flags access, size_t changed) {
  const size_t offset = 4099, size = 1000;
  Octets expected = varied_bytes(8192);
  const cl::Buffer buffer(gpu.context, flags, expected.size());
  gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, expected.size(), expected.data());
  std::copy_n(varied_bytes(changed, 1).begin(), changed, &expected[offset]);
  void* mapped = gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, access, offset, size);
  std::memcpy(mapped, &expected[offset], changed);
  gpu.queue.enqueueUnmapMemObject(buffer, mapped);
  expect_values("the buffer", gpu.read<cl_uchar>(buffer), expected);
}

void check_kernel_on_host_memory(const Gpu& gpu, cl_mem_flags flags, cl_uint* memory) {
  const auto input = step_input();
  std::copy(input.begin(), input.end(), memory);
  const cl::Buffer buffer(gpu.context, flags, step_items * sizeof(cl_uint), memory);
  gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 2U);
  expect_values("x", read_by_mapping<cl_uint>(gpu, buffer, 0, step_items), stepped(input, 2));
}

}  // namespace

// A driver with memory of its own maps by copying, and has to get the offset right in both directions.
PROBE({.id = "queues.map-for-reading",
       .summary = "A region mapped for reading shows the buffer's latest bytes, at any offset",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "Once the map has completed, the pointer gives the latest contents of the region.",
       .workaround = "Use clEnqueueReadBuffer."}) {
  const Octets data = varied_bytes(8192);
  const auto shows = [&](const std::function<Octets(const cl::Buffer&, size_t, size_t)>& fetch) {
    Cases cases;
    for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR}) {
      const cl::Buffer buffer(gpu.context, flags, data.size());
      gpu.queue.enqueueCopyBuffer(gpu.buffer(data), buffer, 0, 0, data.size());
      for (const size_t offset : {0, 1, 4099, 8092}) {
        cases.check(text("flags ", flags, " at ", offset), [&] {
          expect_values("the region", fetch(buffer, offset, 100), Octets(&data[offset], &data[offset] + 100));
        });
      }
    }
    cases.expect_all_held();
  };
  const auto read = [&](const cl::Buffer& buffer, size_t offset, size_t size) {
    Octets bytes(size);
    gpu.queue.enqueueReadBuffer(buffer, CL_TRUE, offset, size, bytes.data());
    return bytes;
  };
  CONTROL { shows(read); }
  TRIGGER {
    shows(
        [&](const cl::Buffer& from, size_t at, size_t size) { return read_by_mapping<cl_uchar>(gpu, from, at, size); });
  }
  WORKAROUND { shows(read); }
}

// A driver that takes CL_MAP_WRITE for "write only" sends back rubbish for the bytes that the host did not touch. And
// graphics APIs have a flag that discards the whole buffer, which is not the one for an invalidated region.
PROBE({.id = "queues.map-for-writing",
       .summary = "Writes through a map reach the buffer, and its other bytes are kept",
       .spec = api_spec("CL_MAP_WRITE"),
       .rule = "A region mapped for writing starts with the latest contents. Invalidating discards that region alone.",
       .needs = {with_opencl(1, 2)},
       .workaround = "Map with CL_MAP_READ | CL_MAP_WRITE."}) {
  const auto keeps_rest = [&](cl_map_flags for_part, cl_map_flags for_whole) {
    Cases cases;
    for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_ALLOC_HOST_PTR}) {
      cases.check(text("part of a region, flags ", flags), [&] { check_write_by_mapping(gpu, flags, for_part, 10); });
      cases.check(text("a whole region, flags ", flags), [&] { check_write_by_mapping(gpu, flags, for_whole, 1000); });
    }
    cases.expect_all_held();
  };
  const cl_map_flags both = CL_MAP_READ | CL_MAP_WRITE;
  CONTROL { keeps_rest(both, both); }
  TRIGGER { keeps_rest(CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION); }
  WORKAROUND { keeps_rest(both, both); }
}

// The pointer is known as soon as the call returns, so a whole pipeline of maps and unmaps can be enqueued in advance.
// Early Rusticl refuses the unmap.
PROBE({.id = "queues.non-blocking-map",
       .summary = "A non-blocking map gives the data once it completes, and its unmap can be enqueued at once",
       .spec = api_spec("clEnqueueUnmapMemObject"),
       .rule = "Any pointer that a map returned can be unmapped. Only reading through it has to wait for the map.",
       .builds_on = {"queues.map-for-reading"},
       .workaround = "Make every map a blocking one."}) {
  const auto maps = [&](cl_bool blocking) {
    Cases cases;
    for (const bool wait : {true, false}) {
      cases.check(wait ? "read after the map" : "unmapped at once", [&] {
        const cl::Buffer buffer = gpu.buffer(varied_bytes(64));
        cl::Event event;
        auto* mapped =
            static_cast<cl_uchar*>(gpu.queue.enqueueMapBuffer(buffer, blocking, CL_MAP_READ, 0, 64, nullptr, &event));
        if (wait) event.wait(), expect_values("the region", Octets(mapped, mapped + 64), varied_bytes(64));
        gpu.queue.enqueueUnmapMemObject(buffer, mapped);
        expect_values("the buffer", gpu.read<cl_uchar>(buffer), varied_bytes(64));
      });
    }
    cases.expect_all_held();
  };
  TRIGGER { maps(CL_FALSE); }
  WORKAROUND { maps(CL_TRUE); }
}

// A driver that keeps one record for each buffer, or for each address, loses count.
PROBE({.id = "queues.several-maps-at-once",
       .summary = "Overlapping regions can be mapped for reading at once, and unmapped one by one",
       .spec = api_spec("accessing-mapped-regions"),
       .rule = "Any number of maps for reading may overlap, and each has its own unmap.",
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    const Octets data = varied_bytes(512);
    const cl::Buffer buffer = gpu.buffer(data);
    std::vector<std::pair<size_t, cl_uchar*>> maps;
    for (const size_t offset : {0, 0, 128}) {
      maps.emplace_back(offset,
                        static_cast<cl_uchar*>(gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, offset, 256)));
    }
    for (const auto& [offset, mapped] : maps) {
      expect_values("the region", Octets(mapped, mapped + 256), Octets(&data[offset], &data[offset] + 256));
      gpu.queue.enqueueUnmapMemObject(buffer, mapped);
      gpu.queue.finish();
    }
  }
}

// The program owns its memory again as soon as the buffer exists.
PROBE({.id = "queues.copy-host-pointer",
       .summary = "CL_MEM_COPY_HOST_PTR takes its copy at once, whatever the other flags",
       .spec = api_spec("CL_MEM_COPY_HOST_PTR"),
       .rule = "The data is copied before clCreateBuffer returns, with CL_MEM_ALLOC_HOST_PTR too.",
       .workaround = "Create the buffer empty, and write to it."}) {
  const auto starts_with_data = [&](bool by_writing) {
    Cases cases;
    for (const cl_mem_flags flags : {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_ALLOC_HOST_PTR}) {
      cases.check(text("flags ", flags), [&] {
        const Octets data = varied_bytes(5000, flags + 64 * by_writing);  // Unlike any that freed memory still holds.
        Octets source = data;
        const auto buffer = by_writing
                                ? cl::Buffer(gpu.context, flags, source.size())
                                : cl::Buffer(gpu.context, flags | CL_MEM_COPY_HOST_PTR, source.size(), source.data());
        if (by_writing) gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, source.size(), source.data());
        std::fill(source.begin(), source.end(), 0);
        expect_values("the buffer", gpu.read<cl_uchar>(buffer), data);
      });
    }
    cases.expect_all_held();
  };
  CONTROL { starts_with_data(true); }
  TRIGGER { starts_with_data(false); }
  WORKAROUND { starts_with_data(true); }
}

// Zero-copy buffers are how programs avoid transfers on devices that share the host's memory.
PROBE({.id = "queues.use-host-pointer",
       .summary = "A kernel works on a CL_MEM_USE_HOST_PTR buffer, and a map shows its results",
       .spec = api_spec("CL_MEM_USE_HOST_PTR"),
       .rule = "The host's memory gives the first contents. A driver may cache it, but a map gives the latest bits.",
       .builds_on = {"build.trivial-kernel", "queues.map-for-reading"},
       .workaround = "Do without zero-copy: use CL_MEM_COPY_HOST_PTR."}) {
  TRIGGER { check_kernel_on_host_memory(gpu, CL_MEM_USE_HOST_PTR, page_of_host_memory()); }
  WORKAROUND { check_kernel_on_host_memory(gpu, CL_MEM_COPY_HOST_PTR, page_of_host_memory()); }
}

// A pointer into an array is aligned for its elements and no more, while vectorised kernels may count on more.
// FluidX3D uses only memory that is aligned to a page.
PROBE({.id = "queues.use-unaligned-host-pointer",
       .kind = Kind::portability,
       .summary = "CL_MEM_USE_HOST_PTR works with memory that is aligned only for its elements",
       .spec = api_spec("CL_MEM_USE_HOST_PTR"),
       .rule = "The application must align the memory for the kernel's data type; drivers have asked for more.",
       .reports =
           {"https://github.com/ProjectPhysX/FluidX3D/blob/014e7eefb8a6e335a940ae3076dba86d93d991eb/src/opencl.hpp"},
       .builds_on = {"queues.use-host-pointer"},
       .workaround = "Align the memory to 4096 bytes."}) {
  TRIGGER { check_kernel_on_host_memory(gpu, CL_MEM_USE_HOST_PTR, page_of_host_memory() + 1); }
  WORKAROUND { check_kernel_on_host_memory(gpu, CL_MEM_USE_HOST_PTR, page_of_host_memory()); }
}

// Programs map such a buffer only to synchronise, and go on through their own pointer.
PROBE({.id = "queues.map-updates-host-pointer",
       .summary = "Mapping a CL_MEM_USE_HOST_PTR buffer updates the host's memory, and points into it",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "After the map, host_ptr holds the latest bits of the region, and the pointer is derived from it.",
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    cl_uint* memory = page_of_host_memory();
    std::fill_n(memory, 1024, 0);
    const cl::Buffer buffer(gpu.context, CL_MEM_USE_HOST_PTR, size_t{4096}, static_cast<void*>(memory));
    gpu.queue.enqueueCopyBuffer(gpu.buffer<cl_uint>({4, 2}), buffer, 0, 400, 8);
    void* mapped = gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, 400, 8);
    const std::vector<cl_uint> seen(memory + 100, memory + 102);
    gpu.queue.enqueueUnmapMemObject(buffer, mapped);
    gpu.queue.finish();
    expect(mapped == memory + 100, "the map to point at host_ptr + 400", "another address");
    expect_values("the host's memory", seen, {4, 2});
  }
}

// Bindings rebuild their own objects from these answers. For a sub-buffer's host pointer, Intel's CPU runtime adds the
// size in place of the origin.
PROBE({.id = "queues.buffer-queries",
       .summary = "A buffer and its sub-buffer give their size, flags, host pointer, parent and offset",
       .spec = api_spec("clGetMemObjectInfo"),
       .rule = "The queries give what the buffer was made with. A sub-buffer inherits access flags and host pointer.",
       .needs = {with_opencl(1, 2)},
       .workaround = "Work a host pointer out from CL_MEM_FLAGS, the parent's host pointer and CL_MEM_OFFSET."}) {
  const size_t origin = sub_buffer_alignment(gpu);
  static Octets memory;
  memory.resize(2 * origin);
  const cl_mem_flags access = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
  const cl::Buffer parent(gpu.context, access | CL_MEM_USE_HOST_PTR, memory.size(), memory.data());
  const cl::Buffer child = sub_buffer_of(parent, origin, 8), copied = gpu.buffer<cl_int>({1});
  const auto answers = [&](const std::function<void*(const cl::Buffer&)>& pointer_of) {
    Cases cases;
    const auto equal = [&]<class T>(const std::string& name, const T& observed,
                                    const std::type_identity_t<T>& expected) {
      cases.check(name, [&] { expect_equal("the answer", observed, expected); });
    };
    const auto host_pointer = [&](const cl::Buffer& of) -> std::string {
      const auto offset = reinterpret_cast<uintptr_t>(pointer_of(of)) - reinterpret_cast<uintptr_t>(memory.data());
      if (offset < memory.size()) return text("host_ptr + ", offset);
      return pointer_of(of) ? "another address" : "null";
    };
    equal("flags", parent.getInfo<CL_MEM_FLAGS>(), access | CL_MEM_USE_HOST_PTR);
    equal("offset", parent.getInfo<CL_MEM_OFFSET>(), 0);
    equal("host pointer", host_pointer(parent), "host_ptr + 0");
    equal("host pointer of a copy", host_pointer(copied), "null");
    equal("sub-buffer's size", child.getInfo<CL_MEM_SIZE>(), 8);
    equal("sub-buffer's offset", child.getInfo<CL_MEM_OFFSET>(), origin);
    equal("sub-buffer's access flags", child.getInfo<CL_MEM_FLAGS>() & ~CL_MEM_USE_HOST_PTR, access);
    equal("sub-buffer's host pointer", host_pointer(child), text("host_ptr + ", origin));
    equal("sub-buffer names its parent", child.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()() == parent(), true);
    cases.expect_all_held();
  };
  CONTROL { expect_equal("CL_MEM_TYPE", parent.getInfo<CL_MEM_TYPE>(), CL_MEM_OBJECT_BUFFER); }
  TRIGGER {
    answers([](const cl::Buffer& of) { return of.getInfo<CL_MEM_HOST_PTR>(); });
  }
  WORKAROUND {
    answers([](const cl::Buffer& of) -> void* {
      const cl::Memory above = of.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>();
      const cl::Memory& whole = above() ? above : of;
      if (!(whole.getInfo<CL_MEM_FLAGS>() & CL_MEM_USE_HOST_PTR)) return nullptr;
      return static_cast<char*>(whole.getInfo<CL_MEM_HOST_PTR>()) + of.getInfo<CL_MEM_OFFSET>();
    });
  }
}

// Every command has to add the origin, and a driver that keeps copies has to know that two objects share bytes.
PROBE({.id = "queues.sub-buffer-aliases-parent",
       .summary = "What any command does to a sub-buffer shows in its parent, and the reverse",
       .spec = api_spec("clCreateSubBuffer"),
       .rule = "A sub-buffer refers to a region of its parent's data store.",
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.map-for-reading"},
       .workaround = "Give the commands the parent and an offset."}) {
  const size_t origin = sub_buffer_alignment(gpu), size = 16;
  const Octets patch(size, 0xab);
  const auto shares_bytes = [&](bool through_parent) {
    Cases cases;
    const auto patches = [&](const std::string& name, const std::function<void(const cl::Buffer&, size_t)>& command) {
      cases.check(name, [&] {
        Octets expected = varied_bytes(2 * origin + 64);
        const cl::Buffer parent = gpu.buffer(expected), child = sub_buffer_of(parent, origin, 64);
        through_parent ? command(parent, origin + size) : command(child, size);
        std::copy(patch.begin(), patch.end(), &expected[origin + size]);
        expect_values("the parent", gpu.read<cl_uchar>(parent), expected);
        if (through_parent) return;
        expect_values("the sub-buffer", gpu.read<cl_uchar>(child), Octets(&expected[origin], &expected[origin + 64]));
      });
    };
    const auto& queue = gpu.queue;
    patches("write",
            [&](const cl::Buffer& to, size_t at) { queue.enqueueWriteBuffer(to, CL_TRUE, at, size, patch.data()); });
    patches("copy",
            [&](const cl::Buffer& to, size_t at) { queue.enqueueCopyBuffer(gpu.buffer(patch), to, 0, at, size); });
    patches("rectangle", [&](const cl::Buffer& to, size_t at) {
      const std::array<size_t, 3> corner{at, 0, 0}, zero{}, box{size, 1, 1};
      queue.enqueueWriteBufferRect(to, CL_TRUE, corner, zero, box, 0, 0, 0, 0, patch.data());
    });
    patches("map", [&](const cl::Buffer& to, size_t at) {
      void* mapped = queue.enqueueMapBuffer(to, CL_TRUE, CL_MAP_WRITE, at, size);
      queue.enqueueUnmapMemObject(to, std::memcpy(mapped, patch.data(), size));
    });
    if (gpu.version() >= Version{1, 2}) {
      patches("fill", [&](const cl::Buffer& to, size_t at) { queue.enqueueFillBuffer(to, patch[0], at, size); });
    }
    cases.expect_all_held();
  };
  TRIGGER { shares_bytes(false); }
  WORKAROUND { shares_bytes(true); }
}

// Allocators carve one buffer up like this. PoCL tripped an assertion when the pieces left gaps in their parent.
PROBE({.id = "queues.sibling-sub-buffers",
       .summary = "A kernel can take two sub-buffers of one parent, which end just short of the alignment",
       .spec = api_spec("clCreateSubBuffer"),
       .rule = "Only the origin must be aligned, and sub-buffers that do not overlap may be used together.",
       .reports = {"https://github.com/pocl/pocl/issues/1962"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass the parent, and the offsets as arguments."}) {
  const cl_uint unit = sub_buffer_alignment(gpu);
  const auto adds = [&](bool through_parent) {
    const cl::Kernel kernel = gpu.kernel(R"(kernel void k(global uchar* x, global const uchar* y, uint at, uint from) {
      x[at + get_global_id(0)] += y[from + get_global_id(0)];
    })");
    Octets expected = varied_bytes(3 * unit);
    const cl::Buffer parent = gpu.buffer(expected);
    const cl::Buffer x = sub_buffer_of(parent, unit, unit - 1), y = sub_buffer_of(parent, 2 * unit, unit - 1);
    through_parent ? gpu.launch(kernel, unit - 1, 1, parent, parent, unit, 2 * unit)
                   : gpu.launch(kernel, unit - 1, 1, x, y, 0U, 0U);
    for (size_t i = 0; i < unit - 1; ++i) expected[unit + i] += expected[2 * unit + i];
    expect_values("the parent", gpu.read<cl_uchar>(parent), expected);
  };
  TRIGGER { adds(false); }
  WORKAROUND { adds(true); }
}

}  // namespace clq
