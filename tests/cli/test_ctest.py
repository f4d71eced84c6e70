"""`ctest -L SUITE` as a CI runner uses it. It must never be green without cause."""

import json
import os
import re
import subprocess

import pytest

from product import OUTPUT_FILES, POCL, TREE, all_probes, ctest, read_matrix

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


def test_no_driver_is_red(folder):
    done = ctest(folder, "-L", "images", expect=8, env={"OCL_ICD_VENDORS": str(folder), "OCL_ICD_FILENAMES": ""})
    assert "clquirks.drivers" in failed(done) and "no OpenCL device was found" in done.stdout
    assert read_matrix(folder / "clquirks-out")["runs"][0]["problems"]


@pytest.mark.parametrize(
    "choices,cause",
    [
        ({"REQUIRE": "GeForce"}, "'GeForce' is missing"),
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


def test_a_cell_is_red_without_its_suites_run(folder):
    done = ctest(folder, "-R", "^images.sampled-read@", "--fixture-exclude-any", "run", DRIVER=POCL, expect=8)
    assert "images.sampled-read" in failed(done)
