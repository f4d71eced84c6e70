// Commands that are recorded once and replayed.
#include "command_buffer.hpp"
#include "gates.hpp"
#include "rectangles.hpp"
#include "svm.hpp"

namespace clq {
namespace {

constexpr size_t recorded_bytes = 256;

// Records commands that read `source` and change `target`, and makes the same change to `expected`.
struct Replay {
  const Gpu& gpu;
  Octets given = varied_bytes(recorded_bytes), expected = varied_bytes(recorded_bytes, 1);
  cl::Buffer source = gpu.buffer(given), target = gpu.buffer(expected);
  CommandBuffer commands{gpu};

  void record_copy(size_t from, size_t to, size_t bytes) {
    commands.record("clCommandCopyBufferKHR", source(), target(), from, to, bytes);
    std::copy_n(&given[from], bytes, &expected[to]);
  }

  // Nothing runs while it is recorded, and the second replay does the work again.
  void expect_replayed() const {
    commands.finalize();
    const Octets before = varied_bytes(recorded_bytes, 1);
    expect_values("before any replay, the target", gpu.read<cl_uchar>(target), before);
    for (const char* turn : {"first", "second"}) {
      commands.replay();
      expect_values(text("after the ", turn, " replay, the target"), gpu.read<cl_uchar>(target), expected);
      gpu.queue.enqueueWriteBuffer(target, CL_TRUE, 0, recorded_bytes, before.data());
      gpu.queue.finish();
    }
  }
};

void replays_copy(const Gpu& gpu) {
  Replay replay{gpu};
  replay.record_copy(3, 130, 77);
  replay.expect_replayed();
}

void replays_rectangle(const Gpu& gpu) {
  Replay replay{gpu};
  const Triple box{5, 3, 2};
  const Placement from{{1, 2, 0}, 8, 48}, to{{4, 1, 1}, 12, 60};
  replay.commands.record("clCommandCopyBufferRectKHR", replay.source(), replay.target(), from.origin.data(),
                         to.origin.data(), box.data(), from.row_pitch, from.slice_pitch, to.row_pitch, to.slice_pitch);
  for_each_row(box, from, to, [&](size_t s, size_t t) { std::copy_n(&replay.given[s], box[0], &replay.expected[t]); });
  replay.expect_replayed();
}

// The pattern is changed once it has been recorded.
void replays_fill(const Gpu& gpu) {
  Replay replay{gpu};
  Octets pattern = varied_bytes(8, 2);
  const size_t offset = 24, bytes = 64;
  replay.commands.record("clCommandFillBufferKHR", replay.target(), pattern.data(), pattern.size(), offset, bytes);
  for (size_t i = 0; i < bytes; ++i) replay.expected[offset + i] = pattern[i % pattern.size()];
  std::ranges::fill(pattern, 0);
  replay.expect_replayed();
}

void replays_around_barrier(const Gpu& gpu) {
  Replay replay{gpu};
  replay.record_copy(0, 10, 100);
  replay.commands.record("clCommandBarrierWithWaitListKHR");
  replay.record_copy(7, 50, 100);
  replay.expect_replayed();
}

// Bytes go into an image, one pixel of it is filled, and they come back through a second image.
void replays_image_commands(const Gpu& gpu) {
  with_images(gpu);
  const Triple corner{0, 0, 0}, whole{4, 3, 1}, second_pixel{1, 0, 0}, one_pixel{1, 1, 1};
  const cl::ImageFormat format(CL_RGBA, CL_UNSIGNED_INT8);
  const cl::Image2D first(gpu.context, CL_MEM_READ_WRITE, format, whole[0], whole[1]);
  const cl::Image2D second(gpu.context, CL_MEM_READ_WRITE, format, whole[0], whole[1]);
  const std::array<cl_uint, 4> colour{9, 8, 7, 6};
  const size_t from = 8, to = 16;
  Replay replay{gpu};
  CommandBuffer& commands = replay.commands;
  commands.record("clCommandCopyBufferToImageKHR", replay.source(), first(), from, corner.data(), whole.data());
  commands.record("clCommandFillImageKHR", first(), colour.data(), second_pixel.data(), one_pixel.data());
  commands.record("clCommandCopyImageKHR", first(), second(), corner.data(), corner.data(), whole.data());
  commands.record("clCommandCopyImageToBufferKHR", second(), replay.target(), corner.data(), whole.data(), to);
  std::copy_n(&replay.given[from], colour.size() * whole[0] * whole[1], &replay.expected[to]);
  std::ranges::copy(colour, &replay.expected[to + colour.size()]);
  replay.expect_replayed();
}

void replays_svm_commands(const Gpu& gpu) {
  with_revision("cl_khr_command_buffer", 0, 9, 4)(gpu);
  with_coarse_svm(gpu);
  const SvmWords source(gpu, {1, 2, 3, 4}), target(gpu, {0, 0, 0, 0});
  const cl_uint pattern = 9;
  CommandBuffer commands(gpu);
  commands.record("clCommandSVMMemFillKHR", source.data + 2, &pattern, sizeof pattern, sizeof pattern);
  commands.record("clCommandSVMMemcpyKHR", target.data, source.data + 1, 3 * sizeof pattern);
  commands.finalize();
  commands.replay();
  expect_values("the target", target.read(), {2, 9, 4, 0});
}

// A launch keeps its kernel.
void replays_launches(const Gpu& gpu) {
  std::vector<cl_uint> expected = step_input();
  const cl::Buffer buffer = gpu.buffer(expected);
  CommandBuffer commands(gpu);
  for (const cl_uint n : {1, 2}) {
    cl::Kernel kernel = step_kernel(gpu);
    kernel.setArg(0, buffer);
    kernel.setArg(1, n);
    commands.record_launch(kernel, step_items);
  }
  commands.finalize();
  for (int turn = 1; turn <= 3; ++turn) {
    commands.replay();
    expected = stepped(stepped(expected, 1), 2);
    expect_values(text("after replay ", turn, ", x"), gpu.read<cl_uint>(buffer), expected);
  }
}

// The specification has the arguments set before a launch is recorded, and does not say that they are taken then.
void replays_recorded_arguments(const Gpu& gpu) {
  const cl::Buffer buffer = gpu.buffer(step_input());
  cl::Kernel kernel = step_kernel(gpu);
  kernel.setArg(0, buffer);
  kernel.setArg(1, cl_uint{1});
  CommandBuffer commands(gpu);
  commands.record_launch(kernel, step_items);
  kernel.setArg(1, cl_uint{99});
  commands.finalize();
  commands.replay();
  not_required([&] { expect_values("x", gpu.read<cl_uint>(buffer), stepped(step_input(), 1)); });
}

void replays_after_event(const Gpu& gpu) {
  constexpr cl_command_type command_buffer_type = 0x12A8;
  Replay replay{gpu};
  replay.record_copy(0, 0, recorded_bytes);
  replay.commands.finalize();
  UserGate gate(gpu);
  const cl::Event done = replay.commands.enqueue(gate.list);
  expect_held_back("the replay", done, replay.commands.queue(), gate);
  expect_values("the target", gpu.read<cl_uchar>(replay.target), replay.expected);
  expect_answer("CL_EVENT_COMMAND_TYPE", done.getInfo<CL_EVENT_COMMAND_TYPE>(), command_buffer_type);
}

void describes_command_buffer(const Gpu& gpu) {
  enum Query : cl_uint { queues = 0x1294, number_of_queues, reference_count, state };
  enum State : cl_uint { recording, executable };
  Replay replay{gpu};
  const CommandBuffer& commands = replay.commands;
  expect_answer("the number of queues", commands.info<cl_uint>(number_of_queues), 1);
  expect_truthful(commands.info<cl_command_queue>(queues) == commands.queue()(), "the queue that it was made for",
                  "another");
  call_extension(gpu, "clRetainCommandBufferKHR", commands.handle());
  const auto retained = commands.info<cl_uint>(reference_count);
  call_extension(gpu, "clReleaseCommandBufferKHR", commands.handle());
  expect_answer("the count of references when retained", retained, 2);
  expect_answer("the state while recording", commands.info<cl_uint>(state), recording);
  replay.record_copy(0, 0, 1);
  commands.finalize();
  expect_answer("the state when finalized", commands.info<cl_uint>(state), executable);
}

void replays_remapped(const Gpu& gpu) {
  constexpr cl_platform_info platform_capabilities = 0x0908;
  constexpr cl_bitfield remaps_queues = 2;
  with_extension("cl_khr_command_buffer_multi_device")(gpu);
  cl_bitfield claims = 0;
  cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)).getInfo(platform_capabilities, &claims);
  skip_unless(claims & remaps_queues, "the platform does not claim to remap command buffers");
  Replay replay{gpu};
  replay.record_copy(3, 130, 77);
  replay.commands.finalize();
  const cl::CommandQueue other = CommandBuffer::fit_queue(gpu);
  void* remapped = make_by_extension<void*>(gpu, "clRemapCommandBufferKHR", replay.commands.handle(), cl_bool{CL_FALSE},
                                            cl_uint{1}, &other(), cl_uint{0}, nullptr, nullptr);
  call_extension(gpu, "clEnqueueCommandBufferKHR", cl_uint{0}, nullptr, remapped, cl_uint{0}, nullptr, nullptr);
  other.finish();
  call_extension(gpu, "clReleaseCommandBufferKHR", remapped);
  expect_values("the target", gpu.read<cl_uchar>(replay.target), replay.expected);
}

