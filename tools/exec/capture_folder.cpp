#include "capture_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <set>
#include <span>

#include "errors.hpp"
#include "files.hpp"
#include "image_words.hpp"
#include "includes.hpp"
#include "launch_file.hpp"
#include "text.hpp"

namespace clq {
namespace {

namespace fs = std::filesystem;

const ImageWord& image_word(std::span<const ImageWord> table, std::uint64_t code) {
  const auto row = std::ranges::find(table, code, &ImageWord::code);
  if (row == table.end()) throw InputError("a launch file has no word for the format of one of its images");
  return *row;
}

// A struct is passed as a vector of its size, if there is one.
ValueType type_of_value(const CapturedArgument& captured) {
  if (const auto type = parse_value_type(captured.type); type && type->size() == captured.size) return *type;
  for (const Scalar scalar : {Scalar::u8, Scalar::u64}) {
    const auto lanes = captured.size / size_of(scalar);
    const auto type = parse_value_type(std::string(name_of(scalar)) + (lanes == 1 ? "" : std::to_string(lanes)));
    if (type && type->size() == captured.size) return *type;
  }
  throw InputError(fmt::format("it takes a struct of {} bytes by value", captured.size));
}

LaunchArgument launch_argument(const CapturedArgument& captured, const fs::path& contents) {
  const auto& figures = captured.figures;
  switch (captured.form) {
    case CapturedAs::value: {
      const std::string bytes = read_bytes(contents, captured.size);
      return {.type = type_of_value(captured), .bytes = {bytes.begin(), bytes.end()}};
    }
    case CapturedAs::null:
      return {.passing = Passing::local, .type = {Scalar::u8}, .length = captured.size, .filling = Filling::none};
    case CapturedAs::sampler:
      return {.passing = Passing::sampler,
              .filling = Filling::none,
              .sampler = {figures[0] != 0, std::uint32_t(figures[1]), std::uint32_t(figures[2])}};
    case CapturedAs::image: {
      const ImageWord& order = image_word(channel_orders, figures[2]);
      const ImageWord& type = image_word(channel_types, figures[3]);
      return {.passing = Passing::image,
              .type = {type.scalar, order.channels},
              .length = figures[0] * figures[1],
              .image = {figures[0], figures[1], order.code, type.code}};
    }
    case CapturedAs::buffer:
      break;
  }
  // As single numbers, a buffer keeps its size where that is no whole number of vectors.
  ValueType type = parse_value_type(captured.type).value_or(ValueType{Scalar::u8});
  if (captured.size % type.size() != 0) type.lanes = 1;
  if (captured.size % type.size() != 0) type.scalar = Scalar::u8;
  return {.passing = Passing::buffer, .type = type, .length = captured.size / type.size()};
}

// Relative folders in the options start where the program stood.
std::string source_with_headers(const Launch& launch, const fs::path& working_folder) {
  std::error_code gone;
  const fs::path here = fs::current_path(gone);
  fs::current_path(working_folder, gone);
  std::string source = with_includes_inlined(launch);
  fs::current_path(here, gone);
  return source;
}

void move_privately(const fs::path& from, const fs::path& to) {
  fs::permissions(from, fs::perms::owner_read | fs::perms::owner_write);
  fs::rename(from, to);
}

}  // namespace

CaptureFolder::CaptureFolder(const fs::path& folder)
    : folder_(fs::absolute(folder)), raw_(folder_ / fmt::format(".capturing-{:08x}", std::random_device()())) {
  if (!is_directory(folder_)) {
    make_folder(folder_);
    make_private_folder(folder_);
  }
  make_private_folder(raw_);
}

CaptureFolder::~CaptureFolder() {
  std::error_code ignored;
  fs::remove_all(raw_, ignored);
}

void CaptureFolder::write_launch(const fs::path& raw_launch) const {
  constexpr size_t longest_name = 100;
  const CapturedLaunch captured = Json::parse(read_file(raw_launch / captured_record_name, max_launch_file_bytes));
  const std::string name = fmt::format("{}-{:08x}", id_text(captured.kernel).substr(0, longest_name),
                                       stable_hash(raw_launch.filename().string()));
  try {
    Launch launch{.name = captured.kernel,
                  .source = read_file(raw_launch / captured_source_name, max_launch_file_bytes),
                  .options = captured.options,
                  .folder = captured.working_folder};
    launch.source = source_with_headers(launch, captured.working_folder);
    launch.options = without_include_folders(launch.options);
    if (launch.options.find('#') != std::string::npos)
      throw InputError("its options have a #, which begins a remark in a launch file");
    LaunchTest& test = launch.tests.emplace_back(LaunchTest{.name = "captured",
                                                            .kernel = captured.kernel,
                                                            .global = captured.global,
                                                            .local = captured.local,
                                                            .offset = captured.offset});
    std::vector<std::pair<fs::path, std::string>> files;
    for (unsigned index = 0; const CapturedArgument& one : captured.arguments) {
      const fs::path contents = raw_launch / std::to_string(index);
      LaunchArgument argument = launch_argument(one, contents);
      argument.index = index++;
      launch.needs.images |= one.form == CapturedAs::image;
      if (one.is_written) test.outputs.emplace_back(argument).filling = Filling::none;
      if (!one.is_read) continue;
      if (one.form == CapturedAs::buffer || one.form == CapturedAs::image) {
        argument.data_file = fmt::format("{}.{}.raw", name, argument.index);
        files.emplace_back(contents, argument.data_file);
      }
      test.inputs.push_back(argument);
    }
    replace_files({{raw_launch / "launch", launch_text(launch)}});
    files.emplace_back(raw_launch / "launch", name + ".cl");
    for (const auto& [file, new_name] : files) move_privately(file, folder_ / new_name);
  } catch (const std::exception& error) {
    throw InputError(captured.kernel + ": " + error.what());
  }
}

std::string CaptureFolder::finish(const std::vector<HookNote>& notes) const {
  std::set<std::string> left_out;
  for (const HookNote& note : notes) {
    if (note.what == Happening::not_captured) left_out.insert(note.text);
  }
  size_t written = 0;
  for (const auto& entry : fs::directory_iterator(raw_)) {
    if (!exists(entry.path() / captured_record_name)) continue;
    try {
      write_launch(entry.path());
      ++written;
    } catch (const std::exception& error) {
      left_out.insert(error.what());
    }
  }
  std::string account = one_line(
      fmt::format("clquirks: captured {} launch{} in {}", written, written == 1 ? "" : "es", folder_.string()));
  account += written > 0 ? "; they hold your code and data, and `clquirks check` runs them\n" : "\n";
  for (const std::string& why : left_out) account += "  not captured: " + one_line(why) + "\n";
  return account;
}

}  // namespace clq
