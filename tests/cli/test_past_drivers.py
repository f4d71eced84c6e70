"""Each profile shows its own bug and no other."""

import os
import subprocess

import pytest

from product import FINDINGS, FULL, SOURCE, TREE, all_probes, cells, probe_flags, read_matrix

WORKS, NONE = "works", None

# By text in the column's id: each planted finding, and what becomes of its workaround.
PLANTED = {
    "260.19": {"images.unused-image-argument": WORKS, "images.unused-image-with-program-sampler": WORKS},
    "sm-11": {
        "build.global-image-diagnosed": WORKS,
        "build.ptx-entries-well-formed": WORKS,
        "build.write-to-unqualified-image-diagnosed": WORKS,
        "images.const-sampler": WORKS,
        "images.read-back-after-rounded-launch": WORKS,
        "images.tone-map-format-mismatch": WORKS,
        "queues.release-at-exit": WORKS,
    },
    "295.20": {
        "build.device-version-below-platform": WORKS,
        "build.failure-leaves-log": NONE,
        "build.large-kernel": WORKS,
        "simulation.mandelbulb": NONE,
    },
    "9400m": {"limits.large-matrix": WORKS},
    "i5-2400": {"limits.work-group-size-above-one": WORKS},
    "6750m": {"queues.listed-device-gives-queue": NONE},
    "6970m": {"limits.byte-order": WORKS, "limits.image-limits-without-support": WORKS},
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """All probes in a full run; else the planted ones, each on every profile."""
    out = tmp_path_factory.mktemp("history")
    chosen = [] if FULL else probe_flags(*(probe for planted in PLANTED.values() for probe in planted))
    command = [SOURCE / "ci" / "historical-matrix", "--out", out, *chosen]
    subprocess.run(command, env={**os.environ, "CLQUIRKS_TREE": str(TREE)}, check=True, stdout=subprocess.DEVNULL)
    return read_matrix(out)


def test_every_column_is_marked_as_emulated(history):
    assert [device["emulated"] for device in history["devices"]] == [True] * len(PLANTED)


@pytest.mark.parametrize("column", PLANTED)
def test_it_shows_its_own_bug_and_the_workaround(column, history):
    results = cells(history, column)
    found = {p: r["workaround"] for p, r in results.items() if r["status"] in FINDINGS}
    assert {probe: found.get(probe, "no finding") for probe in PLANTED[column]} == PLANTED[column]


@pytest.mark.parametrize("column", PLANTED)
def test_it_is_accused_of_nothing_else(column, history):
    accused = {
        probe: result["detail"]
        for probe, result in cells(history, column).items()
        if result["status"] in FINDINGS - {"quirk"} and not result.get("inherited") and probe not in PLANTED[column]
    }
    assert accused == {}


def test_no_probe_asks_for_what_an_old_device_lacks(history):
    """A blocked cell names the probe that owns the fault; any other is the suite's own mistake."""
    blocked = [result for result in history["results"] if result["status"] == "blocked"]
    assert [(r["device"], r["probe"], r["detail"]) for r in blocked if not any(p in r["detail"] for p in all_probes())] == []
