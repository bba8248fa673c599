"""What steps change at the table, how that is corrected, and who may know it."""

import msgspec
import pytest

from fistful.table.views.standings import changed_standings, standing_view
from fistful.table.views.world import world_view
from tests.sheets.actors import load
from tests.support.creatures import BOB, GOBLIN
from tests.table.house_rules import BASE, BLEEDING, CLEAVE, FRENZY, LUCK, RIPOSTE, SHIELDS, STUN, THORNS, play_with
from tests.table.play import viewer

# Damage past 0 comes off Strength, and only that kills.
STRENGTH = (
    'down = "@strength == 0"\n'
    + BASE
    + """
[counters]
strength = {start = 5}
[[then]]
label = "Wounded"
when = "@overkill"
add.target.strength = "-@overkill"
"""
)


def test_an_undo_leaves_what_the_later_changes_would_have_left(play):
    play_with(play, BLEEDING).put("troll", GOBLIN | {"hp": 99})
    first, *_ = [play.strike("bob", "troll", 15, 4) for _ in range(4)]
    play.do("undo", event=first)
    assert play.counters("troll") == {"bleeding": 3}
    play.do("undo", event=first + 1)
    assert play.counters("troll") == {"bleeding": 2}
    play.do("set_counter", combatant="troll", counter="Bleeding", value=1)
    play.do("undo", event=first + 2)
    assert play.counters("troll") == {"bleeding": 1}


def test_what_a_strike_does_to_its_attacker_is_undone_too(play):
    play_with(play, THORNS).hurt("bob", 13)
    blow = play.strike("bob", "goblin", 15, 4)
    assert (play.hp("bob"), play.hp("goblin"), play.counters("bob")) == (1, 6, {"winded": 1})
    play.do("adjust", combatant="bob", hp=5)
    play.do("undo", event=blow - 1)
    assert play.hp("bob") == 14
    play.hurt("bob", 3)
    play.do("undo", event=blow)
    assert (play.hp("bob"), play.hp("goblin")) == (11, 10)


def test_half_and_double_do_the_later_steps_again(play):
    blow = play_with(play, BLEEDING, CLEAVE).strike("bob", "goblin", 15, 6)
    play.do("set_damage", event=blow, damage="half")
    assert (play.hp("goblin"), play.counters("goblin"), play.steps()) == (7, {"bleeding": 0}, [])
    play.do("set_damage", event=blow, damage=10)
    assert (play.hp("goblin"), play.counters("goblin"), play.offers("ann")) == (0, {"bleeding": 1}, ["Cleave"])


def test_half_leaves_extra_swings_as_they_were_made(play):
    twice = BOB | {"attacks": [{"name": "Sword", "damage": "1d8", "count": 2}]}
    play_with(play, FRENZY, RIPOSTE).put("bob", twice)
    blow = play.strike("bob", "goblin", 20, 2, 15, 4, 1, 15, 5)
    assert (play.hp("goblin"), play.hp("bob"), play.row()["causes"]) == (4, 9, ("", "Frenzy", "", "Riposte"))
    assert play.steps("ben") == ["Frenzy: Bob swings again.", "Riposte: Goblin strikes back. Bob takes 5."]
    assert play.row()["swings_back"] == (3,)
    play.do("set_damage", event=blow, damage="half")
    assert (play.hp("goblin"), play.hp("bob")) == (7, 9)
    play.do("set_damage", event=blow, damage=20)
    assert (play.hp("goblin"), play.hp("bob")) == (0, 9)


def test_each_row_of_a_card_sees_what_the_one_before_left(play):
    play_with(play, base=STRENGTH)
    play.do("attack", 15, 8, 15, 6, strikes=[{"attacker": "bob", "target": "goblin"}] * 2)
    assert (play.hp("goblin"), play.counters("goblin")) == (0, {"strength": 1})
    assert not any(row.get("down") for row in play.seen("gm")["card"]["rows"])
    assert standing_view(play.world, "goblin").dead is False
    play.strike("bob", "goblin", 15, 1)
    assert (play.row()["down"], standing_view(play.world, "goblin").dead) == (True, True)


