"""`clquirks check` on files with tests: verdicts, whose fault it is, starting tests and reduced launches."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from product import CLQUIRKS, FULL, POCL, clquirks

# It builds many times faster than PoCL, so it is the sound device wherever any will do.
OCLGRIND = next(Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt-icd.so"))
WRONG_HADD = "builtins-mapped-to-siblings"  # It rounds up, as rhadd does.
WRONG_WHEN_OPTIMISED = "optimiser-breaks-control-flow"
AVERAGE = "kernel void k(global int* o) { o[0] = hadd(o[0], 4); }\n"


@pytest.fixture
def launch(tmp_path):
    """Writes a file with one test of the kernel k. The source begins at line 10."""

    def write(source, *lines, name="k.cl"):
        settings = ["/*!", "[test]", "kernel_name: k", *lines]
        file = tmp_path / name
        file.parent.mkdir(exist_ok=True)
        file.write_text("\n".join(settings + [""] * (8 - len(settings))) + "\n!*/\n" + source)
        return file

    return write


def report_of(*arguments, drivers=(POCL,), **options):
    flags = [word for driver in drivers for word in ("--driver", driver)]
    return json.loads(clquirks("check", *arguments, "--json", *flags, **options).stdout)


def verdict(*arguments, **options):
    """The one test of a file, with its devices' results: those of the planted faults first."""
    (test,) = report_of(*arguments, **options)["tests"]
    return test, [device["result"] for device in test["devices"]]


def average(launch, expected):
    return launch(AVERAGE, "arg_in: 0 buffer int[1] 1", f"arg_out: 0 buffer int[1] {expected}")


def test_a_wrong_driver_is_named_when_the_kernel_is_clean(launch, faulty):
    test, results = verdict(average(launch, 2), drivers=[OCLGRIND, faulty(WRONG_HADD)], expect=1)
    assert (results, test["cause"], test["not_cleared"]) == (["wrong", "right"], "driver", None)
    assert "to be 2, observed 3" in test["devices"][0]["detail"]
    assert not any(remedy["helps"] for remedy in test["devices"][0]["remedies"])


def test_without_oclgrind_no_driver_is_accused(launch, faulty):
    arguments = ["--driver", OCLGRIND, "--driver", faulty(WRONG_HADD), "--oclgrind-seconds", 0]
    text = clquirks("check", average(launch, 2), *arguments, expect=1).stdout
    assert "could not be ruled out" in text and "The driver is the likelier fault" not in text


def test_an_expectation_that_nobody_meets_is_the_likelier_fault(launch):
    test, results = verdict(average(launch, 7), expect=1)
    assert (results, test["cause"]) == (["wrong"], "test")


def test_a_comparison_names_the_minority_and_accuses_nobody(launch, faulty):
    test, results = verdict(average(launch, "compare"), drivers=[POCL, faulty(WRONG_HADD)], expect=1)
    assert (results, test["cause"]) == (["differs", "agrees"], "unknown")
    assert test["minority"] == [test["devices"][0]["device"]]


def test_a_device_that_disagrees_with_its_own_second_run_is_unrepeatable(launch, faulty):
    test, results = verdict(average(launch, "compare"), drivers=[faulty("drops-one-launch")], expect=1)
    assert (results, test["cause"], test["devices"][0]["remedies"]) == (["unrepeatable"], "unknown", [])
    assert "from its first run to its second" in test["devices"][0]["detail"]


def test_one_device_is_compared_with_itself_unoptimised(launch, faulty):
    source = "kernel void k(global int* o) { for (int i = 0; i < 9; ++i) if (i == o[0]) break; o[0] = 0; }"
    file = launch(source, "arg_in: 0 buffer int[1] 3", "arg_out: 0 buffer int[1] compare")
    test, results = verdict(file, drivers=[faulty(WRONG_WHEN_OPTIMISED)], expect=1)
    assert results == ["differs"]
    assert [each["change"] for each in test["devices"][0]["remedies"] if each["helps"]] == ["add -cl-opt-disable"]


