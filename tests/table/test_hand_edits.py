"""What the server makes of each report from the scribe."""

import pytest
from msgspec.structs import replace

from fistful.table.sync.pending import writes
from fistful.table.views.stats import stats_view
from tests.sheets.actors import load
from tests.support.creatures import BOB


@pytest.fixture(autouse=True)
def goblin_has_a_sheet(play):
    play.put("goblin", sheet={"hp": 10})


def report(play, hp, mark=None, **fields):
    return play.do("report_sheet", combatant="goblin", sheet={"hp": hp, "mark": mark}, term=1, **fields)


def due(play, nonce="a"):
    return writes(play.world, play.past, play.world.seq, nonce)


def question(play):
    card = play.seen("gm").get("card")
    return card and (card["rows"][0]["amount"], card["rows"][0].get("healing", False))


def test_the_same_sheet_twice_makes_no_event(play):
    assert (report(play, 10), play.put("goblin", sheet={"hp": 10})) == (None, None)


def test_our_own_write_settles_what_was_pending(play):
    play.hurt("goblin", 3)
    (write,) = due(play)
    report(play, write.hp, write.mark)
    assert (play.hp("goblin"), due(play), question(play)) == (7, [], None)


def test_the_write_for_a_correction_waits_for_the_dice_of_the_card_that_it_corrects(play):
    play.do("set_damage", event=play.hurt("goblin", 3), damage="double")
    assert [write.after for write in due(play)] == [play.seen("gm")["card"]["id"]]


def test_an_old_write_that_arrives_late_is_written_over(play):
    play.hurt("goblin", 3)
    (old,) = due(play)
    play.hurt("goblin", 2)
    report(play, 5, due(play)[0].mark)
    report(play, old.hp, old.mark)
    assert (play.hp("goblin"), [write.hp for write in due(play)]) == (5, [5])


def test_a_second_scribes_copy_of_a_write_cannot_pass_for_an_edit(play):
    play.hurt("goblin", 3)
    (first,), (second,) = due(play, "a"), due(play, "b")
    report(play, 7, first.mark)
    report(play, 4, first.mark)
    report(play, 7, second.mark)
    assert (play.hp("goblin"), [write.hp for write in due(play)]) == (4, [4])


def test_a_hand_edit_wins_and_asks_nothing_if_nothing_was_pending(play):
    report(play, 6)
    assert (play.hp("goblin"), question(play), due(play)) == (6, None, [])


@pytest.mark.parametrize(("pending", "asked"), [([-3], (3, False)), ([-3, -20], (23, False)), ([-5, 2], (3, False))])
def test_a_hand_edit_over_pending_damage_asks_about_all_of_it(play, pending, asked):
    for amount in pending:
        play.do("adjust", combatant="goblin", hp=amount)
    seq = report(play, 9)
    assert (play.hp("goblin"), question(play), play.seen("ann")["type"]) == (9, asked, "hidden")
    play.do("confirm", event=seq)
    assert play.hp("goblin") == max(9 - asked[0], 0)


def test_an_edit_on_top_of_a_write_that_nobody_reported_asks_only_about_what_came_after(play):
    play.hurt("goblin", 3)
    (write,) = due(play)
    play.hurt("goblin", 1)
    report(play, 2, write.mark)
    assert (play.hp("goblin"), question(play)) == (2, (1, False))


def test_an_undo_under_a_hand_edit_leaves_the_sheet_alone_and_says_so(play):
    seq = play.hurt("goblin", 3)
    mark = due(play)[0].mark
    report(play, 7, mark)
    report(play, 8, mark)
    play.do("undo", event=seq)
    assert play.hp("goblin") == 8
    assert "edited since" in play.row()["notes"][0]


def test_so_does_a_correction_that_takes_back_another(play):
    seq = play.hurt("goblin", 4)
    mark = due(play)[0].mark
    report(play, 6, mark)
    report(play, 9, mark)
    for damage in ("half", "double"):
        play.do("set_damage", event=seq, strike=0, damage=damage)
        row = play.row()
        assert (play.hp("goblin"), row["overtaken"], "hp" in row) == (9, True, False)
        assert "edited since" in row["notes"][-1]


