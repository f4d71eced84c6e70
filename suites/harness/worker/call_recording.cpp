#include "call_recording.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <thread>
#include <utility>

#include "call_forms.hpp"
#include "error_names.hpp"
#include "recorder.hpp"
#include "script.hpp"
#include "text.hpp"

namespace clq {
namespace {

using TracedRole = TracedCall::Role;
using TracedForm = TracedArgument::Form;

std::optional<Scalar> scalar_of_type(NumberType type) {
  for (const Scalar scalar : {Scalar::i8, Scalar::u8, Scalar::i16, Scalar::u16, Scalar::i32, Scalar::u32, Scalar::i64,
                              Scalar::u64, Scalar::f16, Scalar::f32, Scalar::f64}) {
    const bool is_alike =
        type.is_real ? is_real(scalar) : !is_real(scalar) && is_signed_integer(scalar) == type.is_signed;
    if (is_alike && size_of(scalar) == type.bytes) return scalar;
  }
  return std::nullopt;
}

Bytes bytes_from(const void* first, size_t size) {
  const auto* start = static_cast<const unsigned char*>(first);
  return start ? Bytes(start, start + size) : Bytes();
}

const void* address_in(Word word) {
  return reinterpret_cast<const void*>(word);  // NOLINT(performance-no-int-to-ptr): it was a pointer
}

std::vector<std::string> error_names(const std::vector<int>& codes) {
  std::vector<std::string> names;
  for (const int code : codes) {
    if (std::ranges::count(names, error_name(code)) == 0) names.push_back(error_name(code));
  }
  return names;
}

// What a call left in the host's memory.
struct CallOutput {
  size_t call = 0;
  size_t argument = 0;
  Word address = 0;
  Bytes bytes;
};

class TraceRecorder final : public Recorder {
 public:
  TraceRecorder(const std::string& file, std::string sought, const GivenObjects& given)
      : file_(file), sought_(std::move(sought)) {
    constexpr int never_released = 1 << 20;
    objects_[reinterpret_cast<uintptr_t>(given.platform)] = {"platform", never_released};
    objects_[reinterpret_cast<uintptr_t>(given.device)] = {"device", never_released};
    if (given.context) objects_[reinterpret_cast<uintptr_t>(given.context)] = {"context", never_released};
  }

  bool begin_call(const std::string& name, Version since, std::vector<Word> words) {
    const std::scoped_lock lock(mutex_);
    if (std::this_thread::get_id() != thread_) give_up("it needs a second thread");
    if (!file_.trace().obstacle.empty() || name == "clRetainDevice" || name == "clReleaseDevice") return false;
    // The bindings count references to what they copy, even if the case never uses it.
    const bool counts_references = name.starts_with("clRetain") || name.starts_with("clRelease");
    if (counts_references && words[0] != 0 && !objects_.contains(words[0])) return false;
    TracedCall call{.name = name, .since = since, .attempt = depth_ > 0 ? attempts_ : 0};
    if (depth_ > 0) call.due = due_;
    if (name.starts_with("clGet")) call.role = TracedRole::query;
    if (name.starts_with("clRelease")) call.role = TracedRole::release;
    words_ = std::move(words);
    PendingCall pending{words_, objects_, std::exchange(data_type_, std::nullopt)};
    try {
      const CallForm& form = form_of_call(name);
      for (size_t place = 0; place < form.arguments.size(); ++place) {
        call.arguments.push_back(form.arguments[place](pending, place));
      }
      call.made_type = form.made_type;
      call.made_name = form.made_name;
    } catch (const Unrecordable& why) {
      give_up(why.what());
      return false;
    }
    made_pixel_ = pending.made_pixel;
    file_.add(call);
    return true;
  }

  void end_call(Word result) {
    const std::scoped_lock lock(mutex_);
    TracedCall call = calls().back();
    const size_t index = calls().size() - 1;
    file_.keep_first(index, file_.trace().checks.size());
    call.has_returned = true;
    call.code = code_of_call(call, result);
    call.code_name = error_name(call.code);
    if (!changes_a_lifetime(call)) return;
    if (call.role == TracedRole::command) premises_.clear();
    if (!call.made_type.empty() && result != 0)
      objects_[result] = {object_reference(object_made_by(index)), 1, made_pixel_};
    if (!call.has_failed()) note_outputs(call, index);
    file_.add(call);
  }

  void next_data(NumberType type) override { data_type_ = scalar_of_type(type); }

  void open_attempt(const std::vector<int>& due) override {
    if (!is_own_thread() || depth_++ > 0) return;
    ++attempts_;
    due_ = error_names(due);
  }

  void close_attempt() override {
    if (is_own_thread()) --depth_;
  }

  void open_check(const std::string& call, int observed, const std::vector<int>& allowed) override {
    const std::scoped_lock lock(mutex_);
    if (check_depth_++ > 0) return;
    check_ = {.calls = calls_with_code(call, observed), .allowed = error_names(allowed)};
    if (!check_.calls.empty()) check_.subject = TracedCheck::Subject::code;
  }

