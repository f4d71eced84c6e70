// Finding a device by its type, and making a context for it.
#include <array>
#include <bit>

#include "launches.hpp"

namespace clq {
namespace {

constexpr size_t most_devices = 256;

struct Listing {
  cl_int code = CL_SUCCESS;
  std::vector<cl_device_id> devices;
};

cl_platform_id platform_id(const Gpu& gpu) { return gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM); }

Listing list_devices(const Gpu& gpu, cl_device_type type) {
  std::vector<cl_device_id> devices(most_devices);
  cl_uint count = 0;
  const cl_int code = clGetDeviceIDs(platform_id(gpu), type, devices.size(), devices.data(), &count);
  devices.resize(code == CL_SUCCESS ? std::min<size_t>(count, devices.size()) : 0);
  return {code, devices};
}

void expect_listed_under(const Gpu& gpu, cl_device_type type) {
  const Listing listing = list_devices(gpu, type);
  expect_success("clGetDeviceIDs", listing.code);
  expect_answer("the times that the device is listed", std::ranges::count(listing.devices, gpu.device()), 1);
}

cl_device_type own_type(const Gpu& gpu) {
  return gpu.info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
}

std::vector<cl_context_properties> naming_platform(const Gpu& gpu) {
  return {CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_id(gpu)), 0};
}

void expect_context_works(const Gpu& gpu, const cl::Context& context) {
  Gpu own{gpu.device, context};
  own.queue = own.make_queue();
  expect_values("a buffer read back", own.read<cl_int>(own.buffer<cl_int>({4, 2})), {4, 2});
}

void expect_sole_device(const Gpu& gpu, const cl::Context& context) {
  const auto devices = context.getInfo<CL_CONTEXT_DEVICES>();
  expect_truthful(devices.size() == 1 && devices[0]() == gpu.device(), "this device alone",
                  text(devices.size(), " others"));
}

struct ContextRequest {
  std::vector<cl_context_properties> after_platform;
  cl_uint devices = 1;
  void* user_data = nullptr;
};

cl_int context_code(const Gpu& gpu, const ContextRequest& request) {
  auto properties = naming_platform(gpu);
  properties.insert(properties.end() - 1, request.after_platform.begin(), request.after_platform.end());
  cl_int code = CL_SUCCESS;
  const cl::Context made(
      clCreateContext(properties.data(), request.devices, &gpu.device(), nullptr, request.user_data, &code));
  return code;
}

}  // namespace

// ATI's Stream SDK 2.3 had no default device where there was only a CPU, so ViennaCL asks again. Rusticl 22.3 is alike.
PROBE({.id = "limits.default-device",
       .kind = Kind::portability,
       .required_from = Version{3, 1},
       .summary = "CL_DEVICE_TYPE_DEFAULT finds one of the platform's devices",
       .spec = api_spec("device-types-table"),
       .rule = "OpenCL 3.1 requires a default device. Of 3.0, only the revisions from 3.0.16 on do.",
       .uses = {"clGetDeviceIDs", "CL_DEVICE_TYPE_DEFAULT"},
       .reports = {"https://github.com/viennacl/viennacl-dev/blob/1fb37fe041621657c52625f74397ec0109c624bc/viennacl/"
                   "ocl/platform.hpp"},
       .workaround = "On CL_DEVICE_NOT_FOUND, ask again for CL_DEVICE_TYPE_ALL."}) {
  Listing found = list_devices(gpu, CL_DEVICE_TYPE_DEFAULT);
  const Listing all = list_devices(gpu, CL_DEVICE_TYPE_ALL);
  CONTROL { return expect_listed_under(gpu, CL_DEVICE_TYPE_ALL); }
  WORKAROUND {
    if (found.code == CL_DEVICE_NOT_FOUND) found = all;
  }
  expect_success("clGetDeviceIDs", found.code);
  expect_truthful(!found.devices.empty() && std::ranges::count(all.devices, found.devices[0]) == 1,
                  "one of the platform's devices", "none of them");
  TRIGGER {
    // The bindings make their default context so. With more devices, it might open one that the run is not to touch.
    if (all.devices.size() > 1) return;
    cl_int code = CL_SUCCESS;
    const cl::Context context(
        clCreateContextFromType(naming_platform(gpu).data(), CL_DEVICE_TYPE_DEFAULT, nullptr, nullptr, &code));
    expect_success("clCreateContextFromType", code);
  }
}

