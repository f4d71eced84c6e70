"""A probe's cases are data: they are listed, chosen, survived, gated and ranked one by one."""

import json
import re
import shlex
import subprocess
import xml.etree.ElementTree as xml

import pytest

from product import (
    FINDINGS,
    POCL,
    SOURCE,
    TREE,
    all_probes,
    cells,
    clquirks,
    ctest,
    read_matrix,
    recorded_matrices,
    run,
)

EMPTY = "queues.empty-transfers"  # PoCL 3.1 and 5.0 refuse an empty copy, and nothing else.
INVALID = "limits.allocation-above-maximum"
IMPACTS = ["wrong-result", "crash", "refusal", "misreport", "minor", "invalid-call"]
MATRICES, BASELINES = SOURCE / "ci" / "matrices", SOURCE / "ci" / "baselines"
WIDE = "abs;ushort8"


def failing(cell):
    return {case["id"]: (case["status"], case["impact"]) for case in cell.get("cases", [])}


def sweep_of_abs():
    (probe,) = [probe for probe in all_probes().values() if WIDE in probe["cases"]]
    return probe


def test_cases_and_uses_are_listed_without_a_driver(tmp_path):
    nothing = {"OCL_ICD_VENDORS": str(tmp_path)}
    assert "[3 cases: read write copy]" in clquirks("list", env=nothing).stdout
    assert "Cases\n  read\n  write\n  copy\n" in clquirks("explain", EMPTY, env=nothing).stdout
    assert [id for id, probe in all_probes().items() if not (probe["cases"] and probe["uses"])] == []


def test_what_a_probe_uses_is_an_identifier_and_every_call_is_one_that_the_suite_makes():
    calls = set(re.findall(r"CALL\((\w+)", (SOURCE / "suites" / "harness" / "worker" / "calls.def").read_text()))
    uses = {name for probe in all_probes().values() for name in probe["uses"]}
    assert [name for name in uses if not name.isidentifier() or (re.match("cl[A-Z]", name) and name not in calls)] == []


def test_a_case_is_chosen_alone_and_its_pass_vouches_for_no_other(tmp_path):
    matrix = run(tmp_path, "--driver", POCL, "--probe", EMPTY, "--case", "r*")
    assert (cells(matrix)[EMPTY]["status"], cells(matrix)[EMPTY]["asked"]) == ("pass", ["read"])
    assert "chosen cases only" in (tmp_path / "junit.xml").read_text()
    (device,) = json.loads(clquirks("query", "--driver", POCL, "--matrix", tmp_path, "--json").stdout)["devices"]
    assert [answer["answer"] for answer in device["answers"] if answer["probe"] == EMPTY] == ["unknown"]


def test_a_probe_is_excluded(tmp_path):
    chosen = cells(run(tmp_path, "--driver", POCL, "--probe", "queues.empty-*", "--probe", INVALID, "--exclude", "*.empty-*"))
    assert INVALID in chosen and EMPTY not in chosen


@pytest.mark.parametrize("flags", [["--case", "nonesuch"], ["--exclude", "nonesuch"], ["--fail-on", "nonesuch"]])
def test_a_slip_is_refused(flags, tmp_path):
    assert "nonesuch" in clquirks("run", "--driver", POCL, *flags, "--out", tmp_path, expect=2).stderr


def test_a_crash_and_a_hang_cost_one_case_each(faulty, tmp_path):
    driver = faulty("empty-read-crashes", "empty-write-hangs")
    cell = cells(run(tmp_path / "out", "--driver", driver, "--probe", EMPTY, "--timeout", 6))[EMPTY]
    assert failing(cell) == {"read": ("crash", "crash"), "write": ("timeout", "crash"), "copy": ("quirk", "refusal")}
    assert (cell["status"], cell["impact"], cell["flaky"]) == ("crash", "crash", False)


