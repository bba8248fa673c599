import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.client import Clients
from tests.support.server import Server

# Seeded and quick by default. scripts/checks/fuzz.py asks for the long profile.
_SHARED = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", derandomize=True, max_examples=60, **_SHARED)
settings.register_profile("long", derandomize=False, max_examples=int(os.environ.get("FUZZ_EXAMPLES", 3000)), **_SHARED)
settings.load_profile("quick")


def pytest_sessionstart():
    # Even with a seed, Hypothesis draws on the constants of whichever of our modules are imported by then. So a test's
    # examples would vary with the tests that ran before it, and no setting turns that off.
    if settings().derandomize:
        pytest.MonkeyPatch().setattr("hypothesis.internal.conjecture.providers.is_local_module_file", lambda _: False)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Each worker's share starts with long tests and then the browser's, so that none is left running alone."""
    workers, total = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1)), len(items)
    long = [item for item in items if item.get_closest_marker("long")]
    early = dict.fromkeys(long + [item for item in items if "chromium" in item.fixturenames])
    items[:] = [item for item in items if item not in early]
    for worker in range(workers):
        start = total * worker // workers
        items[start:start] = list(early)[worker::workers]


def pytest_collection_finish():
    # Full collections of garbage would take a tenth of the time, going through modules, tests and caches.
    gc.freeze()
    gc.set_threshold(700, 10, 1_000)


def pytest_sessionfinish():
    # pytest would collect it five more times, for seconds.
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """Worlds share nothing, so tests that leave the process alone can all use one."""
    with Server(tmp_path_factory.mktemp("shared")) as server:
        yield server


@pytest.fixture
def server(tmp_path):
    """A server of the test's own, to kill or restart."""
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
async def clients():
    async with Clients() as clients:
        yield clients


@pytest.fixture
async def table(shared_server, clients):
    """A new world with a GM, the players ann (who owns bob) and ben, and a goblin."""
    return await clients.table(shared_server)
