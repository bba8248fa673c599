"""Each bundled map plays its own game, from a live sheet and its buttons to the hit points on another."""

from playwright.sync_api import expect

from fistful.table.counters.muster import standing_of
from tests.browser.game import cards, click, eventually, failures, light, told
from tests.browser.hands import keys, pick
from tests.browser.test_sheet_buttons import open_sheet, struck, system_rolls, use
from tests.sheets.actors import load

BOW = {"type": "ranged", "ammoClass": "arrows", "damage": {"oneHanded": "", "twoHanded": "d6"}}
SNEAK = {
    "name": "Backstab",
    "flags": {"shadowdark": {"situational": True}},
    "changes": [{"key": "system.roll.attack.extra-damage-die.all", "mode": 2, "value": "2"}],
}


def table(game, rule, hero, monster):
    """A GM who has taken the rule that a new world is offered, with Ann's character and a monster."""
    foundry = game.foundry
    tokens = foundry.add_token(foundry.add_actor(hero, owner=game.ann)), foundry.add_token(foundry.add_actor(monster))
    gm = game.paired_gm()
    gm.run("Hooks.callAll('fistful.paired')")
    click(gm.page.locator("#fistful-suited-rules"), f"Play {rule}")
    eventually(lambda: (game.count("set_rule"), len(game.state().combatants)), (1, 2))
    return gm, *tokens


def twice(sheet, name, shift=False):
    """Both clicks come at once, however slow the machine is."""
    script = (
        "(it, shiftKey) => [1, 2].forEach(() => it.dispatchEvent(new MouseEvent('click', {shiftKey, bubbles: true})))"
    )
    sheet.get_by_role("button", name=name, exact=True).evaluate(script, shift)


def test_shadowdark_carries_talents_and_its_dialogs_choices_and_spends_one_arrow(new_game):
    game = new_game(system="shadowdark")
    wren = load("shadowdark/character") | {"effects": [SNEAK]}
    wren["items"] += [
        {"name": "Bow", "type": "Weapon", "system": BOW},
        {"name": "Arrows", "type": "Basic", "system": {"isAmmunition": True, "quantity": 5}},
    ]
    gm, wren, lurker = table(game, "Fifth edition", wren, load("shadowdark/monster"))
    sheet, dialog = open_sheet(gm, wren), gm.page.locator("#sd-roll-dialog")

    # Only with Keen eye does a 9 reach armor class 13.
    game.aim(gm, [], lurker, 2, 9, 1, 2, 3)
    use(sheet, "Throw Dagger")
    dialog.get_by_label("Backstab").check()
    click(dialog, "Advantage")
    expect(struck(game, gm, 1)).to_contain_text("Dagger (thrown) · Advantage · From the sheet")
    expect(cards(gm).last).not_to_contain_text("talents")
    game.hp_becomes(lurker, 5)

    game.aim(gm, [], lurker, 15, 2)
    twice(sheet, "Bow", shift=True)
    game.hp_becomes(lurker, 3)
    eventually(lambda: wren.item("Arrows").get("system.quantity"), 4)

    # The live armor class is 16.
    sheet = open_sheet(gm, lurker)
    for count, faces in enumerate([(12,), (13, 3)], 3):
        game.aim(gm, [], wren, *faces)
        use(sheet, "Claw", "Shift")
        struck(game, gm, count)
    game.hp_becomes(wren, 2)
    assert system_rolls(game) == []

    game.aim(gm, [], wren)
    use(sheet, "Wail", "Shift")
    eventually(lambda: system_rolls(game), ["The system rolls Wail"])
    assert (wren.item("Arrows").get("system.quantity"), failures(gm, "Self-check")) == (4, [])
    gm.run("() => { const { call } = Hooks; Hooks.call = (...it) => /Player/.test(it[0]) || call(...it); }")
    (failed,) = failures(gm, "Self-check")
    assert "SD-Player-Attack" in failed


