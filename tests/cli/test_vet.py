"""`clquirks vet` says whether a matrix can be published."""

import json

import pytest

from product import SOURCE, clquirks

RECORDED = SOURCE / "ci" / "matrices" / "nvidia-580.178.04-h100-80gb-hbm3.json"


def test_a_whole_run_on_a_real_driver_is_fit():
    assert "fit to publish" in clquirks("vet", RECORDED).stdout


def test_a_thorough_run_is_fit(tmp_path):
    matrix = json.loads(RECORDED.read_text())
    probes = json.loads(clquirks("list", "--json").stdout)
    widened = {probe["id"]: probe["cases"] for probe in probes if probe.get("default_cases")}
    passes = [result for result in matrix["results"] if result["probe"] in widened and result["status"] == "pass"]
    assert passes
    for result in passes:
        result["asked"] = widened[result["probe"]]
    (tmp_path / "matrix.json").write_text(json.dumps(matrix))
    assert "fit to publish" in clquirks("vet", tmp_path).stdout


@pytest.mark.parametrize(
    "part, change, objection",
    [
        ("devices", {"emulated": True}, "is emulated"),
        ("devices", {"settings": {"OPENCL_LAYERS": "x.so"}}, "setting OPENCL_LAYERS"),
        ("runs", {"complete": False}, "did not finish"),
        ("runs", {"label": "/Users/someone/x"}, "home folder: /Users/someone"),
        ("runs", {"label": "/home/runner/x"}, "home folder: /home/runner"),
        ("runs", {"label": "/home/conda/x"}, "home folder: /home/conda"),
        ("results", {"log": r"in C:\Users\someone\k.cl"}, r"home folder: \Users\someone"),
        ("results", {"asked": ["one"]}, "lacks the default cases of 1 of"),
        ("probes", {"suite": "kernels"}, "--kernels"),
    ],
)
def test_what_is_not_fit_is_named(tmp_path, part, change, objection):
    matrix = json.loads(RECORDED.read_text())
    matrix[part][0] |= change
    (tmp_path / "matrix.json").write_text(json.dumps(matrix))
    assert objection in clquirks("vet", tmp_path, expect=1).stdout
