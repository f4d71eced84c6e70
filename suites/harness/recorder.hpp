// What the harness tells the recorder, which writes a case down so that `report` can print it as a program.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "version.hpp"

namespace clq {

struct NumberType {
  size_t bytes = 0;  // None for what is no number.
  bool is_real = false;
  bool is_signed = false;
};

template <class T>
constexpr NumberType number_type() {
  const bool is_number = std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= sizeof(double);
  return {is_number ? sizeof(T) : 0, std::is_floating_point_v<T>, std::is_signed_v<T>};
}

// What a check asks of numbers that a call gave. The pointers are to numbers of `type`.
struct Comparison {
  std::string_view what;
  NumberType type;
  const void* observed = nullptr;  // Where the call left them, or a copy of all that it gave.
  const void* expected = nullptr;
  size_t count = 1;
  double tolerance = 0;

  // For a single number.
  const void* lowest = nullptr;
  const void* highest = nullptr;
  bool sign_counts = false;  // Of a zero.
  bool may_be_zero = false;

  // Where that number is one of a buffer whose other numbers are known too: all of them, for a launch file.
  const void* whole_buffer = nullptr;
  std::uint64_t ulps = 0;
};

class Recorder {
 public:
  virtual ~Recorder() = default;

  // The next data that a call is given are of this type.
  virtual void next_data(NumberType type) = 0;

  // Around calls that stop at their first error, and are judged by it. `due` is empty where it is not yet known.
  virtual void open_attempt(const std::vector<int>& due) = 0;
  virtual void close_attempt() = 0;

  // With no codes in `allowed`, any error will do.
  virtual void open_check(const std::string& call, int observed, const std::vector<int>& allowed) = 0;
  virtual void open_check(const Comparison& comparison) = 0;
  virtual void close_check(bool holds) = 0;

  // A check that says nothing of what it compared.
  virtual void bare_check(bool holds) = 0;

  // What the case has learnt about the device, and that it did not skip.
  virtual void version_compared(Version with, bool is_reached) = 0;
  virtual void extension_asked(const std::string& name, bool is_listed) = 0;
  virtual void denormals_assumed() = 0;
  virtual void not_skipped(const std::string& reason) = 0;

  // For a case that a list of calls cannot stand for. The reason is a clause: "it needs a clock".
  virtual void give_up(const std::string& reason) = 0;

  // `rewind` forgets all that came after `mark`.
  virtual void mark() = 0;
  virtual void rewind() = 0;

  // The finding that the program is to show, as "expected ..., observed ...". It may be another device's.
  virtual std::string sought() const = 0;
};

// Null but for the runs that `report` asks for.
inline Recorder* recorder = nullptr;

inline void cannot_be_recorded(const std::string& reason) {
  if (recorder) recorder->give_up(reason);
}

// Says what the checks in its scope compare.
class Checking {
 public:
  explicit Checking(const Comparison& comparison) {
    if (recorder) recorder->open_check(comparison);
  }
  Checking(const std::string& call, int observed, const std::vector<int>& allowed) {
    if (recorder) recorder->open_check(call, observed, allowed);
  }
  ~Checking() {
    if (recorder) recorder->close_check(std::uncaught_exceptions() == exceptions_);
  }
  Checking(const Checking&) = delete;
  Checking& operator=(const Checking&) = delete;

 private:
  int exceptions_ = std::uncaught_exceptions();
};

class Attempting {
 public:
  explicit Attempting(const std::vector<int>& due = {}) {
    if (recorder) recorder->open_attempt(due);
  }
  ~Attempting() {
    if (recorder) recorder->close_attempt();
  }
  Attempting(const Attempting&) = delete;
  Attempting& operator=(const Attempting&) = delete;
};

// Leaves the calls in its scope out of the recording.
class Unrecorded {
 public:
  Unrecorded() {
    if (paused_) recorder = nullptr;
  }
  ~Unrecorded() {
    if (paused_) recorder = paused_;
  }
  Unrecorded(const Unrecorded&) = delete;
  Unrecorded& operator=(const Unrecorded&) = delete;

 private:
  Recorder* paused_ = recorder;
};

}  // namespace clq
