"""Saves, save attacks, and what else a creature does in a fight, from both game systems."""

import pytest

from fistful.rules import Rule
from fistful.rules.bearing import suggestions
from fistful.sheets import Reading, profile, read_actor
from tests.sheets.actors import load, trim


def read(name: str, *items: dict, changes: dict | None = None) -> Reading:
    """As it is exported, which must agree with what the module sends."""
    actor, system = load(name, changes), name.partition("/")[0]
    actor["items"] = [*items, *actor["items"]]
    reading = read_actor(actor, system).reading
    assert read_actor(trim(actor, profile(system)), system).reading == reading
    return reading


def item(name: str, kind: str, words: str = "", **system: object) -> dict:
    return {"_id": name, "name": name, "type": kind, "system": {"description": {"value": words}, **system}}


def save(dice: int = 0, ability: str = "dex", dc: str = "13", takes: str = "action", **more: object) -> dict:
    part = {"number": dice, "denomination": 6, "types": ["fire"], "scaling": {"mode": "whole", "number": 1}}
    return {
        "type": "save",
        "activation": {"type": takes},
        "save": {"ability": [ability], "dc": {"formula": dc} if dc.isdigit() else {"calculation": dc}},
        "damage": {"onSave": "half", "parts": [part] * bool(dice)},
        **more,
    }


def spell(name: str, level: int, dice: int, **system: object) -> dict:
    ball = {"template": {"type": "sphere", "size": "20", "units": "ft"}}
    own = {"activities": {"a": save(dice, dc="spellcasting")}, "activation": {"type": "action"}, "target": ball}
    return item(name, "spell", level=level, **own | system)


def ose(name: str, kind: str, words: str = "", **system: object) -> dict:
    return item(name, kind, description=words, **system)


CASTER = {"system.attributes.spellcasting": "int", "system.abilities.int.value": 16}
SPENDS_A_USE = {"targets": [{"type": "itemUses"}]}


@pytest.mark.parametrize(
    ("changes", "bonus"),
    [
        ({}, 2),
        ({"system.abilities.dex.proficient": 1, "system.bonuses.abilities.save": "1"}, 5),
        ({"live.system.abilities.dex": {"save": 4, "saveBonus": 2}}, 4),
        ({"live.system.abilities.dex": {"save": {"value": 7}, "saveBonus": 2}}, 7),
    ],
)
def test_a_dnd5e_save_is_the_live_one_or_else_is_added_up(changes, bonus):
    assert read("dnd5e/goblin", changes={"system.abilities.dex.value": 14} | changes).stats.saves["dex"] == bonus


def test_what_changes_a_save_and_is_not_rolled_is_kept_for_the_card():
    blessed = {"live.system.bonuses.abilities.save": "+1d4"}
    reading = read("dnd5e/goblin", item("Magic Resistance", "feat"), changes=blessed)
    said = [it.text for it in reading.caveats if it.when == "save"]
    assert said == ["The 1d4 on its saving throws is not rolled.", "Magic Resistance is up to the GM."]


def test_a_breath_recharges_and_is_neither_the_first_attack_nor_part_of_multiattack():
    cone = {"template": {"type": "cone", "size": "9", "units": "m"}}
    uses = {"max": "1", "recovery": [{"period": "recharge", "formula": "5"}]}
    breath = item("Breath", "weapon", activities={"a": save(7, target=cone, consumption=SPENDS_A_USE)}, uses=uses)
    text = {"items.Multiattack.system.description.value": "It makes one Bite attack and one Breath attack."}
    reading = read("dnd5e/drake-6x", breath, changes=text)
    made = reading.stats.attack("Breath")
    assert (made.damage, made.save, made.dc, made.on_save, made.area, made.recharge) == ("7d6", "dex", 13, "half", 3, 5)
    assert [it for it in reading.estimated if it.startswith("Breath")] == ["Breath.area"]
    assert made.routine is None and made not in reading.stats.routine()
    assert "full Multiattack" in reading.not_counted


def test_half_damage_gives_way_to_words_that_say_all_or_nothing_and_a_legendary_action_takes_no_turn():
    words = "Each creature within 10 feet must succeed on a saving throw or take 7 damage and be knocked prone."
    reading = read("dnd5e/goblin", item("Wings", "weapon", words, activities={"a": save(2, takes="legendary")}))
    wings = reading.stats.attack("Wings")
    assert (wings.on_save, wings.area, wings.uses) == ("none", 2, 0)
    assert wings.rider == "It may also be prone, as the sheet says."
    assert "Wings.on_save" in reading.estimated and "legendary actions" in reading.not_counted


def test_the_slots_of_a_level_go_to_its_strongest_spell_and_one_with_no_damage_is_no_attack():
    spells = spell("Spark", 3, 4), spell("Fireball", 3, 8), spell("Slow", 3, 0)
    slots = {"system.spells.spell3.value": 1, "live.system.spells.spell3.max": 3}
    reading = read("dnd5e/goblin", *spells, changes=CASTER | slots)
    cast = [(it.name, it.dc, it.uses, it.properties) for it in reading.stats.attacks if it.on_save]
    assert cast == [("Fireball", 13, 3, ("magical",)), ("Spark", 13, 0, ("magical",))]
    assert reading.stats.attack().on_save is None and "spellcasting" in reading.not_counted


