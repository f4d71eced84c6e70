"""`diff` pairs a device with itself under another release, and names each change."""

import json

import pytest

from made_up import matrix, nvidia, pocl, save
from outputs import FORMAT_1, merged, text_of
from product import clquirks

CHANGES = ["regressed", "fixed", "no_longer_run", "changed", "newly_run"]
PASS = {"build.a": "pass"}


def diff(folder, old, new, *flags, expect=0):
    return json.loads(clquirks("diff", *save(folder, [old, new]), "--json", *flags, expect=expect).stdout)


@pytest.mark.parametrize(
    "old,new,change",
    [
        *[("pass", status, "regressed") for status in ("quirk", "fail", "crash", "timeout", "blocked")],
        ("quirk", "crash", "regressed"),
        ({"status": "fail", "workaround": "works"}, {"status": "fail", "workaround": "fails"}, "regressed"),
        ("crash", "pass", "fixed"),
        ({"status": "crash", "flaky": True}, "pass", "changed"),
        ("fail", "crash", "changed"),
        ("pass", "skip", "no_longer_run"),
        ("fail", "blocked", "no_longer_run"),
        ("fail", None, "no_longer_run"),
        (None, "fail", "newly_run"),
        ("skip", "pass", "newly_run"),
        ("fail", "fail", None),
    ],
    ids=str,
)
def test_each_change(old, new, change, tmp_path):
    def release(version, cell):
        return matrix(pocl(version), PASS | ({"build.b": cell} if cell else {}))

    found = diff(tmp_path, release("6.0", old), release("7.1", new), expect=int(change == "regressed"))
    assert [(name, cell["probe"]) for name in CHANGES for cell in found[name]] == [(change, "build.b")] * bool(change)


def test_a_gpu_is_paired_with_its_own_model_and_a_cpu_driver_with_any_cpu(tmp_path):
    def fleet(*devices):
        return merged(tmp_path, *(matrix(device, PASS, device["id"]) for device in devices))

    old = fleet(nvidia("535.1", "A"), nvidia("535.1", "B"), nvidia("535.1", "C"), pocl("6.0", "cpu-haswell-X"))
    new = fleet(nvidia("550.1", "B"), nvidia("550.1", "A"), nvidia("550.1", "D"), pocl("7.1", "cpu-znver3-Y"))
    found = json.loads(clquirks("diff", old, new, "--json").stdout)
    assert {pair["old"]["id"]: pair["new"]["id"] for pair in found["pairs"]} == {
        "nvidia-535.1-a": "nvidia-550.1-a",
        "nvidia-535.1-b": "nvidia-550.1-b",
        "pocl-6.0": "pocl-7.1",
    }
    assert [device["id"] for device in found["gone_devices"] + found["new_devices"]] == [
        "nvidia-535.1-c",
        "nvidia-550.1-d",
    ]
    clquirks("diff", old, new, "--strict", expect=1)


@pytest.mark.parametrize("other", [nvidia("550.1"), pocl("6.0", emulated=True)], ids=["another driver", "emulated"])
def test_comparing_nothing_is_an_error(other, tmp_path):
    files = save(tmp_path, [matrix(pocl("6.0"), PASS), matrix(other, PASS)])
    assert "no device in common" in clquirks("diff", *files, expect=2).stderr


def test_an_incomplete_run_gets_a_warning_and_fails_strict(tmp_path):
    old, new = matrix(pocl("6.0"), PASS), matrix(pocl("7.1"), PASS, complete=False)
    assert "incomplete" in diff(tmp_path, old, new)["warnings"][0]
    diff(tmp_path, old, new, "--strict", expect=1)


def test_a_driver_that_no_longer_loads_is_a_regression(tmp_path):
    error = {"driver": "gpu.icd", "status": "crash", "detail": "SIGSEGV"}
    found = diff(tmp_path, matrix(pocl("6.0"), PASS), matrix(pocl("6.0"), PASS, driver_errors=[error]), expect=1)
    assert found["broken_drivers"] == [error]


def test_two_real_releases_of_pocl():
    old, new = FORMAT_1 / "pocl-6.0.json", FORMAT_1 / "pocl-7.1.json"
    assert clquirks("diff", old, new).stdout.splitlines()[:3] == [
        "PoCL 6.0 -> PoCL 7.1, AMD EPYC",
        "  fixed:",
        "    limits.zero-local-size: crash -> pass",
    ]
    assert "regressed:\n    limits.zero-local-size: pass -> crash" in clquirks("diff", new, old, expect=1).stdout


@pytest.mark.parametrize(
    "statuses,phrases",
    [
        ("pass pass fail crash", ["last good 9.0, first bad 10.0"] * 2),
        ("pass skip fail pass", ["last good 3.1, first bad 10.0, fixed in 11.0"]),
        ("fail pass skip quirk", ["first bad 3.1 or earlier, fixed in 9.0", "last good 9.0, first bad 11.0"]),
    ],
)
def test_a_finding_shows_its_last_good_and_first_bad_release(statuses, phrases, tmp_path):
    releases = zip(["3.1", "9.0", "10.0", "11.0"], statuses.split(), strict=True)
    out = merged(tmp_path, *(matrix(pocl(version), {"build.a": status}, version) for version, status in releases))
    findings = [line for line in text_of(out, "matrix.md").splitlines() if line.startswith("- `build.a`") and ";" in line]
    assert [line.split("; ")[1] for line in findings] == phrases
    assert all(phrase in text_of(out, "matrix.html") for phrase in phrases)