// cl_mutable_dispatch_arg_khr and cl_mutable_dispatch_config_khr, as they are from revision 0.9.2.
struct ChangedArgument {
  cl_uint index;
  size_t size;
  const void* value;
};

struct ChangedLaunch {
  void* command = nullptr;
  cl_uint argument_count = 0, svm_count = 0, exec_info_count = 0, dimensions = 0;
  const ChangedArgument *arguments = nullptr, *svm_arguments = nullptr;
  const void* exec_infos = nullptr;
  const size_t *offset = nullptr, *global = nullptr, *local = nullptr;
};

// The bits of cl_mutable_dispatch_fields_khr.
enum class MutableField : cl_bitfield { offset = 1, global_size = 2, arguments = 8 };

// Half of the items are stepped, and then what the changed launch says.
void expect_changed_launch(const Gpu& gpu, MutableField field) {
  constexpr cl_device_info mutable_capabilities = 0x12B0;
  constexpr cl_properties flags = 0x1293, is_mutable = 2, updatable_fields = 0x12B1;
  constexpr size_t half = step_items / 2;
  skip_unless(gpu.info<cl_bitfield>(mutable_capabilities) & cl_bitfield(field), "the device cannot change that field");
  const std::array<cl_properties, 3> of_buffer{flags, is_mutable, 0},
      of_launch{updatable_fields, cl_bitfield(field), 0};
  std::vector<cl_uint> expected = step_input();
  const cl::Buffer buffer = gpu.buffer(expected);
  cl::Kernel kernel = step_kernel(gpu);
  kernel.setArg(0, buffer);
  kernel.setArg(1, cl_uint{1});
  CommandBuffer commands(gpu, of_buffer.data());
  ChangedLaunch change;
  commands.record_launch(kernel, half, of_launch.data(), &change.command);
  commands.finalize();
  commands.replay();
  for (size_t i = 0; i < half; ++i) expected[i] = expected[i] * 3 + 1;

  const cl_uint n = field == MutableField::arguments ? 5 : 1;
  const size_t offset = field == MutableField::offset ? 7 : 0;
  const size_t items = field == MutableField::global_size ? step_items : half;
  const ChangedArgument argument{1, sizeof n, &n};
  if (field == MutableField::arguments)
    change = {.command = change.command, .argument_count = 1, .arguments = &argument};
  if (field == MutableField::offset) change.offset = &offset;
  if (field == MutableField::global_size) change.global = &items;
  const cl_uint type_of_change = 0;
  const void* changes = &change;
  call_extension(gpu, "clUpdateMutableCommandsKHR", commands.handle(), cl_uint{1}, &type_of_change, &changes);
  for (const char* turn : {"first", "second"}) {
    commands.replay();
    for (size_t i = offset; i < offset + items; ++i) expected[i] = expected[i] * 3 + n;
    expect_values(text("after the ", turn, " changed replay, x"), gpu.read<cl_uint>(buffer), expected);
  }

  constexpr cl_uint global_size_query = 0x12A6;
  expect_answer("CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR",
                extension_answer<size_t>(gpu, "clGetMutableCommandInfoKHR", change.command, global_size_query), items);
}

}  // namespace

