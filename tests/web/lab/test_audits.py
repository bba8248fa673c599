"""A GM's audit of their own actors, against the real server."""

import json
from operator import attrgetter
from pathlib import Path

import pytest
from msgspec import to_builtins

from fistful.sheets import read_creature, read_stats
from fistful.web.lab.audits import _essentials
from tests.lab.playing import stats

ACTORS = Path(__file__).parents[2] / "actors"
HORSE = json.loads((ACTORS / "ose" / "horse.json").read_bytes())
FILE = 'name = "Ours"\ndefense = "min(@target.move, @cap)"\n[options]\ncap = 24\nspare = 1\n'
FILE += '[[outcome]]\nlabel = "Hit"\nwhen = "@margin > 0"\n'
LISTS = attrgetter("resistances", "immunities", "vulnerabilities")
OF_ATTACK = attrgetter("name", "count", "damage", "to_hit", "damage_types", "properties", "traits")


async def test_sheets_are_read_with_the_gms_own_stats_and_nothing_is_stored(table):
    await table.gm.do("put_combatant", combatant="token", family="Actor.slow", actor=HORSE, system="ose")
    last = await table.gm.do("set_stat", combatant="token", scope="actor", stat="move", value=3)
    sheets = [{"id": key, "actor": HORSE} for key in ("Actor.slow", "Actor.other")]
    read = await table.gm.query("read_bestiary", system="ose", sheets=[*sheets, {"id": "x", "actor": {"name": "Cart"}}])
    assert [it["move"] for it in read["creatures"]] == [3, 24] and [it["name"] for it in read["unread"]] == ["Cart"]
    wrong = [{"hp": "many"}, {"name": "Hydra", "hp": "many"}]
    answer = await table.gm.query("audit", creatures=[*read["creatures"], *wrong], unread=read["unread"])
    assert answer["document"]["title"] == "Movement as defense against 2 creatures" and answer["seq"] == last["seq"]
    assert [it in str(answer["document"]) for it in ("Cart", "Creature 3", "Hydra", "Creature 4")] == [1, 1, 1, 0]


@pytest.mark.parametrize(
    "rule",
    [
        {"variant": "movement", "options": {"ties": "attacker"}, "name": "Friday"},
        {"variant": "capped-movement", "options": {"cap": 20}},
        {"file": FILE, "options": {"spare": 2}},
    ],
    ids=["variant", "bundled", "file"],
)
async def test_playing_a_repair_changes_nothing_else_in_the_rule(table, rule):
    await table.gm.do("set_rule", **rule)
    before, wind = await table.gm.query("setup"), to_builtins(stats("horse")) | {"move": 60}
    answer = await table.gm.query("audit", creatures=[wind])
    repair = next(it["options"] for it in answer["repairs"] if not it["add_ons"])
    await table.gm.do("set_rule", **answer["rule"] | {"options": answer["rule"]["options"] | repair})
    after = await table.gm.query("setup")
    assert after["options"] == before["options"] | repair and len(repair) == 1
    assert all(after[key] == before[key] for key in ("variant", "name", "file"))
    assert "can hit every creature" in str(await table.gm.query("audit", creatures=[wind]))


@pytest.mark.parametrize("path", sorted(ACTORS.glob("[do][ns]*/*.json")), ids=lambda path: path.stem)
def test_what_is_sent_on_keeps_all_that_a_rule_can_read(path):
    whole = read_creature(path.read_bytes(), path.name).reading.stats
    kept = read_stats(json.loads(json.dumps(_essentials(whole)))).stats
    assert (kept.traits, kept.ascending_ac, kept.current_rate) == (whole.traits, whole.ascending_ac, whole.current_rate)
    assert LISTS(kept) == LISTS(whole)
    assert list(map(OF_ATTACK, kept.routine())) == list(map(OF_ATTACK, whole.routine()))
