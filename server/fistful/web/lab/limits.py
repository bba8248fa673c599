"""How much the lab does for one request, and the two workers that do it. docs/lab.md lists these limits."""

from functools import cache
from typing import Literal

from fistful.web.lab.worker import Worker

MAX_REQUEST_BYTES = 500_000
MAX_UPLOAD_BYTES = 20_000_000
MAX_FIGHTS = 100_000
# Fights times creatures, under each rule.
MAX_CREATURE_FIGHTS = 500_000
# Reports detail, and comparisons simulate, this many of the latest encounters.
LATEST_ENCOUNTERS = 20
# Well under what a connection may have waiting.
MAX_CSV_CHARACTERS = 2_000_000

PLACES = 8
SECONDS = {"page": 30, "worlds": 60}


@cache
def worker(serving: Literal["page", "worlds"]) -> Worker:
    """The page needs no login, so GMs have a worker and a queue that it cannot fill."""
    return Worker(PLACES, SECONDS[serving])


def close_workers() -> None:
    worker("page").close()
    worker("worlds").close()
    worker.cache_clear()
