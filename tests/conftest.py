import os
import shutil

import pytest

from annotator.runtime.offload import pool
from tests.server import Server

# Tests run side by side, and torch's threads wait for each other by spinning: with more, training crawls.
os.environ["LANGUAGE"] = "en"
os.environ.setdefault("OMP_NUM_THREADS", "1")
# Tests start hundreds of processes, and each would compile the whole project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A child process would not see a test's uncommitted rows. The servers that tests start do use children.
pool.is_enabled = False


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
