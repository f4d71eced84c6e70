// Runs the fixes of workarounds/*.h. They are plain C that calls OpenCL, and here those names lead below the fix.
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "layers.hpp"
#include "session.hpp"
// Outside any namespace, since it includes the system's headers.
#include "common/host.h"

namespace stand_in {
namespace {

// One call on its way through one fix.
struct Passage {
  const void* function;
  bool has_done_more = false;  // Than ask questions, and pass the call on as it came.
};

thread_local Passage* current_passage = nullptr;

template <auto Call, class Function = std::remove_reference_t<decltype(dispatch().*Call)>>
struct Below;

template <auto Call, class Returned, class... Arguments>
struct Below<Call, Returned (*)(Arguments...)> {
  using Next = std::function<Returned(Arguments...)>;
  static constexpr char function = 0;

  struct Own : Passage {
    const Next& next;
    std::tuple<Arguments...> given;
    std::optional<std::conditional_t<std::is_void_v<Returned>, int, Returned>> answer;
  };

  template <bool IsQuestion>
  static Returned call(Arguments... arguments) {
    if constexpr (!std::is_void_v<Returned>) {
      if (current_passage->function == &function) {
        Own& own = static_cast<Own&>(*current_passage);
        const bool is_as_given = own.given == std::tuple(arguments...);
        own.has_done_more |= !is_as_given && !IsQuestion;
        const Returned answer = own.next(arguments...);
        if (is_as_given) own.answer = answer;
        return answer;
      }
    }
    current_passage->has_done_more |= !IsQuestion;
    return (real().*Call)(arguments...);
  }
};

}  // namespace

namespace shipped {

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define ENTRY(name) \
  [[maybe_unused]] constexpr auto name = Below<&Api::name>::call<std::string_view(#name).starts_with("clGet")>;
// NOLINTEND(bugprone-macro-parentheses)
#include "entries.def"
#undef ENTRY

#include "common/image_shape.h"
#include "common/nothing.h"
#include "common/options.h"
// Those come first, so that all of the fixes see them.
#include "call_fixes.def"

}  // namespace shipped

namespace {

Devices devices_of_call(cl_uint count, const cl_event* events) {
  return count > 0 && events ? devices_of(*events) : Devices();
}

Devices devices_of_call(const cl_context_properties* properties, auto...) {
  while (properties && *properties && *properties != CL_CONTEXT_PLATFORM) properties += 2;
  return devices_of(properties && *properties ? reinterpret_cast<cl_platform_id>(properties[1]) : nullptr);
}

template <class Object>
Devices devices_of_call(Object* first, auto...) {
  return devices_of(first);
}

template <auto Call, class Replacement>
void replace(const FixId& fix, Replacement replacement) {
  if (!is_needed_anywhere(fix)) return;
  wrap<Call>([=](auto& next, auto... arguments) {
    const auto device = needing(fix, devices_of_call(arguments...));
    if (!device) return next(arguments...);
    typename Below<Call>::Own passage{{&Below<Call>::function}, next, {arguments...}};
    Passage* const outer = std::exchange(current_passage, &passage);
    const auto answer = replacement(arguments...);
    current_passage = outer;
    if (passage.has_done_more || passage.answer != answer) note({Happening::fix_used, *device, fix.text});
    return answer;
  });
}

}  // namespace

// Of two fixes of one call, that whose name comes first is nearer to the program.
void add_call_fixes() {
#define REPLACED(fix, name, replacement) replace<&Api::name>({fix}, shipped::replacement);
#include "replaced_calls.def"
#undef REPLACED
}

}  // namespace stand_in
