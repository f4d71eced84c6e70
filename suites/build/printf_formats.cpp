// Each conversion of printf, with seeded flags, widths and precisions, against the host's C library.
#include <cctype>
#include <cstring>
#include <random>

#include "language_versions.hpp"
#include "printing.hpp"

namespace clq {
namespace {

void add_field(PrintfCall& call, const std::string& directive, const std::string& argument, const std::string& due) {
  const bool is_first = call.format.empty();
  call.format += (is_first ? "" : "|") + directive;
  call.arguments += (is_first ? "" : ", ") + argument;
  call.expected += (is_first ? "" : "|") + due;
}

// What stands between the percent sign and the length modifier.
struct DirectiveStyle {
  bool has_flags = false;  // And a width.
  bool has_precision = false;

  std::string drawn(std::mt19937& random, const std::string& allowed_flags) const {
    std::string style;
    if (has_flags) {
      for (const char flag : allowed_flags) {
        if (random() % 3 == 0) style.insert(random() % (style.size() + 1), 1, flag);
      }
      style += text(1 + random() % 15);
    }
    if (has_precision) style += text(".", random() % 7);
    return style;
  }
};

Cases<DirectiveStyle> directive_styles() {
  return {{"plain", {}},
          {"flags", {.has_flags = true}},
          {"precision", {.has_precision = true}},
          {"flags+precision", {.has_flags = true, .has_precision = true}}};
}

struct PrintedInteger {
  std::string length;
  std::string type;  // The signed one.
  int bits;
};

// An unsigned conversion of a short type gets signed arguments by turns, which it has to narrow again.
PrintfCall integer_call(char conversion, const PrintedInteger& integer, DirectiveStyle style, std::mt19937& random) {
  const bool is_signed = conversion == 'd' || conversion == 'i';
  const std::string unsigned_flags = conversion == 'u' ? "-0" : "-#0";
  const cl_ulong top = cl_ulong{1} << (integer.bits - 1);
  const cl_ulong all = top | (top - 1);
  PrintfCall call;
  for (bool turn = false; const cl_ulong bits : {cl_ulong{1}, top, cl_ulong{42}, all - 106, top - 1, all}) {
    turn = !turn;
    const std::string start = "%" + style.drawn(random, is_signed ? "-+ 0" : unsigned_flags);
    const bool passes_signed = is_signed || (integer.bits < 32 && turn);
    const cl_ulong widened = is_signed && (bits & top) ? bits | ~all : bits;
    add_field(call, start + integer.length + conversion,
              text(passes_signed ? "(" : "(u", integer.type, ")", bits, "UL"),
              printed_by_host(start + "ll" + conversion, static_cast<unsigned long long>(widened)));
  }
  return call;
}

Cases<PrintfCall> integer_calls() {
  Cases<PrintfCall> cases{
      {"zero;precision=0", {"%.0d|%.d|%3.0u|%.0x|%#.0o|%+.0d", "0, 0, 0u, 0u, 0u, 0", "||   ||0|+"}},
      {"zero;alternative", {"%#x|%#X|%#o|%#.3o", "0u, 0u, 0u, 8u", "0|0|0|010"}},
      {"flags=overruled", {"% +d|%-05d|%08.3d|%0-4x", "1, 2, 3, 4u", "+1|2    |     003|4   "}},
      {"fields=wide", {"%130d|%.70u", "-1, 2u", std::string(128, ' ') + "-1|" + std::string(69, '0') + "2"}}};
  std::mt19937 random(1);
  for (const char conversion : std::string("diouxX")) {
    for (const auto& style : directive_styles()) {
      cases.push_back(
          {text(conversion, ";", style.id), integer_call(conversion, {"", "int", 32}, style.param, random)});
    }
    for (const PrintedInteger& integer : {PrintedInteger{"hh", "char", 8}, {"h", "short", 16}, {"l", "long", 64}}) {
      cases.push_back({integer.length + conversion, integer_call(conversion, integer, {}, random)});
    }
  }
  return cases;
}

// No value lies halfway between two outputs, where C99 leaves the rounding open.
template <class Real>
PrintfCall real_call(const std::string& conversion, const std::vector<Real>& values, DirectiveStyle style,
                     std::mt19937& random) {
  PrintfCall call{.needs_doubles = std::is_same_v<Real, double>};
  for (const Real value : values) {
    const std::string directive = "%" + style.drawn(random, "-+ #0") + conversion;
    add_field(call, directive, printed_by_host(call.needs_doubles ? "%a" : "%af", double{value}),
              printed_by_host(directive, double{value}));
  }
  return call;
}

std::string with_fields_restyled(const std::string& printed, std::string (*restyled)(std::string)) {
  std::string all;
  std::istringstream fields(printed);
  for (std::string field; std::getline(fields, field, '|');) all += (all.empty() ? "" : "|") + restyled(field);
  return all;
}

// The digit before the point is the driver's choice, and so are zeros at the end.
std::string as_host_hexadecimal(std::string field) {
  const bool is_lower = field.find_first_not_of("-+.0123456789abcdefxp") == std::string::npos;
  const bool is_upper = field.find_first_not_of("-+.0123456789ABCDEFXP") == std::string::npos;
  char* end = nullptr;
  const double value = std::strtod(field.c_str(), &end);
  if (is_lower == is_upper || *end != '\0' || field.find_first_of("pP") == std::string::npos) return field;
  return printed_by_host(is_lower ? "%a" : "%A", value);
}

// An infinity may be spelt out, so its padding is left out of account. A NaN may have a sign, and a note in brackets.
std::string as_short_word(std::string field) {
  std::erase(field, ' ');
  if (field.ends_with("infinity") || field.ends_with("INFINITY")) field.resize(field.size() - std::strlen("inity"));
  if (field.starts_with("-n") || field.starts_with("-N")) field.erase(0, 1);
  return field.substr(0, field.find('('));
}

PrintfCall non_finite_call(char conversion) {
  PrintfCall call{.restyled = [](const std::string& printed) { return with_fields_restyled(printed, as_short_word); }};
  const std::string infinite = std::isupper(conversion) ? "INF" : "inf";
  add_field(call, text("%", conversion), "INFINITY", infinite);
  add_field(call, text("%012", conversion), "-INFINITY", "-" + infinite);
  add_field(call, text("%+.1", conversion), "INFINITY", "+" + infinite);
  add_field(call, text("%", conversion), "NAN", std::isupper(conversion) ? "NAN" : "nan");
  return call;
}

Cases<PrintfCall> real_calls() {
  const std::vector<float> ordinary{3.14159274F, -0.000123456F, 1234.567F, 0.7F, -27.31F, 0.0000432F};
  Cases<PrintfCall> cases;
  std::mt19937 random(1);
  for (const std::string conversion : {"f", "F", "e", "E", "g", "G"}) {
    const auto add = [&](const std::string& name, const PrintfCall& call) {
      cases.push_back({conversion + ";" + name, call});
    };
    for (const auto& style : directive_styles()) add(style.id, real_call(conversion, ordinary, style.param, random));
    add("zeros", real_call<float>(conversion, {0.0F, -0.0F, -1e-9F}, {}, random));
    add("carry", real_call<float>(".2" + conversion, {9.9996F, -0.099996F, 99.9996F, 0.99996F}, {}, random));
    add("large", real_call<float>(conversion, {100000.0F, 1e6F, 16777216.0F, -1e10F}, {}, random));
    add("non-finite", non_finite_call(conversion[0]));
    add("double", real_call<double>(".12" + conversion, {0.1, -3.141592653589793, 123.456789012345678}, {}, random));
  }
  for (const std::string conversion : {"e", "g"}) {
    cases.push_back({conversion + ";extremes", real_call<float>(conversion, {CL_FLT_MAX, -CL_FLT_MIN}, {}, random)});
    cases.push_back({conversion + ";extremes;double",
                     real_call<double>(conversion, {CL_DBL_MAX, -CL_DBL_MIN, 1e100, 3e-100}, {}, random)});
  }
  for (const std::string conversion : {"a", "A"}) {
    const auto add = [&](const std::string& name, PrintfCall call) {
      call.restyled = [](const std::string& printed) { return with_fields_restyled(printed, as_host_hexadecimal); };
      cases.push_back({conversion + ";" + name, call});
    };
    add("plain", real_call(conversion, ordinary, {}, random));
    add("zeros", real_call<float>(conversion, {0.0F, -0.0F}, {}, random));
    add("double", real_call<double>(conversion, {0.1, -3.141592653589793, CL_DBL_MAX}, {}, random));
    cases.push_back({conversion + ";non-finite", non_finite_call(conversion[0])});
  }
  return cases;
}

Cases<PrintfCall> text_calls() {
  const std::string long_text = std::string(999, 'n') + "o";
  std::string many_formats, many_numbers, many_printed;
  for (int i = 0; i < 32; ++i) {
    many_formats += "%d ";
    many_numbers += text(i > 0 ? ", " : "", i);
    many_printed += text(i, " ");
  }
  return {
      {"c;flags", {"%-3c|%3c|%1c", "'a', '%', '~'", "a  |  %|~"}},
      {"c;narrowed", {"%c%c", "0x141, (char)'b'", "Ab"}},
      {"s;flags", {"%-6s|%2s|%6.2s|%-4.1s", R"("one", "three", "four", "five")", "one   |three|    fo|f   "}},
      {"s;precision", {"%.0s|%.s|%.9s", R"("one", "two", "three")", "||three"}},
      {"s;empty", {"%s|%3s|%d", R"("", "", 7)", "|   |7"}},
      {"s;holds-directives", {"%s|%d", R"("%d %s %%", 7)", "%d %s %%|7"}},
      {"s;repeated", {"%s|%s|%s", R"("same", "me", "same")", "same|me|same"}},
      {"s;length=1000", {"%s", '"' + long_text + '"', long_text}},
      {"format;length=1000", {long_text + "%d", "7", long_text + "7"}},
      {"format;escapes", {R"(\t\\n\"\101\x42:)", "", "\t\\n\"AB:"}},
      {"percent;no-arguments", {"100%% %%d", "", "100% %d"}},
      {"percent;before-directives", {"%%%d%%%%%s", R"(1, "two")", "%1%%two"}},
      {"arguments=32", {many_formats, many_numbers, many_printed}},
      {"arguments=mixed",
       {"%c %ld %hd %.1f %s %lu %c", R"('a', -2L, (short)3, 4.5f, "five", 6UL, 'g')", "a -2 3 4.5 five 6 g"}},
  };
}

}  // namespace

// A driver either has a formatter of its own, or cuts the format up and hands the pieces to the host's.
PROBE({.id = "build.printf-integers",
       .summary = "printf's integer conversions heed their flags, widths, precisions and length modifiers",
       .spec = c_spec("printf-format-string"),
       .rule = "They print as in C99. The modifiers z and t came with OpenCL C 3.1.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      integer_calls()) {
  TRIGGER {
    expect_printed(gpu, cases, std::identity());
    cases.check<"zu+td">([&] {
      skip_unless_claimed(gpu, {3, 1});
      const std::string source = R"(kernel void k(void) { printf("%zu|%td|%d", ~(size_t)0, (ptrdiff_t)-5, 7); })";
      const cl_ulong most = gpu.info<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 ? CL_ULONG_MAX : CL_UINT_MAX;
      expect_equal("the output", printed_by(gpu, gpu.kernel(source, language_option({3, 1}))), text(most, "|-5|7"));
    });
  }
}

// Numbers that are printed to be compared with the host's must be rounded as there.
PROBE({.id = "build.printf-reals",
       .summary = "printf's floating-point conversions are right for floats, doubles, zeros, infinities and NaNs",
       .spec = c_spec("printf-format-string"),
       .rule = "They print as in C99, which lets a driver spell infinity out and choose the first digit of %a.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      real_calls()) {
  TRIGGER { expect_printed(gpu, cases, std::identity()); }
}

// Literal strings travel apart from the other arguments, often in a table that the host has to parse again.
PROBE({.id = "build.printf-text",
       .summary = "printf copies characters, strings, escapes and percent signs, and takes long lists of arguments",
       .spec = c_spec("printf-format-string"),
       .rule = "Ordinary characters and the text of a string are copied unchanged.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"}},
      text_calls()) {
  TRIGGER { expect_printed(gpu, cases, std::identity()); }
}

// A debugging macro passes the same arguments to every format. Rusticl takes the excess for the start of another call's
// output, and so prints what nobody asked for, or follows a number as if it were a string.
PROBE({.id = "build.printf-excess-arguments",
       .summary = "printf ignores the arguments that its format does not ask for",
       .spec = c_spec("printf"),
       .rule = "Arguments that remain when the format has ended are evaluated, and otherwise ignored.",
       .uses = {"printf"},
       .needs = {with_language(1, 2), with_full_profile},
       .builds_on = {"build.trivial-kernel"},
       .symptom = Symptom::crash,
       .workaround = "Pass only the arguments that the format asks for."}) {
  const auto prints_first = [&](const std::string& arguments) {
    const cl::Kernel kernel = gpu.kernel(R"(kernel void k(void) { printf("%d;", )" + arguments + "); }");
    expect_equal("the output", printed_by(gpu, kernel), "7;");
  };
  CONTROL { prints_first("7"); }
  TRIGGER { prints_first("7, 1, 9"); }
  WORKAROUND { prints_first("7"); }
}

}  // namespace clq
