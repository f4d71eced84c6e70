"""An output folder never holds an earlier run's verdict for a later one, and loses nothing."""

import json
import os
import resource
import signal
import subprocess
import xml.etree.ElementTree as xml

import pytest

from product import CLQUIRKS, OUTPUT_FILES, POCL, cells, clquirks, probe_flags, read_matrix, run, statuses

VICTIM, OTHER = "limits.allocation-above-maximum", "limits.byte-order"
QUICK = ["--driver", POCL, "--probe", VICTIM, "--label", "lab"]


def contents(folder, suffix=""):
    return {name: (folder / (name + suffix)).read_bytes() for name in OUTPUT_FILES}


@pytest.fixture
def green(tmp_path):
    run(tmp_path / "out", *QUICK)
    return tmp_path / "out"


@pytest.fixture
def hanging(faulty):
    return ["--driver", faulty("hangs-and-ignores-sigterm"), "--timeout", "6", "--jobs", "1", *probe_flags(VICTIM, OTHER)]


def start(out, arguments):
    """A run that has got past its set-up."""
    runner = subprocess.Popen([CLQUIRKS, "run", "--out", out, *arguments], stdout=subprocess.PIPE)
    while b"build.trivial-kernel" not in runner.stdout.readline():
        assert runner.poll() is None
    return runner


@pytest.mark.parametrize("mistake", ["--baseline=/nonesuch", "--probe=nonesuch", "--jobs=0", "--shard=3/2", "--nonesuch"])
def test_a_refused_run_sets_the_earlier_results_aside(mistake, green):
    earlier = contents(green)
    clquirks("run", *QUICK, mistake, "--out", green, expect=2)
    assert contents(green, ".previous") == earlier and len(os.listdir(green)) == len(OUTPUT_FILES)
    clquirks("merge", green, "--expect", "lab", "--out", green.parent / "merged", expect=2)
    run(green, *QUICK)
    assert sorted(os.listdir(green)) == sorted(OUTPUT_FILES)


def test_a_refused_gate_of_merge_leaves_no_verdict(green, tmp_path):
    merged = tmp_path / "merged"
    clquirks("merge", green, "--expect", "lab", "--out", merged)
    clquirks("merge", merged, green, "--expect", "lab", "--out", merged)
    clquirks("merge", tmp_path / "nonesuch", "--expect", "lab", "--out", merged, expect=2)
    assert not (merged / "junit.xml").exists()


def test_a_full_disk_loses_nothing_and_is_not_green(green):
    """A limit on the size of files stands for the full disk: writes fail in the same places."""
    earlier = contents(green)

    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(earlier["matrix.html"]) // 2,) * 2)

    done = clquirks("run", "--out", green, *QUICK, expect=2, preexec_fn=limit_file_size, restore_signals=False)
    assert "cannot write" in done.stderr and "matrix.html" in done.stderr
    assert contents(green, ".previous") == earlier and not (green / "junit.xml").exists()


@pytest.mark.skipif(subprocess.run(["unshare", "-rm", "true"]).returncode != 0, reason="needs a mount namespace")
@pytest.mark.parametrize("limit", ["size=16k", "size=40k", "nr_inodes=14"])
def test_a_full_temporary_folder_is_not_the_drivers_fault(limit, tmp_path):
    script = f'mount -t tmpfs -o {limit} none "$TMPDIR" && exec "$@"'
    (tmp_path / "small").mkdir()
    command = ["unshare", "-rm", "sh", "-c", script, "sh", CLQUIRKS, "run", "--driver", POCL, "--probe", "build.l*"]
    env = {**os.environ, "TMPDIR": str(tmp_path / "small")}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 2 and "No space left" in done.stderr, done.stdout
    assert read_matrix(tmp_path / "clquirks-out")["results"] == []


def test_an_unwritable_folder_is_refused_before_any_probe_runs():
    done = clquirks("run", "--driver", POCL, "--out", "/proc/version/out", expect=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert "/proc/version/out" in done.stderr


def test_a_second_run_into_a_folder_is_refused(hanging, tmp_path):
    out = tmp_path / "out"
    with start(out, hanging) as runner:
        assert "another run is writing" in clquirks("run", *QUICK, "--out", out, expect=2).stderr
        assert (out / "junit.xml").exists()
        runner.terminate()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_is_not_green_and_resumes(stop, hanging, green, tmp_path):
    out = green
    with start(out, [*hanging, "--label", "lab"]) as runner:
        runner.send_signal(stop)
    assert runner.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert read_matrix(out)["runs"][0]["complete"] is False
    assert "incomplete" in (out / "matrix.md").read_text().lower()
    assert xml.parse(out / "junit.xml").find(".//error") is not None
    assert "incomplete" in clquirks("baseline", out, "--out", tmp_path / "baselines", expect=2).stderr
    clquirks("merge", out, "--expect", "lab", "--out", tmp_path / "merged", expect=1)
    clquirks("diff", out, out, "--strict", expect=1)
    settled = [json.loads(line)["probe"] for line in (out / "journal.jsonl").read_text().splitlines()[1:]]

    assert "same ones" in clquirks("run", "--out", out, "--resume", "--driver", POCL, expect=2).stderr
    assert "same ones" in clquirks("run", "--out", out, "--resume", *hanging, env={"POCL_AFFINITY": "1"}, expect=2).stderr
    without_its_device = ["--driver", POCL, *hanging[2:]]
    assert "has not come back" in clquirks("run", "--out", out, "--resume", *without_its_device, expect=3).stderr
    assert read_matrix(out)["runs"][0]["complete"] is False

    resumed = clquirks("run", "--out", out, "--resume", *hanging, "--driver", POCL)
    assert "build.trivial-kernel" in settled and not any(f"{probe} on " in resumed.stdout for probe in settled)
    assert read_matrix(out)["runs"][0]["complete"] is True
    assert statuses(read_matrix(out), "emulated")[VICTIM] == "timeout" and OTHER in cells(read_matrix(out), "emulated")
    assert sorted(os.listdir(out)) == sorted(OUTPUT_FILES)


def test_the_journal_outlives_a_device_that_died(faulty, tmp_path):
    driver, out = faulty("dies-for-good"), tmp_path / "out"
    later = "limits.invalid-dimension-count"
    chosen = ["--driver", driver, "--jobs", 1, "--timeout", 6, *probe_flags(VICTIM, later)]
    assert statuses(run(out, *chosen, expect=3))[later] == "blocked"
    run(out, *chosen, "--resume", expect=3)
    driver.with_suffix(".memory").unlink()
    assert set(statuses(run(out, *chosen, "--resume")).values()) == {"pass"}
