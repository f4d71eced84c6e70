"""`report` gives a vendor what is needed to act, and accuses nobody falsely."""

import json
import os
import re
import signal
import subprocess

import pytest

from made_up import matrix, nvidia, pocl, probe, save
from outputs import merged, text_of
from product import POCL, SOURCE, cells, clquirks, run

ID = "images.unused-image-argument"
CRASH = {"status": "crash", "detail": "SIGSEGV in clBuildProgram", "log": "a last word", "workaround": "works"}


EMPTY = "queues.empty-transfers"
MATRICES = SOURCE / "ci" / "matrices"
LAUNCH = """/*!
[config]
kernel_name: k
[test]
name: right
arg_out: 0 buffer int[1] 42
[test]
name: wrong
arg_out: 0 buffer int[1] 43
!*/
#include "answer.h"
kernel void k(global int* out) { *out = ANSWER; }
"""


@pytest.fixture(autouse=True)
def no_driver_but_those_named(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path_factory.mktemp("no-drivers")))
    monkeypatch.delenv("OCL_ICD_FILENAMES", raising=False)


def failing(*cases, impact="wrong-result"):
    seen = {"status": "fail", "impact": impact, "expected": "1", "observed": "2"}
    return {"status": "fail", "impact": impact, "cases": [{"id": case, **seen} for case in cases]}


def names_in(folder):
    return sorted(file.name for file in folder.iterdir())


def report(out, *flags, probe=ID):
    clquirks("report", out, "--probe", probe, "--out", out, *flags)
    return text_of(out, "report.md")


def exit_codes(text, folder, driver):
    """Of each of a report's commands."""
    env = {**os.environ, "OCL_ICD_VENDORS": str(driver), "POCL_CACHE_DIR": str(folder / "cache")}
    commands = re.search(r"```sh\n(.*?)```", text, re.S)[1].splitlines()
    return [subprocess.run("exec " + line, shell=True, cwd=folder, env=env, timeout=300).returncode for line in commands]


def columns(folder, *pairs):
    return merged(folder, *(matrix(device, {ID: cell}, f"runner-{i}") for i, (device, cell) in enumerate(pairs)))


def test_it_holds_what_a_vendor_needs(tmp_path):
    out = columns(
        tmp_path,
        (nvidia("550.54.14"), CRASH),
        (nvidia("535.10.01"), "pass"),
        (pocl("3.1"), "skip"),
        (pocl("5.0", emulated=True), "pass"),
        (pocl("6.0"), {"status": "pass", "flaky": True}),
    )
    title, *parts = report(out).split("\n## ")
    sections = dict(part.split("\n", 1) for part in parts)
    assert title.startswith(f"# NVIDIA 550.54.14: crash in `{ID}`") and "conformance finding" in title
    for section, facts in {
        "Driver and system": ["Some GPU", "550.54.14", "Some Linux", "Some loader", "clquirks 0.1.0"],
        "Expected and observed": ["asks for holds", CRASH["detail"], CRASH["log"], "last good 535.10.01"],
        "Specification": ["<https://example.org/spec#section>"],
        "To reproduce": ["-g -static-libstdc++ repro.cpp", "./repro 'NVIDIA CUDA'", "source as it is", "not run again"],
        "The crash": ["No backtrace was kept"],
        "Why it is asked": ["NVIDIA 260.19 and 260.24 crashed"],
        "Workaround": ["It works on this driver", "Do it another way."],
    }.items():
        assert [fact for fact in facts if fact not in sections[section]] == []
    assert sections["Other drivers"].strip() == "These pass:\n\n- NVIDIA 535.10.01 on `Some GPU`"
    assert text_of(out, "repro.cpp") == clquirks("explain", ID, "--program").stdout


def test_a_quirk_is_no_accusation(tmp_path):
    text = report(merged(tmp_path, matrix(pocl("3.1"), {ID: "quirk"}, probes=[probe(ID, kind="portability")])))
    assert "not a claim that the driver breaks" in text and "conformance" not in text


def test_doubts_are_passed_on(tmp_path):
    doubtful = matrix(pocl("3.1"), {ID: CRASH | {"flaky": True}}, "one", complete=False, suite_version="0.0.1")
    text = report(merged(tmp_path, doubtful, matrix(pocl("3.1"), {ID: "pass"}, "two")))
    for doubt in ("is flaky", "pass in the run two", "is incomplete", "made by version `0.0.1`"):
        assert doubt in text


