#include <random>

#include "../fuzz/launch_target.hpp"
#include "catch.hpp"
#include "files.hpp"
#include "launch_judge.hpp"
#include "text.hpp"

using namespace clq;

namespace {

std::string every_form() { return read_file(CLQUIRKS_SOURCE_DIR "/tests/fixtures/launches/every-form.cl", 1 << 20); }

Launch launch_with(const std::string& lines) {
  return parse_launch("/*!\n[config]\nkernel_name: k\n[test]\n" + lines + "\n!*/\nkernel void k() {}", "a.cl");
}

std::string launch_refusal(const std::string& lines) {
  try {
    launch_with(lines);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

}  // namespace

TEST_CASE("a launch is read the same however it was saved, and as it was written") {
  const Launch clean = parse_launch(every_form(), "a.cl");
  REQUIRE(clean.tests.size() == 5);
  CHECK(clean.header.rule == "Each form of argument reaches the kernel.");
  CHECK(clean.header.spec.ends_with("#arguments"));
  CHECK(clean.tests[0].id.text == "values-and-vectors");
  CHECK(bits_at(clean.tests[0].inputs[0].bytes, Scalar::i32, 6) == 8);
  CHECK(clean.tests[2].offset == std::vector<size_t>{10, 20});
  for (const char* line_end : {"\r\n", "\r"})
    CHECK(parse_launch(replace_all(every_form(), "\n", line_end), "a.cl") == clean);
  for (const char* space : {":\t", ":\xC2\xA0"}) {
    CHECK(parse_launch(replace_all(every_form(), "arg_in: ", std::string("arg_in") + space), "a.cl").tests ==
          clean.tests);
    CHECK(parse_launch(replace_all(every_form(), "#: ", std::string("#") + space), "a.cl").header == clean.header);
  }
  Launch again = parse_launch(launch_text(clean), "a.cl");
  again.source = clean.source;
  CHECK(again == clean);
}

TEST_CASE("no-break spaces in the code of a launch are spaces, but for those in a string") {
  const std::string no_break = "\xC2\xA0";
  const std::string code = "\n" + no_break + "constant char text[] =" + no_break + "\"" + no_break + "\";" + no_break;
  CHECK(parse_launch(every_form() + code, "a.cl").source ==
        every_form() + "\n constant char text[] = \"" + no_break + "\"; ");
  CHECK(parse_launch(code, "a.cl").source == code);
  const std::string between_strings = "\nconstant char text[] = \"a\"" + no_break + "\"b\";";
  CHECK(parse_launch(every_form() + between_strings, "a.cl").source ==
        every_form() + "\nconstant char text[] = \"a\" \"b\";");
}

TEST_CASE("a bad launch is refused with its line and the cause") {
  const std::pair<const char*, const char*> table[] = {
      {"arg_in: 0 int 1.5", "a.cl:5: expected a number of type int, not '1.5'"},
      {"\narg_in: 0 buffer int2[2] 1 2 \\\n 3", "a.cl:6: 3 numbers are given, and the argument takes 4"},
      {"arg_in: 0 buffer int[2] 1\n2", "a.cl:5: 1 numbers are given"},
      {"arg_in: 0 int5 1", "a type such as int or float4, not 'int5'"},
      {"arg_in: 0 buffer int[0] random", "cannot be empty"},
      {"arg_in: 0 buffer long16[18446744073709551615] random", "larger than the limit"},
      {"arg_in: 0 buffer char[600000000] random\narg_in: 1 buffer char[600000000] random",
       "a.cl:6: the arguments are larger"},
      {"arg_in: 1 int 1", "a.cl:4: the test does not give argument 0"},
      {"arg_in: 0 int 1\narg_in: 0 int 1", "given twice"},
      {"arg_in: 0 buffer int[2] 1 2\narg_out: 0 buffer int[1] 1", "4 bytes here, and 8"},
      {"arg_in: 0 buffer int[1] NULL\narg_out: 0 buffer int[1] 1", "goes in and out"},
      {"arg_out: 0 int 1", "expected buffer or image"},
      {"arg_out: 0 buffer int[1] random", "random is for arg_in"},
      {"arg_out: 0 buffer int[1] 1 tolerance 1 ulp", "only floating-point"},
      {"arg_out: 0 buffer float[1] 1 tolerance nan", "zero or more"},
      {"arg_in: 0 buffer int[1] file none.npy", "there is no data file"},
      {"arg_in: 0 image float 1 image_type 2d image_width 1 image_height 1 image_channel_order RGBA "
       "image_channel_data_type FLOAT",
       "has 16 bytes, and a float has 4"},
      {"global_size: 8 8", "add dimensions: 2"},
      {"dimensions: 2\nglobal_size: 8 0 0", "global_size has a size of 0"},
      {"globl_size: 8", "a key of [test], not 'globl_size'"},
      {"[tests]", "a.cl:5: expected [config], [test]"},
      {"*/", "a.cl:1: the comment with the tests does not end in !*/"},
      {"!*/ /*!\n[test]", "a later comment has sections too"},
  };
  for (const auto& [lines, cause] : table) {
    INFO(lines << " gave " << launch_refusal(lines));
    CHECK(launch_refusal(lines).find(cause) != std::string::npos);
  }
}

TEST_CASE("a pattern that would take all of the memory is refused") {
  const auto with = [](const std::string& pattern) { return "/*!\n[config]\ndevice_regex: " + pattern + "\n!*/"; };
  CHECK(parse_launch(with("^gfx[0-9]+"), "a.cl").needs.device_pattern == "^gfx[0-9]+");
  CHECK_THROWS_AS(parse_launch(with("a" + std::string(40, '+')), "a.cl"), InputError);
}

TEST_CASE("tests of one name get ids of their own") {
  const Launch launch = launch_with("name: a (b)\n[test]\nname: a b\n[test]\nname: a-b-2\n[test]\nname: whole\n[test]");
  std::string ids;
  for (const LaunchTest& test : launch.tests) ids += test.id.text + " ";
  CHECK(ids == "a-b a-b-2 a-b-2-2 whole-2 k ");
}

TEST_CASE("every half is read back from its text, and others round to the nearest") {
  for (std::uint64_t bits = 0; bits <= 0xffff; bits += 1 + (bits & 0x10)) {
    if (std::isnan(real_of(Scalar::f16, bits))) continue;
    if (parse_number(Scalar::f16, number_text(Scalar::f16, bits)) != bits) FAIL(bits);
  }
  CHECK(real_of(Scalar::f16, 1) == 0x1p-24);
  CHECK(real_of(Scalar::f16, 0x7bff) == 65504);
  CHECK(bits_of_real(Scalar::f16, 2049) == bits_of_real(Scalar::f16, 2048));
  CHECK(bits_of_real(Scalar::f16, 2051) == bits_of_real(Scalar::f16, 2052));
  CHECK(bits_of_real(Scalar::f16, 65520) == 0x7c00);
}

TEST_CASE("an output is judged within its tolerance") {
  const struct {
    const char *type, *expected, *observed;
    bool agrees;
  } table[] = {
      {"float", "1 tolerance 2 ulp", "0x1.000004p0", true},
      {"float", "1 tolerance 2 ulp", "0x1.000006p0", false},
      {"float", "1 tolerance 0.25 tolerance 1 ulp", "0.75", true},
      {"float", "0", "-0", true},
      {"float", "nan", "-nan", true},
      {"float", "nan tolerance 100", "0", false},
      {"float", "inf tolerance 4 ulp", "3.4028234e38", false},
      {"float", "3.4028234e38 tolerance 4 ulp", "1", false},
      {"float", "1 tolerance 16777216 ulp", "nan", true},
      {"double", "1 tolerance 16777216 ulp", "2", false},
      {"char", "-1 tolerance 2", "1", true},
      {"uchar", "255 tolerance 2", "1", false},
      {"long", "0x7fffffffffffffff", "0x7ffffffffffffffe", false},
      {"long", "0x7fffffffffffffff tolerance 2", "0x8000000000000000", false},
  };
  for (const auto& row : table) {
    const std::string buffer = std::string(" 0 buffer ") + row.type + "[1] ";
    const LaunchTest test =
        launch_with("arg_out:" + buffer + row.expected + "\narg_in:" + buffer + row.observed).tests[0];
    const LaunchArgument& output = test.outputs[0];
    INFO(row.expected << " against " << row.observed);
    CHECK(!first_discrepancy(output, output.bytes, test.inputs[0].bytes, output.tolerance.value_or(Tolerance{})) ==
          row.agrees);
  }
}

TEST_CASE("a mutated launch is read or refused, and nothing else") {
  std::mt19937 random(7);
  const std::string clean = every_form();
  size_t read = 0;
  constexpr size_t rounds = 600;
  for (size_t round = 0; round < rounds; ++round) {
    std::string text = clean;
    const size_t at = random() % text.size();
    text.replace(at, random() % 6, clean.substr(random() % clean.size(), random() % 12));
    read += try_as_launch(text, "a.cl");
  }
  CHECK((read > rounds / 10 && read < rounds * 9 / 10));
}
