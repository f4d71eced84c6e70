// The man page, written from the command line's grammar so that the two cannot differ.
#include <fmt/format.h>

#include "arguments.hpp"
#include "installation.hpp"
#include "text.hpp"

namespace clq {
namespace {

constexpr std::string_view frame = R"(.TH CLQUIRKS 1 "" "clquirks {}" "User Commands"
.SH NAME
clquirks \- find the bugs of OpenCL drivers and prove their workarounds
.SH SYNOPSIS
.B clquirks
.I COMMAND
[\fIOPTION\fR]...
.SH DESCRIPTION
{}
Each driver runs in a process of its own, so a crash or a hang costs one cell.
A clean matrix is not Khronos conformance.
.SH COMMANDS
{}.SH EXIT STATUS
.TP
.B 0
The job was done. For \fBrun\fR, findings are its product and not an error.
.TP
.B 1
A gate is red: see \fB\-\-strict\fR, \fB\-\-baseline\fR, \fB\-\-expect\fR, \fBdiff\fR and \fBcheck\fR.
.TP
.B 2
Bad arguments or input.
.TP
.B 3
No device is usable, or a required one is missing.
.SH ENVIRONMENT
.TP
.BR CLQUIRKS_DRIVER ", " CLQUIRKS_DEVICE ", " CLQUIRKS_REQUIRE ", " CLQUIRKS_BASELINE ", " CLQUIRKS_OUT ", " CLQUIRKS_LABEL
Under \fBctest\fR(1), the choices that \fBrun\fR takes as options. Colons separate the items of a list.
.TP
.B CLQUIRKS_REFERENCE
The driver that computes the workloads' reference in place of PoCL, or \fBnone\fR for the host.
.SH FILES
.TP
.I share/clquirks/ctest
Run \fBctest \-L images\fR here, or with another suite's name.
.TP
.IR share/clquirks/matrices ", " share/clquirks/baselines
What real drivers were seen to do: the default data of \fBquery\fR, \fBexport\fR and \fBctest\fR.
.TP
.I share/doc/clquirks
The manual.
.SH LICENCE
MIT. Copyright (c) The clquirks authors.
)";

std::string roff(const std::string& text) { return "\\&" + replace_all(replace_all(text, "\\", "\\e"), "-", "\\-"); }

std::string commands_of(const CLI::App& app) {
  std::string text;
  for (const CLI::App* command : app.get_subcommands([](const CLI::App* c) { return !c->get_group().empty(); })) {
    text += fmt::format(".SS {}\n{}.\n", command->get_name(), roff(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      if (option == command->get_help_ptr()) continue;
      const bool takes_value = option->nonpositional() && option->get_expected_max() > 0;
      text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}.\n", roff(option->get_name()),
                          roff(takes_value ? option->get_type_name() : ""), roff(option->get_description()));
    }
  }
  return text;
}

}  // namespace

void add_manual_command(CLI::App& app) {
  app.add_subcommand("man-page")->group("")->callback([&app] {
    fmt::print(frame, suite_version(), app.get_description(), commands_of(app));
  });
}

}  // namespace clq
