// Buffers that the host or another buffer can see into: host pointers and sub-buffers.
#include <cstring>

#include "commands.hpp"
#include "host_system.hpp"

namespace clq {
namespace {

constexpr size_t host_memory_bytes = 4096;

// Host memory that outlives any buffer made on it, however late the driver lets go.
cl_uint* page_of_host_memory() {
  static auto* const page = new (std::align_val_t{page_bytes()}) cl_uint[host_memory_bytes / sizeof(cl_uint)]{};
  return page;
}

void check_kernel_on_host_memory(const Gpu& gpu, cl_mem_flags flags, cl_uint* memory) {
  const auto input = step_input();
  std::copy(input.begin(), input.end(), memory);
  const cl::Buffer buffer(gpu.context, flags, step_items * sizeof(cl_uint), memory);
  gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 2U);
  expect_values("x", read_by_mapping<cl_uint>(gpu, buffer, 0, step_items), stepped(input, 2));
}

enum class Patching { write, copy, write_rect, copy_rect, map, fill };

// The bytes of `patch` are all alike, so that a fill can make it too.
void apply_patch(const Gpu& gpu, Patching patching, const cl::Buffer& to, size_t at, const Octets& patch) {
  const size_t size = patch.size();
  const Triple corner{at, 0, 0}, zero{}, box{size, 1, 1};
  switch (patching) {
    case Patching::write:
      gpu.queue.enqueueWriteBuffer(to, CL_TRUE, at, size, patch.data());
      break;
    case Patching::copy:
      gpu.queue.enqueueCopyBuffer(gpu.buffer(patch), to, 0, at, size);
      break;
    case Patching::write_rect:
      gpu.queue.enqueueWriteBufferRect(to, CL_TRUE, corner, zero, box, 0, 0, 0, 0, patch.data());
      break;
    case Patching::copy_rect:
      gpu.queue.enqueueCopyBufferRect(gpu.buffer(patch), to, zero, corner, box, 0, 0, 0, 0);
      break;
    case Patching::map: {
      void* mapped = gpu.queue.enqueueMapBuffer(to, CL_TRUE, CL_MAP_WRITE, at, size);
      std::memcpy(mapped, patch.data(), size);
      gpu.queue.enqueueUnmapMemObject(to, mapped);
      break;
    }
    case Patching::fill:
      with_opencl(1, 2)(gpu);
      gpu.queue.enqueueFillBuffer(to, patch[0], at, size);
      break;
  }
}

enum class Fetching { copy, read_rect, copy_rect, map };

Octets fetch_bytes(const Gpu& gpu, Fetching fetching, const cl::Buffer& from, size_t at, size_t size) {
  if (fetching == Fetching::map) return read_by_mapping<cl_uchar>(gpu, from, at, size);
  const Triple corner{at, 0, 0}, zero{}, box{size, 1, 1};
  Octets bytes(size);
  if (fetching == Fetching::read_rect) {
    gpu.queue.enqueueReadBufferRect(from, CL_TRUE, corner, zero, box, 0, 0, 0, 0, bytes.data());
    return bytes;
  }
  const cl::Buffer to = gpu.buffer(bytes);
  if (fetching == Fetching::copy) gpu.queue.enqueueCopyBuffer(from, to, at, 0, size);
  if (fetching == Fetching::copy_rect) gpu.queue.enqueueCopyBufferRect(from, to, corner, zero, box, 0, 0, 0, 0);
  return gpu.read<cl_uchar>(to);
}

// Whether a command is given the sub-buffer, or the parent and an offset.
enum class Addressed { sub_buffer, parent };

// A buffer, a sub-buffer of it, and some bytes of that which a command is to change or fetch.
struct ParentAndChild {
  static constexpr size_t child_size = 64, patch_at = 16;
  const Gpu& gpu;
  Addressed addressed;
  size_t origin = sub_buffer_alignment(gpu);
  Octets patch = Octets(16, 0xab), contents = varied_bytes(2 * origin + child_size);
  cl::Buffer parent = gpu.buffer(contents), child = sub_buffer_of(parent, origin, child_size);
  cl::Buffer named = addressed == Addressed::parent ? parent : child;
  size_t at = addressed == Addressed::parent ? origin + patch_at : patch_at;