def test_a_real_finding_is_chosen_before_an_emulated_one(tmp_path):
    emulated = pocl("3.1", id="emulated-pocl", emulated=True)
    out = columns(tmp_path, (pocl("3.1"), CRASH), (emulated, CRASH | {"inherited": True}))
    assert "mulated" not in report(out)
    text = report(out, "--device", "EMULATED")
    assert text.startswith("# Emulated, not a real driver")
    assert "Do not send this to a vendor" in text and "This finding is inherited" in text


@pytest.mark.parametrize(
    "flags,cause",
    [
        (["--probe", ID], "choose one with --device: pocl-3.1 (crash), pocl-5.0 (fail)"),
        (["--probe", ID, "--device", "6.0"], "no finding to report on: pocl-6.0 (blocked)"),
        (["--probe", ID, "--device", "mali"], "no device in the matrix matches 'mali'"),
        (["--probe", "build.nonesuch"], "the matrix has no probe build.nonesuch"),
    ],
)
def test_a_wrong_choice_names_the_right_ones(flags, cause, tmp_path):
    out = columns(tmp_path, (pocl("3.1"), CRASH), (pocl("5.0"), "fail"), (pocl("6.0"), "blocked"))
    assert cause in clquirks("report", out, *flags, "--out", tmp_path / "report", expect=2).stderr
    assert not (tmp_path / "report").exists()


def test_a_probe_that_this_release_lacks_is_refused(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), {"build.of-a-later-release": "fail"}))
    done = clquirks("report", out, "--probe", "build.of-a-later-release", "--out", tmp_path / "report", expect=2)
    assert "this version of clquirks has no probe" in done.stderr


def test_its_commands_reproduce_the_finding_as_written(faulty, tmp_path):
    driver = faulty("unused-3d-image-crashes-compiler")
    run(tmp_path, "--driver", driver, "--probe", ID)
    text = report(tmp_path, "--driver", driver)
    assert "run again on the affected driver, and failed again" in text
    crash = text.split("## The crash")[1].split("\n## ")[0]
    assert "#0 unused-3d-image-crashes-compiler.so+0x" in crash and "image3d_t" in crash
    assert exit_codes(text, tmp_path, driver) == [0, -signal.SIGSEGV, 0]


def test_a_backtrace_travels_with_the_matrix_and_names_no_folder(faulty, tmp_path):
    found = cells(run(tmp_path, "--driver", faulty("empty-read-crashes"), "--probe", EMPTY, "--case", "read"))
    (case,) = found[EMPTY]["cases"]
    assert case["observed"] == "SIGSEGV in clEnqueueReadBuffer"
    assert case["backtrace"].startswith("#0 empty-read-crashes.so+0x") and "/" not in case["backtrace"]
    assert case["backtrace"] in report(tmp_path, probe=EMPTY)


def test_a_crash_is_traced_behind_the_handlers_of_llvm_and_gives_its_launch(tmp_path):
    asserting = "limits.local-array-above-limit"
    (case,) = cells(run(tmp_path, "--driver", POCL, "--probe", asserting))[asserting]["cases"]
    assert case["observed"].startswith("SIGABRT") and " in __assert_fail" in case["backtrace"]
    crash = report(tmp_path, "--driver", POCL, probe=asserting).split("## The crash")[1].split("\n## ")[0]
    assert "**The last launch:** `global " in crash and "kernel void" in crash


def test_a_driver_still_handles_a_kernels_division_by_zero(tmp_path):
    test = "/*!\n[config]\nkernel_name: k\n[test]\narg_in: 1 int 0\narg_out: 0 buffer int[1] 7\n!*/\n"
    (tmp_path / "k.cl").write_text(test + "kernel void k(global int* o, int z) { volatile int q = 5 / z; *o = 7; }\n")
    assert cells(run(tmp_path, "--driver", POCL, "--kernels", tmp_path / "k.cl"))["kernels.k"]["status"] == "pass"


@pytest.mark.parametrize(
    "file,argument",
    [("pocl-7.1", "'Portable Computing Language'"), ("rusticl", "'rusticl, llvmpipe'"), ("intel-cpu-2026", "'Intel(R) OpenCL,'")],
)
def test_its_command_does_not_name_the_reporters_processor(file, argument, tmp_path):
    (device,) = json.loads(next(MATRICES.glob(file + "*")).read_text())["devices"]
    assert f"./repro {argument}\n" in report(merged(tmp_path, matrix(device, {ID: CRASH})))


