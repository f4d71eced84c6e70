// The form of the answers of clGetDeviceInfo and clGetPlatformInfo, whatever they say.
#include <climits>
#include <cstring>

#include "extension_queries.hpp"

namespace clq {
namespace {

constexpr size_t spare_bytes = 64;

// A query, bound to the object that it is asked of. It takes the last three arguments of clGetDeviceInfo.
using AskQuery = std::function<cl_int(size_t, void*, size_t*)>;

AskQuery of_device(const Gpu& gpu, const InfoQuery& query) {
  with_opencl(query.since.major, query.since.minor)(gpu);
  return [device = gpu.device(), name = query.name](size_t room, void* answer, size_t* size) {
    return clGetDeviceInfo(device, name, room, answer, size);
  };
}

AskQuery of_platform(const Gpu& gpu, const InfoQuery& query) {
  const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
  skip_unless(parse_version(platform.getInfo<CL_PLATFORM_VERSION>()) >= query.since,
              "the platform is older than OpenCL " + query.since.text());
  return [id = platform(), name = query.name](size_t room, void* answer, size_t* size) {
    return clGetPlatformInfo(id, name, room, answer, size);
  };
}

Cases<InfoQuery> device_queries_shaped(AnswerShape shape) {
  Cases<InfoQuery> queries = device_queries();
  std::erase_if(queries, [&](const Case<InfoQuery>& query) { return query.param.type.shape != shape; });
  return queries;
}

bool is_number(AnswerType type) { return type.shape == AnswerShape::value || type.shape == AnswerShape::flag; }

// Skips a query that is not answered: another probe owns that.
size_t answer_size(const AskQuery& ask) {
  size_t size = 0;
  skip_unless(ask(0, nullptr, &size) == CL_SUCCESS, "the query is not answered");
  return size;
}

// The answer as it is left in memory that held `filler`, with the spare bytes that follow it.
std::string answer_over(const AskQuery& ask, char filler) {
  const size_t size = answer_size(ask);
  std::string bytes(size + spare_bytes, filler);
  if (size > 0) expect_success("the query, given the size that it asked for", ask(size, bytes.data(), nullptr));
  return bytes;
}

void expect_answered(const AskQuery& ask) {
  size_t size = 0;
  expect_success("the query", ask(0, nullptr, &size));
}

void expect_size_of_type(const AskQuery& ask, AnswerType type) {
  const size_t size = answer_size(ask);
  if (is_number(type)) {
    expect_answer("the size", size, type.unit);
  } else {
    expect_truthful(size % type.unit == 0, text("a multiple of ", type.unit, " bytes"), text(size));
  }
}

void expect_first_answered(const Gpu& gpu) { expect_answered(of_device(gpu, {CL_DEVICE_TYPE, ulong_answer})); }

}  // namespace

// Programs pick their queries by the device's version, and many give up on the first error.
PROBE({.id = "limits.device-queries-answered",
       .summary = "The device answers every query of its OpenCL version",
       .spec = api_spec("device-queries-table"),
       .rule = "All of the table's queries are supported. One about a missing feature gives zero or an empty answer.",
       .uses = {"clGetDeviceInfo"}},
      device_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) { expect_answered(of_device(gpu, query)); });
  }
}

// An answer that is too wide is refused for a variable of the right type. One that is too narrow leaves half of it as
// it was. PoCL and NVIDIA answer CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES in 4 bytes: in the drafts of OpenCL 3.0 its
// number belonged to CL_DEVICE_DEVICE_ENQUEUE_SUPPORT.
PROBE({.id = "limits.device-query-sizes",
       .summary = "Each answer about the device has the size of its type",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives each query's type, and param_value_size_ret is the size of the data.",
       .uses = {"clGetDeviceInfo"},
       .workaround = "Ask for the size first, and read that many bytes into a cl_ulong that is set to 0."},
      device_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) { expect_size_of_type(of_device(gpu, query), query.type); });
  }
  WORKAROUND {
    cases.each([&](const InfoQuery& query) {
      skip_unless(is_number(query.type), "it is no number");
      const AskQuery ask = of_device(gpu, query);
      cl_ulong number = 0;
      expect_success("the query", ask(std::min(answer_size(ask), sizeof number), &number, nullptr));
      const size_t bits = CHAR_BIT * query.type.unit;
      expect_truthful(query.type.unit == sizeof number || (number >> bits) == 0, "a value of the query's type",
                      text(number));
    });
  }
}

