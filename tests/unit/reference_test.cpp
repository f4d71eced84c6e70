// The host oracles against answers that are known without them, and the tolerances from both sides.
#include <cfenv>
#include <utility>

#include "catch.hpp"
#include "files.hpp"
#include "fractals.hpp"
#include "mismatch_pictures.hpp"
#include "rules.hpp"
#include "signals.hpp"
#include "stored_results.hpp"

using namespace clq;

namespace {

template <class Real>
Samples after(const Lattice<Real>& system, Samples state, size_t steps) {
  while (steps-- > 0) state = next_state(system, state);
  return state;
}

double greatest_difference(const Samples& one, const Samples& other) {
  return worst_difference({int(one.size())}, one.data(), other.data(), {0, int(one.size())}, {0, 1});
}

Samples uniform_state(const Grid& grid, const Samples& levels) {
  Samples state;
  for (const double level : levels) state.insert(state.end(), grid.cells(), level);
  return state;
}

// The systems of floats that the suite runs, on its grids.
std::vector<Lattice<>> suite_systems() {
  const Grid plane{61, 47}, blocks{68, 47}, volume{19, 13, 7};
  return {gray_scott({508}, Edge::wrapped),
          gray_scott(plane, Edge::wrapped),
          gray_scott(plane, Edge::clamped),
          gray_scott(blocks, Edge::wrapped),
          gray_scott(volume, Edge::wrapped),
          five_point_gray_scott({80, 37}),
          fitzhugh_nagumo(plane, Edge::clamped, 0.05F, 4),
          fitzhugh_nagumo(blocks, Edge::wrapped, 0.014F, 2.8F),
          fitzhugh_nagumo(volume, Edge::wrapped, 0.018F, 3),
          squid_axon(251),
          meinhardt_stripes({43, 37}),
          schlogl(blocks),
          turing_spots(plane),
          heat_equation(blocks),
          game_of_life(plane)};
}

Samples next_state_rounding_to_zero(const Lattice<>& system, const Samples& state) {
  std::fesetround(FE_TOWARDZERO);
  Samples next = next_state(system, state);
  std::fesetround(FE_TONEAREST);
  return next;
}

// A float on the worst device that the embedded profile allows: sums and products are rounded towards zero, and
// quotients, roots and logarithms are off by their whole allowance, in the direction of `Sign`.
template <int Sign>
struct Sloppy {
  float value;
  Sloppy(float exact) : value(exact) {}
  explicit operator float() const { return value; }

  static Sloppy truncated(double exact) {
    const auto nearest = float(exact);
    return std::abs(nearest) > std::abs(exact) ? std::nextafter(nearest, 0.0F) : nearest;
  }
  static Sloppy off_by(int ulps, double exact) { return float(exact * (1 + Sign * ulps * 0x1p-23)); }

  friend Sloppy operator+(Sloppy a, Sloppy b) { return truncated(double(a.value) + b.value); }
  friend Sloppy operator-(Sloppy a, Sloppy b) { return truncated(double(a.value) - b.value); }
  friend Sloppy operator*(Sloppy a, Sloppy b) { return truncated(double(a.value) * b.value); }
  friend Sloppy operator/(Sloppy a, Sloppy b) { return off_by(3, double(a.value) / b.value); }
  friend Sloppy sqrt(Sloppy a) { return off_by(4, std::sqrt(double(a.value))); }
  friend Sloppy log(Sloppy a) { return off_by(4, std::log(double(a.value))); }
  friend bool operator<=(Sloppy a, Sloppy b) { return a.value <= b.value; }
};

}  // namespace

TEST_CASE("each stencil gives the Laplacian of a paraboloid") {
  const Grid grid = GENERATE(Grid{5}, Grid{5, 5}, Grid{5, 5, 5});
  Samples state;
  for (int at = 0; at < grid.cells(); ++at) {
    const int x = at % 5, y = at / 5 % 5, z = at / 25;
    state.push_back(x * x + 2 * y * y + 4 * z * z);
  }
  const double laplacian = 2 + (grid.y > 1 ? 4 : 0) + (grid.z > 1 ? 8 : 0);
  const int middle = grid.cells() / 2;
  CHECK(std::abs(next_state(heat_equation(grid), state)[middle] - state[middle] - 0.1 * laplacian) < 1e-5);
}

TEST_CASE("heat spreads and is conserved, with either kind of edge") {
  Lattice<> system = heat_equation(GENERATE(Grid{40}, Grid{17, 13}, Grid{8, 7, 5}));
  system.edge = GENERATE(Edge::wrapped, Edge::clamped);
  const Samples start = first_state(system), end = after(system, start, 50);
  CHECK(std::abs(total_of(end) / total_of(start) - 1) < 1e-6);
  CHECK(greatest_difference(start, end) > 0.3);
}

