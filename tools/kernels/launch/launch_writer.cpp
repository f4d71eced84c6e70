#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "image_words.hpp"
#include "launch_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr size_t line_width = 116;

std::string_view word_for(cl_uint code, std::span<const ImageWord> table) {
  const auto row = std::find_if(table.begin(), table.end(), [&](const ImageWord& one) { return one.code == code; });
  if (row == table.end()) throw std::invalid_argument("a launch file has no word for this image or sampler");
  return row->word;
}

// Nothing in a value may end its line or the comment.
std::string setting(std::string_view key, std::string_view value) {
  return value.empty() ? "" : fmt::format("{}: {}\n", key, replace_all(one_line(value), "*/", "* /"));
}

// piglit takes three, whatever the dimensions.
std::string sizes_text(std::vector<size_t> sizes) {
  if (sizes.empty()) return "NULL";
  sizes.resize(3);
  return fmt::format("{}", fmt::join(sizes, " "));
}

std::vector<std::string> contents_words(const LaunchArgument& argument) {
  if (argument.filling == Filling::none) return {argument.passing == Passing::local ? "NULL" : "compare"};
  if (argument.filling == Filling::random) return {"random"};
  if (!argument.data_file.empty()) return {"file " + argument.data_file};
  const ValueType type = argument.type;
  const bool repeats = argument.filling == Filling::repeated;
  std::vector<std::string> words(repeats ? 1 : 0, "repeat");
  const size_t count = repeats ? argument.bytes.size() / size_of(type.scalar) : argument.length * type.lanes;
  for (size_t i = 0; i < count; ++i) {
    words.push_back(number_text(type.scalar, bits_at(argument.bytes, type.scalar, repeats ? i : type.place_of(i))));
  }
  return words;
}

std::string argument_text(std::string_view key, const LaunchArgument& argument) {
  std::string text = fmt::format("{}: {} ", key, argument.index);
  if (argument.passing == Passing::sampler) {
    const SamplerForm& sampler = argument.sampler;
    return text + fmt::format("sampler normalized_coords {} addressing_mode {} filter_mode {}\n", sampler.normalized,
                              word_for(sampler.addressing, addressing_modes), word_for(sampler.filter, filter_modes));
  }
  std::vector<std::string> words = contents_words(argument);
  if (argument.passing == Passing::value) {
    text += argument.type.name();
  } else if (argument.passing == Passing::image) {
    const ImageForm& image = argument.image;
    text += "image " + argument.type.name();
    words.push_back(fmt::format("image_type 2d image_width {} image_height {}", image.width, image.height));
    words.push_back(fmt::format("image_channel_order {} image_channel_data_type {}",
                                word_for(image.channel_order, channel_orders),
                                word_for(image.channel_type, channel_types)));
  } else {
    text += fmt::format("buffer {}[{}]", argument.type.name(), argument.length);
  }
  if (const auto tolerance = argument.tolerance) {
    const bool says_ulps = tolerance->ulps > 0;
    if (tolerance->absolute > 0 || !says_ulps) words.push_back(fmt::format("tolerance {}", tolerance->absolute));
    if (says_ulps) words.push_back(fmt::format("tolerance {} ulp", tolerance->ulps));
  }
  for (size_t line_start = 0; const std::string& word : words) {
    if (text.size() - line_start + word.size() > line_width) {
      line_start = text.append(" \\\n").size();
      text += "   ";
    }
    text += " " + word;
  }
  return text + "\n";
}

std::string test_text(const LaunchTest& test) {
  std::string text =
      "\n[test]\n" + setting("name", replace_all(test.name, "#", "")) + setting("kernel_name", test.kernel);
  if (test.expects_failure) text += setting("expect_test_fail", "true");
  if (test.global.size() > 1) text += setting("dimensions", std::to_string(test.global.size()));
  text += setting("global_size", sizes_text(test.global)) + setting("local_size", sizes_text(test.local));
  if (!test.offset.empty()) text += setting("global_offset", sizes_text(test.offset));
  for (const LaunchArgument& input : test.inputs) text += argument_text("arg_in", input);
  for (const LaunchArgument& output : test.outputs) text += argument_text("arg_out", output);
  return text;
}

std::string header_text(const Launch& launch) {
  const LaunchHeader& header = launch.header;
  const auto line = [](std::string_view key, std::string_view value) {
    return setting(fmt::format("{} {}", header_mark, key), value);
  };
  std::string text = header.kind == Kind::conformance ? "" : line("kind", name_of(header.kind));
  text += line("rule", header.rule) + line("spec", header.spec);
  for (const std::string& report : header.reports) text += line("report", report);
  if (launch.route != BuildRoute::source) text += line("build", name_of(launch.route));
  text += line("features", fmt::format("{}", fmt::join(launch.needs.features, " ")));
  return text + line("uses", fmt::format("{}", fmt::join(header.uses, " ")));
}

std::string needs_text(const LaunchNeeds& needs) {
  const auto tenths = [](std::optional<Version> version) {
    return version ? replace_all(version->text(), ".", "") : "";
  };
  const auto names = [](const std::vector<std::string>& all) { return fmt::format("{}", fmt::join(all, " ")); };
  return setting("clc_version_min", tenths(needs.least_language)) +
         setting("clc_version_max", tenths(needs.most_language)) + setting("platform_regex", needs.platform_pattern) +
         setting("device_regex", needs.device_pattern) +
         setting("require_platform_extensions", names(needs.platform_extensions)) +
         setting("require_device_extensions", names(needs.device_extensions)) +
         setting("need_image_support", needs.images ? "true" : "");
}

}  // namespace

std::string launch_text(const Launch& launch) {
  std::string text = "/*!\n" + header_text(launch) + "[config]\n";
  text += setting("name", replace_all(launch.name, "#", "")) + needs_text(launch.needs);
  text += setting("build_options", launch.options);
  if (launch.expects_build_failure) text += setting("expect_build_fail", "true");
  for (const LaunchTest& test : launch.tests) text += test_text(test);
  return fmt::format("{}!*/\n\n{}\n", text, trim(without_launch_comment(launch.source)));
}

}  // namespace clq