  void expect_patched_by(Patching patching) {
    apply_patch(gpu, patching, named, at, patch);
    std::ranges::copy(patch, &contents[origin + patch_at]);
    expect_values("the parent", gpu.read<cl_uchar>(parent), contents);
    if (addressed == Addressed::parent) return;
    expect_values("the sub-buffer", gpu.read<cl_uchar>(child),
                  Octets(&contents[origin], &contents[origin + child_size]));
  }

  void expect_parents_patch_fetched_by(Fetching fetching) const {
    fetch_bytes(gpu, fetching, named, at, patch.size());  // A driver that keeps a copy for the sub-buffer has one now.
    apply_patch(gpu, Patching::write, parent, origin + patch_at, patch);
    expect_values("the bytes", fetch_bytes(gpu, fetching, named, at, patch.size()), patch);
  }
};

}  // namespace

// The program owns its memory again as soon as the buffer exists, however much a driver would save by putting a large
// copy off.
PROBE({.id = "queues.copy-host-pointer",
       .summary = "CL_MEM_COPY_HOST_PTR takes its copy at once, whatever the other flags",
       .spec = api_spec("CL_MEM_COPY_HOST_PTR"),
       .rule = "The data is copied before clCreateBuffer returns, with CL_MEM_ALLOC_HOST_PTR too.",
       .uses = {"clCreateBuffer", "CL_MEM_COPY_HOST_PTR"},
       .workaround = "Create the buffer empty, and write to it."},
      Cases<cl_mem_flags>{{"flags=READ_WRITE", CL_MEM_READ_WRITE},
                          {"flags=READ_ONLY", CL_MEM_READ_ONLY},
                          {"flags=WRITE_ONLY", CL_MEM_WRITE_ONLY},
                          {"flags=ALLOC_HOST_PTR", CL_MEM_ALLOC_HOST_PTR}}) {
  // The seeds make the data unlike any that freed memory still holds.
  const size_t copied_seed = 0, written_seed = 64;
  const auto starts_with_data = [&](const std::function<cl::Buffer(cl_mem_flags, Octets&)>& make, size_t seed) {
    cases.each([&](cl_mem_flags flags) {
      for (const size_t size : {5000, 1 << 20}) {
        const Octets data = varied_bytes(size, flags + seed);
        Octets source = data;
        const cl::Buffer buffer = make(flags, source);
        std::fill(source.begin(), source.end(), 0);
        expect_values("the buffer", gpu.read<cl_uchar>(buffer), data);
      }
    });
  };
  const auto copied = [&](cl_mem_flags flags, Octets& source) {
    return cl::Buffer(gpu.context, flags | CL_MEM_COPY_HOST_PTR, source.size(), source.data());
  };
  const auto written = [&](cl_mem_flags flags, Octets& source) {
    cl::Buffer buffer(gpu.context, flags, source.size());
    gpu.queue.enqueueWriteBuffer(buffer, CL_TRUE, 0, source.size(), source.data());
    return buffer;
  };
  CONTROL { starts_with_data(written, written_seed); }
  TRIGGER { starts_with_data(copied, copied_seed); }
  WORKAROUND { starts_with_data(written, written_seed); }
}

// Zero-copy buffers are how programs avoid transfers on devices that share the host's memory.
PROBE({.id = "queues.use-host-pointer",
       .summary = "A kernel works on a CL_MEM_USE_HOST_PTR buffer, and a map shows its results",
       .spec = api_spec("CL_MEM_USE_HOST_PTR"),
       .rule = "The host's memory gives the first contents. A driver may cache it, but a map gives the latest bits.",
       .uses = {"CL_MEM_USE_HOST_PTR"},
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
       .uses = {"CL_MEM_USE_HOST_PTR"},
       .reports =
           {"https://github.com/ProjectPhysX/FluidX3D/blob/014e7eefb8a6e335a940ae3076dba86d93d991eb/src/opencl.hpp"},
       .builds_on = {"queues.use-host-pointer"},
       .workaround = "Align the memory to a page: 4096 bytes on x86."}) {
  TRIGGER { check_kernel_on_host_memory(gpu, CL_MEM_USE_HOST_PTR, page_of_host_memory() + 1); }
  WORKAROUND { check_kernel_on_host_memory(gpu, CL_MEM_USE_HOST_PTR, page_of_host_memory()); }
}

