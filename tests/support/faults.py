"""Putting a real server in a tight spot."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest

from tests.support.client import Refused


@contextmanager
def commits_held(server):
    """Holds the database's write lock, so that commands stay in flight for as long as a test needs."""
    with closing(sqlite3.connect(server.data / "fistful.db", timeout=30, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


async def refusal(clients, server, auth):
    """The error with which the server turns this `auth` away."""
    with pytest.raises(Refused) as refused:
        await clients.connect(server, auth)
    return refused.value.error


def logged(server, what):
    return [line for line in map(json.loads, server.log().splitlines()) if line["what"] == what]


def run_sql(path, sql, *values):
    with closing(sqlite3.connect(path, timeout=30)) as connection, connection:
        return connection.execute(sql, values).fetchall()
