"""From a click to strikes: the weapon, the split of a routine, and what a dnd5e sheet adds."""

import msgspec
import pytest

from fistful.errors import Refusal
from fistful.protocol.plans import plan_attack
from fistful.protocol.queries import PlanAttack
from fistful.rules.boosts import Boost
from tests.support.creatures import GOBLIN
from tests.table.play import viewer

RANGER = {
    "name": "Ranger", "hp": 10, "move": 12, "two_weapons": True,
    "attacks": [
        {"name": "Bow", "damage": "1", "ranged": True, "routine": "all"},
        {"name": "Axe", "damage": "1", "count": 2, "routine": "all"},
        {"name": "Spear", "damage": "1d6", "two_handed_damage": "1d8", "item": "s"},
    ],
}  # fmt: skip
ROUTINE = {"attack": "Bow", "routine": True}
D6 = {"number": 1, "denomination": 6}


@pytest.fixture(autouse=True)
def ranger(play):
    play.put("ranger", RANGER, owners=["ann"])
    play.put("ogre", GOBLIN | {"name": "Ogre", "hp": 100})


def planned(play, weapon=None, last=None, targets=("goblin",), attackers=("ranger",), **fields):
    fields |= {"weapons": {"ranger": weapon or {}}, "last": {"ranger": last or {}}}
    fields |= {"attackers": [{"combatant": it} for it in attackers], "targets": [{"combatant": it} for it in targets]}
    query = msgspec.convert({"type": "plan_attack", **fields}, PlanAttack)
    return plan_attack(query, play.world, viewer("ann"), no_scribe=False).strikes


@pytest.mark.parametrize(
    ("weapon", "last", "made"),
    [
        (None, None, []),
        (None, ROUTINE, [("Bow", True, False)]),
        (None, {"attack": "Axe"}, []),
        (None, {"attack": "Sold since"}, []),
        (None, {"attack": "Its old name", "item": "s", "two_handed": True}, [("Spear", False, True)]),
        ({"attack": "axe"}, {"item": "s", "two_handed": True}, [("Axe", False, False)]),
        ({"attack": "Axe", "routine": True}, None, [("Bow", True, False)]),
        ({"item": "s", "two_handed": False}, {"item": "s", "two_handed": True}, [("Spear", False, False)]),
    ],
)
def test_the_weapon_is_the_one_named_or_else_the_last_whole_one_or_else_is_asked_for(play, weapon, last, made):
    assert [(it.attack, it.routine, it.two_handed) for it in planned(play, weapon, last)] == made


@pytest.mark.parametrize(("weapon", "words"), [({"attack": "Lance"}, "Spear"), ({"item": "rope"}, "not among")])
def test_a_weapon_that_it_lacks_is_refused(play, weapon, words):
    with pytest.raises(Refusal, match=words):
        planned(play, weapon)


@pytest.mark.parametrize(
    ("aims", "rows"),
    [
        ([], [("Bow", "Goblin", 1), ("Axe", "Ogre", 2), ("Axe", "Goblin", 1)]),
        ([1, 0, 0], [("Bow", "Ogre", 1), ("Axe", "Goblin", 3)]),
        (None, [("Bow", "Goblin", 1), ("Axe", "Goblin", 3), ("Bow", "Ogre", 1), ("Axe", "Ogre", 3)]),
    ],
)
def test_a_split_routine_swings_the_off_hand_once_with_its_first_melee_attack(play, aims, rows):
    strikes = planned(play, ROUTINE, targets=("goblin", "ogre"), aims=aims)
    play.do("attack", *[1] * sum(row[2] for row in rows), strikes=msgspec.to_builtins(strikes))
    assert [(it["attack"], it["target"], len(it["swings"])) for it in play.seen("gm")["card"]["rows"]] == rows


def test_one_swing_is_not_split_and_nor_are_a_groups(play):
    both = {"targets": ("goblin", "ogre"), "aims": []}
    assert [it.target for it in planned(play, {"item": "s"}, **both)] == ["goblin", "ogre"]
    assert [it.routine for it in planned(play, ROUTINE, attackers=("ranger", "bob"), **both)] == [True, False]


def test_an_aim_at_no_target_is_refused(play):
    with pytest.raises(Refusal, match="numbered from 0 to 1"):
        planned(play, ROUTINE, targets=("goblin", "ogre"), aims=[2])


@pytest.mark.parametrize(
    ("mode", "two_handed", "ranged"),
    [("oneHanded", False, False), ("twoHanded", True, False), ("thrown", False, True), ("thrown-offhand", False, True)],
)
def test_a_click_on_a_sheet_is_one_swing_at_one_target_in_the_sheets_mode(play, mode, two_handed, ranged):
    spear = {"item": "s", "two_handed": True}
    (strike,) = planned(play, {"item": "s"}, spear, ("goblin", "ogre"), aims=[1], click={"mode": mode})
    assert (strike.target, strike.swings, strike.off_hand) == ("ogre", 1, False)
    assert (strike.two_handed, strike.ranged) == (two_handed, ranged)


def spell(scaling, own_scaling=0, **growth):
    part = {"number": 4, "denomination": 6, "scaling": {"mode": "whole", "number": 1} | growth}
    return {"scaling": scaling, "own_scaling": own_scaling, "damage": {"parts": [part]}}


