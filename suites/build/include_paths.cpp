// Headers that the compiler reads from files.
#include "header_files.hpp"

namespace clq {

const std::string needs_value = "#if VALUE != 42\n#error another header was read\n#endif\n" + increment_source;
const std::string includes_value = "#include \"value.h\"\n" + needs_value;

// PoCL 0.9 looked for options inside the path, and failed on a folder whose name held -g.
PROBE({.id = "build.include-directories",
       .summary = "-I adds folders in which headers are found, whatever options their names resemble",
       .spec = api_spec("preprocessor-options"),
       .rule = "Each -I adds its directory to those searched for headers.",
       .uses = {"clBuildProgram", "include"},
       .reports = {"https://github.com/pocl/pocl/issues/51"},
       .builds_on = {"build.trivial-kernel"},
       .workaround = "Paste the header's text into the source."}) {
  TRIGGER {
    const std::string folder = folder_with_header(plain_folder() / "lib-g-w-cl-opt-disable", 42);
    const auto first = plain_folder(), last = plain_folder();
    std::ofstream(first / "first.h") << "#include \"last.h\"\n";
    std::ofstream(last / "last.h") << "#include \"value.h\"\n";
    gpu.build("#include \"first.h\"\n" + needs_value,
              "-I " + first.string() + " -I " + folder + " -I " + last.string());
  }
  WORKAROUND { gpu.build("#define VALUE 42\n" + needs_value); }
}

// Installation folders and user names hold spaces. hashcat refuses to use some drivers from such a folder.
PROBE({.id = "build.quoted-include-path",
       .summary = "-I takes a folder in double quotes, also with a space in its name or none after the option",
       .spec = api_spec("preprocessor-options"),
       .rule = "The directory may be enclosed in double quotes. Spaces in it, or none after -I, are not mentioned.",
       .uses = {"clBuildProgram", "include"},
       .reports = {"https://github.com/pocl/pocl/issues/962", "https://github.com/pocl/pocl/issues/1406"},
       .builds_on = {"build.include-directories"},
       .workaround = "Pass, without quotes, a link to the folder from a path that has no spaces."}) {
  const std::string plain = folder_with_header(plain_folder() / "headers", 42);
  const std::string spaced = folder_with_header(plain_folder() / "my headers", 42);
  TRIGGER {
    const auto builds_with = [&](const std::string& options) { gpu.build(includes_value, options); };
    cases.check<"quoted">([&] { builds_with("-I \"" + plain + "\""); });
    cases.check<"quoted;space-in-name">([&] { not_required([&] { builds_with("-I \"" + spaced + "\""); }); });
    cases.check<"quoted;joined-to-option">([&] { not_required([&] { builds_with("-I\"" + plain + "\""); }); });
  }
  WORKAROUND {
    const auto link = plain_folder() / "link";
    std::error_code refused;
    std::filesystem::create_directory_symlink(spaced, link, refused);
    skip_unless(!refused, "the system makes no link");
    gpu.build(includes_value, "-I " + link.string());
  }
}

// A compiler that first copies the source to a temporary file looks for headers beside that. hashcat adds the working
// directory itself for AMD's driver on Windows.
PROBE({.id = "build.include-from-working-directory",
       .kind = Kind::portability,
       .summary = "A header in the working directory is found without -I",
       .spec = api_spec("preprocessor-options"),
       .rule = "No directory is promised to be searched unless -I names it.",
       .uses = {"clBuildProgram", "include"},
       .builds_on = {"build.include-directories"},
       .workaround = "Pass the working directory's full path with -I."}) {
  const std::string folder = folder_with_header(plain_folder(), 42);
  const auto builds_there = [&](const std::string& options) {
    const auto before = std::filesystem::current_path();
    std::filesystem::current_path(folder);
    const Build built = gpu.try_build(includes_value, options);
    std::filesystem::current_path(before);
    expect_built(built);
  };
  TRIGGER { builds_there(""); }
  WORKAROUND { builds_there("-I " + folder); }
}

// NVIDIA's cache was keyed on the source and options alone, so an edited header changed nothing until the cache was
// cleared. GROMACS turns that cache off.
PROBE({.id = "build.changed-header-is-read",
       .summary = "A build after a header has changed uses the new header",
       .spec = api_spec("preprocessor-options"),
       .rule = "The preprocessor runs on the source at each build; no cache may change the result.",
       .uses = {"clBuildProgram", "include"},
       .reports = {"https://github.com/openwall/john/issues/5546"},
       .builds_on = {"build.include-directories"},
       .workaround = "Put a hash of the headers into a comment in the source."}) {
  const auto folder = plain_folder();
  std::ofstream(folder / "outer.h") << "#include \"value.h\"\n";  // A cache may look only at what the source names.
  const auto sees = [&](int value, const std::string& comment) {
    const std::string source = comment + "#include \"outer.h\"\n" + stores_value;
    expect_turns(gpu, gpu.build(source, "-I " + folder_with_header(folder, value)), 0, value);
  };
  TRIGGER {
    for (const int value : {1, 2}) sees(value, "");
  }
  WORKAROUND {
    for (const int value : {1, 2}) sees(value, text("// ", std::hash<int>()(value), "\n"));
  }
}

}  // namespace clq