@pytest.mark.parametrize(("kind", "uses"), [("feat", 2), ("equipment", 0)])
def test_a_granted_spell_has_the_level_dc_and_uses_of_its_grant_but_the_lab_spends_no_treasure(kind, uses):
    granted = {"level": 5, "challenge": {"override": True, "save": 17}}
    cast = {"type": "cast", "spell": granted, "consumption": SPENDS_A_USE}
    fireball = spell("Fireball", 3, 8) | {"flags": {"dnd5e": {"cachedFor": ".Item.Gift.Activity.c"}}}
    made = read("dnd5e/goblin", item("Gift", kind, activities={"c": cast}, uses={"max": "2"}), fireball).stats
    assert (made.attack("Fireball").damage, made.attack("Fireball").dc, made.attack("Fireball").uses) == (
        "10d6",
        17,
        uses,
    )


def test_a_breath_from_before_activities_is_read():
    old = {"actionType": "save", "save": {"ability": "con", "scaling": "flat"}, "recharge": {"value": 6}}
    old |= {"damage": {"parts": [["4d8", "cold"]]}, "target": {"type": "line", "value": 60}}
    breath = item("Frost", "feat", "A DC 12 Constitution saving throw, for half.", activation={"type": "action"}, **old)
    made = read("dnd5e/guard-3x", breath).stats.attack("Frost")
    assert (made.damage, made.save, made.dc, made.on_save, made.area, made.recharge) == ("4d8", "con", 12, "half", 2, 6)


@pytest.mark.parametrize(
    ("words", "paralyzes", "rest"),
    [
        ("It must succeed on a saving throw or be paralyzed.", 1, ()),
        ("It takes poison damage. At 0 hit points it is paralyzed while poisoned.", None, ("poison", "paralysis")),
    ],
)
def test_a_save_beside_a_monsters_attack_is_its_rider(words, paralyzes, rest):
    activities = {"a": {"type": "attack"}, "b": save(2, "con", "10")}
    claw = item("Claw", "weapon", f"Hit: {words}", activities=activities, damage={"base": {"bonus": "3"}})
    before, reading = read("dnd5e/goblin"), read("dnd5e/goblin", claw)
    made = reading.stats.attack("Claw")
    assert (made.save, made.dc, made.on_save, made.traits.get("paralyzes")) == ("con", 10, None, paralyzes)
    assert len(reading.stats.attacks) == len(before.stats.attacks) + 1
    assert set(reading.not_counted) == {*before.not_counted, *rest}


@pytest.mark.parametrize(
    ("words", "paralyzes", "rest"),
    [
        ("Hit: 3 damage. It must succeed on a DC 10 Constitution saving throw or be paralyzed for 1 minute.", 1, ()),
        ("Filthy nails. The target must make a DC 10 Con save or be paralysed.", 1, ()),
        ("Hit: It makes a DC 10 Constitution saving throw. On a failure, it is paralyzed.", 1, ()),
        ("Hit: A DC 10 Con save or be poisoned for 1 minute. Until then, it is paralyzed.", 1, ()),
        ("Its touch paralyzes.", None, ("paralysis",)),
        ("The target is grappled and poisoned.", None, ("poison",)),
    ],
)
def test_paralysis_or_poison_that_is_only_in_words_is_guessed_or_else_named(words, paralyzes, rest):
    claw = item("Claw", "weapon", words, activities={"a": {"type": "attack"}}, damage={"base": {"bonus": "3"}})
    before, reading = read("dnd5e/goblin"), read("dnd5e/goblin", claw)
    made = reading.stats.attack("Claw")
    assert (made.traits.get("paralyzes"), made.dc) == (paralyzes, paralyzes and 10)
    assert ("Claw.traits.paralyzes" in reading.estimated) == bool(paralyzes)
    assert set(reading.not_counted) == {*before.not_counted, *rest}


def test_a_second_kind_of_breath_is_named_as_not_counted():
    breaths = item("Breaths", "feat", activities={"cold": save(4), "numbing": save(0, "con")})
    assert "other effects of Breaths" in read("dnd5e/goblin", breaths).not_counted


def test_regeneration_is_a_trait_and_other_features_are_named_unless_they_are_idle_in_a_fight():
    heals = item("Regeneration", "feat", activities={"a": {"type": "heal", "healing": {"bonus": "10"}}})
    reading = read("dnd5e/goblin", heals, *(item(name, "feat") for name in ("Pack Tactics", "Keen Smell")))
    assert reading.stats.traits["regenerates"] == 10
    assert set(reading.not_counted) - set(read("dnd5e/goblin").not_counted) == {"Pack Tactics"}