// Programs map such a buffer only to synchronise, and go on through their own pointer.
PROBE({.id = "queues.map-updates-host-pointer",
       .summary = "Mapping a CL_MEM_USE_HOST_PTR buffer updates the host's memory, and points into it",
       .spec = api_spec("clEnqueueMapBuffer"),
       .rule = "After the map, host_ptr holds the latest bits of the region, and the pointer is derived from it.",
       .uses = {"clEnqueueMapBuffer", "CL_MEM_USE_HOST_PTR"},
       .builds_on = {"queues.map-for-reading"}}) {
  TRIGGER {
    const size_t first = 100, offset = first * sizeof(cl_uint), size = 2 * sizeof(cl_uint);
    cl_uint* memory = page_of_host_memory();
    std::fill_n(memory, host_memory_bytes / sizeof(cl_uint), 0);
    const cl::Buffer buffer(gpu.context, CL_MEM_USE_HOST_PTR, host_memory_bytes, static_cast<void*>(memory));
    gpu.queue.enqueueCopyBuffer(gpu.buffer<cl_uint>({4, 2}), buffer, 0, offset, size);
    void* mapped = gpu.queue.enqueueMapBuffer(buffer, CL_TRUE, CL_MAP_READ, offset, size);
    const std::vector<cl_uint> seen(memory + first, memory + first + 2);
    gpu.queue.enqueueUnmapMemObject(buffer, mapped);
    gpu.queue.finish();
    cases.check<"pointer">(
        [&] { expect(mapped == memory + first, text("the map to point at host_ptr + ", offset), "another address"); });
    cases.check<"contents">([&] { expect_values("the host's memory", seen, {4, 2}); });
  }
}

// Bindings rebuild their own objects from these answers. For a sub-buffer's host pointer, Intel's CPU runtime adds the
// size in place of the origin.
PROBE({.id = "queues.buffer-queries",
       .summary = "A buffer and its sub-buffer give their size, flags, host pointer, parent and offset",
       .spec = api_spec("clGetMemObjectInfo"),
       .rule = "The queries give what the buffer was made with. A sub-buffer inherits access flags and host pointer.",
       .uses = {"clGetMemObjectInfo"},
       .needs = {with_opencl(1, 2)},
       .workaround = "Work a host pointer out from CL_MEM_FLAGS, the parent's host pointer and CL_MEM_OFFSET."}) {
  const size_t origin = sub_buffer_alignment(gpu), child_size = 8;
  static Octets memory;
  memory.resize(2 * origin);
  const cl_mem_flags access = CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY;
  const cl::Buffer parent(gpu.context, access | CL_MEM_USE_HOST_PTR, memory.size(), memory.data());
  const cl::Buffer child = sub_buffer_of(parent, origin, child_size), copied = gpu.buffer<cl_int>({1});
  const auto answers = [&](const std::function<void*(const cl::Buffer&)>& pointer_of) {
    const auto host_pointer = [&](const cl::Buffer& of) -> std::string {
      const auto offset = reinterpret_cast<uintptr_t>(pointer_of(of)) - reinterpret_cast<uintptr_t>(memory.data());
      if (offset < memory.size()) return text("host_ptr + ", offset);
      return pointer_of(of) ? "another address" : "null";
    };
    cases.check<"buffer;CL_MEM_FLAGS">(
        [&] { expect_answer("the flags", parent.getInfo<CL_MEM_FLAGS>(), access | CL_MEM_USE_HOST_PTR); });
    cases.check<"buffer;CL_MEM_OFFSET">([&] { expect_answer("the offset", parent.getInfo<CL_MEM_OFFSET>(), 0); });
    cases.check<"buffer;CL_MEM_HOST_PTR">([&] { expect_answer("the pointer", host_pointer(parent), "host_ptr + 0"); });
    cases.check<"copied-buffer;CL_MEM_HOST_PTR">([&] { expect_answer("the pointer", host_pointer(copied), "null"); });
    cases.check<"sub-buffer;CL_MEM_SIZE">([&] { expect_answer("the size", child.getInfo<CL_MEM_SIZE>(), child_size); });
    cases.check<"sub-buffer;CL_MEM_OFFSET">(
        [&] { expect_answer("the offset", child.getInfo<CL_MEM_OFFSET>(), origin); });
    cases.check<"sub-buffer;CL_MEM_FLAGS">(
        [&] { expect_answer("the access flags", child.getInfo<CL_MEM_FLAGS>() & ~CL_MEM_USE_HOST_PTR, access); });
    cases.check<"sub-buffer;CL_MEM_HOST_PTR">(
        [&] { expect_answer("the pointer", host_pointer(child), text("host_ptr + ", origin)); });
    cases.check<"sub-buffer;CL_MEM_ASSOCIATED_MEMOBJECT">([&] {
      expect_truthful(child.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()() == parent(), "the parent", "another object");
    });
  };
  CONTROL { expect_answer("CL_MEM_TYPE", parent.getInfo<CL_MEM_TYPE>(), CL_MEM_OBJECT_BUFFER); }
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
       .uses = {"clCreateSubBuffer"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"queues.map-for-reading"},
       .workaround = "Give the commands the parent and an offset."},
      Cases<Patching>{{"write", Patching::write},
                      {"copy", Patching::copy},
                      {"write-rect", Patching::write_rect},
                      {"map", Patching::map},
                      {"fill", Patching::fill}}) {
  const auto shares_bytes = [&](Addressed addressed) {
    const auto pair = [&] { return ParentAndChild{gpu, addressed}; };
    cases.each([&](Patching patching) { pair().expect_patched_by(patching); });
    cases.check<"source;copy">([&] { pair().expect_parents_patch_fetched_by(Fetching::copy); });
    cases.check<"source;read-rect">([&] { pair().expect_parents_patch_fetched_by(Fetching::read_rect); });
    cases.check<"source;map">([&] { pair().expect_parents_patch_fetched_by(Fetching::map); });
  };
  TRIGGER { shares_bytes(Addressed::sub_buffer); }
  WORKAROUND { shares_bytes(Addressed::parent); }
}