@pytest.mark.parametrize(
    "mark",
    [
        '["goblin","lost",2,0,{"hp":4},"a"]',
        '["goblin","lost",900,0,{"hp":4},"a"]',
        '["orc","x",1,0,{"hp":4},"a"]',
        "[[",
        "",
    ],
)
def test_a_flag_from_a_lost_log_or_another_token_leaves_the_sheet_standing(play, mark):
    report(play, 4, mark)
    assert (play.hp("goblin"), due(play)) == (4, [])


def test_a_blank_is_not_zero_and_a_negative_sheet_is_left_as_typed(play):
    report(play, None)
    assert (play.hp("goblin"), due(play)) == (10, [])
    report(play, -3)
    assert (play.hp("goblin"), due(play), play.seen("gm")["dead"]) == (0, [], True)


def test_a_write_whose_hit_points_the_sheet_did_not_take_is_put_to_the_gm(play):
    play.hurt("goblin", 4)
    report(play, 10, due(play)[0].mark)
    assert (play.hp("goblin"), question(play)) == (10, (4, False))


def test_a_paused_world_sets_no_dead_marker_until_it_resumes(play):
    play.do("set_settings", settings={"paused": True})
    report(play, 0)
    assert (play.hp("goblin"), "dead" in play.seen("gm")) == (0, False)
    play.do("set_settings", settings={"paused": False})
    play.put("goblin", sheet={"hp": 0})
    assert (play.seen("gm")["dead"], play.put("goblin", sheet={"hp": 0})) == (True, None)


def written(play, amount):
    """Harm the goblin, and let the write land. Gives the event and the mark."""
    seq = play.hurt("goblin", amount)
    (write,) = due(play)
    type_in(play, write.hp, write.temp, write.mark)
    return seq, write.mark


def type_in(play, hp, temp=0, mark=None, **fields):
    mark = mark or play.world.combatants["goblin"].sheet.mark
    return play.do("report_sheet", combatant="goblin", sheet={"hp": hp, "temp": temp, "mark": mark}, term=1, **fields)


def health(play):
    now = play.world.combatants["goblin"].health
    return now.hp, now.temp


@pytest.mark.parametrize("exported", [8, 9], ids=["as written", "edited after the write"])
@pytest.mark.parametrize("meanwhile", [0, 210], ids=["at once", "much later"])
def test_an_imported_sheet_wins_and_nothing_is_asked(play, exported, meanwhile):
    _, mark = written(play, 2)
    written(play, 5)
    for number in range(meanwhile):
        play.do("set_round", encounter="cave", round=number)
    report(play, exported, mark)
    assert (play.hp("goblin"), question(play), due(play)) == (exported, None, [])


def test_a_number_that_agrees_with_what_was_pending_asks_nothing_and_can_be_undone(play):
    hit = play.hurt("goblin", 2)
    report(play, 8)
    assert (question(play), due(play)) == (None, [])
    play.do("undo", event=hit)
    assert play.hp("goblin") == 10


def test_a_question_has_the_old_the_typed_and_the_expected_number(play):
    play.hurt("goblin", 2)
    report(play, 5)
    assert play.seen("gm")["card"]["notes"] == (
        "On Goblin's sheet, hit points went from 10 to 5, where Fistful expected 8. The sheet's number stands.",
        "Apply the 2 damage that never reached the sheet?",
    )


def test_a_question_follows_its_hits_and_is_withdrawn_with_the_last(play):
    arrived, _ = written(play, 1)
    first, second = play.hurt("goblin", 4), play.hurt("goblin", 1)
    asked = type_in(play, 7)

    def revised(type, event, **fields):
        play.do(type, event=event, **fields)
        cards = [card for card in play.seen("gm").get("revised", ()) if card["event"] == asked]
        return [(card["rows"][0]["amount"], card["rows"][0]["status"], card["notes"][1:]) for card in cards]

    assert revised("undo", arrived) == []
    assert revised("set_damage", first, damage="half") == [
        (3, "held", ("Apply the 3 damage that never reached the sheet?",))
    ]
    assert revised("undo", first)[0][:2] == (1, "held")
    assert revised("undo", second) == [(1, "undone", ())]
    assert (play.refusal("confirm", event=asked).code, play.hp("goblin")) == ("already_undone", 7)
    assert "Changed on the sheet" not in str([play.seen("ann", seq) for seq in range(asked, play.world.seq + 1)])


