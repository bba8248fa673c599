"""One authenticated browser tab or script."""

import asyncio

from fistful.store.browsers import Browser
from fistful.table.access import Viewer
from fistful.web.allowance import Allowance
from fistful.web.wire import Line

BURST_SECONDS = 10


class Seat:
    """What all of a user's connections to a world share, so that more tabs buy no more of the server."""

    def __init__(self, command_rate: int) -> None:
        self.allowance = Allowance(command_rate, command_rate * BURST_SECONDS)
        # Only one of a user's commands waits for the world at a time, so others get their turn.
        self.turn = asyncio.Lock()


class Connection:
    def __init__(self, line: Line, browser: Browser, seat: Seat) -> None:
        self.line = line
        self.browser = browser
        self.seat = seat
        self.viewer = Viewer(browser.user, browser.gm)
        self.catching_up = False
        self.dismissed = False
