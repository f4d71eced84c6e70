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


def test_a_run_that_is_refused_leaves_nothing_to_upload(step, tmp_path):
    assert step("run", "matrices", "gpu", "cpu", "--driver", POCL, *PROBE) == 0
    assert step("run", "matrices", "gpu", "cpu", "--driver", "/nonesuch.icd") == 2
    assert os.listdir(tmp_path / "matrices" / "gpu") == []


def test_every_artifact_of_github_can_be_uploaded_again():
    text = (SOURCE / "ci" / "pipelines" / "github.yml").read_text()
    uploads = re.findall(r"uses: actions/upload-.*\n((?: {8}.*\n)+)", text)
    assert len(uploads) == 6 and all("overwrite: true" in each or "run_attempt" in each for each in uploads)


@pytest.mark.parametrize(
    "polls,cancels",
    [(["in_progress queued", "completed completed"], False), (["in_progress queued", "completed queued"], True)],
)
def test_an_offline_runner_is_given_up_once_the_others_have_ended(polls, cancels, step, tmp_path, monkeypatch):
    """This gh answers each poll with the next line of a file."""
    (tmp_path / "polls").write_text("\n".join(polls) + "\n")
    gh = tmp_path / "gh"
    gh.write_text('#!/bin/sh\ncase "$*" in\n*/7/cancel) touch cancelled ;;\n*) head -1 polls | xargs -n1; sed -i 1d polls ;;\nesac\n')
    gh.chmod(0o755)
    settings = {"GITHUB_REPOSITORY": "a/b", "GITHUB_RUN_ID": "7", "CLQUIRKS_POLL_SECONDS": "0"}
    for name, value in {**settings, "PATH": f"{tmp_path}:{os.environ['PATH']}"}.items():
        monkeypatch.setenv(name, value)
    assert step("github-watch", "0") == cancels
    assert (tmp_path / "cancelled").exists() == cancels and (tmp_path / "polls").read_text() == ""