def test_dcc_rolls_one_deed_die_and_the_action_die_and_a_monster_dies_once(new_game):
    game = new_game(system="dcc")
    game.foundry.set_setting("dcc.autoApplyDeadStatus", True)
    changes = {"system.config.actionDice": "1d20,1d14", "system.class.backstab": "+3"}
    hilde = load("dcc/character", changes | {"items.Axe.system.backstabDamage": "1d12"})
    hound = load("dcc/monster", {"system.attributes.hp": {"value": 20, "max": 20}})
    gm, hilde, hound = table(game, "Action die", hilde, hound)

    game.aim(gm, [], hilde, 13, 4)
    twice(open_sheet(gm, hound), "Bite")
    # From 13 to 16, on its d16.
    expect(struck(game, gm, 1)).to_contain_text("25% chance")
    game.hp_becomes(hilde, 7)

    sheet, dialog = open_sheet(gm, hilde), gm.page.locator("#fistful-strike")
    game.aim(gm, [], hound, 8, 3, 1)
    use(sheet, "Axe", "Control")
    dialog.get_by_label("Action die").select_option("1d14")
    click(dialog, "Attack")
    expect(struck(game, gm, 2)).to_contain_text("A mighty deed")
    expect(cards(gm).last).to_contain_text("43% chance")
    game.hp_becomes(hound, 13)

    # Foundry may be far away, so that the system's marker is still on its way when Fistful sets its own.
    gm.run("""() => {
      const { create } = ActiveEffect, waiting = [];
      ActiveEffect.create = (...given) => new Promise((resolve) => {
        if (waiting.push(() => resolve(create.apply(ActiveEffect, given))) === 2) waiting.forEach((go) => go());
      });
    }""")
    game.aim(gm, [], hound, 7, 1, 12)
    use(sheet, "Backstab with Axe")
    expect(struck(game, gm, 3)).to_contain_text("a backstab that hits is a critical hit")
    game.hp_becomes(hound, 0)
    markers = lambda: [it["action"] for it in game.foundry.writes if it["type"] == "ActiveEffect"]  # noqa: E731
    eventually(markers, ["create", "create", "delete"])
    click(cards(gm).last, "Undo")
    eventually(lambda: hound.statuses, set())
    assert system_rolls(game) == []

    # The system takes back what the server cannot read.
    hilde.actor.update({"system.attributes.actionDice.value": "2d10"})
    game.foundry.settle()
    game.aim(gm, [], hound)
    use(sheet, "Axe")
    eventually(lambda: system_rolls(game), ["The system rolls Axe"])
    told(gm, "does not start with one plain die")
    gm.run("() => void delete ActiveEffect.create")
    assert failures(gm, "Self-check") == []


def test_wwn_2_carries_shock_a_burst_and_a_charge_and_spends_once(new_game):
    game = new_game(system="wwn")
    gun = {f"items.Bow.system.{key}": it for key, it in {"burst": True, "ammoMode": "magazine"}.items()}
    ilse = load("wwn/character", gun | {"items.Bow.system.charges.value": 4})
    gm, ilse, wight = table(game, "Shock", ilse, load("wwn/monster", {"items.Claw.system.counter.value": 2}))

    game.aim(gm, [], ilse, 11, 3)
    twice(open_sheet(gm, wight), "Claw")
    game.hp_becomes(ilse, 10)
    eventually(lambda: wight.item("Claw").get("system.counter.value"), 1)

    sheet, dialog = open_sheet(gm, ilse), gm.page.locator("#fistful-strike")
    game.aim(gm, [], wight, 7, 1)
    use(sheet, "Bow", "Shift")
    for choice in ("Burst", "Charge"):
        dialog.get_by_label(choice).select_option("yes")
    click(dialog, "Attack")
    expect(struck(game, gm, 2)).to_contain_text("Burst · Charge")
    game.hp_becomes(wight, 15)
    eventually(lambda: (ilse.item("Bow").get("system.charges.value"), len(ilse.actor.source["effects"])), (1, 1))

    # With Shocking Assault even a miss hurts, whatever the armor. A spear may be thrown, so it asks.
    ilse.actor.update({"system.combat.treatAllMeleeAsAcTen": True})
    game.foundry.settle()
    game.aim(gm, [], wight, 2)
    use(sheet, "Spear")
    click(dialog, "Attack")
    game.hp_becomes(wight, 12)
    assert (system_rolls(game), wight.item("Claw").get("system.counter.value")) == ([], 1)

    game.foundry.set_setting("wwn.godboundDamage", True)
    game.foundry.settle()
    game.aim(gm, [], wight)
    use(sheet, "Bow")
    told(gm, "cannot count Godbound damage")
    eventually(
        lambda: (system_rolls(game), ilse.item("Bow").get("system.charges.value")), (["The system rolls Bow"], 0)
    )
    assert failures(gm, "Self-check") == []
    gm.run("() => void delete game.wwn.WwnDice.assembleAttack")
    (failed,) = failures(gm, "Self-check")
    assert "assembleAttack" in failed


