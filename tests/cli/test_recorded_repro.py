"""A recorded finding's reproducer fails on the driver that has the finding, and passes on one that has not."""

import functools
import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from product import FINDINGS, POCL, SOURCE, clquirks, read_matrix, sample, statuses

SHOW_MESA = {"RUSTICL_ENABLE": "llvmpipe", "LP_CL": "1"}
QUICKEST_FIRST = ("oclgrind", "rusticl", "clover", "intel-cpu-2026", "intel-cpu-2022", "pocl")
BUILD = "c++ -std=c++20 -Wall -Wextra -Werror -static-libstdc++ repro.cpp -lOpenCL -o repro".split()


@dataclass
class Column:
    file: Path
    version: str
    platform: str
    processor: tuple
    results: dict

    def passes(self, probe, case):
        result = self.results.get(probe, {})
        left_out = [one for group in result.get("not_run", []) for one in group["cases"]]
        return result.get("status") == "pass" and case not in left_out


def processor_of(device):
    return device["name"], device.get("instruction_set")


@functools.cache
def columns():
    """The recorded matrices of drivers that may be here, the quickest first."""
    found = []
    for start in QUICKEST_FIRST:
        for file in sorted((SOURCE / "ci" / "matrices").glob(start + "*.json"), reverse=True):
            matrix = json.loads(file.read_text())
            (device,) = matrix["devices"]
            results = {result["probe"]: result for result in matrix["results"]}
            found.append(Column(file, device["driver_version"], device["platform"], processor_of(device), results))
    return found


@functools.cache
def drivers_here():
    """The .icd files and their processors, by platform and version."""
    found = {}
    for icd in [*POCL.parent.glob("*.icd"), *(SOURCE / "build-drivers").glob("*.icd")]:
        listed = clquirks("devices", "--json", "--driver", icd, env=SHOW_MESA, expect=None)
        for device in json.loads(listed.stdout or "[]"):
            found[device["platform"], device["driver_version"]] = icd, processor_of(device)
    return found


def driver_of(column):
    return drivers_here().get((column.platform, column.version), [None])[0]


def is_as_recorded(column):
    """On another processor, a driver has other faults."""
    return driver_of(column) and drivers_here()[column.platform, column.version][1] == column.processor


def has_finding(column, probe):
    result = column.results.get(probe, {})
    return result.get("status") in FINDINGS and not result["flaky"]


def probes_with_findings():
    return sorted({probe for column in columns() for probe in column.results if has_finding(column, probe)})


def report(folder, column, probe, driver):
    """Writes the report with only this driver at hand, and returns its program."""
    clquirks("report", column.file, "--probe", probe, "--driver", driver, "--out", folder, env=SHOW_MESA)
    return (folder / "repro.cpp").read_text()


def is_recorded(program):
    return "static bool reproduce(cl_device_id device)" in program


