"""Steps that ask: their buttons, their costs, and the swings that they give."""

import pytest

from tests.support.creatures import GOBLIN
from tests.table.house_rules import BLEEDING, CLEAVE, FRENZY, LUCK, SHIELDS, play_with


def test_a_shield_is_splintered_two_cards_later_and_is_whole_once_the_blow_is_undone(play):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6)
    assert (play.hp("bob"), play.offers("ann"), play.offers("ben"), play.offers()) == (
        8,
        ["Splinter"],
        [],
        ["Splinter"],
    )
    missed = play.strike("goblin", "bob", 10)
    play.strike("goblin", "bob", 15, 1)
    play.do("choose", by="ann", event=blow, step="Splinter")
    assert (play.hp("bob"), play.counters("bob"), play.offers()) == (13, {"shields": 0}, [])
    assert play.steps("ann") == ["Splinter: Stops 6 damage. Bob: Shield 1 → 0."]
    assert play.card(missed)["rows"][0]["outdated"] == (
        "Rolled before a correction changed Bob's Shield. It stands as rolled.",
    )
    assert "outdated" not in play.card(missed, "ann")["rows"][0]
    play.strike("goblin", "bob", 10, 2)
    assert (play.hp("bob"), play.offers()) == (11, [])
    play.do("undo", event=blow)
    assert (play.hp("bob"), play.counters("bob")) == (11, {"shields": 1})


def test_a_later_row_that_would_have_gone_the_same_says_nothing(play):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6)
    later = play.strike("bob", "goblin", 15, 1)
    play.do("choose", event=blow, step="Splinter")
    assert "outdated" not in play.card(later)["rows"][0]


def test_a_turn_that_bled_from_a_wound_says_so_once_the_wound_is_gone(play):
    play_with(play, SHIELDS, BLEEDING).do("set_round", encounter="a", round=1, combatants=["goblin", "bob"])
    deep, scratch = play.strike("goblin", "bob", 15, 6), play.strike("goblin", "bob", 15, 2)
    play.do("set_round", encounter="a", round=1, turn="bob")
    bled = play.world.seq
    play.do("undo", event=scratch)
    assert "outdated" not in play.card(bled)["rows"][0]
    play.do("choose", by="ann", event=deep, step="Splinter")
    assert (play.hp("bob"), play.card(bled)["rows"][0]["outdated"]) == (
        13,
        ("Rolled before a correction changed Bob's Bleeding. It stands as rolled.",),
    )


def test_one_shield_cannot_pay_for_two_blows(play):
    first, second = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6), play.strike("goblin", "bob", 15, 3)
    play.do("choose", by="ann", event=second, step="Splinter")
    assert play.refusal("choose", by="ann", event=first, step="Splinter").code == "cannot_pay"
    assert play.refusal("choose", by="ann", event=second, step="Splinter").code == "not_offered"
    play.do("rest", combatants=["bob"])
    play.do("choose", event=first, step="splinter")
    assert (play.hp("bob"), play.counters("bob")) == (14, {"shields": 0})


def test_offers_of_one_strike_say_which_swing_each_is_for(play):
    play_with(play, SHIELDS).put("goblin", GOBLIN | {"attacks": [{"name": "Claws", "damage": "1d6", "count": 3}]})
    play.strike("goblin", "bob", 15, 5, 2, 15, 1)
    assert [it["which"] for it in play.row("ann")["offers"]] == ["Swing 1, 5 damage", "Swing 3, 1 damage"]


def test_a_choice_that_is_undone_and_taken_again_has_the_same_dice(play):
    miss = play_with(play, LUCK).strike("bob", "goblin", 3, by="ann")
    choice = play.do("choose", 17, 5, by="ann", event=miss, step="Lucky")
    assert (play.hp("goblin"), play.counters("bob"), play.row()["chosen"]) == (
        5,
        {"luck": 1},
        ({"step": "Lucky", "event": choice},),
    )
    assert play.refusal("undo", by="ann", event=choice).code == "gm_only"
    play.do("undo", event=choice)
    assert (play.hp("goblin"), play.counters("bob"), play.offers("ann")) == (10, {"luck": 2}, ["Lucky"])
    assert play.refusal("undo", event=choice).code == "already_undone"
    play.do("choose", by="ann", event=miss, step="Lucky")
    assert (play.hp("goblin"), play.counters("bob")) == (5, {"luck": 1})


