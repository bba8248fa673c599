"""Every way to attack, and an answer to every click."""

from playwright.sync_api import expect

from tests.browser.game import api, cards, click, eventually, light, told
from tests.browser.hands import press, press_button, write


def test_the_card_shows_every_die_and_sum_and_a_click_that_cannot_attack_says_why(game):
    bob, goblin, horse = game.token("bob", owner=game.ann), game.token("goblin"), game.token("horse")
    goblin.actor.item("Spear").update({"system.damage": "3d6"})
    gm, ann = game.paired_gm(), game.join(game.ann)
    game.attack(gm, goblin, bob, 9, 5, 2, 6)
    expect(cards(ann).locator(".fistful-line")).to_have_text(
        [
            "Attack 9",
            "Defense 6 move + 1 Dex + 1 shield = 8",
            "✓ Hit 9 is above 8",
            "Soak 3 plate mail + 1 shield = 4 Comes off each die, down to 1.",
            "Damage 3d6 5→1 2→1 6→2 = 4",
        ]
    )
    # No window's style reaches into a card.
    expect(cards(ann).locator(".fistful-verdict")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(cards(gm)).to_contain_text("60% chance to hit")
    expect(cards(ann)).not_to_contain_text("chance")
    game.hp_becomes(bob, 10)

    game.attack(gm, bob, horse, 20)
    expect(cards(gm).last).to_contain_text("No roll can hit Horse")
    expect(cards(gm).last).to_contain_text("Movement by size")

    def refused(attackers, targets, words):
        game.aim(ann, attackers, targets)
        ann.page.keyboard.press("k")
        told(ann, words)

    refused([], goblin, "Select the token that attacks")
    refused(bob, [], "Target a token first")
    refused(bob, bob, "The only target is the attacker")
    game.foundry.set_hp(bob, 0)
    game.hp_becomes(bob, 0)
    refused(bob, goblin, "Bob is down")
    game.settings(gm).get_by_label("Pause Fistful").check()
    light(ann, "paused")
    refused(bob, goblin, "paused in this world")
    assert game.count("attack") == 2


def test_a_player_picks_a_weapon_once_drags_one_to_the_hotbar_and_shift_clicks_for_more(game):
    thief, goblin = game.token("thief", owner=game.ann), game.token("goblin", hp=20)
    game.paired_gm()
    ann = game.join(game.ann)
    dialog, slot = ann.page.locator("#fistful-strike"), ann.page.locator('#hotbar [data-slot="1"]')
    game.aim(ann, thief, goblin, 1)
    ann.page.keyboard.press("k")
    dialog.get_by_label("Sling").check()
    ann.page.keyboard.press("Enter")
    expect(cards(ann)).to_contain_text("Sling")
    game.attack(ann, thief, goblin, 1)
    expect(cards(ann)).to_contain_text(["Sling", "Sling"])

    game.aim(ann, thief, goblin, 1)
    ann.tool("fistful-attack").click(modifiers=["Shift"])
    dialog.get_by_text("Dagger", exact=True).drag_to(slot)
    click(dialog, "Close Window")
    expect(slot).to_have_attribute("aria-label", "Dagger")
    slot.click()
    expect(cards(ann).last).to_contain_text("Dagger")
    assert game.count("attack") == 3

    game.aim(ann, thief, goblin, 10, 4, 10, 3)
    ann.tool("fistful-attack").click(modifiers=["Shift"])
    dialog.get_by_label("Short sword").check()
    dialog.get_by_label("Fight with two weapons").check()
    eventually(lambda: game.combatant(thief).figure.stats.two_weapons, True)
    press(dialog.get_by_label("cover"))
    write(dialog.get_by_label("Another modifier"), "bless")
    write(dialog.get_by_label("Attack", exact=True), "+1")
    dialog.get_by_label("Visibility").select_option("gm")
    press_button(dialog, "Attack")
    for words in ("10 + 1 bless = 11", "6 move + 2 cover = 8", "Off hand: Dagger", "5 damage", "Private"):
        expect(cards(ann).last).to_contain_text(words)


def test_a_gm_runs_an_encounter_of_a_whole_routine_another_modules_attack_and_a_shove(game):
    troll, goblin = game.token("troll"), game.token("goblin")
    bob, rob = (game.token("bob", owner=game.ann, name=name) for name in ("Bob", "Rob"))
    troll.actor.item("Howl").update({"name": "Breath", "system.damage": "", "system.save": "breath"})
    gm = game.paired_gm()
    dialog = gm.page.locator("#fistful-strike")
    combat = game.foundry.add_combat(bob, goblin)
    for round in (1, 2):
        combat.update({"round": round})
        eventually(lambda: game.state().encounter and game.state().encounter.round, round)

    # A routine that is not split strikes every target.
    game.aim(gm, troll, [bob, rob], *[1] * 6)
    gm.tool("fistful-attack").click()
    expect(dialog.get_by_label("Breath")).not_to_be_checked()
    dialog.get_by_label("Split the swings").uncheck()
    click(dialog, "Attack")
    expect(cards(gm).locator("summary")).to_contain_text(["Bob Claw", "Bob Bite", "Rob Claw", "Rob Bite"])

    # Other modules can stop an attack, change it, and add to its card.
    gm.run("""() => {
        Hooks.once("fistful.preAttack", () => false);
        Hooks.once("fistful.preAttack", ({strikes}) => void strikes[0].modifiers.push({label: "rage", attack: 2}));
        Hooks.on("fistful.renderCard", (card, element) => element.append(`${card.rows.length} row`));
    }""")
    game.aim(gm, bob, goblin, 5, 3)
    assert api(gm, "attack") is None
    assert api(gm, "attack", {"weapon": "sword"})["strikes"][0]["damage"] == 2
    expect(cards(gm).last).to_contain_text("5 + 2 rage = 7")
    expect(cards(gm).last).to_contain_text("1 row")

    # A pool can strike for an effect, which does no damage.
    api(gm, "command", "set_rule", {"variant": "wilder"})
    expect(gm.page.locator("#fistful-light")).to_contain_text("Wilder")
    game.aim(gm, bob, goblin, 6, 4, 1, 2)
    gm.page.keyboard.press("Shift+K")
    dialog.get_by_label("Effect").fill("shove")
    gm.page.keyboard.press("Enter")
    expect(cards(gm).last.locator(".fistful-result")).to_have_text("shove 5")
    expect(cards(gm).last.locator(".fistful-caption")).to_have_text(["natural", "+1", "dead"])
    game.hp_becomes(goblin, 5)

    combat.delete()
    eventually(lambda: game.state().encounter, None)
