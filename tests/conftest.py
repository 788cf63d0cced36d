import os
import shutil

import pytest

from tests.server import Server


@pytest.fixture(scope="session")
def find_program():
    """The path of a program that a test needs. Without it the test is skipped, except in CI."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        give_up = pytest.fail if os.environ.get("YOUIN_TEST_SKIP_NOTHING") else pytest.skip
        return give_up(f"{names[0]} is not installed")

    return find


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running
