#include "starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "image_words.hpp"
#include "includes.hpp"
#include "launch_file.hpp"
#include "pruning.hpp"
#include "text.hpp"
#include "tokens.hpp"

namespace clq {
namespace {

// Work-items along each axis of a launch of one, two and three dimensions, and of its groups.
constexpr std::array<size_t, 3> launch_sides{64, 8, 4};
constexpr std::array<size_t, 3> group_sides{16, 4, 2};

// Every device has room for a few constant buffers, and local ones, of these many bytes.
constexpr size_t constant_bytes = 8192;
constexpr size_t local_bytes = 4096;

// Thirteen of them, so that the pattern does not fall in step with rows or groups. All are indices of a small buffer.
constexpr std::array sample_integers{3, 1, 4, 15, 9, 2, 6, 5, 12, 7, 10, 13, 8};
constexpr double sample_step = 0.125;
constexpr double sample_real = 1.5;

// An argument's type, behind any typedef. A structure has a size alone.
struct Shape {
  std::optional<ValueType> type;
  size_t size = 0;
};
using Shapes = std::map<std::string, Shape>;

struct Unwritable {
  std::string why;
};

std::string element_name(const KernelArgument& argument) {
  std::string name(trim(replace_all(argument.type, "*", "")));
  if (name.starts_with("unsigned ")) name.replace(0, std::string_view("unsigned ").size(), "u");
  return name == "void" ? "uchar" : name;
}

bool is_object(const std::string& type) { return type.starts_with("image") || type == "sampler_t"; }

// No query tells what a typedef stands for. But the compiler knows, and a kernel's attribute can carry two numbers out.
Shapes ask_shapes(const UserKernel& kernel, const WordSet& words, const std::vector<KernelLimits>& kernels,
                  const Target& target, const Supervision& supervision) {
  std::vector<ValueType> known;
  std::string place_of_type = "1";
  for (const char* scalar : spellings(Scalar{})) {
    for (const std::string_view width : {"", "2", "3", "4", "8", "16"}) {
      const ValueType type = *parse_value_type(fmt::format("{}{}", scalar, width));
      if (type.scalar == Scalar::f16 || (type.scalar == Scalar::f64 && !words.contains(type.name()))) continue;
      known.push_back(type);
      place_of_type += fmt::format(" + {} * __builtin_types_compatible_p(T, {})", known.size(), type.name());
    }
  }
  Shapes shapes;
  std::vector<std::string> asked;
  UserKernel asking = kernel;
  asking.source += fmt::format("\n#define CLQ_SHAPE(T) reqd_work_group_size(sizeof(T), {}, 1)\n", place_of_type);
  for (const KernelLimits& one : kernels) {
    for (const KernelArgument& argument : one.arguments) {
      const std::string name = element_name(argument);
      const auto type = parse_value_type(name);
      if (is_object(name) || !shapes.try_emplace(name, Shape{type, type ? type->size() : 0}).second || type) continue;
      asking.source +=
          fmt::format("kernel __attribute__((CLQ_SHAPE({}))) void clq_shape_{}() {{}}\n", name, asked.size());
      asked.push_back(name);
    }
  }
  if (asked.empty()) return shapes;
  for (const KernelLimits& one : build_kernel(asking, target, supervision).kernels) {
    for (size_t i = 0; i < asked.size(); ++i) {
      if (one.name != fmt::format("clq_shape_{}", i) || one.required_group.size() < 2) continue;
      const size_t place = one.required_group[1] - 2;
      shapes[asked[i]] = {place < known.size() ? std::optional(known[place]) : std::nullopt, one.required_group[0]};
    }
  }
  return shapes;
}

Bytes numbers_as(Scalar scalar, const std::vector<double>& numbers) {
  Bytes bytes(numbers.size() * size_of(scalar));
  for (size_t i = 0; i < numbers.size(); ++i) {
    set_bits_at(bytes, scalar, i, is_real(scalar) ? bits_of_real(scalar, numbers[i]) : std::uint64_t(numbers[i]));
  }
  return bytes;
}

void fill_with_samples(LaunchArgument& argument) {
  std::vector<double> numbers(sample_integers.begin(), sample_integers.end());
  for (double& number : numbers) number *= is_real(argument.type.scalar) ? sample_step : 1;
  argument.filling = Filling::repeated;
  argument.bytes = numbers_as(argument.type.scalar, numbers);
}

class TestWriter {
 public:
  TestWriter(const KernelLimits& kernel, const std::string& source, const Shapes& shapes)
      : kernel_(kernel), source_(reach_of_kernel(source, kernel.name)), shapes_(shapes) {}

