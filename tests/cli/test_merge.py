"""`merge` loses nothing, and shows what never arrived."""

import itertools

import pytest

from made_up import fleet, matrix, nvidia, pocl, probe
from outputs import NAMES, contents, junit, merged, text_of
from product import clquirks, probe_flags, read_matrix, run

PASS = {"build.a": "pass"}


def assert_not_green(out, cause):
    assert int(junit(out).get("errors")) > 0
    assert "<title>Incomplete" in text_of(out, "matrix.html")
    for name in ("matrix.html", "matrix.md", "junit.xml"):
        assert cause in text_of(out, name)


def test_every_order_gives_the_same_four_files(tmp_path):
    matrices = [
        matrix(pocl("3.1"), {"build.a": "pass", "images.b": "crash"}, "one"),
        matrix(pocl("3.1"), {"build.a": "fail"}, "two", suite_version="0.2.0"),
        matrix(nvidia("550.54.14"), {"limits.c": "quirk"}, "three"),
    ]
    first, *others = [contents(merged(tmp_path, *order)) for order in itertools.permutations(matrices)]
    assert all(other == first for other in others)


def test_many_files_give_what_their_merge_gives_again(tmp_path):
    out = merged(tmp_path, *fleet(70, 3))
    before = contents(out)
    assert len(read_matrix(out)["results"]) == 210
    clquirks("merge", out, out / "matrix.json", "--out", out)
    assert contents(out) == before


def test_a_probe_that_a_runner_never_had_is_not_run(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), PASS, "old"), matrix(pocl("5.0"), PASS | {"build.b": "pass"}, "new"))
    assert "| `build.b` | not run | pass |" in text_of(out, "matrix.md")
    assert [skipped.get("message") for skipped in junit(out).iter("skipped")] == ["not run"]


def test_the_newest_suite_describes_a_probe(tmp_path):
    versions = ["0.9.0", "0.10.0", "0.2.0"]
    matrices = [matrix(pocl("3.1"), PASS, v, [probe("build.a", summary=v)], suite_version=v) for v in versions]
    assert read_matrix(merged(tmp_path, *matrices))["probes"][0]["summary"] == "0.10.0"


def test_conflicting_results_are_all_kept_and_the_gravest_shows(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), PASS, "one"), matrix(pocl("3.1"), {"build.a": "crash"}, "two"))
    assert [result["status"] for result in read_matrix(out)["results"]] == ["pass", "crash"]
    assert "crash (conflict with pass)" in text_of(out, "matrix.md")
    assert junit(out).find(".//failure").get("message") == "crash (conflict with pass)"


def test_an_emulated_device_never_joins_a_real_column(tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), PASS), matrix(pocl("3.1", emulated=True), {"build.a": "fail"}))
    assert "| `build.a` | pass | **fail** |" in text_of(out, "matrix.md")


def test_an_expected_runner_that_never_reported_is_red_until_it_does(tmp_path):
    flags = ["--expect", "here", "--expect", "lost"]
    out = merged(tmp_path, matrix(pocl("3.1"), PASS, "here"), flags=flags, expect=1)
    assert read_matrix(out)["missing_runners"] == ["lost"]
    assert_not_green(out, "The runner lost is missing")

    merged(tmp_path, read_matrix(out), expect=1)
    whole = merged(tmp_path, read_matrix(out), matrix(pocl("5.0"), PASS, "lost"), flags=flags)
    assert "missing_runners" not in read_matrix(whole)
    assert junit(whole).get("errors") == "0"


def test_when_no_runner_reported_the_files_say_so(tmp_path):
    clquirks("merge", "--expect", "lost", "--out", tmp_path, expect=1)
    assert_not_green(tmp_path, "The runner lost is missing")


@pytest.mark.parametrize("flags,code", [([], 0), (["--expect", "runner"], 1)])
def test_an_incomplete_run_never_looks_green(flags, code, tmp_path):
    out = merged(tmp_path, matrix(pocl("3.1"), PASS, complete=False), flags=flags, expect=code)
    assert_not_green(out, "The run runner is incomplete")


def shard(device, part, label="runner", *flags):
    return matrix(device, {f"build.in-{part[0]}": "pass"}, label, id=part + label, flags=[f"--shard={part}", *flags])


@pytest.mark.parametrize(
    "others",
    [[], [shard(pocl("5.0"), "2/2")], [shard(pocl("3.1"), "2/2", "runner", "--suite=build")]],
    ids=["alone", "beside another driver's", "beside another selection's"],
)
def test_a_lost_shard_is_red_though_its_label_reported(others, tmp_path):
    out = merged(tmp_path, shard(pocl("3.1"), "1/2"), *others, flags=["--expect", "runner"], expect=1)
    assert_not_green(out, "Shards are missing for PoCL 3.1: of 2, only 1 reported")


def test_shards_may_differ_in_label_and_cpu(tmp_path):
    shards = [shard(pocl("3.1"), "1/2", "one"), shard(pocl("3.1", "cpu-znver3-Another CPU"), "2/2", "two")]
    assert junit(merged(tmp_path, *shards, flags=["--expect", "one"])).get("errors") == "0"


def test_merged_shards_equal_the_whole(faulty, tmp_path):
    chosen = probe_flags("build.undeclared-sampler-diagnosed", "build.invalid-source-fails", "limits.memory-sizes-nest")
    flags = ["--driver", faulty("undeclared-sampler-crashes"), *chosen]
    whole = run(tmp_path / "whole", *flags)
    for part in "12":
        run(tmp_path / part, *flags, "--shard", f"{part}/2", "--label", "gpu")
        assert junit(tmp_path / part).get("errors") == "0"
    clquirks("merge", tmp_path / "1", tmp_path / "2", "--expect", "gpu", "--out", tmp_path / "joined")
    joined = read_matrix(tmp_path / "joined")

    def essence(matrix):
        results = {(r["probe"], r["device"], r["status"], r["workaround"], r["detail"]) for r in matrix["results"]}
        return matrix["probes"], {device["id"] for device in matrix["devices"]}, results

    assert {result["status"] for result in whole["results"]} == {"pass", "crash"}
    assert essence(joined) == essence(whole)
    assert sorted(file.name for file in (tmp_path / "joined").iterdir()) == NAMES
    clquirks("diff", "--strict", tmp_path / "whole", tmp_path / "joined")


@pytest.mark.parametrize(
    "arguments,cause",
    [(["--out", "o"], "at least one MATRIX"), (["gone.json", "--out", "o"], "gone.json"), (["m.json"], "--out")],
)
def test_bad_arguments_get_one_line(arguments, cause, tmp_path):
    (line,) = clquirks("merge", *arguments, expect=2, cwd=tmp_path).stderr.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())
