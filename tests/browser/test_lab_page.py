"""The lab page, in Chromium against the real server."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.game import ACTORS, cards, click, eventually
from tests.browser.hands import in_editor, keys, press, press_button, put, selected, write
from tests.browser.lab_page import choose, drop, figures, headline, look_at, open_tab, saved, visiting
from tests.lab.playing import campaign, evening, under_files
from tests.support.server import Server

MARKUP = "<img src=x onerror=alert(1)>"
KNIGHT = """name = "Knight"
hp = 20
move = 12
load = "heavy"
armor = "platemail"
ac = 17
attacks = [{name = "Lance", damage = "1d8"}, {name = "Net", damage = "tangles"}]
"""
ALWAYS = 'name = "Sure thing"\n[[outcome]]\nlabel = "Hit"\ndamage = 1\n'


@pytest.fixture
def page(chromium, shared_server):
    with visiting(chromium, shared_server.url + "/") as page:
        yield page


def test_from_the_unhittable_horse_to_a_repaired_rule_that_foundry_plays(page, game, tmp_path):
    choose(page, "Attacker", "Bob")
    choose(page, "Target", "Horse")
    expect(figures(page).get_by_text("No roll can hit Horse")).to_contain_text("Movement by size")

    folder = shutil.copytree(ACTORS / "ose", tmp_path / "Our monsters")
    (folder / "broken.json").write_text('{"name": "Wight", ')
    (folder / "portrait.png").write_bytes(b"\x89PNG\0")
    (folder / "knight.toml").write_text(KNIGHT)
    (folder / "_folder.json").write_text('{"type": "Actor", "name": "Our monsters"}')
    page.get_by_role("link", name="Find a repair").click()
    page.get_by_label("Choose a folder").set_input_files(folder)
    expect(page.get_by_label("Bestiary", exact=True)).to_contain_text(
        "6 creatures from Our monsters. 1 file could not be read."
    )
    expect(figures(page)).to_contain_text(
        re.compile("cannot hit 1 creature: Horse.*Our monsters/broken.json.*Net is left out")
    )
    page.get_by_label("Search").get_by_label("Base", exact=True).check()
    write(page.get_by_label("Base: values to try"), "8..")
    expect(page.locator(".status")).to_contain_text("from before your last change")
    click(page, "Run the audit")
    expect(page.get_by_label("Base: values to try")).to_have_accessible_description(re.compile("Write a range"))
    page.get_by_label("Search").get_by_label("Base", exact=True).uncheck()
    page.get_by_role("button", name="Use this: Add-on: Speed limit").click()
    expect(page.get_by_role("heading", name=re.compile(r"defense \+ Speed limit.*against 6"))).to_be_in_viewport()
    expect(figures(page)).to_contain_text("can hit every creature")
    look_at(page, re.compile("^Movement as defense$"))
    click(page, "Run the audit")
    page.get_by_role("button", name=re.compile("Use this.*÷ size")).click()
    expect(
        page.get_by_role("heading", name=re.compile(r"^Movement as defense \(Defense: .*size.* against 6"))
    ).to_be_in_viewport()
    assert "Horse,0.4," in saved(page, "Save the audit as CSV").path().read_text(encoding="utf-8-sig")

    open_tab(page, "Duel")
    expect(headline(page, "Chance to hit")).to_have_text("40.0%")
    write(page.get_by_label("House rule's name"), "Big and slow")
    press_button(page, "Edit as formulas")
    text = page.get_by_label("The rule's file")
    expect(text).to_contain_text("Big and slow")
    formulas = "# Ties go to the sword.\n" + in_editor(text).replace("@margin > 0", "@margin >= 0")
    put(text, formulas + 'roll = "2d10"\n')
    expect(page.locator(".status")).to_contain_text(re.compile("has a mistake.*from before your last change"))
    page.get_by_role("button", name="Go to line").click()
    assert selected(text) == 'roll = "2d10"'
    put(text, formulas)
    expect(headline(page, "Chance to hit")).to_have_text("45.0%")
    expect(page.locator(".fistful-card")).to_contain_text(re.compile("Big and slow.*Bob → Horse.*45% chance"))
    download = saved(page, "Save file")
    download.save_as(file := tmp_path / download.suggested_filename)
    assert (file.name, file.read_text(encoding="utf-8")) == ("big-and-slow.toml", formulas)

    page.reload()
    eventually(lambda: in_editor(text), formulas)
    expect(headline(page, "Chance to hit")).to_have_text("45.0%")
    open_tab(page, "Audit")
    expect(figures(page)).to_contain_text("Big and slow against 6 creatures")

    bob, horse = game.token("bob", owner=game.ann), game.token("horse", hp=20)
    gm = game.paired_gm()
    settings = game.settings(gm)
    settings.locator("[type=file]").first.set_input_files(file)
    expect(settings.get_by_label("Variant")).to_have_value("custom")
    click(settings, "Play this rule")
    eventually(lambda: game.state().rule.title, "Big and slow")
    click(settings, "Close Window")
    game.attack(gm, bob, horse, 12, 5)
    expect(cards(gm).last).to_contain_text("Big and slow")
    game.hp_becomes(horse, 15)


def test_a_newcomer_attacks_and_rules_stand_side_by_side(page):
    expect(headline(page, "Chance to hit")).to_have_text("60.0%")
    click(page, "Attack")
    expect(page.get_by_text("A sample.")).to_have_count(0)
    expect(page.locator(".fistful-card")).to_contain_text(
        re.compile(r"Monster → Bob.*6 move.*1 Dex.*1 shield.*60% chance")
    )
    write(page.get_by_label("Target's stats").get_by_label("Move"), "12")
    expect(headline(page, "Chance to hit")).to_have_text("30.0%")
    expect(page.get_by_role("table", name="Damage of one strike").get_by_role("row").nth(1)).to_have_text("070.0%")

    choose(page, "Target", "Horse")
    look_at(page, "Movement by size")
    click(page, "Make it a house rule")
    page.get_by_label("Ties").select_option("attacker")
    page.get_by_label("Stat upward").select_option("size")
    expect(page.locator("#heat-chart svg .axis")).to_have_text(["Target's move", "Target's size"])
    drop(page, page.locator("#rule"), "sure.toml", ALWAYS.replace("]]", "]"))
    expect(page.get_by_role("button", name="Go to line 2")).to_be_visible()
    click(page, "Copy")
    expect(page.locator(".notices")).to_contain_text("has a mistake")
    put(page.get_by_label("The rule's file"), ALWAYS)
    expect(page.locator(".notices")).to_be_empty()
    look_at(page, "Movement by size")
    rows = page.get_by_role("table", name="Side by side").get_by_role("row")
    expect(rows).to_contain_text(["Movement by size40.0%4.20", "Classic", "My rule45.0%4.7", "Sure thing100.0%1.00"])

    open_tab(page, "Sweep")
    click(page, "Stop comparing with My rule")
    page.get_by_label("Values across").fill("0..x")
    expect(page.get_by_label("Values across")).to_have_accessible_description(re.compile("Write a range"))
    write(page.get_by_label("Values across"), "12..24..12")
    expect(figures(page).locator(".legend li")).to_have_text(["Movement by size", "Classic", "Sure thing"])
    csv = saved(page, "Save the sweep as CSV").path().read_text(encoding="utf-8-sig").splitlines()
    assert csv[:3] == ["rule,target.move,hit", "Movement by size,12,0.7", "Movement by size,24,0.4"]
    page.get_by_label("And against").select_option("target.size")
    expect(figures(page).locator("svg.heat")).to_have_count(3)

    look_at(page, "My rule")
    click(page.get_by_label("Your rule"), "Remove")
    expect(page.locator(".chip.own")).to_have_text(["Sure thing"])
    page.keyboard.press("Enter")
    expect(page.get_by_label("Ties")).to_have_value("attacker")
    click(page, "Start over")
    expect(page.get_by_label("Ties")).to_have_value("defender")
    for copy in ("My rule (2)", "My rule (3)"):
        click(page, "Copy")
        expect(page.get_by_label("House rule's name")).to_have_value(copy)

    # What Start over and Remove take away waits among the drafts.
    look_at(page, "Sure thing")
    text, written = page.get_by_label("The rule's file"), ALWAYS + "# An evening's work.\n"
    put(text, written)
    click(page, "Start over")
    look_at(page, "Classic")
    page.reload()
    page.get_by_text("Go back to a draft").click()
    drafts = page.locator(".fistful-drafts li")
    expect(drafts.locator("strong")).to_have_text(["Sure thing", "My rule"])
    press_button(drafts.last, "Delete")
    press_button(drafts.first, "Open")
    eventually(lambda: in_editor(text), written)
    expect(drafts).to_have_count(0)

    # A name that was given in the form is not in the text, so its draft comes back as the form.
    click(page, "Show options")
    write(page.get_by_label("House rule's name"), "Renamed")
    click(page.get_by_label("Your rule"), "Remove")
    page.get_by_text("Go back to a draft").click()
    press_button(drafts.first, "Open")
    expect(page.get_by_label("House rule's name")).to_have_value("Renamed")


def test_each_rule_brings_its_own_fields_and_a_shove_is_charted(page):
    shelf, attacker = page.get_by_label("Bundled rule"), page.get_by_label("Attacker's stats")
    choose(page, "Attacker", "Bob")
    choose(page, "Target", "Ogre")
    shelf.select_option(label="Fifth edition")
    expect(headline(page, "Chance to hit")).to_have_text("40.0%")
    press(page.get_by_label("Advantage", exact=True))
    expect(headline(page, "Chance to hit")).to_have_text("64.0%")
    expect(page.locator(".fistful-card")).to_contain_text("Advantage")

    shelf.select_option(label="Roll under")
    write(attacker.get_by_label("Str score"), "17")
    expect(headline(page, "Chance to hit")).to_have_text("85.0%")
    shelf.select_option(label="Shock")
    expect(headline(page, "Does damage")).to_have_text("100.0%")

    shelf.select_option(label="Escalation die")
    write(page.get_by_label("Round", exact=True), "5")
    expect(headline(page, "Chance to hit")).to_have_text("60.0%")
    click(page, "Make it a house rule")
    write(page.get_by_label("Highest bonus"), "2")
    expect(headline(page, "Chance to hit")).to_have_text("50.0%")

    look_at(page, "Wilder dice pools")
    expect(shelf).to_have_value("")
    expect(page.get_by_label("Round", exact=True)).to_have_count(0)
    choose(page, "Attacker", "Hero")
    attacker.get_by_label("Attack to use").select_option(label="Shove")
    choose(page, "Target", "Bob")
    expect(headline(page, "Mean points")).to_have_text("1.47")
    expect(page.get_by_role("table", name="Points of shove").get_by_role("row").nth(1)).to_have_text("052.5%")


def test_a_link_carries_a_rule_and_a_duel_to_another_fistful(page, chromium, tmp_path):
    page.get_by_label("Bundled rule").select_option(label="Fifth edition")
    click(page, "Make it a house rule")
    page.get_by_label("House rule's name").fill(MARKUP)
    page.get_by_label("Advantage", exact=True).check()
    page.get_by_label("Target's stats").get_by_label("Dex modifier").fill("0")
    expect(headline(page, "Chance to hit")).to_have_text("36.0%")
    click(page, "Share")
    expect(page.get_by_label("Your link")).to_have_value(re.compile("#share"))
    link = page.get_by_label("Your link").input_value()

    with (
        Server(tmp_path, "--public-url", "http://lab.test/games/fistful") as server,
        visiting(chromium, f"{server.url}/games/fistful/") as theirs,
    ):
        setup = theirs.get_by_role("link", name="Set up Foundry")
        expect(setup).to_have_js_property("href", f"{server.url}/games/fistful/setup")
        click(theirs, "Share")
        theirs.get_by_label("Someone else's link").fill(link[:-12])
        keys(theirs, link[-12:-9])
        press_button(theirs, "Open")
        expect(theirs.get_by_role("dialog")).to_contain_text("cut short")
        theirs.get_by_label("Someone else's link").fill(link)
        click(theirs, "Open")
        expect(headline(theirs, "Chance to hit")).to_have_text("36.0%")
        expect(theirs.locator(".fistful-card")).to_contain_text(
            re.compile(rf"{re.escape(MARKUP)}.*Monster → Bob \(2\)")
        )
        expect(theirs.locator("main img")).to_have_count(0)

        # A click opens a second tab. The link adds nothing twice, and neither tab undoes the other's work.
        look_at(theirs, "Classic")
        second = theirs.context.new_page()
        second.goto(f"{server.url}/games/fistful/#{link.split('#')[1]}")
        expect(headline(second, "Chance to hit")).to_have_text("36.0%")
        click(second, "Copy")
        expect(theirs.locator(".chip.own")).to_have_text([MARKUP, f"{MARKUP} (2)"])
        expect(theirs.get_by_label("Target", exact=True).get_by_role("option", name="Bob")).to_have_count(2)


def test_a_loaded_creature_hides_nothing_and_can_be_edited_reset_and_removed(page):
    attacker, target = page.get_by_label("Attacker's stats"), page.get_by_label("Target's stats")
    drop(page, target, "notes.txt", "not a creature")
    expect(target.get_by_role("alert")).to_contain_text("notes.txt")
    drop(page, target, "knight.toml", KNIGHT)
    expect(target.get_by_text("Net is left out")).to_be_visible()
    look_at(page, "Classic")
    target.get_by_label("Armor", exact=True).select_option("none")
    expect(headline(page, "Chance to hit")).to_have_text("20.0%")
    expect(target.get_by_label("Load", exact=True)).to_be_visible()
    expect(target.get_by_text("Its Armor class is fixed")).to_be_visible()
    target.get_by_label("Armor class").fill("")
    expect(headline(page, "Chance to hit")).to_have_text("55.0%")

    for label, typed in (("Armor class", "2-"), ("Dex modifier", "2-"), ("Maximum hit points", "")):
        field = target.get_by_label(label)
        before = field.input_value()
        field.clear()
        keys(page, typed)
        expect(field).to_have_accessible_description(re.compile("^Type a whole number from"))
        expect(page.locator(".status")).to_contain_text(f"Knight, {label}")
        field.fill("1")
        field.fill(before)
    look_at(page, "Movement as defense")
    target.get_by_label("Move").fill("")
    expect(target.get_by_label("Move")).to_have_accessible_description(re.compile("^This rule needs it"))
    look_at(page, "Classic")
    expect(target.get_by_text("This rule needs it")).to_have_count(0)

    drop(page, attacker, "tam.json", (ACTORS / "other/knave.json").read_text(encoding="utf-8"))
    expect(attacker.get_by_role("alert")).to_contain_text("cannot tell which game system Tam is from")
    knave = b'hp_path = "system.hitPoints.value"\nattacks.weapon.damage = "item.system.damageRoll"'
    attacker.get_by_label("Load map").set_input_files({"name": "knave.toml", "mimeType": "text/plain", "buffer": knave})
    expect(page.locator(".fistful-card")).to_contain_text("Tam → Knight")
    attacker.get_by_label("Attacker's game system").select_option("ose")

    actor = json.loads((ACTORS / "ose/troll.json").read_text(encoding="utf-8")) | {"name": MARKUP}
    drop(page, attacker, "troll.json", json.dumps(actor))
    expect(page.locator(".fistful-card")).to_contain_text(f"{MARKUP} → Knight")
    expect(page.locator("main img")).to_have_count(0)
    attacker.get_by_text("All stats").click()
    click(attacker, "Add an attack")
    for typed, complaint in (("", "^This rule needs it"), ("lots", "^Type dice")):
        attacker.get_by_label("Damage", exact=True).fill(typed)
        expect(attacker.get_by_label("Damage", exact=True)).to_have_accessible_description(re.compile(complaint))
    expect(page.locator(".status")).to_contain_text('"lots" is not a damage formula')
    attacker.get_by_label("Damage", exact=True).fill("2d6")
    attacker.get_by_label("Save", exact=True).fill("Breath")
    attacker.get_by_label("On a save").select_option(label="Half damage")
    expect(target.get_by_label("Breath save")).to_have_accessible_description(re.compile("^This rule needs it"))
    target.get_by_label("Breath save").fill("16")
    expect(figures(page)).to_contain_text("75.0%")
    click(attacker, "Remove this attack")
    expect(figures(page)).to_contain_text(f"{MARKUP} → Knight")

    page.reload()
    expect(target.get_by_label("Armor", exact=True)).to_have_value("none")
    click(target, "Reset")
    expect(target.get_by_label("Armor class")).to_have_value("17")
    click(target, "Remove")
    expect(page.get_by_role("option", name="Knight")).to_have_count(0)


def test_what_is_on_screen_belongs_to_what_is_chosen_and_is_kept_or_says_that_it_is_not(page):
    page.route("**/lab/odds", lambda route: route.abort())
    choose(page, "Target", "Ogre")
    expect(page.locator(".status")).to_contain_text(re.compile("did not answer.*from before your last change"))
    page.unroute("**/lab/odds")
    click(page, "Try again")
    expect(figures(page)).to_contain_text("Monster → Ogre")

    held = []
    page.route("**/lab/attack", lambda route: held.append(route), times=1)
    with page.expect_request("**/lab/attack"):
        click(page, "Attack")
    choose(page, "Target", "Troll")
    expect(figures(page)).to_contain_text("Monster → Troll")
    with page.expect_request(lambda request: "Troll" in (request.post_data or "")) as second:
        click(page, "Attack")
        held[0].continue_()
    assert "states" not in second.value.post_data_json
    expect(page.get_by_text("A sample.")).to_have_count(0)
    expect(figures(page)).to_contain_text("Monster → Troll")

    # Figures that arrive while one of the old ones' links is held wait for its click.
    choose(page, "Attacker", "Bob")
    choose(page, "Target", "Horse")
    expect(figures(page)).to_contain_text("Bob → Horse")
    page.route("**/lab/odds", lambda route: held.append(route), times=1)
    with page.expect_request("**/lab/odds"):
        write(page.get_by_label("Target's stats").get_by_label("Move"), "6")

    def let_through():
        with page.expect_event("requestfinished"):
            held[-1].continue_()

    press(page.get_by_role("link", name="Find a repair"), let_through)
    expect(page.get_by_role("region", name="Audit results")).to_be_visible()

    # Each time that the browser runs out of room, it says so.
    fill = """() => {
        for (let size = 2 ** 20, key = 0; size >= 1; key++) {
            try { localStorage.setItem(`filler ${key}`, "x".repeat(size)); } catch { size /= 2; }
        }
    }"""
    for _ in range(2):
        look_at(page, "Classic")
        page.evaluate(fill)
        click(page, "Make it a house rule")
        expect(page.locator(".notices")).to_contain_text("cannot keep your work")
        click(page, "Dismiss")
        page.evaluate("localStorage.clear()")


def test_an_encounter_follows_its_line_up_by_keyboard_too(page):
    open_tab(page, "Encounter")
    foes = page.get_by_role("region", name="Foes")
    expect(figures(page)).to_contain_text("against 6 × Goblin and Ogre")
    for count in ("0", "2.5", "201", ""):
        foes.get_by_label("How many").first.fill(count)
        expect(foes).to_contain_text("Type a whole number from 1 to 200.")
        expect(figures(page)).to_have_count(0)
    write(foes.get_by_label("How many").first, "2")
    drop(page, foes, "goblin.json", (ACTORS / "ose/goblin.json").read_text(encoding="utf-8"))
    expect(figures(page)).to_contain_text("against 2 × Goblin, Ogre and Goblin (2)")

    foes.get_by_label("Remove Ogre").press("Enter")
    expect(foes.get_by_label("Remove Goblin (2)")).to_be_focused()
    page.keyboard.press("Enter")
    foes.get_by_label("Creature").select_option(label="Horse")
    page.get_by_label("First to strike").select_option("foes")
    expect(figures(page)).to_contain_text(re.compile("against 2 × Horse.*The foes strike first"))
    expect(headline(page, "Party wins")).to_have_text("0.0%")

    drop(page, foes, "troll.toml", 'name = "Moss troll"\nhp = 30\nmove = 6\ntraits = {regenerates = 3}')
    left_out = figures(page).get_by_role("listitem")
    expect(figures(page).get_by_role("heading", level=3).first).to_have_text("Not counted")
    left_out.filter(has_text="Moss troll's regeneration").get_by_role("button", name="Count it").click()
    left_out.filter(has_text="Fire or acid, which nobody ticked").get_by_role("button").click()
    expect(figures(page).get_by_role("heading", name="Not counted")).to_have_text("Not counted under the other rules")
    expect(left_out.filter(has_text="troll's regeneration")).to_contain_text("(under Classic)")
    party = page.get_by_role("region", name="Party")
    party.get_by_role("group", name="Bob").get_by_label("Fire or acid").uncheck()
    expect(party.get_by_role("group", name="Hero").get_by_label("Fire or acid")).to_be_checked()
    page.get_by_label("Weigh what each add-on").check()
    expect(figures(page).get_by_role("table", name="What each add-on is worth")).to_contain_text("Regeneration")


def test_a_recording_is_narrowed_kept_and_compared_under_your_own_rules_and_every_tab_fits_a_phone(page):
    open_tab(page, "Session")
    zone = page.get_by_role("region", name="Recording")
    drop(page, zone, "party.png", "\x89PNG\r\n\x1a\n\0")
    expect(zone).to_contain_text("party.png is not a recording")

    drop(page, zone, "campaign.jsonl", campaign().recording().decode())
    expect(headline(page, "Strikes")).to_have_text("6")
    zone.get_by_label("Evenings to look at").select_option("The last evening")
    expect(headline(page, "Strikes")).to_have_text("3")
    zone.get_by_label("Evenings to look at").select_option("Between dates")
    for label in ("From", "To"):
        zone.get_by_label(label, exact=True).focus()
        keys(page, "03082026")
    press_button(zone, "Show")
    expect(headline(page, "Strikes")).to_have_text("2")
    page.reload()
    expect(headline(page, "Strikes")).to_have_text("2")
    click(zone, "Remove")
    expect(zone.get_by_label("Evenings to look at")).to_have_value("whole")
    expect(page.get_by_text("Drop a recording here")).to_be_visible()

    drop(page, zone, "ours.jsonl", under_files().recording().decode())
    expect(page.get_by_role("row", name="Ours (2), as played")).to_contain_text("10.0")
    drop(page, zone, "evening.jsonl", evening().recording().decode())
    expect(headline(page, "Strikes")).to_have_text("72")
    expect(page.locator(".fistful-warning").first).to_contain_text("Horse cannot be hit")
    assert saved(page, "Save the report as CSV").path().read_text("utf-8-sig").splitlines()[1].startswith("Ambush,")
    drop(page, page.locator("#rule"), "sure.toml", ALWAYS)
    click(page, "Compare again")
    expect(figures(page).get_by_role("row", name="Sure thing").first).to_contain_text("72.0")

    page.set_viewport_size({"width": 390, "height": 700})
    for name in ("Session", "Sweep", "Audit", "Encounter", "Duel"):
        open_tab(page, name)
        expect(figures(page).locator(".panel").first).to_be_visible()
        overflowing = "(all) => all.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent)"
        assert page.locator("html, .fistful-scroll").evaluate_all(overflowing) == [], name
        page.evaluate("scrollTo(0, 0)")
        expect(figures(page).locator(".panel").first).to_be_in_viewport()
    page.get_by_role("button", name="To the choices").press("Enter")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Your rule").locator(":focus")).to_be_in_viewport()
