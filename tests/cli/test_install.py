"""The installed tree and the packages do the main job away from the checkout, as do projects that use them."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from markdown_pages import linked_files
from product import FULL, OUTPUT_FILES, POCL, SOURCE, TREE, ctest, read_matrix, statuses

ONE_PROBE = ["-L", "queues", "-R", "^queues.buffer-queries@"]
NOBODY = 65534


def call(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8", **options).stdout


def package(generator, folder):
    call("cpack", "--config", TREE / "CPackConfig.cmake", "-G", generator, "-B", folder)
    (file,) = folder.glob("clquirks*")
    return file


def assert_it_runs(prefix, out):
    call(prefix / "bin" / "clquirks", "run", "--driver", POCL, "--probe", "images.sampled-read", "--out", out, cwd="/")
    assert statuses(read_matrix(out))["images.sampled-read"] == "pass"
    assert "affected" in call(prefix / "bin" / "clquirks", "query", "--device", "nvidia", cwd="/")


@pytest.fixture(scope="module")
def prefix():
    """Installed and then moved, to a place that every user can reach."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        call("cmake", "--install", TREE, "--prefix", folder / "first")
        yield (folder / "first").rename(folder / "moved to")


def test_it_holds_the_data_and_no_path_of_the_checkout(prefix):
    data = prefix / "share" / "clquirks"
    for folder in ("matrices", "baselines"):
        assert sorted(os.listdir(data / folder)) == sorted(os.listdir(SOURCE / "ci" / folder))
    assert (data / "matrix.schema.json").exists() and (prefix / "share/doc/clquirks/LICENSE").exists()
    assert "--baseline" in call("man", "-l", prefix / "share" / "man" / "man1" / "clquirks.1")
    assert [file for file in prefix.rglob("*.cmake") if str(SOURCE) in file.read_text()] == []


def test_the_installed_manual_links_only_to_installed_files(prefix):
    links = [file for page in (prefix / "share" / "doc").rglob("*.md") for file in linked_files(page)]
    assert links and [link for link in links if not link.exists()] == []


def test_ctest_runs_in_the_tree_when_it_is_read_only(prefix):
    copy, temporary = prefix.with_name("read only"), prefix.with_name("temporary")
    shutil.copytree(prefix, copy, symlinks=True)
    temporary.mkdir()
    temporary.chmod(0o777)
    call("chmod", "-R", "a-w", copy)
    user = NOBODY if os.geteuid() == 0 else None
    done = ctest(copy / "share" / "clquirks" / "ctest", *ONE_PROBE, DRIVER=POCL, user=user, env={"TMPDIR": str(temporary)})
    (out,) = temporary.glob("clquirks-out-*")
    assert sorted(os.listdir(out)) == sorted(OUTPUT_FILES) and str(out) in done.stdout
    assert statuses(read_matrix(out))["queues.buffer-queries"] == "pass"
    assert out.stat().st_mode & 0o077 == 0
    assert {os.readlink(file) for file in (copy / "share").rglob("*") if file.is_symlink()} == {"/dev/null"}

    out.rename(temporary / "elsewhere")
    out.symlink_to("elsewhere")
    options = {"DRIVER": POCL, "user": user, "env": {"TMPDIR": str(temporary)}, "expect": 8}
    assert "not a folder of your own" in ctest(copy / "share/clquirks/ctest", *ONE_PROBE, "--output-on-failure", **options).stdout


def test_ctest_keeps_its_log_in_a_tree_that_is_writable(prefix, tmp_path):
    folder = shutil.copytree(prefix, tmp_path / "copy", symlinks=True) / "share" / "clquirks" / "ctest"
    ctest(folder, *ONE_PROBE, DRIVER=POCL)
    assert "queues.buffer-queries" in (folder / "Testing" / "Temporary" / "LastTest.log").read_text()


def test_the_tarball_runs(tmp_path):
    call("tar", "-xzf", package("TGZ", tmp_path / "dist"), "--strip-components=1", cwd=tmp_path)
    assert_it_runs(tmp_path, tmp_path / "out")


def test_the_debian_package_names_its_libraries_and_runs(tmp_path):
    deb = package("DEB", tmp_path / "dist")
    depends = call("dpkg-deb", "--field", deb, "Depends")
    assert "libuv1" in depends and "libopencl1" in depends and "-dev" not in depends
    call("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_it_runs(tmp_path / "root" / "usr", tmp_path / "out")


def assert_a_project_gets_tests_and_header(folder, way_in, *options):
    (folder / "app.c").write_text(
        "#include <clquirks_workarounds.h>\nint main(void) { return puts(clquirks_id_of(CLQUIRKS_BUILD_LONG_LOOP)) < 0; }\n"
    )
    (folder / "CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(app C)
        {way_in}
        add_executable(app app.c)
        target_link_libraries(app PRIVATE clquirks::workarounds)
        enable_testing()
        clquirks_add_tests()"""
    )
    build = folder / "build"
    call("cmake", "-G", "Ninja", "-S", folder, "-B", build, *options)
    call("cmake", "--build", build)
    assert call(build / "app") == "build.long-loop\n"
    assert "accepted 0 findings" in ctest(build, *ONE_PROBE, DRIVER=POCL).stdout
    assert statuses(read_matrix(build / "clquirks-out"))["queues.buffer-queries"] == "pass"


def test_find_package(prefix, tmp_path):
    assert_a_project_gets_tests_and_header(tmp_path, "find_package(clquirks REQUIRED)", f"-DCMAKE_PREFIX_PATH={prefix}")


@pytest.mark.skipif(not FULL or not (SOURCE / ".git").exists(), reason="builds the last commit from scratch")
def test_fetch_content(tmp_path):
    commit = call("git", "-C", SOURCE, "rev-parse", "HEAD").strip()
    way_in = f"""include(FetchContent)
        FetchContent_Declare(clquirks GIT_REPOSITORY "{SOURCE.as_uri()}" GIT_TAG {commit})
        FetchContent_MakeAvailable(clquirks)"""
    assert_a_project_gets_tests_and_header(tmp_path, way_in)