def test_a_routine_stops_when_its_attacker_drops(play):
    play_with(play, RIPOSTE).hurt("bob", 12)
    play.do("attack", 1, 15, 3, strikes=[{"attacker": "bob", "target": "goblin"}] * 2)
    assert (play.hp("bob"), len(play.seen("gm")["strikes"])) == (0, 1)


def test_only_the_gm_attacks_with_one_that_is_down_or_idle_by_the_rule(play):
    play_with(play, STUN, base=STRENGTH).do("set_round", encounter="a", round=1)
    play.hurt("bob", 14)
    play.strike("bob", "goblin", 2, by="ann")
    play.do("set_counter", combatant="bob", counter="stunned", value=1)
    assert play.refusal("attack", by="ann", strikes=[{"attacker": "bob", "target": "goblin"}]).code == "down"
    play.strike("bob", "goblin", 2)


def test_a_monster_s_counters_are_as_secret_as_its_hit_points_unless_they_have_a_status(play):
    play_with(play, BLEEDING, STUN).strike("bob", "goblin", 19, 5, by="ann")
    assert play.steps() == ["Deep wound: Goblin: Bleeding 0 → 1.", "Stun: Goblin: Stunned."]
    assert play.steps("ann") == ["Stun: Goblin: Stunned."]
    seen = msgspec.to_builtins(world_view(play.world, viewer("ann")))["combatants"]
    assert (seen["goblin"]["counters"], seen["bob"]["counters"]) == ({"stunned": 1}, {"bleeding": 0, "stunned": 0})
    play.do("set_settings", settings={"show_hit_points": True})
    play.strike("bob", "goblin", 15, 4, by="ann")
    assert play.steps("ben") == ["Deep wound: Goblin: Bleeding 1 → 2."]


def test_a_step_that_takes_a_monster_s_hit_points_does_not_say_how_many_it_had(play):
    slay = 'name = "Slay"\n[[then]]\nlabel = "Slain"\nwhen = "@hit"\nhurt.target = "@target.hp_left"'
    play_with(play, slay).strike("bob", "goblin", 15, 3, by="ann")
    assert (play.steps(), play.steps("ann")) == (["Slain: Goblin takes 7."], ["Slain: Goblin is hurt."])


def test_a_hidden_attacker_s_steps_tell_only_what_befell_the_target(play):
    play_with(play, BLEEDING, THORNS).put("ghost", GOBLIN | {"name": "Ghost"}, hidden=True)
    play.strike("ghost", "bob", 15, 4)
    assert play.steps("ann") == ["Bob: Bleeding 0 → 1."]
    assert "host" not in str(play.seen("ann"))


def test_a_swing_back_keeps_the_monster_s_defense_secret(play):
    play_with(play, RIPOSTE).do("set_settings", settings={"show_defense": False})
    play.strike("goblin", "bob", 1, 15, 3)
    own, back = ([part["label"] for part in swing if part["kind"] != "verdict"] for swing in play.row("ann")["swings"])
    assert ("Defense" in own, "Defense" in back) == (True, False)


def test_counters_are_kept_by_name_when_the_rule_changes(play):
    blow = play_with(play, BLEEDING).strike("bob", "goblin", 15, 4)
    play_with(play, LUCK, BLEEDING)
    assert play.counters("goblin") == {"luck": 2, "bleeding": 1}
    play.do("set_rule", variant="movement")
    play.do("set_damage", event=blow, damage="half")
    assert play_with(play, BLEEDING).counters("goblin") == {"bleeding": 0}


def test_a_counter_follows_its_start_until_it_changes_and_after_a_rest(play):
    play_with(play, SHIELDS).put("goblin", GOBLIN | {"shield": True})
    play.do("set_counter", combatant="goblin", counter="shields", value=0)
    play.do("set_counter", combatant="bob", counter="shields", value=0)
    rest = play.do("rest", combatants=["bob", "goblin"])
    assert (play.steps(), play.steps("ann"), play.seen("ben")["type"]) == (
        ["Shield 0 → 1."] * 2,
        ["Shield 0 → 1."],
        "hidden",
    )
    assert play.do("rest", combatants=["bob"]) is None
    play.put("goblin", GOBLIN)
    assert play.counters("goblin") == {"shields": 0}
    play.do("undo", event=rest)
    assert play.counters("bob") == {"shields": 0}