def test_a_choice_that_no_longer_comes_up_is_paid_back(play):
    miss = play_with(play, LUCK, SHIELDS).strike("goblin", "bob", 3)
    lucky = play.do("choose", 17, 5, event=miss, step="Lucky")
    play.do("choose", by="ann", event=miss, step="Splinter")
    play.do("undo", event=lucky)
    assert play.counters("bob")["shields"] == 1
    play.do("choose", event=miss, step="Lucky")
    assert (play.hp("bob"), play.offers("ann")) == (9, ["Splinter"])


def test_only_its_owner_and_the_gm_may_choose(play):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6)
    refused = play.refusal("choose", by="ben", event=blow, step="Splinter")
    assert refused.to_json() == play.refusal("choose", by="ben", event=99, step="Splinter").to_json()
    play.do("set_settings", settings={"paused": True})
    assert play.refusal("choose", by="ann", event=blow, step="Splinter").code == "paused"


def test_a_private_card_is_shown_to_its_target_s_owner_without_the_roll(play):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6, visibility="gm")
    assert (play.offers("ann"), play.seen("ben")["type"]) == (["Splinter"], "hidden")
    assert play.row("ann")["amount"] == 6
    assert "swings" not in play.row("ann")
    play.do("choose", by="ann", event=blow, step="Splinter")
    assert (play.row("ann")["amount"], play.seen("ben")["type"]) == (0, "hidden")


def test_a_blind_card_has_buttons_for_the_gm_alone(play):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6, visibility="blind")
    assert (play.seen("ann")["type"], play.offers()) == ("hidden", ["Splinter"])
    assert play.refusal("choose", by="ann", event=blow, step="Splinter").code == "not_offered"
    play.do("choose", event=blow, step="Splinter")
    assert play.counters("bob") == {"shields": 1}
    play.do("confirm", event=blow)
    assert (play.hp("bob"), play.counters("bob")) == (14, {"shields": 0})


@pytest.mark.parametrize("cards", [10, 11])
def test_outside_a_combat_a_player_has_ten_cards(play, cards):
    blow = play_with(play, SHIELDS).strike("goblin", "bob", 15, 6)
    for _ in range(cards):
        play.strike("bob", "goblin", 2)
    assert play.seen("ann").get("lapsed") == ((blow,) if cards > 10 else None)
    if cards > 10:
        assert "too late" in play.refusal("choose", by="ann", event=blow, step="Splinter").message
        play.do("set_damage", event=blow, damage="half")
        assert (play.offers("ann"), play.offers()) == ([], ["Splinter"])
    play.do("choose", by="gm" if cards > 10 else "ann", event=blow, step="Splinter")
    assert play.hp("bob") == 14


def test_in_a_combat_a_player_has_until_the_next_round_ends(play):
    play_with(play, SHIELDS).do("set_round", encounter="a", round=1)
    first = play.strike("goblin", "bob", 15, 1)
    play.do("set_round", encounter="a", round=2)
    second = play.strike("goblin", "bob", 15, 2)
    play.do("set_round", encounter="a", round=3)
    assert play.refusal("choose", by="ann", event=first, step="Splinter").code == "not_offered"
    play.do("choose", by="ann", event=second, step="Splinter")
    assert play.hp("bob") == 13


def test_a_choice_keeps_the_gm_s_half_and_overrides_a_number_that_was_set_for_other_damage(play):
    miss = play_with(play, LUCK, SHIELDS).strike("goblin", "bob", 3)
    play.do("choose", 17, 6, event=miss, step="Lucky")
    play.do("set_damage", event=miss, damage=9)
    splinter = play.do("choose", event=miss, step="Splinter")
    assert play.hp("bob") == 14
    play.do("undo", event=splinter)
    assert play.hp("bob") == 5
    play.do("set_damage", event=miss, damage="half")
    play.do("undo", event=play.do("choose", event=miss, step="Splinter"))
    assert play.hp("bob") == 10


