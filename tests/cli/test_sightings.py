"""A fault that the runner saw stays in the matrix, and is laid at the right door."""

import json
import shlex
import xml.etree.ElementTree as xml

import pytest

from product import FINDINGS, cells, clquirks, probe_flags, read_matrix, run

DEVICE_ROW = "queues.long-lived-process"
FILL, ON_FILL = "queues.fill-patterns", "queues.fill-one-element"  # The first is a control of the second.
INVALID = "limits.allocation-above-maximum"
SMALL_KERNELS = [
    *("build.void-before-kernel", "build.restrict-in-helper", "build.source-in-pieces", "build.plain-inline-helper"),
    *("limits.byte-order", "limits.address-bits", "limits.many-arguments", "limits.work-item-functions"),
    *("limits.global-offsets", "limits.null-local-size"),
]


def findings(matrix):
    return {probe: cell for probe, cell in cells(matrix).items() if cell["status"] in FINDINGS}


def test_a_fault_seen_once_is_flaky_and_red_until_a_baseline_accepts_it(faulty, tmp_path):
    driver, out = faulty("drops-one-fill"), tmp_path / "out"
    chosen = ["--driver", driver, "--probe", FILL]
    ((probe, cell),) = findings(run(out, *chosen, "--strict", expect=1)).items()
    assert (probe, cell["status"], cell["flaky"]) == (FILL, "fail", True) and "in 1 of 4 runs" in cell["detail"]
    assert xml.parse(out / "junit.xml").find(".//failure") is not None

    clquirks("baseline", out, "--out", tmp_path / "baselines")
    driver.with_suffix(".memory").unlink()
    assert cells(run(out, *chosen, "--baseline", tmp_path / "baselines"))[FILL]["baseline"] == "flaky"


def test_a_fault_seen_once_in_a_control_is_the_devices(faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty("drops-one-fill"), "--probe", ON_FILL, "--strict", expect=1)
    ((probe, cell),) = findings(matrix).items()
    assert (probe, cell["flaky"], cell["sequence"]) == (DEVICE_ROW, True, [ON_FILL])


@pytest.mark.parametrize("fault,status", [("crashes-at-tenth-build", "crash"), ("reads-wrongly-from-the-ninth", "fail")])
def test_a_fault_of_a_used_process_is_the_devices_and_its_sequence_shows_it(fault, status, faulty, tmp_path):
    driver, out = ["--driver", faulty(fault)], tmp_path / "out"
    chosen = [*driver, "--jobs", 1, *probe_flags(*SMALL_KERNELS)]
    printed = clquirks("run", *chosen, "--strict", "--out", out, expect=1).stdout
    own = findings(read_matrix(out))
    assert list(own) == [DEVICE_ROW] and own[DEVICE_ROW]["status"] == status
    assert len(own[DEVICE_ROW]["sequence"]) > 1 and not own[DEVICE_ROW]["flaky"]

    command = shlex.split(printed.split("to run its sequence: ")[1].splitlines()[0])
    assert DEVICE_ROW in findings(run(tmp_path / "again", *command[2:], *driver))
    clquirks("report", out, "--probe", DEVICE_ROW, "--out", tmp_path / "report")
    assert shlex.join(command) in (tmp_path / "report" / "report.md").read_text()

    run(tmp_path / "isolated", *chosen, "--isolate")
    assert json.loads(clquirks("diff", tmp_path / "isolated", out, "--json", expect=1).stdout)["regressed"][0]["probe"] == DEVICE_ROW
    clquirks("baseline", tmp_path / "isolated", "--out", tmp_path / "baselines")
    run(out, *chosen, "--baseline", tmp_path / "baselines", expect=1)
    clquirks("baseline", out, "--out", tmp_path / "baselines")
    run(out, *chosen, "--baseline", tmp_path / "baselines")


def test_a_steady_finding_does_not_hide_a_graver_one(faulty, tmp_path):
    driver = faulty("allocation-limit-not-enforced", "first-large-buffer-crashes")
    cell = cells(run(tmp_path / "out", "--driver", driver, "--probe", INVALID))[INVALID]
    assert (cell["status"], cell["flaky"]) == ("crash", True)


@pytest.mark.parametrize("fault", ["corrupts-process", "spoils-its-cache"])
def test_a_probe_that_only_suffered_from_an_invalid_call_is_not_blamed(fault, faulty, tmp_path):
    valid, also_invalid = "simulation.vector-doubling", "limits.invalid-dimension-count"
    chosen = ["--driver", faulty(fault), "--jobs", 1, *probe_flags(INVALID, also_invalid, valid, "simulation.heat")]
    results = cells(run(tmp_path / "out", *chosen, "--strict"))
    assert {(cell["status"], cell["flaky"]) for cell in results.values()} == {("pass", False)}
    assert [probe for probe, cell in results.items() if "passed alone" in cell["detail"]] == [also_invalid]


def test_a_worn_out_process_does_not_turn_a_verdict_into_a_skip(faulty, tmp_path):
    probe = "limits.constant-arguments-at-limit"
    chosen = ["--jobs", 1, *probe_flags("limits.address-bits", "limits.byte-order", probe)]
    cell = cells(run(tmp_path / "out", "--driver", faulty("wears-itself-out"), *chosen))[probe]
    assert cell["status"] == "pass" and "gave CL_OUT_OF_RESOURCES, as it may" in cell["detail"]