TEST_CASE("heat crosses a wrapped edge and not a clamped one") {
  Lattice<> system = heat_equation({4});
  CHECK(next_state(system, {10, 0, 0, 0}) == Samples{9, 1, 0, 0});
  system.edge = Edge::wrapped;
  CHECK(next_state(system, {10, 0, 0, 0}) == Samples{8, 1, 0, 1});
}

TEST_CASE("a glider moves a cell in four steps, and comes round a torus") {
  const auto life = game_of_life({8, 8});
  CHECK(after(life, glider_at(life.grid, 1, 2), 4) == glider_at(life.grid, 2, 3));
  CHECK(after(life, glider_at(life.grid, 1, 2), 32) == glider_at(life.grid, 1, 2));
}

TEST_CASE("each reaction rests where its equations say, and nowhere near by") {
  const Grid grid{3, 3};
  // For Gray-Scott, F(1 - a) = a b^2 = (F + K) b, at a kill rate for which that has a root other than b = 0.
  Lattice<> spots = gray_scott(grid, Edge::wrapped);
  spots.parameters[2] = 0.04F, spots.parameters[3] = 0.06F;
  // For FitzHugh-Nagumo, b = a - a^3 = (a + 0.1) / 2.
  const double a = 0.650488;
  const std::vector<std::pair<Lattice<>, Samples>> rests{
      {spots, {0.5, 0.2}},
      {fitzhugh_nagumo(grid, Edge::wrapped, 0.05F, 4), {a, (a + 0.1) / 2}},
      {meinhardt_stripes(grid), {0.75, 0.75, 0.140625, 0.75, 0.75}},
      {schlogl(grid), {-1}},
      {turing_spots(grid), {4, 4}}};
  for (const auto& [system, levels] : rests) {
    INFO(system.rule_file);
    Samples state = uniform_state(grid, levels);
    CHECK(greatest_difference(next_state(system, state), state) < 1e-6);
    for (double& value : state) value *= 1.1;
    CHECK(greatest_difference(next_state(system, state), state) > 1e-4);
  }
}

TEST_CASE("a pulse runs down the axon and leaves it at rest") {
  const auto axon = squid_axon(60);
  const double rest = axon.species[0][0];
  Samples state = uniform_state(axon.grid, {rest, axon.species[1][0]});
  std::fill_n(state.begin(), 6, 1);
  double peak = rest;
  for (int step = 0; step < 3000; ++step) state = next_state(axon, state), peak = std::max(peak, state[59]);
  CHECK(peak > 0.5);
  CHECK(std::abs(state[0] - rest) < 0.01);
}

TEST_CASE("each system's largest value and sensitivity are what a twin that is pushed off at every step shows") {
  for (const auto& system : suite_systems()) {
    INFO(system.rule_file << " in " << system.grid.cells() << " cells");
    const double push = system.step_rounding();
    Samples plain = first_state(system), twin = plain, before;
    double largest = 0, sensitivity = 0;
    for (int step = 1; step <= 100; ++step) {
      before = std::exchange(plain, next_state(system, plain));
      twin = next_state(system, twin);
      for (size_t i = 0; i < twin.size(); ++i) twin[i] += std::copysign(push, twin[i] - plain[i]);
      largest = std::max(largest, greatest_difference(before, Samples(before.size())));
      sensitivity = std::max(sensitivity, greatest_difference(plain, twin) / push / step);
    }
    CHECK(largest <= system.largest);
    CHECK(largest > system.largest / 1.5);
    CHECK(sensitivity <= system.sensitivity);
    CHECK(sensitivity > system.sensitivity / 4);
    // Only Schlögl's noise grows so fast that rounding can hide one lost launch among a hundred.
    const bool lost_launch_shows = greatest_difference(plain, before) > 2 * 100 * push * system.sensitivity;
    CHECK(lost_launch_shows != system.rule_file.ends_with("schlogl.cl"));
  }
}

TEST_CASE("a step's tolerance allows rounding towards zero, and not a lost step or a wrong edge") {
  for (const auto& system : suite_systems()) {
    INFO(system.rule_file << " in " << system.grid.cells() << " cells");
    const Samples start = after(system, first_state(system), 2), next = next_state(system, start);
    const double truncation = greatest_difference(next, next_state_rounding_to_zero(system, start));
    CHECK(truncation <= system.step_rounding() / 2);
    CHECK((truncation == 0) == system.rule_file.ends_with("life.cl"));

    Lattice<> other_edge = system;
    other_edge.edge = system.edge == Edge::wrapped ? Edge::clamped : Edge::wrapped;
    CHECK(greatest_difference(next, start) > 20 * system.step_rounding());
    CHECK(greatest_difference(next, next_state(other_edge, start)) > 20 * system.step_rounding());
  }
}

TEST_CASE("points escape when they are known to") {
  // -2, -1 and 0 are in the set. 1 goes to 2 and then 5, and 2 goes to 6.
  CHECK(escape_times<float>({-2, 0, 4, false, 0, 0, 50}, {5}) == Samples{50, 50, 50, 2, 1});
  // The Julia set of 0 is the unit disc.
  CHECK(escape_times<float>({0, 0, 2, true, 0, 0, 50}, {5}) == Samples{50, 50, 50, 1, 1});
}