// PoCL up to 6.0 crashes on such a copy, and Rusticl 26.2 leaves the sub-buffer's origin out.
PROBE({.id = "queues.sub-buffer-rectangle-copy",
       .summary = "A rectangle can be copied to a sub-buffer, and from one",
       .spec = api_spec("clEnqueueCopyBufferRect"),
       .rule = "Either buffer may be a sub-buffer, and the rectangle's origin then counts from the sub-buffer's start.",
       .uses = {"clEnqueueCopyBufferRect", "clCreateSubBuffer"},
       .builds_on = {"queues.sub-buffer-aliases-parent"},
       .symptom = Symptom::crash,
       .workaround = "Give the command the parent, and add the sub-buffer's origin to that of the rectangle."}) {
  const auto copies = [&](Addressed addressed) {
    const auto pair = [&] { return ParentAndChild{gpu, addressed}; };
    cases.check<"target">([&] { pair().expect_patched_by(Patching::copy_rect); });
    cases.check<"source">([&] { pair().expect_parents_patch_fetched_by(Fetching::copy_rect); });
  };
  CONTROL { copies(Addressed::parent); }
  TRIGGER { copies(Addressed::sub_buffer); }
  WORKAROUND { copies(Addressed::parent); }
}

// Allocators carve one buffer up like this. PoCL tripped an assertion when the pieces left gaps in their parent.
PROBE({.id = "queues.sibling-sub-buffers",
       .summary = "A kernel can take two sub-buffers of one parent, which end just short of the alignment",
       .spec = api_spec("clCreateSubBuffer"),
       .rule = "Only the origin must be aligned, and sub-buffers that do not overlap may be used together.",
       .uses = {"clCreateSubBuffer"},
       .reports = {"https://github.com/pocl/pocl/issues/1962"},
       .needs = {with_opencl(1, 1)},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Pass the parent, and the offsets as arguments."}) {
  enum class Passing { sub_buffers, parent };
  const cl_uint unit = sub_buffer_alignment(gpu);
  const auto adds = [&](Passing passing) {
    const cl::Kernel kernel = gpu.kernel(R"(kernel void k(global uchar* x, global const uchar* y, uint at, uint from) {
      x[at + get_global_id(0)] += y[from + get_global_id(0)];
    })");
    Octets expected = varied_bytes(3 * unit);
    const cl::Buffer parent = gpu.buffer(expected);
    const cl::Buffer x = sub_buffer_of(parent, unit, unit - 1), y = sub_buffer_of(parent, 2 * unit, unit - 1);
    if (passing == Passing::parent) gpu.launch(kernel, unit - 1, 1, parent, parent, unit, 2 * unit);
    if (passing == Passing::sub_buffers) gpu.launch(kernel, unit - 1, 1, x, y, 0U, 0U);
    for (size_t i = 0; i < unit - 1; ++i) expected[unit + i] += expected[2 * unit + i];
    expect_values("the parent", gpu.read<cl_uchar>(parent), expected);
  };
  TRIGGER { adds(Passing::sub_buffers); }
  WORKAROUND { adds(Passing::parent); }
}

}  // namespace clq
