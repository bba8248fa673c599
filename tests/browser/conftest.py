from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("tests.browser.game")

from tests.browser.foundry import Chromium, Foundry  # noqa: E402
from tests.browser.game import Game  # noqa: E402


@pytest.fixture(scope="session")
def chromium():
    with Chromium() as chromium:
        yield chromium


@pytest.fixture
def new_game(chromium, shared_server):
    """Whatever a test does, its browsers must log no error and its world must replay clean."""
    games = []
    with ExitStack() as stack:

        def make(server=shared_server, **options):
            games.append(Game(stack.enter_context(Foundry(chromium, **options)), server))
            return games[-1]

        yield make
        for game in games:
            game.assert_replays()
            assert [text for seat in game.foundry.seats for text in seat.warnings if "deprecated" in text] == []


@pytest.fixture
def game(new_game):
    return new_game()
