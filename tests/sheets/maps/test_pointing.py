"""Guessing at a game system, and turning a GM's picks into a map."""

import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.errors import Refusal
from fistful.lab.map_preview import preview
from fistful.rules import make_rule
from fistful.sheets import profile, read_actor
from fistful.sheets.pointing.drafts import draft_map, first_draft, loaded_map
from tests.sheets.actors import load, trim
from tests.sheets.test_any_input import AWKWARD, places

TAM, WIGHT, RAIDER = (load(f"unmapped/{it}") for it in ("knave-character", "knave-monster", "homemade"))
WORN = "item.system.armorPoints item.system.equipped"
KNAVE = """name = "Knave"
hp_path = "system.hitPoints.value" # a guess
rule = "classic" # offered to a new world

[for.character]
ac = "11 + @armor_value" # added to 11
move = "@system.movement * 0.3" # feet: a human has 40; a guess

[for.character.attacks.weapon]
damage = "item.system.damageRoll" # a guess
ranged = "@weapon_is_ranged" # a guess
to_hit = {sum = "@item.system.attackBonus + if(@weapon_is_ranged, @system.abilities.wisdom.value, @system.abilities.strength.value)"}

[for.character.values]
weapon_is_ranged = {value = "item.system.category", has = ["ranged", "missile"]}
armor_value = {sum = "item.system.armorPoints", items = "armor", where = "item.system.equipped"}

[for.monster]
ac = "system.armorClass" # ascending: higher is better; a guess
move = "@system.movement * 0.3" # feet: a human has 40; a guess

[for.monster.traits]
morale = "system.morale" # a guess

[for.monster.attacks.monsterAttack]
damage = "item.system.damageRoll" # a guess
to_hit = {sum = "@item.system.attackBonus + @system.level"} # a guess
count = "item.system.attackAmount" # a guess
"""  # noqa: E501


def point(actor, *picks, text=None):
    draft = draft_map(text or first_draft("any", "Knave"), actor, guess=True)
    for pick in picks:
        draft = draft_map(draft.file, actor, pick)
        assert pick[1] in ("yes", "no") or lists(draft)[pick[0]].chosen == pick[1]
    return draft


def lists(draft):
    questions = [*draft.questions, *(it for kind in draft.weapons for it in kind.questions)]
    return {pick.name: pick for it in questions for pick in it.picks}


def played(draft, actor):
    """From what the module would send, which must read as the window showed it."""
    stats = read_actor(trim(actor, profile("any", own_map=draft.file)), "any", own_map=draft.file).reading.stats
    assert stats == draft_map(draft.file, actor).creature.reading.stats
    return stats


def attacks(stats):
    return [(it.name, it.to_hit, it.damage, it.ranged) for it in stats.attacks]


def test_knave_takes_three_picks_and_a_second_type_keeps_the_first():
    far = ("attacks.weapon.to_hit.far", "system.abilities.wisdom.value")
    first = point(TAM, ("ac", WORN), ("ac.way", "11 + {}"), far)
    assert first.types == ["character"]
    assert "nothing yet for this type" in read_actor(WIGHT, own_map=first.file).reading.caveats[0].text
    both = point(WIGHT, text=first.file)
    assert both.file == KNAVE == point(TAM, text=KNAVE).file
    tam, wight = played(both, TAM), played(both, WIGHT)
    assert (tam.hp, tam.ac, tam.move, attacks(tam)) == (12, 13, 12, [("Axe", 2, "1d8", False), ("Bow", 2, "1d6", True)])
    assert (wight.ac, wight.move, wight.attack().count, attacks(wight)) == (14, 9, 2, [("Claw", 3, "1d4", False)])
    assert [it.guessed for it in point(TAM, text=KNAVE).questions[:5]] == [True, True, False, False, True]


def test_mork_borg_has_armor_in_tiers_and_creatures_in_prose():
    urm, ghoul = load("unmapped/morkborg-character"), load("other/morkborg")
    presence = ("attacks.weapon.to_hit.far", "system.abilities.presence.value")
    draft = point(ghoul, text=point(urm, presence).file)
    urm, ghoul = played(draft, urm), played(draft, ghoul)
    assert (urm.armor, urm.ac, attacks(urm)) == (2, None, [("Flail", 2, "1d8", False), ("Sling", -1, "1d4", True)])
    assert (ghoul.armor, ghoul.attack().damage) == (1, "1d6+1")