def test_typing_temporary_hit_points_does_not_stop_an_undo(play):
    hit, _ = written(play, 3)
    type_in(play, 7, 4)
    play.do("undo", event=hit)
    assert (health(play), play.row()["notes"]) == ((10, 4), ("Undone by the GM.",))


def test_typing_hit_points_does_not_stop_temporary_ones_coming_back(play):
    type_in(play, 10, 5)
    hit, _ = written(play, 4)
    type_in(play, 6, 1)
    play.do("undo", event=hit)
    assert health(play) == (6, 5)


def test_typing_temporary_hit_points_keeps_damage_that_is_pending(play):
    play.hurt("goblin", 3)
    type_in(play, 10, 4)
    assert (question(play), [(write.hp, write.temp) for write in due(play)]) == (None, [(7, 4)])


def test_typing_over_temporary_hit_points_that_a_pending_hit_took_is_asked_about(play):
    type_in(play, 10, 5)
    play.hurt("goblin", 3)
    type_in(play, 10, 8)
    assert (health(play), question(play)) == ((10, 8), (3, False))


def test_an_owner_reports_their_own_sheet_and_only_that(play):
    own = {"combatant": "bob", "sheet": {"hp": 5}}
    assert play.do("report_own_sheet", by="ann", **own) is None
    play.put("bob", BOB, sheet={"hp": 0})
    assert play.refusal("report_own_sheet", by="ben", **own).code == "not_owner"
    play.do("report_own_sheet", by="ann", **own)
    assert play.hp("bob") == 5
    # Only a scribe can take the dead marker off.
    play.put("bob", BOB, sheet={"hp": 5})
    assert play.seen("gm")["dead"] is False


def test_a_raised_maximum_overflows_the_sheet_only_once_the_gm_has_filled_it(play):
    play.do("set_stat", combatant="goblin", scope="token", stat="hp", value=20)
    play.hurt("goblin", 2)
    play.do("adjust", combatant="goblin", hp=50)
    assert (play.row()["hp"], play.row()["max_hp"]) == (10, 10)
    play.do("fill_hit_points", combatant="goblin", scope="token")
    type_in(play, 20, mark=due(play)[0].mark)
    play.hurt("goblin", 12)
    assert (play.row()["hp"], play.row()["max_hp"]) == (8, 20)
    play.do("adjust", combatant="goblin", hp=50)
    assert play.hp("goblin") == 20


def test_a_raised_maximum_that_the_sheet_refuses_is_explained_with_nothing_to_apply(play):
    play.do("set_stat", combatant="goblin", scope="token", stat="hp", value=20)
    play.do("fill_hit_points", combatant="goblin", scope="token")
    report(play, 10, due(play)[0].mark)
    card = play.seen("gm")["card"]
    assert ("raise it there" in card["notes"][0], len(card["notes"]), card["rows"]) == (True, 1, ())
    play.hurt("goblin", 12)
    assert (play.row()["hp"], play.row()["max_hp"]) == (0, 10)


def test_a_number_that_one_of_the_pending_hits_left_allows_for_that_hit(play):
    play.hurt("goblin", 2)
    play.hurt("goblin", 3)
    report(play, 8)
    assert question(play) == (3, False)


def test_a_question_of_the_first_release_is_withdrawn_with_its_hit(play):
    hit = play.hurt("goblin", 2)
    asked = report(play, 5)
    # Format 1 did not say which hits a question is about.
    event = play.past(asked)
    play.events[asked - 1] = replace(event, patch=replace(event.patch, action=replace(event.patch.action, since=0)))
    play.events[:] = [replace(it, decided_in=1) for it in play.events]
    play.do("undo", event=hit)
    assert play.refusal("confirm", event=asked).code == "already_undone"


