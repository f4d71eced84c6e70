"""Where the built product is, and how to call it."""

import functools
import json
import os
import subprocess
import zlib
from pathlib import Path
from subprocess import PIPE, STDOUT

SOURCE = Path(__file__).resolve().parents[2]
TREE = Path(os.environ.get("CLQUIRKS_TEST_TREE", SOURCE / "build"))
CLQUIRKS = TREE / "bin" / "clquirks"
FAULTY_LIBRARY = TREE / "lib" / "clquirks" / "libclquirks-faulty.so"
POCL = Path("/etc/OpenCL/vendors/pocl.icd")

# ci/full sets this. Without it, slow sweeps take a sample.
FULL = os.environ.get("CLQUIRKS_TEST_FULL") == "1"

OUTPUT_FILES = ("matrix.json", "matrix.md", "matrix.html", "junit.xml")
FINDINGS = {"quirk", "fail", "crash", "timeout"}


def sample(items, size):
    """All of the items in a full run, else `size` of them, evenly spread from a start that the commit decides."""
    items = list(items)
    if FULL or len(items) <= size:
        return items
    commit = subprocess.run(["git", "rev-parse", "HEAD"], cwd=SOURCE, capture_output=True).stdout
    start = zlib.crc32(commit)
    return [items[(start + i * len(items) // size) % len(items)] for i in range(size)]


def clquirks(*arguments, expect=0, env=None, **options):
    """Runs the program, and checks its exit code unless `expect` is None."""
    done = subprocess.run(
        [CLQUIRKS, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env={**os.environ, **(env or {})},
        **options,
    )
    assert expect is None or done.returncode == expect, f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def ctest(folder, *arguments, expect=0, env=None, user=None, **choices):
    """Runs ctest in a folder. `DRIVER=...` sets CLQUIRKS_DRIVER, and no such variable is inherited."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("CLQUIRKS_", "CTEST_"))}
    variables |= {"PWD": str(folder), **(env or {}), **{f"CLQUIRKS_{k}": str(v) for k, v in choices.items()}}
    command = ["ctest", *arguments]
    done = subprocess.run(command, cwd=folder, env=variables, user=user, stdout=PIPE, stderr=STDOUT, encoding="utf-8")
    assert done.returncode == expect, done.stdout
    return done


def read_matrix(folder):
    return json.loads((Path(folder) / "matrix.json").read_text())


def run(out, *arguments, **options):
    """`clquirks run`, returning the matrix."""
    clquirks("run", "--out", out, *arguments, **options)
    return read_matrix(out)


def cells(matrix, device_text=""):
    """The results by probe id, for the one device whose id holds this text."""
    (device,) = [d["id"] for d in matrix["devices"] if device_text in d["id"]]
    return {r["probe"]: r for r in matrix["results"] if r["device"] == device}


def statuses(matrix, device_text=""):
    return {probe: result["status"] for probe, result in cells(matrix, device_text).items()}


def probe_flags(*probes):
    return [word for probe in probes for word in ("--probe", probe)]


@functools.cache
def all_probes():
    """The catalogue, by id."""
    return {probe["id"]: probe for probe in json.loads(clquirks("list", "--json").stdout)}


def planted_evidence():
    """(area, fault, probes) for each fault that is the evidence that some probes can fail."""
    files = sorted((SOURCE / "tests" / "evidence").glob("*.json"))
    return [(file.stem, fault, probes) for file in files for fault, probes in json.loads(file.read_text()).items()]


def recorded_matrices():
    return [json.loads(file.read_text()) for file in sorted((SOURCE / "ci" / "matrices").glob("*.json"))]
