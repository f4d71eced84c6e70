// Partitioning a device into sub-devices.
#include "extensions.hpp"
#include "launches.hpp"

namespace clq {
namespace {

using Scheme = std::vector<cl_device_partition_property>;

bool has_scheme(const Gpu& gpu, cl_device_partition_property name) {
  return std::ranges::count(gpu.info<Scheme>(CL_DEVICE_PARTITION_PROPERTIES), name) > 0;
}

Need with_partitions(cl_device_partition_property name) {
  return [=](const Gpu& gpu) {
    with_opencl(1, 2)(gpu);
    skip_unless(has_scheme(gpu, name) && gpu.info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) > 1,
                "the device does not claim this way of partitioning");
  };
}

cl_uint units_of(const cl::Device& device) { return device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(); }

std::vector<cl::Device> partition(cl::Device device, const Scheme& scheme) {
  std::vector<cl::Device> parts;
  skip_if_exhausted([&] { device.createSubDevices(scheme.data(), &parts); });
  expect_accepted(!parts.empty(), "some sub-devices", "none");
  return parts;
}

Scheme halves(const Gpu& gpu) { return {CL_DEVICE_PARTITION_EQUALLY, units_of(gpu.device) / 2, 0}; }

void expect_root_device(const Gpu& gpu) {
  expect_truthful(gpu.info<cl_device_id>(CL_DEVICE_PARENT_DEVICE) == nullptr, "a listed device to have no parent",
                  "one");
}

template <class T>
std::string spaced(const std::vector<T>& values) {
  std::string list;
  for (const T& value : values) list += text(list.empty() ? "" : " ", value);
  return "{" + list + "}";
}

cl_int partition_code(const Gpu& gpu, const Scheme& scheme, cl_uint room) {
  std::vector<cl_device_id> made(std::max(room, units_of(gpu.device)) + 1);
  const cl_int code = clCreateSubDevices(gpu.device(), scheme.data(), room, made.data(), nullptr);
  for (cl_device_id part : made) {
    if (code == CL_SUCCESS && part) clReleaseDevice(part);
  }
  return code;
}

}  // namespace

// This is how a program keeps some cores of a CPU for its own threads.
PROBE({.id = "limits.partition-equally",
       .summary = "Partitioning equally gives as many sub-devices of that size as fit",
       .spec = api_spec("sub-device-partition-table"),
       .rule = "Each sub-device has the compute units asked for, and those left over are not used.",
       .uses = {"clCreateSubDevices"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_EQUALLY)}}) {
  CONTROL { expect_root_device(gpu); }
  TRIGGER {
    const cl_uint units = units_of(gpu.device);
    for (const cl_uint each : std::set<cl_uint>{1, 3, units / 2}) {
      if (each > units / 2 || units / each > gpu.info<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)) continue;
      const auto parts = partition(gpu.device, {CL_DEVICE_PARTITION_EQUALLY, each, 0});
      expect_answer(text("the number of sub-devices of ", each, " units"), parts.size(), units / each);
      for (const auto& sub_device : parts) expect_answer("a sub-device's compute units", units_of(sub_device), each);
    }
  }
}

// The list of counts has an end mark of its own, before the one that ends the properties.
PROBE({.id = "limits.partition-by-counts",
       .summary = "Partitioning by counts gives a sub-device of each size",
       .spec = api_spec("sub-device-partition-table"),
       .rule = "Each count in the list makes one sub-device with that many compute units.",
       .uses = {"clCreateSubDevices"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_BY_COUNTS)}}) {
  CONTROL { expect_root_device(gpu); }
  TRIGGER {
    const cl_uint all = units_of(gpu.device);
    for (const std::vector<cl_uint>& counts : {std::vector<cl_uint>{1, all - 1}, {1}}) {
      Scheme scheme{CL_DEVICE_PARTITION_BY_COUNTS};
      scheme.insert(scheme.end(), counts.begin(), counts.end());
      scheme.insert(scheme.end(), {CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0});
      std::vector<cl_uint> units;
      for (const auto& sub_device : partition(gpu.device, scheme)) units.push_back(units_of(sub_device));
      std::ranges::sort(units);
      expect_answer("the sub-devices' compute units", spaced(units), spaced(counts));
    }
  }
}

// A program pins its kernels to the cores of one socket this way.
PROBE({.id = "limits.partition-by-names",
       .summary = "Partitioning by names gives one sub-device with the compute units named",
       .spec = extension_spec("intel/cl_intel_device_partition_by_names.txt"),
       .rule = "Compute units are numbered from zero, and a list of them makes one sub-device.",
       .uses = {"cl_intel_device_partition_by_names", "clCreateSubDevices"},
       .needs = {with_extension("cl_intel_device_partition_by_names"), with_partitions(CL_DEVICE_PARTITION_EQUALLY)}}) {
  CONTROL { expect_root_device(gpu); }
  TRIGGER {
    constexpr cl_device_partition_property by_names = 0x4052, end_of_names = -1;
    const auto parts = partition(gpu.device, {by_names, units_of(gpu.device) - 1, end_of_names, 0});
    expect_answer("the number of sub-devices", parts.size(), 1);
    expect_answer("the sub-device's compute units", units_of(parts[0]), 1);
  }
}

