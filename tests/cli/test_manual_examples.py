"""Each page of the manual opens with commands that work. They run as in a built checkout, with PoCL as the one driver."""

import os
import re
import subprocess

import pytest

from applications import only_driver
from product import POCL, SOURCE, TREE, sample

GENERATED = ("catalogue.md", "coverage.md")
PAGES = [page for page in sorted((SOURCE / "docs").glob("*.md")) if page.name not in GENERATED]


def opening_blocks(page):
    """(language, file, text) of each block before the first section."""
    return re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page.read_text().split("\n## ")[0], flags=re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_it_opens_with_commands_and_quotes_files_as_they_are(page):
    assert "sh" in [language for language, _, _ in opening_blocks(page)]
    assert [file for _, file, text in opening_blocks(page) if file and text not in (SOURCE / file).read_text()] == []


@pytest.mark.parametrize("page", sample(PAGES, 5), ids=lambda page: page.name)
def test_the_commands_work(page, tmp_path):
    (tmp_path / "build").mkdir()
    for name in ("build/bin", "build/lib", "build/cmake_install.cmake", "ci", "examples"):
        (tmp_path / name).symlink_to(TREE / name.removeprefix("build/") if "/" in name else SOURCE / name)
    (tmp_path / "build" / "CTestTestfile.cmake").write_text(f'include("{TREE}/share/clquirks/ctest/Suites.cmake")')
    env = {name: value for name, value in os.environ.items() if not name.startswith(("CLQUIRKS_", "CTEST_"))}
    env |= only_driver(POCL, tmp_path) | {"PATH": f"{TREE}/bin:{env['PATH']}", "PWD": str(tmp_path)}
    script = "".join(text for language, _, text in opening_blocks(page) if language == "sh")
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout, done.stdout + done.stderr