TEST_CASE("the Mandelbulb is the one that spherical angles define") {
  const double x = 0.7, y = 0.5, z = 0.8, r = std::hypot(x, y, z), power = std::pow(r, 8);
  const double polar = 8 * std::acos(z / r), azimuth = 8 * std::atan2(y, x);
  const double escaped = std::hypot(power * std::sin(polar) * std::cos(azimuth) + x,
                                    power * std::sin(polar) * std::sin(azimuth) + y, power * std::cos(polar) + z);
  REQUIRE(escaped > 2);
  CHECK(std::abs(distance_to_bulb(x, y, z) - 0.5 * std::log(escaped) * escaped / (8 * std::pow(r, 7) + 1)) < 1e-5);
}

TEST_CASE("the fractals' leeway allows the worst conforming device, and not another picture") {
  const auto allows = [](const Samples& observed, const Samples& expected, Leeway leeway) {
    return !first_stray(observed, expected, leeway);
  };
  for (const EscapeView& view : {seahorse_valley, dragon_julia}) {
    const Grid grid{65, 49};
    const Samples expected = escape_times<float>(view, grid);
    CHECK(allows(escape_times<Sloppy<1>>(view, grid), expected, view.inexact));
    EscapeView shifted = view;
    shifted.left += view.width / 256;
    CHECK_FALSE(allows(escape_times<float>(shifted, grid), expected, {0, 2 * view.inexact.stray_share}));
  }

  const Grid grid{40, 30, 1, 3};
  const Samples expected = mandelbulb_picture<float>(grid);
  CHECK(allows(mandelbulb_picture<Sloppy<1>>(grid), expected, mandelbulb_leeway));
  CHECK(allows(mandelbulb_picture<Sloppy<-1>>(grid), expected, mandelbulb_leeway));
  Samples lost_row = expected;
  std::fill_n(lost_row.begin() + 15 * 40 * 3, 40 * 3, 0);
  CHECK_FALSE(allows(lost_row, expected, {2 * mandelbulb_leeway.distance, 2 * mandelbulb_leeway.stray_share}));
}

TEST_CASE("the first Twister gives the published 10,000th value") {
  const Samples rows = twister_rows({10000, 2});
  CHECK(rows[9999] == 4123659995);
  CHECK(rows[19999] != rows[9999]);
}

TEST_CASE("the transform of a pure tone is one line") {
  std::vector<float> tone;
  for (int n = 0; n < 16; ++n) {
    const auto sample = std::polar(1.0, 2 * std::numbers::pi * 3 * n / 16);
    tone.insert(tone.end(), {float(sample.real()), float(sample.imag())});
  }
  Samples line(32);
  line[6] = 16;
  CHECK(greatest_difference(direct_transforms(tone, 16), line) < 1e-5);
}

TEST_CASE("the tone map takes 16 bits to 510") {
  CHECK(greatest_difference(tone_mapped({0, 255, 65535}), {0, 255, 510}) < 0.002);
}

TEST_CASE("a comparison finds the first stray value, and never excuses a NaN") {
  const Samples expected{1, 2, 3, 4};
  const auto stray = [&](const Samples& observed, Leeway leeway) {
    return int(first_stray(observed, expected, leeway).value_or(99));
  };
  CHECK(stray({1, 2, 3, 4}, {}) == 99);
  CHECK(stray({1, 2.5, 3, 9}, {}) == 1);
  CHECK(stray({1, 2.5, 3, 9}, {0.5}) == 3);
  CHECK(stray({1, 2.5, 3, 9}, {0.5, 0.25}) == 99);
  CHECK(stray({1, 2.5, 3, NAN}, {0, 0.75}) == 3);
  CHECK(stray({1, 2.5, 3, NAN}, {}) == 1);
}

TEST_CASE("a stored result comes back to the last bit") {
  const auto folder = make_unique_folder(std::filesystem::temp_directory_path(), "stored-");
  const Samples floats{0.5, 0x1p-149}, doubles{0.1, 4123659995};
  store_result(folder, "floats", floats);
  store_result(folder, "doubles", doubles);
  CHECK(stored_result(folder, "floats") == floats);
  CHECK(stored_result(folder, "doubles") == doubles);
  CHECK(stored_result(folder, "other").empty());
  std::filesystem::remove_all(folder);
}

TEST_CASE("one wrong cell of a large result shows in its small picture") {
  const Grid plane{1000, 500};
  const Samples expected(plane.cells(), 1);
  Samples observed = expected;
  observed.back() = 2;
  const MismatchPictures pictures = draw_mismatch(plane, expected.data(), observed.data(), 0);
  REQUIRE(pictures.width == 256);
  REQUIRE(pictures.height == 128);
  std::vector<unsigned char> marked(size_t{256} * 128 * 3);
  std::fill_n(marked.end() - 3, 2, 255);
  CHECK(pictures.difference == marked);
}
