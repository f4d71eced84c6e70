// Shared virtual memory: allocation, its commands, and kernels that use it.
#include <atomic>
#include <cstring>
#include <numeric>

#include "commands.hpp"
#include "gates.hpp"
#include "svm.hpp"

namespace clq {
namespace {

void step_through_pointer(const Gpu& gpu, void* pointer) {
  cl::Kernel kernel = step_kernel(gpu);
  expect_success("clSetKernelArgSVMPointer", clSetKernelArgSVMPointer(kernel(), 0, pointer));
  kernel.setArg(1, 2U);
  gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, step_items);
  gpu.queue.finish();
}

Cases<cl_command_type> svm_commands() {
  return {{"copy", CL_COMMAND_SVM_MEMCPY}, {"fill", CL_COMMAND_SVM_MEMFILL}, {"map", CL_COMMAND_SVM_MAP},
          {"unmap", CL_COMMAND_SVM_UNMAP}, {"free", CL_COMMAND_SVM_FREE},    {"migration", CL_COMMAND_SVM_MIGRATE_MEM}};
}

// Enqueues a command of this type on the allocation at `data`, and gives the call's code.
cl_int enqueue_on_svm(const Gpu& gpu, cl_command_type type, void* data, cl_event* event, const EventList& after = {}) {
  static cl_uint word = 0;
  const size_t size = 2 * sizeof word;
  cl_command_queue queue = gpu.queue();
  const cl_uint count = after.size();
  const cl_event* list = after.empty() ? nullptr : &after[0]();
  switch (type) {
    case CL_COMMAND_SVM_MEMCPY:
      return clEnqueueSVMMemcpy(queue, CL_FALSE, data, &word, sizeof word, count, list, event);
    case CL_COMMAND_SVM_MEMFILL:
      return clEnqueueSVMMemFill(queue, data, &word, sizeof word, size, count, list, event);
    case CL_COMMAND_SVM_MAP:
      return clEnqueueSVMMap(queue, CL_FALSE, CL_MAP_READ, data, size, count, list, event);
    case CL_COMMAND_SVM_UNMAP:
      expect_success("clEnqueueSVMMap", clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, size, 0, nullptr, nullptr));
      return clEnqueueSVMUnmap(queue, data, count, list, event);
    case CL_COMMAND_SVM_FREE: {
      void* block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0);
      return clEnqueueSVMFree(queue, 1, &block, nullptr, nullptr, count, list, event);
    }
    default: {
      with_opencl(3, 0)(gpu);
      const void* whole = data;
      return clEnqueueSVMMigrateMem(queue, 1, &whole, nullptr, 0, count, list, event);
    }
  }
}

// What the function of clEnqueueSVMFree was given.
struct HandedBack {
  cl_command_queue queue = nullptr;
  std::vector<void*> pointers;
  void* user_data = nullptr;
  std::atomic<bool> is_called = false;
};

}  // namespace

// The least that a device with shared virtual memory does. A driver that looks allocations up by address must search
// by range, and keep the offset.
PROBE({.id = "queues.svm-kernel",
       .summary = "A kernel works on coarse-grained memory, through a pointer to its start or into its middle",
       .spec = api_spec("clSetKernelArgSVMPointer"),
       .rule = "The pointer is that of clSVMAlloc, plus any offset. Maps make the host's and the device's views agree.",
       .uses = {"clSVMAlloc", "clSetKernelArgSVMPointer"},
       .needs = {with_coarse_svm},
       .builds_on = {"build.trivial-kernel"}},
      Cases<size_t>{{"pointer=start", 0}, {"pointer=middle", step_items}}) {
  TRIGGER {
    cases.each([&](size_t offset) {
      std::vector<cl_uint> expected(3 * step_items);
      std::iota(expected.begin(), expected.end(), 5);
      const SvmWords memory(gpu, expected);
      step_through_pointer(gpu, memory.data + offset);
      std::ranges::copy(stepped({&expected[offset], &expected[offset + step_items]}, 2), &expected[offset]);
      expect_values("the allocation", memory.read(), expected);
    });
  }
}

