"""Reports on evenings with counters, choices, swings back, the clock and saves. Every swing hits on 11 or more."""

import pytest
from msgspec.structs import replace

from fistful.lab.present.comparison import comparison_document
from fistful.lab.present.report import report_document
from fistful.lab.report.comparison import compare, usual_rules
from fistful.lab.report.results import make_report
from fistful.lab.simulate.lineup import Plan
from fistful.rules import Attack
from fistful.rules.files import add_on_of, with_add_ons
from fistful.table import commands
from tests.lab.playing import Game, rule_of, stats

EVEN = 'name = "Even"\nbonus = 0\ndefense = 11\n[[outcome]]\nlabel = "Hit"\nwhen = "@margin >= 0"\ndamage = 6'


def playing(*add_ons):
    game = Game()
    game.do(commands.SetRoster, {"ann": "Ann"})
    game.put("bob", replace(stats("bob"), saves={"dex": 0}), owner="ann")
    game.put("ogre", replace(stats("ogre"), saves={"dex": 0}))
    game.do(commands.SetRule, with_add_ons(rule_of(EVEN), list(map(add_on_of, add_ons))).whole())
    return game


def creatures(game):
    return {it.name: it for it in make_report(game.session()).encounters[0].creatures}


def steps(game):
    return {it.label: (it.came_up, it.done) for it in make_report(game.session()).steps}


def test_a_strike_is_judged_by_the_state_that_it_found():
    game = playing('name = "Finish"\n[adjust]\nattack = "if(@target.hp_left < @target.hp, 5, 0)"')
    game.attack("bob", "ogre", 11)
    game.attack("bob", "ogre", 1)
    assert creatures(game)["Bob"].expected_hits == 0.5 + 0.75


def test_what_a_choice_changed_is_expected_too_and_each_offer_is_counted():
    game = playing("luck", "splintered-shields")
    chosen = game.do(commands.Choose, game.attack("bob", "ogre", 1, user="ann"), "Spend luck", user="ann", faces=[20])
    game.attack("bob", "ogre", 2, user="ann")
    game.do(commands.Choose, game.attack("ogre", "bob", 20), "Splinter the shield", user="ann")
    for _ in range(2):
        game.attack("ogre", "bob", 1)
    bob = creatures(game)["Bob"]
    assert (bob.hits, bob.expected_hits, bob.damage, bob.expected_damage) == (1, 2, 6, 12)
    assert (bob.taken, bob.expected_taken) == (0, 3 * 3 - 6)
    assert steps(game) == {"Spend luck": (2, 1), "Splinter the shield": (1, 1)}
    game.do(commands.Undo, chosen)
    assert (creatures(game)["Bob"].expected_hits, steps(game)["Spend luck"]) == (1, (2, 0))


def test_a_swing_back_is_a_strike_of_whoever_made_it():
    game = playing("riposte")
    game.attack("ogre", "bob", 1, 20)
    bob, ogre = creatures(game).values()
    assert (bob.strikes, bob.damage, bob.expected_damage, bob.taken, ogre.damage, ogre.taken) == (1, 6, 3, 0, 0, 6)
    assert {it.name: it.hits for it in make_report(game.session()).players} == {"The GM": 0, "Ann": 1}


def test_what_steps_and_the_clock_take_is_kept_apart_from_damage():
    game = playing("bleeding", 'name = "Rage"\n[[then]]\nlabel = "Rage"\nwhen = "@hit"\nhurt.target = 2\nhurt.self = 1')
    game.do(commands.SetRound, "fight", 1, combatants=("bob", "ogre"), turn="bob")
    game.attack("bob", "ogre", 20)
    bled = game.do(commands.SetRound, "fight", 1, turn="ogre", faces=[1])
    bob, ogre = creatures(game).values()
    assert (bob.damage, bob.dealt_by_steps, bob.taken_by_steps, ogre.dealt_by_steps, ogre.taken_by_steps) == (
        6,
        2,
        1,
        0,
        3,
    )
    assert steps(game) == {"Deep wound": (1, 1), "Rage": (1, 1), "Bleeds": (1, 1), "The bleeding stops": (0, 0)}
    assert "Bob dealt 2, Bob took 1 and Ogre took 3" in str(report_document(make_report(game.session())))
    game.do(commands.Undo, bled)
    assert (creatures(game)["Ogre"].taken_by_steps, make_report(game.session()).undone) == (2, 0)


def test_a_cleave_is_done_when_its_swing_is_made():
    game = playing("cleave")
    game.put("goblin")
    card = game.attack("bob", "goblin", 20)
    assert steps(game) == {"Cleave": (1, 0)}
    game.do(commands.Choose, card, "Cleave", target="ogre", faces=[20])
    assert (steps(game), creatures(game)["Bob"].strikes) == ({"Cleave": (1, 1)}, 2)


def test_saves_are_not_the_attackers_rolls_and_a_blast_is_rolled_once():
    game = playing()
    breath = Attack("Breath", damage="2d6", save="dex", dc=11, on_save="half")
    game.put("dragon", replace(stats("troll"), attacks=(breath,)))
    game.do(
        commands.MakeAttack, tuple(commands.StrikeOrder("dragon", it) for it in ("bob", "ogre")), faces=(3, 5, 1, 20)
    )
    game.attack("bob", "ogre", 7, user="ann")
    report = make_report(game.session())
    assert [(it.sides, it.saves, it.rolls) for it in report.dice] == [(6, False, 2), (20, False, 1), (20, True, 2)]
    assert (report.saves.strikes, report.saves.hits, report.saves.damage) == (2, 1, 12)
    assert [it.name for it in report.players] == ["Ann"]


def test_a_comparison_is_of_strikes_before_any_choice_and_says_so():
    game = playing("luck")
    game.do(commands.Choose, game.attack("bob", "ogre", 1), "Spend luck", faces=[20])
    made = compare(game.session(), usual_rules(game.session())[:1], Plan(50))
    assert (made.hits, made.summaries[0].expected_hits) == (0, pytest.approx(0.5)) and made.summaries[0].fights
    assert "only wins and rounds have all of Spend luck" in str(comparison_document(made))
    table = next(it for it in comparison_document(made).sections if it.heading == "The whole session").blocks[0]
    assert [row[:3] for row in table.rows[:2]] == [["After choices", "1", "6"], ["As rolled, before choices", "0", "0"]]
    assert (make_report(game.session()).hits, make_report(game.session()).damage) == (1, 6)


def test_a_comparison_says_what_each_rule_leaves_out():
    game = playing("regeneration")
    game.put("troll")
    game.attack("bob", "troll", 1)
    made = compare(game.session(), [*usual_rules(game.session())[:1], rule_of(EVEN)], Plan(10))
    assert [it.text for it in comparison_document(made).sections[0].blocks[0].items] == [
        "Troll's regeneration (under Even)",
        "Fire or acid, which nobody ticked (under Even + Regeneration)",
    ]