def test_wwn_1_spends_its_ammunition_and_counter_once(new_game):
    game = new_game(system="wwn", system_version="1.6.1", generation=13)
    ilse = load("wwn/character-1x", {"items.Bow.system.ammo": "arrow"})
    ilse["items"].append({"name": "Arrows", "type": "item", "system": {"charges": {"value": 5}}})
    gm, ilse, wight = table(game, "Shock", ilse, load("wwn/monster-1x", {"items.Claw.system.counter.value": 2}))

    game.aim(gm, [], ilse, 11, 3)
    twice(open_sheet(gm, wight), "Claw")
    game.hp_becomes(ilse, 10)
    game.aim(gm, [], wight, 12, 1)
    twice(open_sheet(gm, ilse), "Bow")
    game.hp_becomes(wight, 17)
    eventually(lambda: ilse.item("Arrows").get("system.charges.value"), 4)
    assert failures(gm, "Self-check") == []
    assert (system_rolls(game), game.count("attack"), wight.item("Claw").get("system.counter.value")) == ([], 2, 1)


def test_basic_fantasy_strikes_at_the_hit_points_that_the_gms_browser_rolled(new_game):
    game = new_game(system="basicfantasyrpg", generation=13)
    osric = load("basicfantasyrpg/character", {"items.Sling.type": "item"})
    gm, osric, unrolled = table(game, "Classic", osric, load("basicfantasyrpg/monster"))
    gm.run("() => void (standin.hitDie = 3)")
    ape, twin = (game.foundry.add_token(game.foundry.doc(f"Actor.{unrolled.get('actorId')}")) for _ in range(2))
    eventually(lambda: [game.combatant(it) and game.combatant(it).health.hp for it in (ape, twin)], [32, 32])

    game.attack(gm, osric, [ape, unrolled], 10, 5, 10, 5)
    game.hp_becomes(ape, 27)
    game.hp_becomes(unrolled, 42)
    game.attack(gm, ape, osric, 7, 1, 2)
    game.hp_becomes(osric, 5)

    # A reload loses the system's roll.
    gm.load()
    light(gm, "connected")
    game.attack(gm, osric, twin, 10, 5)
    game.hp_becomes(twin, 27)


def test_in_cairn_damage_past_0_comes_off_strength_and_an_encumbered_character_loses_nothing(new_game):
    game = new_game(system="cairn")
    laden = load("cairn/character")
    laden["items"] += [{"name": "Rock", "type": "item", "system": {}}] * 6
    clawed = load("cairn/monster", {"items.Thorns.system.damageFormula": ""})
    gm, moss, hag = table(game, "Hit points, then Strength", laden, clawed)

    game.attack(gm, hag, moss, 2, 5)
    game.hp_becomes(moss, 3)
    expect(cards(gm).last).to_contain_text("encumbered or panicked")
    game.attack(gm, moss, hag, 8, 1)
    game.hp_becomes(hag, 0)
    expect(cards(gm).last).to_contain_text("A real wound")
    assert (standing_of(game.state(), hag.uuid).value("strength"), hag.statuses) == (4, set())
    assert hag.actor.get("system.abilities.STR.value") == 8

    # A GM who copies the loss to the sheet does not make it count twice.
    hag.actor.update({"system.abilities.STR.value": 4})
    eventually(lambda: game.combatant(hag).figure.stats.traits["str_score"], 4)
    assert standing_of(game.state(), hag.uuid).value("strength") == 4
    game.attack(gm, moss, hag, 5)
    eventually(lambda: hag.statuses, {"dead"})

    # This asks for no other path, so the sheets are sent again only because the map is new.
    gm.select(moss)
    settings, window = game.settings(gm), gm.page.locator("#fistful-map")
    click(settings, "Game system map")
    pick(window, "Armor off damage", "None")
    expect(window.locator("dt:text-is('Armor') + dd")).to_have_text("none")
    click(window, "Edit as text")
    window.get_by_label("The map's file").click()
    gm.page.keyboard.press("ControlOrMeta+End")
    keys(gm.page, "mov=7")
    expect(window).to_contain_text('Did you mean "move"')
    keys(gm.page, ["ArrowLeft", "ArrowLeft", "e"])
    expect(window.locator("dt:text-is('Move') + dd")).to_have_text('7"')
    click(window, "Use this map")

    def stats():
        return (found := game.combatant(moss).figure.stats).move, found.armor == "none"

    eventually(stats, (7, True))
    click(settings, "Game system map")
    click(window, "Back to the bundled map")
    eventually(stats, (12, False))
    game.hp_becomes(moss, 3)
