"""Every command, query and route, against every role. A new one fails here until it is listed."""

import json
import secrets

import aiohttp
import pytest

from fistful.protocol.commands import REQUEST_TYPES
from fistful.protocol.queries import QUERY_TYPES
from fistful.web.access.pairing import Pairing
from fistful.web.config import Config
from fistful.web.play.sockets import Sockets
from fistful.web.server import build_app
from tests.support.creatures import GOBLIN
from tests.support.faults import refusal
from tests.support.raw import raw

# A well-formed example of each, aimed at the table's world. Event 4 is an attack.
COMMANDS = {
    "attack": {"strikes": [{"attacker": "bob", "target": "goblin"}]},
    "set_two_weapons": {"combatant": "bob", "two_weapons": False},
    "set_rule": {"variant": "classic"},
    "set_settings": {"settings": {"show_defense": False}},
    "set_map": {"system": "knave2e", "file": 'hp_path = "system.hitPoints.value"'},
    "put_combatant": {"combatant": "orc", "stats": GOBLIN},
    "report_sheet": {"combatant": "bob", "sheet": {"hp": 3}, "term": 1},
    "report_own_sheet": {"combatant": "bob", "sheet": {"hp": 3}},
    "fill_hit_points": {"combatant": "bob", "scope": "token"},
    "set_overrides": {"combatant": "bob", "overrides": {}},
    "set_stat": {"combatant": "bob", "scope": "token", "stat": "move", "value": 9},
    "add_attack": {"combatant": "bob", "scope": "token", "attack": "Axe", "damage": "1d6"},
    "remove_attack": {"combatant": "bob", "scope": "token", "attack": "Axe"},
    "set_left_out": {"combatant": "bob", "scope": "token", "left_out": False},
    "adjust": {"combatant": "bob", "hp": -1},
    "confirm": {"event": 4},
    "set_damage": {"event": 4, "damage": 1},
    "retarget": {"event": 4, "target": "orc"},
    "undo": {"event": 4},
    "set_round": {"encounter": "cave", "round": 1},
    "end_encounter": {},
    "choose": {"event": 4, "step": "Spend luck"},
    "set_counter": {"combatant": "bob", "counter": "luck", "value": 1},
    "rest": {"combatants": ["bob"]},
    "remove_combatant": {"combatant": "goblin"},
    "approve_gm": {"user": "ben"},
    "revoke_browser": {"browser": "any"},
    "readmit_browser": {"browser": "any"},
    "set_roster": {"users": []},
}
QUERIES = {
    "state": {},
    "setup": {},
    "card": {"event": 4},
    "standings": {"combatants": ["bob", "goblin"]},
    "sent": {"id": "attack"},
    "weapons": {"combatant": "bob"},
    "plan_attack": {"attackers": [{"combatant": "bob"}], "targets": [{"combatant": "goblin"}]},
    "posts": {},
    "stats": {"combatant": "bob"},
    "readiness": {"combatants": ["bob"]},
    "browsers": {},
    "write_rule": {"variant": "classic"},
    "read_rule": {"file": "dmFyaWFudCA9ICJjbGFzc2ljIg=="},
    "assist": {"kind": "rule", "file": ""},
    "try_rule": {"file": 'variant = "classic"'},
    "try_add_ons": {"base": {"variant": "classic"}, "lines": [{"add_on": "luck"}]},
    "try_map": {"file": 'from = "cairn"', "actor": {}},
    "write_add_on": {"add_on": "luck"},
    "suggest_add_ons": {"combatants": ["bob"]},
    "sheets": {},
    "posted": {"term": 1, "through": 4},
    "writes": {"term": 1},
    "report": {},
    "compare": {},
    "encounter_odds": {"party": ["bob"], "foes": ["goblin"]},
    "read_bestiary": {"system": "ose", "sheets": [{"id": "Actor.a", "actor": {}}]},
    "audit": {"creatures": [{"name": "Rat", "hp": 1, "move": 9}]},
    "recording": {},
    "stop": {"query": "audit"},
    "volunteer": {},
}
MESSAGES = [
    (kind, {"type": name, **({"id": name} if kind == "command" else {}), **fields})
    for kind, examples in (("query", QUERIES), ("command", COMMANDS))
    for name, fields in examples.items()
]
# Last, or the server would wait for this client to send sheets.
MESSAGES.sort(key=lambda message: message[1]["type"] == "volunteer")
# Kept apart from the server's own lists, so that opening something to players takes two deliberate edits.
FOR_PLAYERS = {
    "attack",
    "report_own_sheet",
    "set_two_weapons",
    "state",
    "setup",
    "card",
    "sent",
    "weapons",
    "plan_attack",
    "posts",
    "choose",
    "standings",
}
FOR_OWNERS = {"attack", "report_own_sheet", "set_two_weapons", "weapons", "plan_attack"}