def run_on(driver, folder, *arguments):
    """With no other driver, and no cache."""
    vendors = folder / "drivers" / driver.stem
    vendors.mkdir(parents=True, exist_ok=True)
    (vendors / driver.name).write_text(driver.read_text())
    caches = dict.fromkeys(("XDG_CACHE_HOME", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"), str(vendors / "caches"))
    env = {**os.environ, **SHOW_MESA, **caches, "OCL_ICD_VENDORS": f"{vendors}/"}
    for exported in re.findall("^export (.*)", (folder / "report.md").read_text(), flags=re.M):
        env |= dict(setting.split("=", 1) for setting in exported.split())
    command = [folder / "repro", *arguments]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, errors="replace", timeout=200)


def is_affected(done):
    return done.returncode == 1 or done.returncode < 0


@pytest.mark.parametrize("probe", sample(probes_with_findings(), 6))
def test_it_tells_the_affected_driver_from_a_healthy_one(tmp_path, probe):
    here = [column for column in columns() if is_as_recorded(column)]
    affected = next((column for column in here if has_finding(column, probe)), None)
    if not affected:
        pytest.skip("no driver with this finding is here, on the processor that it was recorded on")
    program = report(tmp_path, affected, probe, driver_of(affected))
    if "sequence" in affected.results[probe]:
        (command,) = re.findall("^clquirks (run --jobs 1 .*)", (tmp_path / "report.md").read_text(), flags=re.M)

        def status_on(column, command):
            out = tmp_path / column.file.stem
            clquirks(*shlex.split(command), "--driver", driver_of(column), "--out", out, env=SHOW_MESA)
            return statuses(read_matrix(out)).get(probe)

        assert status_on(affected, command) in FINDINGS
        healthy = next(column for column in here if column.passes(probe, "whole"))
        assert status_on(healthy, re.sub(r" --device ('[^']*'|\S+)", "", command)) not in FINDINGS
        return
    subprocess.run([*BUILD, *([] if is_recorded(program) else ["-w"])], cwd=tmp_path, check=True)

    done = run_on(driver_of(affected), tmp_path)
    assert is_affected(done), done.stdout
    assert done.stdout.startswith("device: ")
    if "static bool work_around(" in program:
        done = run_on(driver_of(affected), tmp_path, "0", "--workaround")
        assert done.returncode == 0, done.stdout

    (case,) = re.findall(r'"its only case is (.*)"' if is_recorded(program) else r'\.reported_case = "(.*)"', program)
    for column in here:
        if column.passes(probe, case):
            done = run_on(driver_of(column), tmp_path)
            assert not is_affected(done), f"{column.file.name}: {done.stdout}"
            if done.returncode == 0:
                return
    pytest.skip("it shows the fault, but no driver here both passes the case and meets the program's conditions")


def column_named(start):
    column = next((column for column in columns() if column.file.name.startswith(start) and driver_of(column)), None)
    if not column:
        pytest.skip(f"{start} is not here")
    return column


def test_a_built_in_gets_a_plain_kernel_and_a_launch(tmp_path):
    rusticl = column_named("rusticl")
    program = report(tmp_path, rusticl, "simulation.saturating-multiply-add", driver_of(rusticl))
    assert "  results[i] = mad_sat(x, y, z);\n" in program
    assert "const size_t global[] = {1};" in program
    assert "SPDX-License-Identifier: MIT" in program
    launch = ["--kernels", tmp_path / "repro.cl", "--driver", driver_of(rusticl), "--out", tmp_path / "matrix"]
    clquirks("run", *launch, env=SHOW_MESA, expect=None)
    assert statuses(read_matrix(tmp_path / "matrix"))["kernels.repro"] == "fail"


def test_a_launch_that_crashed_is_waited_for(tmp_path):
    clover = column_named("clover")
    program = report(tmp_path, clover, "build.struct-arguments", driver_of(clover))
    assert re.search(r'CHECK\(clEnqueueNDRangeKernel\([^;]*;\n  clFinish\(queue\);\n  std::cout << "observed an answer', program)


def test_the_arguments(tmp_path):
    oclgrind = column_named("oclgrind")
    driver = driver_of(oclgrind)
    program = report(tmp_path, oclgrind, "queues.map-errors", driver)
    assert "CL_MAP_READ" in program
    (case,) = re.findall(r'"its only case is (.*)"', program)
    subprocess.run(BUILD, cwd=tmp_path, check=True)
    for arguments, code, said in [
        (["SIMULator", "--case", case], 1, "expected CL_INVALID_VALUE from clEnqueueMapBuffer"),
        (["--case", "another"], 2, f"its only case is {case}"),
        (["--case"], 2, f"its only case is {case}"),
        (["0", "--workaround"], 2, "the probe has no workaround"),
        (["1"], 2, "no device matches 1"),
        (["no such name"], 2, "no device matches no such name"),
    ]:
        done = run_on(driver, tmp_path, *arguments)
        assert (done.returncode, said in done.stdout) == (code, True), done.stdout


@pytest.mark.parametrize("probe", ["simulation.saturating-multiply-add", "queues.fill-errors"])
def test_a_healthy_driver_can_stand_in_for_the_affected_one(tmp_path, probe):
    oclgrind = column_named("oclgrind")
    healthy = next((one for one in columns() if driver_of(one) and one.passes(probe, None)), None)
    if not healthy:
        pytest.skip("no healthy driver is here")
    assert is_recorded(report(tmp_path, oclgrind, probe, driver_of(healthy)))
    subprocess.run(BUILD, cwd=tmp_path, check=True)
    assert is_affected(run_on(driver_of(oclgrind), tmp_path))
    assert run_on(driver_of(healthy), tmp_path).returncode == 0


def test_an_image_is_made_from_whole_slices_of_host_memory(tmp_path):
    nvidia = min((SOURCE / "ci" / "matrices").glob("nvidia*.json"))
    clquirks("report", nvidia, "--probe", "images.creation-pitches", "--driver", POCL, "--out", tmp_path)
    program = (tmp_path / "repro.cpp").read_text()
    depth, pitch, floats = (int(re.search(p, program)[1]) for p in (r"depth = (\d+)", r"slice_pitch = (\d+)", r"pixels\[(\d+)"))
    assert 4 * floats == depth * pitch


@pytest.mark.parametrize(
    ("probe", "reason"),
    [
        ("queues.callback-on-finished-event", "it needs a callback"),
        ("queues.progress-without-flush", "it needs a clock"),
        ("queues.sub-buffer-errors", "it depends on the device's CL_DEVICE_MEM_BASE_ADDR_ALIGN"),
        ("limits.single-device-type", "its check is more than a comparison"),
    ],
)
def test_what_a_list_of_calls_cannot_stand_for_is_not_recorded(tmp_path, probe, reason):
    oclgrind = column_named("oclgrind")
    assert not is_recorded(report(tmp_path, oclgrind, probe, driver_of(oclgrind)))
    assert reason in (tmp_path / "report.md").read_text().replace("\\", "")
