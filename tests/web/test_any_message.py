"""Whatever a client sends gets a result or a coded error, and whatever is accepted can be replayed."""

import asyncio
import json
import secrets

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.store.database import Database
from fistful.store.formats.recordings import read_recording
from fistful.store.log import Log
from fistful.store.transfer import export_lines, import_recording
from fistful.store.worlds import find_world
from fistful.table.replay import replay
from fistful.web.wire.packets import MAX_DEPTH, read_json
from tests.support.client import Clients
from tests.support.creatures import BOB
from tests.support.mutations import mutated
from tests.support.raw import raw
from tests.web.test_roles import MESSAGES

TOKENS = {"one": {"name": "Stranger", "hidden": True}}
STRIKE = {"attacker": "bob", "target": "goblin", "attack": "Sword", "routine": True, "effect": ""}
RICHER = [
    {"type": "attack", "strikes": [STRIKE, STRIKE | {"modifiers": [{"label": "Cover", "attack": 1, "defense": 2}]}]},
    {"type": "put_combatant", "combatant": "goblin", "stats": BOB, "owners": ["ann"], "tokens": TOKENS, "family": "f"},
    {"type": "put_combatant", "combatant": "orc", "actor": {"name": "Orc", "system": {"hp": {"value": 3, "max": 5}}}},
    {"type": "adjust", "combatant": "goblin", "damage": "2d6", "armor": True, "visibility": "blind"},
    {"type": "adjust", "targets": [{"combatant": "bob", "token": "one"}, {"combatant": "goblin"}], "healing": "1d4"},
    {"type": "set_stat", "combatant": "bob", "scope": "actor", "attack": "Sword", "stat": "damage", "value": "2d4"},
    {"type": "set_rule", "variant": "classic", "options": {"ties": "defender", "faster": 1}, "name": "Ours"},
    {"type": "set_overrides", "combatant": "bob", "overrides": {"values": {"hp": 9}, "added": {"Axe": {"count": 2}}}},
    {"type": "set_roster", "users": [{"id": "cat", "name": "Cat", "fingerprints": ["abc"], "gm": True}]},
    {"type": "set_damage", "event": 4, "strike": 0, "damage": "double"},
]
# These two take no fields and run for seconds. With a scribe, an unknown name would wait for an answer.
LEFT_OUT = {"report", "compare", "volunteer"}
EXAMPLES = [
    (kind, {key: value for key, value in payload.items() if key != "id"})
    for kind, payload in [*(("command", one) for one in RICHER), *MESSAGES]
    if payload["type"] not in LEFT_OUT
]


@st.composite
def messages(draw):
    kind, payload = draw(st.sampled_from(EXAMPLES))
    return kind, draw(mutated(payload, least=0))


@pytest.fixture(scope="module")
def databases(shared_server, tmp_path_factory):
    with Database(shared_server.data) as served, Database(tmp_path_factory.mktemp("imported")) as other:
        yield served, other


async def send(server, sent):
    async with Clients() as clients:
        table = await clients.table(server)
        await table.ann.attack("bob", "goblin")
        async with raw(server, table.gm.auth) as gm:
            for kind, payload in sent:
                identity = {"id": secrets.token_hex(8)} if kind == "command" else {}
                ack = await gm.ack(json.dumps([kind, identity | payload]))
                assert ack["ok"] or ack["error"]["code"] not in ("server_error", "storage_failed"), server.log()
    return table.world


@given(st.lists(messages(), min_size=10, max_size=25))
def test_any_messages_are_answered_and_leave_a_log_that_replays_and_imports(shared_server, databases, sent):
    served, other = databases
    world = asyncio.run(send(shared_server, sent))
    recording = read_recording(b"".join(export_lines(served, find_world(served, world))), world)
    assert replay(recording.events) is None
    assert Log(other, import_recording(other, recording).id).open() == Log(served, world).open()


@given(st.integers(1, 2 * MAX_DEPTH), st.text('[]{}"\\ae1,', max_size=200))
def test_only_real_nesting_counts_toward_the_limit(depth, text):
    nested = "[" * depth + json.dumps(text) + "]" * depth
    assert read_json(nested) == (json.loads(nested) if depth <= MAX_DEPTH else None)
