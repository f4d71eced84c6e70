// Shared virtual memory: allocation, its commands, and kernels that use it.
#include <atomic>
#include <cstring>

#include "commands.hpp"
#include "gates.hpp"

namespace clq {
namespace {

Need with_svm(cl_device_svm_capabilities kind, const std::string& name) {
  return [=](const Gpu& gpu) {
    with_opencl(2, 0)(gpu);
    skip_unless(gpu.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) & kind,
                "the device does not claim " + name + " shared virtual memory");
  };
}

void with_coarse_svm(const Gpu& gpu) { with_svm(CL_DEVICE_SVM_COARSE_GRAIN_BUFFER, "coarse-grained")(gpu); }

struct SvmWords {
  const Gpu& gpu;
  size_t bytes;
  cl_uint* data;

  SvmWords(const Gpu& on, const std::vector<cl_uint>& contents, cl_svm_mem_flags flags = CL_MEM_READ_WRITE)
      : gpu(on),
        bytes(contents.size() * sizeof(cl_uint)),
        data(static_cast<cl_uint*>(clSVMAlloc(on.context(), flags, bytes, 0))) {
    expect(data, "memory from clSVMAlloc", "a null pointer");
    while_mapped(CL_MAP_WRITE, [&] { std::memcpy(data, contents.data(), bytes); });
  }
  SvmWords(const SvmWords&) = delete;
  ~SvmWords() { clFinish(gpu.queue()), clSVMFree(gpu.context(), data); }

  void while_mapped(cl_map_flags access, const std::function<void()>& use) const {
    expect_success("clEnqueueSVMMap", clEnqueueSVMMap(gpu.queue(), CL_TRUE, access, data, bytes, 0, nullptr, nullptr));
    use();
    expect_success("clEnqueueSVMUnmap", clEnqueueSVMUnmap(gpu.queue(), data, 0, nullptr, nullptr));
    gpu.queue.finish();
  }

  std::vector<cl_uint> read() const {
    std::vector<cl_uint> contents(bytes / sizeof(cl_uint));
    while_mapped(CL_MAP_READ, [&] { std::memcpy(contents.data(), data, bytes); });
    return contents;
  }
};

void step_through_pointer(const Gpu& gpu, void* pointer) {
  cl::Kernel kernel = step_kernel(gpu);
  expect_success("clSetKernelArgSVMPointer", clSetKernelArgSVMPointer(kernel(), 0, pointer));
  kernel.setArg(1, 2U);
  gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, step_items);
  gpu.queue.finish();
}

}  // namespace

// The least that a device with shared virtual memory does. A driver that looks allocations up by address must search
// by range, and keep the offset.
PROBE({.id = "queues.svm-kernel",
       .summary = "A kernel works on coarse-grained memory, through a pointer to its start or into its middle",
       .spec = api_spec("clSetKernelArgSVMPointer"),
       .rule = "The pointer is that of clSVMAlloc, plus any offset. Maps make the host's and the device's views agree.",
       .needs = {with_coarse_svm},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    Cases cases;
    for (const size_t offset : {size_t{0}, step_items}) {
      cases.check(text("element ", offset), [&] {
        std::vector<cl_uint> expected(3 * step_items, 5);
        const SvmWords memory(gpu, expected);
        step_through_pointer(gpu, memory.data + offset);
        std::fill_n(&expected[offset], step_items, 5 * 3 + 2);
        expect_values("the allocation", memory.read(), expected);
      });
    }
    cases.expect_all_held();
  }
}

// Linked structures are the reason for shared virtual memory.
PROBE({.id = "queues.svm-stored-pointer",
       .summary = "A kernel can follow a pointer that the host stored, to an allocation that is no argument",
       .spec = api_spec("clSetKernelExecInfo"),
       .rule = "Addresses mean the same on both sides, for the allocations named by CL_KERNEL_EXEC_INFO_SVM_PTRS.",
       .builds_on = {"queues.svm-kernel"}}) {
  skip_unless(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void*), "the host has pointers of another size");
  TRIGGER {
    const SvmWords target(gpu, {40}), link(gpu, {0, 0});
    link.while_mapped(CL_MAP_WRITE, [&] { std::memcpy(link.data, &target.data, sizeof(void*)); });
    const cl::Kernel kernel = gpu.kernel("kernel void k(global uintptr_t* link) { *(global uint*)*link += 2; }");
    expect_success("clSetKernelArgSVMPointer", clSetKernelArgSVMPointer(kernel(), 0, link.data));
    expect_success("clSetKernelExecInfo",
                   clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void*), &target.data));
    gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    expect_values("the target", target.read(), {42});
  }
}

