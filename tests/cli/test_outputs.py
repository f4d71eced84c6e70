"""matrix.json and its schema, matrix.md and junit.xml."""

import json
import re

import jsonschema
import pytest

from made_up import fleet, matrix, pocl
from outputs import FORMAT_1, NAMES, as_github_shows, contents, junit, merged, text_of
from product import POCL, SOURCE, clquirks, read_matrix, recorded_matrices, run, sample

SCHEMA = json.loads((SOURCE / "docs" / "matrix.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
EVERY_FIELD = json.loads((FORMAT_1 / "every-field-0.2.json").read_text())


def test_a_run_leaves_four_files_and_fits_the_schema(tmp_path):
    VALIDATOR.check_schema(SCHEMA)
    VALIDATOR.validate(run(tmp_path, "--driver", POCL, "--probe", "build.trivial-kernel"))
    assert sorted(file.name for file in tmp_path.iterdir()) == NAMES
    for recorded in sample(recorded_matrices(), 2):
        VALIDATOR.validate(recorded)


@pytest.mark.parametrize("file", sorted(FORMAT_1.glob("*.json")), ids=lambda file: file.stem)
def test_format_1_is_read_without_loss(file, tmp_path):
    original = json.loads(file.read_text())
    VALIDATOR.validate(original)
    assert read_matrix(merged(tmp_path, original, expect=int("missing_runners" in original))) == original


def test_the_schema_the_manual_and_the_reader_know_the_same_fields(tmp_path):
    manual = (SOURCE / "docs" / "matrix-format.md").read_text()
    assert set(EVERY_FIELD) == set(SCHEMA["properties"])
    for kind in ("run", "probe", "device", "result", "figure"):
        described = SCHEMA["$defs"][kind]
        assert {field for record in EVERY_FIELD[f"{kind}s"] for field in record} == set(described["properties"])
        for field in described["properties"]:
            assert f"`{field}`" in manual
            records = [{k: v for k, v in record.items() if k != field} for record in EVERY_FIELD[f"{kind}s"]]
            merged(tmp_path, EVERY_FIELD | {f"{kind}s": records}, expect=2 if field in described["required"] else 1)


def test_a_failed_write_leaves_the_earlier_files(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), {"build.a": "pass"}))
    before = contents(out)
    (out / "junit.xml").unlink()
    (out / "junit.xml").mkdir()
    assert "junit.xml" in clquirks("merge", FORMAT_1 / "pocl-6.0.json", "--out", out, expect=2).stderr
    assert sorted(file.name for file in out.iterdir()) == NAMES
    assert (out / "matrix.json").read_bytes() == before["matrix.json"]


def test_markdown_leads_with_the_gravest_finding(tmp_path):
    crash = {"status": "crash", "detail": "SIGSEGV in clBuildProgram", "workaround": "works"}
    out = merged(tmp_path, matrix(pocl("3.1"), {"build.a": "pass", "build.b": "quirk", "limits.c": crash}))
    text = text_of(out, "matrix.md")
    assert re.findall(r"^## (.*)", text, re.M) == ["Findings", "Workarounds", "Every probe", "Runs"]
    assert "\n\n- `limits.c`: crash (workaround works). `SIGSEGV in clBuildProgram`\n- `build.b`: quirk\n" in text
    assert as_github_shows(out / "matrix.md").names.count("table") == 2


@pytest.mark.parametrize("devices,probes", [(12, 350), (100, 150), (500, 5)])
def test_markdown_fits_an_issue_and_accounts_for_every_finding(devices, probes, tmp_path):
    text = text_of(merged(tmp_path, *fleet(devices, probes)), "matrix.md")
    assert len(text) <= 65536
    left_out = text.split("## Left out")[1]
    assert "the table of every probe" in left_out
    shown = len(re.findall(r"^- `.*?`: (quirk|fail|crash|timeout)", text, re.M))
    hidden = sum(map(int, re.findall(r"(\d+) findings?", left_out)))
    assert shown > 0 and shown + hidden == int(re.search(r"(\d+) findings", text)[1])


@pytest.mark.parametrize(
    "cell,outcome",
    [
        ("pass", None),
        ("quirk", "system-out"),
        ("skip", "skipped"),
        *[(status, "failure") for status in ("fail", "crash", "timeout", "blocked")],
        ({"status": "crash", "baseline": "known"}, "system-out"),
        ({"status": "quirk", "baseline": "new"}, "failure"),
        ({"status": "pass", "baseline": "fixed"}, "failure"),
        ({"status": "skip", "baseline": "changed"}, "failure"),
    ],
    ids=str,
)
def test_junit_is_red_where_a_gate_is(cell, outcome, tmp_path):
    root = junit(merged(tmp_path, matrix(pocl("3.1"), {"build.a": "pass", "build.b": cell})))
    assert [child.tag for child in root.find(".//testcase[@name='build.b']")] == [outcome] * bool(outcome)
    counts = [int(root.get(name)) for name in ("tests", "failures", "skipped", "errors")]
    assert counts == [2, outcome == "failure", outcome == "skipped", 0]


@pytest.mark.parametrize(
    "status,run_fields,cause",
    [
        ("skip", {}, "No probe gave a verdict"),
        ("pass", {"problems": ["the required device is missing"]}, "the required device is missing"),
        ("pass", {"driver_errors": [{"driver": "gpu.icd", "status": "crash", "detail": ""}]}, "gpu.icd listed no"),
    ],
)
def test_trouble_outside_the_cells_is_in_every_file(status, run_fields, cause, tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), {"build.a": status}, **run_fields))
    assert cause in junit(out).find(".//error").get("message")
    assert cause in text_of(out, "matrix.md").split("## Findings")[0]
    assert cause in text_of(out, "matrix.html").split("<h2>Findings")[0]


def test_an_emulated_column_is_marked_wherever_it_is_named(tmp_path):
    emulated = matrix(pocl("3.1", emulated=True), {"build.a": "crash", "build.b": {"status": "fail", "inherited": True}})
    emulated["figures"] = [EVERY_FIELD["figures"][0] | {"device": "pocl-3.1", "run": "run-runner"}]
    out = merged(tmp_path, emulated)
    texts = [text_of(out, name) for name in ("matrix.md", "matrix.html", "junit.xml")]
    for text in [*texts, clquirks("diff", out, out).stdout]:
        assert set(re.findall(r"PoCL 3\.1(?! Linux)(.{0,11})", text)) == {" (emulated)"}
    assert "1 emulated device: 2 findings (1 inherited)" in texts[0]
    assert "| `build.b` | **fail** (inherited) |" in texts[0]
    assert [failure.get("message") for failure in junit(out).iter("failure")] == ["crash", "fail (inherited)"]
    assert {case.get("classname") for case in junit(out).iter("testcase")} == {"pocl-3.1 (emulated)"}