@pytest.mark.parametrize(
    ("counter", "value", "said"),
    [("lick", 1, 'Did you mean "luck"'), ("luck", 3, "from 0 to 2"), ("luck", -1, "from 0 to 2")],
)
def test_a_counter_that_cannot_be_set_says_why(play, counter, value, said):
    assert said in play_with(play, LUCK).refusal("set_counter", combatant="bob", counter=counter, value=value).message


def test_a_save_attack_rolls_its_damage_once_for_all_its_targets(play):
    fireball = {"name": "Fireball", "damage": "2d6", "save": "spells", "on_save": "half", "damage_types": ["fire"]}
    play.put("mage", GOBLIN | {"attacks": [fireball]})
    play.put("a", GOBLIN | {"saves": {"spells": 12}})
    play.put("b", GOBLIN | {"saves": {"spells": 12}, "resistances": ["fire"]})
    strikes = [{"attacker": "mage", "target": it, "extras": [{"label": "More", "damage": "1"}]} for it in "aab"]
    card = play.do("attack", 3, 4, 12, 11, 2, strikes=strikes)
    assert [(row["hits"], row["amount"], row["by_save"]) for row in play.card(card)["rows"]] == [
        (0, 4, True),
        (1, 8, True),
        (1, 4, True),
    ]
    play.do("retarget", event=card, strike=1, target="b")
    assert (play.hp("a"), play.hp("b")) == (6, 2)
    said = play.refusal("attack", strikes=[{"attacker": "mage", "target": "bob"}]).message
    assert all(it in said for it in ("no spell save", "a d20 must reach", "Fistful stats", "saves.spell = "))


def test_a_breath_does_as_much_as_the_dragon_has_left(play):
    breath = {"name": "Breath", "damage": "@hp_left", "save": "breath", "on_save": "half"}
    play.put("dragon", GOBLIN | {"attacks": [breath]})
    for name in "ab":
        play.put(name, GOBLIN | {"saves": {"breath": 12}})
    wound = play.hurt("dragon", 3)
    card = play.strike("dragon", "a", 1)
    play.hurt("dragon", 3)
    play.do("retarget", event=card, target="b")
    assert (play.hp("a"), play.hp("b")) == (10, 3)
    play.do("undo", event=wound)
    assert "Goblin's hit points" in play.card(card)["rows"][0]["outdated"][0]


def test_a_breath_is_the_same_for_all_its_targets_whatever_it_does_to_the_dragon(play):
    breath = {"name": "Breath", "damage": "@hp_left", "save": "breath", "on_save": "half"}
    play_with(play, 'name = "Strain"\n[[then]]\nlabel = "Strain"\nwhen = "@hit"\nhurt.self = 2')
    play.put("dragon", GOBLIN | {"hp": 8, "attacks": [breath]})
    for name in "abc":
        play.put(name, GOBLIN | {"hp": 20, "saves": {"breath": 12}})
    card = play.do("attack", 1, 1, strikes=[{"attacker": "dragon", "target": it} for it in "ab"])
    assert [play.hp(it) for it in ("a", "b", "dragon")] == [12, 12, 4]
    play.do("retarget", event=card, strike=1, target="c")
    assert [play.hp(it) for it in ("b", "c", "dragon")] == [20, 12, 4]


def test_a_character_is_marked_defeated_by_an_add_on_and_never_by_hit_points_alone(play):
    play.put("hero", actor=load("ose/bob"), stats=None, system="ose")
    play_with(play, "dying").hurt("hero", 99)
    assert standing_view(play.world, "hero").defeated is False
    play.do("set_counter", combatant="hero", counter="death_failures", value=3)
    assert standing_view(play.world, "hero").defeated is True


def test_everyone_asks_again_when_a_creature_loses_an_owner(play):
    def changed(owners):
        before, seq = play.world, play.put("bob", BOB, owners=owners)
        return changed_standings(before, play.past(seq).patch)

    play_with(play, LUCK)
    assert (changed(["ann", "ben"]), changed(["ben"])) == ({"bob"}, None)


