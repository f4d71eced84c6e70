// What each system has its own code for.

#include "catch.hpp"
#include "errors.hpp"
#include "files.hpp"
#include "folder_lock.hpp"
#include "glob.hpp"
#include "privacy.hpp"
#include "scratch.hpp"

using namespace clq;

TEST_CASE("a pattern matches as in a shell") {
  for (const char* pattern :
       {"*", "sin;float8", "s?n;*8", "*;*t[248]", "[r-t]in*", "sin;float[!4]", "sin\\;float8**"}) {
    CHECK(matches_glob(pattern, "sin;float8"));
  }
  for (const char* pattern : {"", "sin", "cos;*", "*4", "sin;float8?", "[!s]*", "sin;float[1-7]", "SIN*", "[s"}) {
    CHECK(!matches_glob(pattern, "sin;float8"));
  }
  CHECK(matches_pattern("^a(b|c)+$", "acb") == true);
  CHECK(!matches_pattern("(", "").has_value());
}

TEST_CASE("text is read alike in each encoding, from a file of any name") {
  using namespace std::string_literals;
  const Scratch scratch;
  const auto read_back = [file = scratch.path() / "größe 測試 😀"](const std::string& bytes) {
    replace_files({{file, bytes}});
    return read_file(file, 100);
  };
  CHECK(std::filesystem::path("größe 測試 😀") == std::filesystem::path(u"größe 測試 😀"));
  CHECK(read_back("\xEF\xBB\xBFé\r\n😀") == "é\r\n😀");
  CHECK(read_back("\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\0\xDE"s) == "é\r\n😀");
  CHECK(read_back("\xFE\xFF\0\xE9\0\r\0\n\xD8\x3D\xDE\0"s) == "é\r\n😀");
}

TEST_CASE("a folder takes one writer, or many that share it") {
  const Scratch scratch;
  const auto folder = scratch.new_folder();
  {
    const FolderLock first(folder, FolderLock::Mode::shared), second(folder, FolderLock::Mode::shared);
    CHECK_THROWS_AS(FolderLock(folder, FolderLock::Mode::exclusive), InputError);
  }
  CHECK(FolderLock(folder, FolderLock::Mode::exclusive).is_held());
}

TEST_CASE("a path of Windows is hidden however it is spelled") {
  const Redactor redactor(R"(C:\Users\Ann Lee\tmp)");
  CHECK(redactor.clean(R"(-Ic:/users/ann lee/tmp/a "C:\\Users\\Ann Lee\\tmp" C:\Users\Ann Lee\tmp2)") ==
        R"(-I<scratch>/a "<scratch>" C:\Users\Ann Lee\tmp2)");
}
