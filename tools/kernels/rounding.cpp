#include "rounding.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "includes.hpp"
#include "pruning.hpp"
#include "text.hpp"
#include "tokens.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& kernel_preludes();

namespace {

// Two that move every result one way, and six at random.
constexpr int shaken_runs = 8;

// Two devices may err in opposite directions.
constexpr double both_ways = 2;
constexpr std::uint64_t ulps_between_quotients = 5;

constexpr std::array loose_options{"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-mad-enable",
                                   "-cl-finite-math-only",  "-cl-no-signed-zeros",           "-cl-denorms-are-zero"};

struct ErrorBound {
  int ulps;
  const char* parameters;  // None for those that the prelude defines.
  const char* names;
};

// From the specification's table of relative errors, for the full profile.
constexpr std::array error_bounds{
    ErrorBound{2, "a", "cbrt rsqrt log1p degrees radians"},
    ErrorBound{3, "a", "exp exp2 exp10 expm1 log log2 log10 sqrt"},
    ErrorBound{4, "a", "acos acosh asin asinh cos cosh cospi sin sinh sinpi length normalize"},
    ErrorBound{5, "a", "acospi asinpi atan atanh atanpi tan tanh"},
    ErrorBound{6, "a", "tanpi"},
    ErrorBound{16, "a", "erf erfc tgamma lgamma"},
    ErrorBound{4, "a, b", "hypot distance sincos"},
    ErrorBound{6, "a, b", "atan2 atan2pi"},
    ErrorBound{16, "a, b", "pow pown powr rootn"},
    ErrorBound{16, "a, b, c", "smoothstep"},
    ErrorBound{8192, "a", "half_cos half_exp half_exp2 half_exp10 half_log half_log2 half_log10 half_recip"},
    ErrorBound{8192, "a", "half_rsqrt half_sin half_sqrt half_tan fast_length fast_normalize"},
    ErrorBound{8192, "a, b", "half_divide half_powr fast_distance"},
    ErrorBound{0, nullptr, "mad mix dot cross"},
};

std::string with_words_replaced(std::string_view source, const std::function<std::string(std::string_view)>& replace) {
  std::string text;
  size_t copied = 0;
  for (const Token& token : tokens_of(source)) {
    if (token.kind != TokenKind::word) continue;
    text.append(source.substr(copied, token.offset - copied)).append(replace(token.text));
    copied = token.end();
  }
  return text.append(source.substr(copied));
}

bool mentions_reals(std::string_view source) {
  const auto tokens = tokens_of(source);
  return std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
    const auto holds = [&](const char* part) { return token.text.find(part) != std::string_view::npos; };
    if (token.kind == TokenKind::number) return holds(".");
    return token.kind == TokenKind::word && (holds("float") || holds("double") || holds("half") || holds("imagef"));
  });
}

bool can_round_quotients(const Device& device) {
  constexpr std::uint64_t correctly_rounded_divide_sqrt = 1 << 7;
  return (info_of<std::uint64_t>(device, "CL_DEVICE_SINGLE_FP_CONFIG").value_or(0) & correctly_rounded_divide_sqrt) !=
         0;
}

// The accuracy of a native_ function is the driver's to choose, so nothing can be asked of it.
std::string strict_source(std::string_view source) {
  constexpr std::string_view native = "native_";
  bool names_contraction = false;
  const std::string body = with_words_replaced(source, [&](std::string_view word) -> std::string {
    if (std::exchange(names_contraction, word == "FP_CONTRACT")) return "OFF";
    if (word == "native_divide" || word == "native_recip") return fmt::format("clq_{}", word);
    return std::string(word.starts_with(native) ? word.substr(native.size()) : word);
  });
  return "#define clq_native_divide(a, b) ((a) / (b))\n#define clq_native_recip(a) (1.0f / (a))\n" + body;
}

struct ShakenSource {
  std::string text;
  std::vector<std::string_view> builtins;
};

ShakenSource shaken_source(const std::string& source, const std::string& kernel) {
  const WordSet words = words_of(reach_of_kernel(source, kernel));
  ShakenSource shaken{std::string(kernel_preludes().at("shaken_builtins.cl"))};
  for (const auto& [ulps, parameters, names] : error_bounds) {
    for (const std::string_view name : split(names, ' ')) {
      if (!words.contains(name)) continue;
      shaken.builtins.push_back(name);
      if (parameters)
        shaken.text += fmt::format("#define clq_{0}({1}) clq_shake({0}({1}), {2})\n", name, parameters, ulps);
    }
  }
  shaken.text += with_words_replaced(source, [&](std::string_view word) {
    const bool is_shaken = std::count(shaken.builtins.begin(), shaken.builtins.end(), word) > 0;
    return fmt::format("{}{}", is_shaken ? "clq_" : "", word);
  });
  return shaken;
}

double distance_between(Scalar scalar, std::uint64_t a, std::uint64_t b) {
  if (is_real(scalar)) return std::fabs(real_of(scalar, a) - real_of(scalar, b));
  const std::uint64_t mask = UINT64_MAX >> (64 - 8 * size_of(scalar));
  const std::uint64_t sign = is_signed_integer(scalar) ? mask / 2 + 1 : 0;
  const std::uint64_t x = (a ^ sign) & mask;
  const std::uint64_t y = (b ^ sign) & mask;
  return static_cast<double>(std::max(x, y) - std::min(x, y));
}

