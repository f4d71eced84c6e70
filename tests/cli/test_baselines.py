"""A baseline turns findings into known, new and fixed ones."""

import json
import subprocess

import pytest

from product import POCL, SOURCE, all_probes, cells, clquirks, read_matrix, recorded_matrices, run

PROBE = "limits.allocation-above-maximum"


@pytest.fixture
def gate(tmp_path):
    """Runs one probe on PoCL against its own baseline, after `edit` has changed that."""
    run(tmp_path / "out", "--driver", POCL, "--probe", PROBE)
    clquirks("baseline", tmp_path / "out" / "matrix.json", "--out", tmp_path / "baselines")
    (file,) = (tmp_path / "baselines").iterdir()

    def judge(edit, expect):
        baseline = json.loads(file.read_text())
        file.write_text(edit(baseline) or json.dumps(baseline))
        arguments = ["--driver", POCL, "--probe", PROBE, "--baseline", file.parent, "--out", tmp_path / "out"]
        return clquirks("run", *arguments, expect=expect)

    return judge


@pytest.mark.parametrize("expected,standing", [("crash", "fixed"), ("skip", "changed"), ("blocked", "changed")])
def test_any_difference_is_red_and_the_printed_command_accepts_it(expected, standing, gate, tmp_path):
    printed = gate(lambda baseline: baseline["probes"][PROBE].update(status=expected), expect=1).stdout
    assert cells(read_matrix(tmp_path / "out"))[PROBE]["baseline"] == standing
    subprocess.run(printed.split("To accept the differences: ")[1], shell=True, check=True)
    gate(lambda baseline: None, expect=0)


def test_a_flaky_expectation_allows_a_pass(gate):
    gate(lambda baseline: baseline["probes"][PROBE].update(status="crash", flaky=True), expect=0)


def test_a_new_finding_is_red_and_a_known_one_is_green_and_keeps_its_reason(faulty, tmp_path):
    out, folder = tmp_path / "out", tmp_path / "baselines"
    arguments = ["--driver", faulty("allocation-limit-not-enforced"), "--probe", PROBE]
    run(out, *arguments)
    clquirks("baseline", out, "--out", folder)
    (file,) = folder.iterdir()
    baseline = json.loads(file.read_text())
    assert "CL_INVALID_BUFFER_SIZE" in baseline["probes"][PROBE]["reason"]
    baseline["probes"][PROBE]["reason"] = "reported to the vendor"
    file.write_text(json.dumps(baseline))
    assert cells(run(out, *arguments, "--baseline", folder))[PROBE]["baseline"] == "known"
    clquirks("baseline", out, "--out", folder)
    assert "reported to the vendor" in file.read_text()

    baseline["probes"][PROBE] = {"status": "pass"}
    file.write_text(json.dumps(baseline))
    assert cells(run(out, *arguments, "--baseline", folder, expect=1))[PROBE]["baseline"] == "new"


def test_it_holds_on_another_cpu_model(gate):
    assert "baseline: " in gate(lambda baseline: baseline["device"].update(name="pthread-znver9-Another CPU"), 0).stdout


@pytest.mark.parametrize("release,said", [("1.8", "nearest earlier release"), ("99.0", "nearest later release")])
def test_another_release_stands_in(release, said, gate):
    strings = {"driver_version": release, "platform_version": f"OpenCL 3.0 PoCL {release}"}
    assert said in gate(lambda baseline: baseline["device"].update(strings), expect=0).stdout


def test_a_byte_order_mark_and_crlf_change_nothing(gate):
    assert "baseline: " in gate(lambda b: "\ufeff" + json.dumps(b, indent=2).replace("\n", "\r\n"), expect=0).stdout


@pytest.mark.parametrize(
    "edit,cause",
    [
        (lambda baseline: json.dumps(baseline)[:-40], "is not a baseline"),
        (lambda baseline: baseline.update(format=2), "has format 2"),
        (lambda baseline: baseline["probes"][PROBE].update(status="passed"), "passed"),
        (lambda baseline: "[" * 100_000, "nests deeper"),
        (lambda baseline: " " * (5 << 20), "larger than"),
    ],
)
def test_a_bad_baseline_is_refused_with_its_name_and_the_cause(edit, cause, gate):
    error = gate(edit, expect=2).stderr
    assert cause in error and "baselines/pocl" in error and error.count("\n") == 1


def test_format_1_still_opens(tmp_path):
    stored = SOURCE / "tests" / "fixtures" / "baseline-format-1.json"
    assert cells(run(tmp_path, "--driver", POCL, "--probe", PROBE, "--baseline", stored, expect=1))[PROBE]["baseline"] == "fixed"


def test_the_committed_baselines_agree_with_the_recorded_matrices_and_give_reasons():
    devices = [device for matrix in recorded_matrices() for device in matrix["devices"]]
    cpu_platforms = {device["platform"] for device in devices if device.get("instruction_set")}

    def key(device):
        """A GPU's baseline is for its model."""
        return device["platform"], device["driver_version"], "" if device["platform"] in cpu_platforms else device["name"]

    baselines = [json.loads(file.read_text()) for file in (SOURCE / "ci" / "baselines").glob("*.json")]
    for baseline in baselines:
        assert baseline["probes"].keys() <= all_probes().keys()
    whole = {key(baseline["device"])[:2] for baseline in baselines if baseline["probes"].keys() == all_probes().keys()}
    assert whole == {key(baseline["device"])[:2] for baseline in baselines}, "each driver needs one that is whole"
    expected = {key(baseline["device"]): baseline["probes"] for baseline in baselines}
    assert len(recorded_matrices()) >= 10
    for matrix in recorded_matrices():
        (device,) = matrix["devices"]
        assert not device["emulated"] and all(run["complete"] for run in matrix["runs"])
        if device["id"].startswith("intel-cpu-2022"):
            continue  # Its baseline is of another processor; see docs/ci.md.
        for probe, result in cells(matrix).items():
            entry = expected[key(device)][probe]
            expectation = entry.get("instruction_sets", {}).get(device.get("instruction_set"), entry)
            if expectation.get("flaky") and result["status"] == "pass":
                continue
            cases = expectation.get("cases", {})
            impacts = {case["impact"] for case in cases.values()}
            takes_a_crash = expectation.get("flaky") and impacts - {"crash"} == {"wrong-result"}
            assert result["status"] in (expectation["status"], takes_a_crash and "crash"), (device["id"], probe)
            steady = {id for id, case in cases.items() if not case.get("flaky")}
            assert steady <= {case["id"] for case in result.get("cases", [])} <= cases.keys()
            assert expectation["status"] == "pass" or expectation["reason"]
