"""The bundled maps, on actors in each system's shape. Expected values follow the systems' own sources."""

import json

import pytest
from msgspec import to_builtins

from fistful.errors import Refusal
from fistful.protocol.rules import ChosenRule
from fistful.rules import Rule, Strike, variants
from fistful.sheets import profile, read_actor, read_creature, system_names
from tests.sheets.actors import load, trim

WIGHT = {"hp": 20, "ac": 15, "move": 16, "saves.luck": 13, "traits.level": 5, "traits.morale": 10} | {
    "Claw": {"damage": "1d6+1", "to_hit": 6, "count": 2, "traits": {"shock": 3, "shock_ac": 15}}
}
ILSE = {"ac": 17, "armor": "chain", "shield": True, "dex": 2, "saves.evasion": 11, "saves.mental": 13} | {
    "Spear (thrown)": {"to_hit": 6, "ranged": True, "activity": "thrown"}
}
EXPORTS = {
    "shadowdark/monster": {"hp": 14, "ac": 13, "armor": "leather", "move": 24, "dex": 1, "traits.int": -2}
    | {"Claw": {"damage": "1d6+1", "to_hit": 3, "count": 2, "rider": "Grab"}, "Spit": {"ranged": True}},
    "shadowdark/character": {"ac": 16, "armor": "leather", "shield": True, "move": 12, "dex": 3}
    | {"Dagger": {"damage": "1d4", "to_hit": 3}, "Maul": {"damage": "1d10", "to_hit": 1}}
    | {"Dagger (thrown)": {"ranged": True}},
    "dcc/monster": {"ac": 14, "move": 16, "saves.wil": -1, "traits.level": 2, "Bite": {"damage": "1d6+1", "to_hit": 3}},
    "dcc/character": {"ac": 16, "armor": "chain", "shield": True, "move": 10, "saves.frt": 2, "saves.wil": -1}
    | {
        "Axe": {
            "damage": "1d8+1d3+3",
            "to_hit": 3,
            "to_hit_dice": "1d3",
            "traits": {"action_die": 20, "critical_on": 19},
        }
    },
    "basicfantasyrpg/monster": {"hp": 47, "ac": 15, "armor": "chain", "move": 12, "saves.wand": 9, "traits.morale": 8}
    | {"Fist": {"damage": "2d6", "to_hit": 9}},
    "basicfantasyrpg/character": {"hp": 10, "ac": 16, "move": 9, "dex": 1}
    | {"Sword": {"damage": "1d8", "to_hit": 5}, "Sling": {"to_hit": 3, "ranged": True}},
    "wwn/monster": WIGHT,
    "wwn/monster-1x": WIGHT,
    "wwn/character": ILSE
    | {"Spear": {"damage": "1d6+2", "to_hit": 6, "traits": {"shock": 3, "shock_ac": 13}}}
    | {"Bow": {"damage": "1d8+2", "to_hit": 4, "traits": {"shock": 0, "shock_ac": 15}}},
    "wwn/character-1x": ILSE
    | {"Spear": {"damage": "1d6+2", "to_hit": 6, "traits": {"shock": 4, "shock_ac": 13}}, "Bow": {"to_hit": 3}},
    "cairn/monster": {"hp": 3, "armor": 1, "traits.str_score": 8}
    | {"Talons": {"damage": "2d6kh"}, "Thorns": {"damage": "2d4kh"}},
    "cairn/character": {"hp": 5, "armor": 3, "traits.str_score": 11, "Sword": {"damage": "1d8"}},
}


def assert_has(stats, expected):
    for key, value in expected.items():
        group, _, name = key.partition(".")
        if isinstance(value, dict):
            assert (key, {it: to_builtins(getattr(stats.attack(key), it)) for it in value}) == (key, value)
        else:
            assert (key, getattr(stats, group)[name] if name else getattr(stats, key)) == (key, value)


@pytest.mark.parametrize("name", EXPORTS)
def test_an_unstamped_export_is_recognized_and_reads_as_its_sheet_does(name):
    actor, system = load(name), name.partition("/")[0]
    creature = read_actor(actor)
    assert_has(stats := creature.reading.stats, EXPORTS[name])
    assert creature.reading.character == ("character" in name)
    assert not [note for note in creature.reading.notes if "cannot" in note or "Nothing is at" in note]
    assert read_actor(trim(actor, profile(system)), system) == creature
    assert all(Rule(variant.id).ready(Strike(stats, stats.attack(), stats)) for variant in variants())