// Boost.Compute's tests leave this call out on AMD's driver.
PROBE({.id = "queues.svm-copy",
       .summary = "clEnqueueSVMMemcpy copies from the host, between allocations and back",
       .spec = api_spec("clEnqueueSVMMemcpy"),
       .rule = "Either pointer may be host memory or shared virtual memory.",
       .reports = {"Boost.Compute, test/quirks.hpp, bug_in_svmmemcpy"},
       .needs = {with_coarse_svm},
       .workaround = "Map the allocations, and copy on the host."}) {
  const auto input = step_input();
  const SvmWords first(gpu, std::vector<cl_uint>(2 * step_items)), second(gpu, std::vector<cl_uint>(2 * step_items));
  const auto passes_along = [&](const std::function<void(void*, const void*, size_t)>& copy) {
    std::vector<cl_uint> output(step_items);
    const size_t bytes = step_items * sizeof(cl_uint);
    copy(first.data + 1, input.data(), bytes);
    copy(second.data + 7, first.data + 1, bytes);
    copy(output.data(), second.data + 7, bytes);
    expect_values("the data", output, input);
  };
  const auto on_host = [&](void* to, const void* from, size_t bytes) {
    const cl_map_flags both = CL_MAP_READ | CL_MAP_WRITE;
    first.while_mapped(both, [&] { second.while_mapped(both, [&] { std::memcpy(to, from, bytes); }); });
  };
  CONTROL { passes_along(on_host); }
  TRIGGER {
    passes_along([&](void* to, const void* from, size_t bytes) {
      expect_success("clEnqueueSVMMemcpy",
                     clEnqueueSVMMemcpy(gpu.queue(), CL_TRUE, to, from, bytes, 0, nullptr, nullptr));
    });
  }
  WORKAROUND { passes_along(on_host); }
}

// Drivers share little code between this and the fill of a buffer.
PROBE({.id = "queues.svm-fill",
       .summary = "clEnqueueSVMMemFill fills part of an allocation with patterns of 1 to 128 bytes",
       .spec = api_spec("clEnqueueSVMMemFill"),
       .rule = "The pattern is repeated over the region and nowhere else.",
       .needs = {with_coarse_svm, with_full_profile}}) {
  std::vector<cl_uint> background(256, 7);
  CONTROL { expect_values("the allocation", SvmWords(gpu, background).read(), background); }
  TRIGGER {
    Cases cases;
    for (size_t size = 1; size <= 128; size *= 2) {
      cases.check(text(size, "-byte pattern"), [&] {
        const SvmWords memory(gpu, background);
        const Octets pattern = varied_bytes(size);
        auto expected = background;
        for (size_t at = 0; at < 384; at += size)
          std::memcpy(reinterpret_cast<char*>(&expected[32]) + at, pattern.data(), size);
        expect_success("clEnqueueSVMMemFill", clEnqueueSVMMemFill(gpu.queue(), memory.data + 32, pattern.data(), size,
                                                                  384, 0, nullptr, nullptr));
        expect_values("the allocation", memory.read(), expected);
      });
    }
    cases.expect_all_held();
  }
}

// A driver that emulates sharing by copying at each map cannot keep this claim.
PROBE({.id = "queues.svm-fine-grained",
       .summary = "Fine-grained memory needs no map, and nor does the heap where the device claims that",
       .spec = api_spec("shared-virtual-memory"),
       .rule = "Fine-grained memory is consistent at synchronisation points, with no map or unmap.",
       .needs = {with_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained")},
       .builds_on = {"queues.svm-kernel"}}) {
  TRIGGER {
    const auto input = step_input();
    const auto steps_in = [&](const std::string& what, cl_uint* memory) {
      std::copy(input.begin(), input.end(), memory);
      step_through_pointer(gpu, memory);
      expect_values(what, std::vector<cl_uint>(memory, memory + step_items), stepped(input, 2));
    };
    steps_in("the allocation", SvmWords(gpu, stepped(input, 0), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER).data);
    if (gpu.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) {
      steps_in("the heap", step_input().data());
    }
  }
}

// This is how shared memory is handed to a library that takes buffers.
PROBE({.id = "queues.buffer-on-svm",
       .summary = "A buffer made on an allocation says so, and shares its bytes",
       .spec = api_spec("CL_MEM_USES_SVM_POINTER"),
       .rule = "With CL_MEM_USE_HOST_PTR and a pointer from clSVMAlloc, the allocation is the buffer's storage.",
       .builds_on = {"queues.svm-kernel"}}) {
  TRIGGER {
    const SvmWords memory(gpu, step_input());
    const cl::Buffer buffer(gpu.context, CL_MEM_USE_HOST_PTR, memory.bytes, memory.data);
    expect_equal("CL_MEM_USES_SVM_POINTER", buffer.getInfo<CL_MEM_USES_SVM_POINTER>(), CL_TRUE);
    gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 2U);
    expect_values("x", memory.read(), stepped(step_input(), 2));
  }
}

