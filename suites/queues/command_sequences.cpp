// Long runs of seeded commands on a few buffers, against a model in host memory.
#include <random>

#include "commands.hpp"

namespace clq {
namespace {

enum class SequenceStep { write, read, copy, fill, map_to_write, map_to_read, launch, count };

cl_uchar* first_aligned(Octets& store, size_t alignment) {
  return store.data() + (alignment - reinterpret_cast<std::uintptr_t>(store.data()) % alignment) % alignment;
}

// A buffer or a sub-buffer, and where the model has its bytes.
struct Window {
  cl::Buffer buffer;
  size_t start, size;
};

class CommandSequence {
 public:
  // With parts, each buffer also has two sub-buffers, which overlap.
  CommandSequence(const Gpu& gpu, cl_mem_flags placement, bool has_parts, unsigned seed)
      : gpu_(gpu),
        random_(seed),
        unit_(sub_buffer_alignment(gpu)),
        size_(std::max<size_t>(4 * unit_, 12288)),
        model_(varied_bytes(2 * size_, seed)),
        host_store_(model_.size() + unit_),
        kernel_(gpu.kernel("kernel void k(global uchar* x, uint first) { x[first + get_global_id(0)] += 3; }")) {
    cl_uchar* aligned = first_aligned(host_store_, unit_);
    std::ranges::copy(model_, aligned);
    for (const size_t start : {size_t{0}, size_}) {
      const cl::Buffer whole(gpu.context, placement, size_, aligned + start);
      windows_.push_back({whole, start, size_});
      if (!has_parts) continue;
      for (const size_t origin : {unit_, 2 * unit_}) {
        windows_.push_back({sub_buffer_of(whole, origin, size_ - 2 * unit_), start + origin, size_ - 2 * unit_});
      }
    }
  }
  CommandSequence(const CommandSequence&) = delete;
  ~CommandSequence() { clFinish(gpu_.queue()); }

  void take_step() {
    const auto step = SequenceStep(below(size_t(SequenceStep::count)));
    const size_t index = below(windows_.size());
    const Window& window = windows_[index];
    const size_t grain = step == SequenceStep::fill ? size_t{1} << below(8) : 1;
    const size_t size = step == SequenceStep::launch ? step_items : grain * (1 + skewed_below(window.size / grain));
    const size_t offset = grain * below((window.size - size) / grain + 1);
    const std::array names{"write", "read", "copy", "fill", "map to write", "map to read", "launch"};
    last_step_ = text(names.at(size_t(step)), " of ", size, " bytes at ", offset, " of memory object ", index);
    run(step, window, offset, size, grain);
  }

  void expect_as_modelled() const {
    for (const Window& window : windows_) expect_part(window, 0, gpu_.read<cl_uchar>(window.buffer));
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }

  // Short spans are as likely as long ones.
  size_t skewed_below(size_t limit) { return below(std::min(limit, size_t{2} << below(15))); }

  void expect_part(const Window& window, size_t offset, const Octets& observed) const {
    const auto first = model_.begin() + std::ptrdiff_t(window.start + offset);
    expect_values("after a " + last_step_ + ", the bytes", observed, Octets(first, first + std::ssize(observed)));
  }

  void run(SequenceStep step, const Window& window, size_t offset, size_t size, size_t grain) {
    const cl::CommandQueue& queue = gpu_.queue;
    cl_uchar* modelled = &model_[window.start + offset];
    Octets bytes = varied_bytes(size, below(256));
    switch (step) {
      case SequenceStep::write:
        queue.enqueueWriteBuffer(window.buffer, CL_TRUE, offset, size, bytes.data());
        std::ranges::copy(bytes, modelled);
        return;
      case SequenceStep::read:
        queue.enqueueReadBuffer(window.buffer, CL_TRUE, offset, size, bytes.data());
        return expect_part(window, offset, bytes);
      case SequenceStep::copy: {
        const Window& source = window.start < size_ ? windows_[windows_.size() / 2] : windows_.front();
        const size_t from = below(source.size - size + 1);
        queue.enqueueCopyBuffer(source.buffer, window.buffer, from, offset, size);
        std::copy_n(&model_[source.start + from], size, modelled);
        return;
      }
      case SequenceStep::fill:
        if (gpu_.version() < Version{1, 2}) return;
        expect_success("clEnqueueFillBuffer", clEnqueueFillBuffer(queue(), window.buffer(), bytes.data(), grain, offset,
                                                                  size, 0, nullptr, nullptr));
        for (size_t i = 0; i < size; ++i) modelled[i] = bytes[i % grain];
        return;
      case SequenceStep::map_to_write: {
        // Only the first half is written, and the rest has to survive.
        void* mapped = queue.enqueueMapBuffer(window.buffer, CL_TRUE, CL_MAP_WRITE, offset, size);
        std::copy_n(bytes.begin(), size / 2, static_cast<cl_uchar*>(mapped));
        queue.enqueueUnmapMemObject(window.buffer, mapped);
        std::copy_n(bytes.begin(), size / 2, modelled);
        return;
      }
      case SequenceStep::map_to_read:
        return expect_part(window, offset, read_by_mapping<cl_uchar>(gpu_, window.buffer, offset, size));
      default:
        gpu_.launch(kernel_, size, cl::NullRange, window.buffer, cl_uint(offset));
        for (size_t i = 0; i < size; ++i) modelled[i] += 3;
    }
  }

