"""`ctest -L SUITE` as a CI runner uses it. It must never be green without cause."""

import json
import os
import re
import subprocess

import pytest

from product import OUTPUT_FILES, POCL, TREE, all_probes, cells, ctest, read_matrix, statuses

# This profile is quick: with no image support, no probe of the images suite compiles anything.
NO_IMAGES = "image-limits-without-images"


@pytest.fixture
def folder(tmp_path):
    """A test folder of its own, since ctest writes its logs where it runs."""
    (tmp_path / "CTestTestfile.cmake").write_text(f'include("{TREE}/share/clquirks/ctest/Suites.cmake")')
    (tmp_path / "CTestCustom.cmake").write_text(f'include("{TREE}/share/clquirks/ctest/CTestCustom.cmake")')
    return tmp_path


def failed(done):
    return set(re.findall(r"^\s+\d+ - ([^@\s]+)", done.stdout.partition("tests FAILED")[2], flags=re.M))


def test_there_is_a_test_for_each_probe_and_device_under_its_suites_label_alone(folder, faulty):
    listing = ctest(folder, "--show-only=json-v1", "-L", "images", DRIVER=f"{POCL}:{faulty('hostile-name')}")
    names = [test["name"].split("@")[0] for test in json.loads(listing.stdout)["tests"]]
    images = [id for id in all_probes() if id.startswith("images.")]
    assert sorted(name for name in names if not name.startswith("clquirks.")) == sorted(images * 2)
    assert not (folder / "clquirks-out").exists()


def test_a_finding_is_red_until_a_baseline_knows_it_and_again_when_it_is_fixed(folder, faulty):
    arguments = ["-R", r"^images\.(unused-image-argument|sampled-read)@", "--output-on-failure"]
    driver = faulty("unused-3d-image-crashes-compiler")
    red = ctest(folder, *arguments, DRIVER=driver, BASELINE="none", expect=8)
    assert failed(red) == {"images.unused-image-argument"}
    assert "SIGSEGV in clBuildProgram" in red.stdout and "workaround works: " in red.stdout
    assert sorted(os.listdir(folder / "clquirks-out")) == sorted(OUTPUT_FILES)
    assert read_matrix(folder / "clquirks-out")["runs"][0]["complete"]

    subprocess.run(re.search("To accept the differences: (.*)", red.stdout)[1], shell=True, cwd=folder, check=True)
    (file,) = (folder / "baselines").iterdir()
    file.write_text(file.read_text().replace('sampled-read": {"status":"pass"', 'sampled-read": {"status":"fail"'))
    again = ctest(folder, *arguments, DRIVER=driver, BASELINE="baselines", expect=8)
    assert failed(again) == {"images.sampled-read"}
    assert "[fixed]" in again.stdout and "images.unused-image-argument [known]" in again.stdout
    assert f"{file} accepted 1 finding\n" in again.stdout


def test_no_driver_is_red(folder):
    done = ctest(folder, "-L", "images", expect=8, env={"OCL_ICD_VENDORS": str(folder), "OCL_ICD_FILENAMES": ""})
    assert "clquirks.drivers" in failed(done) and "no OpenCL device was found" in done.stdout
    assert read_matrix(folder / "clquirks-out")["runs"][0]["problems"]


@pytest.mark.parametrize(
    "choices,cause",
    [
        ({"REQUIRE": "GeForce"}, "'GeForce' is missing"),
        ({"REQUIRE": "cpu:gpu:portable"}, "'gpu:portable' is missing"),
        ({"DEVICE": "GeForce"}, "no device matches"),
        ({"DRIVER": "libnonesuch.so"}, "libnonesuch.so could not be listed"),
        ({"DRIVER": "/nonesuch.icd"}, "/nonesuch.icd"),
        ({"BASELINE": "/nonesuch.json"}, "/nonesuch.json"),
        ({"OUT": "/proc/version/out"}, "/proc/version/out"),
        ({}, "nothing ran"),
    ],
)
def test_it_is_red_and_says_why(choices, cause, folder, faulty):
    done = ctest(folder, "-L", "images", "--output-on-failure", expect=8, **{"DRIVER": faulty(NO_IMAGES), **choices})
    assert cause in done.stdout