// Vector loads fault on memory that is less aligned than was asked.
PROBE({.id = "queues.svm-alignment",
       .summary = "clSVMAlloc aligns as asked, and by default for the largest type",
       .spec = api_spec("clSVMAlloc"),
       .rule = "The alignment is a power of two up to the size of long16, which is also the default.",
       .needs = {with_coarse_svm, with_full_profile}}) {
  CONTROL { SvmWords(gpu, {1}); }
  TRIGGER {
    Cases cases;
    for (const cl_uint alignment : {0, 1, 2, 4, 8, 16, 32, 64, 128}) {
      cases.check(text("alignment ", alignment), [&] {
        std::array<void*, 8> blocks{};
        size_t excess = 0;
        for (void*& block : blocks) {
          block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 136, alignment);
          excess |= reinterpret_cast<uintptr_t>(block) % (alignment ? alignment : 128);
        }
        const auto refused = std::count(blocks.begin(), blocks.end(), nullptr);
        for (void* block : blocks) clSVMFree(gpu.context(), block);
        expect_equal("the number of null pointers", refused, 0);
        expect_equal("the address modulo the alignment", excess, 0);
      });
    }
    cases.expect_all_held();
  }
}

// Pools take their blocks back through this function, so a driver must not free them itself.
PROBE({.id = "queues.svm-free-callback",
       .summary = "clEnqueueSVMFree hands its pointers to the application's function",
       .spec = api_spec("clEnqueueSVMFree"),
       .rule = "If a function is given, the driver calls it to free the pointers.",
       .needs = {with_coarse_svm}}) {
  CONTROL { SvmWords(gpu, {1}); }
  TRIGGER {
    static std::atomic<void*> handed_back;
    handed_back = nullptr;
    const auto take_back = [](cl_command_queue, cl_uint count, void** pointers, void*) {
      if (count == 1) handed_back = pointers[0];
    };
    void* block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0);
    expect_success("clEnqueueSVMFree",
                   clEnqueueSVMFree(gpu.queue(), 1, &block, take_back, nullptr, 0, nullptr, nullptr));
    gpu.queue.finish();
    expect(comes_true([&] { return handed_back == block; }), "a call with the pointer", "none within a second");
    clSVMFree(gpu.context(), block);
  }
}

// Drivers build these commands from others, and then give the event of the other.
PROBE({.id = "queues.svm-event-types",
       .summary = "The event of each command on shared virtual memory has that command's type",
       .spec = api_spec("event-command-type-table"),
       .rule = "Each enqueue call has its own command type. That of a migration came with OpenCL 3.0.",
       .needs = {with_coarse_svm}}) {
  const SvmWords memory(gpu, step_input());
  CONTROL { expect_values("the allocation", memory.read(), step_input()); }
  TRIGGER {
    Cases cases;
    const auto has_type = [&](const std::string& name, cl_command_type type, const EnqueueOne& enqueue) {
      cases.check(name, [&] {
        cl::Event event;
        expect_success("the enqueue", enqueue(0, nullptr, &event()));
        event.wait();
        expect_equal("CL_EVENT_COMMAND_TYPE", event.getInfo<CL_EVENT_COMMAND_TYPE>(), type);
      });
    };
    cl_command_queue q = gpu.queue();
    cl_uint *at = memory.data, word = 0;
    const void* whole = at;
    void* block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0);
    // clang-format off
    has_type("copy", CL_COMMAND_SVM_MEMCPY, [&](auto... e) { return clEnqueueSVMMemcpy(q, 0, at, &word, 4, e...); });
    has_type("fill", CL_COMMAND_SVM_MEMFILL, [&](auto... e) { return clEnqueueSVMMemFill(q, at, &word, 4, 8, e...); });
    has_type("map", CL_COMMAND_SVM_MAP, [&](auto... e) { return clEnqueueSVMMap(q, 0, CL_MAP_READ, at, 8, e...); });
    has_type("unmap", CL_COMMAND_SVM_UNMAP, [&](auto... e) { return clEnqueueSVMUnmap(q, at, e...); });
    has_type("free", CL_COMMAND_SVM_FREE, [&](auto... e) {
      return clEnqueueSVMFree(q, 1, &block, nullptr, nullptr, e...); });
    if (gpu.version() >= Version{3, 0}) {
      has_type("migration", CL_COMMAND_SVM_MIGRATE_MEM, [&](auto... e) {
        return clEnqueueSVMMigrateMem(q, 1, &whole, nullptr, 0, e...); });
    }
    // clang-format on
    cases.expect_all_held();
  }
}