  const Gpu& gpu_;
  std::mt19937 random_;
  size_t unit_, size_;
  Octets model_, host_store_;
  cl::Kernel kernel_;
  std::vector<Window> windows_;
  std::string last_step_;
};

}  // namespace

// A driver keeps a buffer in two places, and remembers which parts of each are stale. Single commands never test that.
PROBE({.id = "queues.command-sequences",
       .summary = "Three hundred seeded writes, copies, fills, maps and launches leave buffers as a model says",
       .spec = api_spec("_buffer_objects"),
       .rule = "In an in-order queue each command sees the work of those before, through a buffer or its sub-buffers.",
       .uses = {"clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueFillBuffer", "clEnqueueMapBuffer",
                "clCreateSubBuffer"},
       .needs = {with_opencl(1, 1), with_full_profile},
       .builds_on = {"build.trivial-kernel", "queues.transfers-at-any-offset"}},
      combined(Cases<cl_mem_flags>{{"memory=device", CL_MEM_COPY_HOST_PTR},
                                   {"memory=allocated", CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR},
                                   {"memory=used", CL_MEM_USE_HOST_PTR}},
               Cases<bool>{{"whole", false}, {"sub-buffers", true}})) {
  cannot_be_recorded("it takes hundreds of calls");
  TRIGGER {
    cases.each([&](cl_mem_flags placement, bool has_parts) {
      for (unsigned seed = 1; seed <= (is_thorough() ? 20 : 1); ++seed) {
        CommandSequence sequence(gpu, placement, has_parts, seed);
        for (int step = 0; step < 300; ++step) sequence.take_step();
        sequence.expect_as_modelled();
      }
    });
  }
}

// malloc aligns to 16 bytes. Intel's CPU runtime judges a sub-buffer by its address, and not by its origin.
PROBE({.id = "queues.sub-buffer-of-plain-host-memory",
       .summary =
           "A sub-buffer at an aligned origin can be filled, where its parent uses host memory aligned to 16 bytes",
       .spec = api_spec("clEnqueueFillBuffer"),
       .rule = "CL_MISALIGNED_SUB_BUFFER_OFFSET is for an origin that is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN.",
       .uses = {"clCreateSubBuffer", "clEnqueueFillBuffer", "CL_MEM_USE_HOST_PTR"},
       .needs = {with_opencl(1, 2)},
       .workaround = "Align the host memory to CL_DEVICE_MEM_BASE_ADDR_ALIGN."}) {
  cannot_be_recorded("it depends on the alignment of host memory");
  const auto fills_with_memory_at = [&](size_t past_alignment) {
    const size_t unit = sub_buffer_alignment(gpu);
    Octets store(4 * unit), expected(2 * unit);
    std::fill_n(expected.rbegin(), unit, 7);
    const cl::Buffer parent(gpu.context, CL_MEM_USE_HOST_PTR, 2 * unit, first_aligned(store, unit) + past_alignment);
    const cl::Buffer upper_half = sub_buffer_of(parent, unit, unit);
    gpu.queue.enqueueFillBuffer(upper_half, cl_uchar{7}, 0, unit);
    expect_values("the parent", gpu.read<cl_uchar>(parent), expected);
  };
  CONTROL { fills_with_memory_at(0); }
  TRIGGER { fills_with_memory_at(16); }
  WORKAROUND { fills_with_memory_at(0); }
}

}  // namespace clq