# No route takes a credential, so every role is a stranger to them. The status is for a body of "{}".
ROUTES = {
    ("GET", "/healthz"): 200,
    ("POST", "/pair"): 400,
    ("POST", "/pair/code"): 400,
    ("OPTIONS", "/pair"): 204,
    ("GET", "/module/module.json"): 200,
    ("GET", "/module/fistful.zip"): 200,
    ("GET", "/module/fistful-module.zip"): 200,
    ("GET", "/setup"): 200,
    ("GET", "/setup/"): 200,
    ("GET", "/pages/{path}"): 404,
    ("GET", "/vendor/{path}"): 404,
    ("GET", "/"): 200,
    ("GET", "/lab/setup"): 200,
    **{("POST", f"/lab/{job}"): 400 for job in ("attack", "creature", "sweep-axes")},
    **{("POST", f"/lab/{job}"): 400 for job in ("check-rule", "write-rule", "write-link", "read-link")},
    **{("POST", f"/lab/{job}"): 400 for job in ("try-add-ons", "write-add-on", "assist")},
    ("POST", "/lab/read-rule"): 200,
    ("POST", "/lab/read-map"): 400,
    # These send progress first, so their refusal comes after their status.
    **{("POST", f"/lab/{job}"): 200 for job in ("odds", "audit", "sweep", "encounter", "recording")},
    **{(method, "/socket.io/"): 400 for method in ("GET", "POST", "OPTIONS")},
}


@pytest.fixture
async def table(table):
    assert (await table.ann.attack("bob", "goblin"))["seq"] == 4
    return table


async def walk(client):
    """The error code that each message gets, or None."""
    acks = {payload["type"]: await client.sio.call(kind, payload, timeout=120) for kind, payload in MESSAGES}
    return {name: ack.get("error", {}).get("code") for name, ack in acks.items()}


def test_the_walk_leaves_nothing_out(tmp_path):
    app = build_app(Config(tmp_path), Sockets(None, None, None, 1), Pairing(None, None))
    served = {(route.method, route.resource.canonical) for route in app.router.routes() if route.method != "HEAD"}
    assert (set(COMMANDS), set(QUERIES), set(ROUTES)) == (set(REQUEST_TYPES), set(QUERY_TYPES), served)


async def test_a_gm_may_use_everything(table):
    refused = {name: code for name, code in (await walk(table.gm)).items() if code}
    # These are past the check of rights: the scribe's come before `volunteer`, and the rest name nothing that fits.
    assert refused == {
        "report_sheet": "not_scribe",
        "posted": "not_scribe",
        "writes": "not_scribe",
        "confirm": "already_applied",
        "choose": "not_offered",
        "set_counter": "unknown_counter",
        "revoke_browser": "unknown_browser",
        "readmit_browser": "unknown_browser",
    }


async def test_a_player_may_use_only_what_is_listed_and_only_with_their_own(table):
    others = {name: "gm_only" for name in COMMANDS | QUERIES if name not in FOR_PLAYERS}
    others = dict.fromkeys(FOR_PLAYERS) | others | {"choose": "not_offered"}
    assert await walk(table.ben) == others | dict.fromkeys(FOR_OWNERS, "not_owner")
    assert (await table.gm.query("state"))["seq"] == 4
    assert await walk(table.ann) == others


@pytest.mark.parametrize("role", ["stranger", "unenrolled", "another world's GM"])
async def test_an_outsider_is_told_nothing_and_changes_nothing(table, role):
    auths = {
        "unenrolled": table.ann.auth | {"secret": secrets.token_hex(16)},
        "another world's GM": table.server.pair() | {"world": table.world},
    }
    async with raw(table.server) as outsider:
        if role in auths:
            await outsider.socket.send_str("40" + json.dumps(auths[role]))
            assert "not_enrolled" in await outsider.expect("44")
        for number, message in enumerate(MESSAGES):
            await outsider.socket.send_str(f"42{number}{json.dumps(message)}")
        assert (await table.gm.attack("bob", "goblin"))["seq"] == 5
        # Packets are handled in order, so any answer to those above would come before this refusal.
        await outsider.socket.send_str("40")
        assert (await outsider.expect("4")).startswith('4{"message"')
    assert (await table.gm.query("state"))["seq"] == 5


async def test_another_worlds_gm_reaches_only_their_own(table, clients):
    other = await clients.connect(table.server, table.server.pair())
    before = await table.gm.query("state")
    codes = await walk(other)
    assert codes["stats"] == codes["adjust"] == "unknown_combatant"
    for browser in (await table.gm.query("browsers"))["browsers"]:
        assert (await other.command("revoke_browser", browser=browser["id"]))["error"]["code"] == "unknown_browser"
    assert await table.gm.query("state") == before
    assert (await refusal(clients, table.server, other.auth | {"world": table.world}))["code"] == "not_enrolled"


async def test_no_route_gives_away_a_world_even_to_its_gm(table):
    async def status(session, method, path):
        address = table.server.url + path.format(path="..%2F..%2Fdata%2Ffistful.db")
        credentials = {"Authorization": f"Bearer {table.gm.auth['secret']}"}
        async with session.request(method, address, data="{}", headers=credentials) as response:
            assert table.world.encode() not in await response.read()
            return response.status

    async with aiohttp.ClientSession() as session:
        # One at a time, since there are more of them than the lab has places.
        statuses = [await status(session, *route) for route in ROUTES]
    assert dict(zip(ROUTES, statuses, strict=True)) == ROUTES