// Inference engines record a whole network once, to save the cost of hundreds of small launches for each frame.
PROBE({.id = "queues.command-buffers",
       .summary = "Each kind of command can be recorded, and does its work at each replay and not before",
       .spec = api_spec("_command_buffers"),
       .rule = "A recorded command does what the enqueued one does, each time that its buffer is enqueued.",
       .uses = {"cl_khr_command_buffer", "cl_khr_command_buffer_multi_device"},
       .needs = {with_command_buffers},
       .builds_on = {"build.trivial-kernel"}},
      Cases<void (*)(const Gpu&)>{{"copy", replays_copy},
                                  {"rectangle", replays_rectangle},
                                  {"fill", replays_fill},
                                  {"barrier", replays_around_barrier},
                                  {"images", replays_image_commands},
                                  {"svm", replays_svm_commands},
                                  {"launches", replays_launches},
                                  {"arguments-set-again", replays_recorded_arguments},
                                  {"wait-list", replays_after_event},
                                  {"queries", describes_command_buffer},
                                  {"remapped", replays_remapped}}) {
  TRIGGER {
    cases.each([&](auto* replays) { replays(gpu); });
  }
}

// This is how a recorded network is pointed at the next frame's input.
PROBE({.id = "queues.changed-recorded-launch",
       .summary = "A recorded launch takes a new argument, offset or size between replays",
       .spec = api_spec("mutable-commands"),
       .rule = "An update changes the fields that it names, for all later replays, and leaves the others.",
       .uses = {"cl_khr_command_buffer_mutable_dispatch"},
       .needs = {with_command_buffers, with_revision("cl_khr_command_buffer_mutable_dispatch", 0, 9, 2)},
       .builds_on = {"build.trivial-kernel"}},
      Cases<MutableField>{{"arguments", MutableField::arguments},
                          {"offset", MutableField::offset},
                          {"global-size", MutableField::global_size}}) {
  TRIGGER {
    cases.each([&](MutableField field) { expect_changed_launch(gpu, field); });
  }
}

}  // namespace clq
