"""`clquirks check`: a user's kernel on real drivers, and on compilers that crash or hang."""

import json
import os
import signal
import subprocess

import pytest

from product import CLQUIRKS, FULL, POCL, clquirks

# The fault crashes the compiler on a 3D image argument that is never used.
CRASHES = "unused-3d-image-crashes-compiler"
CRASHING = """\
#include "scale.h"
kernel void innocent(global float* values) { values[get_global_id(0)] *= SCALE; }
kernel void guilty(read_only image3d_t volume, global float* out) {
  float total = 0;
  for (int i = 0; i < 10; ++i) total += i * SCALE;
  *out = total;
}
"""


@pytest.fixture
def kernel(tmp_path):
    """Writes a kernel beside a header, in a folder whose name needs quotes."""

    def write(source):
        folder = tmp_path / "my kernels"
        folder.mkdir(exist_ok=True)
        (folder / "scale.h").write_text("#pragma once\n#define SCALE 2.0f\n")
        (folder / "k.cl").write_bytes(source.encode())
        return folder / "k.cl"

    return write


def check(file, *arguments, **options):
    """The devices of `check --json`, with PoCL first."""
    report = json.loads(clquirks("check", file, "--json", "--driver", POCL, *arguments, **options).stdout)
    return sorted(report["devices"], key=lambda device: device["emulated"])


def test_a_build_gives_its_time_and_each_kernels_limits(kernel):
    source = "kernel void a() {}\nkernel void b(global int* o) { volatile local int t[100]; t[*o] = 1; *o = t[0]; }\n"
    (device,) = check(kernel("\ufeff" + source.replace("\n", "\r\n")))
    assert (device["result"], device["remedies"]) == ("built", []) and device["seconds"] > 0
    assert {each["name"]: each["local_memory"] for each in device["kernels"]} == {"a": 0, "b": 400}
    assert {each["work_group_size"] for each in device["kernels"]} == {device["info"]["CL_DEVICE_MAX_WORK_GROUP_SIZE"]}


def test_includes_and_options_work_as_in_an_application(kernel, tmp_path):
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "name.h").write_text("#define KERNEL(name) kernel void name\n")
    file = kernel('#include "scale.h"\n#include <name.h>\nKERNEL(NAME)(global float* o) { *o = SCALE; }\n')
    (device,) = check(file.relative_to(tmp_path), "--options", "-DNAME=chosen -I shared", cwd=tmp_path)
    assert [each["name"] for each in device["kernels"]] == ["chosen"]


def test_a_refusal_shows_its_log_and_the_remedy_that_helps(kernel):
    file = kernel("#if __OPENCL_C_VERSION__ != 120\n#error only 1.2 will do\n#endif\nkernel void k() {}\n")
    text = clquirks("check", file, "--driver", POCL, "--options", "-cl-std=CL1.1", expect=1).stdout
    row = text.splitlines()[1]
    assert " refused " in row and "use -cl-std=CL1.2" in row and "-cl-opt-disable" not in row
    assert "input.cl:2:" in text and "only 1.2 will do" in text


def test_a_crash_on_one_driver_leaves_the_others_result(kernel, faulty):
    sound, broken = check(kernel(CRASHING), "--driver", faulty(CRASHES), expect=1)
    assert (sound["result"], broken["result"]) == ("built", "crashed")
    assert "SIGSEGV in clBuildProgram" in broken["detail"]
    assert {remedy["result"] for remedy in broken["remedies"]} == {"crashed"}


def test_a_crash_that_pocl_leaves_for_the_first_launch_is_found(kernel, tmp_path):
    recursive = "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }\nkernel void k(global int* o) { *o = f(*o); }"
    (device,) = check(kernel(recursive), expect=None, cwd=tmp_path)
    if not device["driver_version"].startswith("3.1"):
        pytest.skip("the crash is that of PoCL 3.1")
    assert device["result"] == "crashed" and "code generation" in device["detail"]


