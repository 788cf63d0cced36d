from contextlib import ExitStack

import pytest

from tests.installation.places import Place
from tests.server import scratch_environment


@pytest.fixture
def new_place(tmp_path):
    """Makes empty installations: on PostgreSQL where the tests have it, unless SQLite is asked for."""
    with ExitStack() as stack:

        def make(name, sqlite=False, **variables):
            environment = stack.enter_context(scratch_environment(tmp_path / name)) | variables
            return Place(environment | ({"YOUIN_DATABASE_URL": ""} if sqlite else {}))

        yield make
