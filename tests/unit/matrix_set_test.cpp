#include "matrix_set.hpp"

#include "catch.hpp"
#include "files.hpp"
#include "matrix_file.hpp"
#include "scratch.hpp"

using namespace clq;

TEST_CASE("matrices that share their probes are read as they would be alone") {
  const auto with = [](const std::string& device, const std::string& summary) {
    return Matrix{.runs = {{.id = {"r"}}},
                  .probes = {{.id = {"build.a"}, .summary = summary}, {.id = {"build.b"}}},
                  .devices = {{.id = {device}, .platform = device}},
                  .results = {{.probe = {"build.b"}, .device = {device}, .run = {"r"}}}};
  };
  std::vector written{with("first", "old"), with("second", "old"), with("third", "new"), Matrix{}};
  const Scratch scratch;
  for (size_t i = 0; i < written.size(); ++i) {
    replace_files({{scratch.path() / (std::to_string(i) + ".json"), matrix_json(written[i])}});
  }
  CHECK((read_matrices({scratch.path()}, {}) == written));

  INFO("only results that cannot be evidence are left out");
  written[0].results.clear();
  CHECK((read_matrices({scratch.path()}, {{.platform = "second"}, {.platform = "third"}}) == written));
}
