"""Using the actors that a world has: readers, the stat editor and the readiness list."""

import re

from playwright.sync_api import expect

from tests.browser.game import api, cards, click, eventually, told
from tests.browser.hands import keys, press, press_button, write

SET = re.compile("set by GM|set for all")


def editor(gm, token):
    click(gm.open_hud(token), "Fistful stats")
    return gm.page.locator("#fistful-stats")


def row(window, name):
    return window.locator(".form-group", has=window.page.locator(f'[name="{name}"]'))


def type_in(window, name, value):
    row(window, name).locator("input").fill(value)
    row(window, name).locator("input").press("Tab")
    expect(row(window, name)).to_contain_text(SET)


def test_a_round_in_a_dnd5e_world_follows_gear_and_conditions(new_game):
    game = new_game(system="dnd5e", generation=14)
    fighter, goblin = game.token("fighter", owner=game.ann), game.token("goblin")
    gm, ann = game.paired_gm(), game.join(game.ann)
    game.attack(gm, goblin, fighter, 10, 6)
    expect(cards(ann).last).to_contain_text("9 move (light load) + 1 Dex + 1 shield = 11")
    game.hp_becomes(fighter, 23)

    fighter.actor.item("Shield").update({"system.equipped": False})
    grappled = [{"key": "system.attributes.movement.walk", "mode": 5, "value": "0"}]
    fighter.actor.add("ActiveEffect", {"name": "Grappled", "changes": grappled})
    game.attack(gm, goblin, fighter, 1, 1)
    expect(cards(ann).last).to_contain_text("0 move (light load) + 1 Dex = 1")

    game.aim(ann, fighter, goblin, 10, 8)
    ann.tool("fistful-attack").click()
    click(ann.page.locator("#fistful-strike"), "Attack")
    expect(cards(ann).last).to_contain_text("10 + 5 to hit = 15")
    game.hp_becomes(goblin, 0)
    eventually(lambda: goblin.statuses, {"dead"})


def test_a_round_in_a_world_of_an_unknown_system(new_game):
    game = new_game(system="homebrew")
    hero, raider = (game.foundry.add_token(game.foundry.add_actor(sheet, **owner)) for sheet, owner in (
        ({"name": "Hero", "type": "character", "system": {"vitality": {"value": 12, "max": 12}}}, {"owner": game.ann}),
        ({"name": "Raider", "type": "monster", "system": {"vitality": {"value": 9, "max": 12}}}, {}),
    ))  # fmt: skip
    gm, ann = game.paired_gm(), game.join(game.ann)
    game.aim(ann, hero, raider)
    ann.tool("fistful-attack").click()
    told(ann, "The GM has been told why")
    told(gm, "Map this game system")

    gm.select(hero)
    click(gm.page.locator("#players"), "Map this game system")
    expect(gm.page.locator("#fistful-map")).to_contain_text("written to “Vitality”")
    press_button(gm.page.locator("#fistful-map"), "Use this map")
    eventually(lambda: len(game.state().combatants), 2)
    for token, weapon in ((hero, "Saber"), (raider, "Axe")):
        window = editor(gm, token)
        expect(window).to_contain_text(token.name)
        type_in(window, "move", "9")
        write(window.get_by_label("Name", exact=True), weapon)
        write(window.get_by_label("Damage, such as"), "2-8")
        press_button(window, "Add attack")
        expect(window.locator("summary")).to_have_text(f"{weapon} 2d4")
        expect(window.get_by_label("Name", exact=True)).to_have_value("")
        click(window, "Close Window")

    game.attack(ann, hero, raider, 10, 2, 3)
    game.attack(gm, raider, hero, 10, 4, 4)
    eventually(lambda: [token.actor.get("system.vitality.value") for token in (hero, raider)], [4, 4])


