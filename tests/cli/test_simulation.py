"""The workloads' reference, their tolerances from both sides, and the figures of speed."""

import base64
import re
import struct
from pathlib import Path

import pytest

from product import FULL, POCL, cells, planted_evidence, probe_flags, run, sample

PLAIN = "simulation.gray-scott-2d"
TILED = "simulation.gray-scott-local-tile"
CLAMPED = "simulation.meinhardt-stripes"
NO_DENORMALS = "denormals-flushed-as-claimed"
HOST_ONLY = {"CLQUIRKS_REFERENCE": "none"}
OTHER_DRIVERS = {
    "rusticl": POCL.with_name("rusticl.icd"),
    "clover": POCL.with_name("mesa.icd"),
    "oclgrind": Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so"),
}


def workloads():
    return sorted(probe for area, _, probes in planted_evidence() if area == "workloads" for probe in probes)


def run_on(driver, tmp_path, *probes, env=None):
    return run(tmp_path / "out", "--driver", driver, "--jobs", 1, *probe_flags(*probes), env=env)


def not_passed(matrix):
    return {probe: cell["detail"] for probe, cell in cells(matrix).items() if cell["status"] not in ("pass", "skip")}


def test_pocl_is_the_reference_once_the_host_has_confirmed_it(tmp_path):
    chosen = [PLAIN, *sample(workloads(), 1)]
    matrix = run_on(POCL, tmp_path, *chosen)
    assert not_passed(matrix) == {}
    assert re.fullmatch("PoCL .*, checked against the host", matrix["runs"][0]["reference"])
    assert [p for p in chosen if "the reference driver's result" not in cells(matrix)[p]["detail"]] == []


@pytest.mark.parametrize("name", OTHER_DRIVERS)
def test_other_healthy_drivers_pass(name, tmp_path):
    env = {"RUSTICL_ENABLE": "llvmpipe", "LP_CL": "1", **HOST_ONLY}
    matrix = run_on(OTHER_DRIVERS[name], tmp_path, *(workloads() if FULL else [PLAIN]), env=env)
    # Clover cannot read images at all, which another probe owns.
    assert [probe for probe, detail in not_passed(matrix).items() if "builds on images." not in detail] == []
    assert cells(matrix)[PLAIN]["status"] == "pass"


def test_without_pocl_the_host_is_the_reference(tmp_path):
    matrix = run_on(POCL, tmp_path, PLAIN, env=HOST_ONLY)
    assert matrix["runs"][0]["reference"] == "the host, since there is no PoCL"
    assert cells(matrix)[PLAIN]["status"] == "pass"
    assert "compared with the host's result" in cells(matrix)[PLAIN]["detail"]


# The first fault lets the reference driver take many good steps before it goes wrong.
@pytest.mark.parametrize("fault", sample(["every-64th-launch-dropped", "contraction-forced"], 1))
def test_a_wrong_reference_neither_accuses_another_driver_nor_excuses_itself(fault, faulty, tmp_path):
    wrong = faulty(fault)
    matrix = run(tmp_path / "out", "--driver", wrong, "--driver", POCL, "--probe", PLAIN, env={"CLQUIRKS_REFERENCE": str(wrong)})
    assert matrix["runs"][0]["reference"].endswith(f"the host alone, as that driver did not pass, for {PLAIN}")
    for device in matrix["devices"]:
        (cell,) = [r for r in matrix["results"] if (r["device"], r["probe"]) == (device["id"], PLAIN)]
        assert cell["status"] == ("fail" if device["emulated"] else "pass")
        assert "compared with the host's result" in cell["detail"]
        assert "the reference driver's result" not in cell["detail"]


def test_a_reference_driver_that_does_not_exist_is_refused(tmp_path):
    with pytest.raises(AssertionError, match=r"(?s)exit 2.*nonesuch\.icd"):
        run_on(POCL, tmp_path, PLAIN, env={"CLQUIRKS_REFERENCE": str(tmp_path / "nonesuch.icd")})


def test_a_device_without_denormals_passes_within_a_tolerance(faulty, tmp_path):
    matrix = run_on(faulty(NO_DENORMALS), tmp_path, PLAIN, *sample(workloads(), 1), env=HOST_ONLY)
    assert not_passed(matrix) == {}
    assert "bit-exact" not in cells(matrix)[PLAIN]["detail"]


@pytest.mark.parametrize(
    "fault,probe",
    sample([("local-barrier-dropped", TILED), ("every-64th-launch-dropped", PLAIN), ("clamp-idiom-stops-short", CLAMPED)], 1),
)
def test_the_tolerance_hides_no_fault(fault, probe, faulty, tmp_path):
    cell = cells(run_on(faulty(NO_DENORMALS, fault), tmp_path, probe, env=HOST_ONLY))[probe]
    assert cell["status"] == "fail"
    assert re.match(r"expected value \d of cell \(.*\) in step \d+ to be \S+ within ", cell["detail"])


def test_a_launch_that_is_lost_only_in_a_long_queue_shows(faulty, tmp_path):
    cell = cells(run_on(faulty(NO_DENORMALS, "launch-lost-from-a-full-queue"), tmp_path, PLAIN, env=HOST_ONLY))[PLAIN]
    assert (cell["status"], "in 100 unbroken steps" in cell["detail"]) == ("fail", True)


def test_a_mismatch_gives_its_first_step_and_cell_and_pictures_on_the_page(faulty, tmp_path):
    probe = "simulation.gray-scott-3d"
    results = cells(run_on(faulty("last-groups-lost"), tmp_path, probe, CLAMPED, env=HOST_ONLY))
    # The grid has 13 rows, and the groups four each.
    assert results[probe]["detail"].startswith("expected value 0 of cell (0, 12, 0) in step 1 to be ")
    assert results[probe]["workaround"] == "works"
    assert (results[CLAMPED]["status"], probe in results[CLAMPED]["detail"]) == ("blocked", True)

    pictures = {picture["name"]: picture["png"] for picture in results[probe]["pictures"]}
    assert list(pictures) == ["expected", "observed", "difference"]
    assert len(set(pictures.values())) == 3
    page = (tmp_path / "out" / "matrix.html").read_text()
    for png in pictures.values():
        assert struct.unpack(">x3s12xII", base64.b64decode(png)[:24]) == (b"PNG", 256, 175)
        assert png in page


def test_a_slow_device_gets_smaller_sizes_and_its_cells_say_so(faulty, tmp_path):
    results = cells(run_on(faulty("launches-take-50-ms"), tmp_path, PLAIN, "simulation.mandelbulb"))
    for probe, size in [(PLAIN, "3 steps"), ("simulation.mandelbulb", "size 40x30")]:
        assert results[probe]["status"] == "pass"
        assert re.search(rf"ran [\d.]+ million rounds a second; .*{size}.*the reference driver's result", results[probe]["detail"])


def test_speed_is_figures_and_never_a_cell(tmp_path):
    matrix = run_on(POCL, tmp_path, "simulation.speed")
    assert "simulation.speed" not in cells(matrix)
    assert {figure["name"]: figure["unit"] for figure in matrix["figures"]} == {
        "cold build": "s",
        "Gray-Scott step": "million cell-generations/s",
        "copy bandwidth": "GB/s",
        "share of copy bandwidth": "%",
        "null local size": "%",
    }
    assert [f for f in matrix["figures"] if not 0 < f["low"] <= f["median"] <= f["high"]] == []


def test_a_wrong_kernel_is_not_timed(faulty, tmp_path):
    assert run_on(faulty("middle-swizzle-reversed"), tmp_path, "simulation.speed").get("figures", []) == []
