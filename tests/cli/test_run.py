"""The commands that choose drivers and probes, and run them."""

import getpass
import json
import os
import pty
import re
import socket
import subprocess
from pathlib import Path

import jsonschema
import pytest

from product import CLQUIRKS, OUTPUT_FILES, POCL, SOURCE, all_probes, cells, clquirks, probe_flags, run, statuses

QUICK = "limits.allocation-above-maximum"
SETUP = {"queues.listed-device-gives-queue", "build.trivial-kernel"}
TWO_DEVICES = {"POCL_DEVICES": "pthread pthread"}


def devices(*arguments, **options):
    return json.loads(clquirks("devices", "--json", *arguments, **options).stdout)


def test_a_run_writes_four_files_and_ends_with_findings_and_workarounds(faulty, tmp_path):
    drivers = ["--driver", POCL, "--driver", faulty("allocation-limit-not-enforced", "claims-big-endian")]
    chosen = probe_flags(QUICK, "limits.byte-order")
    printed = clquirks("run", *drivers, *chosen, "--label", "lab 1", "--out", tmp_path / "out").stdout
    assert sorted(os.listdir(tmp_path / "out")) == sorted(OUTPUT_FILES)
    assert "expected CL_INVALID_BUFFER_SIZE" in printed and "workaround works" in printed and "[emulated]" in printed
    assert str(tmp_path / "out" / "matrix.html") in printed and "\r" not in printed

    text = (tmp_path / "out" / "matrix.json").read_text()
    matrix = json.loads(text)
    jsonschema.validate(matrix, json.loads((SOURCE / "docs" / "matrix.schema.json").read_text()))
    assert matrix["runs"][0]["label"] == "lab 1"
    assert statuses(matrix, "emulated") == {QUICK: "fail", "limits.byte-order": "fail", **dict.fromkeys(SETUP, "pass")}
    for private in (str(tmp_path), f"{Path.home()}/", f'"{socket.gethostname()}"', f'"{getpass.getuser()}"'):
        assert private not in text


def test_a_terminal_gets_one_line_of_progress(tmp_path):
    ours, theirs = pty.openpty()
    subprocess.run([CLQUIRKS, "run", "--driver", POCL, "--probe", QUICK, "--out", tmp_path], stdout=theirs, check=True)
    assert re.search(rb"\r\x1b\[K\[2/3\][^\n]*\r\x1b\[K\[3/3\]", os.read(ours, 10_000))