@pytest.mark.parametrize(
    "body, kind, lines",
    [
        ("local int t[4]; t[i] = i;\n o[i] = t[3 - i];", "race", {11, 12}),
        ("o[i] = 0;\n if (i == 3) o[i] = o[4];", "out-of-bounds", {12}),
        ("int u; if (i > 9) u = 1;\n o[i] = u;", "uninitialised", {12}),
    ],
    ids=["race", "out-of-bounds", "uninitialised"],
)
def test_a_flaw_of_the_kernel_is_told_with_its_line(launch, body, kind, lines):
    source = f"kernel void k(global int* o) {{ int i = get_global_id(0);\n{body} }}"
    file = launch(source, "global_size: 4 0 0", "local_size: 4 0 0", "arg_out: 0 buffer int[4] repeat 0")
    test, _ = verdict(file.name, drivers=[OCLGRIND], expect=1, cwd=file.parent)
    (flaw,) = test["flaws"]
    assert (test["cause"], flaw["kind"], test["devices"][0]["remedies"]) == ("kernel", kind, [])
    assert {(place["file"], place["line"]) for place in flaw["places"]} == {("k.cl", line) for line in lines}


def test_the_padding_of_a_structure_is_no_flaw(launch):
    source = """typedef struct { char c; float3 p; } S;
S make(void) { S s; s.c = 1; s.p = (float3)(2); return s; }
kernel void k(global S* o) { *o = make(); }"""
    test, _ = verdict(launch(source, "arg_in: 0 buffer int[8] repeat 0"), drivers=[OCLGRIND])
    assert test["flaws"] == [] and "padding" in test["not_cleared"]


def test_a_vector_of_three_is_no_flaw(launch):
    source = "kernel void k(global char3* o) { char3 v = (char3)(o[1].x); o[0] = (char3)(127); o[1] = v; }"
    test, _ = verdict(launch(source, "arg_in: 0 buffer char3[2] repeat 0"), drivers=[OCLGRIND])
    assert test["flaws"] == []


def test_forced_inlining_does_not_stop_oclgrind(launch):
    source = "__attribute__((always_inline)) void f(global int* restrict p) { *p = 1; }\n"
    test, _ = verdict(launch(source + "kernel void k(global int* o) { f(o); }", "arg_out: 0 buffer int[1] 1"))
    assert test["not_cleared"] is None


def test_oclgrind_is_stopped_and_clears_nothing(launch):
    source = "kernel void k(global uint* o) { for (int i = 0; i < 20000000; ++i) o[0] = o[0] * 5 + 1; o[0] = 1; }"
    test, results = verdict(launch(source, "arg_out: 0 buffer uint[1] 1"), "--oclgrind-seconds", 0.5)
    assert results == ["right"] and "did not finish" in test["not_cleared"]


def real_launch(launch, formula):
    body = f"int i = get_global_id(0); float x = 1 + i / 67.0f; o[i] = {formula};"
    source = f"kernel void k(global float* o) {{ {body} }}"
    return launch(source, "global_size: 64 0 0", "arg_out: 0 buffer float[64] compare")


def test_cancellation_of_a_lawful_error_is_no_fault(launch):
    """Oclgrind computes in double precision, so its sines and PoCL's differ in their last bit."""
    test, results = verdict(real_launch(launch, "sin(x + 0.001f) - sin(x)"), drivers=[POCL, OCLGRIND])
    assert (results, test["cause"]) == (["agrees", "agrees"], "rounding")
    assert "allows in sin" in test["notes"][0]


def test_an_error_past_the_bound_is_not_excused(launch, faulty):
    drivers = [POCL, faulty("math-library-has-17-bits")]
    test, results = verdict(real_launch(launch, "sin(x)"), drivers=drivers, expect=1)
    assert (results, test["cause"]) == (["differs", "agrees"], "unknown")


def through_a_denormal(launch):
    source = "kernel void k(global float* o) { volatile float tiny = o[0] * o[1]; o[0] = tiny * o[2]; }"
    return launch(source, "arg_in: 0 buffer float[3] 1e-30 1e-10 1e30", "arg_out: 0 buffer float[3] compare")


