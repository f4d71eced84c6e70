// Pipes, which carry packets from one kernel to another.
#include <numeric>

#include "commands.hpp"
#include "extensions.hpp"

namespace clq {
namespace {

// As in pipes.cl.
constexpr size_t packet_ints = 3;
constexpr cl_uint packet_bytes = packet_ints * sizeof(cl_int), pipe_packets = 50;

struct PipeEnds {
  const Gpu& gpu;
  cl::Program program;
  cl_uint room = pipe_packets;
  cl::Pipe pipe{gpu.context, packet_bytes, room};

  // Returns how many of the packets, numbered from `first`, went in.
  cl_int write(const std::string& way, cl_int first, size_t count, size_t group) const {
    std::vector<cl_int> packets;
    for (cl_int n = first; n < first + cl_int(count); ++n) packets.insert(packets.end(), {n, n * n, -n});
    const cl::Kernel kernel(program, ("write_" + way).c_str());
    const auto moved = gpu.run(kernel, std::vector<cl_int>(count), count, group, gpu.buffer(packets), pipe);
    return std::reduce(moved.begin(), moved.end());
  }

  // Returns the numbers of the packets that came out, by work-item.
  std::vector<cl_int> read(const std::string& way, size_t count, size_t group) const {
    const cl::Buffer buffer = gpu.buffer(std::vector<cl_int>(packet_ints * count));
    const cl::Kernel kernel(program, ("read_" + way).c_str());
    const auto moved = gpu.run(kernel, std::vector<cl_int>(count), count, group, buffer, pipe);
    const auto packets = gpu.read<cl_int>(buffer);
    std::vector<cl_int> numbers;
    for (size_t i = 0; i < count; ++i) {
      if (!moved[i]) continue;
      const cl_int n = packets[packet_ints * i];
      expect_values<cl_int>("the rest of a packet", {packets[packet_ints * i + 1], packets[packet_ints * i + 2]},
                            {cl_int(cl_long{n} * n), cl_int(-cl_long{n})});
      numbers.push_back(n);
    }
    return numbers;
  }
};

std::vector<cl_int> numbers_from(cl_int first, size_t count) {
  std::vector<cl_int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

// In rounds of 32 packets, whose order within a round is open.
void expect_packets_carried(const PipeEnds& ends, const std::string& way, cl_int rounds) {
  constexpr cl_int count = 32, group = 8;
  for (cl_int first = 0; first < rounds * count; first += count) {
    expect_equal("the packets written", ends.write(way, first, count, group), count);
    std::vector<cl_int> numbers = ends.read(way, count, group);
    std::ranges::sort(numbers);
    expect_values("the packets read, sorted", numbers, numbers_from(first, count));
  }
}

}  // namespace

// On Intel's CPU runtime, a pipe that has been read while it was empty takes no packet afterwards.
PROBE({.id = "queues.pipes",
       .summary = "A pipe carries each packet once and in order, in each way of reserving, and tells its size",
       .spec = c_spec("pipe-functions"),
       .rule = "A pipe is a queue of packets. A write to a full one and a read from an empty one fail.",
       .uses = {"__opencl_c_pipes", "clCreatePipe", "clGetPipeInfo", "read_pipe", "write_pipe", "reserve_read_pipe",
                "reserve_write_pipe", "work_group_reserve_read_pipe", "work_group_reserve_write_pipe",
                "sub_group_reserve_read_pipe", "sub_group_reserve_write_pipe", "get_pipe_num_packets",
                "get_pipe_max_packets"},
       .needs = {with_feature("__opencl_c_pipes"), with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"}},
      words({"plain", "reserved", "by_work_group", "by_sub_group"})) {
  cannot_be_recorded("it needs a pipe");
  TRIGGER {
    const bool has_sub_groups = gpu.version() >= Version{3, 0} && gpu.info<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) > 0 &&
                                is_chosen("by_sub_group");
    const cl::Program program =
        gpu.build(kernel_file("queues/pipes.cl"), modern_c_option(gpu) + (has_sub_groups ? " -DSUB_GROUPS" : ""));
    cases.each([&](const std::string& way) {
      skip_unless(way != "by_sub_group" || has_sub_groups, "the device does not claim __opencl_c_subgroups");
      expect_packets_carried({gpu, program}, way, 1);
    });
    cases.check<"order">([&] {
      const PipeEnds ends{gpu, program};
      for (const cl_int first : {0, 8, 16}) ends.write("by_work_group", first, 8, 8);
      for (const cl_int first : {0, 8, 16}) {
        expect_values("the packets read", ends.read("by_work_group", 8, 8), numbers_from(first, 8));
      }
    });
    cases.check<"read-while-empty">([&] {
      const PipeEnds ends{gpu, program};
      expect_equal("the packets read from a new pipe", ends.read("plain", 8, 8).size(), 0);
      expect_packets_carried(ends, "plain", 1);
    });
    cases.check<"write-while-full">([&] {
      const PipeEnds ends{gpu, program};
      expect_equal("the packets written, of 64", ends.write("plain", 0, 64, 8), pipe_packets);
      expect_equal("the packets read", ends.read("plain", 64, 8).size(), pipe_packets);
    });
    cases.check<"queries">([&] {
      const PipeEnds ends{gpu, program};
      expect_answer("CL_PIPE_PACKET_SIZE", ends.pipe.getInfo<CL_PIPE_PACKET_SIZE>(), packet_bytes);
      expect_answer("CL_PIPE_MAX_PACKETS", ends.pipe.getInfo<CL_PIPE_MAX_PACKETS>(), pipe_packets);
      ends.write("plain", 0, 8, 8);
      const auto counts = gpu.run<cl_uint>(cl::Kernel(program, "counts"), {0, 0}, 1, 1, ends.pipe);
      expect_answer("get_pipe_num_packets", counts[0], 8);
      expect_answer("get_pipe_max_packets", counts[1], pipe_packets);
    });
  }
}

// Intel's CPU runtime corrupts its heap once more packets have passed than the pipe holds. Whether that shows depends
// on the pipe's size, so many are tried.
PROBE({.id = "queues.pipe-used-over-and-over",
       .summary = "A pipe carries several times as many packets as it holds",
       .spec = c_spec("pipe-functions"),
       .rule = "A packet that has been read leaves room for another.",
       .uses = {"clCreatePipe", "read_pipe", "write_pipe"},
       .needs = {with_feature("__opencl_c_pipes"), with_groups_of(8)},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Make a new pipe for each batch of packets."}) {
  cannot_be_recorded("it needs a pipe");
  const cl::Program program = gpu.build(kernel_file("queues/pipes.cl"), modern_c_option(gpu));
  const auto carries = [&](cl_int rounds) {
    for (cl_uint room = 33; room <= 64; ++room) expect_packets_carried({gpu, program, room}, "plain", rounds);
  };
  CONTROL { carries(1); }
  TRIGGER { carries(5); }
  WORKAROUND {
    for (int batch = 0; batch < 5; ++batch) carries(1);
  }
}

}  // namespace clq
