"""The build for 64-bit ARM, under qemu. ci/test-aarch64 runs this."""

import subprocess

import pytest

from comparing import GENERATED, launches_in, own_launches, verdicts_of, verdicts_of_baseline
from product import SOURCE, probe_flags, read_matrix

TREE = SOURCE / "build-aarch64"

# Of each suite, those that lean on the host: on the sign of char, on contraction, on long double or on the page size.
PROBES = [
    "build.generated-kernels",
    "build.printf-integers",
    "images.sampled-read",
    "images.fill-saturation-and-rounding",
    "limits.byte-order",
    "limits.memory-sizes-nest",
    "queues.map-updates-host-pointer",
    "queues.empty-transfers",
    "simulation.fused-multiply-add",
    "simulation.gray-scott-tuned",
    "simulation.high-half-of-product",
    "simulation.saturating-multiply-add",
    "simulation.three-lanes-at-end-of-memory",
]


def under_qemu(*arguments, **variables):
    command = ["env", *(f"{name}={value}" for name, value in variables.items()), SOURCE / "ci" / "under-qemu"]
    return subprocess.run([*command, TREE / "bin" / "clquirks", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def matrix():
    under_qemu("run", *probe_flags(*PROBES), "--jobs", "2", "--out", TREE / "out")
    return read_matrix(TREE / "out")


def test_the_column_is_emulated_and_of_arm(matrix):
    (device,) = matrix["devices"]
    assert device["emulated"] and device["id"].startswith("emulated-pocl") and device["instruction_set"] == "aarch64"
    assert matrix["runs"][0]["os"].endswith("aarch64, under qemu-aarch64")


def test_no_case_fails_that_passes_on_this_processor(matrix):
    here = verdicts_of_baseline()
    assert {id for id, (status, failing) in verdicts_of(matrix).items() if status in ("skip", "blocked") or failing - here[id][1]} == set()


def test_a_seed_gives_the_same_kernel_and_values(tmp_path):
    under_qemu(*GENERATED, tmp_path / "arm")
    assert launches_in(tmp_path / "arm") == own_launches(tmp_path / "own") != {}


@pytest.mark.parametrize("page_bytes", [16384, 65536])
def test_probes_follow_the_size_of_a_page(page_bytes, tmp_path):
    chosen = probe_flags("queues.map-updates-host-pointer", "simulation.three-lanes-at-end-of-memory")
    under_qemu("run", *chosen, "--out", tmp_path, QEMU_PAGESIZE=page_bytes)
    assert {result["status"] for result in read_matrix(tmp_path)["results"]} == {"pass"}