// Linked structures are the reason for shared virtual memory.
PROBE({.id = "queues.svm-stored-pointer",
       .summary = "A kernel can follow pointers that the host stored, into allocations that are no arguments",
       .spec = api_spec("clSetKernelExecInfo"),
       .rule = "Addresses mean the same on both sides, for the allocations named by CL_KERNEL_EXEC_INFO_SVM_PTRS.",
       .uses = {"clSetKernelExecInfo"},
       .builds_on = {"queues.svm-kernel"}}) {
  skip_unless(gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 8 * sizeof(void*), "the host has pointers of another size");
  TRIGGER {
    const SvmWords first(gpu, {40}), second(gpu, {1, 2, 3}), links(gpu, {0, 0, 0, 0});
    const std::array allocations{first.data, second.data}, stored{first.data, second.data + 2};
    links.while_mapped(CL_MAP_WRITE, [&] { std::memcpy(links.data, stored.data(), sizeof stored); });
    const cl::Kernel kernel =
        gpu.kernel("kernel void k(global uintptr_t* links) { *(global uint*)links[get_global_id(0)] += 2; }");
    expect_success("clSetKernelArgSVMPointer", clSetKernelArgSVMPointer(kernel(), 0, links.data));
    expect_success("clSetKernelExecInfo",
                   clSetKernelExecInfo(kernel(), CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof allocations, allocations.data()));
    gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, stored.size());
    expect_values("the first target", first.read(), {42});
    expect_values("the second target", second.read(), {1, 2, 5});
  }
}

// Boost.Compute's tests leave this call out on AMD's driver.
PROBE({.id = "queues.svm-copy",
       .summary = "clEnqueueSVMMemcpy copies from the host, between allocations and back",
       .spec = api_spec("clEnqueueSVMMemcpy"),
       .rule = "Either pointer may be host memory or shared virtual memory.",
       .uses = {"clEnqueueSVMMemcpy"},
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
    std::vector<cl_uint> whole(2 * step_items);
    std::copy(input.begin(), input.end(), whole.begin() + 7);
    expect_values("the second allocation", second.read(), whole);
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
       .uses = {"clEnqueueSVMMemFill"},
       .needs = {with_coarse_svm, with_full_profile}},
      pattern_sizes()) {
  const std::vector<cl_uint> background(256, 7);
  CONTROL { expect_values("the allocation", SvmWords(gpu, background).read(), background); }
  TRIGGER {
    const size_t first_word = 32, bytes = 384;
    cases.each([&](size_t size) {
      const SvmWords memory(gpu, background);
      const Octets pattern = varied_bytes(size);
      auto expected = background;
      char* region = reinterpret_cast<char*>(&expected[first_word]);
      for (size_t at = 0; at < bytes; at += size) std::memcpy(region + at, pattern.data(), size);
      expect_success("clEnqueueSVMMemFill", clEnqueueSVMMemFill(gpu.queue(), memory.data + first_word, pattern.data(),
                                                                size, bytes, 0, nullptr, nullptr));
      expect_values("the allocation", memory.read(), expected);
    });
  }
}