def test_a_device_that_claims_no_denormals_may_flush_them(launch, faulty):
    test, results = verdict(through_a_denormal(launch), drivers=[POCL, faulty("denormals-flushed-as-claimed")])
    assert (results, test["cause"]) == (["agrees", "agrees"], "rounding")
    assert "not every device keeps denormals" in test["notes"][0]


def test_a_device_that_claims_denormals_is_not_excused_for_flushing_them(launch, faulty):
    drivers = [POCL, faulty("denormals-flushed-though-claimed")]
    test, results = verdict(through_a_denormal(launch), drivers=drivers, expect=1)
    assert (results, test["cause"]) == (["differs", "agrees"], "unknown")


def test_a_tolerance_that_rules_out_contraction_blames_no_driver(launch):
    source = "kernel void k(global float* o) { o[0] = o[0] * o[0] - o[1]; }"
    file = launch(source, "arg_in: 0 buffer float[2] 4097 16785408", "arg_out: 0 buffer float[2] 0 16785408")
    test, results = verdict(file, expect=None)
    if results == ["right"]:
        pytest.skip("this processor has no fused multiply-add")
    assert (results, test["cause"]) == (["wrong"], "rounding")


def test_a_folder_is_read_whole_before_anything_runs(launch, tmp_path):
    launch(AVERAGE, "arg_out: 0 buffer int[1] 1", name="all/good.cl")
    launch(AVERAGE, "arg_out: 0 buffer int[1] one", name="all/typo.cl")
    done = clquirks("check", tmp_path / "all", "--driver", POCL, expect=2)
    assert "typo.cl:4:" in done.stderr and done.stdout == ""


def test_each_file_and_test_has_its_own_result(launch, tmp_path):
    launch(AVERAGE, "arg_out: 0 buffer int[1] compare", "[test]", "kernel_name: absent", name="all/misfit.cl")
    (tmp_path / "plain.cl").write_text("/*! Doxygen's. */\n" + AVERAGE)
    misfit, plain = report_of(tmp_path / "all", tmp_path / "plain.cl", expect=1)["files"]
    assert [(test["result"], test["cause"]) for test in misfit["tests"]] == [("agrees", "none"), ("misfit", "test")]
    assert (plain["failed"], plain["tests"], plain["devices"][0]["result"]) == (False, [], "built")


def test_a_launch_that_runs_nowhere_is_not_green(tmp_path):
    file = tmp_path / "k.cl"
    file.write_text("/*!\n[config]\nrequire_device_extensions: cl_none\n[test]\nkernel_name: k\n!*/\n#error\n")
    report = report_of(file, expect=3)
    assert (report["devices"][0]["result"], report["tests"][0]["passed"]) == ("skipped", False)


def test_a_starting_test_runs_as_it_is_and_is_never_replaced(tmp_path):
    file, written = tmp_path / "my k.cl", tmp_path / "my k.test.cl"
    source = """typedef float2 real; typedef struct { int a, b, c; } Triple;
kernel void scale(global real* y, constant real* x, int n, local Triple* t) {
  y[get_global_id(1) * n + get_global_id(0)] *= x[n];
}
kernel void odd(Triple t) {}
"""
    file.write_text(source)
    assert "odd is left out" in clquirks("check", file, "--write-tests", "--driver", POCL, expect=1).stderr
    text = written.read_text()
    assert "dimensions: 2" in text and re.findall(r"arg_out: (\d) buffer (\w+)", text) == [("0", "float2")]
    test, results = verdict(written)
    assert (results, test["not_cleared"]) == (["agrees"], None)
    assert "is there already" in clquirks("check", file, "--write-tests", "--driver", POCL, expect=2).stderr
    assert (file.read_text(), written.read_text()) == (source, text)


def test_recorded_findings_and_a_known_crash_are_named(launch):
    source = """kernel void k(global float* o) { volatile local float t[1 << 22];
  t[(int)o[0]] = sin(o[0]); o[0] = t[1]; }  // tan"""
    report = report_of(launch(source, "arg_in: 0 buffer float[1] 1"), expect=None)
    (device,) = report["devices"]
    if not device["driver_version"].startswith("3.1"):
        pytest.skip("the findings are those of PoCL 3.1")
    uses = {finding["probe"]: finding["uses"] for finding in device["known_findings"]}
    assert uses["simulation.trigonometry-unlike-lanes"] == ["sin"]
    assert device["resembles"] == ["limits.local-array-above-limit"]


