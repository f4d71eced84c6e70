"""The build for Windows, under Wine. ci/test-windows runs this, after a whole run and cpack."""

import json
import os
import re
import signal
import subprocess
import time
import tomllib
import zipfile
from pathlib import Path

import pytest

from comparing import GENERATED, launches_in, own_launches, verdicts_of, verdicts_of_baseline
from product import SOURCE, cells, probe_flags, read_matrix, statuses

TREE = SOURCE / "build-windows"
UNDER_WINE = SOURCE / "ci" / "under-wine"
PLANTED = TREE / "tests" / "planted-library.dll"
EMPTY = "queues.empty-transfers"


def wine(*command, expect=0, cwd=None, stdin=None, **variables):
    env = os.environ | {"PLANTED_ON": "OpenCL.dll"} | variables
    done = subprocess.run([UNDER_WINE, *command], input=stdin or b"", capture_output=True, cwd=cwd, env=env)
    output = (done.stdout + done.stderr).decode()
    assert expect is None or done.returncode == expect, output
    return output


def clquirks(*arguments, **options):
    return wine(TREE / "bin" / "clquirks.exe", *arguments, **options)


def of_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def workers():
    time.sleep(1)
    return subprocess.run(["pgrep", "-f", r"clquirks-worker\.exe"], capture_output=True, text=True).stdout.split()


def test_the_column_is_emulated_and_of_windows():
    matrix = read_matrix(TREE / "out")
    (device,) = matrix["devices"]
    assert device["emulated"] and device["instruction_set"].endswith("-windows") and "under Wine" in matrix["runs"][0]["os"]


def test_the_verdicts_are_those_of_linux_but_for_wines_own_lacks_and_faults():
    matrix = read_matrix(TREE / "out")
    explained = tomllib.loads(Path(__file__).with_name("wine-differences.toml").read_text())
    excused = {probe for reason in explained.values() for probe in reason["probes"]}
    linux, results = verdicts_of_baseline(), cells(matrix)
    lack = re.compile("library lacks cl|does not list cl_khr_fp64").search
    unexplained = {}
    for id, (status, failing) in verdicts_of(matrix).items():
        detail = results[id]["detail"]
        follows = status == "blocked" and any(f"builds on {probe}," in detail for probe in excused)
        if id not in linux or id in excused or follows or (status == "skip" and lack(detail)):
            continue
        lacked = {case for group in results[id].get("not_run", []) if lack(group["reason"]) for case in group["cases"]}
        if failing != linux[id][1] - lacked or (not lacked and status != linux[id][0]):
            unexplained[id] = (linux[id][0], status, detail[:200])
    assert unexplained == {} and len(results) > 600 and excused <= results.keys()


def planted_run(tmp_path, fault, *options):
    clquirks("run", "--driver", PLANTED, *options, "--out", tmp_path, PLANTED_FAULT=fault, PLANTED_FOLDER=of_windows(tmp_path))
    return cells(read_matrix(tmp_path))


def test_doubles_are_judged_as_on_linux(tmp_path):
    """Wine hides cl_khr_fp64, and MinGW's own functions would accuse the driver."""
    functions = ["trigonometry*", "hyperbolic-*", "exponentials", "logarithms", "*powers", "roots", "*-function*", "fused-*"]
    chosen = probe_flags(*(f"simulation.{name}" for name in functions))
    planted_run(tmp_path, "lists-doubles", *chosen, "--case", "*;double", "--case", "*;double2")
    linux, judged = verdicts_of_baseline(), verdicts_of(read_matrix(tmp_path))
    assert {id: failing for id, (_, failing) in judged.items() if failing - linux[id][1]} == {}
    assert [status for status, _ in judged.values()].count("pass") >= 12


