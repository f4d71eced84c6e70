#include "launching.hpp"

#include <cmath>
#include <fstream>

#include "build_routes.hpp"
#include "extensions.hpp"
#include "files.hpp"
#include "generator.hpp"
#include "glob.hpp"
#include "language.hpp"
#include "launch_file.hpp"
#include "launch_judge.hpp"
#include "one_launch.hpp"
#include "tracing.hpp"

namespace clq {
namespace {

// Only where the file's bounds rule out what an application gets without the option, which is 1.x.
std::string option_for_needs(const Gpu& gpu, const LaunchNeeds& needs) {
  if (needs.least_language >= Version{2, 0}) return " " + language_option(*needs.least_language);
  const bool is_capped = needs.most_language >= Version{1, 1} && needs.most_language < Version{2, 0};
  return is_capped ? " " + language_option(std::min(*needs.most_language, language_version(gpu))) : "";
}

bool has_null_argument(const Launch& launch) {
  return std::ranges::any_of(launch.tests, [](const LaunchTest& test) {
    return std::ranges::count(test.inputs, Passing::local, &LaunchArgument::passing) > 0;
  });
}

void expect_built_as_told(const Launch& launch, const Build& built) {
  if (launch.expects_build_failure) {
    expect_truthful(built.code != CL_SUCCESS, "an error from clBuildProgram", "CL_SUCCESS", built.log);
  } else {
    expect_success("clBuildProgram", built.code, built.log);
  }
}

// A device that does not claim denormal floats may give zero for one.
void excuse_flushed_floats(const Gpu& gpu, const Bytes& expected, Bytes& observed) {
  if ((gpu.info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM) != 0) return;
  for (size_t i = 0; i < expected.size() / sizeof(float); ++i) {
    const std::uint64_t wanted = bits_at(expected, Scalar::f32, i);
    const bool is_denormal = std::fabs(real_of(Scalar::f32, wanted)) < std::numeric_limits<float>::min();
    if (is_denormal && real_of(Scalar::f32, bits_at(observed, Scalar::f32, i)) == 0) {
      set_bits_at(observed, Scalar::f32, i, wanted);
    }
  }
}

// A recorded program asks again for the first number that was wrong.
void fail_at(const Discrepancy& wrong, const LaunchArgument& output, const Bytes& expected, const Bytes& observed) {
  const Scalar scalar = output.type.scalar;
  const size_t place = output.type.place_of(wrong.element * output.type.lanes + wrong.lane);
  if (!is_real(scalar) && output.tolerance) cannot_be_recorded("it gives integers a tolerance");
  const bool is_denormal_float =
      scalar == Scalar::f32 &&
      std::fpclassify(float(real_of(scalar, bits_at(expected, scalar, place)))) == FP_SUBNORMAL;
  if (recorder && is_denormal_float) recorder->denormals_assumed();
  const std::string what = wrong.expected.substr(0, wrong.expected.find(" to be "));
  const size_t size = size_of(scalar);
  const Checking checking({.what = what,
                           .type = {size, is_real(scalar), is_real(scalar) || is_signed_integer(scalar)},
                           .observed = &observed[place * size],
                           .expected = &expected[place * size],
                           .lowest = wrong.bounds.empty() ? nullptr : wrong.bounds.data(),
                           .highest = wrong.bounds.empty() ? nullptr : &wrong.bounds[size]});
  expect(false, wrong.expected, wrong.observed);
}

void judge_outputs(const Gpu& gpu, const LaunchTest& test, std::vector<Bytes> outputs) {
  bool has_judged = test.outputs.empty();
  for (size_t i = 0; i < outputs.size(); ++i) {
    const LaunchArgument& output = test.outputs[i];
    if (output.filling == Filling::none) continue;
    const Bytes expected = contents_of(output);
    const auto wrong_in = [&] {
      return first_discrepancy(output, expected, outputs[i], output.tolerance.value_or(Tolerance{}));
    };
    if (output.type.scalar == Scalar::f32 && wrong_in()) excuse_flushed_floats(gpu, expected, outputs[i]);
    const auto wrong = wrong_in();
    if (wrong && !test.expects_failure) fail_at(*wrong, output, expected, outputs[i]);
    expect(wrong || !test.expects_failure, text("argument ", output.index, " to differ from the values given"),
           "those values");
    has_judged = true;
  }
  skip_unless(has_judged, "it ran, and has no expected values: `clquirks check` compares the devices");
}

void leave_output(const std::filesystem::path& file, const Bytes& contents) {
  std::ofstream out(file, std::ios::binary);
  out.write(reinterpret_cast<const char*>(contents.data()), static_cast<std::streamsize>(contents.size()));
  if (!out.flush()) throw SuiteError("cannot write " + file.string());
}

void run_launch(const Gpu& gpu, const Launch& launch, const std::filesystem::path& output_folder) {
  if (launch.tests.empty()) return expect_built_as_told(launch, build_launch(gpu, launch));
  // It is built within the first case, so that a refusal costs one build and not a search among the cases.
  std::optional<Build> built;
  for (size_t i = 0; i < launch.tests.size(); ++i) {
    const LaunchTest& test = launch.tests[i];
    run_case(test.id.text, [&] {
      if (!built) built = build_launch(gpu, launch);
      expect_built_as_told(launch, *built);
      std::vector<Bytes> outputs = outputs_of_test(gpu, built->program, test);
      for (size_t k = 0; k < outputs.size() && !output_folder.empty(); ++k) {
        leave_output(output_folder / output_name(i, test.outputs[k].index), outputs[k]);
      }
      judge_outputs(gpu, test, std::move(outputs));
    });
  }
}

}  // namespace

Launch launch_of(const LaunchOrder& order) {
  Launch launch = order.file.empty() ? Launch{} : read_launch(order.file);
  if (order.options) launch.options = *order.options;
  if (!order.source_file.empty()) {
    launch.source = read_bytes(order.source_file, std::numeric_limits<std::uint32_t>::max());
    launch.folder.clear();
  }
  return launch;
}

void skip_unless_met(const Gpu& gpu, const LaunchNeeds& needs) {
  if (const auto least = needs.least_language) {
    const Version newest = *least >= Version{3, 0} ? gpu.version() : language_version(gpu);
    skip_unless(newest >= *least, "the device does not claim OpenCL C " + least->text());
  }
  const cl::Platform platform(gpu.info<cl_platform_id>(CL_DEVICE_PLATFORM));
  const auto skip_unless_named = [](const std::string& pattern, const std::string& name) {
    skip_unless(matches_pattern(pattern, name).value_or(false), "the launch is only for " + pattern);
  };
  if (!needs.platform_pattern.empty()) skip_unless_named(needs.platform_pattern, platform.getInfo<CL_PLATFORM_NAME>());
  if (!needs.device_pattern.empty()) skip_unless_named(needs.device_pattern, gpu.info<std::string>(CL_DEVICE_NAME));
  for (const std::string& name : needs.platform_extensions) {
    const std::string listed = " " + platform.getInfo<CL_PLATFORM_EXTENSIONS>() + " ";
    skip_unless(listed.find(" " + name + " ") != std::string::npos, "the platform does not list " + name);
  }
  for (const std::string& name : needs.device_extensions) with_extension(name)(gpu);
  if (needs.images) with_images(gpu);
  for (const std::string& name : needs.features) {
    skip_unless(gpu.version() >= Version{3, 0} && listed_version(gpu, CL_DEVICE_OPENCL_C_FEATURES, name) > 0,
                "the device does not claim " + name);
  }
}

Build build_launch(const Gpu& gpu, const Launch& launch) {
  std::string options = launch.options;
  if (options.find("-cl-std") == std::string::npos && gpu.version() > Version{1, 0}) {
    options += option_for_needs(gpu, launch.needs);
  }
  if (has_null_argument(launch) && gpu.version() >= Version{1, 2}) options += " -cl-kernel-arg-info";
  // A reproducer is not to show the file's other tests.
  const std::string source = recorder ? without_launch_comment(launch.source) : launch.source;
  if (!launch.folder.empty() && source.find("include") != std::string::npos) {
    options += " -I " + option_word_for(launch.folder, scratch_folder() / "includes");
  }
  return build_by(launch.expects_build_failure ? BuildRoute::source : launch.route, gpu, source, options);
}

void expect_generated_kernel(const Gpu& gpu, unsigned seed) {
  gen::Kernel kernel = gen::generate(seed);
  // Other probes try the other routes, and a recorded program can stand only for this one.
  kernel.build.route = BuildRoute::source;
  const auto launch = gen::launch_of(kernel);
  if (!launch || gen::is_risky(kernel)) throw SuiteError(text("the seed ", seed, " is unfit for a probe"));
  skip_unless_met(gpu, launch->needs);
  const Build built = build_launch(gpu, *launch);
  expect_built_as_told(*launch, built);
  // A refusal here is the driver's. For a user's launch it would mean that the test names the wrong kernel.
  const cl::Kernel exists(built.program, launch->tests.at(0).kernel.c_str());
  judge_outputs(gpu, launch->tests.at(0), outputs_of_test(gpu, built.program, launch->tests.at(0)));
}

DeclaredProbe launch_probe(const ProbeId& id, const LaunchOrder& order) {
  const auto launch = std::make_shared<Launch>(launch_of(order));
  const Declaration declaration{.id = id.text,
                                .kind = launch->header.kind,
                                .needs = {[launch](const Gpu& gpu) { skip_unless_met(gpu, launch->needs); }},
                                .exclusive = true};  // Nothing is known of how long its calls take.
  const auto cases = [launch] {
    Cases<NoParam> all;
    for (const LaunchTest& test : launch->tests) all.push_back({test.id.text});
    return all;
  };
  const auto body = [launch, order](Gpu& gpu, Part part) {
    TRIGGER { run_launch(gpu, *launch, order.output_folder); }
  };
  return {declaration, cases, body};
}

}  // namespace clq
