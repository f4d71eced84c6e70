"""Fixtures for the tests that use the built programs as a user would."""

import pytest

from product import FAULTY_LIBRARY


@pytest.fixture
def faulty(tmp_path):
    """Makes a driver with the named faults, and returns its path."""

    def make(*faults):
        link = tmp_path / "drivers" / ("+".join(faults) + ".so")
        link.parent.mkdir(exist_ok=True)
        link.symlink_to(FAULTY_LIBRARY)
        return link

    return make