def test_a_fault_in_one_case_of_a_probe_that_already_fails_is_red_and_its_command_reruns_it(faulty, tmp_path):
    out, baselines = tmp_path / "out", tmp_path / "baselines"
    run(tmp_path / "old", "--driver", faulty("none"), "--probe", EMPTY)
    clquirks("baseline", tmp_path / "old", "--out", baselines)
    chosen = ["--driver", faulty("empty-read-crashes"), "--probe", EMPTY, "--baseline", baselines]
    printed = clquirks("run", *chosen, "--out", out, expect=1).stdout
    heading, difference, _, command = printed.split("\n\n")[1].splitlines()
    assert heading.startswith("Differences") and difference.endswith("case read: pass -> crash (crash)")
    subprocess.run(shlex.split(command), cwd=tmp_path, check=True, capture_output=True)
    assert list(failing(cells(read_matrix(tmp_path / "clquirks-rerun"))[EMPTY])) == ["read"]
    assert "case read: pass -> crash" in clquirks("diff", tmp_path / "old", out, expect=1).stdout
    (tmp_path / "CTestTestfile.cmake").write_text(f'include("{TREE}/share/clquirks/ctest/Suites.cmake")')
    tested = ctest(tmp_path, "-R", EMPTY, "--output-on-failure", expect=8, DRIVER=chosen[1], BASELINE=baselines)
    assert "case read: pass -> crash" in tested.stdout
    ctest(tmp_path, "-R", EMPTY, DRIVER=chosen[1], BASELINE=baselines, FAIL_ON="wrong-result")

    clquirks("baseline", tmp_path / "clquirks-rerun", "--out", baselines)
    assert cells(run(out, *chosen))[EMPTY]["baseline"] == "known", "the case that was not rerun is still expected"


def test_the_upgrade_from_pocl_5_to_6_is_red_and_names_its_two_cases():
    found = json.loads(clquirks("diff", MATRICES / "pocl-5.0.json", MATRICES / "pocl-6.0.json", "--json", expect=1).stdout)
    (cell,) = [cell for cell in found["regressed"] if cell["probe"] == EMPTY]
    assert [(one["case"], one["shift"]) for one in cell["differences"]] == [("read", "found"), ("write", "found")]


def test_a_baseline_without_cases_gates_by_status_and_says_once_how_to_add_them(tmp_path):
    baseline = tmp_path / "baselines" / "pocl.json"
    baseline.parent.mkdir()
    baseline.write_bytes((SOURCE / "tests" / "fixtures" / "baseline-0.1-pocl-3.1.json").read_bytes())
    chosen = ["--driver", POCL, "--probe", EMPTY, "--baseline", baseline, "--out", tmp_path / "out"]
    _, command = clquirks("run", *chosen).stdout.split("To add their cases: ")
    before = json.loads(baseline.read_text())["probes"]
    subprocess.run(command, shell=True, check=True)
    after = json.loads(baseline.read_text())["probes"]
    assert list(after[EMPTY]["cases"]) == ["copy"] and after | {EMPTY: before[EMPTY]} == before


def test_what_another_processor_shows_becomes_a_condition(tmp_path):
    matrix = run(tmp_path, "--driver", POCL, "--probe", EMPTY)
    clquirks("baseline", tmp_path, "--out", tmp_path / "baselines")
    matrix["devices"][0]["instruction_set"] = "another"
    cells(matrix)[EMPTY].update(status="pass", cases=[], workaround=None)
    (tmp_path / "other.json").write_text(json.dumps(matrix))
    file = clquirks("baseline", tmp_path / "other.json", "--out", tmp_path / "baselines").stdout.strip()
    with open(file) as text:
        entry = json.load(text)["probes"][EMPTY]
    assert (entry["status"], entry["instruction_sets"], "flaky" in entry) == ("quirk", {"another": {"status": "pass"}}, False)


@pytest.mark.parametrize(
    "driver,probe,with_avx2,with_avx512",
    [
        ("pocl-3.1-debian", "simulation.powers", "pass", "fail"),
        ("pocl-6.0", "simulation.remainders", "pass", "timeout"),
        ("clover-22.3.6", "simulation.rounding-to-whole-numbers", "fail", "pass"),
    ],
)
def test_a_fault_of_one_instruction_set_is_not_taken_for_a_flaky_one(driver, probe, with_avx2, with_avx512):
    text = (BASELINES / f"{driver}.json").read_text()
    entry = json.loads(text)["probes"][probe]
    assert (entry["status"], entry["instruction_sets"]["x86_64-avx512"]["status"]) == (with_avx2, with_avx512)
    assert '"flaky"' not in text