@pytest.mark.parametrize(
    "arguments,cause",
    [
        ([], "a command is needed"),
        (["run", "--nonesuch"], "--nonesuch"),
        (["run", "--suite", "pictures"], "pictures"),
        (["run", "--probe", "images.nonesuch*"], "images.nonesuch*"),
        (["run", "--suite", "images", "--probe", QUICK], "of the chosen suites"),
        (["run", "--shard", "0/2"], "0/2"),
        (["run", "--shard", "3/2"], "3/2"),
        (["run", "--jobs", "0"], "--jobs"),
        (["run", "--timeout", "soon"], "--timeout"),
        (["run", "--driver", "/nonesuch.icd"], "/nonesuch.icd"),
        (["run", "--driver", "."], "no .icd file"),
        (["run", "--baseline", "/nonesuch.json"], "/nonesuch.json"),
        (["run", "--baseline", "."], "no baseline"),
        (["explain", "trivial"], "did you mean build.trivial-kernel"),
        (["baseline", "/nonesuch.json", "--out", "b"], "/nonesuch.json"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(arguments, cause, tmp_path):
    done = clquirks(*arguments, expect=2, cwd=tmp_path)
    assert cause in done.stderr and done.stderr.count("\n") == 1
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    "arguments,cause",
    [(["--require", "Radeon"], "'Radeon' is missing"), (["--device", "Radeon"], "no device matches")],
)
def test_a_missing_device_is_exit_3_and_still_gives_a_matrix(arguments, cause, tmp_path):
    matrix = run(tmp_path, "--driver", POCL, "--probe", QUICK, *arguments, expect=3)
    assert cause in matrix["runs"][0]["problems"][0]


def test_a_library_that_does_not_load_is_named_with_the_loaders_reason(tmp_path):
    (tmp_path / "gone.icd").write_text("libnonesuch.so.1\n")
    arguments = ["--driver", tmp_path / "gone.icd", "--driver", POCL, "--probe", QUICK]
    (error,) = run(tmp_path / "out", *arguments)["runs"][0]["driver_errors"]
    assert "cannot open shared object file" in error["detail"]
    run(tmp_path / "out", *arguments, "--strict", expect=1)


def test_a_device_without_a_queue_is_one_finding_that_suggests_another(faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty("queue-refused"), "--driver", POCL, "--probe", QUICK)
    column = cells(matrix, "emulated")
    owner = column.pop("queues.listed-device-gives-queue")
    (healthy,) = [device for device in matrix["devices"] if not device["emulated"]]
    assert owner["status"] in ("fail", "quirk") and {result["status"] for result in column.values()} == {"blocked"}
    assert "CL_INVALID_VALUE" in owner["detail"] and f"try {healthy['name']}" in owner["detail"]


def test_a_gate_that_judged_nothing_is_red(faulty, tmp_path):
    arguments = ["--driver", faulty("image-limits-without-images"), "--suite", "images", "--strict"]
    assert "nothing ran" in run(tmp_path / "out", *arguments, expect=1)["runs"][0]["problems"][0]


def test_both_loaders_variables_are_read(faulty, tmp_path):
    listed = devices(env={"OCL_ICD_VENDORS": str(POCL), "OCL_ICD_FILENAMES": str(faulty("none"))})
    assert sorted(device["emulated"] for device in listed) == [False, True]
    assert len(devices("--driver", POCL, env={"OCL_ICD_FILENAMES": str(faulty("hostile-name"))})) == 1
    assert devices(env={"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}, expect=3) == []


def test_identical_devices_get_a_column_each_in_bus_order(faulty, tmp_path):
    matrix = run(tmp_path / "out", "--driver", faulty("listed-against-bus-order"), "--probe", QUICK, env=TWO_DEVICES)
    assert [(d["id"][-2:], d["info"]["CL_DEVICE_MAX_CLOCK_FREQUENCY"]) for d in matrix["devices"]] == [("-1", 1), ("-2", 2)]
    assert [result["status"] for result in matrix["results"]] == ["pass"] * 6
    assert devices("--driver", POCL, env=TWO_DEVICES) == devices("--driver", POCL, env=TWO_DEVICES)


def test_shards_and_isolation_give_the_statuses_of_the_whole(faulty, tmp_path):
    chosen = probe_flags(QUICK, "limits.byte-order", "simulation.vector-doubling")
    arguments = ["--driver", faulty("claims-big-endian"), *chosen]
    whole = statuses(run(tmp_path / "whole", *arguments))
    assert len(set(whole.values())) > 1
    assert statuses(run(tmp_path / "alone", *arguments, "--isolate", "--jobs", 1)) == whole
    first, second = (statuses(run(tmp_path / str(i), *arguments, "--shard", f"{i}/2")) for i in (1, 2))
    assert first.keys() & second.keys() == SETUP and first | second == whole


def test_risky_probes_are_skipped_on_a_gpu(faulty, tmp_path):
    risky = [id for id, probe in all_probes().items() if probe.get("risky")]
    results = cells(run(tmp_path / "out", "--driver", faulty("past-apple-geforce-9400m"), *probe_flags(*risky)))
    assert risky and all(results[id]["status"] == "skip" and "--risky" in results[id]["detail"] for id in risky)


def test_explain_gives_the_rule_the_reports_and_the_workarounds_code():
    probe = all_probes()["build.default-language-is-1x"]
    explained = clquirks("explain", probe["id"]).stdout
    for part in (probe["summary"], probe["rule"], probe["spec"], probe["reports"][0], probe["workaround"]):
        assert part in explained
    assert probe["workaround_code"].splitlines()[0] in explained