def test_dragonbane_has_a_live_maximum_meters_and_a_die_of_bonus():
    aldis = load("other/dragonbane", {"live.system.hitPoints.max": 14})
    draft = point(aldis)
    stats = played(draft, aldis)
    assert (stats.hp, stats.armor, stats.move, stats.attack().damage) == (14, 5, 12, "2d6+1d4")
    assert "Hit points, maximum: 14 (live)" in [label for _, label, _ in lists(draft)["hp"].choices]
    assert "system.hitPoints.max" not in [id for id, *_ in lists(draft)["hp_path"].choices]
    aldis["system"]["damageBonus"]["str"]["value"] = "none"
    assert played(draft, aldis).attack().damage == "2d6"


@pytest.mark.parametrize(
    "values",
    [
        {"defenses": {"ac": {"value": 10, "total": 15}}, "shield": {"ac": 2}},
        {"attributes": {"ac": {"touch": {"total": 12}, "normal": {"total": 15}}}},
        {"armor": {"ac": 4}, "derived": {"armourClass": {"base": 10, "final": 15}}},
        {"combat": {"magicDefense": 11, "physicalDefense": {"value": 15}}},
        {"ac": {"ranged": 14, "melee": 15}},
    ],
)
def test_a_nested_armor_class_is_guessed_and_not_a_part_of_it(values):
    assert point(RAIDER | {"system": RAIDER["system"] | values}).creature.reading.stats.ac == 15


def test_a_home_made_system_in_another_language():
    picks = ("ac", "system.rüstungs-klasse"), ("move", "system.tempo"), ("attacks.sache.to_hit.plus", "system.stärke")
    draft = point(RAIDER, *picks)
    stats = played(draft, RAIDER)
    assert (draft.creature.hp, stats.hp, stats.ac, stats.move) == (7, 9, 13, 12)
    assert attacks(stats) == [("Keule", 1, "1d6+1", False)]


@pytest.mark.parametrize("item_type", ["sache", "weapon", "Natural weapon", "my.arms"])
def test_two_types_of_actor_carry_the_same_type_of_item(item_type):
    raider = RAIDER | {"items": [it | {"type": item_type} for it in RAIDER["items"][:1]]}
    hero = raider | {"type": "Held"}
    draft = point(hero, text=point(raider).file)
    assert attacks(played(draft, hero)) == attacks(played(draft, raider)) == [("Keule", 0, "1d6+1", False)]
    kind = draft.weapons[0].name
    unarmed = point(hero, text=point(hero, (kind, "no"), text=draft.file).file)
    assert (played(unarmed, hero).attacks, played(unarmed, raider)) == ((), played(draft, raider))
    assert played(point(hero, (kind, "yes"), text=unarmed.file), hero) == played(draft, hero)


def test_picks_are_the_guesses_for_another_type_that_has_the_same_values():
    raider = RAIDER | {"system": RAIDER["system"] | {"flink": 7, "mut": 9}}
    hero, slime = raider | {"type": "Held"}, RAIDER | {"type": "Schleim", "system": {"leben": {"value": 3}}}
    picks = ("ac", "system.rüstungs-klasse"), ("move", "system.tempo"), ("attacks.sache.to_hit.plus", "system.stärke")
    first = point(raider, *picks, ("dex", "system.flink"), ("traits.morale", "system.mut"))
    draft = point(hero, text=first.file)
    stats = played(draft, hero)
    assert (stats, stats.dex, stats.traits["morale"]) == (played(draft, raider), -2, 9)
    assert [it.guessed for it in draft.questions[2:]] == [True, False, True, True, True]
    assert [it.variant for it in draft.profile.suited_rules] == ["classic"]
    assert point(slime, text=draft.file).misses == ()


@pytest.mark.parametrize(("way", "modifiers"), [(1, [-4, -1, 1, 1, 4]), (2, [-3, 0, 0, 1, 3])])
def test_a_dexterity_score_gives_its_modifier(way, modifiers):
    draft = point(RAIDER, ("dex", "system.gold"))
    draft = point(RAIDER, ("dex.way", lists(draft)["dex.way"].choices[way][0]), text=draft.file)
    scored = (load("unmapped/homemade", {"system.gold": it}) for it in (3, 9, 12, 13, 18))
    assert [played(draft, it).dex for it in scored] == modifiers


def test_with_nothing_like_hit_points_the_gm_is_asked_unless_the_world_had_a_path():
    raider = RAIDER | {"prototypeToken": {}}
    draft = point(raider)
    assert (draft.target, draft.creature, lists(draft)["hp_path"].chosen) == (None, None, "")
    assert point(raider, ("hp_path", "system.leben.value")).creature.hp == 7
    assert draft_map(first_draft("any", ""), TAM, guess=True, hp_in_use="system.wounds.value").creature.hp == 10