@pytest.mark.parametrize(
    ("name", "live", "expected"),
    [
        ("shadowdark/character", {"live.system.attributes.ac.value": 18}, {"ac": 18}),
        ("shadowdark/character", {"items.Maul.live.system.isFinesse": True}, {"Maul": {"to_hit": 3}}),
        (
            "dcc/character",
            {"items.Axe.live.system": {"toHit": "+d4+5", "damage": "1d8+d4+4"}, "live.system.saves.wil.value": "+3"},
            {"Axe": {"to_hit": 5, "to_hit_dice": "1d4", "damage": "1d8+1d4+4"}, "saves.wil": 3},
        ),
        (
            "dcc/monster",
            {"system.details": {"attackHitBonus": {"melee": {"adjustment": "+2"}}}}
            | {"items.Bite.live.system.actionDie": "1d14[untrained]"},
            {"Bite": {"to_hit": 5, "traits": {"action_die": 14}}},
        ),
        ("basicfantasyrpg/monster", {"live.system.hitPoints": {"value": 30, "max": 52}}, {"hp": 52}),
        (
            "wwn/character",
            {"live.system.combat": {"ab": 4, "meleeAttack": 2, "ac": {"melee": {"value": 19}}}},
            {"ac": 19, "Spear": {"to_hit": 9}, "Bow": {"to_hit": 5}},
        ),
        ("wwn/character-1x", {"live.system.aac.value": 19}, {"ac": 19}),
        ("cairn/monster", {"settings.use-cairn-dice-notation": False}, {"Talons": {"damage": "1d6+1d6"}}),
    ],
)
def test_live_values_arrive_and_count(name, live, expected):
    system = name.partition("/")[0]
    reading = read_actor(trim(load(name, live), profile(system)), system).reading
    assert_has(reading.stats, expected)
    assert not set(expected) & set(reading.estimated)


@pytest.mark.parametrize(
    ("name", "changes", "says"),
    [
        ("shadowdark/character", {}, "Dagger: What talents"),
        ("shadowdark/monster", {}, "special attacks"),
        ("shadowdark/monster", {"system.move": "special"}, "gives no speed"),
        ("shadowdark/monster", {"items.Claw.system.attack.num": "1d4"}, "Claw: Its count cannot be read"),
        ("dcc/monster", {"system.attributes.actionDice.value": "2d10"}, "Bite: Its action die is not one die"),
        ("dcc/monster", {"items.Bite.system.toHit": "@ab+1"}, "Bite is left out"),
        ("dcc/character", {}, "Axe: Unless it is clicked"),
        ("basicfantasyrpg/monster", {}, "mean of its hit dice"),
        ("basicfantasyrpg/monster", {"system.armorClass.value": None}, "gives no armor class"),
        ("cairn/monster", {"items.Talons.system.damageFormula": "d6+d8"}, "It is rolled as 1d8"),
        ("cairn/monster", {}, "Thorns: It is a blast"),
        ("cairn/character", {}, "The sheet's own does not change"),
    ],
)
def test_what_a_map_cannot_carry_is_a_note(name, changes, says):
    assert says in " ".join(read_actor(load(name, changes)).reading.notes)


@pytest.mark.parametrize(
    ("name", "changes", "more"),
    [
        ("shadowdark/monster", {}, True),
        ("shadowdark/character", {}, False),
        ("wwn/monster", {}, False),
        ("basicfantasyrpg/monster", {}, True),
        ("cairn/monster", {}, False),
        ("dcc/monster", {}, False),
        ("dcc/monster", {"system.attributes.actionDice.value": "2d20"}, True),
        ("dcc/character", {"system.config.actionDice": "1d20,1d14"}, True),
    ],
)
def test_a_creature_that_may_make_more_attacks_says_so_at_the_table_and_in_the_lab(name, changes, more):
    system = name.partition("/")[0]
    reading = read_actor(trim(load(name, changes), profile(system)), system).reading
    assert ("more attacks" in " ".join(reading.notes), "any further attacks" in reading.not_counted) == (more, more)


@pytest.mark.parametrize(
    ("system", "item_type"), [("shadowdark", "NPC Feature"), ("basicfantasyrpg", "feature"), ("wwn", "power")]
)
def test_a_monsters_abilities_are_named_as_not_counted(system, item_type):
    actor = load(f"{system}/monster")
    actor["items"].append({"name": "Icy Touch", "type": item_type})
    assert "Icy Touch" in read_actor(trim(actor, profile(system)), system).reading.not_counted


def test_an_encumbered_cairn_character_keeps_its_stored_hit_points():
    actor = load("cairn/character", {"live.system": {"hp": {"value": 0, "max": 5}, "encumbered": True}})
    creature = read_actor(trim(actor, profile("cairn")), "cairn")
    assert (creature.hp, [it.when for it in creature.reading.caveats]) == (5, ["struck"])


@pytest.mark.parametrize("system", system_names())
def test_each_suggested_rule_can_be_played(system):
    for it in profile(system).suited_rules:
        assert ChosenRule(it.variant, options=it.options, add_ons=it.add_ons).read().checked()


def test_an_actor_of_no_plain_shape_is_asked_about():
    actor = load("cairn/monster")
    del actor["system"]["abilities"]
    with pytest.raises(Refusal, match=r"cannot tell which game system Root Hag is from.*--system"):
        read_actor(actor)
    assert read_creature(json.dumps(actor).encode(), "hag.json", "Cairn").reading.stats.armor == 1


def test_an_actor_that_is_plainly_from_another_system_than_the_one_chosen_is_refused():
    with pytest.raises(Refusal, match="Goblin is from Old-School Essentials, and not Cairn"):
        read_creature(json.dumps(load("ose/goblin")).encode(), "goblin.json", "cairn")
