"""Matrices arrive as attachments: damaged, saved by other programs, or with markup in their text."""

import json
import re

import pytest

from made_up import matrix, pocl, probe, save, with_text_everywhere
from outputs import MARKUP, NAMES, Tags, as_github_shows, contents, junit, merged, text_of
from product import clquirks

GOOD = matrix(pocl("3.1"), {"build.trivial-kernel": "fail"})
TEXT = json.dumps(GOOD, indent=2)
CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def changed(key, **fields):
    return json.dumps(GOOD | {key: [GOOD[key][0] | fields]})


def too_many_cells():
    devices = [pocl("3.1", id=str(i)) for i in range(1001)]
    return json.dumps(GOOD | {"devices": devices, "probes": [probe(f"build.{i}") for i in range(1000)]})


DAMAGED = {
    "is empty": "",
    "is cut short": TEXT[:-40],
    "is not JSON": "<!DOCTYPE html>",
    "is not UTF-8": TEXT.encode("utf-16-le"),
    "it holds a JSON array": "[]",
    'it has no "format"': "{}",
    "has format 2, and this clquirks reads format 1": json.dumps({"format": 2}),
    "results: expected an array": json.dumps(GOOD | {"results": {}}),
    'results[0]: status: unknown word "green"': changed("results", status="green"),
    "results[0]: seconds: type must be number": changed("results", seconds="1"),
    'the device "other" is not among the devices': changed("results", device="other"),
    "devices[0]: info: expected a boolean, a string or unsigned integers": changed("devices", info={"A": [-1]}),
    "is used twice": json.dumps(GOOD | {"devices": GOOD["devices"] * 2}),
    "must have 1 to 512 bytes": changed("devices", id="x" * 513),
    "limit of 32 levels": "[" * 100_000,
    "limit of 10000000 values": "[" + "0," * 10_000_000 + "0]",
    "1000000 cells": too_many_cells(),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_a_damaged_matrix_gets_its_name_and_the_cause(cause, tmp_path):
    content = DAMAGED[cause]
    (tmp_path / "bad.json").write_bytes(content.encode() if isinstance(content, str) else content)
    done = clquirks("merge", *save(tmp_path, [GOOD]), "bad.json", "--out", "out", expect=2, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert "bad.json" in line and cause in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", [["diff", "bad.json"], ["report", "--probe", "build.a", "--out", "out"]])
def test_the_other_commands_refuse_it_too(command, tmp_path):
    (tmp_path / "bad.json").write_text(TEXT[:-40])
    assert "bad.json: is cut short" in clquirks(*command, "bad.json", expect=2, cwd=tmp_path).stderr


def test_a_file_past_the_limit_of_size_is_refused(tmp_path):
    with open(tmp_path / "vast.json", "wb") as sparse:
        sparse.truncate((256 << 20) + 1)
    assert "larger than the limit" in clquirks("merge", "vast.json", "--out", "out", expect=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        changed("devices", info={"CL_DEVICE_TYPE": 2.0}),
        json.dumps({"later": [{}]} | GOOD, sort_keys=True),
    ],
    ids=["byte-order mark", "CRLF", "integers with a point", "sorted, with a later release's field"],
)
def test_how_it_was_saved_changes_nothing(saved, tmp_path):
    (tmp_path / "saved.json").write_bytes(saved.encode())
    clquirks("merge", tmp_path / "saved.json", "--out", tmp_path / "out")
    assert contents(tmp_path / "out") == contents(merged(tmp_path, GOOD))


def outputs_with(text, folder):
    out = merged(folder, with_text_everywhere(text))
    clquirks("report", out, "--probe", "build.trivial-kernel", "--out", out)
    return out


def test_text_adds_no_element_to_the_page_or_junit_and_nothing_to_the_program(tmp_path):
    plain, marked = outputs_with("MARK", tmp_path), outputs_with(MARKUP, tmp_path)
    assert Tags(text_of(marked, "matrix.html")).names == Tags(text_of(plain, "matrix.html")).names
    assert [node.tag for node in junit(marked).iter()] == [node.tag for node in junit(plain).iter()]
    assert "</script><script>" in junit(marked).find(".//failure").text
    assert text_of(marked, "repro.cpp") == text_of(plain, "repro.cpp")


@pytest.mark.parametrize("name", ["matrix.md", "report.md"])
@pytest.mark.parametrize("markup", [MARKUP, MARKUP.replace("`", "")], ids=["with backticks", "without"])
def test_text_stays_text_in_markdown(name, markup, tmp_path):
    plain, marked = [as_github_shows(outputs_with(text, tmp_path) / name) for text in ("MARK", markup)]
    structure = [[tag for tag in shown.names if tag not in ("code", "span")] for shown in (plain, marked)]
    assert structure[0] == structure[1]
    assert markup.splitlines()[0] in marked.text


def test_text_cannot_steer_a_terminal(tmp_path):
    marked = with_text_everywhere(MARKUP)
    passing = marked | {"results": [result | {"status": "pass"} for result in marked["results"]]}
    old, new, damaged = save(tmp_path, [passing, marked, marked | {"devices": []}])
    for arguments in (
        ["merge", new, "--out", "out"],
        ["merge", damaged, "--out", "out"],
        ["diff", old, new],
        ["diff", old, new, "--json"],
        ["report", new, "--probe", "build.trivial-kernel", "--out", "out"],
        ["report", old, "--probe", "build.trivial-kernel", "--out", "out"],
    ):
        done = clquirks(*arguments, expect=None, cwd=tmp_path)
        assert "MARK" in done.stdout + done.stderr
        assert not CONTROLS.search(done.stdout + done.stderr)


def test_a_path_in_a_matrix_is_neither_read_nor_written(tmp_path):
    (tmp_path / "private").write_text("the private file's contents")
    work = tmp_path / "work"
    work.mkdir()
    for path in (str(tmp_path / "private"), "../../private"):
        out = outputs_with(path, work)
        assert sorted(file.name for file in out.iterdir()) == [*NAMES, "report.md", "repro.cpp"]
        assert not any("private file's" in text_of(out, file.name) for file in out.iterdir())
    assert sorted(file.name for file in tmp_path.iterdir()) == ["private", "work"]
    assert (tmp_path / "private").read_text() == "the private file's contents"
