"""Users' own launches as probes: `run --kernels`, and CLQUIRKS_KERNELS under CTest."""

import json
import re
import shutil
import struct

import pytest

from product import POCL, SOURCE, TREE, cells, clquirks, ctest, read_matrix, run, statuses

EVERY_FORM = SOURCE / "tests" / "fixtures" / "launches" / "every-form.cl"
DOUBLE = "kernel void k(global int* out, global const int* in) { out[get_global_id(0)] = 2 * in[get_global_id(0)]; }"


def launch(path, *tests, source=DOUBLE, config=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    sections = "".join(f"[test]\n{test}\n" for test in tests)
    path.write_text(f"/*!\n[config]\nkernel_name: k\n{config}\n{sections}!*/\n{source}\n")
    return path


def doubling(name, given, expected):
    return f"name: {name}\narg_out: 0 buffer int[1] {expected}\narg_in: 1 buffer int[1] {given}"


def run_kernels(tmp_path, *options, **keywords):
    return run(tmp_path / "out", "--driver", POCL, "--kernels", tmp_path / "k", *options, **keywords)


def own(matrix):
    return {probe: status for probe, status in statuses(matrix).items() if probe.startswith("kernels.")}


def test_every_form_of_argument_and_the_manuals_example_pass(tmp_path):
    (tmp_path / "k").mkdir()
    (tmp_path / "k" / "forms.cl").write_bytes(b"\xef\xbb\xbf" + EVERY_FORM.read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "k" / "sums.cl").write_text((SOURCE / "examples" / "sums.cl").read_text())
    matrix = run_kernels(tmp_path, "--strict")
    assert own(matrix) == {"kernels.forms": "pass", "kernels.sums": "pass"}
    assert not cells(matrix)["kernels.forms"].get("not_run")
    assert len(matrix["results"]) == 4, "only the set-up probes run beside them"


def test_each_test_is_a_case_and_a_crash_costs_one(tmp_path):
    source = "kernel void k(global int* out, global const int* in) { out[(long)*in / 9 << 44] = 2 * *in; }"
    tests = doubling("wrong", 1, 3), doubling("wild", 9, 18), doubling("also wrong", 2, 5), doubling("right", 2, 4)
    launch(tmp_path / "k" / "my blur" / "box.cl", *tests, source=source)
    cell = cells(run_kernels(tmp_path, "--strict", expect=1))["kernels.my-blur/box"]
    assert {case["id"]: case["status"] for case in cell["cases"]} == {"wrong": "fail", "also-wrong": "fail", "wild": "crash"}
    assert "expected argument 0[0] to be 3, observed 2" in cell["detail"]


def test_baselines_diff_and_query_take_them(tmp_path):
    file = launch(tmp_path / "k" / "a.cl", doubling("known", 1, 3), doubling("good", 1, 2))
    run_kernels(tmp_path)
    shutil.copytree(tmp_path / "out", tmp_path / "before")
    clquirks("baseline", tmp_path / "out", "--out", tmp_path / "baselines")
    run_kernels(tmp_path, "--baseline", tmp_path / "baselines")
    file.write_text(file.read_text().replace("int[1] 2", "int[1] 7"))
    red = clquirks("run", "--driver", POCL, "--kernels", file, "--baseline", "baselines", "--out", "out", cwd=tmp_path, expect=1)
    assert re.search(r"--kernels \S+ --device \S+ --probe kernels\.a --case good", red.stdout)
    assert "good" in clquirks("diff", "--strict", tmp_path / "before", tmp_path / "out", expect=1).stdout
    assert "kernels.a" in clquirks("query", "--driver", POCL, "--matrix", tmp_path / "out").stdout


def test_what_is_not_the_drivers_fault_is_no_finding(tmp_path):
    folder, right = tmp_path / "k", doubling("t", 1, 2)
    launch(folder / "no-kernel.cl", right + "\nkernel_name: other")
    launch(folder / "too-few.cl", "arg_out: 0 buffer int[1] 1")
    launch(folder / "huge-group.cl", right + "\nglobal_size: 1000000\nlocal_size: 1000000")
    launch(folder / "extension.cl", right, config="require_device_extensions: cl_none_such")
    launch(folder / "elsewhere.cl", right, config="device_regex: ^gfx[0-9]+")
    launch(folder / "compared.cl", doubling("t", 1, "compare"))
    launch(folder / "refused.cl", source="kernel void k( {", config="expect_build_fail: true")
    launch(folder / "not-refused.cl", config="expect_build_fail: true")
    assert {probe[8:]: status for probe, status in own(run_kernels(tmp_path)).items()} == {
        **dict.fromkeys(["no-kernel", "too-few"], "blocked"),
        **dict.fromkeys(["huge-group", "extension", "elsewhere", "compared"], "skip"),
        "refused": "pass",
        "not-refused": "fail",
    }


def numpy_file(descr, data):
    header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': (2,), }}".ljust(117).encode() + b"\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header + data


def test_data_and_sources_come_from_beside_the_launch(tmp_path):
    folder = tmp_path / "k"
    folder.mkdir()
    (folder / "double.h").write_text(DOUBLE)
    (folder / "a.cl").write_text('#include "double.h"\n#ifndef GIVEN\n#error\n#endif\n')
    test = 'global_size: 2\narg_out: 0 buffer int[2] file "the result.npy"\narg_in: 1 buffer int[2] file in.raw'
    config = "program_source_file: a.cl\nbuild_options: -DGIVEN\nkernel_name: k"
    (folder / "a.Program_Test").write_text(f"[config]\n{config}\n[test]\n{test}\n")
    looks_like_a_mark = 0xBFBBEF
    (folder / "in.raw").write_bytes(struct.pack("<2i", looks_like_a_mark, -5))
    (folder / "the result.npy").write_bytes(numpy_file("<i4", struct.pack("<2i", 2 * looks_like_a_mark, -10)))
    assert own(run_kernels(tmp_path, "--strict")) == {"kernels.a": "pass"}

    (folder / "the result.npy").write_bytes(numpy_file("<f4", bytes(8)))
    refused = clquirks("run", "--kernels", folder, "--out", tmp_path / "out", expect=2)
    assert re.search(r"a\.Program_Test:7: .*astype\('<i4'\)", refused.stderr)


@pytest.mark.parametrize(
    "files,cause",
    [
        ({"notes.txt": "x"}, "there is no .cl or .program_test file"),
        ({"a.cl": DOUBLE, "b.cl": "/*!\n[test]\nkernel_name: k\narg_in: 0 int x\n!*/"}, "b.cl:4: expected a number"),
        ({"a_b.cl": DOUBLE, "a-b.cl": DOUBLE}, "rename one"),
        ({"a.cl": "\0"}, "UTF-16"),
        ({"a.cl": " " * (16 << 20) + DOUBLE}, "larger than the limit"),
    ],
)
def test_a_bad_file_stops_the_run_before_it_starts(tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert cause in clquirks("run", "--kernels", tmp_path, "--out", tmp_path / "out", expect=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_pattern_adds_other_probes_or_chooses_among_the_launches(tmp_path):
    for name in "ab":
        launch(tmp_path / "k" / f"{name}.cl")
    assert list(own(run_kernels(tmp_path, "--probe", "kernels.b"))) == ["kernels.b"]
    both = run_kernels(tmp_path, "--probe", "limits.device-query-sizes")
    assert len(own(both)) == 2 and "limits.device-query-sizes" in statuses(both)
    assert "--kernels" in clquirks("run", "--suite", "kernels", "--out", tmp_path / "out", expect=2).stderr


def test_ctest_runs_them_under_their_label_and_is_red_for_a_bad_file(tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text(f'include("{TREE}/share/clquirks/ctest/Suites.cmake")')
    launch(tmp_path / "k" / "sub" / "right.cl", doubling("t", 1, 2))
    launch(tmp_path / "k" / "wrong.cl", doubling("t", 1, 3))
    choices = {"DRIVER": POCL, "KERNELS": "k"}
    red = ctest(tmp_path, "-L", "kernels", expect=8, **choices)
    assert re.findall(r"\d+ - ([^@\s]+)", red.stdout.partition("tests FAILED")[2]) == ["kernels.wrong"]
    assert own(read_matrix(tmp_path / "clquirks-out")) == {"kernels.sub/right": "pass", "kernels.wrong": "fail"}
    listed = json.loads(ctest(tmp_path, "--show-only=json-v1", "-L", "images", **choices).stdout)
    assert not [test for test in listed["tests"] if "kernels." in test["name"]]

    launch(tmp_path / "k" / "wrong.cl", "arg_in: nonsense")
    assert "wrong.cl:6: " in ctest(tmp_path, "-L", "kernels", "--output-on-failure", expect=8, **choices).stdout
