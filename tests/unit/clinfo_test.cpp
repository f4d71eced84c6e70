#include "clinfo.hpp"

#include <random>

#include "../fuzz/dump_target.hpp"
#include "catch.hpp"
#include "files.hpp"
#include "text.hpp"

using namespace clq;

namespace {

// One made-up machine, in each form.
constexpr std::array forms{"plain", "raw", "json", "amd", "listed"};

std::string fixture(const std::string& form) {
  return read_file(CLQUIRKS_SOURCE_DIR "/tests/fixtures/dumps/" + form + ".txt", max_dump_bytes);
}

std::vector<Device> devices_in(const std::string& text) { return parse_dump(text, "dump").devices; }

std::string refusal_of(const std::string& text) {
  try {
    devices_in(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

}  // namespace

TEST_CASE("a dump gives each device its platform and figures") {
  const Dump dump = parse_dump(fixture("plain"), "dump");
  CHECK(dump.notes.empty());
  REQUIRE(dump.devices.size() == 3);
  CHECK(dump.devices[0].platform_version == "OpenCL 3.0 PoCL 4.0 Linux, RELOC, LLVM 15.0.7");
  CHECK(is_cpu(dump.devices[0]));
  const Device& second = dump.devices[1];
  CHECK(second.platform == "NVIDIA CUDA");
  CHECK(second.name == "NVIDIA GeForce GTX 1060");
  CHECK(second.driver_version == "535.104.05");
  CHECK(info_of<std::uint64_t>(second, "CL_DEVICE_MAX_WORK_GROUP_SIZE") == 1024);
  CHECK(info_of<std::uint64_t>(second, "CL_DEVICE_IMAGE2D_MAX_HEIGHT") == 32768);
  CHECK(info_of<std::vector<std::uint64_t>>(second, "CL_DEVICE_MAX_WORK_ITEM_SIZES") ==
        std::vector<std::uint64_t>{1024, 1024, 64});
  CHECK(second.info.size() == 14);
}

TEST_CASE("every form of dump, however it is pasted, gives the same devices") {
  const auto expected = devices_in(fixture("plain"));
  for (const std::string form : forms) {
    const std::string clean = fixture(form);
    const std::vector<std::string> pastes{
        clean,
        "> " + replace_all(clean, "\n", "\n> "),
        "> > " + replace_all(clean, "\n", "\r\n>\r\n> > "),
        replace_all(clean, "\n", "\n\n"),
        replace_all(clean, "\n", "\r"),
        replace_all(clean, " ", "\xC2\xA0"),
        replace_all(clean, "_", "\\_"),
        replace_all(replace_all(clean, "  ", " "), "  ", " "),
        "```" + std::string(trim(clean)) + "```",
        "Name: my app\nVersion: 2.1\n```console\n\x1b[1;32mme@box\x1b[0m:~$ clinfo\n" + clean +
            "```\nVersion: {2.0} was fine"};
    for (size_t i = 0; i < pastes.size(); ++i) {
      INFO(form << ", paste " << i);
      CHECK((devices_in(pastes[i]) == expected));
    }
  }
  CHECK((devices_in(replace_all(fixture("json"), " ", "\n")) == expected));
}

TEST_CASE("two platforms of one name keep their own versions") {
  const auto devices = devices_in(
      "Platform Name P\nPlatform Version 1\nPlatform Name P\nPlatform Version 2\nPlatform Name P\nPlatform Version 3\n"
      "Platform Name P\nNumber of devices 0\n"
      "Platform Name P\nNumber of devices 1\nDevice Name A\nPlatform Name P\nNumber of devices 1\nDevice Name B\n");
  REQUIRE(devices.size() == 2);
  CHECK(devices[0].platform_version == "2");
  CHECK(devices[1].platform_version == "3");
}

TEST_CASE("a figure that is not plainly a number is left out") {
  for (const std::string figure : {"1,024", "1 024", "1.024", "1O24", "-1", "99999999999999999999999", "<error -30>"}) {
    INFO(figure);
    CHECK(devices_in("Device Name A\nMax work group size " + figure)[0].info.empty());
  }
}

TEST_CASE("a dump that is cut short says what it lacks") {
  const std::string whole = fixture("plain");
  CHECK(parse_dump(whole.substr(0, whole.rfind("  Device Name", whole.find("Quadro"))), "dump").notes ==
        std::vector<std::string>{"dump announces 3 devices and names 2"});
  CHECK(parse_dump("Device Name A", "dump").notes.size() == 2);
}

TEST_CASE("what is not a dump is refused with the cause") {
  std::string many;
  for (size_t i = 0; i <= max_dump_records; ++i) many += "Device Name A\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n> \n```\n", "is empty"},
      {"bash: clinfo: command not found", "is not the output of clinfo"},
      {"Number of platforms       0\n", "no platform"},
      {"Platform Name rusticl\nNumber of devices 0\n", "no device"},
      {"Platform #0: Oclgrind\n `-- Device #0: Oclgrind Simulator\n", "--list"},
      {"12:00:01 Device Name A\n", "start of clinfo's lines"},
      {std::string("\xFF\xFEN\0u\0", 6), "UTF-8"},
      {fixture("json").substr(0, 900), "cut short"},
      {fixture("amd").substr(0, fixture("amd").find("Platform ID")), "cut short"},
      {R"({"platforms": [{}], "devices": 1})", "not clinfo's JSON"},
      {R"({"platforms": )" + std::string(100000, '['), "nested deeper"},
      {many, "limit of 256 devices"},
      {std::string(max_dump_bytes + 1, 'x'), "over the limit"}};
  for (const auto& [text, cause] : cases) {
    INFO(refusal_of(text));
    CHECK(refusal_of(text).find(cause) != std::string::npos);
  }
}

TEST_CASE("a mutated dump is read or refused, and nothing else") {
  std::mt19937 random(7);
  size_t read = 0, refused = 0;
  for (const std::string form : forms) {
    const std::string clean = fixture(form);
    for (int round = 0; round < 200; ++round) {
      std::string text = clean;
      for (size_t edits = 1 + random() % 8; edits > 0 && !text.empty(); --edits) {
        const size_t at = random() % text.size(), length = random() % 200;
        const size_t kind = random() % 8;
        if (kind == 0) text.resize(at);
        if (kind == 1 || kind == 2) text.erase(at, length);
        if (kind == 3 || kind == 4) text.insert(at, clean.substr(random() % clean.size(), length));
        if (kind > 4) text[at] = static_cast<char>(random());
      }
      ++(try_as_dump(text) ? read : refused);
    }
  }
  CHECK(read > 100);
  CHECK(refused > 100);
}
