"""Each crash happens once, and every test then looks at what it left."""

import os
from pathlib import Path

import pytest

from tests.crashes.installation import Installation
from tests.crashes.scene import Crash
from tests.crashes.stage import Stage

COUNTS = pytest.StashKey()
CASES = [
    *(("postgresql", fault) for fault in ("web", "worker", "redis", "postgresql", "disk")),
    *(("sqlite", fault) for fault in ("web", "worker", "disk")),
]


def pytest_generate_tests(metafunc):
    if "crash" in metafunc.fixturenames:  # pytest groups tests by equal values, so each crash has its own.
        values = [pytest.param(case[0], case, id="-".join(case)) for case in CASES]
        metafunc.parametrize(("stage", "crash"), values, indirect=True, scope="module")


@pytest.fixture(scope="module")
def stage(request, find_program):
    with Installation() as installation:
        if request.param == "postgresql":
            debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
            installation.start_postgresql(Path(find_program("initdb", *debian)).resolve().parent)
            installation.start_redis(find_program("redis-server"))
        installation.start_youin()
        yield Stage(installation)


@pytest.fixture(scope="module")
def crash(request, stage):
    (database, fault), parts = request.param, stage.installation.parts
    if fault == "disk" and not stage.installation.disk.can_fill:
        give_up = pytest.fail if os.environ.get("YOUIN_TEST_SKIP_NOTHING") else pytest.skip
        give_up("this system does not allow a tmpfs of one's own (unshare --mount)")
    crash = Crash(stage, fault, is_patient=request.param == ("postgresql", "worker"))
    try:
        crash.happen()
    finally:
        for name, part in parts.items():
            print(f"--- {name}\n{part.said()[-6000:]}")
    request.config.stash.setdefault(COUNTS, []).append(f"{database}, {fault}: {crash.counts()}")
    return crash


def pytest_terminal_summary(terminalreporter, config):
    for line in config.stash.get(COUNTS, []):
        terminalreporter.write_line(line)