def test_an_old_school_monster_has_its_saves_and_morale_and_a_blank_is_not_zero():
    changes = {"system.saves": {"death": {"value": 12}, "wand": {"value": 0}}, "system.details.morale": "9"}
    stats = read("ose/goblin", changes=changes).stats
    assert (stats.saves, stats.traits["morale"]) == ({"death": 12}, 9)
    assert "morale" not in read("ose/goblin", changes={"system.details.morale": "Varies"}).stats.traits


def test_wisdom_counts_against_wands_and_spells():
    saves = {"system.saves": {"spell": {"value": 16}, "breath": {"value": 15}}, "system.scores.wis.value": 16}
    reading = read("ose/bob", changes=saves)
    assert reading.stats.saves == {"breath": 15, "spell": 14} and "saves.spell" in reading.estimated


@pytest.mark.parametrize(
    ("own", "damage", "words", "expected"),
    [
        ("", "0", "", ("@hp_left", "half", 3, 3, None)),
        ("60' long line.", "", "Twice per day, damage of its current hit points.", ("@hp_left", "half", 2, 2, None)),
        ("", "3d6", "2-in-6 chance per round. One target.", ("3d6", "half", 1, None, 5)),
        ("", "0", "Turns to stone (save versus petrify).", ("0", "none", 1, None, None)),
    ],
)
def test_an_old_school_breath_is_read_from_its_words_and_leaves_the_routine(own, damage, words, expected):
    breath = ose("Breath", "weapon", own, damage=damage, save="breath", pattern="red")
    reading = read("ose/troll", breath, ose("Breath Weapon", "ability", words, save="breath"))
    made = reading.stats.attack("Breath")
    assert (made.damage, made.on_save, made.area, made.uses, made.recharge) == expected
    assert reading.stats.routine() == read("ose/troll").stats.routine() and "Breath.on_save" in reading.estimated


def test_a_blow_with_a_save_versus_breath_rolls_to_hit():
    made = read("ose/goblin", ose("Blow", "weapon", damage="2d8", save="breath")).stats.attack("Blow")
    assert (made.save, made.on_save, made.rider) == (None, None, None)


def test_a_fire_ball_grows_with_its_caster_and_sleep_is_no_attack():
    words = "A 20' radius. It does 1d6 damage per level of the caster, with a save versus spells for half damage."
    spells = ose("MU3.03 Fire Ball", "spell", words, memorized=2), ose("Sleep", "spell", roll="2d8", save="spell")
    reading = read("ose/bob", *spells, changes={"system.details.level": 7})
    (made,) = (it for it in reading.stats.attacks if it.on_save)
    assert (made.name, made.damage, made.save, made.area, made.uses) == ("Fire Ball", "7d6", "spell", 4, 2)
    assert made.damage_types == ("fire",) and reading.not_counted == ("spellcasting",)


@pytest.mark.parametrize(
    ("against", "name", "words", "traits", "rest"),
    [
        ("paralysis", "Paralysis", "For 2d4 turns (save versus paralysis).", {"paralyzes": 1}, ()),
        ("paralysis", "Petrification", "To stone (save versus petrify).", {}, ("Fang's effect", "petrification")),
        ("death", "Poison", "Causes death (save versus poison).", {"deadly_poison": 1}, ()),
        ("death", "Poison", "Causes death in 1d6 turns (save versus poison).", {}, ("poison",)),
    ],
)
def test_an_ability_says_what_a_weapons_save_is_against(against, name, words, traits, rest):
    fang = ose("Fang", "weapon", damage="1d3", save=against)
    reading = read("ose/horse", fang, ose(name, "ability", words, save=against), ose("Lairs", "ability", "In caves."))
    assert (reading.stats.attack("Fang").traits, reading.not_counted) == (traits, rest)
    assert all(f"Fang.traits.{key}" in reading.estimated for key in traits)


def test_old_school_regeneration_is_a_guess_from_its_words():
    reading = read("ose/goblin", ose("Regeneration", "ability", "It gains 3hp at the start of each round."))
    assert reading.stats.traits["regenerates"] == 3 and "traits.regenerates" in reading.estimated


def test_a_troll_that_gets_up_again_says_so():
    rises = ose("Return from death", "ability", "If killed, it will fight again in 2d6 rounds.")
    burns = ose("Fire and acid", "ability", "It cannot regenerate damage from these.")
    assert read("ose/horse", rises, burns).not_counted == ("return from death", "lasting harm from fire and acid")


def test_a_ranged_spell_needs_no_ammunition_and_calls_for_no_add_on():
    def shot(kind):
        return {"a": {"type": "attack", "attack": {"type": {"value": "ranged", "classification": kind}}}}

    bolt, sling = item("Bolt", "spell", activities=shot("spell")), item("Sling", "weapon", activities=shot("weapon"))
    stats = read("dnd5e/goblin", bolt, sling).stats
    assert [stats.attack(it).traits for it in ("Bolt", "Sling")] == [{"endless_ammunition": 1}, {}]
    assert suggestions(Rule("classic"), [stats]) == []