def test_a_retarget_starts_again_with_nothing_chosen(play):
    blow = play_with(play, SHIELDS, BLEEDING).strike("goblin", "bob", 15, 6)
    play.put("orc")
    play.do("choose", event=blow, step="Splinter")
    play.do("retarget", event=blow, target="orc")
    assert (play.counters("bob"), play.hp("bob")) == ({"shields": 1, "bleeding": 0}, 14)
    assert (play.counters("orc"), play.hp("orc")) == ({"shields": 0, "bleeding": 1}, 4)


def test_while_damage_waits_for_the_gm_so_does_all_else(play):
    play_with(play, SHIELDS, BLEEDING).do("set_settings", settings={"confirm_damage": True})
    blow = play.strike("goblin", "bob", 15, 6)
    assert (play.hp("bob"), play.counters("bob")["bleeding"]) == (14, 0)
    splinter = play.do("choose", by="ann", event=blow, step="Splinter")
    assert (play.row()["status"], play.counters("bob")["shields"]) == ("applied", 0)
    play.do("undo", event=splinter)
    assert (play.row()["status"], play.counters("bob"), play.hp("bob")) == ("held", {"shields": 1, "bleeding": 0}, 14)
    play.do("confirm", event=blow)
    assert (play.hp("bob"), play.counters("bob")["bleeding"]) == (8, 1)


def test_a_cost_that_waits_for_the_gm_cannot_be_spent_again(play):
    play_with(play, LUCK).do("set_settings", settings={"confirm_damage": True})
    *paid, third = [play.strike("bob", "goblin", 3, by="ann") for _ in range(3)]
    for miss in paid:
        play.do("choose", 17, 1, by="ann", event=miss, step="Lucky")
    assert play.refusal("choose", 17, 1, by="ann", event=third, step="Lucky").code == "cannot_pay"
    play.do("undo", event=paid[0])
    play.do("choose", 17, 1, by="ann", event=third, step="Lucky")


@pytest.fixture
def cleaving(play):
    for name in ("a", "b", "c"):
        play.put(name, GOBLIN | {"name": name.upper(), "hp": 3})
    play.first = play_with(play, CLEAVE).strike("bob", "a", 15, 4, by="ann")
    return play


def test_a_cleave_is_a_row_at_whoever_is_then_targeted(cleaving):
    play, cleave = cleaving, {"by": "ann", "event": cleaving.first, "step": "Cleave"}
    assert [play.refusal("choose", **cleave, target=it).code for it in (None, "a", "bob")] == ["same_target"] * 3
    choice = play.do("choose", 12, 8, **cleave, target="b")
    assert [(row["target"], row.get("cause")) for row in play.seen("ann")["card"]["rows"]] == [
        ("A", None),
        ("B", "Cleave"),
    ]
    assert [len(strike["offers"]) for strike in play.seen("ann")["strikes"]] == [0, 1]
    assert play.seen("ann")["strikes"][1]["offers"][0]["passes"] == ("a", "b")
    assert play.steps("ann") == ["Cleave: Bob may strike another enemy."]
    assert play.refusal("choose", **cleave, target="a").code == "down"
    play.do("choose", 11, 1, **cleave, target="c")
    assert [play.hp(it) for it in "abc"] == [0, 0, 2]
    play.do("undo", event=choice)
    assert [play.hp(it) for it in "abc"] == [0, 3, 3]
    play.do("choose", **cleave, target="goblin")
    assert (play.hp("goblin"), len(play.seen("gm")["strikes"])) == (2, 3)