@pytest.mark.parametrize(
    ("click", "extras"),
    [
        ({"mode": "offhand", "modifier": 3, "base": D6}, ["-3"]),
        ({"mode": "offhand", "modifier": -1, "base": D6}, []),
        ({"mode": "offhand", "modifier": 3, "base": {"bonus": "1"}}, []),
        ({"mode": "oneHanded", "modifier": 3, "base": D6}, []),
        (spell(2), ["2d6"]),
        (spell(3, own_scaling=3), []),
        (spell(5, own_scaling=3), ["2d6"]),
        (spell(3, mode="half"), ["1d6"]),
        (spell(2, own_scaling=1, mode="half"), ["1d6"]),
        (spell(2, number=0, formula="1d4"), ["1d4+1d4"]),
        (spell(2, mode=""), []),
    ],
)
def test_an_off_hand_loses_its_bonus_and_a_spell_gains_only_what_its_stats_lack(play, click, extras):
    (strike,) = planned(play, {"item": "s"}, click=click)
    assert [extra.damage for extra in strike.extras] == extras


MAGIC = {"name": "Bolt", "magicalBonus": "1", "properties": ["mgc"]}
FIRE = {"base": D6 | {"types": ["fire"]}}
RAGING = {"melee": {"attack": "1d4", "damage": "1d4 + 2"}, "ranged": {"attack": "+1d4+2", "damage": "+1d4"}}


@pytest.mark.parametrize(
    ("click", "boosts"),
    [
        ({"ammunition": {"name": "Bolt"}, "bonuses": RAGING, "usual_modifier": 0}, []),
        ({"ammunition": MAGIC}, [Boost("Bolt", 1, damage="1", properties=("magical",))]),
        ({"ammunition": MAGIC, "flat": True}, [Boost("Bolt", damage="1", properties=("magical",))]),
        ({"ammunition": MAGIC | {"properties": ["sil"]}}, [Boost("Bolt", properties=("silvered",))]),
        ({"ammunition": {"name": "Bolt", "damage": FIRE}}, [Boost("Bolt", damage="1d6", damage_type="fire")]),
        ({"mode": "thrown", "bonuses": RAGING}, [Boost("Ranged", 2, damage="-2")]),
        ({"modifier": 1, "usual_modifier": 3}, [Boost("Other ability", -2, damage="-2")]),
        ({"added": ["2", "-1d4"]}, [Boost("Bonus", 2, "-1d4")]),
    ],
)
def test_a_click_brings_what_the_stats_do_not_have(play, click, boosts):
    (strike,) = planned(play, {"item": "s"}, click={"base": D6} | click)
    assert list(strike.boosts) == boosts


@pytest.mark.parametrize(
    ("click", "said"),
    [
        ({"ammunition": {"name": "Bolt", "activities": 1}}, "What else Bolt does"),
        ({"ammunition": {"name": "Bolt", "damage": FIRE | {"replace": True}}}, "in place of the weapon's"),
        ({"mode": "thrown", "bonuses": {"melee": {"damage": "1d8"}}}, '"-1d8" to its damage'),
    ],
)
def test_what_a_click_cannot_bring_is_named(play, click, said):
    ((boost,),) = (strike.boosts for strike in planned(play, {"item": "s"}, click={"base": D6} | click))
    assert said in boost.caveat and not boost.damage


def test_a_higher_level_adds_to_each_type_of_damage_its_own_dice(play):
    parts = [spell(0)["damage"]["parts"][0] | {"types": [it]} for it in ("fire", "radiant")]
    (strike,) = planned(play, {"item": "s"}, click={"scaling": 2, "damage": {"parts": parts}})
    assert [it.damage for it in strike.extras] == ["2d6"]
    assert strike.boosts == (Boost("Higher level", damage="2d6", damage_type="radiant"),)


BREATH = {"name": "Breath", "damage": "2d6", "save": "dex", "on_save": "half", "item": "b"}


def test_a_save_attack_is_never_the_habit(play):
    play.put("ranger", RANGER | {"attacks": [BREATH, {"name": "Bite", "damage": "1"}]})
    assert [it.attack for it in planned(play, last={"attack": "Breath"})] == ["Bite"]


def test_a_save_attack_catches_every_target_and_each_has_its_higher_level(play):
    play.put("ranger", RANGER | {"attacks": [*RANGER["attacks"], BREATH]})
    click = {"scaling": 2, "damage": {"parts": [D6 | {"scaling": {"mode": "whole", "number": 1}}]}}
    strikes = planned(play, {"item": "b"}, targets=("goblin", "ogre", "ranger", "ogre"), click=click)
    higher = (Boost("Higher level", damage="2d6"),)
    assert [(it.target, it.boosts, it.extras) for it in strikes] == [("goblin", higher, ()), ("ogre", higher, ())]


def test_a_save_attack_keeps_the_extra_damage_that_was_asked_for(play):
    play.put("ranger", RANGER | {"attacks": [BREATH]})
    strikes = planned(play, {"item": "b"}, targets=("goblin", "ogre"), extras=[{"label": "Empowered", "damage": "+3"}])
    assert [[extra.damage for extra in it.extras] for it in strikes] == [["3"], ["3"]]
