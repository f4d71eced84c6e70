"""`clquirks exec` mends a program as it is, and otherwise stays out of its way."""

import os
import signal
import subprocess
import time

import pytest

from applications import MAD_SAT, RIGHT, RUSTICL, build_application, only_driver
from product import CLQUIRKS, POCL, clquirks

FIX = "mad-sat-from-mul-hi"


@pytest.fixture(scope="module")
def application(tmp_path_factory):
    return build_application(tmp_path_factory.mktemp("application"), "-lOpenCL")


@pytest.fixture(scope="module")
def rusticl(tmp_path_factory):
    return only_driver(RUSTICL, tmp_path_factory.mktemp("drivers"))


@pytest.fixture
def no_driver(tmp_path):
    return {"OCL_ICD_VENDORS": f"{tmp_path}/", "XDG_CACHE_HOME": str(tmp_path)}


def forced(application, env, source, options="", launches=1, threads=1, **more):
    return clquirks("exec", "--fix", "*", "--", application, source, options, launches, threads, env=env, **more)


def test_a_device_is_tried_once_and_its_program_mended(application, rusticl):
    command = [application, MAD_SAT, "", "1", "1"]
    assert subprocess.run(command, env=os.environ | rusticl, capture_output=True, text=True, check=True).stdout != RIGHT
    first, second = (clquirks("exec", "--", *command, env=rusticl) for _ in range(2))
    assert first.stdout == second.stdout == RIGHT
    assert "is new here" in first.stderr and "is new here" not in second.stderr
    assert [line for line in second.stderr.splitlines() if "used" in line] == [f"  used the fix {FIX}"]


def test_a_finding_with_no_fix_is_told(application, rusticl):
    source = "kernel void k(global long* data, int launch) { data[0] = erf((float)data[3]) + tgamma((float)data[3]); }"
    told = clquirks("exec", "--no-fixes", "--", application, source, "", 1, 1, env=rusticl).stderr
    assert "used no fix" in told
    assert "touched simulation.gamma-function, which has no fix here (wrong-result" in told
    assert "images." not in told


@pytest.mark.parametrize("name", ["libOpenCL.so", "libOpenCL.so.1"])
def test_a_program_that_opens_the_loader_itself(rusticl, tmp_path, name):
    assert forced(build_application(tmp_path, f'-DBY_DLOPEN="{name}"'), rusticl, MAD_SAT).stdout == RIGHT


def test_hooks_that_were_not_loaded_are_told(application, rusticl):
    done = clquirks("exec", "--fix", FIX, "--", "env", "-u", "LD_LIBRARY_PATH", application, MAD_SAT, "", 1, 1, env=rusticl)
    assert done.stdout != RIGHT and "the hooks were not loaded" in done.stderr


@pytest.mark.parametrize(
    "source, options",
    [
        ("\ufeff" + MAD_SAT, ""),
        (MAD_SAT.replace("mad_sat", "FUNCTION"), "-D FUNCTION=mad_sat"),
        ("#define SAT(f) f##_sat\n" + MAD_SAT.replace("mad_sat", "SAT(mad)"), "-Werror"),
        ("#include <mad.h>\n" + MAD_SAT.replace("mad_sat", "multiply_add"), "-I ."),
    ],
    ids=["byte-order-mark", "option", "pasted", "header"],
)
def test_the_built_in_is_found_wherever_it_is_named(application, rusticl, tmp_path, source, options):
    (tmp_path / "mad.h").write_text("#define multiply_add mad_sat\n")
    assert forced(application, rusticl, source, options, cwd=tmp_path).stdout == RIGHT


def test_a_function_of_the_programs_own_is_left_alone(application, tmp_path):
    own = "__attribute__((overloadable)) long shuffle(long x) { return x + 5; }\n"
    source = own + "kernel void k(global long* data, int launch) { data[0] = shuffle(data[3]); }"
    done = forced(application, only_driver(POCL, tmp_path), source)
    assert done.stdout == "7\n" and "left shuffle-mask-cut-down out" in done.stderr


def test_an_error_keeps_its_line(application, rusticl):
    assert ":3:" in forced(application, rusticl, "\n\n" + MAD_SAT.replace("data[2]", "nothing"), expect=1).stdout


def test_threads(application, tmp_path):
    source = "kernel void k(global long* data, int launch) { data[0] = abs(data[3] - launch); }"
    assert forced(application, only_driver(POCL, tmp_path), source, launches=2000, threads=8).stdout == "1997\n" * 8


def test_the_streams_and_the_exit_code_are_the_programs(no_driver):
    script = 'cat; echo "$1" >&2; exit 42'
    done = clquirks("exec", "--", "sh", "-c", script, "sh", "--fix", env=no_driver, input="a line\n", expect=42)
    assert done.stdout == "a line\n" and done.stderr.startswith("--fix\n")


def test_a_signal_ends_both_alike(no_driver):
    clquirks("exec", "--", "sh", "-c", "kill -ABRT $$", env=no_driver, expect=-signal.SIGABRT)


def test_a_signal_to_exec_reaches_the_program(no_driver):
    script = "trap 'exit 7' TERM; echo ready; while :; do sleep 0.1; done"
    with subprocess.Popen([CLQUIRKS, "exec", "--", "sh", "-c", script], env=os.environ | no_driver, stdout=subprocess.PIPE) as running:
        running.stdout.readline()
        running.terminate()
        assert running.wait(60) == 7


def test_what_the_program_leaves_running_goes_on(no_driver, tmp_path):
    script = "(until [ -e go ]; do sleep 0.1; done; touch alive) >/dev/null 2>&1 &"
    clquirks("exec", "--", "sh", "-c", script, env=no_driver, cwd=tmp_path)
    (tmp_path / "go").touch()
    deadline = time.monotonic() + 60
    while not (tmp_path / "alive").exists():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.mark.parametrize(
    "arguments, code, cause",
    [
        (["--", "no-such-program"], 127, "cannot run no-such-program"),
        (["--", "/"], 126, "cannot run /"),
        (["--fix", "nothing*", "--", "true"], 2, "no fix matches 'nothing*'"),
        (["--capture", "/dev/null/captures", "--", "true"], 2, "cannot make the folder"),
        ([], 2, "PROGRAM"),
    ],
)
def test_bad_arguments(no_driver, arguments, code, cause):
    assert cause in clquirks("exec", *arguments, env=no_driver, expect=code).stderr
