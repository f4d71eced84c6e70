// Extensions that add a kind of buffer, or another way to reach one.
#include "commands.hpp"
#include "extensions.hpp"

namespace clq {
namespace {

struct AddressedBuffer {
  cl::Buffer buffer;
  cl_ulong address = 0;

  AddressedBuffer(const Gpu& gpu, std::vector<cl_ulong> contents) {
    constexpr cl_mem_properties private_address = 0x5000;
    constexpr cl_mem_info device_address = 0x5001;
    const std::array<cl_mem_properties, 3> properties{private_address, CL_TRUE, 0};
    cl_int code = CL_SUCCESS;
    buffer = cl::Buffer(clCreateBufferWithProperties(gpu.context(), properties.data(), CL_MEM_COPY_HOST_PTR,
                                                     contents.size() * sizeof(cl_ulong), contents.data(), &code));
    expect_success("clCreateBufferWithProperties", code);
    buffer.getInfo(device_address, &address);
  }
};

constexpr cl_mem_flags immutable_memory = 1 << 6;

}  // namespace

// HIP and SYCL on top of OpenCL need pointers that stay put, on devices that have no shared virtual memory.
PROBE({.id = "queues.buffer-device-addresses",
       .summary = "A buffer's device address can be passed with an offset, and followed from another buffer",
       .spec = api_spec("cl_ext_buffer_device_address"),
       .rule = "The address stays the same, and a kernel may use it if it is an argument or is listed for the kernel.",
       .uses = {"cl_ext_buffer_device_address", "clCreateBufferWithProperties", "clSetKernelExecInfo"},
       .needs = {with_revision("cl_ext_buffer_device_address", 1, 0, 2)},
       .builds_on = {"build.trivial-kernel"}}) {
  cannot_be_recorded("it needs a buffer's address");
  TRIGGER {
    cases.check<"argument">([&] {
      const AddressedBuffer words(gpu, {1, 2, 3});
      const cl::Kernel kernel = gpu.kernel("kernel void k(global ulong* word) { *word += 40; }");
      call_extension(gpu, "clSetKernelArgDevicePointerEXT", kernel(), cl_uint{0}, words.address + sizeof(cl_ulong));
      gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
      expect_values("the buffer", gpu.read<cl_ulong>(words.buffer), {1, 42, 3});
    });
    cases.check<"stored">([&] {
      constexpr cl_kernel_exec_info device_pointers = 0x5002;
      const AddressedBuffer words(gpu, {1, 2, 3});
      const cl::Kernel kernel = gpu.kernel("kernel void k(global ulong* held) { ((global ulong*)*held)[1] += 40; }");
      expect_success("clSetKernelExecInfo",
                     clSetKernelExecInfo(kernel(), device_pointers, sizeof words.address, &words.address));
      gpu.run<cl_ulong>(kernel, {words.address}, 1);
      expect_values("the buffer", gpu.read<cl_ulong>(words.buffer), {1, 42, 3});
    });
  }
}

// CL_MEM_READ_ONLY binds only kernels. This flag binds the host's commands too, and each has a check of its own.
PROBE({.id = "queues.immutable-buffers",
       .use = Use::invalid,
       .summary = "An immutable buffer can be read, and no command changes it",
       .spec = api_spec("CL_MEM_IMMUTABLE_EXT"),
       .rule = "A write, a copy, a fill or a map for writing gives CL_INVALID_OPERATION.",
       .uses = {"cl_ext_immutable_memory_objects"},
       .needs = {with_opencl(1, 2), with_extension("cl_ext_immutable_memory_objects")}}) {
  TRIGGER {
    std::vector<cl_int> given{4, 2};
    const size_t bytes = given.size() * sizeof(cl_int);
    const cl::Buffer fixed(gpu.context, immutable_memory | CL_MEM_COPY_HOST_PTR, bytes, given.data());
    const cl::Buffer other = gpu.buffer<cl_int>({0, 0});
    const auto refused = [&](const std::function<void()>& call) { expect_refused(gpu, {CL_INVALID_OPERATION}, call); };
    cases.check<"read", Use::valid>([&] {
      gpu.queue.enqueueCopyBuffer(fixed, other, 0, 0, bytes);
      expect_values("the copy", gpu.read<cl_int>(other), given);
      expect_values("the buffer", read_by_mapping<cl_int>(gpu, fixed, 0, given.size()), given);
    });
    cases.check<"write">(
        [&] { refused([&] { gpu.queue.enqueueWriteBuffer(fixed, CL_TRUE, 0, bytes, given.data()); }); });
    cases.check<"copy">([&] { refused([&] { gpu.queue.enqueueCopyBuffer(other, fixed, 0, 0, bytes); }); });
    cases.check<"fill">([&] { refused([&] { gpu.queue.enqueueFillBuffer(fixed, cl_int{7}, 0, bytes); }); });
    cases.check<"map">([&] { refused([&] { map_and_unmap(gpu, fixed, CL_MAP_WRITE, 0, bytes); }); });
    cases.check<"invalidating-map">(
        [&] { refused([&] { map_and_unmap(gpu, fixed, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes); }); });
    const Triple corner{}, row{bytes, 1, 1};
    cases.check<"write-rect">([&] {
      refused([&] { gpu.queue.enqueueWriteBufferRect(fixed, CL_TRUE, corner, corner, row, 0, 0, 0, 0, given.data()); });
    });
    cases.check<"copy-rect">(
        [&] { refused([&] { gpu.queue.enqueueCopyBufferRect(other, fixed, corner, corner, row, 0, 0, 0, 0); }); });
  }
}

// Programs for Mali's drivers of OpenCL 1.2 reach shared virtual memory by these names.
PROBE({.id = "queues.svm-by-extension-names",
       .summary = "The functions of cl_arm_shared_virtual_memory allocate, fill, copy, pass, map and free",
       .spec = extension_spec("arm/cl_arm_shared_virtual_memory.txt"),
       .rule = "Each does what the function of OpenCL 2.0 does.",
       .uses = {"cl_arm_shared_virtual_memory"},
       .needs = {with_opencl(1, 2), with_extension("cl_arm_shared_virtual_memory")},
       .builds_on = {"build.trivial-kernel"}}) {
  TRIGGER {
    constexpr size_t count = 4, word = sizeof(cl_uint);
    auto* allocate = extension_function<void*(cl_context, cl_bitfield, size_t, cl_uint)>(gpu, "clSVMAllocARM");
    auto* data = static_cast<cl_uint*>(allocate(gpu.context(), CL_MEM_READ_WRITE, count * word, 0));
    expect_accepted(data, "memory from clSVMAllocARM", "a null pointer");
    const auto enqueue = [&](const std::string& call, auto... arguments) {
      call_extension(gpu, call, gpu.queue(), arguments..., cl_uint{0}, nullptr, nullptr);
    };
    const cl_uint pattern = 7, copied = 9;
    enqueue("clEnqueueSVMMemFillARM", data, &pattern, word, count * word);
    enqueue("clEnqueueSVMMemcpyARM", cl_bool{CL_TRUE}, data + 1, &copied, word);
    const cl::Kernel kernel = gpu.kernel("kernel void k(global uint* x) { *x += 1; }");
    call_extension(gpu, "clSetKernelArgSVMPointerARM", kernel(), cl_uint{0}, data + 2);
    gpu.queue.enqueueNDRangeKernel(kernel, cl::NullRange, 1);
    enqueue("clEnqueueSVMMapARM", cl_bool{CL_TRUE}, cl_map_flags{CL_MAP_READ}, data, count * word);
    const std::vector<cl_uint> seen(data, data + count);
    enqueue("clEnqueueSVMUnmapARM", data);
    gpu.queue.finish();
    extension_function<void(cl_context, void*)>(gpu, "clSVMFreeARM")(gpu.context(), data);
    expect_values("the memory", seen, {7, 9, 8, 7});
  }
}

}  // namespace clq
