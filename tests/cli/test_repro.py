"""Every probe is also a standalone program, derived from its own source."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from product import POCL, all_probes, clquirks, planted_evidence, sample

COMPILER = ["c++", "-std=c++20"]


def program(probe):
    return clquirks("explain", probe, "--program").stdout


def build(probe, folder):
    (folder / "repro.cpp").write_text(program(probe))
    subprocess.run([*COMPILER, "repro.cpp", "-lOpenCL", "-o", "repro"], cwd=folder, check=True)
    return folder / "repro"


def execute(repro, driver, *arguments):
    env = {**os.environ, "OCL_ICD_VENDORS": str(driver), "POCL_CACHE_DIR": str(repro.parent / "cache")}
    env["TMPDIR"] = str(repro.parent)
    env.pop("OCL_ICD_FILENAMES", None)
    return subprocess.run([repro, *arguments], env=env, capture_output=True, text=True, errors="replace", timeout=300)


def test_each_compiles(tmp_path):
    # The bindings are most of each program's compile time, so they are compiled once.
    head = "".join(line + "\n" for line in program("build.trivial-kernel").splitlines() if line.startswith("#define CL_"))
    (tmp_path / "head.hpp").write_text(head + "#include <CL/opencl.hpp>\n")
    subprocess.run([*COMPILER, "-x", "c++-header", "head.hpp"], cwd=tmp_path, check=True)

    def errors(probe):
        command = [*COMPILER, "-include", "head.hpp", "-fsyntax-only", "-Werror", "-Wno-ignored-attributes", "-x", "c++", "-"]
        return subprocess.run(command, input=program(probe), cwd=tmp_path, capture_output=True, text=True).stderr[:600]

    probes = sample(all_probes(), 20)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert {probe: error for probe, error in zip(probes, pool.map(errors, probes), strict=True) if error} == {}


def one_planted_finding_per_suite(size):
    by_suite = {}
    for _, fault, probes in planted_evidence():
        by_suite.setdefault(probes[0].split(".")[0], []).append((probes[0], fault))
    return [pair for pairs in by_suite.values() for pair in pairs[:: max(1, len(pairs) // size)][:size]]


@pytest.mark.parametrize("probe,fault", one_planted_finding_per_suite(1))
def test_it_fails_on_the_affected_driver_and_passes_on_a_healthy_one(probe, fault, faulty, tmp_path):
    repro = build(probe, tmp_path)
    healthy, affected = execute(repro, POCL), execute(repro, faulty(fault))
    assert healthy.returncode == 0, healthy.stdout
    assert affected.returncode == 1, affected.stdout
    assert re.search("^device: .*expected .*observed ", affected.stdout, flags=re.S)


def test_it_takes_a_device_by_index_or_text(tmp_path):
    repro = build("build.trivial-kernel", tmp_path)
    assert [execute(repro, POCL, choice).returncode for choice in ("0", "portable", "1", "nonesuch")] == [0, 0, 2, 2]


def test_it_reports_a_crash_at_exit_and_runs_the_workaround(faulty, tmp_path):
    repro, driver = build("queues.release-at-exit", tmp_path), faulty("release-after-shutdown-crashes")
    crashed = execute(repro, driver)
    assert (crashed.returncode, "observed Segmentation fault" in crashed.stdout) == (1, True)
    assert execute(repro, driver, "--workaround").returncode == 0