def test_a_cleave_goes_with_its_blow_but_stays_when_only_the_damage_changes(cleaving):
    play = cleaving
    play.do("choose", 12, 2, event=play.first, step="Cleave", target="b")
    play.do("set_damage", event=play.first, strike=0, damage="half")
    assert (play.hp("a"), play.hp("b")) == (1, 1)
    play.do("undo", event=play.first, strike=0)
    assert (play.hp("a"), play.hp("b")) == (3, 3)


def test_one_swing_cleaves_through_ten_at_most(cleaving):
    play = cleaving
    for number in range(10):
        play.put(f"rat{number}", GOBLIN | {"hp": 1})
        play.do("choose", 12, 2, event=play.first, step="Cleave", target=f"rat{number}")
    assert play.offers() == []


def test_a_cleave_that_has_a_cost_pays_it_once(play):
    paid = LUCK.replace("not @hit", "@hit").replace("reroll = true", 'swing = "next"').replace("start = 2", "start = 1")
    play.put("orc")
    blow = play_with(play, paid).strike("bob", "goblin", 15, 1)
    choice = play.do("choose", 15, 2, event=blow, step="Lucky", target="orc")
    assert (play.counters("bob"), play.hp("orc"), play.offers()) == ({"luck": 0}, 8, [])
    play.do("undo", event=choice)
    assert (play.counters("bob"), play.hp("orc"), play.offers()) == ({"luck": 1}, 10, ["Lucky"])


def test_a_player_cannot_choose_on_a_private_card_that_is_not_shown_to_them(play):
    miss = play_with(play, LUCK).strike("bob", "goblin", 3, visibility="gm")
    assert play.card(miss, "ann") is None
    assert play.refusal("choose", 4, by="ann", event=miss, step="Lucky").code == "not_offered"


def test_a_hidden_creature_s_choice_is_not_named_to_players(play):
    play_with(play, LUCK, SHIELDS).put("goblin", hidden=True)
    miss = play.strike("goblin", "bob", 3)
    lucky = play.do("choose", 17, 5, event=miss, step="Lucky")
    play.do("choose", by="ann", event=miss, step="Splinter")
    assert [it.split(":")[0] for it in play.row("ann")["notes"]] == ["A step", "Splinter"]
    play.do("undo", event=lucky)
    assert "Lucky" in str(play.seen("gm"))
    assert "Lucky" not in str(play.seen("ann"))


def test_each_choice_in_a_row_is_paid_for_when_it_is_taken(play):
    play_with(play, LUCK).put("goblin", GOBLIN | {"attacks": [{"name": "Claws", "damage": "1d6", "count": 2}]})
    misses = play.strike("goblin", "bob", 2, 3)
    first = play.do("choose", 4, event=misses, step="Lucky")
    play.do("rest", combatants=["goblin"])
    second = play.do("choose", 5, event=misses, step="Lucky")
    assert play.counters("goblin") == {"luck": 1}
    play.do("undo", event=first)
    assert play.counters("goblin") == {"luck": 1}
    play.do("undo", event=second)
    assert play.counters("goblin") == {"luck": 2}


def test_a_monster_s_choice_is_named_to_players_only_if_they_see_what_it_did(play):
    feed = 'name = "Feed"\n[counters]\nfed = {}\n[[then]]\nlabel = "Drinks blood"\nask = "self"\nset.self.fed = 1'
    miss = play_with(play, LUCK, feed).strike("goblin", "bob", 3)
    play.do("choose", 4, event=miss, step="Lucky")
    drink = play.do("choose", event=miss, step="Drinks blood")
    assert [it.split(":")[0] for it in play.row("ann")["notes"]] == ["Lucky", "A step"]
    play.do("undo", event=drink)
    assert ["Drinks" in str(play.seen(user)) for user in ("gm", "ann")] == [True, False]


def test_an_offer_does_not_name_the_step_that_gave_a_hidden_creature_its_swing(play):
    play_with(play, SHIELDS, FRENZY).put("goblin", hidden=True)
    play.strike("goblin", "bob", 20, 2, 15, 3)
    assert [it["which"] for it in play.row("ann")["offers"]] == ["Swing 1, 2 damage", "Swing 2, 3 damage"]
