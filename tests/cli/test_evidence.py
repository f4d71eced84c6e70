"""A probe that has never failed proves nothing: each must have given a finding, on a real driver or a planted fault."""

import collections
import functools

import pytest

from product import POCL, SOURCE, all_probes, cells, planted_evidence, probe_flags, recorded_matrices, run, sample

MOST_PROBES_FOR_ONE_FAULT = 10


def is_evidence(result):
    """A failed control gives `blocked`, so a finding means that the control passed."""
    symptom = all_probes()[result["probe"]].get("symptom")
    own_check_failed = result["status"] in ("fail", "quirk")
    died_as_feared = (result["status"], symptom) in (("crash", "crash"), ("timeout", "hang"))
    return (own_check_failed or died_as_feared) and not result.get("inherited")


@functools.cache
def real_results():
    return [
        result
        for matrix in recorded_matrices()
        for device in matrix["devices"]
        if not device["emulated"]
        for result in matrix["results"]
        if result["device"] == device["id"] and result["probe"] in all_probes()
    ]


def shown_by_faults():
    """test_host_headers.py runs the probes that the old header tree makes fail."""
    by_headers = (SOURCE / "tests" / "evidence" / "old-headers.txt").read_text().split()
    return {probe for _, _, probes in planted_evidence() for probe in probes} | set(by_headers)


def proven_on_real_drivers():
    return {result["probe"] for result in real_results() if result["workaround"] == "works"}


def test_every_probe_has_been_seen_to_give_a_finding():
    seen = shown_by_faults() | {result["probe"] for result in real_results() if is_evidence(result)}
    assert sorted(all_probes().keys() - seen) == []


def test_the_recorded_matrices_list_every_probe():
    assert all_probes().keys() == {probe["id"] for matrix in recorded_matrices() for probe in matrix["probes"]}, "ci/record"


def test_every_workaround_has_been_seen_to_work():
    offered = {id for id, probe in all_probes().items() if probe["workaround"]}
    assert sorted(offered - proven_on_real_drivers() - shown_by_faults()) == []


def test_no_fault_vouches_for_too_many_probes():
    counts = collections.Counter(fault for _, fault, probes in planted_evidence() for _ in probes)
    assert [fault for fault, count in counts.items() if count > MOST_PROBES_FOR_ONE_FAULT] == []


def test_no_fault_knows_of_a_probe():
    source = "".join(file.read_text() for file in (SOURCE / "tools" / "faulty-driver").rglob("*.[ch]pp"))
    assert [probe for probe in all_probes() if probe in source] == []


def on_planted_cases_alone(result, driver, folder):
    """The PoCL underneath may fail other cases, for a reason that the workaround is not about."""
    chosen = ["--probe", result["probe"]]
    real = cells(run(folder / "real", "--driver", POCL, *chosen))[result["probe"]]
    planted = {case["id"] for case in result["cases"]} - {case["id"] for case in real.get("cases", [])}
    assert planted, result
    chosen += [word for case in planted for word in ("--case", case)]
    return cells(run(folder / "planted", "--driver", driver, *chosen))[result["probe"]]


@pytest.mark.parametrize(
    "fault,probes", [pytest.param(f, p, id=f"{area}-{f}") for area, f, p in sample(planted_evidence(), 12)]
)
def test_planted(fault, probes, faulty, tmp_path):
    driver = faulty(fault)
    results = cells(run(tmp_path / "out", "--driver", driver, "--isolate", "--risky", *probe_flags(*probes), expect=None))
    for probe in probes:
        result = results[probe]
        if result.get("inherited") and probe in {r["probe"] for r in real_results() if is_evidence(r)}:
            continue  # This PoCL has the bug without the fault, and a recorded driver is the evidence.
        assert is_evidence(result), result
        if all_probes()[probe]["workaround"] and probe not in proven_on_real_drivers():
            if result["workaround"] == "fails":
                result = on_planted_cases_alone(result, driver, tmp_path)
            assert result["workaround"] == "works", result
