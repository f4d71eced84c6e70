#!/usr/bin/env python3
"""Writes a header tree that has only the macros of OpenCL 1.0, as Mac OS X 10.6 had.

    derive.py FOLDER && cc -I FOLDER program.c

The tree's headers include the system's, and then take away each macro that those define only for a later version.
"""

import argparse
import re
import subprocess
from pathlib import Path

C_HEADER = """\
#pragma once
#pragma GCC system_header
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include_next <CL/cl.h>
/* The C++ bindings need the later macros for themselves, so with them opencl.hpp takes the macros away. */
#ifndef CL_HPP_TARGET_OPENCL_VERSION
#include "forget_later_macros.h"
#endif
"""

BINDINGS_HEADER = """\
#pragma once
#pragma GCC system_header
#include_next <CL/opencl.hpp>
#include "forget_later_macros.h"
"""


def macros_of(target_version: int) -> set[str]:
    """The names of the macros that the system's cl.h defines for this CL_TARGET_OPENCL_VERSION."""
    command = ["cc", "-E", "-dM", f"-DCL_TARGET_OPENCL_VERSION={target_version}", "-x", "c", "-"]
    listing = subprocess.run(command, input="#include <CL/cl.h>\n", stdout=subprocess.PIPE, text=True, check=True)
    return set(re.findall(r"^#define (CL_\w+)", listing.stdout, re.MULTILINE))


def write_tree(folder: Path) -> None:
    later = sorted(macros_of(300) - macros_of(100))
    headers = folder / "CL"
    headers.mkdir(parents=True, exist_ok=True)
    (headers / "cl.h").write_text(C_HEADER)
    (headers / "opencl.hpp").write_text(BINDINGS_HEADER)
    (headers / "forget_later_macros.h").write_text("".join(f"#undef {name}\n" for name in later))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    write_tree(parser.parse_args().folder)
