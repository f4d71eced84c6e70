"""`report` gives a vendor what is needed to act, and accuses nobody falsely."""

import os
import re
import subprocess

import pytest

from made_up import matrix, nvidia, pocl, probe
from outputs import merged, text_of
from product import clquirks, run

ID = "images.unused-image-argument"
CRASH = {"status": "crash", "detail": "SIGSEGV in clBuildProgram", "log": "a last word", "workaround": "works"}


def report(out, *flags):
    clquirks("report", out, "--probe", ID, "--out", out, *flags)
    return text_of(out, "report.md")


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
        "To reproduce": ["c++ -std=c++20 repro.cpp -lOpenCL", "./repro 'NVIDIA CUDA, Some GPU'"],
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
    text = report(tmp_path)
    env = {**os.environ, "OCL_ICD_VENDORS": str(driver), "POCL_CACHE_DIR": str(tmp_path / "cache")}
    env.pop("OCL_ICD_FILENAMES", None)
    commands = re.search(r"```sh\n(.*?)```", text, re.S)[1].splitlines()
    codes = [subprocess.run(command, shell=True, cwd=tmp_path, env=env, timeout=300).returncode for command in commands]
    assert codes == [0, 1, 0]
