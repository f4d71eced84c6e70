"""The compatibility header and the host-header probes, against a header tree that has only OpenCL 1.0's macros."""

import os
import re
import subprocess
import sys

import pytest

from product import POCL, SOURCE, clquirks

COMPAT = SOURCE / "suites" / "build" / "compat"
PROBES = (SOURCE / "tests" / "evidence" / "old-headers.txt").read_text().split()

# The two constants that stopped ViennaCL and Ready from compiling on Mac OS X 10.6.
PROGRAM = "int main(void) { return CL_INVALID_PROPERTY != -64 || CL_DEVICE_HOST_UNIFIED_MEMORY != 0x1035; }\n"


@pytest.fixture(scope="module")
def old_tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("old-headers")
    subprocess.run([sys.executable, SOURCE / "tools" / "faulty-driver" / "old-headers" / "derive.py", folder], check=True)
    return folder


def compile_c(source, *flags, language="c"):
    command = ["cc", "-DCL_TARGET_OPENCL_VERSION=300", f"-I{COMPAT}", *map(str, flags), "-x", language, "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True)


def constants(header, *flags):
    """The macros of OpenCL that take no arguments, and their text."""
    listing = compile_c(f"#include <{header}>\n", "-E", "-dM", *flags).stdout
    return dict(re.findall(r"^#define (CL_\w+) (.*)", listing, re.MULTILINE))


def test_a_program_does_not_compile_against_the_old_tree(old_tree):
    source = "#include <CL/cl.h>\n" + PROGRAM
    assert compile_c(source, "-fsyntax-only").returncode == 0
    failed = compile_c(source, "-fsyntax-only", f"-I{old_tree}")
    assert failed.returncode != 0
    assert "CL_INVALID_PROPERTY" in failed.stderr and "CL_DEVICE_HOST_UNIFIED_MEMORY" in failed.stderr


@pytest.mark.parametrize("language,standard", [("c", "c99"), ("c++", "c++11")])
@pytest.mark.parametrize("old", [True, False], ids=["old-headers", "system-headers"])
def test_it_compiles_and_runs_with_the_compatibility_header(language, standard, old, old_tree, tmp_path):
    flags = [f"-std={standard}", "-Wall", "-Werror", "-o", tmp_path / "program", *([f"-I{old_tree}"] if old else [])]
    built = compile_c("#include <clquirks_cl_compat.h>\n" + PROGRAM, *flags, language=language)
    assert built.returncode == 0, built.stderr
    assert subprocess.run([tmp_path / "program"]).returncode == 0


def test_it_supplies_each_constant_with_the_value_of_the_system_headers(old_tree):
    system, old = constants("CL/cl.h"), constants("CL/cl.h", f"-I{old_tree}")
    supplied = {name: value for name, value in constants("clquirks_cl_compat.h", f"-I{old_tree}").items() if name not in old}
    assert len(supplied) > 200
    # Programs take CL_VERSION_x_y to mean that the functions exist, and the rest of CL_VERSION_ is for a type of 3.0.
    assert [name for name in supplied if name.startswith("CL_VERSION_")] == []
    claims = [f'_Static_assert({name} == ({value}), "{name}");\n' for name, value in supplied.items() if name in system]
    compared = compile_c("#include <CL/cl.h>\n" + "".join(claims), "-fsyntax-only")
    assert compared.returncode == 0, compared.stderr


def test_the_probes_ask_for_exactly_the_constants_that_it_supplies(old_tree):
    supplied = constants("clquirks_cl_compat.h", f"-I{old_tree}").keys() - constants("CL/cl.h", f"-I{old_tree}").keys()
    lists = re.search(r"#define CLQ_SINCE_1_1(.*)#define CLQ_QUOTE", clquirks("explain", PROBES[0], "--program").stdout, re.S)
    assert set(re.findall(r"\bCL_\w+", lists[1])) == supplied


@pytest.fixture(scope="module")
def compiler(old_tree):
    """Builds against the old tree. The bindings are most of each program's compile time, so they are compiled once."""
    command = ["c++", "-std=c++20", f"-I{old_tree}"]
    head = old_tree / "head.hpp"
    head.write_text(f'#include "{SOURCE}/suites/harness/api_versions.hpp"\n#include <CL/opencl.hpp>\n')
    subprocess.run([*command, "-x", "c++-header", head], check=True)
    return [*command, "-include", head]


@pytest.mark.parametrize("probe", PROBES)
def test_the_probe_blames_the_old_headers_and_its_workaround_works(probe, compiler, tmp_path):
    (tmp_path / "repro.cpp").write_text(clquirks("explain", probe, "--program").stdout)
    subprocess.run([*compiler, "repro.cpp", "-lOpenCL", "-o", "repro"], cwd=tmp_path, check=True)
    env = {**os.environ, "OCL_ICD_VENDORS": str(POCL), "POCL_CACHE_DIR": str(tmp_path / "cache")}
    env.pop("OCL_ICD_FILENAMES", None)
    trigger, workaround = (
        subprocess.run([tmp_path / "repro", *flags], env=env, capture_output=True, text=True, timeout=300)
        for flags in ([], ["--workaround"])
    )
    version = probe[-3:].replace("-", ".")
    assert trigger.returncode == 1, trigger.stdout
    assert re.search(f"control passed\n.*OpenCL {version} .*the headers, and not the driver, lack CL_", trigger.stdout)
    assert workaround.returncode == 0, workaround.stdout