def test_a_compiler_that_hangs_is_timed_out(kernel):
    file = kernel('#include "never-written"\nkernel void k() {}\n')
    os.mkfifo(file.with_name("never-written"))
    (device,) = check(file, "--timeout", 4, "--jobs", 8, expect=1)
    assert device["result"] == "timed-out" and "in clBuildProgram" in device["detail"]


def test_a_driver_that_does_not_load_is_not_green(kernel, tmp_path):
    gone = tmp_path / "gone.icd"
    gone.write_text("/nowhere/libgone.so\n")
    done = clquirks("check", kernel("kernel void k() {}"), "--driver", POCL, "--driver", gone, expect=1)
    assert " built " in done.stdout and "did not load" in done.stdout


@pytest.mark.parametrize(
    "source, arguments, code, cause",
    [
        (" \n", [], 2, "is empty"),
        ("k\0e\0", [], 2, "UTF-16"),
        ("x", ["--options", "x" * 20000], 2, "limit of 16384 bytes"),
        ("x", ["--device", "abacus"], 3, "no OpenCL device matches 'abacus'"),
    ],
    ids=["empty", "utf-16", "long-options", "no-device"],
)
def test_bad_input_is_refused_with_its_cause(kernel, source, arguments, code, cause):
    assert cause in clquirks("check", kernel(source), "--driver", POCL, *arguments, expect=code).stderr


def test_reducing_without_cvise_says_what_to_install(kernel, tmp_path):
    done = clquirks("check", kernel(CRASHING), "--reduce", env={"PATH": str(tmp_path)}, cwd=tmp_path, expect=2)
    assert "apt install cvise" in done.stderr and not (tmp_path / "clquirks-out").exists()


def test_reducing_never_replaces_its_input(tmp_path):
    file = tmp_path / "reduced.cl"
    file.write_text(CRASHING)
    assert "would replace the input" in clquirks("check", file, "--reduce", "--out", tmp_path, expect=2).stderr
    assert file.read_text() == CRASHING


def test_a_kernel_that_builds_is_not_reduced(kernel, tmp_path):
    done = clquirks("check", kernel(CRASHING), "--driver", POCL, "--reduce", "--out", tmp_path / "out")
    assert "nothing to reduce" in done.stderr and not (tmp_path / "out" / "reduced.cl").exists()


def assert_reduced(file, out, broken_driver):
    reduced = (out / "reduced.cl").read_text()
    assert file.read_text() == CRASHING and "#include" not in reduced and len(reduced) < len(CRASHING)
    assert [each["result"] for each in check(out / "reduced.cl", "--driver", broken_driver, expect=1)] == [
        "built",
        "crashed",
    ]
    report = (out / "report.md").read_text()
    assert "SIGSEGV in clBuildProgram" in report and str(out.parent) not in report
    return reduced, report


def test_an_interrupted_reduction_keeps_its_progress(kernel, faulty, tmp_path):
    file, driver, out, temporary = kernel(CRASHING), faulty(CRASHES), tmp_path / "out", tmp_path / "tmp"
    temporary.mkdir()
    command = [CLQUIRKS, "check", file, "--driver", POCL, "--driver", driver, "--reduce", "--out", out]
    environment = {**os.environ, "TMPDIR": temporary}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        sizes = (int(line.split()[-2]) for line in process.stderr if line.endswith(" bytes\n"))
        next(size for size in sizes if size < len(CRASHING))
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert process.returncode == 130 and list(temporary.iterdir()) == []
    _, report = assert_reduced(file, out, driver)
    assert "it was interrupted" in report


@pytest.mark.skipif(not FULL, reason="C-Vise needs minutes to finish")
def test_a_finished_reduction_leaves_only_the_trigger(kernel, faulty, tmp_path):
    file, driver, out = kernel(CRASHING), faulty(CRASHES), tmp_path / "out"
    check(file, "--driver", driver, "--reduce", "--out", out, expect=1)
    reduced, report = assert_reduced(file, out, driver)
    assert "image3d_t" in reduced and len(reduced) < 80 and "not finished" not in report