// The later queries are easily left behind when a platform's version is raised.
PROBE({.id = "limits.platform-queries",
       .summary = "The platform answers every query of its OpenCL version, with the size of its type",
       .spec = api_spec("platform-queries-table"),
       .rule = "All of the table's queries are supported, and it gives each one's type.",
       .uses = {"clGetPlatformInfo"}},
      platform_queries()) {
  CONTROL { expect_answered(of_platform(gpu, {CL_PLATFORM_PROFILE, text_answer})); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      const AskQuery ask = of_platform(gpu, query);
      expect_answered(ask);
      expect_size_of_type(ask, query.type);
    });
  }
}

// Tools that describe a device ask for all of these once they see the extension's name.
PROBE({.id = "limits.extension-queries",
       .summary = "Each query of a listed extension is answered, with the size of its type",
       .spec = api_spec("device-queries-table"),
       .rule = "An extension adds its queries to the table, and gives each one's type.",
       .uses = extensions_of_queries()},
      extension_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const ExtensionQuery& added) {
      if (added.asked == Asked::platform) {
        const auto listed =
            cl::Platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)).getInfo<CL_PLATFORM_EXTENSIONS>();
        skip_unless((" " + listed + " ").find(" " + added.extension + " ") != std::string::npos,
                    "the platform does not list " + added.extension);
      } else {
        with_extension(added.extension)(gpu);
      }
      skip_unless(added.asked != Asked::gpu_device || (gpu.info<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU),
                  "the query is defined only for GPUs");
      const AskQuery ask = added.asked == Asked::platform ? of_platform(gpu, added.query) : of_device(gpu, added.query);
      expect_answered(ask);
      expect_size_of_type(ask, added.query.type);
    });
  }
}

// FluidX3D found a query of Intel's that returned random bits. Here each answer is written over zeroes and over ones.
PROBE({.id = "limits.answers-fill-their-size",
       .summary = "An answer about the device sets every byte of its value, and none beyond the size given",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "The result is returned in the param_value_size bytes at param_value.",
       .uses = {"clGetDeviceInfo"}},
      device_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      const AskQuery ask = of_device(gpu, query);
      const std::string ones = answer_over(ask, '\xff');
      const std::string zeroes = answer_over(ask, '\0');
      const size_t size = ones.size() - spare_bytes;
      expect_truthful(ones.substr(size) == std::string(spare_bytes, '\xff'),
                      text("only ", size, " bytes to be written"), "more");
      // The clock may change between two calls, and so may the bytes that follow a name.
      if (!is_number(query.type) || query.name == CL_DEVICE_MAX_CLOCK_FREQUENCY) return;
      for (size_t i = 0; i < size; ++i) {
        expect_truthful(ones[i] != '\xff' || zeroes[i] != '\0', text("all ", size, " bytes to be written"),
                        text("byte ", i, " left as it was"));
      }
    });
  }
}

// Without the null a C program reads on, and the C++ bindings drop the last letter.
PROBE({.id = "limits.text-answers-terminated",
       .summary = "Each text about the device ends in a null within the size that is reported",
       .spec = api_spec("device-queries-table"),
       .rule = "A char[] answer is a null-terminated string, even when it is empty.",
       .uses = {"clGetDeviceInfo"}},
      device_queries_shaped(AnswerShape::text)) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      const AskQuery ask = of_device(gpu, query);
      const size_t size = answer_size(ask);
      expect_truthful(answer_over(ask, '?').find('\0') < size, "a null", text("none in ", size, " bytes"));
    });
  }
}