def test_a_differing_launch_loses_its_headers_first_and_stands_alone(launch, faulty, tmp_path):
    unused = "".join(f"int f{i + 1}(int x) {{ return f{i}(x) + {i}; }}\n" for i in range(300))
    (tmp_path / "big.h").write_text("#ifndef BIG\n#define BIG\nint f0(int x) { return x; }\n" + unused + "#endif\n")
    source = '#include "big.h"\nkernel void k(global int* o) { o[0] = hadd(f0(o[0]), 4); }'
    file = launch(source, "arg_in: 0 buffer int[1] 1", "arg_out: 0 buffer int[1] compare", "[test]", "kernel_name: no")
    driver, out = faulty(WRONG_HADD), tmp_path / "out"
    command = [CLQUIRKS, "check", file, "--driver", driver, "--driver", POCL, "--reduce", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        sizes = (int(line.split()[-2]) for line in process.stderr if line.endswith(" bytes\n"))
        next(size for size in sizes if size < 200)
        process.send_signal(signal.SIGINT)
        process.communicate()
    reduced = (out / "reduced.cl").read_text()
    assert "#include" not in reduced and "arg_out: 0 buffer int[1] 2\n" in reduced
    test, results = verdict(out / "reduced.cl", drivers=[driver], expect=1)
    assert (results, test["cause"]) == (["wrong"], "driver")


# Stands in for C-Vise, which needs minutes. Its last two arguments are the judge and the file.
LINE_DROPPER = """#!/usr/bin/env python3
import pathlib, subprocess, sys
if "--version" not in sys.argv:
    file = pathlib.Path(sys.argv[-1])
    kept = file.read_text().splitlines(keepends=True)
    for line in [line for line in kept if line.rstrip().endswith(";")]:
        fewer = [other for other in kept if other != line]
        file.write_text("".join(fewer))
        if subprocess.run([sys.argv[-2]]).returncode == 0:
            kept = fewer
    file.write_text("".join(kept))
"""


@pytest.mark.parametrize("reducer", ["line-dropper", "cvise"])
def test_a_crash_at_launch_is_reduced_to_its_end(launch, faulty, tmp_path, reducer):
    if reducer == "cvise" and not FULL:
        pytest.skip("C-Vise needs minutes to finish")
    tools = tmp_path / "bin"
    tools.mkdir()
    if reducer == "line-dropper":
        (tools / "cvise").write_text(LINE_DROPPER)
        (tools / "cvise").chmod(0o755)
    source = "kernel void k(global int* o) {\n  o[0] = popcount(o[0]);\n  o[0] = rotate(o[0], 1);\n}\n"
    file = launch(source, "arg_in: 0 buffer int[1] 1")
    driver, out = faulty("launch-with-rotate-crashes"), tmp_path / "out"
    path = f"{tools}:{os.environ['PATH']}"
    clquirks("check", file, "--driver", driver, "--reduce", "--out", out, env={"PATH": path}, expect=1)
    reduced = (out / "reduced.cl").read_text()
    assert "rotate" in reduced and "popcount" not in reduced
    assert "not finished" not in (out / "report.md").read_text()
    test, results = verdict(out / "reduced.cl", drivers=[driver], expect=1)
    assert (results, test["cause"]) == (["crashed"], "driver")


def test_a_flawed_kernel_is_not_reduced(launch, faulty, tmp_path):
    file = launch("kernel void k(global int* o) { o[0] = hadd(o[1] * 0 + 1, 4); }", "arg_out: 0 buffer int[1] 2")
    done = clquirks("check", file, "--driver", faulty(WRONG_HADD), "--reduce", "--out", tmp_path / "out", expect=1)
    assert "nothing to reduce" in done.stderr and not (tmp_path / "out" / "reduced.cl").exists()