def test_each_strike_that_is_moved_sees_what_the_one_before_left(play):
    ward = 'name = "Ward"\n[counters]\nward = {start = 1}\n[[then]]\nlabel = "Warded"\nwhen = "@damage"\n'
    play_with(play, ward + "spend.target.ward = 1\ndamage = 0").put("orc")
    card = play.do("attack", 15, 4, 15, 3, strikes=[{"attacker": "bob", "target": "goblin"}] * 2)
    play.do("retarget", event=card, target="orc")
    assert (play.hp("goblin"), play.hp("orc"), play.counters("orc")) == (10, 7, {"ward": 0})


def test_a_corrected_card_says_down_only_of_one_that_it_now_leaves_down(play):
    trap = play_with(play, STUN).hurt("goblin", 10)
    play.do("set_damage", event=trap, damage="half")
    assert "down" not in play.row("ann")
    blow = play.strike("bob", "goblin", 15, 6)
    assert play.row("ann")["down"]
    play.do("undo", event=trap)
    assert "down" not in play.card(blow, "ann")["rows"][0]
    play.do("set_settings", settings={"confirm_damage": True})
    first, second = play.strike("bob", "goblin", 15, 2), play.strike("bob", "goblin", 15, 2)
    play.do("confirm", event=first)
    play.do("confirm", event=second)
    assert play.row("ann")["down"]


def test_strikes_that_are_moved_together_do_not_outdate_each_other(play):
    play_with(play, CLEAVE).put("orc")
    card = play.do("attack", 15, 4, 15, 3, strikes=[{"attacker": "bob", "target": "goblin"}] * 2)
    play.do("retarget", event=card, target="orc")
    assert not any("outdated" in it for it in play.card(card)["rows"])


@pytest.mark.parametrize("strikes", [[None], [0, 1]])
def test_a_strike_that_is_moved_finds_its_attacker_as_the_rows_before_it_now_leave_them(play, strikes):
    zeal = 'name = "Zeal"\n[counters]\nzeal = {max = 3}\n[adjust]\nattack = "5 * @zeal"\n'
    play_with(play, zeal + '[[then]]\nlabel = "Fired up"\nwhen = "@hit"\nadd.self.zeal = 1')
    play.put("knight", GOBLIN | {"shield": True})
    card = play.do("attack", 10, 4, 6, 3, strikes=[{"attacker": "bob", "target": "goblin"}] * 2)
    for strike in strikes:
        play.do("retarget", event=card, strike=strike, target="knight")
    assert (play.hp("goblin"), play.hp("knight"), play.counters("bob")) == (10, 10, {"zeal": 0})
    assert not any("outdated" in it for it in play.card(card)["rows"])


def test_a_blow_that_met_a_mended_shield_says_so_once_the_rest_is_undone(play):
    play_with(play, SHIELDS).do("set_counter", combatant="bob", counter="shields", value=0)
    rest, missed = play.do("rest", combatants=["bob"]), play.strike("goblin", "bob", 10)
    play.do("undo", event=rest)
    assert "Bob's Shield" in play.card(missed)["rows"][0]["outdated"][0]


def test_one_that_strikes_itself_keeps_both_sides_changes_to_a_counter_in_order(play):
    heat = 'name = "Heat"\n[counters]\nheat = {max = 9}\n[[then]]\nlabel = "Burns"\nadd.target.heat = 5\n'
    play_with(play, heat + '[[then]]\nlabel = "Vents"\nset.self.heat = 2\nadd.target.heat = 1')
    blow = play.strike("bob", "bob", 15, 4)
    assert play.counters("bob") == {"heat": 3}
    play.do("set_damage", event=blow, damage="half")
    assert (play.hp("bob"), play.counters("bob")) == (12, {"heat": 3})
    play.do("undo", event=blow)
    assert (play.hp("bob"), play.counters("bob")) == (14, {"heat": 0})


def test_a_step_that_is_named_for_its_condition_does_not_say_it_twice(play):
    play_with(play, STUN.replace('label = "Stun"', 'label = "Stunned"')).strike("bob", "goblin", 19, 5)
    assert play.steps("ann") == ["Stunned: Goblin."]
