// The OpenCL calls and the checks of one case, as a worker writes them down.
#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

#include "values.hpp"
#include "version.hpp"

namespace clq {

// In the C++ of a trace, "@7" stands for the object with that number. `device`, `platform` and `context` are given.
inline std::string object_reference(size_t object) { return "@" + std::to_string(object); }
inline size_t object_made_by(size_t call) { return 2 * call; }
inline size_t event_made_by(size_t call) { return 2 * call + 1; }

struct TracedArgument {
  enum class Form {
    expression,  // `text`.
    list,        // An array of `type`, whose initialiser is `text`.
    structure,   // The address of a `type`, whose initialiser is `text`.
    data,        // An array that holds `bytes`.
    value,       // The address of what `bytes` holds.
    room,        // An array of `size` bytes for the call to fill.
    source,      // The address of the string in `bytes`.
    new_event,
    error_code,
  };

  Form form = Form::expression;
  std::string text;
  std::string name;  // For its variable, if it needs one.
  std::string type;
  Bytes bytes;  // For a room, a query's answer if that is short.
  Scalar scalar = Scalar::u8;
  size_t size = 0;
  std::vector<std::uint64_t> numbers;  // What a number or a list of them was.
};

struct TracedCall {
  enum class Role { command, query, release };

  std::string name;
  Role role = Role::command;
  Version since;
  std::vector<TracedArgument> arguments;
  std::string made_type;  // If it returns something other than its code.
  std::string made_name;
  size_t attempt = 0;            // The same for calls that a probe judges by their first error, and 0 for all others.
  std::vector<std::string> due;  // The codes that their attempt may end with, where that is known beforehand.
  bool has_returned = false;
  int code = 0;
  std::string code_name;

  bool has_failed() const { return code != 0; }
};

struct TracedCheck {
  enum class Subject { unknown, code, numbers };

  Subject subject = Subject::unknown;
  bool holds = true;
  std::string what;

  // Of a code: the calls whose first error it is. Of numbers: the one call that gave them.
  std::vector<size_t> calls;
  std::vector<std::string> allowed;  // With none, any error will do.

  size_t argument = 0;
  Scalar scalar = Scalar::u8;
  size_t first = 0;  // The place of the first number in that argument.
  Bytes expected;    // These and what follows are as in the harness's Comparison.
  Bytes lowest;
  Bytes highest;
  double tolerance = 0;
  bool sign_counts = false;
  bool may_be_zero = false;
  Bytes whole_buffer;
  std::uint64_t ulps = 0;

  bool expects_success() const { return subject == Subject::code && allowed == std::vector<std::string>{"CL_SUCCESS"}; }
};

// Something without which the probe would have skipped, or have asked another question.
struct TracedNeed {
  enum class Kind { version, older_version, extension, no_extension, denormals, failed_call };

  Kind kind = Kind::version;
  Version version;
  std::string text;  // The extension; or, for a call that has to fail, what it means if it does not.
  size_t call = 0;
};

struct Trace {
  std::vector<TracedCall> calls;
  std::vector<TracedCheck> checks;
  std::vector<TracedNeed> needs;
  std::string obstacle;  // Why no list of calls can stand for the case.
};

// Each change reaches the file at once, so that a crash or a hang loses nothing.
class TraceFile {
 public:
  explicit TraceFile(const std::filesystem::path& path) : file_(path) {}

  const Trace& trace() const { return trace_; }

  void add(const TracedCall& call);
  void add(const TracedCheck& check);
  void add(const TracedNeed& need);
  void set_obstacle(const std::string& reason);
  void keep_first(size_t calls, size_t checks);

 private:
  Trace trace_;
  std::ofstream file_;
};

// A last line that was cut short is left out.
Trace read_trace(const std::filesystem::path& path);

}  // namespace clq
