"""Whatever a driver does, it costs at most its own cells, and nothing is left behind."""

import re
import subprocess
import time
import xml.etree.ElementTree as xml
from pathlib import Path

import pytest

from product import CLQUIRKS, POCL, cells, clquirks, probe_flags, read_matrix, run, statuses

# The faults here are set off by this probe's request, and the next two run after it.
VICTIM, NEXT, LAST = "limits.allocation-above-maximum", "limits.invalid-dimension-count", "limits.unknown-query"
THREE = ["--jobs", "1", *probe_flags(VICTIM, NEXT, LAST)]


def processes_with(text):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if text.encode() in (process / "cmdline").read_bytes():
                found.append(process.name)
        except OSError:
            pass
    return found


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def leaves_nothing(tmp_path, monkeypatch):
    """A worker's command line names its scratch folder, so its children can be found by that."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    yield
    wait_until(lambda: not processes_with(str(scratch)), seconds=10)
    assert list(scratch.iterdir()) == []


def not_passed(matrix, device_text=""):
    return {probe: status for probe, status in statuses(matrix, device_text).items() if status != "pass"}


@pytest.mark.parametrize("fault,status", [("crashes-while-listing", "crash"), ("hangs-while-listing", "timeout")])
def test_a_driver_that_cannot_be_listed_spares_a_healthy_one(fault, status, faulty, tmp_path):
    drivers = ["--driver", faulty(fault), "--driver", POCL, "--timeout", 6, "--probe", VICTIM]
    matrix = run(tmp_path / "out", *drivers, "--strict", expect=1)
    assert not_passed(matrix) == {}
    (error,) = matrix["runs"][0]["driver_errors"]
    assert (error["driver"], error["status"]) == (fault + ".so", status)
    assert "clGetPlatformIDs" in error["detail"]


@pytest.mark.parametrize(
    "fault,status,observed",
    [
        ("exits-with-zero", "crash", "exit(0) in clCreateBuffer"),
        ("leaves-children", "crash", "SIGSEGV in clCreateBuffer"),
    ],
)
def test_a_death_costs_one_cell(fault, status, observed, faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty(fault), "--timeout", 6, *THREE)
    assert not_passed(matrix) == {VICTIM: status}
    assert observed in cells(matrix)[VICTIM]["detail"]


def test_a_hang_costs_one_cell_and_counts_as_the_drivers_time(faulty, tmp_path):
    chosen = ["--driver", faulty("hangs-and-ignores-sigterm"), "--timeout", 6, *THREE]
    printed = clquirks("run", *chosen, "--timing", "--out", tmp_path / "out").stdout
    matrix = read_matrix(tmp_path / "out")
    assert not_passed(matrix) == {VICTIM: "timeout"}
    assert "in clCreateBuffer" in cells(matrix)[VICTIM]["detail"]
    assert float(re.search(r"([\d.]+) in drivers' calls", printed)[1]) > 6, "both hung calls count"


def test_neos_cache_is_redirected(tmp_path):
    (tmp_path / "spy.c").write_text(
        '#include <stdio.h>\n#include <stdlib.h>\n__attribute__((constructor)) static void tell(void) {'
        f'FILE* f = fopen("{tmp_path}/told", "w"); fputs(getenv("cl_cache_dir"), f); fclose(f); }}'
    )
    subprocess.run(["cc", "-shared", "-fPIC", "spy.c", "-o", "spy.so"], cwd=tmp_path, check=True)
    clquirks("devices", "--driver", tmp_path / "spy.so", env={"cl_cache_dir": "/users/own"}, expect=3)
    assert "clquirks-scratch-" in (tmp_path / "told").read_text()


def test_the_users_kernel_cache_is_left_alone(tmp_path):
    run(tmp_path / "out", "--driver", POCL, "--probe", VICTIM, env={"POCL_CACHE_DIR": str(tmp_path / "cache")})
    assert not (tmp_path / "cache").exists()


def test_a_crash_in_an_exit_handler_belongs_to_the_teardown_probe(faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty("exit-handler-crashes"), *probe_flags(VICTIM, "*release-at-exit"))
    assert not_passed(matrix) == {"queues.release-at-exit": "crash"}
    assert "expected a clean exit, observed SIGSEGV" in cells(matrix)["queues.release-at-exit"]["detail"]


@pytest.mark.skipif(b"__asan_init" in CLQUIRKS.read_bytes(), reason="ASan alone takes more memory than the limit")
def test_a_flood_of_output_is_not_kept(faulty, tmp_path):
    command = [CLQUIRKS, "run", "--driver", faulty("floods-output"), "--probe", VICTIM, "--out", tmp_path / "out"]
    peaks = []
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as runner:
        while runner.poll() is None:
            status = Path(f"/proc/{runner.pid}/status").read_text().splitlines()
            peaks += [int(line.split()[1]) for line in status if line.startswith("VmHWM")]
            time.sleep(0.05)
    assert (tmp_path / "drivers" / "floods-output.memory").exists()
    assert max(peaks) < 100_000
    assert not_passed(read_matrix(tmp_path / "out")) == {}


def test_a_rare_fault_is_flaky_under_repeat(faulty, tmp_path):
    results = cells(run(tmp_path / "out", "--driver", faulty("wrong-one-time-in-three"), "--probe", VICTIM, "--repeat", 3))
    assert {probe: result["status"] for probe, result in results.items() if result["flaky"]} == {VICTIM: "fail"}


def test_a_device_that_dies_blocks_the_rest_without_running_it(faulty, tmp_path):
    chosen = ["--jobs", 1, "--timeout", 6, *probe_flags(VICTIM, "limits.group-*")]
    results = cells(run(tmp_path / "out", "--driver", faulty("dies-for-good"), *chosen, expect=3))
    rest = [result for probe, result in results.items() if probe.startswith("limits.group-")]
    assert results[VICTIM]["status"] == "pass"
    assert len(rest) > 2 and {result["status"] for result in rest} == {"blocked"}
    assert all("stopped working" in result["detail"] and result["seconds"] == 0 for result in rest)


def test_a_hostile_name_stays_text(faulty, tmp_path):
    out = tmp_path / "out"
    done = clquirks("run", "--driver", faulty("hostile-name"), "--probe", VICTIM, "--out", out)
    (device,) = read_matrix(out)["devices"]
    assert device["name"].startswith("<script>alert(1)</script> \"a\" 'b';") and "\ufffd" in device["name"]
    assert set(device["id"]) <= set("abcdefghijklmnopqrstuvwxyz0123456789.-")
    assert not_passed(read_matrix(out)) == {}
    assert "\x1b" not in done.stdout
    assert "<script>alert" not in (out / "matrix.html").read_text()
    assert xml.parse(out / "junit.xml").find(".//testcase") is not None
