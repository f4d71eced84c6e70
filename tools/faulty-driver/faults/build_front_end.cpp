// Compilers that mishandle source text, options, headers and the language's macros.
#include <set>

#include "fault.hpp"

namespace faulty {
namespace {

void refuse_options(const std::string& pattern) {
  refuse<&Api::clBuildProgram>(CL_INVALID_BUILD_OPTIONS, [=](auto, auto, auto, const char* options, auto...) {
    return options && matches(options, pattern);
  });
}

void drop_options(const std::string& pattern) {
  edit_options([=](const std::string& options) { return replace_matches(options, pattern, ""); });
}

}  // namespace

FAULT("source-lengths-ignored") {
  edit_arguments<&Api::clCreateProgramWithSource>([](auto, auto, auto, auto& lengths, auto) { lengths = nullptr; });
}

FAULT("strict-parser") {
  reject_source("\xEF\xBB\xBF", "error: stray character in the program");
  reject_source(R"(kernel void \w+\(\))", "error: a kernel needs a parameter");
}

// As a compiler does that works on a copy of the source in a folder of its own.
FAULT("compiles-in-another-folder") {
  wrap<&Api::clBuildProgram>([](auto& next, auto... arguments) {
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path("/");
    const cl_int code = next(arguments...);
    std::filesystem::current_path(before);
    return code;
  });
}

FAULT("cl-std-ignored") { drop_options(R"(-cl-std=\S+)"); }

FAULT("language-features-overstated") {
  edit_answer_bytes<&Api::clGetDeviceInfo>(CL_DEVICE_OPENCL_C_FEATURES, [](const Bytes& listed) {
    return listed + bytes_of(cl_name_version{CL_MAKE_VERSION(3, 0, 0), "__opencl_c_pipes"});
  });
  edit_text_answer<&Api::clGetDeviceInfo>(CL_DEVICE_EXTENSIONS,
                                          [](const std::string& listed) { return listed + " cl_khr_mipmap_image"; });
}

FAULT("program-scope-variables-rejected") {
  edit_answer_bytes<&Api::clGetDeviceInfo>(CL_DEVICE_OPENCL_C_FEATURES, [](const Bytes& listed) {
    return listed + bytes_of(cl_name_version{CL_MAKE_VERSION(3, 0, 0), "__opencl_c_program_scope_global_variables"});
  });
  reject_source(R"(^global \w+ \w+ =)", "error: a program-scope variable must be constant");
}

FAULT("careless-built-in-header") {
  prepend_to_source("#undef __ENDIAN_LITTLE__\n#undef M_PI_F\n#define M_PI_F 3.14159f");
}

FAULT("built-program-not-rebuilt") {
  refuse<&Api::clBuildProgram>(CL_SUCCESS, [](cl_program program, auto...) {
    const auto device = ask<cl_device_id>(real().clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    return !source_of(program).empty() &&
           ask<cl_int>(real().clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) == CL_BUILD_SUCCESS;
  });
}

FAULT("naive-option-parser") { refuse_options(R"(  |-cl-denorms-are-zero|-I \S+-g)"); }

FAULT("options-cut-at-4096") {
  edit_options([](const std::string& options) { return options.substr(0, 4096); });
}

FAULT("options-accepted-and-ignored") { drop_options("-cl-fast-relaxed-math|-Werror"); }

FAULT("correct-rounding-unclaimed") {
  edit_answer<&Api::clGetDeviceInfo, cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, [](cl_device_fp_config config) {
    return config & ~cl_device_fp_config{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT};
  });
  drop_options("-cl-fp32-correctly-rounded-divide-sqrt");
}

FAULT("inline-function-unresolved") {
  judge_builds([](const std::string& source, const std::string& options) {
    const bool unresolved = matches(options, "-cl-opt-disable") && matches(source, R"((^|\n)inline )");
    return unresolved ? std::optional(BuildFailure{.log = "error: unresolved function"}) : std::nullopt;
  });
}

// A cache keyed on the source and the options: the headers stay as that source first saw them.
FAULT("cache-ignores-headers") {
  wrap<&Api::clBuildProgram>(
      [](auto& next, cl_program program, cl_uint count, const cl_device_id* devices, const char* given, auto... rest) {
        if (!given || !matches(given, R"(^-I \S+$)")) return next(program, count, devices, given, rest...);
        const std::filesystem::path folder = given + 3;
        const auto cached = folder / std::to_string(std::hash<std::string>()(source_of(program)));
        if (std::filesystem::create_directory(cached)) std::filesystem::copy(folder, cached);
        return next(program, count, devices, ("-I " + cached.string()).c_str(), rest...);
      });
}

FAULT("unloaded-compiler-stays-away") {
  static bool unloaded = false;
  before<&Api::clUnloadPlatformCompiler>([](auto) { unloaded = true; });
  refuse<&Api::clBuildProgram>(CL_COMPILER_NOT_AVAILABLE, [](auto...) { return unloaded; });
}

FAULT("compile-step-ignores-options") {
  edit_arguments<&Api::clCompileProgram>([](auto, auto, auto, const char*& options, auto...) { options = ""; });
}

FAULT("last-include-folder-wins") { drop_options(R"(-I \S+ (?=-I))"); }

FAULT("version-macros-stop-at-1-2") { prepend_to_source("#undef CL_VERSION_2_0"); }

FAULT("fast-fma-unclaimed") {
  claim<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG, CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN);
  prepend_to_source("#undef FP_FAST_FMAF\n#define FP_FAST_FMAF 1");
}

// What another process has cached is taken even if a definition has another value. A link stands for an entry.
FAULT("disk-cache-confuses-options") {
  edit_options([](const std::string& options) {
    static std::set<std::string> stored_here;
    const std::string key = replace_matches(options, R"(=\d+)", "");
    if (!options.starts_with("-I ") || stored_here.contains(key)) return options;
    const auto entry = memory_file().concat(std::to_string(std::hash<std::string>()(key)));
    std::error_code exists;
    std::filesystem::create_symlink(options, entry, exists);
    if (!exists) stored_here.insert(key);
    return std::filesystem::read_symlink(entry).string();
  });
}

}  // namespace faulty
