import pytest
from playwright.sync_api import expect

from tests.browser.game import api, cards, click, eventually
from tests.browser.test_counters import label


@pytest.mark.wiretap
def test_the_bar_the_skull_and_the_floating_number_wait_for_the_dice_unless_the_tab_is_hidden(new_game):
    game = new_game(dice_so_nice=True)
    bob, goblin, other = game.token("bob", owner=game.ann), game.token("goblin"), game.token("goblin")
    gm, ann = game.paired_gm(), game.join(game.ann)
    # The module's own time limit must not run out on a slow machine.
    gm.page.clock.install()
    gm.page.clock.pause_at(gm.run("Date.now() + 5000") / 1000)
    gm.slow_dice()
    game.attack(ann, bob, goblin, 17, 8)
    eventually(lambda: ann.dice_shown, [[17, 8]])
    eventually(lambda: '"writes":[{' in gm.received_from(game.address), True)
    gm.page.clock.run_for(3000)
    game.foundry.settle()
    assert (game.foundry.hp(goblin), goblin.statuses, ann.floats) == (7, set(), [])

    gm.land_dice()
    game.hp_becomes(goblin, 0)
    eventually(lambda: goblin.statuses, {"dead"})
    eventually(lambda: [each["text"] for each in ann.floats], ["-7"])

    a_reroll_waits_too(game, gm, ann, bob)

    gm.hide_tab()
    game.attack(ann, bob, other, 17, 5)
    eventually(lambda: f'"writes":[{{"combatant":"{other.uuid}"' in gm.received_from(game.address), True)
    # As long as the players' own dice take, and half of the time limit.
    gm.page.clock.run_for(3000)
    game.hp_becomes(other, 3)
    assert gm.dice_shown[-1] == [18, 3]


def a_reroll_waits_too(game, gm, ann, bob):
    orc = game.token("goblin", name="Orc")
    api(gm, "command", "set_rule", {"variant": "movement", "add_ons": ["luck"]})
    game.attack(ann, bob, orc, 2)
    eventually(lambda: gm.dice_shown[-1], [2])
    gm.land_dice()
    game.server.load_dice(18, 3)
    click(cards(ann).last, "Spend luck")
    eventually(lambda: gm.dice_shown[-1], [18, 3])
    eventually(lambda: '"hp":5,' in gm.received_from(game.address).rpartition('"writes":[')[2], True)
    gm.page.clock.run_for(3000)
    game.foundry.settle()
    assert (game.foundry.hp(orc), label(gm, bob).count()) == (7, 0)
    expect(cards(gm).last.locator(".fistful-result")).to_have_text("Miss")

    gm.land_dice()
    game.hp_becomes(orc, 5)
    expect(cards(gm).last.locator(".fistful-result")).to_have_text("2 damage")
    expect(label(gm, bob)).to_contain_text("Luck")


def test_monsters_dice_can_be_hidden_and_ten_quick_attacks_appear_though_one_animation_never_ends(new_game):
    game = new_game(dice_so_nice=True)
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin", hp=20)
    gm, ann = game.paired_gm(), game.join(game.ann)
    ann.run("() => { standin.dice.hidesNpcRolls = true; }")
    game.attack(gm, goblin, bob, 19, 6)
    game.attack(ann, bob, goblin, 3)
    eventually(lambda: (gm.dice_shown, ann.dice_shown), ([[19, 6], [3]], [[3]]))

    for once, faces in ((True, [1, 2]), (False, [1, 2, 1, 2])):
        game.aim(gm, [bob, goblin], [], *faces)
        api(gm, "adjust", {"healing": "2d4", "once": once})
        eventually(lambda: gm.dice_shown[-1], faces)

    for seat in (gm, ann):
        seat.jam_dice()
    game.server.load_dice(*(face for d20 in range(11, 21) for face in (d20, 2)))
    ann.run(
        """(strike) => Promise.all(Array.from({length: 10}, () =>
            game.modules.get('fistful').api.command('attack', {strikes: [strike]})))""",
        {"attacker": bob.actor.uuid, "target": goblin.uuid},
    )
    for seat in (gm, ann):
        expect(cards(seat)).to_contain_text([f"{d20} is above 6" for d20 in range(11, 21)])
        expect(cards(seat).filter(visible=True)).to_have_count(14)
    game.hp_becomes(goblin, 10)