  void open_check(const Comparison& comparison) override {
    const std::scoped_lock lock(mutex_);
    if (check_depth_++ == 0) check_ = check_of_numbers(comparison);
  }

  void close_check(bool holds) override {
    const std::scoped_lock lock(mutex_);
    if (--check_depth_ > 0) return;
    check_.holds = holds;
    file_.add(check_);
  }

  void bare_check(bool holds) override {
    const std::scoped_lock lock(mutex_);
    if (check_depth_ == 0) file_.add(TracedCheck{.holds = holds});
  }

  void version_compared(Version with, bool is_reached) override {
    note_need({is_reached ? TracedNeed::Kind::version : TracedNeed::Kind::older_version, with}, is_reached);
  }

  void extension_asked(const std::string& name, bool is_listed) override {
    note_need({.kind = is_listed ? TracedNeed::Kind::extension : TracedNeed::Kind::no_extension, .text = name},
              is_listed);
  }

  void denormals_assumed() override { file_.add(TracedNeed{TracedNeed::Kind::denormals}); }

  void not_skipped(const std::string& reason) override {
    const std::scoped_lock lock(mutex_);
    for (const TracedNeed& premise : std::exchange(premises_, {})) file_.add(premise);
    if (calls().empty() || calls().back().name == "clGetDeviceInfo") return;
    const auto last = std::find_if(calls().rbegin(), calls().rend(), [](const TracedCall& call) {
      return call.role == TracedRole::command && call.name != "clFinish";
    });
    if (last == calls().rend()) return;
    if (last->has_failed()) {
      file_.add(
          TracedNeed{.kind = TracedNeed::Kind::failed_call, .text = reason, .call = size_t(calls().rend() - last - 1)});
    } else if (calls().back().name == "clGetProgramBuildInfo") {
      give_up("it depends on what a build's log says");
    }
  }

  void give_up(const std::string& reason) override {
    const std::scoped_lock lock(mutex_);
    file_.set_obstacle(reason);
  }

  void mark() override { marked_ = {calls().size(), file_.trace().checks.size()}; }

  void rewind() override {
    file_.keep_first(marked_.first, marked_.second);
    std::erase_if(outputs_, [&](const CallOutput& output) { return output.call >= marked_.first; });
  }

  std::string sought() const override { return sought_; }

 private:
  const std::vector<TracedCall>& calls() const { return file_.trace().calls; }

  bool is_own_thread() const { return std::this_thread::get_id() == thread_; }

  int code_of_call(const TracedCall& call, Word result) {
    if (call.made_type.empty()) return int(result);
    if (words_.back() != 0) return *static_cast<const cl_int*>(address_in(words_.back()));
    if (result == 0) give_up("it ignores an error code");
    return CL_SUCCESS;
  }

  // The bindings retain and release at every copy. Only the release that ends an object's life is of interest.
  bool changes_a_lifetime(const TracedCall& call) {
    const bool is_retain = call.name.starts_with("clRetain");
    if (call.has_failed() || (!is_retain && call.role != TracedRole::release)) return true;
    int& references = objects_[words_[0]].references;
    return is_retain ? ++references == 1 : --references == 0;
  }

  // What a device lacks is a premise only if the probe would have skipped otherwise. Else it has chosen an older way.
  void note_need(const TracedNeed& need, bool is_present) {
    const std::scoped_lock lock(mutex_);
    is_present ? file_.add(need) : premises_.push_back(need);
  }

  void note_outputs(TracedCall& call, size_t index) {
    constexpr size_t short_answer = 32;
    const auto is_given = [&](const char* text) {
      return std::ranges::any_of(call.arguments,
                                 [&](const TracedArgument& one) { return one.text.find(text) != std::string::npos; });
    };
    // The host's own writes through a map are in no call.
    if (call.name.starts_with("clEnqueueMap") && is_given("CL_MAP_WRITE")) has_unseen_writes_ = true;
    // A read with gaps leaves bytes that the program would not have set.
    const bool has_gaps =
        call.name.ends_with("Rect") || (call.name == "clEnqueueReadImage" && (words_[5] != 0 || words_[6] != 0));
    const bool is_usable = !has_gaps && !is_given("CL_FALSE") && !is_given("_REFERENCE_COUNT") && !has_unseen_writes_;
    for (size_t place = 0; place < call.arguments.size(); ++place) {
      TracedArgument& argument = call.arguments[place];
      if (argument.form == TracedForm::new_event) {
        objects_[*static_cast<const uintptr_t*>(address_in(words_[place]))] = {object_reference(event_made_by(index))};
      }
      const bool is_filled = call.role == TracedRole::query || call.name.starts_with("clEnqueueRead");
      if (argument.form != TracedForm::room || !is_filled || !is_usable) continue;
      outputs_.push_back({index, place, words_[place], bytes_from(address_in(words_[place]), argument.size)});
      if (call.role == TracedRole::query && argument.size <= short_answer) argument.bytes = outputs_.back().bytes;
    }
  }