@pytest.mark.parametrize(("first", "floats"), [("public", -7), ("blind", 0)])
def test_damage_floats_only_if_players_know_all_of_it(play, first, floats):
    hit = play.do("adjust", combatant="goblin", hp=-5, visibility=first)
    if first == "blind":
        play.do("confirm", event=hit)
    play.hurt("goblin", 2)
    assert due(play)[0].floats == floats


def test_a_correction_under_a_rest_rewrites_no_later_card(play):
    first, _ = written(play, 4)
    written(play, 4)
    type_in(play, 10)
    play.do("set_damage", event=first, damage="double")
    assert ("revised" in play.seen("gm"), "hp" in play.row(), play.hp("goblin")) == (False, False, 10)


@pytest.mark.parametrize("shown", [7, 9], ids=["the write came last", "the edit came last"])
def test_an_edit_that_crossed_a_write_while_no_scribe_looked_stands_and_the_gm_is_asked(play, shown):
    play.hurt("goblin", 3)
    sheet = {"hp": shown, "mark": due(play)[0].mark, "edit": {"hp": 9}}
    play.put("goblin", sheet=sheet)
    assert (play.hp("goblin"), question(play)) == (9, (3, False))
    assert [write.hp for write in due(play)] == ([9] if shown == 7 else [])
    assert play.put("goblin", sheet=sheet) is None


@pytest.mark.parametrize("case", ["seen before", "the same number", "after the write", "imported"])
def test_an_edit_that_lost_nothing_asks_nothing(play, case):
    def put(hp, mark, edit):
        play.put("goblin", sheet={"hp": hp, "mark": mark, "edit": edit})
        assert (play.hp("goblin"), question(play), due(play)) == (hp, None, [])

    edit = {"hp": 7 if case == "the same number" else 9}
    if case in ("seen before", "imported"):
        put(9, None, edit)
    play.hurt("goblin", 3)
    (write,) = due(play)
    if case == "after the write":
        put(9, write.mark, edit | {"mark": write.mark})
    else:
        put(write.hp, write.mark, edit)
    if case == "imported":
        put(2, write.mark, {"hp": 2, "mark": write.mark})
        written(play, 1)
        put(write.hp, write.mark, edit)


@pytest.mark.parametrize("roll", ["strike", "retargeted miss", "harm", "heal"])
def test_a_blind_roll_reaches_the_sheet_only_when_the_gm_applies_it(play, roll):
    report(play, 8)
    if roll == "strike":
        event = play.strike("bob", "goblin", 9, 4, by="ann", visibility="blind")
    elif roll == "retargeted miss":
        play.put("hare", {"name": "Hare", "hp": 2, "move": 30})
        event = play.strike("bob", "hare", 9, by="ann", visibility="blind")
        play.do("retarget", 4, event=event, target="goblin")
    else:
        event = play.do("adjust", combatant="goblin", hp=-4 if roll == "harm" else 2, visibility="blind")
    assert (play.hp("goblin"), due(play), play.row()["status"]) == (8, [], "held")
    play.do("confirm", event=event)
    assert [write.hp for write in due(play)] == [10 if roll == "heal" else 4]


def test_a_dnd5e_sheet_is_never_filled_past_its_own_maximum(play):
    def put(token, hp, maximum):
        actor = load("dnd5e/goblin")
        actor["system"]["attributes"]["hp"] = {"value": hp, "max": maximum}
        play.do("put_combatant", combatant=token, actor=actor, system="dnd5e", family="actor", sheet={"hp": hp})

    for token in ("one", "two"):
        put(token, 7, 7)
    play.do("set_stat", combatant="one", scope="actor", stat="hp", value=20)
    assert stats_view(play.world, "one").hp_capped
    assert "raise that on the sheet" in play.refusal("fill_hit_points", combatant="one", scope="actor").message
    put("one", 7, 20)
    play.do("fill_hit_points", combatant="one", scope="actor")
    assert [(write.combatant, write.hp) for write in due(play)] == [("one", 20)]
