// What clquirks tells the stand-in for the loader, and what that writes down.
#pragma once

#include "json_fields.hpp"
#include "stable_hash.hpp"

namespace clq {

// They name the real loader, and the file of the plan. That file may be gone before a daemon starts.
inline constexpr const char* loader_variable = "CLQUIRKS_LOADER";
inline constexpr const char* plan_variable = "CLQUIRKS_HOOKS";

// Tells apart drivers and models that differ anywhere in their strings.
using Fingerprint = std::uint32_t;

inline Fingerprint fingerprint_of(const Device& device) {
  return stable_hash(device.platform + "\n" + device.platform_version + "\n" + device.name + "\n" +
                     device.driver_version);
}

struct BuiltInFix {
  FixId name;
  std::string macro;
  std::vector<std::string> built_ins;
  std::string definitions;
  std::string redirects;  // Of the built-ins' own names.
};

struct HookPlan {
  std::vector<FixId> forced;
  std::map<Fingerprint, std::vector<FixId>> needed;
  std::string journal;
  std::string capture_folder;
  std::uint64_t capture_bytes = 0;
  std::vector<BuiltInFix> built_in_fixes;
};

// `words` are calls, or the words of a program's source and options.
enum class Happening { loaded, context, words, fix_used, fix_withheld, binary_loaded, not_captured };
constexpr auto spellings(Happening) {
  return std::array{"loaded", "context", "words", "fix-used", "fix-withheld", "binary-loaded", "not-captured"};
}

// A line of the journal.
struct HookNote {
  Happening what = Happening::loaded;
  Fingerprint device = 0;  // None, if it is about every device.
  std::string text;
};

enum class CapturedAs { value, buffer, null, image, sampler };
constexpr auto spellings(CapturedAs) { return std::array{"value", "buffer", "null", "image", "sampler"}; }

// Its contents are in a file that is named by its index.
struct CapturedArgument {
  CapturedAs form = CapturedAs::value;
  std::string type;  // As OpenCL C names it, less the star.
  std::uint64_t size = 0;
  bool is_read = true;
  bool is_written = false;
  std::array<std::uint64_t, 4> figures{};  // Width, height, order and type; or normalised, addressing and filter.
};

// A folder holds this record, the source and the arguments. The record comes last.
struct CapturedLaunch {
  std::string kernel;
  std::string options;
  std::string working_folder;
  std::vector<size_t> global, local, offset;
  std::vector<CapturedArgument> arguments;
};
inline constexpr const char* captured_record_name = "launch.json";
inline constexpr const char* captured_source_name = "source";

CLQ_DECLARE_JSON(BuiltInFix);
CLQ_DECLARE_JSON(HookPlan);
CLQ_DECLARE_JSON(HookNote);
CLQ_DECLARE_JSON(CapturedArgument);
CLQ_DECLARE_JSON(CapturedLaunch);

}  // namespace clq
