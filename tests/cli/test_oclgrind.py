"""A kernel with an invalid access or a race of its own would accuse healthy drivers."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from product import SOURCE, TREE, sample

COMPLAINT = re.compile(r"^(Invalid (read|write)|.* data race|Work-group divergence|Index \(|Unaligned).*", flags=re.M)


@pytest.fixture
def complaints(tmp_path):
    (library,) = Path("/usr/lib").glob("**/oclgrind/liboclgrind-rt-icd.so")
    (tmp_path / "oclgrind.icd").write_text(f"{library}\n")
    env = {**os.environ, "OCL_ICD_VENDORS": f"{tmp_path}/", "OCLGRIND_DATA_RACES": "1", "TMPDIR": str(tmp_path)}
    env.pop("OCL_ICD_FILENAMES", None)

    def said(probe, **more):
        done = subprocess.run([TREE / "bin" / "clquirks-worker", probe], env=env | more, capture_output=True, errors="replace")
        return [found[0] for found in COMPLAINT.finditer(done.stderr)]

    def of(probe):
        lines = said(probe)
        # Oclgrind's optimiser may reach a structure's member by an index past the array before it.
        if lines and all(line.startswith("Index (") for line in lines):
            lines = said(probe, OCLGRIND_BUILD_OPTIONS="-cl-opt-disable")
        return lines[:3]

    return of


def test_the_kernels_that_oclgrind_can_run_are_clean(complaints):
    recorded = json.loads((SOURCE / "ci" / "baselines" / "oclgrind-21.10.json").read_text())["probes"]
    ran = [id for id, cell in recorded.items() if cell["status"] in ("pass", "fail", "quirk")]
    probes = sample([id for id in ran if id != "limits.global-offset-overflow"], 30)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert {probe: said for probe, said in zip(probes, pool.map(complaints, probes), strict=True) if said} == {}


def test_a_race_is_noticed(complaints):
    """Oclgrind runs this launch, which it should refuse, and all its items write one word."""
    assert "data race" in complaints("limits.global-offset-overflow")[0]
