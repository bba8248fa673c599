"""The lab page sets any rules side by side, loses nothing, and can be stopped."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.game import ACTORS, click
from tests.browser.hands import keys, press, write
from tests.browser.lab_page import choose, compare_with, drop, figures, headline, look_at, open_tab, visiting


@pytest.fixture
def page(chromium, shared_server):
    with visiting(chromium, shared_server.url + "/") as page:
        yield page


def test_whole_rules_stand_side_by_side_and_choices_go_by_their_labels(page):
    rows = page.get_by_role("table", name="Side by side").get_by_role("rowheader")
    compare_with(page, "Shock")
    compare_with(page, "Fifth edition")
    expect(rows).to_have_text(["Movement as defense", "Classic", "Shock", "Fifth edition"])
    for name in ("Shock", "Fifth edition"):
        click(page, f"Stop comparing with {name}")

    look_at(page, "Classic")
    choose(page, "Attacker", "Ghoul")
    click(page, "Add-ons")
    for name in ("Paralysis", "Cleave"):
        press(page.get_by_role("checkbox", name=name, exact=True))
    click(page, "Add-ons")
    expect(rows).to_have_text(["Classic + Cleave + Paralysis", "Classic"])
    expect(page.locator(".fistful-card")).to_contain_text("Paralyzed")
    click(page, "Make it a house rule")
    write(page.get_by_label("House rule's name"), "Ours")
    compare_with(page, "The same without Cleave")
    expect(rows).to_have_text(["Ours", "Classic", "Ours without Cleave"])
    click(page, "Copy")
    click(page, "Untick Paralysis")
    look_at(page, "Movement as defense")
    expect(page.locator(".add-ons .ticked")).to_have_count(0)
    page.reload()
    look_at(page, re.compile("^Ours$"))
    expect(page.locator(".add-ons .ticked")).to_have_text(["Cleave", "Paralysis"])
    open_tab(page, "Encounter")
    fought = figures(page).get_by_role("table", name="Rule by rule").get_by_role("row")
    expect(fought.get_by_role("rowheader")).to_have_text(["Ours", "Classic", "Ours without Cleave", "Ours (2)"])
    wins = fought.locator("td:nth-child(2):not(thead *)").all_inner_texts()
    assert wins[0] != wins[1] == wins[2]

    open_tab(page, "Sweep")
    page.get_by_label("Against", exact=True).select_option("option.ties")
    expect(figures(page).get_by_role("rowheader")).to_have_text(["A tie misses", "A tie hits"])
    expect(figures(page).locator(".legend").last.locator("li")).to_have_text(["A: A tie misses", "B: A tie hits"])
    page.get_by_role("group", name="Values across").get_by_label("A tie misses").uncheck()
    expect(figures(page).get_by_role("rowheader")).to_have_text(["A tie hits"])


def test_no_file_or_edit_is_lost_and_faded_results_do_nothing(page, tmp_path):
    horse = (ACTORS / "ose/horse.json").read_text(encoding="utf-8")
    files = [tmp_path / f"rat-{number:02}.toml" for number in range(13)]
    for number, file in enumerate(files):
        file.write_text("a shopping list" if number == 3 else f'name = "Rat {number}"\nhp = 2\nmove = 6\n')
    target, rules = page.get_by_label("Target's stats"), page.locator("#rule")
    target.get_by_label("Load actor").set_input_files(files)
    expect(target.get_by_role("alert")).to_contain_text(re.compile(r"12 of 13 files.\s+rat-03.toml"))
    expect(target.get_by_role("option", name="Rat")).to_have_count(12)
    for name, text in (("horse.json", horse), ("rat.toml", files[0].read_text())):
        drop(page, rules, name, text)
        expect(rules.get_by_role("alert")).to_contain_text(re.compile(f"{name} is a creature.*Load actor"))
    expect(page.locator(".chip.own")).to_have_count(0)
    drop(page, target, "ours.toml", 'variant = "classic"')
    expect(target.get_by_role("alert")).to_contain_text(re.compile("ours.toml is a rule.*Load file"))

    drop(page, target, "horse.json", horse)
    expect(figures(page)).to_contain_text("No roll can hit")
    move = target.get_by_label("Move")
    move.clear()
    keys(page, "2-")
    expect(move).to_have_accessible_description(re.compile("^Type a whole number"))
    page.reload()
    expect(move).to_have_accessible_description(re.compile("^Type a whole number"))
    move.fill("30")
    target.get_by_label("Dex modifier").fill("1")

    open_tab(page, "Audit")
    expect(figures(page)).to_contain_text("cannot hit")
    look_at(page, "Classic")
    use = page.get_by_role("button", name="Use this").first
    expect(use).to_be_disabled()
    look_at(page, "Movement as defense")
    expect(use).to_be_enabled()
    open_tab(page, "Duel")
    move.fill("6")
    open_tab(page, "Audit")
    drop(page, page.get_by_role("region", name="Bestiary"), "horse.json", horse)
    expect(figures(page)).to_contain_text(re.compile("against 1 creature.*can hit every creature"))

    # Work that an earlier release kept gains the new samples and their saves, and keeps its edits.
    (key,) = page.evaluate("Object.keys(localStorage)")
    kept = json.loads(page.evaluate("(key) => localStorage[key]", key))
    bob = {"name": "Bob", "hp": 14, "move": 6}
    kept["creatures"] = [{"id": "Bob", "stats": bob | {"hp": 99}, "original": bob}]
    page.evaluate("([key, kept]) => (localStorage[key] = kept)", [key, json.dumps(kept)])
    open_tab(page, "Duel")
    page.reload()
    choose(page, "Attacker", "Dragon")
    page.get_by_label("Attack to use").select_option(label="Breath")
    expect(target.get_by_label("Breath save")).to_have_value("15")
    expect(target.get_by_label("Maximum hit points")).to_have_value("99")


def test_tab_reaches_every_form_and_result_on_a_phone_and_long_work_stops(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.get_by_role("button", name="To the choices").focus()
    missed = """() => [...document.querySelectorAll(".bench :is(input, select, button, summary)")]
        .filter((it) => it.checkVisibility() && !reached.has(it)).map((it) => it.outerHTML)"""
    page.evaluate("window.reached = new Set(); addEventListener('focusin', ({ target }) => reached.add(target))")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Attack", exact=True)).to_be_focused()
    for _ in range(45):
        page.keyboard.press("Tab")
    assert page.evaluate(missed) == []

    # A request that is never answered stands for work of any length.
    for tab, path in (("Duel", "odds"), ("Encounter", "encounter"), ("Sweep", "sweep")):
        page.route(f"**/lab/{path}", lambda route: None, times=1)
        # Stopped before it is sent, it would leave the next one unanswered.
        with page.expect_request(f"**/lab/{path}"):
            open_tab(page, tab)
            if tab == "Duel":
                choose(page, "Target", "Ogre")
        expect(page.get_by_role("progressbar")).to_be_visible()
        click(page, "Stop")
        expect(page.locator(".status")).to_contain_text("Stopped")
        click(page, "Try again")
        expect(figures(page).locator(".panel").first).to_be_visible()
    page.route("**/lab/sweep", lambda route: None, times=1)
    with page.expect_request("**/lab/sweep"):
        look_at(page, "Classic")
    open_tab(page, "Duel")
    expect(headline(page, "Chance to hit")).to_have_text("40.0%")