  // The calls of an attempt up to the one that ended it. None if that did not end with this code.
  std::vector<size_t> attempt_with_code(size_t attempt, int code) const {
    const auto has_role = [&](TracedRole role) {
      return [=](const TracedCall& call) { return call.attempt == attempt && call.role == role; };
    };
    const bool has_commands = std::ranges::any_of(calls(), has_role(TracedRole::command));
    const auto counts = has_role(has_commands ? TracedRole::command : TracedRole::query);
    std::vector<size_t> chain;
    for (size_t i = 0; i < calls().size(); ++i) {
      if (!counts(calls()[i])) continue;
      if (calls()[i].has_failed() && code == CL_SUCCESS) return chain;  // It was tidying up.
      chain.push_back(i);
      if (calls()[i].has_failed()) return calls()[i].code == code ? chain : std::vector<size_t>{};
    }
    return code == CL_SUCCESS ? chain : std::vector<size_t>{};
  }

  // `what` starts with the name of a call, or is any words for the last attempt or the last error.
  std::vector<size_t> calls_with_code(const std::string& what, int code) const {
    const std::string named = lower_case(what.substr(0, what.find(' ')));
    const bool names_a_call = named.starts_with("cl");
    if (what == "the call") return attempt_with_code(attempts_, code);
    if (!names_a_call && code == CL_SUCCESS) return {};
    for (size_t i = calls().size(); i-- > 0;) {
      const TracedCall& call = calls()[i];
      if (call.code != code || (names_a_call && lower_case(call.name) != named)) continue;
      return {i};
    }
    return {};
  }

  // A probe compares numbers where a read left them, or a copy of all that the last read or a recent query gave.
  TracedCheck check_of_numbers(const Comparison& comparison) const {
    const auto scalar = scalar_of_type(comparison.type);
    const size_t size = comparison.count * comparison.type.bytes;
    if (!scalar || size == 0) return {};
    const Bytes observed = bytes_from(comparison.observed, size);
    bool is_recent = true;
    for (auto output = outputs_.rbegin(); output != outputs_.rend(); ++output) {
      const bool is_answer = calls()[output->call].role == TracedRole::query;
      const Word offset = reinterpret_cast<uintptr_t>(comparison.observed) - output->address;
      const bool is_inside = !is_answer && offset < output->bytes.size() && size <= output->bytes.size() - offset &&
                             offset % size_of(*scalar) == 0 &&
                             std::memcmp(&output->bytes[offset], observed.data(), size) == 0;
      // One number could equal a whole read by chance, as a sum or a count that was made from it.
      const bool is_copy = is_recent && output->bytes == observed &&
                           (is_answer ? !has_command_after(output->call) : comparison.count > 1);
      is_recent = is_recent && is_answer;
      if (!is_inside && !is_copy) continue;
      return {.subject = TracedCheck::Subject::numbers,
              .what = std::string(comparison.what),
              .calls = {output->call},
              .argument = output->argument,
              .scalar = *scalar,
              .first = is_inside ? offset / size_of(*scalar) : 0,
              .expected = bytes_from(comparison.expected, size),
              .lowest = bytes_from(comparison.lowest, size),
              .highest = bytes_from(comparison.highest, size),
              .tolerance = comparison.tolerance,
              .sign_counts = comparison.sign_counts,
              .may_be_zero = comparison.may_be_zero,
              .whole_buffer = bytes_from(comparison.whole_buffer, output->bytes.size()),
              .ulps = comparison.ulps};
    }
    return {};
  }

  bool has_command_after(size_t call) const {
    return std::any_of(calls().begin() + long(call), calls().end(),
                       [](const TracedCall& later) { return later.role == TracedRole::command; });
  }

  std::recursive_mutex mutex_;  // Only so that a second thread can be noticed safely.
  std::thread::id thread_ = std::this_thread::get_id();
  TraceFile file_;
  std::string sought_;
  std::map<Word, KnownObject> objects_;
  std::vector<CallOutput> outputs_;
  std::vector<TracedNeed> premises_;
  bool has_unseen_writes_ = false;
  std::pair<size_t, size_t> marked_;

  // The call in flight.
  std::vector<Word> words_;
  std::optional<Scalar> data_type_;
  PixelForm made_pixel_;

  size_t attempts_ = 0;
  int depth_ = 0;
  std::vector<std::string> due_;

  TracedCheck check_;
  int check_depth_ = 0;
};

TraceRecorder* trace_recorder = nullptr;

}  // namespace

void start_recording(const std::string& file, const std::string& sought, const GivenObjects& given) {
  trace_recorder = new TraceRecorder(file, sought, given);
  recorder = trace_recorder;
}

bool record_call(const char* name, Version since, std::vector<std::uint64_t> words) {
  return trace_recorder->begin_call(name, since, std::move(words));
}

void record_return(std::uint64_t result) { trace_recorder->end_call(result); }

}  // namespace clq
