"""`clquirks vet` says whether a matrix can be published."""

import json

import pytest

from product import SOURCE, clquirks

RECORDED = SOURCE / "ci" / "matrices" / "nvidia-580.178.04-h100-80gb-hbm3.json"


def test_a_whole_run_on_a_real_driver_is_fit():
    assert "fit to publish" in clquirks("vet", RECORDED).stdout


@pytest.mark.parametrize(
    "part, change, objection",
    [
        ("devices", {"emulated": True}, "is emulated"),
        ("devices", {"settings": {"OPENCL_LAYERS": "x.so"}}, "setting OPENCL_LAYERS"),
        ("runs", {"complete": False}, "did not finish"),
        ("runs", {"label": "/Users/someone/x"}, "home folder: /Users/someone"),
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
