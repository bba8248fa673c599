"""Rounds and turns: what they reset, and the steps that they do."""

import pytest

from fistful.table.views.standings import keeps
from tests.support.creatures import GOBLIN
from tests.table.house_rules import BLEEDING, LUCK, STUN, THORNS, play_with

CHIMES = 'name = "Chimes"\n' + "".join(
    f'[[then]]\nlabel = "{on}"\non = "{on}"\nnote = "[[@round]]"\n' for on in ("round", "turn", "turn_end")
)
MORALE = """
name = "Morale"
down = "@fled"
[counters]
fled = {reset = "fight"}
[[then]]
label = "Flees"
on = "round"
when = "2 * @side_down >= @side_size and @hp_left and not @fled and 2d6 > 7"
set.self.fled = 1
"""


def turn(play, round, who=None, *faces, encounter="a", combatants=("goblin", "bob"), **more):
    """What the clock did, as "who what round"."""
    seq = play.do("set_round", *faces, encounter=encounter, round=round, combatants=list(combatants), turn=who, **more)
    rows = play.seen("gm").get("card", {}).get("rows", ()) if seq else ()
    return [f"{row['target']} {it['label']} {it['text'][:-1]}" for row in rows for it in row.get("steps", ())]


def test_each_round_and_turn_is_done_once_when_the_tracker_first_reaches_it(play):
    play_with(play, CHIMES)
    assert turn(play, 0) == []
    assert turn(play, 1, "goblin") == ["Bob round 1", "Goblin round 1", "Goblin turn 1"]
    assert turn(play, 1, "bob") == ["Goblin turn_end 1", "Bob turn 1"]
    assert turn(play, 1, "goblin") + turn(play, 1, "bob") == []
    assert turn(play, 2, "goblin") == ["Bob turn_end 1", "Bob round 2", "Goblin round 2", "Goblin turn 2"]
    assert turn(play, 1, "bob") + turn(play, 2, "goblin") == []


def test_turns_that_were_skipped_are_done_when_the_round_ends(play):
    turn(play_with(play, CHIMES), 1, "bob")
    assert turn(play, 2)[:4] == ["Bob turn_end 1", "Goblin turn 1", "Goblin turn_end 1", "Bob round 2"]


def test_coming_back_to_a_combat_repeats_nothing_and_another_resets_nothing_of_its(play):
    play_with(play, CHIMES, LUCK).put("orc")
    turn(play, 1, "bob")
    play.do("set_counter", combatant="bob", counter="luck", value=0)
    assert len(turn(play, 1, encounter="b", combatants=["orc"])) == 1
    assert (turn(play, 1, "bob"), play.counters("bob")) == ([], {"luck": 0})
    play.do("end_encounter")
    assert play.counters("bob") == {"luck": 2}


def test_the_clock_s_card_can_be_undone_and_its_resets_stand(play):
    turn(play_with(play, BLEEDING, THORNS), 1)
    play.strike("goblin", "bob", 15, 4)
    assert turn(play, 2) == ["Bob Bleeds Takes 1"]
    assert (play.hp("bob"), play.counters("goblin")["winded"]) == (9, 0)
    assert play.refusal("set_damage", event=play.world.seq, damage="half").code == "not_a_strike"
    play.do("undo", event=play.world.seq)
    assert (play.hp("bob"), play.counters("goblin")["winded"]) == (10, 0)


def test_a_counter_lasts_until_its_own_turn(play):
    turn(play_with(play, STUN), 1, "goblin")
    play.strike("goblin", "bob", 19, 1)
    play.strike("bob", "goblin", 19, 1)
    turn(play, 1, "bob")
    assert (play.counters("bob"), play.counters("goblin")) == ({"stunned": 0}, {"stunned": 1})


def test_outside_a_combat_each_attack_is_a_round_and_a_lull_ends_the_fight(play):
    play_with(play, THORNS, LUCK).do("choose", 15, 1, event=play.strike("bob", "goblin", 2), step="Lucky")
    assert play.counters("bob") == {"winded": 1, "luck": 1}
    play.clock += 29 * 60_000
    play.strike("goblin", "bob", 2)
    assert play.counters("bob") == {"winded": 0, "luck": 1}
    play.clock += 31 * 60_000
    play.strike("goblin", "bob", 2)
    assert play.counters("bob") == {"winded": 0, "luck": 2}


@pytest.mark.parametrize(("minutes", "luck"), [(29, 1), (31, 2)])
def test_a_combat_that_is_begun_late_goes_on_with_the_fight(play, minutes, luck):
    play_with(play, LUCK).do("choose", 15, 1, event=play.strike("bob", "goblin", 2), step="Lucky")
    play.clock += minutes * 60_000
    turn(play, 1)
    assert play.counters("bob") == {"luck": luck}


def test_clients_are_told_which_rules_need_the_tracker(play):
    assert keeps(play.world).timed == ()
    assert keeps(play_with(play, LUCK, "morale", STUN, "cleave").world).timed == ("Morale", "Stun")
    assert keeps(play_with(play, "escalation-die").world).timed == ("Escalation die",)


