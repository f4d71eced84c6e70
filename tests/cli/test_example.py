"""examples/long-loop is wrong on the distribution's Rusticl, and right once it consults the header."""

import os
import shutil
import subprocess

import pytest

from product import POCL, SOURCE, TREE, clquirks, run

RUSTICL = POCL.with_name("rusticl.icd")
SHOW_RUSTICL = {"RUSTICL_ENABLE": "llvmpipe"}
EXAMPLE = SOURCE / "examples" / "long-loop"


def run_on(driver, program, folder, forced=""):
    shutil.copy(driver, folder)
    settings = {"OCL_ICD_VENDORS": f"{folder}/", "XDG_CACHE_HOME": folder, "CLQUIRKS_WORKAROUNDS": forced}
    return subprocess.run([program], env={**os.environ, **SHOW_RUSTICL, **settings}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Built with a header from a fresh run, since the distribution's drivers need not be among the recorded ones."""
    folder = tmp_path_factory.mktemp("example")
    run(folder, "--probe", "build.long-loop", "--driver", POCL, "--driver", RUSTICL, env=SHOW_RUSTICL)
    clquirks("export", "--matrix", folder, "--header", folder / "clquirks_workarounds.h")
    command = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-I", folder, EXAMPLE / "main.c", "-lOpenCL"]
    subprocess.run([*command, "-o", folder / "long-loop"], check=True)
    return folder / "long-loop"


@pytest.mark.parametrize(
    "driver, forced, workaround, outcome",
    [
        (RUSTICL, "build.long-loop=off", "off", "WRONG"),
        (RUSTICL, "", "on", "right"),
        (POCL, "", "off", "right"),
    ],
    ids=["rusticl-without-the-header", "rusticl", "pocl"],
)
def test_the_workaround_is_on_where_it_is_needed(example, tmp_path, driver, forced, workaround, outcome):
    done = run_on(driver, example, tmp_path, forced)
    assert done.stdout.startswith(f"workaround {workaround}:"), done.stderr
    assert done.stdout.endswith(f"which is {outcome}\n")
    assert done.returncode == (outcome == "WRONG")


def test_the_example_builds_against_an_installed_clquirks(tmp_path):
    prefix, build = tmp_path / "prefix", tmp_path / "build"
    configure = ["-G", "Ninja", "-S", EXAMPLE, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"]
    for arguments in (["--install", TREE, "--prefix", prefix], configure, ["--build", build]):
        subprocess.run(["cmake", *arguments], check=True)
    assert run_on(RUSTICL, build / "long-loop", tmp_path).stdout.endswith("which is right\n")
