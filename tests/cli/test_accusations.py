"""A driver is accused only of what the version that it claims requires."""

import json

import pytest

from product import cells, clquirks, recorded_matrices, run

SATURATION = "simulation.real-to-integer-saturation"
ACCUSED, EXCUSED = "This is a conformance finding", "This is a portability finding"


@pytest.mark.parametrize(
    "faults,probe,status",
    [
        (["nan-saturates-to-one"], SATURATION, "quirk"),
        (["nan-saturates-to-one", "claims-opencl-3-1"], SATURATION, "fail"),
        (["saturation-ignored"], SATURATION, "fail"),
        (["type-has-the-default-bit"], "limits.single-device-type", "quirk"),
        (["type-has-the-default-bit", "claims-opencl-3-1"], "limits.single-device-type", "fail"),
    ],
)
def test_a_rules_kind_follows_the_version_claimed(faults, probe, status, faulty, tmp_path):
    assert cells(run(tmp_path / "out", "--driver", faulty(*faults), "--probe", probe))[probe]["status"] == status


def recorded(family):
    """The one with most results."""
    found = [matrix for matrix in recorded_matrices() if matrix["devices"][0]["id"].startswith(family)]
    return max(found, key=lambda matrix: len(matrix["results"]))


@pytest.mark.parametrize(
    "probe,version,words",
    [("limits.zero-local-size", "3.0", EXCUSED), ("limits.zero-local-size", "3.1", ACCUSED), (SATURATION, "3.0", EXCUSED)],
)
def test_so_does_the_report(probe, version, words, tmp_path):
    matrix = recorded("nvidia")
    matrix["devices"][0]["info"]["CL_DEVICE_VERSION"] = f"OpenCL {version} CUDA"
    (tmp_path / "matrix.json").write_text(json.dumps(matrix))
    clquirks("report", tmp_path, "--probe", probe, "--out", tmp_path)
    assert words in (tmp_path / "report.md").read_text()


@pytest.mark.parametrize(
    "family,probe,status",
    [
        ("nvidia", SATURATION, "quirk"),
        ("rusticl-22", SATURATION, "quirk"),
        ("oclgrind", SATURATION, "quirk"),
        ("nvidia", "limits.global-offset-overflow", "quirk"),
        ("nvidia", "queues.callback-on-failure", "quirk"),
        ("pocl-7.1", "queues.callback-on-failure", "quirk"),
        ("pocl-3.1", "build.quoted-include-path", "fail"),
    ],
)
def test_the_published_matrices_accuse_only_of_duties(family, probe, status):
    assert cells(recorded(family))[probe]["status"] == status
