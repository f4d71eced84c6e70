#include "requirements.hpp"

#include "catch.hpp"

using namespace clq;

TEST_CASE("a requirement is met by a driver or a GPU, and not by a processor's name") {
  const auto of_type = [](std::uint64_t type) { return std::map<std::string, InfoValue>{{"CL_DEVICE_TYPE", type}}; };
  const Device pocl{.id = {"pocl-3.1-amd-ryzen-7-with-radeon-graphics-4bdc97"},
                    .platform = "Portable Computing Language",
                    .name = "cpu-haswell-AMD Ryzen 7 with Radeon Graphics",
                    .info = of_type(2)};
  const Device radeon{.platform = "AMD Accelerated Parallel Processing", .name = "gfx1100", .info = of_type(4)};
  const Device llvmpipe{.platform = "rusticl", .name = "llvmpipe (LLVM 15.0.6, 256 bits)", .info = of_type(2)};
  const Device oclgrind{.platform = "Oclgrind", .name = "Oclgrind Simulator", .info = of_type(15)};

  for (const char* text : {"amd", "Radeon", "ryzen-7", "gpu", "gpu:pocl"}) CHECK_FALSE(meets(pocl, text));
  for (const char* text : {"cpu", "POCL", "pocl-3.1", "portable", "haswell", pocl.id.text.c_str()})
    CHECK(meets(pocl, text));
  for (const char* text : {"amd", "gfx11", "GPU", "gpu:amd"}) CHECK(meets(radeon, text));
  for (const char* text : {"cpu", "gpu:nvidia"}) CHECK_FALSE(meets(radeon, text));
  CHECK(meets(llvmpipe, "llvmpipe"));
  CHECK_FALSE(meets(oclgrind, "gpu"));
}
