// The form of the answers of clGetDeviceInfo and clGetPlatformInfo, whatever they say.
#include <cstring>

#include "query_tables.hpp"

namespace clq {
namespace {

constexpr size_t spare_bytes = 64;

// Skips a query that is not answered: another probe owns that.
size_t answer_size(const InfoQuery& query) {
  size_t size = 0;
  skip_unless(query.ask(0, nullptr, &size) == CL_SUCCESS, "the query is not answered");
  return size;
}

// The answer as it is left in memory that held `filler`, with the spare bytes that follow it.
std::string answer_over(const InfoQuery& query, char filler) {
  const size_t size = answer_size(query);
  std::string bytes(size + spare_bytes, filler);
  if (size > 0) expect_success("the query, given the size that it asked for", query.ask(size, bytes.data(), nullptr));
  return bytes;
}

void check_each(const std::vector<InfoQuery>& queries, void (*check)(const InfoQuery&)) {
  Cases cases;
  for (const InfoQuery& query : queries) cases.check(query.name, [&] { check(query); });
  cases.expect_all_held();
}

void expect_answered(const InfoQuery& query) {
  size_t size = 0;
  expect_success("the query", query.ask(0, nullptr, &size));
}

void expect_size_of_type(const InfoQuery& query) {
  const size_t size = answer_size(query);
  if (query.shape == AnswerShape::list || query.shape == AnswerShape::text) {
    expect(size % query.unit == 0, text("a multiple of ", query.unit, " bytes"), text(size));
  } else {
    expect_equal("the size", size, query.unit);
  }
}

void expect_first_answered(const Gpu& gpu) { expect_answered(device_queries(gpu).front()); }

}  // namespace

// Programs pick their queries by the device's version, and many give up on the first error.
PROBE(
    {.id = "limits.device-queries-answered",
     .summary = "The device answers every query of its OpenCL version",
     .spec = api_spec("device-queries-table"),
     .rule = "All of the table's queries are supported. One about a missing feature gives zero or an empty answer."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER { check_each(device_queries(gpu), expect_answered); }
}

// An answer that is too wide is refused for a variable of the right type. One that is too narrow leaves half of it as
// it was. PoCL and NVIDIA answer CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES in 4 bytes: in the drafts of OpenCL 3.0 its
// number belonged to CL_DEVICE_DEVICE_ENQUEUE_SUPPORT.
PROBE({.id = "limits.device-query-sizes",
       .summary = "Each answer about the device has the size of its type",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives each query's type, and param_value_size_ret is the size of the data.",
       .workaround = "Ask for the size first, and read that many bytes into a cl_ulong that is set to 0."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER { check_each(device_queries(gpu), expect_size_of_type); }
  WORKAROUND {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      skip_unless(query.shape == AnswerShape::value || query.shape == AnswerShape::flag, "it is no number");
      cl_ulong number = 0;
      expect_success("the query", query.ask(std::min(answer_size(query), sizeof number), &number, nullptr));
      expect(query.unit == sizeof number || number >> 8 * query.unit == 0, "a value of the query's type", text(number));
    });
  }
}

// The later queries are easily left behind when a platform's version is raised.
PROBE({.id = "limits.platform-queries",
       .summary = "The platform answers every query of its OpenCL version, with the size of its type",
       .spec = api_spec("platform-queries-table"),
       .rule = "All of the table's queries are supported, and it gives each one's type."}) {
  CONTROL { expect_answered(platform_queries(gpu).front()); }
  TRIGGER {
    check_each(platform_queries(gpu), [](const InfoQuery& query) {
      expect_answered(query);
      expect_size_of_type(query);
    });
  }
}

// FluidX3D found a query of Intel's that returned random bits. Here each answer is written over zeroes and over ones.
PROBE({.id = "limits.answers-fill-their-size",
       .summary = "An answer about the device sets every byte of its value, and none beyond the size given",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "The result is returned in the param_value_size bytes at param_value."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      const std::string ones = answer_over(query, '\xff'), zeroes = answer_over(query, '\0');
      const size_t size = ones.size() - spare_bytes;
      expect(ones.substr(size) == std::string(spare_bytes, '\xff'), text("only ", size, " bytes to be written"),
             "more");
      // The clock may change between two calls, and so may the bytes that follow a name.
      if (query.shape == AnswerShape::list || query.name == "CL_DEVICE_MAX_CLOCK_FREQUENCY") return;
      for (size_t i = 0; i < size && query.shape != AnswerShape::text; ++i) {
        expect(ones[i] != '\xff' || zeroes[i] != '\0', text("all ", size, " bytes to be written"),
               text("byte ", i, " left as it was"));
      }
    });
  }
}

