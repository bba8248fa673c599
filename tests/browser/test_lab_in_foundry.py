import json
import re

from playwright.sync_api import expect

from tests.browser.game import ACTORS, click, told
from tests.browser.hands import keys, press_button
from tests.support.server import fistful


def test_the_gm_takes_their_own_world_to_the_lab(game, tmp_path):
    bob, goblin = game.token("bob", owner=game.ann), game.token("goblin", name="=1+1 <b>", hp=20)
    goblin.actor.update({"system.details.morale": 7})
    game.foundry.add_combat(bob, goblin)
    gm = game.paired_gm()
    game.attack(gm, bob, goblin, 12, 5)
    game.hp_becomes(goblin, 16)
    settings = game.settings(gm)

    def opened(name, id):
        click(settings, name)
        return gm.page.locator(f"#fistful-{id}")

    def downloaded(scope, name):
        with gm.page.expect_download() as download:
            click(scope, name)
        download.value.save_as(tmp_path / download.value.suggested_filename)
        return tmp_path / download.value.suggested_filename

    report = opened("Session report", "report")
    expect(report).to_contain_text("=1+1 <b>")
    assert "'=1+1 <b>" in downloaded(report, "Download as CSV").read_text(encoding="utf-8-sig")
    report.get_by_label("Evenings to look at").select_option("Between dates")
    report.get_by_label("To", exact=True).focus()
    keys(gm.page, "01012020")
    press_button(report, "Show")
    expect(report.get_by_role("alert")).to_contain_text("No evening of play")
    report.get_by_label("Evenings to look at").select_option("The last evening")
    expect(report).to_contain_text("=1+1 <b>")
    assert fistful("replay", downloaded(report, "Download these evenings")).returncode == 0
    click(report, "Close Window")

    # The first bar is stopped in the page itself, before any answer can come.
    gm.run("""() => {
        const watcher = new MutationObserver(() => {
            const stop = document.querySelector("#fistful-compare .fistful-progress:not([hidden]) button");
            if (stop) watcher.disconnect();
            stop?.click();
        });
        watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
    }""")
    comparison = opened("Compare rules", "compare")
    expect(comparison.get_by_role("alert")).to_have_text("Stopped.")
    click(comparison, "Try again")
    expect(comparison).to_contain_text("Wilder")
    click(comparison, "Close Window")

    gm.target()
    click(settings, "Encounter odds")
    told(gm, "Select the party's tokens")
    gm.select(bob, goblin)
    odds = opened("Encounter odds", "encounter_odds")
    expect(odds).to_contain_text(re.compile("Not counted.*'s morale.*Party wins"))
    click(odds, "Count it")
    expect(odds.get_by_role("heading", name=re.compile(r"\+ Morale"))).to_be_visible()
    expect(odds.get_by_role("button", name="Count it")).to_have_count(0)
    click(odds, "Close Window")
    game.aim(gm, goblin, bob)
    expect(opened("Encounter odds", "encounter_odds")).to_contain_text("Bob against =1+1")
    click(odds, "Close Window")

    assert fistful("replay", downloaded(settings, "Download recording")).returncode == 0


def test_an_audit_of_a_compendium_finds_the_horse_and_one_click_repairs_the_rule(game):
    foundry = game.foundry
    sheets = {name: json.loads((ACTORS / "ose" / f"{name}.json").read_bytes()) for name in ("goblin", "horse")}
    goblins = [sheets["goblin"] | {"_id": None, "name": f"Goblin {number}"} for number in range(28)]
    horse = sheets["horse"] | {"_id": None, "name": "<b>Horse"}
    foundry.add_compendium("Monsters", [*goblins, horse, {"name": "Cart", "type": "monster"}])
    foundry.add_compendium("Swords", [], kind="Item")
    stables = foundry.add("Folder", {"name": "Stables", "type": "Actor"})
    stall = foundry.add("Folder", {"name": "Stall", "type": "Actor", "folder": stables.id})
    foundry.add("Folder", {"name": "Empty", "type": "Actor"})
    foundry.add_actor(sheets["horse"], name="Dobbin", folder=stall.id)
    foundry.add_actor(ACTORS / "ose" / "bob.json", owner=game.ann, name="Bob")
    gm = game.paired_gm()
    gm.page.set_viewport_size({"width": 1366, "height": 768})
    settings = game.settings(gm)
    click(settings, "Audit a bestiary")
    window = gm.page.locator("#fistful-audit")
    places, findings = window.get_by_label("Creatures"), window.locator(".fistful-findings")
    expect(places.locator("option")).to_have_text(
        ["Monsters", "Empty", "Stables", "Stables / Stall", "All that no player owns"]
    )

    places.select_option("Stables")
    press_button(window, "Audit")
    expect(findings).to_contain_text("Bob cannot hit 1 creature: Dobbin.")
    outdated = window.get_by_text("These findings are from before")
    window.get_by_label("Against").select_option("A plain fighter, with no bonuses")
    expect(outdated).to_be_visible()
    window.get_by_label("Against").select_option("Bob")
    expect(outdated).to_be_hidden()
    places.select_option("Empty")
    click(window, "Audit")
    expect(window.get_by_role("alert")).to_contain_text('no actors in "Empty"')
    expect(findings).to_have_count(0)

    gm.run("""() => {
        const stage = document.querySelector("#fistful-audit-stage");
        window.stages = [];
        const note = () => stage.textContent && stages.push(stage.textContent);
        const all = { childList: true, characterData: true, attributes: true, subtree: true };
        new MutationObserver(note).observe(stage.parentElement, all);
    }""")
    places.select_option("Monsters")
    click(window, "Audit")
    expect(findings).to_contain_text("Bob cannot hit 1 creature: <b>Horse.")
    expect(window).to_contain_text("Cart")
    stages = gm.run("() => stages")
    assert stages[:2] == ["Reading sheets: 0 of 30", "Reading sheets: 25 of 30"]
    # The window starts the next stage, and the server moves it on.
    assert len(stages) > 3 and stages[-1].startswith("Trying the rule")
    expect(window.get_by_role("progressbar")).to_be_hidden()

    expect(window.locator(".fistful-repairs button").last).to_be_in_viewport(ratio=1)
    window.get_by_role("button", name="Play this: Add-on: Speed limit").press("Enter")
    expect(findings).to_contain_text("Bob can hit every creature.")
    assert game.state().rule.id.startswith("movement+speed-limit")
    assert game.state().rule.name.startswith("Movement as defense + Speed limit")
    expect(outdated).to_be_hidden()
    # The audit's window covers the settings.
    settings.get_by_role("button", name="Play again").first.dispatch_event("click")
    expect(outdated).to_be_in_viewport()
    expect(window.locator(".fistful-audit")).to_have_js_property("inert", True)
    assert not game.state().combatants and game.count("put_combatant") == 0
