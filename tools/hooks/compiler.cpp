#include "compiler.hpp"

#include <map>
#include <mutex>
#include <regex>

namespace hooks {
namespace {

// The failures that were planted, by program. PoCL knows nothing of them, so the queries are answered here.
class Failures {
 public:
  Failures() {
    wrap<&Api::clCreateProgramWithSource>([this](auto& next, auto... arguments) {
      cl_program program = next(arguments...);
      set(program, std::nullopt);
      return program;
    });
    wrap<&Api::clGetProgramBuildInfo>(
        [this](auto& next, cl_program program, cl_device_id device, cl_uint query, auto... answer) {
          const auto failure = of(program);
          if (failure && query == CL_PROGRAM_BUILD_LOG) return reply(failure->log + '\0', answer...);
          if (failure && query == CL_PROGRAM_BUILD_STATUS) return reply(bytes_of<cl_int>(CL_BUILD_ERROR), answer...);
          return next(program, device, query, answer...);
        });
    wrap<&Api::clGetProgramInfo>(
        [this](auto& next, cl_program program, cl_uint query, size_t size, void* value, size_t* size_out) {
          const auto failure = of(program);
          if (failure && query == CL_PROGRAM_BINARY_SIZES) {
            return reply(bytes_of(failure->binary.size()), size, value, size_out);
          }
          if (!failure || query != CL_PROGRAM_BINARIES) return next(program, query, size, value, size_out);
          if (value) failure->binary.copy(*static_cast<char**>(value), failure->binary.size());
          return reply(bytes_of(value), 0, nullptr, size_out);
        });
  }

  void set(cl_program program, const std::optional<BuildFailure>& failure) {
    const std::scoped_lock lock(mutex_);
    failures_[program] = failure;
  }

 private:
  std::optional<BuildFailure> of(cl_program program) {
    const std::scoped_lock lock(mutex_);
    return failures_[program];
  }

  std::mutex mutex_;
  std::map<cl_program, std::optional<BuildFailure>> failures_;
};

}  // namespace

bool matches(const std::string& text, const std::string& pattern) {
  return std::regex_search(text, std::regex(pattern));
}

std::string replace_matches(const std::string& text, const std::string& pattern, const std::string& replacement) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

void edit_source(const std::function<std::string(const std::string&)>& edit) {
  wrap<&Api::clCreateProgramWithSource>(
      [=](auto& next, cl_context context, cl_uint count, const char** pieces, const size_t* sizes, cl_int* code) {
        std::string source;
        for (cl_uint i = 0; i < count; ++i) {
          if (!pieces || !pieces[i]) return next(context, count, pieces, sizes, code);
          source.append(pieces[i], sizes && sizes[i] ? sizes[i] : std::strlen(pieces[i]));
        }
        source = edit(source);
        const char* text = source.c_str();
        return next(context, std::min(count, 1U), &text, nullptr, code);
      });
}

void replace_in_source(const std::string& pattern, const std::string& replacement) {
  edit_source([=](const std::string& source) { return replace_matches(source, pattern, replacement); });
}

void prepend_to_source(const std::string& lines) {
  edit_source([=](const std::string& source) { return lines + "\n#line 1\n" + source; });
}

void edit_options(const std::function<std::string(const std::string&)>& edit) {
  const auto hook = [=](auto& next, cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                        auto... rest) {
    return next(program, count, devices, edit(options ? options : "").c_str(), rest...);
  };
  wrap<&Api::clBuildProgram>(hook);
  wrap<&Api::clCompileProgram>(hook);
}

void judge_builds(const std::function<std::optional<BuildFailure>(const std::string&, const std::string&)>& judge) {
  static Failures failures;
  wrap<&Api::clBuildProgram>([=](auto& next, cl_program program, cl_uint count, const cl_device_id* devices,
                                 const char* options, auto callback, void* user_data) {
    const auto failure = judge(source_of(program), options ? options : "");
    failures.set(program, failure);
    if (!failure) return next(program, count, devices, options, callback, user_data);
    if (callback) callback(program, user_data);
    return failure->code;
  });
}

void reject_source(const std::string& pattern, const std::string& log) {
  judge_builds([=](const std::string& source, const std::string&) {
    return matches(source, pattern) ? std::optional(BuildFailure{.log = log}) : std::nullopt;
  });
}

void crash_on_source(const std::string& pattern) {
  before<&Api::clBuildProgram>([=](cl_program program, auto...) {
    if (matches(source_of(program), pattern)) crash();
  });
}

std::string source_of(cl_program program) { return ask_text(real().clGetProgramInfo, program, CL_PROGRAM_SOURCE); }

std::string source_of(cl_kernel kernel) {
  return source_of(ask<cl_program>(real().clGetKernelInfo, kernel, CL_KERNEL_PROGRAM));
}

}  // namespace hooks
