"""A world's own map, and the games that bundled maps suggest."""

from fistful.sheets import profile
from tests.sheets.actors import load

KNAVE = 'hp_path = "system.hitPoints.value"\nac = "system.armorClass"\n'
TAM = load("other/knave", {"system.wounds": {"value": 9, "max": 9}})


def send(play, hp, actor=TAM, system="knave2e", combatant="tam"):
    return play.do("put_combatant", combatant=combatant, actor=actor, system=system, sheet={"hp": hp})


def test_a_new_map_changes_stats_from_then_on_and_no_hit_points(play):
    play.do("set_map", system="knave2e", file=KNAVE)
    send(play, 4)
    hit = play.hurt("tam", 1)
    card = play.card(hit)
    play.do("set_map", system="knave2e", file=KNAVE.replace("system.armorClass", "15"))
    send(play, 4)
    assert (play.world.combatants["tam"].figure.stats.ac, play.hp("tam"), play.card(hit)) == (15, 3, card)
    assert play.seen("ann", hit + 1)["type"] == "set_map"


def test_moving_hit_points_must_be_confirmed_and_then_overwrites_no_sheet(play):
    play.do("set_map", system="knave2e", file=KNAVE.replace("hitPoints", "wounds"))
    send(play, 9)
    for file in (KNAVE, ""):
        assert play.refusal("set_map", system="knave2e", file=file).code == "moves_hit_points"
    play.hurt("tam", 2)
    play.do("set_map", system="knave2e", file=KNAVE, move_hp=True)
    assert play.hp("tam") == 7
    send(play, 4)
    # The wound that never reached a sheet is put to the GM.
    assert (play.hp("tam"), play.world.combatants["tam"].unwritten, len(play.world.questions)) == (4, False, 1)


def test_the_hit_point_path_and_a_map_each_replace_the_other(play):
    play.do("set_settings", settings={"hp_path": "flags.vigor.value"})
    play.do("set_map", system="knave2e", file=KNAVE)
    play.do("set_settings", settings={"paused": False, "hp_path": ""})
    assert (play.world.settings.hp_path, play.world.map) == ("", KNAVE)
    play.do("set_settings", settings={"hp_path": "hitPoints.value"})
    send(play, 4)
    assert (play.world.map, play.world.combatants["tam"].figure.stats.ac) == ("", None)


def test_a_stored_hit_point_path_still_counts_in_a_system_that_now_has_a_map(play):
    play.do("set_settings", settings={"hp_path": "system.abilities.STR.value"})
    play.do("put_combatant", combatant="hag", actor=load("cairn/monster"), system="cairn")
    figure = play.world.combatants["hag"].figure
    assert (play.hp("hag"), figure.stats.attacks) == (8, ())
    assert "open Game system map" in figure.reading.notes[0]


def test_the_card_of_a_shadowdark_attack_from_the_token_says_that_talents_are_left_out(play):
    play.do("set_rule", variant="fifth-edition")
    play.do("put_combatant", combatant="wren", actor=load("shadowdark/character"), system="shadowdark")
    play.strike("wren", "goblin", 2)
    assert "only when it is clicked on the sheet" in play.row()["caveats"][0]


def test_a_map_with_a_mistake_is_not_stored(play):
    assert play.refusal("set_map", system="knave2e", file=f"{KNAVE}acc = 1").details == {"line": 3}


def test_cairn_has_no_roll_to_hit_and_wounds_strength_past_0(play):
    play.do("set_rule", variant=profile("cairn").suited_rules[0].variant)
    send(play, 5, load("cairn/character"), "cairn", "moss")
    send(play, 3, load("cairn/monster"), "cairn", "hag")
    play.strike("hag", "moss", 2, 5)
    assert play.hp("moss") == 3
    play.strike("moss", "hag", 4)
    play.do("report_sheet", combatant="hag", sheet={"hp": 0}, term=1)
    assert (play.hp("hag"), play.counters("hag")["strength"], play.events[-1].patch.seen.dead) == (0, 8, None)
    play.strike("moss", "hag", 4, 6)
    assert play.counters("hag") == {"strength": 5, "collapsed": 1}
