"""Holds what another system's build gives against what this one's does."""

import json

from product import POCL, SOURCE, cells, clquirks

GENERATED = ["fuzz", "--generate-only", "--seed", "1", "--count", "200", "--out"]


def launches_in(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def own_launches(folder):
    clquirks(*GENERATED, folder)
    return launches_in(folder)


def verdicts_of_baseline():
    """What Debian's PoCL does under Linux on this processor: each probe's status and its failing cases."""
    (device,) = json.loads(clquirks("devices", "--driver", POCL, "--json").stdout)
    baseline = json.loads((SOURCE / "ci" / "baselines" / "pocl-3.1-debian.json").read_text())
    entries = {id: one.get("instruction_sets", {}).get(device["instruction_set"], one) for id, one in baseline["probes"].items()}
    return {id: (one["status"], set(one.get("cases", {}))) for id, one in entries.items() if not one.get("flaky")}


def verdicts_of(matrix):
    return {id: (result["status"], {case["id"] for case in result.get("cases", [])}) for id, result in cells(matrix).items()}
