// Writes down which devices the program uses and what it builds, and answers with its own options.
#include "layers.hpp"
#include "session.hpp"
#include "tokens.hpp"

namespace stand_in {
namespace {

struct GivenOptions : std::map<cl_program, std::string> {};
struct NotedWords : std::map<Fingerprint, clq::WordSet> {};

void note_words(cl_program program, const std::string& options) {
  if (plan().journal.empty()) return;
  const std::string text = options + "\n" + own_source(program);
  clq::WordSet words = clq::words_of(text);
  for (const std::string& called : clq::called_words_of(text)) words.insert(called + "(");
  for (cl_device_id device : devices_of(program)) {
    const Fingerprint fingerprint = fingerprint_of(device);
    std::string fresh;
    Shared<NotedWords>::use([&](NotedWords& noted) {
      for (const std::string& word : words) {
        if (noted[fingerprint].insert(word).second) fresh += word + " ; ";
      }
    });
    note({Happening::words, fingerprint, fresh});
  }
}

void set_options(cl_program program, const std::optional<std::string>& options) {
  Shared<GivenOptions>::use([&](GivenOptions& given) {
    given.erase(program);
    if (options) given[program] = *options;
  });
}

std::optional<std::string> given_options(cl_program program) {
  return Shared<GivenOptions>::use(
      [&](GivenOptions& given) { return given.contains(program) ? std::optional(given[program]) : std::nullopt; });
}

void watch_contexts() {
  const auto watch = [](auto& next, auto... arguments) {
    cl_context context = next(arguments...);
    for (cl_device_id device : devices_of(context)) note({Happening::context, fingerprint_of(device)});
    return context;
  };
  wrap<&Api::clCreateContext>(watch);
  wrap<&Api::clCreateContextFromType>(watch);
}

// A new program may have the address of one that is gone.
void watch_new_programs() {
  const auto made = [](auto& next, auto... arguments) {
    cl_program program = next(arguments...);
    set_options(program, std::nullopt);
    return program;
  };
  const auto loaded = [=](auto& next, auto... arguments) {
    cl_program program = made(next, arguments...);
    for (cl_device_id device : devices_of(program)) note({Happening::binary_loaded, fingerprint_of(device)});
    return program;
  };
  wrap<&Api::clCreateProgramWithSource>(made);
  wrap<&Api::clCreateProgramWithBuiltInKernels>(made);
  wrap<&Api::clCreateProgramWithBinary>(loaded);
  wrap<&Api::clCreateProgramWithIL>(loaded);
  wrap<&Api::clLinkProgram>([](auto& next, cl_context context, cl_uint count, const cl_device_id* devices,
                               const char* options, auto... rest) {
    cl_program program = next(context, count, devices, options, rest...);
    set_options(program, options ? options : "");
    return program;
  });
  before<&Api::clReleaseProgram>([](cl_program program) {
    if (ask<cl_uint>(real().clGetProgramInfo, program, CL_PROGRAM_REFERENCE_COUNT) == 1)
      set_options(program, std::nullopt);
  });
}

void watch_builds() {
  const auto watch = [](cl_program program, cl_uint, const cl_device_id*, const char* options, auto...) {
    set_options(program, options ? options : "");
    note_words(program, options ? options : "");
  };
  before<&Api::clBuildProgram>(watch);
  before<&Api::clCompileProgram>(watch);
  wrap<&Api::clGetProgramBuildInfo>(
      [](auto& next, cl_program program, cl_device_id device, cl_uint query, auto... answer) {
        const auto options = query == CL_PROGRAM_BUILD_OPTIONS ? given_options(program) : std::nullopt;
        size_t size = 0;
        if (!options || next(program, device, query, 0, nullptr, &size) != CL_SUCCESS)
          return next(program, device, query, answer...);
        return reply(*options + '\0', answer...);
      });
}

}  // namespace

std::string own_options(cl_program program) { return given_options(program).value_or(""); }

void add_watching() {
  watch_contexts();
  watch_new_programs();
  watch_builds();
}

}  // namespace stand_in
