"""Dropping and coming back, and the server doing the same."""

import asyncio
import sys

import pytest

from tests.support.client import until
from tests.support.faults import commits_held, logged

ATTACK = {"id": "once", "type": "attack", "strikes": [{"attacker": "bob", "target": "goblin"}]}

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")


async def test_a_player_who_drops_between_roll_and_reply_gets_the_same_dice_and_misses_nothing(server, clients):
    table = await clients.table(server)
    server.load_dice(7, 5, 1, 1, 1)
    with commits_held(server):
        await table.ann.sio.emit("command", ATTACK)
        await table.ann.query("state")
        await table.ann.close()
    assert (await table.gm.event(4))["strikes"][0]["damage"] == 5
    for _ in range(3):
        await table.gm.attack("goblin", "bob")

    server.load_dice(20, 8)
    ann = await clients.connect(server, table.ann.auth, since=3)
    ack = await ann.sio.call("command", ATTACK)
    await ann.event(7)
    assert [event["seq"] for event in ann.events] == [4, 5, 6, 7]
    assert ack == {"ok": True, **ann.events[0]}
    assert (await table.gm.hp("goblin"), (await ann.query("state"))["seq"]) == (5, 7)


async def test_a_client_that_is_ahead_of_the_log_hears_of_new_events(table, clients):
    """As after a restore. Any ack tells it where the log now ends."""
    ann = await clients.connect(table.server, table.ann.auth, since=1_000)
    assert (await ann.query("state"))["seq"] == 3
    await table.gm.attack("goblin", "bob")
    await ann.event(4)
    assert len(ann.events) == 1


@needs_signals
async def test_sigterm_finishes_the_command_in_flight_and_refuses_new_ones(server, clients):
    table = await clients.table(server)
    with commits_held(server):
        attack = asyncio.create_task(table.ann.sio.call("command", ATTACK))
        await asyncio.sleep(0)
        await table.ann.query("state")
        server.process.terminate()
        while (await table.gm.command("no such command"))["error"]["code"] != "stopping":
            pass
    ack = await attack
    assert (ack["ok"], await asyncio.to_thread(server.process.wait, 30)) == (True, 0)
    server.start()
    assert await (await clients.connect(server, table.ann.auth)).sio.call("command", ATTACK) == ack


@needs_signals
async def test_sigterm_ends_the_server_even_if_a_commit_hangs(server, clients):
    table = await clients.table(server)
    with commits_held(server):
        await table.ann.sio.emit("command", ATTACK)
        await table.ann.query("state")
        assert await asyncio.to_thread(server.stop) == 0
    assert logged(server, "stopped without waiting")
    await until(lambda: not table.ann.sio.connected)