def test_overrides_are_for_a_token_or_its_actor_and_outlast_the_sheet(game):
    first = game.token("goblin")
    second, base = game.foundry.copy_token(first), game.foundry.doc(f"Actor.{first.get('actorId')}")
    gm = game.paired_gm()

    def moves():
        return [game.combatant(token).figure.stats.move for token in (first, second)]

    gm.actor_menu(base).get_by_text("Fistful stats").click()
    window = gm.page.locator("#fistful-stats")
    expect(row(window, "move")).to_contain_text("read")
    expect(row(window, "prowess")).to_contain_text("estimated")
    type_in(window, "move", "9")
    eventually(moves, [9, 9])
    click(window, "Close Window")

    window = editor(gm, first)
    window.get_by_label("Changes apply to").select_option("token")
    expect(window.get_by_label("Changes apply to")).to_have_attribute("data-shown", "token")
    row(window, "move").locator("input").fill("15")
    gm.page.keyboard.press("Tab")
    eventually(moves, [15, 9])
    base.update({"system.movement.base": 30, "system.hp.max": 9})
    eventually(lambda: game.combatant(second).figure.stats.hp, 9)
    assert moves() == [15, 9]
    expect(row(window, "hp").locator("input")).to_have_value("9")

    for cleared in (9, 3):
        click(window, "Clear what was set for Move")
        eventually(moves, [cleared, 9])
        expect(row(window, "move").locator("input")).to_have_value(str(cleared))
    window.locator("summary").click()
    row(window, "Spear.damage").locator("input").fill("id8")
    gm.page.keyboard.press("Tab")
    told(gm, "id8")
    expect(row(window, "Spear.damage").locator("input")).to_have_value("1d6")


def test_a_save_leaves_alone_what_is_typed_or_pressed_next(game):
    goblin = game.token("goblin")
    gm = game.paired_gm()
    window = editor(gm, goblin)

    def stats(*names):
        return tuple(getattr(game.combatant(goblin).figure.stats, name) for name in names)

    write(window.locator("[name=hp]"), "45")
    gm.page.keyboard.press("Tab")
    expect(row(window, "hp")).to_contain_text(SET)
    while not window.locator("[name=move]:focus").count():
        gm.page.keyboard.press("Tab")
    keys(gm.page, "9")
    gm.page.keyboard.press("Tab")
    eventually(lambda: stats("hp", "move"), (45, 9))

    # A new value for the field that has the focus is still replaced by what is typed.
    window.locator("[name=move]").select_text()
    api(gm, "command", "set_stat", {"combatant": goblin.uuid, "scope": "actor", "stat": "move", "value": 12})
    keys(gm.page, "6")
    # This save takes the offer to fill away, which would move Shield from under the pointer.
    write(window.locator("[name=hp]"), "7")
    press(window.locator("[name=shield]"), lambda: eventually(lambda: stats("hp"), (7,)))
    eventually(lambda: stats("hp", "move", "shield"), (7, 6, True))
    expect(row(window, "shield")).to_contain_text(SET)
    expect(window.locator("[name=shield]")).to_be_checked()


def test_the_readiness_list_names_each_problem_and_leads_to_its_fix(game):
    game.token("bob", owner=game.ann)
    game.token("horse")
    spider, ghost = game.token("goblin", name="Spider"), game.token("goblin", name="Ghost")
    spider.actor.item("Spear").update({"system.damage": "id8"})
    ghost.actor.update({"system.hp": {"value": None, "max": None}})
    gm = game.paired_gm()
    gm.tool("fistful-readiness").click()
    lines = gm.page.locator("#fistful-readiness li")
    expect(lines).to_contain_text(["hit points", "No roll can hit Horse", "Spear cannot be read", "no attacks"])

    click(lines.first, "Open sheet")
    assert gm.run("standin.sheetsOpened") == [ghost.actor.uuid]
    click(lines.nth(1), "Edit stats")
    window = gm.page.locator("#fistful-stats")
    type_in(window, "move", "12")
    click(window, "Close Window")
    press_button(gm.page, "Check again")
    expect(gm.page.locator("#fistful-readiness")).not_to_contain_text("Horse")


def test_a_scene_of_200_big_tokens_syncs_in_small_messages_while_play_goes_on(new_game):
    game = new_game(system="dnd5e")
    first, goblin = game.token("fighter"), game.token("goblin")
    base = game.foundry.doc(f"Actor.{first.get('actorId')}")
    base.update({"system.details.biography.value": "Long ago. " * 20_000})
    for _ in range(198):
        last = game.foundry.add_token(base)
    gm = game.paired_gm()
    game.attack(gm, goblin, last, 20, 6)
    game.hp_becomes(last, 23)
    eventually(lambda: len(game.state().combatants), 200)
    api(gm, "query", "state")
    sheets = [frame for frame in gm.sent if '"put_combatant"' in frame]
    assert len(sheets) >= 200 and max(map(len, sheets)) < 10_000
