"""The manual keeps up with the product."""

import re

import pytest

from markdown_pages import linked_files, prose
from product import SOURCE, all_probes, clquirks

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def test_the_catalogue_is_current():
    page = (SOURCE / "docs" / "catalogue.md").read_text()
    assert page == clquirks("list", "--markdown").stdout, "clquirks list --markdown > docs/catalogue.md"


def test_the_coverage_is_current():
    page = (SOURCE / "docs" / "coverage.md").read_text()
    printed = clquirks("devices", "--claims", "--matrix", SOURCE / "ci" / "matrices").stdout
    assert page == printed, "clquirks devices --claims --matrix ci/matrices > docs/coverage.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_probes_exist(page):
    assert [file for file in linked_files(page) if not file.exists()] == []
    named = re.findall(r"`((?:build|images|queues|limits|simulation)\.[a-z0-9-]+)`", prose(page))
    assert set(named) - all_probes().keys() - {"simulation.speed"} == set()


def test_every_option_is_described():
    manual = "".join(page.read_text() for page in PAGES)
    commands = re.findall(r"^  (\w+)  ", clquirks("--help").stdout, flags=re.M)
    options = {option for command in commands for option in re.findall(r"--[a-z-]+", clquirks(command, "--help").stdout)}
    assert len(commands) > 10 and [option for option in options if option not in manual] == []