def test_items_that_were_unticked_are_not_guessed_again():
    unarmed = point(TAM, text=point(TAM, ("attacks.weapon", "no")).file)
    assert played(unarmed, TAM).attacks == ()
    assert played(point(TAM, ("attacks.weapon", "yes"), text=unarmed.file), TAM) == played(point(TAM), TAM)


def test_one_line_of_a_bundled_map_is_corrected_and_put_back():
    fork = load("shadowdark/monster", {"system.attributes.ac": {"total": 13}})
    draft = point(fork, ("ac", "system.attributes.ac.total"), text=first_draft("shadowdark", ""))
    assert tomllib.loads(draft.file) == {"from": "shadowdark", "for": {"NPC": {"ac": "system.attributes.ac.total"}}}
    assert (played(draft, fork).ac, played(draft, fork).attacks) == (
        13,
        read_actor(fork, "shadowdark").reading.stats.attacks,
    )
    assert played(point(fork, ("ac", "kept"), text=draft.file), fork) == read_actor(fork, "shadowdark").reading.stats


@pytest.mark.parametrize(
    "text",
    [
        '# Ours\nHP_Path = "system.hitPoints.value"\n[for.Character]\nAC = 12 # flat\nmove = ["system.pace", 9]\n',
        'hp_path = "system.hitPoints.value"\nfor.character = {ac = 12, move = 9}\n',
        '{"hp_path": "system.hitPoints.value", "ac": 12, "move": 9}',
        "```toml\nhp_path: system.hitPoints.value\nac = 12\nmove = 9\n```",
    ],
)
def test_a_pick_changes_only_its_own_line_of_a_typed_map(text):
    assert lists(draft_map(text, TAM))["ac"].chosen == "kept"
    draft = draft_map(text, TAM, ("ac", "system.armorClass"))
    assert (played(draft, TAM).ac, played(draft, TAM).move, "# Ours" in draft.file) == (11, 9, "# Ours" in text)


def test_a_strangers_map_says_what_it_writes_in_our_words_even_with_no_token():
    text = loaded_map('name = "Hit points"\nhp_path = "system.coins" # hit points'.encode("utf-16"))
    for actor, value in ((TAM, "35"), (None, None)):
        target = draft_map(text, actor).target
        assert (target.name, target.value, target.doubtful) == ("Coins", value, True)
    assert not draft_map(KNAVE, None).target.doubtful


def test_a_mistake_is_marked_on_its_line_and_a_card_follows_the_picks():
    (remark,) = preview(draft_map(f"{KNAVE}cont = 2", TAM, guess=True), make_rule("classic"), False).remarks
    assert (remark.kind, remark.range.start.line) == ("mistake", KNAVE.count("\n"))
    card = preview(draft_map(KNAVE, WIGHT), make_rule("movement"), False).card
    assert (card.rows[0].attack, "Classic" in str(card)) == ("Claw", True)


@pytest.mark.parametrize("pick", [("ac", "system.gone"), ("luck", ""), ("hp_path", ""), ("ac.way", "99 * {}")])
def test_only_what_is_offered_can_be_picked(pick):
    with pytest.raises(Refusal, match="Pick again"):
        draft_map(KNAVE, TAM, pick)


@settings(max_examples=12, deadline=None)
@given(st.sampled_from(["unmapped/knave-character", "unmapped/homemade", "other/morkborg", "wwn/monster"]), st.data())
def test_any_picks_make_a_sound_map_that_shows_them(name, data):
    actor = load(name)
    draft = point(actor, text=first_draft(name.partition("/")[0], "Any"))
    for _ in range(5):
        offered = {key: [id for id, *_ in it.choices if id != "kept"] for key, it in lists(draft).items()}
        key = data.draw(st.sampled_from(sorted(offered | {it.name: 0 for it in draft.weapons})))
        draft = draft_map(draft.file, actor, (key, data.draw(st.sampled_from(offered.get(key, ["yes", "no"])))))
        assert draft.target, draft.problem
        assert "kept" not in [it.chosen for each, it in lists(draft).items() if each == key]


def test_an_awkward_value_at_any_place_in_an_actor():
    actor = load("unmapped/homemade")
    for number, (holder, key) in enumerate(list(places(actor))):
        original = holder[key]
        for holder[key] in AWKWARD[number % 9 :: 9]:
            draft = point(actor)
            assert draft.questions and (draft.creature or draft.problem)
        holder[key] = original