// These calls take bare pointers, so the driver's checks are the only ones.
PROBE({.id = "queues.svm-errors",
       .use = Use::invalid,
       .summary = "Invalid allocations give a null pointer, and invalid copies, fills and maps an error",
       .spec = api_spec("clSVMAlloc"),
       .rule = "The specification lists each of these, with CL_MEM_COPY_OVERLAP or CL_INVALID_VALUE for the commands.",
       .needs = {with_coarse_svm}}) {
  const SvmWords memory(gpu, step_input());
  CONTROL { expect_values("the allocation", memory.read(), step_input()); }
  TRIGGER {
    Cases cases;
    const auto gives_null = [&](const std::string& name, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
      cases.check(name,
                  [&] { expect(!clSVMAlloc(gpu.context(), flags, size, alignment), "a null pointer", "memory"); });
    };
    const auto gives = [&](const std::string& name, cl_int code, cl_int expected) {
      gpu.queue.finish();
      cases.check(name, [&] { expect_code("the call", code, {expected}); });
    };
    cl_command_queue queue = gpu.queue();
    cl_uint* data = memory.data;
    const std::array<cl_uint, 3> pattern{};
    gives_null("size 0", CL_MEM_READ_WRITE, 0, 0);
    gives_null("alignment 24", CL_MEM_READ_WRITE, 64, 24);
    gives_null("read-only and write-only", CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 64, 0);
    gives_null("atomics without fine grain", CL_MEM_READ_WRITE | CL_MEM_SVM_ATOMICS, 64, 0);
    gives("overlapping copy", clEnqueueSVMMemcpy(queue, CL_TRUE, data + 1, data, 16, 0, nullptr, nullptr),
          CL_MEM_COPY_OVERLAP);
    gives("pattern of 12 bytes", clEnqueueSVMMemFill(queue, data, &pattern, 12, 24, 0, nullptr, nullptr),
          CL_INVALID_VALUE);
    gives("unaligned fill", clEnqueueSVMMemFill(queue, data + 1, &pattern, 8, 16, 0, nullptr, nullptr),
          CL_INVALID_VALUE);
    gives("empty map", clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
    cases.expect_all_held();
  }
}

// OpenCL 3.0 made the feature optional but kept its calls, so that programs can try them.
PROBE({.id = "queues.svm-unsupported",
       .use = Use::invalid,
       .summary = "A device without shared virtual memory refuses its calls",
       .spec = api_spec("opencl-3.0-backwards-compatibility"),
       .rule = "Without the feature, clSVMAlloc gives a null pointer and the commands give CL_INVALID_OPERATION.",
       .needs = {with_opencl(3, 0)},
       .symptom = Symptom::crash}) {
  CONTROL {
    skip_unless(gpu.info<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) == 0,
                "the device claims shared virtual memory");
  }
  TRIGGER {
    cl_int from = 1, to = 0;
    expect(!clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0), "a null pointer from clSVMAlloc", "memory");
    expect_code("clEnqueueSVMMemcpy", clEnqueueSVMMemcpy(gpu.queue(), CL_TRUE, &to, &from, 4, 0, nullptr, nullptr),
                {CL_INVALID_OPERATION});
  }
}

}  // namespace clq
