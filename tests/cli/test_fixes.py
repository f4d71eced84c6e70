"""The fixes and the advice: what is shown compiles, what is exported mends, and together they do no harm."""

import json
import re
import subprocess

import pytest

from applications import MAD_SAT, RIGHT, RUSTICL, build_application, only_driver
from product import (
    CLQUIRKS,
    FINDINGS,
    POCL,
    SOURCE,
    TREE,
    all_probes,
    cells,
    clquirks,
    probe_flags,
    read_matrix,
    recorded_matrices,
    run,
    sample,
)

WORKAROUNDS = SOURCE / "workarounds"
FILES = sorted([*WORKAROUNDS.glob("*.*"), *WORKAROUNDS.glob("advice/*")])
HARMFUL = {"wrong-result", "crash", "refusal", "misreport"}
STRICT = ["-Wall", "-Wextra", "-Werror", "-fsyntax-only"]
HOST_HEADERS = [f"-include{name}.h" for name in (WORKAROUNDS / "common" / "host", "CL/cl_ext", "math", "pthread")]


def probes_of(file):
    return " ".join(re.findall(r"^// Probes: (.*)", file.read_text(), flags=re.M)).split()


def compile_kernel(code, language, *options):
    command = ["clang", "-x", "cl", f"-cl-std=CL{language}", "-target", "spir64", *STRICT, "-Wno-unused-parameter"]
    subprocess.run([*command, *options, "-"], input=code, text=True, check=True)


def compile_host(code, *options):
    command = ["cc", "-x", "c", "-std=c99", "-DCL_TARGET_OPENCL_VERSION=300", *STRICT, *options, "-"]
    subprocess.run(command, input=code, text=True, check=True)


def test_each_probe_that_is_named_exists_and_has_one_file():
    named = [probe for file in FILES for probe in probes_of(file)]
    assert len(named) == len(set(named)) and set(named) <= all_probes().keys()


def test_a_workaround_for_a_harmful_finding_has_code():
    harmed = {r["probe"] for matrix in recorded_matrices() for r in matrix["results"] if r.get("impact") in HARMFUL}
    assert [id for id in sorted(harmed) if all_probes()[id]["workaround"] and "workaround_code" not in all_probes()[id]] == []


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_what_is_shown_compiles(file):
    code = all_probes()[probes_of(file)[0]]["workaround_code"]
    is_advice = file.parent.name == "advice"
    parts = code.split("// After\n")
    assert len(parts) == (2 if is_advice else 1)
    for part in parts:
        if file.suffix == ".cl":
            compile_kernel(part, "2.0")
        else:
            compile_host(part, *(HOST_HEADERS if is_advice else []))


def test_explain_finds_probes_by_a_built_in_and_shows_the_fix():
    assert "simulation.saturating-multiply-add" in clquirks("explain", "mad_sat").stdout
    assert "clq_mad_sat(" in clquirks("explain", "mad-sat-from-mul-hi").stdout
    assert "No workaround is known." in clquirks("explain", "simulation.gamma-function").stdout


@pytest.mark.parametrize("language", ["1.1", "1.2", "2.0", "3.0"])
def test_the_kernel_header_builds_with_all_on_and_is_plain_with_none(language):
    header = (TREE / "include" / "clquirks" / "clquirks_workarounds.cl").read_text()
    user = "kernel void k(global float4* v, global int4* n) { *n = clq_convert_int4_sat(clq_sin(*v)); }"
    compile_kernel(header * 2 + user, language, *(f"-D{macro}=1" for macro in re.findall(r"defined\((CLQUIRKS_\w+)", header)))
    plain = subprocess.run(["cpp", "-P"], input=header + user, capture_output=True, text=True, check=True).stdout
    assert plain.strip() == user.replace("clq_", "")


