#include "literals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "enums.hpp"

namespace clq {
namespace {

bool is_printable(char letter) { return letter >= ' ' && letter <= '~'; }

std::int64_t sign_extended(Scalar scalar, std::uint64_t bits) {
  const size_t spare = 64 - 8 * size_of(scalar);
  return std::int64_t(bits << spare) >> spare;
}

std::string real_literal(Scalar scalar, std::uint64_t bits) {
  const double value = real_of(scalar, bits);
  const std::string sign = std::signbit(value) ? "-" : "";
  const bool is_float = scalar == Scalar::f32;
  if (std::isinf(value)) return sign + "INFINITY";
  if (std::isnan(value)) {
    if (bits == bits_of_real(scalar, std::copysign(NAN, value))) return sign + "NAN";
    return fmt::format("std::bit_cast<{}>({:#x}{})", name_of(scalar), bits, is_float ? "u" : "ull");
  }
  std::string digits = is_float ? fmt::format("{}", float(value)) : fmt::format("{}", value);
  if (digits.find_first_of(".e") == std::string::npos) digits += ".0";
  return is_float ? digits + "f" : digits;
}

// Numbers that start somewhere and go up or down by a step. Integers may wrap.
struct Ramp {
  size_t first = 0;
  size_t count = 1;
  std::int64_t step = 0;
};

std::optional<std::int64_t> step_after(Scalar scalar, const Bytes& bytes, size_t place) {
  const std::uint64_t from = bits_at(bytes, scalar, place);
  const std::uint64_t to = bits_at(bytes, scalar, place + 1);
  if (from == to) return 0;
  constexpr double exact_up_to = 1 << 24;
  if (!is_real(scalar)) {
    const std::int64_t step = sign_extended(scalar, to - from);
    return std::abs(double(step)) < exact_up_to ? std::optional(step) : std::nullopt;
  }
  const auto is_whole = [&](std::uint64_t bits) {
    const double value = real_of(scalar, bits);
    return std::abs(value) < exact_up_to && bits == bits_of_real(scalar, double(std::int64_t(value)));
  };
  if (scalar == Scalar::f16 || !is_whole(from) || !is_whole(to)) return std::nullopt;
  return std::int64_t(real_of(scalar, to) - real_of(scalar, from));
}

std::vector<Ramp> ramps_in(Scalar scalar, const Bytes& bytes) {
  std::vector<Ramp> ramps;
  const size_t count = bytes.size() / size_of(scalar);
  for (size_t place = 0; place < count; place += ramps.back().count) {
    Ramp& ramp = ramps.emplace_back(Ramp{.first = place});
    if (place + 1 == count) break;
    const auto step = step_after(scalar, bytes, place);
    ramp.step = step.value_or(0);
    while (step && place + ramp.count < count && step_after(scalar, bytes, place + ramp.count - 1) == step)
      ++ramp.count;
  }
  return ramps;
}

std::string ramp_line(const std::string& name, Scalar scalar, const Bytes& bytes, const Ramp& ramp) {
  if (ramp.step == 0 && bits_at(bytes, scalar, ramp.first) == 0) return "";
  std::string value = number_literal(scalar, bytes, ramp.first);
  if (ramp.count == 1) return fmt::format("  {}[{}] = {};\n", name, ramp.first, value);
  if (ramp.step != 0) {
    const std::string factor = std::abs(ramp.step) == 1 ? "" : fmt::format("{} * ", std::abs(ramp.step));
    value += fmt::format(" {} {}i", ramp.step < 0 ? '-' : '+', factor);
  }
  const std::string index = ramp.first == 0 ? "i" : fmt::format("{} + i", ramp.first);
  return fmt::format("  for (size_t i = 0; i < {}; ++i) {}[{}] = {};\n", ramp.count, name, index, value);
}

}  // namespace

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    if (letter == '\n') {
      literal += "\\n";
    } else if (letter == '\t') {
      literal += "\\t";
    } else if (!is_printable(letter) || letter == '@') {
      literal += fmt::format("\\{:03o}", static_cast<unsigned char>(letter));
    } else {
      const bool starts_trigraph = letter == '?' && literal.ends_with('?');
      if (letter == '"' || letter == '\\' || starts_trigraph) literal += '\\';
      literal += letter;
    }
  }
  return literal + '"';
}

std::string source_literal(std::string_view text) {
  const bool is_plain = std::ranges::all_of(text, [](char letter) { return is_printable(letter) || letter == '\n'; });
  if (!is_plain || text.find(")CLC\"") != std::string_view::npos) return string_literal(text);
  return fmt::format("R\"CLC({})CLC\"", text);
}

std::string size_literal(std::uint64_t number) {
  if (number == UINT64_MAX) return "SIZE_MAX";
  return number > INT64_MAX ? fmt::format("SIZE_MAX - {}", UINT64_MAX - number) : std::to_string(number);
}

std::string number_literal(Scalar scalar, const Bytes& bytes, size_t place) {
  const std::uint64_t bits = bits_at(bytes, scalar, place);
  if (scalar == Scalar::f16) return fmt::format("{:#06x}", bits);
  if (is_real(scalar)) return real_literal(scalar, bits);
  if (!is_signed_integer(scalar)) return fmt::format("{}{}", bits, bits > INT32_MAX ? "u" : "");
  const std::int64_t value = sign_extended(scalar, bits);
  return value == INT64_MIN ? "CL_LONG_MIN" : std::to_string(value);
}

std::string host_type(Scalar scalar) { return fmt::format("cl_{}", name_of(scalar)); }

std::string body_line(const std::string& statement) {
  constexpr size_t columns = 110;
  std::string lines;
  std::string line = "  ";
  std::string piece;
  bool is_quoted = false;
  const auto place_piece = [&] {
    if (line.size() + piece.size() > columns && line.ends_with(", ")) {
      line.back() = '\n';
      lines += std::exchange(line, "      ");
    }
    line += std::exchange(piece, "");
  };
  for (const char letter : statement) {
    if (letter == '"' && !piece.ends_with('\\')) is_quoted = !is_quoted;
    piece += letter;
    if (!is_quoted && piece.ends_with(", ")) place_piece();
  }
  place_piece();
  return lines + line + "\n";
}

std::string array_lines(const std::string& name, Scalar scalar, const Bytes& bytes) {
  constexpr size_t always_listed = 16;
  constexpr size_t numbers_a_line = 12;
  const size_t count = bytes.size() / size_of(scalar);
  const std::string declaration = fmt::format("static {} {}[{}]", host_type(scalar), name, std::max<size_t>(count, 1));
  if (std::ranges::all_of(bytes, [](unsigned char byte) { return byte == 0; }))
    return body_line(declaration + " = {};");
  const std::vector<Ramp> ramps = ramps_in(scalar, bytes);
  if (count > always_listed && ramps.size() <= count / numbers_a_line) {
    std::string lines = body_line(declaration + ";");
    for (const Ramp& ramp : ramps) lines += ramp_line(name, scalar, bytes, ramp);
    return lines;
  }
  std::vector<std::string> numbers;
  numbers.reserve(count);
  for (size_t i = 0; i < count; ++i) numbers.push_back(number_literal(scalar, bytes, i));
  return body_line(fmt::format("{} = {{{}}};", declaration, fmt::join(numbers, ", ")));
}

}  // namespace clq