// Without the null a C program reads on, and the C++ bindings drop the last letter.
PROBE({.id = "limits.text-answers-terminated",
       .summary = "Each text about the device ends in a null within the size that is reported",
       .spec = api_spec("device-queries-table"),
       .rule = "A char[] answer is a null-terminated string, even when it is empty."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      skip_unless(query.shape == AnswerShape::text, "it is no text");
      const size_t size = answer_size(query);
      expect(answer_over(query, '?').find('\0') < size, "a null", text("none in ", size, " bytes"));
    });
  }
}

// Programs compare these with CL_TRUE, so a bit mask passed on as it is reads as false.
PROBE({.id = "limits.flags-are-true-or-false",
       .summary = "Each cl_bool about the device is CL_TRUE or CL_FALSE",
       .spec = api_spec("device-queries-table"),
       .rule = "The table gives only those two values for each of them."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      skip_unless(query.shape == AnswerShape::flag, "it is no flag");
      cl_bool flag = CL_FALSE;
      std::memcpy(&flag, answer_over(query, '\0').data(), sizeof flag);
      expect(flag <= CL_TRUE, "0 or 1", text(flag));
    });
  }
}

// A driver that goes ahead overruns the variable, or hands over a part as if it were the whole.
PROBE({.id = "limits.query-buffer-too-small",
       .use = Use::invalid,
       .summary = "A query of the device with one byte too few for its answer is refused",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "A param_value_size below the size of the answer is CL_INVALID_VALUE."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      std::string bytes(answer_size(query), '\0');
      skip_unless(bytes.size() > 1, "no smaller buffer holds anything");
      expect_code("the query", query.ask(bytes.size() - 1, bytes.data(), nullptr), {CL_INVALID_VALUE});
    });
  }
}

// The usual C idiom is a large array and its size, with no call to ask for the size first.
PROBE({.id = "limits.query-buffer-larger",
       .summary = "A query of the device with room to spare succeeds, and reports the answer's own size",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "param_value_size may be greater than the answer, and param_value_size_ret is the actual size.",
       .workaround = "Ask for the size first, and pass exactly that."}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    check_each(device_queries(gpu), [](const InfoQuery& query) {
      std::string bytes(answer_size(query) + spare_bytes, '\0');
      size_t reported = 0;
      expect_success("the query", query.ask(bytes.size(), bytes.data(), &reported));
      expect_equal("the size", reported, answer_size(query));
    });
  }
  WORKAROUND {
    const auto queries = device_queries(gpu);
    const auto version = std::ranges::find(queries, "CL_DEVICE_VERSION", &InfoQuery::name);
    expect_equal("the start of CL_DEVICE_VERSION", answer_over(*version, '\0').substr(0, 7), "OpenCL ");
  }
}

// Programs try another vendor's queries and go by the error, so a driver must not take an unknown one for success.
PROBE({.id = "limits.unknown-query",
       .use = Use::invalid,
       .summary = "A query that the device, the platform or the context does not know is refused",
       .spec = api_spec("clGetDeviceInfo"),
       .rule = "A param_name that is not among the supported ones is CL_INVALID_VALUE.",
       .symptom = Symptom::crash}) {
  CONTROL { expect_first_answered(gpu); }
  TRIGGER {
    Cases cases;
    const auto check = [&](const std::string& name, auto* get_info, auto object) {
      cl_ulong answer = 0;
      cases.check(name, [&] {
        expect_code(name, get_info(object, CL_EVENT_COMMAND_TYPE, sizeof answer, &answer, nullptr), {CL_INVALID_VALUE});
      });
    };
    check("clGetDeviceInfo", clGetDeviceInfo, gpu.device());
    check("clGetPlatformInfo", clGetPlatformInfo, gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
    check("clGetContextInfo", clGetContextInfo, gpu.context());
    cases.expect_all_held();
  }
}

}  // namespace clq
