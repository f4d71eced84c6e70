#include "text.hpp"

#include "catch.hpp"

using namespace clq;

TEST_CASE("a slug is safe in paths and commands") {
  CHECK(slug("../Intel(R) Core; $(rm) 3.1 \xFF") == "intel-r-core-rm-3.1");
}

TEST_CASE("one line of text cannot steer a terminal") {
  CHECK(one_line("a\x1b[2J\r\nb\xC2\x9B"
                 "c\xFF é") == "a [2J  b c\xEF\xBF\xBD é");
}

TEST_CASE("shortened text is cut between characters") {
  CHECK(shorten("éééé", 6) == "é...");
  CHECK(shorten("éééé", 8) == "éééé");
}

TEST_CASE("a quoted word stays one word") {
  CHECK(shell_quote("ci/baselines") == "ci/baselines");
  CHECK(shell_quote("it's; here") == R"('it'\''s; here')");
}

TEST_CASE("one line of text cannot reorder a page or command a CI service") {
  const std::string right_to_left_override{'\xE2', '\x80', '\xAE'};
  CHECK(one_line("a" + right_to_left_override + "b \xE2\x80\x94") == "a b \xE2\x80\x94");
  CHECK(one_line("  ::error::forged") == "  : :error::forged");
  CHECK(one_line("a ##[error] ##vso[task] a##b std::min") == "a ## [error] ## vso[task] a##b std::min");
}