def test_the_gravest_case_is_reported_unless_another_is_named(tmp_path):
    out = merged(tmp_path, matrix(nvidia("550.54.14"), {EMPTY: failing("copy", "write")}))
    for flags, case in (([], "copy"), (["--case", "write"], "write")):
        assert f"./repro --case {case} " in report(out, *flags, probe=EMPTY)
        assert f'.reported_case = "{case}"' in text_of(out, "repro.cpp")
    refused = clquirks("report", out, "--probe", EMPTY, "--case", "read", "--out", out, expect=2)
    assert "the case 'read' has no finding; these have: copy, write" in refused.stderr


def test_a_matrix_without_cases_gets_the_case_that_its_words_name(tmp_path):
    def reported(probe, detail):
        old = matrix(nvidia("550.54.14"), {probe: {"status": "fail", "detail": detail}})
        return report(merged(tmp_path, old), probe=probe)

    wrapped = "mad_sat(x, y, z) of long for x, y, z = 4294967295, 4294967295, 0: expected 9223372036854775807, observed -1"
    text = reported("simulation.saturating-multiply-add", wrapped)
    assert "--case 'mad_sat;long' " in text and "as inferred" in text
    assert "--case" not in reported("queues.fill-errors", "an unaligned offset: expected an error, observed none")


def test_a_matrix_without_cases_gets_the_case_that_fails_on_its_driver(faulty, tmp_path):
    driver = ["--driver", faulty("empty-read-crashes")]
    (device,) = json.loads(clquirks("devices", "--json", *driver).stdout)
    text = report(merged(tmp_path, matrix(device, {EMPTY: "crash"})), *driver, probe=EMPTY)
    assert "./repro --case read " in text and "#0 empty-read-crashes.so" in text


def test_a_finding_that_does_not_come_back_is_said_not_to(tmp_path):
    (device,) = json.loads(clquirks("devices", "--json", "--driver", POCL).stdout)
    out = merged(tmp_path, matrix(device | {"name": "another processor"}, {EMPTY: failing("read")}))
    assert "on the affected driver, and **did not fail**" in report(out, "--driver", POCL, probe=EMPTY)


def test_a_gpu_gets_no_risky_probe_and_stands_in_for_no_other_device(faulty, tmp_path):
    risky, driver = "limits.allocation-above-maximum-before-3-0", ["--driver", faulty("gpu-whose-finish-spins")]
    (gpu,) = json.loads(clquirks("devices", "--json", *driver).stdout)
    for device, id, was_run in ((gpu, ID, True), (gpu, risky, False), (nvidia("550.54.14"), ID, False)):
        text = report(merged(tmp_path, matrix(device, {id: failing("whole")})), *driver, probe=id)
        assert ("The case was not run again when" not in text) == was_run


def test_a_cpu_device_stands_in_for_one_that_is_not_here(faulty, tmp_path):
    run(tmp_path, "--driver", faulty("unused-3d-image-crashes-compiler"), "--probe", ID)
    text = report(tmp_path, "--driver", POCL)
    assert "is a recording" in text and "not run again on the affected device**. It was run on PoCL" in text


def test_the_installed_matrices_speak_where_no_other_driver_passes(tmp_path):
    (device,) = json.loads((MATRICES / "pocl-7.1.json").read_text())["devices"]
    others = report(merged(tmp_path, matrix(device, {ID: CRASH}))).split("## Other drivers")[1]
    assert "that come with clquirks" in others and "- PoCL 6.0 on" in others and "PoCL 7.1" not in others


def test_it_takes_a_folder_of_matrices(tmp_path):
    save(tmp_path, [matrix(nvidia("550.54.14"), {ID: CRASH}, "new"), matrix(nvidia("535.10.01"), {ID: "pass"}, "old")])
    assert "last good 535.10.01" in report(tmp_path)


