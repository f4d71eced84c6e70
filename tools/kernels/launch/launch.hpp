// A program, how to launch its kernels, and what they must give. docs/launches.md describes its file.
#pragma once

#include <filesystem>

#include "model.hpp"
#include "values.hpp"

namespace clq {

// `local` is a buffer that is NULL, and has a size alone.
enum class Passing { value, buffer, local, image, sampler };

// An output is right within any one of these.
struct Tolerance {
  double absolute = 0;
  std::uint64_t ulps = 0;
  bool operator==(const Tolerance&) const = default;
};

// The numbers are OpenCL's own constants. An image has two dimensions.
struct ImageForm {
  size_t width = 0;
  size_t height = 0;
  std::uint32_t channel_order = 0;
  std::uint32_t channel_type = 0;
  bool operator==(const ImageForm&) const = default;
};

struct SamplerForm {
  bool normalized = false;
  std::uint32_t addressing = 0;
  std::uint32_t filter = 0;
  bool operator==(const SamplerForm&) const = default;
};

enum class Filling {
  listed,    // `bytes` holds them all.
  repeated,  // `bytes` holds some lanes, with no padding, that go round and round.
  random,    // The same on every run and system.
  none,      // Local memory and samplers; and an output that is marked `compare`.
};

// One `arg_in` or `arg_out`.
struct LaunchArgument {
  unsigned index = 0;
  Passing passing = Passing::value;
  ValueType type;
  size_t length = 1;  // In values of that type.
  Filling filling = Filling::listed;
  Bytes bytes;
  std::optional<Tolerance> tolerance;
  ImageForm image;
  SamplerForm sampler;
  std::string data_file;  // For the writer: the file that holds the listed contents, in place of `bytes`.

  size_t size() const { return length * type.size(); }
  bool operator==(const LaunchArgument&) const = default;
};

// All of an argument's `size()` bytes, as the device stores them. Empty if its filling is `none`.
Bytes contents_of(const LaunchArgument& argument);

// One `[test]`, with what it takes from `[config]` filled in.
struct LaunchTest {
  CaseId id;  // Made from the name, and unique in its file.
  std::string name;
  std::string kernel;
  std::vector<size_t> global{1};  // One size for each dimension.
  std::vector<size_t> local;      // Empty leaves it to the driver.
  std::vector<size_t> offset;     // Empty for none.
  std::vector<LaunchArgument> inputs;
  std::vector<LaunchArgument> outputs;
  bool expects_failure = false;
  bool operator==(const LaunchTest&) const = default;
};

// Null if none has that index.
const LaunchArgument* find_argument(const std::vector<LaunchArgument>& arguments, unsigned index);

// The kernel's arguments in order: the inputs, and the outputs that are no input.
std::vector<const LaunchArgument*> arguments_of(const LaunchTest& test);

// A device that does not meet these skips the launch.
struct LaunchNeeds {
  std::optional<Version> least_language, most_language;  // Of OpenCL C.
  std::string platform_pattern, device_pattern;          // POSIX extended expressions.
  std::vector<std::string> platform_extensions, device_extensions;
  bool images = false;
  std::vector<std::string> features;  // Of OpenCL C 3.0.
  bool operator==(const LaunchNeeds&) const = default;
};

// What makes a launch a probe with a rule, as PROBE's declaration does. All of it is optional.
struct LaunchHeader {
  Kind kind = Kind::conformance;
  std::string rule;
  std::string spec;
  std::vector<std::string> reports;
  std::vector<std::string> uses;
  bool operator==(const LaunchHeader&) const = default;
};

// By clBuildProgram; then again from the binary that it made; or by clCompileProgram and clLinkProgram.
enum class BuildRoute { source, binary, linked };
constexpr auto spellings(BuildRoute) { return std::array{"source", "binary", "linked"}; }

struct Launch {
  std::string name;
  LaunchHeader header;
  LaunchNeeds needs;
  // As it is compiled. For a .cl file that is the whole file, so that the compiler's line numbers are the file's.
  std::string source;
  std::filesystem::path source_file;  // Where a .program_test names one.
  std::string options;
  BuildRoute route = BuildRoute::source;
  std::filesystem::path folder;  // Of its file: searched for includes, after the folders in the options.
  bool expects_build_failure = false;
  std::vector<LaunchTest> tests;  // With none, it is only built.
  bool operator==(const Launch&) const = default;
};

}  // namespace clq