// Programs compare the type with ==, and take a device with any further bit for neither a CPU nor a GPU.
PROBE({.id = "limits.single-device-type",
       .kind = Kind::portability,
       .required_from = Version{3, 1},
       .summary = "CL_DEVICE_TYPE is one type, without the bit of the default device",
       .spec = api_spec("CL_DEVICE_TYPE"),
       .rule = "OpenCL 3.1 requires a single type. The earlier revisions of 3.0 allowed a combination.",
       .uses = {"clGetDeviceInfo"},
       .workaround = "Test the type's bits with &."}) {
  const auto type = gpu.info<cl_device_type>(CL_DEVICE_TYPE);
  CONTROL { expect_listed_under(gpu, CL_DEVICE_TYPE_ALL); }
  TRIGGER {
    expect_truthful(std::has_single_bit(type) && type != CL_DEVICE_TYPE_DEFAULT, "one type",
                    text("the bits 0x", std::hex, type));
  }
  WORKAROUND {
    if (type & CL_DEVICE_TYPE_GPU) {
      expect_listed_under(gpu, CL_DEVICE_TYPE_GPU);
    } else if (type & CL_DEVICE_TYPE_CPU) {
      expect_listed_under(gpu, CL_DEVICE_TYPE_CPU);
    } else {
      expect_listed_under(gpu, CL_DEVICE_TYPE_ACCELERATOR);
    }
  }
}

// Asking for a GPU and falling back on a CPU is how most programs begin.
PROBE({.id = "limits.devices-by-type",
       .summary = "The device is listed under its own type, and under no other",
       .spec = api_spec("clGetDeviceIDs"),
       .rule = "The call gives the devices whose type matches the bit-field, or CL_DEVICE_NOT_FOUND if there are none.",
       .uses = {"clGetDeviceIDs"}},
      Cases<cl_device_type>{{"type=CPU", CL_DEVICE_TYPE_CPU},
                            {"type=GPU", CL_DEVICE_TYPE_GPU},
                            {"type=ACCELERATOR", CL_DEVICE_TYPE_ACCELERATOR},
                            {"type=CPU+GPU", CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU}}) {
  CONTROL { expect_listed_under(gpu, CL_DEVICE_TYPE_ALL); }
  TRIGGER {
    cases.each([&](cl_device_type type) {
      if (type & own_type(gpu)) return expect_listed_under(gpu, type);
      const Listing listing = list_devices(gpu, type);
      if (listing.devices.empty()) expect_code("clGetDeviceIDs", listing.code, {CL_DEVICE_NOT_FOUND});
      expect_answer("the times that the device is listed", std::ranges::count(listing.devices, gpu.device()), 0);
    });
  }
}

// A list with no room must not be written to.
PROBE({.id = "limits.device-listing-errors",
       .use = Use::invalid,
       .summary = "clGetDeviceIDs refuses a list with no room, and a call with nowhere to answer",
       .spec = api_spec("clGetDeviceIDs"),
       .rule = "A list of zero entries, or neither a list nor a count, is CL_INVALID_VALUE.",
       .uses = {"clGetDeviceIDs"}}) {
  CONTROL { expect_listed_under(gpu, CL_DEVICE_TYPE_ALL); }
  TRIGGER {
    const auto list_into = [&](cl_device_id* list) {
      return clGetDeviceIDs(platform_id(gpu), CL_DEVICE_TYPE_ALL, 0, list, nullptr);
    };
    cases.check<"entries=0">([&] {
      std::array<cl_device_id, most_devices> room{};
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { return list_into(room.data()); });
    });
    cases.check<"list=null;count=null">(
        [&] { expect_refused(gpu, {CL_INVALID_VALUE}, [&] { return list_into(nullptr); }); });
  }
}

// The C++ bindings make their default context this way.
PROBE({.id = "limits.context-from-type",
       .summary = "A context made from the device's type holds devices of that type, and works",
       .spec = api_spec("clCreateContextFromType"),
       .rule = "The context has all of the platform's devices of that type, or some of them.",
       .uses = {"clCreateContextFromType"},
       .workaround = "List the devices, and pass one to clCreateContext."}) {
  CONTROL { expect_listed_under(gpu, own_type(gpu)); }
  TRIGGER {
    // A context for several devices would open those that the run was not asked to touch.
    skip_unless(list_devices(gpu, own_type(gpu)).devices.size() == 1, "the platform has other devices of this type");
    cl_int code = CL_SUCCESS;
    const cl::Context context(
        clCreateContextFromType(naming_platform(gpu).data(), own_type(gpu), nullptr, nullptr, &code));
    expect_success("clCreateContextFromType", code);
    expect_sole_device(gpu, context);
    expect_context_works(gpu, context);
  }
  WORKAROUND { expect_context_works(gpu, cl::Context(gpu.device)); }
}