def test_all_findings_of_a_device_get_a_folder_and_an_index(tmp_path):
    out = tmp_path / "out"
    found = {ID: failing("whole", impact="refusal"), EMPTY: failing("read"), "build.trivial-kernel": "pass"}
    both = merged(tmp_path, matrix(pocl("3.1"), found, "a"), matrix(pocl("5.0"), {ID: CRASH}, "b"))
    assert "pocl-3.1 (2 findings), pocl-5.0 (1 finding)" in clquirks("report", both, "--out", out, expect=2).stderr
    clquirks("report", both, "--device", "3.1", "--out", out)
    links = re.findall(r"\]\((.*?)\)", text_of(out, "index.md"))
    assert links == [f"{id}/{name}" for id in (EMPTY, ID) for name in ("report.md", "repro.cpp")]
    assert all((out / link).is_file() for link in links)

    (out / "notes.txt").write_text("mine")
    clquirks("report", both, "--device", "5.0", "--out", out)
    assert names_in(out) == [ID, "index.md", "notes.txt"]
    clquirks("report", both, "--device", "5.0", "--probe", ID, "--out", out)
    assert names_in(out) == ["notes.txt", "report.md", "repro.cpp"]
    (out / "index.md").write_text("mine")
    assert "not of clquirks" in clquirks("report", both, "--device", "5.0", "--out", out, expect=2).stderr
    assert text_of(out, "index.md") == "mine"


def test_a_finding_without_a_report_costs_no_other(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), {"build.of-a-later-release": "fail", ID: CRASH}))
    clquirks("report", out, "--out", tmp_path / "all", expect=2)
    assert names_in(tmp_path / "all") == [ID, "index.md"]
    assert "has no probe build.of-a-later-release" in text_of(tmp_path / "all", "index.md")


def test_a_users_kernel_comes_as_a_launch_with_its_failing_test_alone(tmp_path):
    kernels, out = tmp_path / "kernels", tmp_path / "out"
    (kernels / "app").mkdir(parents=True)
    (kernels / "app" / "k.cl").write_text(LAUNCH)
    (kernels / "app" / "answer.h").write_text("#define ANSWER 42\n")
    run(out, "--driver", POCL, "--kernels", kernels)
    text = report(out, "--driver", POCL, "--kernels", kernels, probe="kernels.app/k")
    assert "the reporter's own" in text and "`clquirks check`" in text and "conformance" not in text
    assert "failed again" in text and "is a recording" in text
    assert exit_codes(text, out, POCL) == [0, 1] and "name: right" not in text_of(out, "repro.cpp")
    again = run(tmp_path / "again", "--driver", POCL, "--kernels", out / "repro.cl")
    assert [one["cases"] for one in again["probes"] if one["suite"] == "kernels"] == [["wrong"]]
    assert cells(again)["kernels.repro"]["cases"][0]["observed"].startswith("42")

    flags = ["--probe", "kernels.repro", "--kernels", out / "repro.cl", "--out", out]
    assert "would be written over" in clquirks("report", tmp_path / "again", *flags, expect=2).stderr
    flags = ["--probe", "kernels.app/k", "--kernels", kernels / "app", "--out", out]
    assert "no file of --kernels is kernels.app/k" in clquirks("report", out, *flags, expect=2).stderr
    assert "**Attach it**" in report(out, probe="kernels.app/k")
    assert not (out / "repro.cl").exists() and not (out / "repro.cpp").exists()


def test_the_program_of_a_users_kernel_keeps_its_tolerance(tmp_path):
    test = "/*!\n[config]\nkernel_name: k\n[test]\narg_out: 0 buffer float2[1] 1 2 tolerance 0.25\n!*/\n"
    (tmp_path / "k.cl").write_text(test + "kernel void k(global float2* o) { *o = (float2)(1, 2.5f); }\n")
    flags = ["--driver", POCL, "--kernels", tmp_path / "k.cl"]
    run(tmp_path, *flags)
    text = report(tmp_path, *flags, probe="kernels.k")
    assert exit_codes(text, tmp_path, POCL) == [0, 1]
    (tmp_path / "repro.cpp").write_text(text_of(tmp_path, "repro.cpp").replace("(1, 2.5f)", "(1, 2.25f)"))
    assert exit_codes(text, tmp_path, POCL) == [0, 0]


def test_a_private_path_stays_out_of_the_launch(tmp_path):
    home, out = tmp_path / "ann-home", tmp_path / "out"
    home.mkdir()
    (home / "k.cl").write_text(LAUNCH.replace("[config]", f"[config]\nbuild_options: -I{home} -DDATA={home}/data"))
    (home / "answer.h").write_text("#define ANSWER 42\n")
    place = {"env": {"HOME": str(home)}}
    run(out, "--driver", POCL, "--kernels", home, **place)
    done = clquirks("report", out, "--probe", "kernels.k", "--kernels", home, "--driver", POCL, "--out", out, **place)
    assert "private paths were replaced" in done.stderr
    assert not any("ann-home" in file.read_text() for file in out.glob("rep*"))