def test_a_driver_that_fails_to_load_is_red_beside_a_healthy_one(folder, faulty):
    done = ctest(folder, "-R", "clquirks.drivers", DRIVER=f"{POCL}:{faulty('crashes-while-listing')}", expect=8)
    assert "crashes-while-listing.so could not be listed" in done.stdout


def test_a_cell_is_red_without_its_fixture(folder):
    done = ctest(folder, "-R", "^images.sampled-read@", "--fixture-exclude-any", "^clquirks$", DRIVER=POCL, expect=8)
    assert "images.sampled-read" in failed(done)


FILL, BYTES = "queues.fill-patterns", "limits.byte-order"
SETUP = {"queues.listed-device-gives-queue", "build.trivial-kernel"}


def probes_run(folder):
    return cells(read_matrix(folder / "clquirks-out")).keys() - SETUP


@pytest.mark.parametrize("pattern", ["images.border-colour", "^images.border-colour@"])
@pytest.mark.parametrize("choices", [{}, {"DRIVER": "/nonesuch.icd"}, {"DRIVER": POCL, "REQUIRE": "gpu"}])
def test_one_probe_is_red_when_its_device_has_gone(pattern, choices, folder):
    done = ctest(folder, "-R", pattern, expect=8, env={"OCL_ICD_VENDORS": str(folder), "OCL_ICD_FILENAMES": ""}, **choices)
    assert "images.border-colour" in failed(done)


def test_a_gpu_without_opencl_is_red_unless_a_cpu_is_what_is_required(folder):
    (folder / "dev").mkdir()
    (folder / "dev" / "kfd").touch()
    system = {"env": {"OCL_ICD_VENDORS": str(POCL), "OCL_ICD_FILENAMES": ""}, "SYSTEM_ROOT": folder}
    assert "has a GPU (/dev/kfd)" in ctest(folder, "-R", BYTES, expect=8, **system).stdout
    assert "'cpu' is met by" in ctest(folder, "-R", BYTES, REQUIRE="cpu", **system).stdout


def test_only_what_is_selected_runs_and_names_hold_no_release(folder):
    done = ctest(folder, "-R", f"{FILL}|{BYTES}|simulation.heat", "-LE", "simulation", "-j2", DRIVER=POCL)
    assert probes_run(folder) == {FILL, BYTES} and f"{FILL}@pocl " in done.stdout
    assert read_matrix(folder / "clquirks-out")["runs"][0]["flags"] == [f"--probe={BYTES}", f"--probe={FILL}"]
    listing = ctest(folder, "-N", "-LE", "simulation", DRIVER=POCL).stdout
    assert "images." in listing and "simulation" not in listing


def test_repeats_run_the_probe_again(folder, faulty):
    ctest(folder, "-R", FILL, "--repeat", "until-fail:3", DRIVER=POCL)
    driver = faulty("drops-one-fill")
    done = ctest(folder, "-R", FILL, "--repeat", "until-pass:2", DRIVER=driver)
    assert re.findall(rf"{FILL}@\S+ \.+\W*(Passed|Failed)", done.stdout) == ["Failed", "Passed"]
    cell = cells(read_matrix(folder / "clquirks-out"))[FILL]
    assert (cell["status"], cell["flaky"]) == ("fail", True)


def test_stopping_at_a_failure_leaves_what_was_found(folder, faulty):
    done = ctest(folder, "-R", f"{FILL}|{BYTES}", "--stop-on-failure", DRIVER=faulty("claims-big-endian"), expect=8)
    matrix = read_matrix(folder / "clquirks-out")
    assert statuses(matrix)[BYTES] == "fail" and "The matrix is in" in done.stdout
    assert matrix["runs"][0]["complete"] == (FILL in cells(matrix))


def test_a_finding_of_the_device_is_red_though_every_probe_passes(folder, faulty):
    done = ctest(folder, "-R", "queues.fill-one-element", DRIVER=faulty("drops-one-fill"), expect=8)
    assert failed(done) == {"clquirks.matrix"} and "queues.long-lived-process" in done.stdout


def test_a_refused_run_leaves_no_earlier_verdict(folder):
    ctest(folder, "-R", BYTES, DRIVER=POCL)
    ctest(folder, "-R", BYTES, DRIVER=POCL, BASELINE="/nonesuch.json", expect=8)
    assert not (folder / "clquirks-out" / "junit.xml").exists()