  // Throws Unwritable.
  LaunchTest write() {
    test_ = {.name = kernel_.name, .kernel = kernel_.name};
    choose_sizes();
    for (unsigned index = 0; const KernelArgument& argument : kernel_.arguments) add(argument, index++);
    return test_;
  }

 private:
  void choose_sizes() {
    size_t dimensions = 1;
    const auto tokens = tokens_of(source_);
    for (size_t i = 2; i < tokens.size(); ++i) {
      if (!tokens[i - 2].text.starts_with("get_") || tokens[i - 1].text != "(") continue;
      if (tokens[i].text == "1") dimensions = std::max<size_t>(dimensions, 2);
      if (tokens[i].text == "2") dimensions = 3;
    }
    const auto& required = kernel_.required_group;
    for (size_t axis = 0; axis < required.size(); ++axis) {
      if (required[axis] > 1) dimensions = std::max(dimensions, axis + 1);
    }
    const bool is_required = !required.empty() && required[0] > 0;
    const size_t group_side = kernel_.work_group_size >= group_sides[0] ? group_sides[dimensions - 1] : 1;
    test_.global.clear();
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const size_t group = is_required ? required[axis] : group_side;
      test_.local.push_back(group);
      test_.global.push_back((launch_sides[dimensions - 1] + group - 1) / group * group);
    }
  }

  void add(const KernelArgument& told, unsigned index) {
    const std::string name = element_name(told);
    LaunchArgument argument{.index = index};
    if (name == "sampler_t") {
      argument.passing = Passing::sampler;
      argument.filling = Filling::none;
      argument.sampler = {.addressing = CL_ADDRESS_CLAMP_TO_EDGE, .filter = CL_FILTER_NEAREST};
      return test_.inputs.push_back(argument);
    }
    if (name == "image2d_t") return add_image(told, argument);
    const Shape shape = is_object(name) ? Shape{} : shapes_.at(name);
    if (shape.size == 0) throw Unwritable{fmt::format("a test cannot give argument {}, of type {}", index, told.type)};
    if (told.space == AddressSpace::value) return add_value(told, shape, argument);

    // Enough for a row of as many values for each work-item as an integer argument says.
    const size_t items = std::accumulate(test_.global.begin(), test_.global.end(), size_t{1}, std::multiplies());
    size_t count = items * std::max(test_.global[0], launch_sides[0]);
    if (told.space == AddressSpace::constant) count = std::max<size_t>(constant_bytes / shape.size, 1);
    if (told.space == AddressSpace::local) count = std::max(local_bytes / shape.size, items);
    argument.passing = told.space == AddressSpace::local ? Passing::local : Passing::buffer;
    argument.type = shape.type.value_or(ValueType{Scalar::u8});
    argument.length = count * shape.size / argument.type.size();
    argument.filling = Filling::none;
    if (told.space == AddressSpace::global && told.is_written) test_.outputs.push_back(argument);
    if (told.space != AddressSpace::local) fill_with_samples(argument);
    // Nothing is known of a structure's members, and zero is a valid value of any.
    if (told.space != AddressSpace::local && !shape.type) argument.bytes = {0};
    test_.inputs.push_back(argument);
  }

