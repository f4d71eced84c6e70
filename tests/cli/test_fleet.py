"""The steps of the pipelines, run as the pipelines run them."""

import os
import re
import subprocess

import pytest

from product import POCL, SOURCE, TREE, read_matrix

PROBE = ["--probe", "images.unused-image-argument"]


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    subprocess.run([SOURCE / "ci" / "fleet" / "build", "dist", TREE], cwd=folder, check=True)
    subprocess.run(["tar", "-xzf", "dist/clquirks.tar.gz"], cwd=folder, check=True)
    return folder / "clquirks" / "share" / "clquirks" / "fleet"


@pytest.fixture
def step(steps, tmp_path):
    def call(name, *arguments):
        env = {**os.environ, "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md")}
        return subprocess.run([steps / name, *arguments], cwd=tmp_path, env=env).returncode

    return call


def test_a_red_runner_still_reaches_the_page_and_the_summary(step, faulty, tmp_path):
    assert step("run", "matrices", "healthy", "portable", "--driver", POCL, *PROBE) == 0
    assert step("run", "matrices", "ill", "portable", "--driver", faulty("unused-3d-image-crashes-compiler"), *PROBE) == 1
    assert step("merge", "matrices", "public", "healthy", "ill") == 0
    assert len(read_matrix(tmp_path / "public")["devices"]) == 2
    for file in ("public/index.html", "summary.md"):
        assert "SIGSEGV in clBuildProgram" in (tmp_path / file).read_text()


def test_a_lost_gpu_and_a_silent_runner_are_red(step, tmp_path):
    assert step("run", "matrices", "gpu", "GeForce", "--driver", POCL, *PROBE) == 3
    assert step("merge", "matrices", "public", "gpu", "silent") == 1
    assert read_matrix(tmp_path / "public")["missing_runners"] == ["silent"]
    summary = (tmp_path / "summary.md").read_text()
    assert "silent" in summary and "GeForce" in summary


def test_no_report_at_all_is_red(step, tmp_path):
    assert step("merge", "matrices", "public", "gpu") == 1
    assert "No runner reported" in (tmp_path / "summary.md").read_text()


@pytest.mark.parametrize("pipeline", ["github.yml", "gitlab.yml"])
def test_the_pipelines_call_these_steps(pipeline):
    called = re.findall(r"fleet/(\w+) ", (SOURCE / "ci" / "pipelines" / pipeline).read_text())
    assert called == ["build", "run", "merge"]