@pytest.mark.parametrize(
    "fault, status, observed",
    [
        ("empty-read-crashes", "crash", "0xC0000005 (access violation) in clEnqueueReadBuffer"),
        ("empty-read-hangs", "timeout", "no answer for"),
        ("empty-read-leaves-a-child", "crash", "access violation"),
    ],
)
def test_a_fault_costs_its_own_case_and_leaves_no_process(tmp_path, fault, status, observed):
    (tmp_path / "errands").write_text("0\0")
    result = planted_run(tmp_path, fault, "--probe", EMPTY, "--case", "read", "--case", "write")[EMPTY]
    (case,) = result["cases"]
    assert (case["id"], case["status"]) == ("read", status) and observed in case["observed"] and "not_run" not in result
    assert status == "timeout" or case["backtrace"].startswith("#0 planted-library.dll+0x")
    assert (tmp_path / "answers").exists() == ("child" in fault) and workers() == []


def test_a_leak_costs_its_own_case(tmp_path):
    result = planted_run(tmp_path, "buffers-leak", "--probe", "queues.many-lifetimes", "--case", "buffers", "--case", "programs=20")
    assert "buffers" in [case["id"] for case in result["queues.many-lifetimes"]["cases"]]


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_a_partial_matrix_and_no_process(tmp_path, sent):
    command = [UNDER_WINE, TREE / "bin" / "clquirks.exe", "run", "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as runner:
        while sum(file.read_text().count("\n") for file in tmp_path.glob("*journal*")) < 6:
            assert runner.poll() is None
            time.sleep(0.2)
        runner.send_signal(sent)
    matrix = read_matrix(tmp_path)
    assert not matrix["runs"][0]["complete"] and workers() == []
    assert sent == signal.SIGKILL or (runner.returncode == 130 and len(matrix["results"]) >= 2)


@pytest.fixture
def registry():
    made = []

    def add(key, name, kind, value):
        made.append(rf"HKLM\{key}")
        wine("reg", "add", made[-1], "/v", name, "/t", kind, "/d", value, "/f")

    yield add
    for key in set(made):
        wine("reg", "delete", key, "/f", expect=None)


def drivers_found():
    """How many devices there are, and the drivers that are said not to load."""
    devices, end = json.JSONDecoder().raw_decode(output := clquirks("devices", "--json", expect=None))
    return len(devices), sorted(set(re.findall(r"[\w-]+\.dll", output[end:])))


def test_drivers_come_from_the_vendors_key(registry):
    for library, is_off in ((of_windows(PLANTED), "0"), (r"C:\gone\broken.dll", "0"), (r"C:\gone\off.dll", "1")):
        registry(r"SOFTWARE\Khronos\OpenCL\Vendors", library, "REG_DWORD", is_off)
    assert drivers_found() == (1, ["broken.dll"])


@pytest.mark.parametrize("kind", ["{4d36e968-e325-11ce-bfc1-08002be10318}", "{5c4c3332-344d-483c-8739-259e934c9cc8}"], ids=["adapter", "component"])
def test_drivers_come_from_devices(registry, kind):
    device = r"SYSTEM\CurrentControlSet\Enum\PCI\VEN_1002&DEV_FFFF\0"
    registry(device, "ClassGUID", "REG_SZ", kind)
    registry(device, "Driver", "REG_SZ", rf"{kind}\0099")
    registry(rf"SYSTEM\CurrentControlSet\Control\Class\{kind}\0099", "OpenCLDriverName", "REG_MULTI_SZ", r"C:\gone\of-device.dll")
    assert drivers_found() == (0, ["of-device.dll"])


def test_a_gate_is_red_where_a_gpu_has_no_driver(registry, tmp_path):
    registry(r"SYSTEM\CurrentControlSet\Enum\PCI\VEN_10DE&DEV_FFFF\0", "ClassGUID", "REG_SZ", "{4d36e968-e325-11ce-bfc1-08002be10318}")
    assert "NVIDIA's" in clquirks("run", "--probe", "limits.byte-order", "--strict", "--out", tmp_path, expect=3)


def test_the_zip_gives_a_page_from_one_file_in_any_folder_and_without_pocl(tmp_path):
    folder = tmp_path / "Meine Größen 測試"
    zipfile.ZipFile(TREE / "clquirks-windows.zip").extractall(folder)
    (script,) = folder.glob("*/make-matrix.cmd")
    temporary = of_windows(folder)
    command = ["cmd", "/c", f"set TMP={temporary}&& {script.name} --probe simulation.gray-scott-tuned"]
    wine(*command, cwd=script.parent, stdin=b"\r\n", CLQUIRKS_REFERENCE="none", BROWSER="true")
    out = script.parent / "clquirks-out"
    assert statuses(read_matrix(out))["simulation.gray-scott-tuned"] == "pass"
    assert "the host, since there is no PoCL" in (out / "matrix.html").read_text()
    assert list(folder.glob("clquirks-scratch-*")) == []


def test_check_runs_a_kernel_and_hides_the_users_folder(tmp_path):
    (home,) = [path for path in (TREE / "wine" / "drive_c" / "users").iterdir() if path.name != "Public"]
    kernel = tmp_path / "größe 測試.cl"
    kernel.write_bytes((SOURCE / "examples" / "sums.cl").read_text().replace("\n", "\r\n").encode("utf-16"))
    assert "right" in clquirks("check", kernel.name, cwd=tmp_path)
    kernel.write_text(rf"#error see c:/Users/{home.name}/a and C:\users\{home.name}\b" + "\n")
    report, _ = json.JSONDecoder().raw_decode(clquirks("check", kernel.name, "--json", cwd=tmp_path, expect=1))
    assert r"see ~/a and ~\b" in report["devices"][0]["log"]


def test_query_reads_what_powershell_saves():
    dump = SOURCE / "tests" / "fixtures" / "dumps" / "plain.txt"
    saved = dump.read_text().replace("\n", "\r\n").encode("utf-16")
    assert clquirks("query", "--clinfo", "-", stdin=saved) == clquirks("query", "--clinfo", dump) != ""


def test_fuzz_runs_and_a_seed_gives_the_same_kernel_and_values(tmp_path):
    assert "2 right, 0 failed" in clquirks("fuzz", "--seed", "1", "--count", "3", "--out", tmp_path / "findings")
    clquirks(*GENERATED, tmp_path / "windows")
    assert launches_in(tmp_path / "windows") == own_launches(tmp_path / "own") != {}


def test_a_fix_is_proven():
    fixes = {probe["id"] for probe in read_matrix(TREE / "out")["probes"] if "fix" in probe}
    assert {id for id, result in cells(read_matrix(TREE / "out")).items() if result["workaround"] == "works"} & fixes


def test_reproducers_of_both_kinds_compile_and_show_the_finding(tmp_path):
    probe = "simulation.trigonometry-unlike-lanes"
    clquirks("report", TREE / "out", "--probe", probe, "--out", tmp_path)
    (tmp_path / "source.cpp").write_text(clquirks("explain", probe, "--program"))
    assert len(re.findall("PROBE", (tmp_path / "repro.cpp").read_text())) == 0
    calls = re.findall(r"ENTRY\((\w+)\)", (SOURCE / "tools" / "stand-in" / "entries.def").read_text())
    (tmp_path / "OpenCL.def").write_text("LIBRARY OpenCL.dll\nEXPORTS\n" + "\n".join(calls))
    subprocess.run(["x86_64-w64-mingw32-dlltool", "-d", "OpenCL.def", "-l", "libOpenCL.a"], cwd=tmp_path, check=True)
    for name in ("repro", "source"):
        compiler = ["x86_64-w64-mingw32-g++-posix", "-std=c++20", "-w", "-static", "-I", TREE / "dependencies" / "include"]
        subprocess.run([*compiler, f"{name}.cpp", "-L.", "-lOpenCL", "-lquadmath", "-o", name], cwd=tmp_path, check=True)
        assert "observed" in wine(tmp_path / f"{name}.exe", expect=1)


def test_exec_refuses():
    assert "exec works only on Linux" in clquirks("exec", "--", "cmd", expect=2)