// Drivers make a sub-device by copying its parent, and have to correct these answers afterwards.
PROBE({.id = "limits.sub-device-queries",
       .summary = "A sub-device tells its parent, its type and how it was made",
       .spec = api_spec("CL_DEVICE_PARTITION_TYPE"),
       .rule = "The parent is the device that was partitioned, and the partition type is the properties given.",
       .uses = {"clCreateSubDevices", "clGetDeviceInfo"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_EQUALLY)},
       .builds_on = {"limits.partition-equally"}}) {
  TRIGGER {
    const auto parts = partition(gpu.device, halves(gpu));
    const Gpu half{parts.back()};
    cases.check<"CL_DEVICE_PARENT_DEVICE">([&] {
      expect_truthful(half.info<cl_device_id>(CL_DEVICE_PARENT_DEVICE) == gpu.device(),
                      "the partitioned device as parent", "another");
    });
    cases.check<"CL_DEVICE_TYPE">([&] {
      expect_answer("the type", half.info<cl_device_type>(CL_DEVICE_TYPE) | CL_DEVICE_TYPE_DEFAULT,
                    gpu.info<cl_device_type>(CL_DEVICE_TYPE) | CL_DEVICE_TYPE_DEFAULT);
    });
    cases.check<"CL_DEVICE_PARTITION_TYPE">([&] {
      expect_answer("the properties", spaced(half.info<Scheme>(CL_DEVICE_PARTITION_TYPE)), spaced(halves(gpu)));
    });
  }
}

// A library that is handed the context makes its queue on the device that it finds there. PoCL names the parent, so
// the library's kernels take all the cores.
PROBE({.id = "limits.context-of-sub-devices",
       .summary = "A context that was made for sub-devices lists them, and not their parent",
       .spec = api_spec("context-info-table"),
       .rule = "CL_CONTEXT_DEVICES gives the devices and sub-devices that are in the context.",
       .uses = {"clCreateSubDevices", "clGetContextInfo"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_EQUALLY)},
       .builds_on = {"limits.partition-equally"}}) {
  TRIGGER {
    const auto parts = partition(gpu.device, halves(gpu));
    const cl::Context context(parts);
    std::vector<cl_device_id> listed(parts.size());
    expect_success("clGetContextInfo", clGetContextInfo(context(), CL_CONTEXT_DEVICES,
                                                        listed.size() * sizeof(cl_device_id), listed.data(), nullptr));
    for (const auto& sub_device : parts) {
      expect_truthful(std::ranges::count(listed, sub_device()) == 1, "each sub-device in CL_CONTEXT_DEVICES",
                      listed[0] == gpu.device() ? "their parent" : "other devices");
    }
  }
}

// Only sub-devices are counted. Wrappers retain and release both kinds alike.
PROBE({.id = "limits.device-reference-counts",
       .summary = "Retaining a listed device leaves its count at 1, and retaining a sub-device raises its count",
       .spec = api_spec("clRetainDevice"),
       .rule = "A root device's count is always 1. A sub-device's goes up and down with each call.",
       .uses = {"clRetainDevice", "clReleaseDevice"},
       .needs = {with_opencl(1, 2)}}) {
  const auto count = [](const cl::Device& device) { return device.getInfo<CL_DEVICE_REFERENCE_COUNT>(); };
  const auto count_when_retained = [&](const cl::Device& device) {
    expect_success("clRetainDevice", clRetainDevice(device()));
    const cl_uint retained = count(device);
    expect_success("clReleaseDevice", clReleaseDevice(device()));
    return retained;
  };
  CONTROL { expect_root_device(gpu); }
  TRIGGER {
    cases.check<"device=root">(
        [&] { expect_answer("a retained root device's count", count_when_retained(gpu.device), 1); });
    cases.check<"device=sub">([&] {
      skip_unless(has_scheme(gpu, CL_DEVICE_PARTITION_EQUALLY) && units_of(gpu.device) > 1,
                  "the device cannot be partitioned equally");
      const auto parts = partition(gpu.device, halves(gpu));
      const cl_uint before = count(parts[0]);
      expect_answer("a retained sub-device's count", count_when_retained(parts[0]), before + 1);
      expect_answer("its count once released again", count(parts[0]), before);
    });
  }
}

