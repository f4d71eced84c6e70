"""examples/long-loop is wrong on the distribution's Rusticl, and right once it consults the header."""

import os
import shutil
import subprocess

import pytest

from product import POCL, SOURCE, clquirks, run

RUSTICL = POCL.with_name("rusticl.icd")
SHOW_RUSTICL = {"RUSTICL_ENABLE": "llvmpipe"}


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """Built with a header from a fresh run, since the distribution's drivers need not be among the recorded ones."""
    folder = tmp_path_factory.mktemp("example")
    run(folder, "--probe", "build.long-loop", "--driver", POCL, "--driver", RUSTICL, env=SHOW_RUSTICL)
    clquirks("export", "--matrix", folder, "--header", folder / "clquirks_workarounds.h")
    source = SOURCE / "examples" / "long-loop" / "main.c"
    command = ["cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-I", folder, source, "-lOpenCL"]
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
    shutil.copy(driver, tmp_path)
    settings = {"OCL_ICD_VENDORS": f"{tmp_path}/", "XDG_CACHE_HOME": tmp_path, "CLQUIRKS_WORKAROUNDS": forced}
    done = subprocess.run([example], env={**os.environ, **SHOW_RUSTICL, **settings}, capture_output=True, text=True)
    assert done.stdout.startswith(f"workaround {workaround}:"), done.stderr
    assert done.stdout.endswith(f"which is {outcome}\n")
    assert done.returncode == (outcome == "WRONG")