  void add_value(const KernelArgument& told, const Shape& shape, LaunchArgument argument) {
    double number = 0;
    if (shape.type) {
      argument.type = *shape.type;
      const size_t side = std::min(*std::min_element(test_.global.begin(), test_.global.end()), launch_sides[0]);
      number = is_real(argument.type.scalar) ? sample_real : static_cast<double>(side);
    } else {
      std::optional<ValueType> as_large;
      for (const Scalar scalar : {Scalar::u64, Scalar::u32, Scalar::u8}) {
        for (const size_t lanes : {1, 2, 4, 8, 16}) {
          if (ValueType{scalar, lanes}.size() == shape.size) as_large = {scalar, lanes};
        }
      }
      if (!as_large) throw Unwritable{fmt::format("no type has the {} bytes of its {}", shape.size, told.type)};
      argument.type = *as_large;
    }
    argument.bytes = numbers_as(argument.type.scalar, std::vector(argument.type.stored_lanes(), number));
    test_.inputs.push_back(argument);
  }

  void add_image(const KernelArgument& told, LaunchArgument argument) {
    const WordSet words = words_of(source_);
    const std::string call = told.is_written ? "write_image" : "read_image";
    argument.passing = Passing::image;
    argument.type = {Scalar::f32, 4};
    argument.image = {test_.global[0], test_.global.size() > 1 ? test_.global[1] : test_.global[0], CL_RGBA, CL_FLOAT};
    if (words.contains(call + "i")) {
      argument.type.scalar = Scalar::i32;
      argument.image.channel_type = CL_SIGNED_INT32;
    } else if (words.contains(call + "ui")) {
      argument.type.scalar = Scalar::u32;
      argument.image.channel_type = CL_UNSIGNED_INT32;
    }
    argument.length = argument.image.width * argument.image.height;
    argument.filling = Filling::none;
    if (told.is_written) return test_.outputs.push_back(argument);
    fill_with_samples(argument);
    test_.inputs.push_back(argument);
  }

  const KernelLimits& kernel_;
  const std::string source_;
  const Shapes& shapes_;
  LaunchTest test_;
};

}  // namespace

std::filesystem::path starter_path(const std::filesystem::path& kernel_file) {
  return std::filesystem::path(kernel_file).replace_extension(".test.cl");
}

Starter starter_for(const UserKernel& kernel, const std::vector<Target>& targets, const Supervision& supervision) {
  const UserKernel whole = with_options(kernel, with_option(kernel.options, "-cl-kernel-arg-info"));
  const std::string source = with_includes_inlined(kernel);
  Starter best{.left_out = {"no driver built it and told its kernels' arguments"}};
  for (const Target& target : targets) {
    const KernelBuild build = build_kernel(whole, target, supervision);
    const auto is_told = [](const KernelLimits& one) { return one.tells_arguments; };
    if (build.result != BuildResult::built || !std::all_of(build.kernels.begin(), build.kernels.end(), is_told))
      continue;
    if (build.kernels.empty()) return {.left_out = {"it has no kernel"}};

    const Shapes shapes =
        ask_shapes(whole, words_of(source + "\n" + kernel.options), build.kernels, target, supervision);
    Launch launch{
        .name = kernel.file.stem().string(),
        .needs = kernel.needs,
        .source = fmt::format("// The sizes and values above are guesses: put in those that your application uses.\n"
                              "#include \"{}\"",
                              kernel.file.filename().string()),
        .options = kernel.options};
    best = {};
    for (const KernelLimits& one : build.kernels) {
      try {
        launch.tests.push_back(TestWriter(one, source, shapes).write());
      } catch (const Unwritable& unwritable) {
        best.left_out.push_back(fmt::format("the kernel {} is left out: {}", one.name, unwritable.why));
      }
    }
    if (!launch.tests.empty()) best.text = launch_text(launch);
    if (std::all_of(shapes.begin(), shapes.end(), [](const auto& named) { return named.second.size > 0; })) break;
  }
  return best;
}

}  // namespace clq