def test_undoing_a_rest_brings_back_nothing_that_a_fight_has_reset_since(play):
    play_with(play, LUCK).do("set_counter", combatant="bob", counter="luck", value=0)
    rest = play.do("rest", combatants=["bob"])
    turn(play, 1)
    play.do("undo", event=rest)
    assert play.counters("bob") == {"luck": 2}


def test_a_side_is_those_in_the_fight_and_players_see_a_monster_flee_unless_it_is_hidden(play):
    fight = {"combatants": ["bob", "goblin", "orc", "gone"]}
    play_with(play, MORALE).put("orc", GOBLIN | {"name": "Orc"})
    assert turn(play, 1, **fight) == []
    play.hurt("goblin", 10)
    assert turn(play, 2, None, 4, 4, **fight) == ["Orc Flees Fled"]
    assert (play.row()["down"], play.row("ann")["out"], play.steps("ann")) == (True, True, ["Flees: Fled."])
    play.do("undo", event=play.world.seq)
    assert turn(play, 3, None, 4, 4, hidden=["orc"], **fight) == ["Orc Flees Fled"]
    assert play.seen("ann")["type"] == "hidden"


def test_a_flight_says_so_once_the_death_that_caused_it_is_taken_back(play):
    fight = {"combatants": ["bob", "goblin", "orc"]}
    play_with(play, MORALE).put("orc", GOBLIN | {"name": "Orc"})
    turn(play, 1, **fight)
    killed, felled = play.hurt("goblin", 30), play.hurt("bob", 30)
    turn(play, 2, None, 4, 4, **fight)
    fled = play.world.seq
    play.do("undo", event=felled)
    play.do("set_damage", event=killed, strike=0, damage="half")
    assert "outdated" not in play.card(fled)["rows"][0]
    play.do("undo", event=killed)
    assert "how many of Orc's side are down" in play.card(fled)["rows"][0]["outdated"][0]


def test_a_secret_counter_gets_no_card_until_it_ends_a_monster_s_fight(play):
    dread = 'name = "Dread"\ndown = "@fear >= 2"\n[counters]\nfear = {max = 9}\n'
    play_with(play, dread + '[[then]]\nlabel = "Quails"\non = "round"\nadd.self.fear = 1')
    turn(play, 1, combatants=["goblin"])
    assert play.seen("ann")["type"] == "hidden"
    turn(play, 2, combatants=["goblin"])
    assert play.steps("ann") == ["Quails: Out of the fight."]
    turn(play, 3, combatants=["goblin"])
    assert play.seen("ann")["type"] == "hidden"


def test_a_creature_that_lacks_a_stat_holds_up_nobody(play):
    play_with(
        play,
        'name = "Mending"\n[traits]\nmends = "required"\n[[then]]\nlabel = "Mends"\non = "round"\nheal.self = "@mends"',
    )
    play.put("goblin", GOBLIN | {"traits": {"mends": 2}})
    assert turn(play, 1) == ["Goblin Mends Heals 2"]
    assert "mends" in play.row()["caveats"][0]
    assert [row["target"] for row in play.seen("ann")["card"]["rows"]] == ["Goblin"]


def test_a_pause_stops_the_steps(play):
    play_with(play, CHIMES).do("set_settings", settings={"paused": True})
    assert turn(play, 1, "bob") == []


def test_turns_are_not_logged_for_a_rule_that_has_no_use_for_them(play):
    turn(play, 1, "bob")
    assert play.do("set_round", encounter="a", round=1, combatants=["bob", "goblin"], turn="goblin") is None
    assert play.refusal("set_round", encounter="a", round=1, combatants=["bob"], turn="orc").code == "bad_request"


def test_a_fight_ends_for_its_own_creatures_while_another_goes_on(play):
    play_with(play, LUCK).put("orc")
    turn(play, 1, encounter="forgotten", combatants=["orc"])
    turn(play, 1, others=["forgotten"])
    for key in ("bob", "orc"):
        play.do("set_counter", combatant=key, counter="luck", value=0)
    turn(play, 1, encounter="forgotten", combatants=["orc"], others=[])
    assert (play.counters("bob"), play.counters("orc"), play.world.other_encounters) == ({"luck": 2}, {"luck": 0}, ())


def test_steps_tell_of_the_token_that_is_in_the_fight_and_nothing_of_one_that_is_hidden(play):
    def told(round, **more):
        turn(play, round, combatants=["hag"], **more)
        return [row["target"] for row in play.seen("ann").get("card", {}).get("rows", ())]

    tokens = {"home": {"name": "Hag"}, "road": {"name": "Old woman"}, "bush": {"name": "Hag", "hidden": True}}
    play_with(play, CHIMES).put("hag", tokens=tokens)
    assert told(1, tokens={"hag": "road"}) == ["Old woman"]
    assert told(2, tokens={"hag": "bush"}) == told(3, hidden=["hag"]) == []


def test_the_size_of_a_side_does_not_give_its_hidden_members_away(play):
    play_with(play, 'name = "Roll call"\n[[then]]\nlabel = "Count"\non = "round"\nnote = "[[@side_size + 70]]"')
    play.put("lurker", hidden=True)
    assert "Goblin Count 72" in turn(play, 1, combatants=["bob", "goblin", "lurker"])
    assert not any("72" in line for line in play.steps("ann"))