// A driver that emulates sharing by copying at each map cannot keep this claim.
PROBE({.id = "queues.svm-fine-grained",
       .summary = "Fine-grained memory needs no map, and nor does the heap where the device claims that",
       .spec = api_spec("shared-virtual-memory"),
       .rule = "Fine-grained memory is consistent at synchronisation points, with no map or unmap.",
       .uses = {"CL_MEM_SVM_FINE_GRAIN_BUFFER", "clSetKernelArgSVMPointer"},
       .needs = {with_svm(CL_DEVICE_SVM_FINE_GRAIN_BUFFER, "fine-grained")},
       .builds_on = {"queues.svm-kernel"}}) {
  TRIGGER {
    const auto input = step_input();
    const auto steps_in = [&](cl_uint* memory) {
      std::copy(input.begin(), input.end(), memory);
      step_through_pointer(gpu, memory);
      expect_values("x", std::vector<cl_uint>(memory, memory + step_items), stepped(input, 2));
    };
    cases.check<"buffer">([&] {
      const SvmWords memory(gpu, stepped(input, 0), CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER);
      steps_in(memory.data);
    });
    cases.check<"system">([&] {
      with_svm(CL_DEVICE_SVM_FINE_GRAIN_SYSTEM, "fine-grained system")(gpu);
      steps_in(step_input().data());
    });
  }
}

// This is how shared memory is handed to a library that takes buffers.
PROBE({.id = "queues.buffer-on-svm",
       .summary = "A buffer made on an allocation says so, and shares its bytes",
       .spec = api_spec("CL_MEM_USES_SVM_POINTER"),
       .rule = "With CL_MEM_USE_HOST_PTR and a pointer from clSVMAlloc, the allocation is the buffer's storage.",
       .uses = {"clSVMAlloc", "CL_MEM_USE_HOST_PTR"},
       .builds_on = {"queues.svm-kernel"}}) {
  TRIGGER {
    const SvmWords memory(gpu, step_input());
    const cl::Buffer buffer(gpu.context, CL_MEM_USE_HOST_PTR, memory.bytes, memory.data);
    cases.check<"CL_MEM_USES_SVM_POINTER">(
        [&] { expect_answer("CL_MEM_USES_SVM_POINTER", buffer.getInfo<CL_MEM_USES_SVM_POINTER>(), CL_TRUE); });
    cases.check<"contents">([&] {
      gpu.launch(step_kernel(gpu), step_items, cl::NullRange, buffer, 2U);
      expect_values("x", memory.read(), stepped(step_input(), 2));
      memory.while_mapped(CL_MAP_WRITE, [&] { std::ranges::copy(step_input(), memory.data); });
      expect_values("after a change to the allocation, the buffer", gpu.read<cl_uint>(buffer), step_input());
    });
  }
}

// Vector loads fault on memory that is less aligned than was asked.
PROBE({.id = "queues.svm-alignment",
       .summary = "clSVMAlloc aligns as asked, and by default for the largest type",
       .spec = api_spec("clSVMAlloc"),
       .rule = "The alignment is a power of two up to the size of long16, which is also the default.",
       .uses = {"clSVMAlloc"},
       .needs = {with_coarse_svm, with_full_profile}},
      keyed<cl_uint>("alignment", {0, 1, 2, 4, 8, 16, 32, 64, 128})) {
  CONTROL { SvmWords(gpu, {1}); }
  TRIGGER {
    cases.each([&](cl_uint alignment) {
      std::array<void*, 8> blocks{};
      size_t excess = 0;
      for (void*& block : blocks) {
        block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 136, alignment);
        excess |= reinterpret_cast<uintptr_t>(block) % (alignment ? alignment : sizeof(cl_long16));
      }
      const auto refused = std::count(blocks.begin(), blocks.end(), nullptr);
      for (void* block : blocks) clSVMFree(gpu.context(), block);
      expect_accepted(refused == 0, "memory from clSVMAlloc", text(refused, " null pointers of ", blocks.size()));
      expect_equal("the address modulo the alignment", excess, 0);
    });
  }
}

