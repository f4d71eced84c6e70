// The usual changes to an API call.
#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "wrap.hpp"

namespace hooks {

// A real segmentation fault: LLVM, inside PoCL, would swallow a raised one.
[[noreturn]] void crash();
[[noreturn]] void hang();

// The argument that is `FromEnd` places before the last one.
template <size_t FromEnd, class... Arguments>
auto argument_from_end(Arguments... arguments) {
  return std::get<sizeof...(Arguments) - 1 - FromEnd>(std::tuple(arguments...));
}

// Ends a call with `code`, whether the call returns its code, or gives it through its last argument, or has none.
template <class Returned, class... Arguments>
Returned ending_with([[maybe_unused]] cl_int code, [[maybe_unused]] Arguments... arguments) {
  if constexpr (std::is_same_v<Returned, cl_int>) {
    return code;
  } else if constexpr (std::is_pointer_v<Returned>) {
    if constexpr (std::is_same_v<decltype(argument_from_end<0>(arguments...)), cl_int*>) {
      if (cl_int* code_out = argument_from_end<0>(arguments...)) *code_out = code;
    }
    return nullptr;
  }
}

inline constexpr auto always = [](auto...) { return true; };

// The call gives `code` and does nothing, whenever `when(arguments...)` holds. With CL_SUCCESS, it is dropped.
template <auto Call, class Condition = decltype(always)>
void refuse(cl_int code, Condition when = always) {
  wrap<Call>([=](auto& next, auto... arguments) {
    return when(arguments...) ? ending_with<decltype(next(arguments...))>(code, arguments...) : next(arguments...);
  });
}

// Runs `action(arguments...)` before the call.
template <auto Call, class Action>
void before(Action action) {
  wrap<Call>([=](auto& next, auto... arguments) {
    action(arguments...);
    return next(arguments...);
  });
}

// `edit` takes the arguments by reference, and changes them before the call.
template <auto Call, class Edit>
void edit_arguments(Edit edit) {
  wrap<Call>([=](auto& next, auto... arguments) {
    edit(arguments...);
    return next(arguments...);
  });
}

// Where the call would give the code `from`, it gives `to`.
template <auto Call>
void swap_code(cl_int from, cl_int to) {
  wrap<Call>([=](auto& next, auto... arguments) {
    auto returned = next(arguments...);
    cl_int* code = nullptr;
    if constexpr (std::is_same_v<decltype(returned), cl_int>) {
      code = &returned;
    } else {
      code = argument_from_end<0>(arguments...);
    }
    if (code && *code == from) *code = to;
    return returned;
  });
}

using Bytes = std::string;

template <class T>
Bytes bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Answers a query through the last three arguments of a clGet...Info call.
cl_int reply(const Bytes& answer, size_t size, void* value, size_t* size_out);

// For a clGet...Info call: the bytes of its answer to `query` become `edit(bytes)`.
template <auto Call>
void edit_answer_bytes(cl_uint query, const std::function<Bytes(Bytes)>& edit) {
  wrap<Call>([=](auto& next, auto... arguments) -> cl_int {
    constexpr size_t count = sizeof...(arguments);
    std::tuple call(arguments...);
    const auto ask = [&](size_t size, void* value, size_t* size_out) {
      std::tie(std::get<count - 3>(call), std::get<count - 2>(call), std::get<count - 1>(call)) =
          std::tuple(size, value, size_out);
      return std::apply(next, call);
    };
    size_t size = 0;
    if (std::get<count - 4>(call) != query || ask(0, nullptr, &size) != CL_SUCCESS) return next(arguments...);
    Bytes answer(size, '\0');
    ask(size, answer.data(), nullptr);
    return reply(edit(answer), argument_from_end<2>(arguments...), argument_from_end<1>(arguments...),
                 argument_from_end<0>(arguments...));
  });
}

template <auto Call>
void edit_text_answer(cl_uint query, const std::function<std::string(const std::string&)>& edit) {
  edit_answer_bytes<Call>(query, [=](const Bytes& text) { return edit(text.substr(0, text.find('\0'))) + '\0'; });
}

// For an answer that is one value of type T.
template <auto Call, class T>
void edit_answer(cl_uint query, const std::function<T(T)>& edit) {
  edit_answer_bytes<Call>(query, [=](const Bytes& bytes) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    return bytes_of(edit(value));
  });
}

// The device gives this answer, without behaving any differently.
template <class T>
void claim(cl_device_info query, T value) {
  if constexpr (std::is_convertible_v<T, std::string>) {
    edit_text_answer<&Api::clGetDeviceInfo>(query, [=](const std::string&) { return std::string(value); });
  } else {
    edit_answer<&Api::clGetDeviceInfo, T>(query, [=](T) { return value; });
  }
}

// One value from a clGet...Info function, such as `real().clGetMemObjectInfo`.
template <class T, class Function, class... Leading>
T ask(Function get_info, Leading... object_and_query) {
  T value{};
  get_info(object_and_query..., sizeof value, &value, nullptr);
  return value;
}

template <class Function, class... Leading>
std::string ask_text(Function get_info, Leading... object_and_query) {
  size_t size = 0;
  get_info(object_and_query..., 0, nullptr, &size);
  std::string text(size, '\0');
  get_info(object_and_query..., size, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

}  // namespace hooks
