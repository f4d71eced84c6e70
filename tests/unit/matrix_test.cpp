// Properties of reading, writing and merging, over seeded random matrices.
#include <algorithm>
#include <random>

#include "catch.hpp"
#include "diff.hpp"
#include "errors.hpp"
#include "matrix_file.hpp"
#include "merge.hpp"
#include "outputs.hpp"

using namespace clq;

namespace {

// Draws from small pools, so that two matrices often share an id and disagree about it.
class Maker {
 public:
  explicit Maker(unsigned seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }

  Matrix matrix() {
    Matrix made;
    made.runs.push_back(run());
    const RunId run_id = made.runs[0].id;
    for (const char* id : {"build.a", "build.b", "build.c", "build.d"}) {
      if (below(4) > 0) made.probes.push_back(probe({id}));
    }
    for (const char* id : {"one", "two", "three"}) {
      if (below(3) == 0) continue;
      made.devices.push_back(device({id}));
      for (const Probe& probe : made.probes) {
        if (below(5) > 0) made.results.push_back(result(probe.id, {id}, run_id));
      }
      if (coin()) made.figures.push_back({{id}, run_id, text(), text(), real(), real(), real(), text()});
    }
    if (below(4) == 0) made.missing_runners.push_back(pick({"red", "blue", "green"}));
    return made;
  }

 private:
  bool coin() { return below(2) == 0; }
  double real() { return static_cast<double>(engine_()) / 7; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string text() { return pick({"", "plain", "\"[{\\", "é\n\t😀", std::string("a\0b", 3), "</script>`|"}); }

  template <class E>
  E any() {
    return static_cast<E>(below(spellings(E{}).size()));
  }

  template <class E>
  std::optional<E> maybe() {
    return coin() ? std::optional(any<E>()) : std::nullopt;
  }

  Run run() {
    Run made{.id = {pick({"r1", "r2"})}, .label = pick({"red", "blue"}), .suite_version = pick({"0.9.0", "0.10.0"})};
    if (coin()) return made;
    made.flags = {text()};
    made.complete = coin();
    made.reference = text();
    made.driver_errors = {{text(), any<Status>(), text()}};
    made.problems = {text()};
    made.notes = {text()};
    return made;
  }

  Probe probe(const ProbeId& id) {
    const auto workaround = coin() ? std::optional(text()) : std::nullopt;
    return {id,
            any<Suite>(),
            any<Kind>(),
            coin() ? std::optional(Version{3, 1}) : std::nullopt,
            text(),
            text(),
            text(),
            {text()},
            workaround,
            text(),
            coin() ? std::optional(FixId{text()}) : std::nullopt,
            any<Symptom>(),
            coin()};
  }

  Device device(const DeviceId& id) {
    return {.id = id,
            .platform = "Portable Computing Language",
            .driver_version = pick({"3.1", "5.0"}),
            .emulated = below(4) == 0,
            .info = {{"flag", coin()},
                     {"number", ~std::uint64_t{below(3)}},
                     {"text", text()},
                     {"sizes", std::vector<std::uint64_t>(below(3), 7)}}};
  }

  Result result(const ProbeId& probe, const DeviceId& device, const RunId& run) {
    Result made{probe, device, run, any<Status>(), text(), maybe<WorkaroundResult>(), text(), coin(), real(), text()};
    if (coin()) made.pictures = {{text(), text()}};
    if (coin()) made.sequence = {probe};
    made.inherited = coin();
    made.baseline = maybe<Standing>();
    return made;
  }

  std::mt19937 engine_;
};

// Calls the check with three matrices for each seed.
void for_each_seed(auto check) {
  for (unsigned seed = 1; seed <= 100; ++seed) {
    INFO("seed " << seed);
    Maker maker(seed);
    const Matrix a = maker.matrix();
    const Matrix b = maker.matrix();
    const Matrix c = maker.matrix();
    check(a, b, c);
  }
}

}  // namespace

TEST_CASE("a matrix survives being written and read") {
  for_each_seed([](const Matrix& a, const Matrix& b, const Matrix& c) {
    for (const Matrix& matrix : {a, merge({a, b, c})}) CHECK(parse_matrix(matrix_json(matrix), "m") == matrix);
  });
}

TEST_CASE("neither the order nor the grouping of matrices changes their merge") {
  for_each_seed([](const Matrix& a, const Matrix& b, const Matrix& c) {
    const Matrix whole = merge({a, b, c});
    CHECK(merge({c, b, a}) == whole);
    CHECK(merge({b, c, a}) == whole);
    CHECK(merge({merge({a, b}), c}) == whole);
    CHECK(merge({merge({c, a}), merge({b, a})}) == whole);
  });
}

TEST_CASE("merging again changes nothing") {
  for_each_seed([](const Matrix& a, const Matrix& b, const Matrix& c) {
    const Matrix whole = merge({a, b, c});
    CHECK(merge({whole}) == whole);
    CHECK(merge({whole, whole, b}) == whole);
  });
}

TEST_CASE("a merge keeps every result, with the driver that it came from") {
  for_each_seed([](const Matrix& a, const Matrix& b, const Matrix& c) {
    const Matrix whole = merge({a, b, c});
    const Table merged(whole);
    const Table source(b);
    CHECK(whole.results.size() == a.results.size() + b.results.size() + c.results.size());
    for (const Result& result : b.results) {
      const Device& device = *source.column_of(result.device).device;
      CHECK(std::any_of(whole.results.begin(), whole.results.end(), [&](Result kept) {
        const Device& column = *merged.column_of(kept.device).device;
        kept.device = result.device;
        kept.run = result.run;
        return kept == result && column.driver_version == device.driver_version && column.emulated == device.emulated;
      }));
    }
  });
}

TEST_CASE("a matrix does not differ from itself") {
  for_each_seed([](const Matrix& a, const Matrix& b, const Matrix& c) {
    const Matrix whole = merge({a, b, c});
    const Table table(whole);
    const Diff found = diff(table, table);
    CHECK(found.pairs.size() == whole.devices.size());
    CHECK_FALSE((found.has_regression() || found.has_lost_coverage()));
    for (const DevicePair& pair : found.pairs) CHECK(pair.changes.empty());
  });
}

TEST_CASE("a matrix that is cut short anywhere is refused") {
  const std::string text = matrix_json(Maker(1).matrix());
  for (size_t size = 0; size < text.rfind('}'); size += 7) {
    CHECK_THROWS_AS(parse_matrix(text.substr(0, size), "m"), InputError);
  }
}

TEST_CASE("a damaged matrix is refused or shown, and never anything else") {
  Maker maker(2);
  const std::string text = matrix_json(merge({maker.matrix(), maker.matrix()}));
  size_t refused = 0;
  size_t shown = 0;
  for (int attempt = 0; attempt < 400; ++attempt) {
    std::string damaged = text;
    damaged[maker.below(text.size())] = "0-e\"\\[]{},x\xFF"[maker.below(12)];
    try {
      const Matrix matrix = parse_matrix(damaged, "m");
      const Table table(matrix);
      CHECK(matrix_markdown(table).size() <= max_markdown_bytes);
      CHECK(junit_xml(table).ends_with("</testsuites>\n"));
      CHECK(matrix_html(table).ends_with("</html>\n"));
      ++shown;
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 0);
  CHECK(shown > 0);
}