// Gives `other` the anchor's value wherever shaking has moved that about as far.
void forgive(const LaunchTest& test, const Outputs& anchor, const Outputs& shaken, Outputs& other) {
  for (size_t i = 0; i < test.outputs.size(); ++i) {
    const Scalar scalar = test.outputs[i].type.scalar;
    for (size_t place = 0; place < anchor[i].size() / size_of(scalar); ++place) {
      const std::uint64_t base = bits_at(anchor[i], scalar, place);
      const std::uint64_t moved = bits_at(shaken[i], scalar, place);
      const std::uint64_t given = bits_at(other[i], scalar, place);
      const double reach = both_ways * distance_between(scalar, base, moved);
      const bool both_nan = is_real(scalar) && std::isnan(real_of(scalar, moved)) && std::isnan(real_of(scalar, given));
      if (given == moved || both_nan || (std::isfinite(reach) && distance_between(scalar, base, given) <= reach)) {
        set_bits_at(other[i], scalar, place, base);
      }
    }
  }
}

enum class Denormals { as_they_are, flushed };

class Retrial {
 public:
  Retrial(const UserKernel& kernel, const Dispute& dispute, const Supervision& supervision, const std::string& source,
          Denormals denormals)
      : kernel_(kernel),
        dispute_(dispute),
        supervision_(supervision),
        test_(dispute.test),
        strict_(strict_source(source)),
        denormals_(denormals) {
    std::vector<Party> parties = dispute.others;
    parties.push_back(dispute.anchor);
    for (const Party& party : parties) {
      if (!may_divide_loosely(reach_of_kernel(strict_, test_.kernel), party.target.device)) continue;
      for (LaunchArgument& output : test_.outputs) {
        if (!is_real(output.type.scalar)) continue;
        output.tolerance = output.tolerance.value_or(Tolerance{});
        output.tolerance->ulps = std::max(output.tolerance->ulps, ulps_between_quotients);
      }
    }
  }

  std::optional<std::string> account() {
    const auto anchor = outputs_of(dispute_.anchor, strict_);
    if (!anchor) return std::nullopt;
    std::vector<Outputs> disputed;
    for (const Party& party : dispute_.others) {
      const auto outputs = outputs_of(party, strict_);
      if (!outputs) return std::nullopt;
      disputed.push_back(*outputs);
    }
    if (dispute_.expectation_is_party) {
      Outputs& expected = disputed.emplace_back(*anchor);
      for (size_t i = 0; i < expected.size(); ++i) {
        if (!is_compared(test_.outputs[i])) expected[i] = contents_of(test_.outputs[i]);
      }
    }
    const auto is_settled = [&] {
      std::erase_if(disputed,
                    [&](auto& other) { return !difference_between(test_, *anchor, other, Among::all_outputs); });
      return disputed.empty();
    };
    if (is_settled()) return "they agree without contraction, fast-math options and native_ functions";

    const ShakenSource shaken = shaken_source(strict_, test_.kernel);
    for (int seed = 0; seed < shaken_runs && !shaken.builtins.empty(); ++seed) {
      const auto moved = outputs_of(dispute_.anchor, fmt::format("#define CLQ_SEED {}\n{}", seed, shaken.text));
      if (!moved) break;
      for (Outputs& other : disputed) forgive(test_, *anchor, *moved, other);
      if (is_settled()) {
        return fmt::format("the error that OpenCL allows in {} moves these values as far",
                           fmt::join(shaken.builtins, ", "));
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Outputs> outputs_of(const Party& party, const std::string& source) const {
    UserKernel strict = with_options(kernel_, party.options);
    strict.source = "#pragma OPENCL FP_CONTRACT OFF\n" + source;
    for (const char* option : loose_options) strict.options = without_option(strict.options, option);
    if (denormals_ == Denormals::flushed) strict.options = with_option(strict.options, "-cl-denorms-are-zero");
    if (can_round_quotients(party.target.device)) {
      strict.options = with_option(strict.options, "-cl-fp32-correctly-rounded-divide-sqrt");
    }
    const TestRun run = run_tests(strict, {dispute_.index}, party.target, supervision_).at(dispute_.index);
    return run.has_outputs() ? std::optional(run.outputs()) : std::nullopt;
  }

  const UserKernel& kernel_;
  const Dispute& dispute_;
  const Supervision& supervision_;
  LaunchTest test_;
  std::string strict_;
  Denormals denormals_;
};

}  // namespace

std::optional<std::string> lawful_account(const UserKernel& kernel, const Dispute& dispute,
                                          const Supervision& supervision) {
  const std::string source = with_includes_inlined(kernel);
  if (!mentions_reals(source + "\n" + kernel.options)) return std::nullopt;
  if (auto account = Retrial(kernel, dispute, supervision, source, Denormals::as_they_are).account()) return account;

  // The option is only a hint, so it may make a difference as well as remove one. Hence it gets a trial of its own.
  const auto flushes = [](const Party& party) { return flushes_denormals(party.target.device); };
  if (!flushes(dispute.anchor) && std::none_of(dispute.others.begin(), dispute.others.end(), flushes))
    return std::nullopt;
  const auto account = Retrial(kernel, dispute, supervision, source, Denormals::flushed).account();
  return account ? std::optional("not every device keeps denormals, and once those are flushed " + *account)
                 : std::nullopt;
}

bool may_divide_loosely(std::string_view source, const Device& device) {
  if (can_round_quotients(device) || !mentions_reals(source)) return false;
  bool in_include = false;
  for (const Token& token : tokens_of(source)) {
    in_include = !token.starts_line && (in_include || (token.in_directive && token.text == "include"));
    if (token.text == "/" && !in_include) return true;
  }
  return false;
}

}  // namespace clq