// Pools take their blocks back through this function, so a driver must not free them itself.
PROBE({.id = "queues.svm-free-callback",
       .summary = "clEnqueueSVMFree hands its pointers, queue and user data to the application's function",
       .spec = api_spec("clEnqueueSVMFree"),
       .rule = "If a function is given, the driver calls it to free the pointers. Their list may be reused at once.",
       .uses = {"clEnqueueSVMFree"},
       .needs = {with_coarse_svm}}) {
  CONTROL { SvmWords(gpu, {1}); }
  TRIGGER {
    static HandedBack& heard = *new HandedBack;  // A faulty driver may call while the process ends.
    heard.is_called = false;
    const auto take_back = [](cl_command_queue queue, cl_uint count, void** pointers, void* user_data) {
      heard.queue = queue;
      heard.pointers.assign(pointers, pointers + count);
      heard.user_data = user_data;
      heard.is_called = true;
    };
    std::vector<void*> blocks(3);
    for (void*& block : blocks) block = clSVMAlloc(gpu.context(), CL_MEM_READ_WRITE, 64, 0);
    std::vector<void*> list = blocks;
    UserGate gate(gpu);
    expect_success("clEnqueueSVMFree", clEnqueueSVMFree(gpu.queue(), list.size(), list.data(), take_back, &heard, 1,
                                                        &gate.event(), nullptr));
    std::ranges::fill(list, nullptr);
    gate.open();
    gpu.queue.finish();
    expect(comes_true([&] { return heard.is_called.load(); }), "a call of the function", "none within a second");
    expect(std::ranges::is_permutation(heard.pointers, blocks), "the three pointers that were listed",
           text(heard.pointers.size(), " that are not those"));
    expect(heard.queue == gpu.queue(), "the command's queue", "another");
    expect(heard.user_data == &heard, "the user data", "another address");
    for (void* block : blocks) clSVMFree(gpu.context(), block);
  }
}

// Drivers build these commands from others, and then give the event of the other.
PROBE({.id = "queues.svm-event-types",
       .summary = "The event of each command on shared virtual memory has that command's type",
       .spec = api_spec("event-command-type-table"),
       .rule = "Each enqueue call has its own command type. That of a migration came with OpenCL 3.0.",
       .uses = {"CL_EVENT_COMMAND_TYPE", "clEnqueueSVMMemcpy", "clEnqueueSVMMemFill", "clEnqueueSVMMap",
                "clEnqueueSVMUnmap", "clEnqueueSVMFree", "clEnqueueSVMMigrateMem"},
       .needs = {with_coarse_svm}},
      svm_commands()) {
  const SvmWords memory(gpu, step_input());
  CONTROL { expect_values("the allocation", memory.read(), step_input()); }
  TRIGGER {
    cases.each([&](cl_command_type type) {
      cl::Event event;
      expect_success("the enqueue", enqueue_on_svm(gpu, type, memory.data, &event()));
      event.wait();
      if (type == CL_COMMAND_SVM_MAP) memory.unmap();
      expect_answer("CL_EVENT_COMMAND_TYPE", event.getInfo<CL_EVENT_COMMAND_TYPE>(), type);
    });
  }
}

// Where the memory is the host's own, these commands have little to do, and a driver may do it in the call. PoCL 6.0
// crashes in an unmap that has a wait list.
PROBE({.id = "queues.svm-wait-lists",
       .summary = "Every command on shared virtual memory obeys its wait list",
       .spec = api_spec("event-objects"),
       .rule = "No command starts before all the events that it waits for have completed.",
       .uses = {"clEnqueueSVMMemcpy", "clEnqueueSVMMemFill", "clEnqueueSVMMap", "clEnqueueSVMUnmap", "clEnqueueSVMFree",
                "clEnqueueSVMMigrateMem"},
       .needs = {with_coarse_svm},
       .builds_on = {"queues.user-event-releases-command"},
       .symptom = Symptom::crash},
      svm_commands()) {
  TRIGGER {
    cases.each([&](cl_command_type type) {
      const SvmWords memory(gpu, step_input());
      cl::Event event;
      UserGate gate(gpu);
      expect_success("the enqueue", enqueue_on_svm(gpu, type, memory.data, &event(), gate.list));
      expect_held_back("the command", event, gpu.queue, gate);
      if (type == CL_COMMAND_SVM_MAP) memory.unmap();
    });
  }
}

}  // namespace clq
