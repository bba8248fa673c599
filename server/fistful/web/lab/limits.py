"""How much the lab does for one request, and the workers that do it. docs/lab.md lists the main ones."""

from functools import cache
from typing import Literal

from fistful.web.lab.worker import Worker

MAX_REQUEST_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 20_000_000
MAX_FIGHTS = 100_000
# Fights times creatures, under each rule.
MAX_CREATURE_FIGHTS = 500_000
# The likely swings of one fight under all the rules together, and of all the fights.
MAX_SWINGS_OF_A_FIGHT = 60_000
MAX_SWINGS = 80_000_000
# Each attack of each different creature, at each different enemy. Every one needs exact odds under every rule.
MAX_MATCHUPS = 2_500
# Reports detail, and comparisons simulate, this many of the latest encounters.
LATEST_ENCOUNTERS = 20
# Well under what a connection may have waiting.
MAX_CSV_CHARACTERS = 2_000_000

PLACES = 8
Serving = Literal["page", "page_long", "typing", "worlds", "fights"]
SECONDS: dict[Serving, int] = {"page": 30, "page_long": 60, "typing": 30, "worlds": 60, "fights": 30}
# A world takes one for its reports, and two for a coming fight, so there is always one more for another world.
PROCESSES: dict[Serving, int] = {"page": 1, "page_long": 3, "typing": 1, "worlds": 3, "fights": 3}


@cache
def worker(serving: Serving) -> Worker:
    """The page needs no login, so GMs have workers that it cannot fill.

    "fights" is for Readiness and encounter odds, which must not wait for other worlds' reports. In the same way,
    "page_long" keeps the page's long jobs from holding up its quick ones, and "typing" keeps those from
    holding up the editor.
    """
    return Worker(PLACES, SECONDS[serving], PROCESSES[serving])


def close_workers() -> None:
    for serving in SECONDS:
        worker(serving).close()
    worker.cache_clear()