def test_the_kernel_header_mends_under_the_defines_of_a_run(tmp_path):
    env = only_driver(RUSTICL, tmp_path)
    (cell,) = [r for r in run(tmp_path, "--probe", "simulation.saturating-multiply-add", env=env)["results"] if r["workaround"]]
    assert cell["workaround"] == "works"
    clquirks("export", "--kernel-header", tmp_path / "fixes.cl")
    defines = clquirks("query", "--matrix", tmp_path, "--defines").stdout.strip()
    command = [build_application(tmp_path, "-lOpenCL"), '#include "fixes.cl"\n' + MAD_SAT.replace("mad_sat", "clq_mad_sat")]
    plain, mended = (
        subprocess.run([*command, options, "1", "1"], env=env, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
        for options in ("-I .", f"-I . {defines}")
    )
    assert plain != RIGHT == mended


def test_the_c_header_gives_the_options_that_query_prints(tmp_path):
    program = """#include <clquirks_workarounds.h>
        int main(void) {
          cl_platform_id platform;
          cl_device_id device;
          clGetPlatformIDs(1, &platform, NULL);
          clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
          return puts(clquirks_build_options(device, CLQUIRKS_OFF_IF_UNKNOWN)) < 0;
        }"""
    build = ["cc", "-x", "c", "-DCL_TARGET_OPENCL_VERSION=120", "-I", TREE / "include" / "clquirks", "-", "-lOpenCL"]
    subprocess.run([*build, "-o", tmp_path / "options"], input=program, text=True, check=True)
    env = only_driver(POCL, tmp_path)
    printed = subprocess.run([tmp_path / "options"], env=env, capture_output=True, text=True, check=True).stdout
    assert printed.startswith("-DCLQUIRKS_") and printed == clquirks("query", "--defines", env=env).stdout


@pytest.mark.parametrize(
    "name, text",
    [
        ("app.cl", MAD_SAT),
        ("saved.cl", "\ufeff// A remark.\r" + MAD_SAT.replace(" mad_sat", "\u00a0mad_sat")),
        ("app.c", 'const char* source = "kernel void k(global long* x) {\\n*x =\\nmad_sat(*x, *x, *x); }"; /* tgamma(x) */'),
    ],
)
def test_query_lists_only_what_the_sources_can_meet(tmp_path, name, text):
    (tmp_path / name).write_text(text, newline="")
    choice = ["--matrix", SOURCE / "ci" / "matrices" / "rusticl-22.3.6.json", "--uses", tmp_path / name]
    (device,) = json.loads(clquirks("query", *choice, "--json").stdout)["devices"]
    met = {answer["probe"] for answer in device["answers"]}
    assert "simulation.saturating-multiply-add" in met
    assert [id for id in met if id.startswith(("images.", "queues.", "simulation.gamma"))] == []
    assert "fix: mad-sat-from-mul-hi; by mad_sat" in clquirks("query", *choice).stdout


def test_query_reads_a_hosts_calls_and_refuses_what_is_not_text(tmp_path):
    choice = ["query", "--matrix", SOURCE / "ci" / "matrices" / "rusticl-22.3.6.json", "--uses"]
    (tmp_path / "host.c").write_text("void wait(void) { clEnqueueWaitForEvents(queue, 1, &event); }")
    assert "queues.enqueue-wait-for-events" in clquirks(*choice, tmp_path).stdout
    assert "there is no code in" in clquirks(*choice, "/dev/null", expect=2).stderr
    (tmp_path / "wide.c").write_text(MAD_SAT, encoding="utf-16-le")
    assert "wide.c is UTF-16" in clquirks(*choice, tmp_path, expect=2).stderr


def failing_cases(result):
    return {case["id"] for case in result.get("cases", [])} | ({"blocked"} & {result["status"]})


@pytest.mark.parametrize("driver, flags", [(POCL, ["--fix", "*"]), (RUSTICL, [])], ids=["all-forced", "its-own"])
def test_fixes_together_add_no_finding(tmp_path, driver, flags):
    env = only_driver(driver, tmp_path)
    chosen = probe_flags(*sample(all_probes(), 25))
    clquirks("exec", *flags, "--", CLQUIRKS, "run", *chosen, "--out", tmp_path / "fixed", env=env)
    matrix = read_matrix(tmp_path / "fixed")
    assert "CLQUIRKS_HOOKS" in matrix["devices"][0]["settings"]
    left = {id: r for id, r in cells(matrix).items() if r["status"] in {*FINDINGS, "blocked"} and not r["flaky"]}
    plain = cells(run(tmp_path / "plain", *probe_flags("build.trivial-kernel", *left), env=env))
    assert [id for id, result in left.items() if not failing_cases(result) <= failing_cases(plain[id])] == []
