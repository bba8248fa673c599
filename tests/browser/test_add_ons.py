"""Ticking add-ons and writing one's own, on the lab page and in Foundry."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.game import api, cards, click, eventually, told
from tests.browser.hands import in_editor, keys, press, press_button, put, take, write
from tests.browser.lab_page import choose, drop, figures, headline, look_at, saved, visiting

BLESSED = 'name = "Blessed"\nsummary = "The gods help."\n\n[options]\nblessing = 2\n\n[adjust]\nattack = "@blessing"\n'


def box(scope, name):
    return scope.get_by_role("checkbox", name=name, exact=True)


def line(scope, name):
    """Only while its figures claim to be current."""
    own = getattr(scope, "page", scope).get_by_role("checkbox", name=name, exact=True)
    return scope.locator(".fistful-add-ons[aria-busy=false] li", has=own)


def played(game):
    return [it.id or it.name for it in game.state().rule.add_ons]


def test_a_gm_ticks_add_ons_makes_one_their_own_and_players_see_what_is_in_force(game, tmp_path):
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin")
    gm, ann = game.paired_gm(), game.join(game.ann)
    game.aim(gm, bob, goblin)
    settings, window = game.settings(gm), gm.page.locator("#fistful-add-ons")
    click(settings, "Choose add-ons")
    expect(window).to_contain_text("Bob's Sword against Goblin")
    for name in ("Riposte", "Luck", "Flanking"):
        press(box(window, name))
    write(window.get_by_label("Points of luck"), "30")
    expect(line(window, "Luck")).to_contain_text("Type a whole number from 1 to 10")
    write(window.get_by_label("Points of luck"), "3")
    expect(line(window, "Luck")).to_contain_text(re.compile(r"hit \d+% → \d+%"))
    expect(line(window, "Flanking")).to_contain_text("Only when Flanking is ticked")
    expect(line(window, "Minions")).to_contain_text("damage 2.5 →")
    api(gm, "command", "set_stat", {"combatant": goblin.uuid, "scope": "token", "stat": "move", "value": 12})
    expect(line(window, "Minions")).not_to_contain_text("damage 2.5 →")

    window.get_by_label("Variant").select_option("wilder")
    expect(line(window, "Riposte")).to_contain_text("Cannot go with Wilder")
    click(window, "Play this rule")
    told(gm, "Leave it out")
    press(box(window, "Riposte"))

    press_button(window, "Edit: Flanking")
    editor = gm.page.locator("#fistful-editor")
    text = editor.get_by_label("The add-on's file")
    expect(text).to_contain_text("Flanking (ours)")
    put(text, BLESSED.replace('"@blessing"', '"@blesing"'))
    expect(editor.get_by_role("button", name="Go to line 8")).to_be_visible()
    click(editor, "Close Window")
    click(window, "Write your own")
    expect(editor.locator(".fistful-card")).to_contain_text("Harder blow")
    click(editor, "Close Window")
    press_button(window, "Edit: Flanking")
    editor.get_by_text("Go back to a draft (1)").click()
    click(editor, "Open")
    expect(text).to_contain_text("@blesing")
    put(text, BLESSED)
    expect(editor.locator(".fistful-card")).to_contain_text("Wilder dice pools + Luck + Blessed")
    click(editor, "Keep and tick it")
    expect(box(window, "Blessed")).to_be_checked()
    expect(box(window, "Flanking")).not_to_be_checked()
    click(window, "Play this rule")
    eventually(lambda: played(game), ["luck", "Blessed"])
    expect(cards(ann).last).to_contain_text("+ Luck (Points of luck: 3)+ Blessed")
    ann.page.locator("#fistful-light").click()
    in_force = ann.page.get_by_role("list", name="House rules in force").get_by_role("listitem")
    expect(in_force).to_contain_text(["Wilder", "Points of luck: 3", "The gods help."])

    with gm.page.expect_download() as download:
        click(window, "Save file")
    download.value.save_as(tmp_path / "ours.toml")
    click(window, "Close Window")
    api(gm, "command", "set_rule", {"variant": "classic"})
    expect(settings.locator(".fistful-played")).to_contain_text("Luck (Points of luck: 3)")
    settings.locator("[type=file]").set_input_files(tmp_path / "ours.toml")
    expect(settings.get_by_label("Variant")).to_have_value("wilder")
    (tmp_path / "keen.toml").write_text('name = "Keen"\n[adjust]\nattack = "1"\n')
    settings.locator("[type=file]").set_input_files(tmp_path / "keen.toml")
    expect(settings.locator(".fistful-ticked")).to_contain_text("Luck, Blessed, Keen")

    # The add-ons stay beside a base that is edited as formulas.
    settings.get_by_label("Variant").select_option("classic")
    click(settings, "Edit as formulas")
    expect(editor.locator(".fistful-card")).to_contain_text("+ 3 add-ons")
    click(editor, "Play this rule")
    eventually(lambda: (game.state().rule.variant, played(game)), ("custom", ["luck", "Blessed", "Keen"]))
    assert game.state().rule.changes == {"luck_points": 3}
    click(editor, "Close Window")
    click(settings, "Close Window")

    # A creature that paralyzes brings one offer, to the GM alone.
    api(gm, "command", "set_stat", {"combatant": goblin.uuid, "scope": "token", "stat": "traits.paralyzes", "value": 1})
    offer = gm.page.locator("#fistful-offer")
    expect(offer).to_contain_text("Paralysis")
    expect(ann.page.locator("#fistful-offer")).to_have_count(0)
    press(offer)
    window = gm.page.locator("#fistful-suggestions")
    expect(window).to_contain_text("Goblin")
    click(window, "No, thanks")
    expect(offer).to_have_count(0)

    gm.tool("fistful-readiness").click()
    press_button(gm.page.locator("#fistful-readiness"), "Tick Paralysis")
    eventually(lambda: played(game), ["luck", "Blessed", "Keen", "paralysis"])
    expect(gm.page.get_by_role("button", name="Tick Paralysis")).to_have_count(0)


@pytest.mark.long
def test_on_the_lab_page_ticks_outlast_the_base_and_one_link_or_file_carries_them_all(chromium, shared_server):
    with visiting(chromium, shared_server.url + "/") as page:
        look_at(page, "Classic")
        choose(page, "Attacker", "Hero")
        plain = headline(page, "Chance to hit").inner_text()
        click(page, "Add-ons")
        for name in ("Luck", "Riposte"):
            press(box(page, name))
        write(page.get_by_label("Points of luck"), "4")
        expect(line(page, "Luck")).to_contain_text(f"hit {plain.partition('.')[0]}% →")
        expect(headline(page, "Chance to hit")).not_to_have_text(plain)
        expect(figures(page).get_by_role("row", name="Spend luck")).to_contain_text("%")
        look_at(page, "Wilder")
        expect(line(page, "Riposte")).to_contain_text("Cannot go with Wilder")
        expect(page.locator(".answer [role=alert]")).to_contain_text("Leave it out")
        expect(page.locator(".add-ons .ticked").first).to_have_text("⚠ Riposte")
        press_button(page, "Untick Riposte")

        press_button(page, "Edit: Flanking")
        text = page.get_by_label("The add-on's file")
        put(text, BLESSED.replace('"@blessing"', '"@blesing"'))
        expect(page.get_by_role("button", name="Go to line 8")).to_be_visible()
        expect(text.locator(".mistake")).to_have_text("@blesing")
        # The fix is the first stop after the text. It follows an edit elsewhere, and can be undone.
        keys(page, ["ControlOrMeta+Home"])
        page.keyboard.insert_text("# 🎲\n")
        expect(page.get_by_role("button", name="Go to line 9")).to_be_visible()
        keys(page, ["Tab", "Enter"])
        eventually(lambda: in_editor(text), "# 🎲\n" + BLESSED)
        keys(page, ["ControlOrMeta+z"])
        expect(text).to_contain_text("@blesing")
        put(text, BLESSED)
        keys(page, "[[th")
        take(page.get_by_role("option", name="[[then]]"))
        keys(page, ["Enter", *"lab"])
        take(page.get_by_role("option", name="label"))
        page.keyboard.insert_text("Smite")
        keys(page, ["Enter"])
        page.keyboard.insert_text('when = "@target')
        keys(page, ".lu")
        expect(page.get_by_role("option", name="@target.luck")).to_contain_text("The target's counter")
        # The server has refused the open quote, which is not yet held against the line.
        expect(page.locator(".status")).to_contain_text(re.compile("quotation|closed"))
        expect(text.locator(".has-mistake")).to_have_count(0)
        keys(page, ["Escape"])
        expect(text.locator(".has-mistake")).to_have_text('when = "@target.lu')
        assert in_editor(text) == BLESSED + '[[then]]\nlabel = "Smite"\nwhen = "@target.lu'
        put(text, BLESSED)
        expect(figures(page)).to_contain_text("Wilder dice pools + Luck + Blessed")
        click(page, "Done")
        chance = headline(page, "Chance to hit").inner_text()
        file = saved(page, "Save file").path().read_text(encoding="utf-8")
        click(page, "Share")
        expect(page.get_by_label("Your link")).to_have_value(re.compile("#share"))
        link = page.get_by_label("Your link").input_value()

    with visiting(chromium, link, viewport={"width": 360, "height": 740}, color_scheme="dark") as page:
        ticked = page.locator(".add-ons .ticked")
        expect(ticked).to_have_text(["Luck", "Blessed"])
        expect(headline(page, "Chance to hit")).to_have_text(chance)
        click(page, "Add-ons")
        page.get_by_role("button", name="Your own ✓").click()
        press_button(page, "Remove: Blessed")
        expect(ticked).to_have_text(["Luck"])
        page.reload()
        page.get_by_text("Go back to a draft").click()
        click(page, "Open")
        eventually(lambda: in_editor(page.get_by_label("The add-on's file")), BLESSED)

        look_at(page, "Classic")
        drop(page, page.locator("#rule"), "keen.toml", 'name = "Keen"\n[adjust]\nattack = "1"\n')
        expect(ticked).to_have_text(["Luck", "Blessed", "Keen"])
        drop(page, page.locator("#rule"), "ours.toml", file)
        expect(ticked).to_have_text(["Luck", "Blessed"])
        expect(headline(page, "Chance to hit")).to_have_text(chance)
        click(page, "Add-ons")
        expect(page.get_by_role("group", name="Your own").locator("small")).to_have_text("✓ Blessed, Keen")
        page.get_by_role("group").filter(has_text="✓ Luck").get_by_role("button").click()
        expect(page.get_by_label("Points of luck")).to_have_value("4")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        click(page, "Write your own")
        expect(page.get_by_label("The add-on's file")).to_contain_text("Harder blow")
        expect(figures(page).get_by_role("row", name="Harder blow")).to_contain_text("%")