def test_a_default_run_samples_the_widths_and_a_thorough_one_has_them_all(faulty, tmp_path):
    probe = sweep_of_abs()
    assert WIDE not in probe["default_cases"] and "abs;ushort" in probe["default_cases"]
    chosen = ["--driver", faulty("one-width-of-abs-is-wrong"), "--probe", probe["id"]]
    assert cells(run(tmp_path / "out", *chosen))[probe["id"]]["status"] == "pass"
    cell = cells(run(tmp_path / "out", *chosen, "--thorough"))[probe["id"]]
    assert failing(cell) == {WIDE: ("fail", "wrong-result")} and cell["asked"] == probe["cases"]
    assert len(re.search(r"x = \((.*?)\)", cell["cases"][0]["expected"])[1].split(",")) == 8, "every lane is shown"


def test_a_crash_of_a_shared_program_is_traced_to_its_case(faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty("one-width-of-abs-crashes-the-compiler"), "--case", "abs;*short*")
    cell = cells(matrix)[sweep_of_abs()["id"]]
    assert failing(cell) == {WIDE: ("crash", "crash")} and "not_run" not in cell


@pytest.mark.parametrize("impact,code", [("crash", 0), ("refusal", 1), ("invalid-call", 1)])
def test_a_gate_on_an_impact(impact, code, faulty, tmp_path):
    chosen = ["--driver", faulty("allocation-limit-not-enforced"), "--probe", EMPTY, "--probe", INVALID]
    run(tmp_path, *chosen, "--fail-on", impact, expect=code)
    failures = [test.get("name") for test in xml.parse(tmp_path / "junit.xml").iterfind(".//testcase[failure]")]
    assert failures == {"crash": [], "refusal": [EMPTY], "invalid-call": [EMPTY, INVALID]}[impact]


def test_every_output_has_the_gravest_first(tmp_path):
    matrix = MATRICES / "pocl-7.1.json"
    clquirks("merge", matrix, "--out", tmp_path)
    findings = [cell for cell in json.loads(matrix.read_text())["results"] if cell["status"] in FINDINGS]
    expected = sorted((cell["impact"] for cell in findings), key=IMPACTS.index)
    assert len(set(expected)) >= 5
    assert re.findall(r"^- `.*?impact: ([a-z-]+)", (tmp_path / "matrix.md").read_text(), flags=re.M) == expected
    groups = re.findall(r'<details data-group="([a-z-]+)">(.*?)</details>', (tmp_path / "matrix.html").read_text(), flags=re.S)
    assert [impact for impact, items in groups for _ in range(items.count("<li "))] == expected
    junit = xml.parse(tmp_path / "junit.xml")
    assert [one.get("value") for one in junit.iterfind(".//testcase//property[@name='impact']")] == expected
    clquirks("report", matrix, "--probe", "simulation.trigonometry-unlike-lanes", "--out", tmp_path)
    report = (tmp_path / "report.md").read_text()
    assert "**Impact:** wrong-result" in report and "./repro --case 'sin;float" in report


def test_a_query_has_the_gravest_first():
    printed = clquirks("query", "--driver", POCL).stdout
    impacts = re.findall(r"^  affected +\S+ +([a-z-]+)", printed, flags=re.M)
    assert len(set(impacts)) >= 5 and impacts == sorted(impacts, key=IMPACTS.index)


def test_every_recorded_finding_has_its_cases_and_their_gravest_impact():
    for matrix in recorded_matrices():
        declared = {probe["id"]: {*probe.get("cases", []), "whole"} for probe in matrix["probes"]}
        for cell in matrix["results"]:
            if cell["status"] in FINDINGS:
                assert failing(cell).keys() <= declared[cell["probe"]]
                assert cell["impact"] == min((case["impact"] for case in cell["cases"]), key=IMPACTS.index)