// Libraries are handed a context, and learn the rest from it.
PROBE({.id = "limits.context-queries",
       .summary = "A context tells its devices and the properties that it was made with",
       .spec = api_spec("context-info-table"),
       .rule = "The answers are the list of devices, its length, and the properties as they were given.",
       .uses = {"clGetContextInfo"},
       .needs = {with_opencl(1, 1)}}) {
  CONTROL { expect_context_works(gpu, gpu.context); }
  TRIGGER {
    const auto properties = naming_platform(gpu);
    const cl::Context context(gpu.device, properties.data());
    cases.check<"CL_CONTEXT_DEVICES">([&] { expect_sole_device(gpu, context); });
    cases.check<"CL_CONTEXT_NUM_DEVICES">(
        [&] { expect_answer("CL_CONTEXT_NUM_DEVICES", context.getInfo<CL_CONTEXT_NUM_DEVICES>(), 1); });
    cases.check<"CL_CONTEXT_PROPERTIES">([&] {
      const auto told = context.getInfo<CL_CONTEXT_PROPERTIES>();
      expect_truthful(told == properties, "CL_CONTEXT_PROPERTIES to be the 3 words given",
                      text(told.size(), " words that differ"));
    });
  }
}

// PoCL 3.1 writes the empty answer's size through a null pointer, so the C++ bindings' getInfo ends the program.
PROBE({.id = "limits.context-without-properties",
       .summary = "A context that was made without properties can be asked for them, with no place for the size",
       .spec = api_spec("clGetContextInfo"),
       .rule = "The answer is empty or a lone 0, and a null param_value_size_ret is ignored.",
       .uses = {"clGetContextInfo"},
       .symptom = Symptom::crash,
       .workaround = "Always pass a param_value_size_ret."}) {
  const auto expect_no_properties = [&](size_t* size) {
    std::array<cl_context_properties, 16> told{};
    expect_success("clGetContextInfo",
                   clGetContextInfo(gpu.context(), CL_CONTEXT_PROPERTIES, sizeof told, told.data(), size));
    expect_answer("the first property", told[0], 0);
  };
  size_t size = 0;
  CONTROL { expect_context_works(gpu, gpu.context); }
  TRIGGER { expect_no_properties(nullptr); }
  WORKAROUND { expect_no_properties(&size); }
}

// A program that asks for sharing with a graphics API has to learn when the driver does not know the property.
PROBE({.id = "limits.context-creation-errors",
       .use = Use::invalid,
       .summary = "clCreateContext refuses unknown and repeated properties, no devices, and data without a callback",
       .spec = api_spec("clCreateContext"),
       .rule = "A bad property is CL_INVALID_PROPERTY, and the others are CL_INVALID_VALUE.",
       .uses = {"clCreateContext"},
       .needs = {with_opencl(1, 1)}}) {
  CONTROL { expect_success("clCreateContext", context_code(gpu, {})); }
  TRIGGER {
    const auto refuses = [&](cl_int due, const ContextRequest& request) {
      expect_refused(gpu, {due}, [&] { return context_code(gpu, request); });
    };
    cases.check<"property=unknown">([&] {
      refuses(CL_INVALID_PROPERTY, {.after_platform = {CL_EVENT_COMMAND_TYPE, 1}});
    });
    cases.check<"property=repeated">([&] {
      const auto platform = reinterpret_cast<cl_context_properties>(platform_id(gpu));
      refuses(CL_INVALID_PROPERTY, {.after_platform = {CL_CONTEXT_PLATFORM, platform}});
    });
    cases.check<"devices=0">([&] { refuses(CL_INVALID_VALUE, {.devices = 0}); });
    cases.check<"callback=null;user_data=set">([&] {
      int data = 0;
      refuses(CL_INVALID_VALUE, {.user_data = &data});
    });
  }
}

}  // namespace clq