// Programs compare these with CL_TRUE, so a bit mask passed on as it is reads as false.
PROBE({.id = "limits.flags-are-true-or-false",
       .summary = "Each cl_bool about the device is CL_TRUE or CL_FALSE",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives only those two values for each of them.",
       .uses = {"clGetDeviceInfo"}},
      device_queries_shaped(AnswerShape::flag)) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      cl_bool flag = CL_FALSE;
      std::memcpy(&flag, answer_over(of_device(gpu, query), '\0').data(), sizeof flag);
      expect_truthful(flag <= CL_TRUE, "0 or 1", text(flag));
    });
  }
}

// A driver that goes ahead overruns the variable, or hands over a part as if it were the whole.
PROBE({.id = "limits.query-buffer-too-small",
       .use = Use::invalid,
       .summary = "A query of the device with one byte too few for its answer is refused",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "A param_value_size below the size of the answer is CL_INVALID_VALUE.",
       .uses = {"clGetDeviceInfo"}},
      device_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      const AskQuery ask = of_device(gpu, query);
      std::string bytes(answer_size(ask), '?');
      skip_unless(bytes.size() > 1, "no smaller buffer holds anything");
      expect_refused(gpu, {CL_INVALID_VALUE}, [&] { return ask(bytes.size() - 1, bytes.data(), nullptr); });
      expect(bytes.back() == '?', "the byte past the buffer to be left alone", "that it was written");
    });
  }
}

// The usual C idiom is a large array and its size, with no call to ask for the size first.
PROBE({.id = "limits.query-buffer-larger",
       .summary = "A query of the device with room to spare gives the same answer, and reports its own size",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "param_value_size may be greater than the answer, and param_value_size_ret is the actual size.",
       .uses = {"clGetDeviceInfo"},
       .workaround = "Ask for the size first, and pass exactly that."},
      device_queries()) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    cases.each([&](const InfoQuery& query) {
      const AskQuery ask = of_device(gpu, query);
      std::string bytes(answer_size(ask) + spare_bytes, '\0');
      size_t reported = 0;
      expect_success("the query", ask(bytes.size(), bytes.data(), &reported));
      expect_answer("the size", reported, answer_size(ask));
      if (!is_number(query.type) && query.type.shape != AnswerShape::text) return;  // Lists may hold padding.
      if (query.name == CL_DEVICE_MAX_CLOCK_FREQUENCY) return;
      const std::string exact = answer_over(ask, '\0');
      const size_t length = is_number(query.type) ? reported : exact.find('\0') + 1;
      expect_truthful(bytes.compare(0, length, exact, 0, length) == 0, "the answer that an exact buffer gets",
                      "another");
    });
  }
  WORKAROUND {
    const std::string start = "OpenCL ";
    const std::string version = answer_over(of_device(gpu, {CL_DEVICE_VERSION, text_answer}), '\0');
    expect_answer("the start of CL_DEVICE_VERSION", version.substr(0, start.size()), start);
  }
}

// Programs try another vendor's queries and go by the error, so a driver must not take an unknown one for success.
PROBE({.id = "limits.unknown-query",
       .use = Use::invalid,
       .summary = "A query that the device, the platform or the context does not know is refused",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "A param_name that is not among the supported ones is CL_INVALID_VALUE.",
       .uses = {"clGetDeviceInfo", "clGetPlatformInfo", "clGetContextInfo"},
       .symptom = Symptom::crash}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    const auto refuses = [&](auto* get_info, auto object) {
      cl_ulong answer = 0;
      expect_refused(gpu, {CL_INVALID_VALUE},
                     [&] { return get_info(object, CL_EVENT_COMMAND_TYPE, sizeof answer, &answer, nullptr); });
    };
    cases.check<"clGetDeviceInfo">([&] { refuses(clGetDeviceInfo, gpu.device()); });
    cases.check<"clGetPlatformInfo">([&] { refuses(clGetPlatformInfo, gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM)); });
    cases.check<"clGetContextInfo">([&] { refuses(clGetContextInfo, gpu.context()); });
  }
}

}  // namespace clq