// Drivers compile for the parent, and then have to find that binary for each of its parts.
PROBE({.id = "limits.kernels-on-sub-devices",
       .summary = "One program, in a context of two sub-devices, runs on each of them",
       .spec = api_spec("clCreateSubDevices"),
       .rule = "A sub-device can be used in every way that its parent can.",
       .uses = {"clCreateSubDevices"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_EQUALLY)},
       .builds_on = {"limits.partition-equally"},
       .symptom = Symptom::crash,
       .workaround = "Give each sub-device a context and a program of its own."}) {
  CONTROL { return expect_each_item_runs(gpu, tally_kernel(gpu), 64, 1); }
  // Never released: a driver's threads may still look at a sub-device after the last command on it has finished.
  const auto& parts = *new auto(partition(gpu.device, halves(gpu)));
  TRIGGER {
    const cl::Context context(parts);
    const cl::Program program(context, kernel_file("limits/tally.cl"));
    expect_success("clBuildProgram", clBuildProgram(program(), 0, nullptr, "", nullptr, nullptr));
    for (const auto& sub_device : parts) {
      Gpu half{sub_device, context};
      half.queue = half.make_queue();
      expect_each_item_runs(half, {program, "k"}, 64, 1);
    }
  }
  WORKAROUND {
    for (const auto& sub_device : parts) {
      Gpu half{sub_device, cl::Context(sub_device)};
      half.queue = half.make_queue();
      expect_each_item_runs(half, tally_kernel(half), 64, 1);
    }
  }
}

// Each device of a context may have a copy of a buffer, and an event is all that says which is the newest.
PROBE({.id = "limits.buffer-shared-by-devices",
       .summary = "Two devices of one context take turns on a buffer, ordered by events, with and without migration",
       .spec = api_spec("shared-opencl-objects"),
       .rule = "A command sees the work of those that it waits for, on whichever device of the context they ran.",
       .uses = {"clCreateSubDevices", "clEnqueueMigrateMemObjects", "clEnqueueNDRangeKernel"},
       .needs = {with_partitions(CL_DEVICE_PARTITION_EQUALLY)},
       .builds_on = {"limits.kernels-on-sub-devices"}},
      Cases<bool>{{"migration=implicit", false}, {"migration=explicit", true}}) {
  TRIGGER {
    const auto& parts = *new auto(partition(gpu.device, halves(gpu)));  // Never released, as above.
    const cl::Context context(parts);
    const cl::Program program(context,
                              "kernel void k(global uint* x, uint n) { x += get_global_id(0); *x = *x * 3 + n; }");
    expect_success("clBuildProgram", clBuildProgram(program(), 0, nullptr, "", nullptr, nullptr));
    std::array sides{Gpu{parts[0], context}, Gpu{parts[1], context}};
    for (Gpu& side : sides) side.queue = side.make_queue();
    cases.each([&](bool migrates) {
      constexpr size_t items = 5000;  // Several pages, and a part of one.
      std::vector<cl_uint> expected(items);
      std::iota(expected.begin(), expected.end(), 1);
      const cl::Buffer buffer = sides[0].buffer(expected);
      cl::Kernel kernel(program, "k");
      kernel.setArg(0, buffer);
      std::vector<cl::Event> before;
      for (cl_uint turn = 0; turn < 8; ++turn) {
        const cl::CommandQueue& queue = sides.at(turn % 2).queue;
        if (migrates) queue.enqueueMigrateMemObjects({buffer}, 0, &before);
        cl::Event done;
        kernel.setArg(1, turn);
        queue.enqueueNDRangeKernel(kernel, cl::NullRange, items, cl::NullRange, &before, &done);
        queue.flush();
        before = {done};
        for (cl_uint& word : expected) word = word * 3 + turn;
      }
      before[0].wait();
      expect_values("x", sides[0].read<cl_uint>(buffer), expected);
    });
  }
}

// A device that cannot be partitioned still has the call, and has to refuse it.
PROBE({.id = "limits.invalid-partitions",
       .use = Use::invalid,
       .summary = "A partition that the device does not offer, or has too few compute units for, is refused",
       .spec = api_spec("clCreateSubDevices"),
       .rule = "An unsupported scheme or a short list is CL_INVALID_VALUE, and too many units in all is "
               "CL_INVALID_DEVICE_PARTITION_COUNT. CL_DEVICE_PARTITION_FAILED fits a device that cannot be split so.",
       .uses = {"clCreateSubDevices"},
       .needs = {with_opencl(1, 2)},
       .symptom = Symptom::crash}) {
  const cl_uint units = units_of(gpu.device);
  CONTROL { expect_root_device(gpu); }
  TRIGGER {
    const auto refuses = [&](const Scheme& scheme, cl_uint room, std::vector<cl_int> codes) {
      if (!has_scheme(gpu, scheme[0])) codes.insert(codes.end(), {CL_INVALID_VALUE, CL_DEVICE_PARTITION_FAILED});
      expect_refused(gpu, codes, [&] { return partition_code(gpu, scheme, room); });
    };
    cases.check<"scheme=unknown">([&] { refuses({CL_EVENT_COMMAND_TYPE, 1, 0}, units, {}); });
    cases.check<"units=max+1">([&] {
      refuses({CL_DEVICE_PARTITION_BY_COUNTS, units, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0}, 2,
              {CL_INVALID_DEVICE_PARTITION_COUNT});
    });
    cases.check<"list=short">([&] {
      skip_unless(units > 1, "the device has one compute unit");
      refuses(halves(gpu), 1, {CL_INVALID_VALUE});
    });
  }
}

}  // namespace clq
