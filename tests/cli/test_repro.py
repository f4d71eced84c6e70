"""Where a case cannot be recorded, repro.cpp is the probe's source as it is written. `explain --program` prints it."""

import functools
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from product import POCL, SOURCE, all_probes, clquirks, planted_evidence, sample

COMPILER = ["c++", "-std=c++20"]
EMPTY = "queues.empty-transfers"


def program(probe):
    return clquirks("explain", probe, "--program").stdout


def probe_of_each_file():
    ids = [re.findall(r'\{\.id = "(.*?)",', file.read_text()) for file in sorted(SOURCE.glob("suites/*/*.cpp"))]
    return [known[-1] for declared in ids if (known := [id for id in declared if id in all_probes()])]


@pytest.fixture(scope="module")
def compiler(tmp_path_factory):
    """The bindings are most of each program's compile time, so they are compiled once."""
    head = tmp_path_factory.mktemp("bindings") / "head.hpp"
    head.write_text(f'#include "{SOURCE}/suites/harness/api_versions.hpp"\n#include <CL/opencl.hpp>\n')
    subprocess.run([*COMPILER, "-x", "c++-header", head], check=True)
    return [*COMPILER, "-include", head]


@pytest.fixture(scope="module")
def build(compiler, tmp_path_factory):
    @functools.cache
    def built(probe):
        folder = tmp_path_factory.mktemp("repro")
        (folder / "repro.cpp").write_text(program(probe))
        subprocess.run([*compiler, "-static-libstdc++", "repro.cpp", "-lOpenCL", "-o", "repro"], cwd=folder, check=True)
        return folder / "repro"

    return built


def execute(repro, driver, *arguments):
    env = {**os.environ, "OCL_ICD_VENDORS": str(driver), "POCL_CACHE_DIR": str(repro.parent / "cache")}
    env["TMPDIR"] = str(repro.parent)
    env.pop("OCL_ICD_FILENAMES", None)
    command = [repro, *arguments]
    return subprocess.run(command, env=env, cwd=repro.parent, capture_output=True, text=True, errors="replace", timeout=300)


def test_that_of_each_file_compiles_and_links(compiler, tmp_path):
    def errors(probe):
        command = [*compiler, "-Werror", "-Wno-ignored-attributes", "-x", "c++", "-", "-lOpenCL", "-o", tmp_path / probe]
        return subprocess.run(command, input=program(probe), cwd=tmp_path, capture_output=True, text=True).stderr[:600]

    probes = sample(probe_of_each_file(), 4)
    assert len(probes) >= 4
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert {probe: error for probe, error in zip(probes, pool.map(errors, probes), strict=True) if error} == {}


def test_it_holds_the_file_as_it_is_written_and_says_where_the_probe_is():
    for probe in sample(probe_of_each_file(), 10):
        text = program(probe)
        lines = text.split("\n")
        start = int(re.search(r"Start reading at line (\d+)", lines[0])[1]) - 1
        assert re.match(rf'PROBE\(\s*\{{\.id = "{probe}"', "\n".join(lines[start:]))
        source = (SOURCE / re.search(r"This is (\S+)", text)[1]).read_text()
        assert source[source.index("\nPROBE(") :] in text
        assert not re.search(r'^#include "|\bfork\(', text, re.M)


def first_planted_finding(area):
    return next((probes[0], fault) for its_area, fault, probes in planted_evidence() if its_area == area)


@pytest.mark.parametrize("area", sample(["build", "builtins", "images", "limits", "queues", "workloads"], 2))
def test_it_fails_on_the_affected_driver_and_passes_on_a_healthy_one(area, build, faulty):
    probe, fault = first_planted_finding(area)
    healthy, affected = execute(build(probe), POCL), execute(build(probe), faulty(fault))
    assert healthy.returncode == 0, healthy.stdout
    assert affected.returncode in (1, -signal.SIGSEGV), affected.stdout
    assert affected.returncode < 0 or re.search("^device: .*expected .*observed ", affected.stdout, flags=re.S)


def test_it_takes_a_device_by_index_or_text(build):
    choices = ("0", "portable", "1", "nonesuch")
    assert [execute(build(EMPTY), POCL, "--case", "read", choice).returncode for choice in choices] == [0, 0, 2, 2]


@pytest.mark.parametrize("arguments", [["--case", "nonesuch"], ["--case"], ["--work-around"]])
def test_a_slip_is_not_taken_for_health(arguments, build):
    assert execute(build(EMPTY), POCL, *arguments).returncode == 2


def test_a_crash_is_the_programs_own_and_flags_stand_anywhere(build, faulty):
    repro, driver = build(EMPTY), faulty("empty-read-crashes")
    assert execute(repro, driver).returncode == -signal.SIGSEGV
    assert execute(repro, driver, "0", "--case", "read").returncode == -signal.SIGSEGV
    assert execute(repro, driver, "0", "--case", "write").returncode == 0
    for arguments in (["0", "--workaround"], ["--workaround", "0"], ["--case", "read", "0", "--workaround"]):
        assert execute(repro, driver, *arguments).returncode == 0


def test_it_speaks_of_a_control_or_a_workaround_only_where_there_is_one(build):
    assert "the control passed" in execute(build(EMPTY), POCL, "--case", "read").stdout
    bare = execute(build("limits.address-bits"), POCL)
    assert bare.returncode == 0 and "control" not in bare.stdout
    refused = execute(build("limits.address-bits"), POCL, "--workaround")
    assert refused.returncode == 2 and "has no workaround" in refused.stdout


def test_a_drivers_own_exit_is_a_finding(build, faulty):
    done = execute(build("limits.allocation-above-maximum"), faulty("exits-with-zero"))
    assert (done.returncode, "observed an exit" in done.stdout) == (1, True)


def test_a_hang_ends_by_itself(build, faulty):
    done = execute(build("images.unmap-behind-user-event"), faulty("image-unmap-waits-for-its-events"))
    assert (done.returncode, "observed a hang" in done.stdout) == (1, True)


def test_it_exits_normally_where_that_is_the_question(build, faulty):
    repro, driver = build("queues.release-at-exit"), faulty("release-after-shutdown-crashes")
    crashed = execute(repro, driver)
    assert crashed.returncode == -signal.SIGSEGV and "pass:" not in crashed.stdout
    assert execute(repro, driver, "--workaround").returncode == 0
