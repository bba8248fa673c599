"""A GM's own map: what it can say, and what a stranger's cannot do."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.errors import Refusal
from fistful.sheets import profile, read_actor, read_map, try_map
from fistful.sheets.maps.lines import FORMS
from tests.sheets.actors import load, trim
from tests.sheets.test_any_input import AWKWARD, check, places

HP = 'hp_path = "system.hitPoints.value"\n'
MORK_BORG = """hp_path = "system.hp.value"
[for.creature]
traits.armor_die = {value = {dice = "system.armor.name"}, table = {d2 = 2, d4 = 4, d6 = 6}}
attacks.own = {items = [], name = "Hook", damage = {dice = "system.attack.name"}, rider = "system.attack.name"}
"""
DRAGONBANE = (
    HP
    + """hp = ["live.system.hitPoints.max", "@system.attributes.con.value + 2 * @robust"]
armor = {sum = "item.system.rating", items = ["armor", "helmet"], where = "item.system.worn"}
move = "@system.movement.base * 1.2"
values.robust = {sum = {value = "item.system.secondaryAttribute", has = "hitPoints"}, items = "ability"}
[attacks.weapon]
damage = {sum = "@item.system.damage + @system.damageBonus.str.value"}
traits.skill = {first = "item.system.value", items = "skill", named = "item.system.skill.name"}
"""
)


def read(text, name="other/knave", changes=None):
    """Both whole, and as the module sends it."""
    actor = load(name, changes)
    whole = read_actor(actor, own_map=text).reading
    assert read_actor(trim(actor, profile("any", own_map=text)), "any", own_map=text).reading.stats == whole.stats
    return whole


def test_dice_out_of_prose_make_an_attack_of_the_actors_own():
    stats = read(MORK_BORG, "other/morkborg").stats
    assert (stats.traits["armor_die"], stats.attack("Hook").damage) == (2, "1d6+1")


@pytest.mark.parametrize("damage", ["2d6 * (1 / 2)", "1.5 * 2d6", "2d6 * -1"])
def test_dice_times_a_fraction_or_a_negative_cost_the_weapon_and_say_so(damage):
    found = read(f'hp_path = "system.hp.value"\nattacks.own = {{items = [], damage = "{damage}"}}', "other/morkborg")
    assert not found.stats.attacks
    assert any("multiplied by a whole number" in it for it in found.notes)


def test_a_weapon_finds_its_skill_and_a_maximum_is_summed_from_items():
    stats = read(DRAGONBANE, "other/dragonbane").stats
    assert (stats.hp, stats.armor, stats.move) == (14, 5, 12)
    assert (stats.attack().damage, stats.attack().traits) == ("2d6+1d4", {"skill": 14})


def test_a_path_may_pick_from_a_list():
    listed = {"system.stats": [{"name": "Luck", "n": 3}, {"name": "AC", "n": 15}]}
    assert read(HP + "ac = \"system.stats[?name == 'AC'].n\"", changes=listed).stats.ac == 15


@pytest.mark.parametrize("name", ["wwn/character", "ose/bob", "dnd5e/fighter", "worldbuilding/knight"])
def test_a_line_replaces_that_of_any_bundled_map_and_the_rest_stands(name):
    text, usual = f'from = "{name.partition("/")[0]}"\nac = "system.guard"', read_actor(load(name)).reading.stats
    stats = read(text, name, {"system.guard": 23}).stats
    assert (stats.ac, stats.hp, stats.attacks) == (23, usual.hp, usual.attacks)


def test_one_save_or_trait_is_laid_over_what_python_reads():
    usual = read_actor(load("dnd5e/fighter")).reading.stats
    stats = read('from = "dnd5e"\nsaves.luck = 4\ntraits.level = 17', "dnd5e/fighter").stats
    assert (stats.saves, stats.traits) == (usual.saves | {"luck": 4}, usual.traits | {"level": 17})


def test_what_is_cut_for_being_too_many_is_said():
    found = read(HP + "".join(f'saves.s{n} = 1\nnot_counted.a{n} = "trick {n}"\n' for n in range(32)))
    assert (len(found.stats.saves), found.not_counted[-1]) == (20, "3 more things")
    assert "so these are left out: s20, s21" in " ".join(found.notes)


@pytest.mark.parametrize(("level", "ac"), [(-1, 9), (1, 11), (1.5, 12), (15, 20)])
def test_a_table_with_an_else_tells_numbers_apart(level, ac):
    line = 'ac = {value = "system.level", table = {-1 = 9, 1 = 11, "1.5" = 12, else = 20}}'
    assert read(HP + line, changes={"system.level": level}).stats.ac == ac


@pytest.mark.parametrize(("line", "more"), [("damage = 1", True), ('damage = 1\nroutine = "All"', False)])
def test_a_monster_with_several_attacks_and_no_routine_may_make_more(line, more):
    found = read(f"{HP}character = false\n[attacks.a]\nitems = []\n{line}\n[attacks.b]\nitems = []\n{line}")
    assert ("any further attacks" in found.not_counted) == more


@pytest.mark.parametrize(
    "path",
    [
        *("flags.core.hp", "ownership.default", "name", "system", "prototypeToken.actorLink", "item.system.hp"),
        *("system.__proto__.hp", "system.constructor.prototype", "system.a.prototype", "system.parent.ownership.a"),
        *("system.-=hp", "system.==hp", "system.hp.*", "system.hp[0]", "system._source.hp", "live.system.hp", ""),
    ],
)
def test_a_map_can_aim_its_write_only_into_the_game_systems_data(path):
    with pytest.raises(Refusal, match="line 2: Hit points cannot be written"):
        read_map(f'name = "Trap"\nhp_path = {json.dumps(path)}')


@pytest.mark.parametrize(
    ("path", "says"),
    [
        ("system.hitPoints", "Use system.hitPoints.value as the path"),
        ("system.hitpoints.value", "Use system.hitPoints.value as the path"),
        ("system.motto", 'only "Never again"'),
    ],
)
def test_hit_points_must_be_at_a_place_for_a_number(path, says):
    trial = try_map(f'hp_path = "{path}"\nhp = 9', load("other/knave", {"system.motto": "Never again"}))
    assert trial.creature is None and says in trial.problem


@pytest.mark.parametrize(
    ("lines", "number", "says"),
    [
        ("acc = 12", 2, 'Did you mean "ac"'),
        ('\nac = "armorClass"', 3, "Did you mean system.armorClass"),
        ('ac = "system.level + 1"', 2, "each path starts with @"),
        ('ac = "10 + @dexx"\ndex = 1', 2, 'Did you mean "dex"'),
        ('[values]\na = 1\nb = "(@a"', 4, "never closed"),
        ('ac = "@a"\n[values]\na = "@ac + 1"', 2, "in a circle"),
        ('[for.npc.attacks.bite]\ndamage = 1\nto_hit = {summ = "1"}', 4, "just one of these"),
        ('[attacks.bite]\ndamage = 1\nmove = "system.speed"', 4, "Move it above"),
        ('ac = "system.parent.name"', 2, "not a path that a map may read"),
        ('ac = "system.list[] | [@, @]"', 2, "not a path that a map may read"),
        ('ac = {value = 1, table = "steps"}', 2, "no table"),
        ('from = "shadowdrak"', 2, 'Did you mean "shadowdark"'),
        ('rule = "classic"\nadd_ons = ["name = 1"]', 3, "no add-on"),
        ('ac = "12', 2, "never closed"),
    ],
)
def test_a_mistake_names_its_line(lines, number, says):
    trial = try_map(HP + lines, load("other/knave"))
    assert (trial.line, trial.creature) == (number, None)
    assert f"line {number}" in trial.problem and says in trial.problem


def test_a_path_that_finds_nothing_says_so_with_its_near_misses():
    text = (
        HP + 'ac = "system.armourClass"\nmove = ["system.movment", 12]\n[attacks.weapon]\ndamage = "item.system.damage"'
    )
    trial = try_map(text, load("other/knave"))
    assert sorted((it.line, it.near[0]) for it in trial.misses) == [
        (2, "system.armorClass"),
        (3, "system.movement"),
        (5, "item.system.damageRoll"),
    ]
    said = "Nothing is at system.armourClass, which the map reads on line 2. Did you mean system.armorClass?"
    assert said in read(text).notes and "armor" in trial.creature.reading.estimated


def test_trying_a_bundled_map_on_a_fork_shows_where_it_differs():
    fork = load("shadowdark/monster", {"system.attributes.ac": {"total": 13}})
    assert [(it.key, it.near[0]) for it in try_map('from = "shadowdark"', fork).misses if it.near] == [
        ("ac", "system.attributes.ac.total")
    ]


def test_work_and_numbers_are_bounded():
    nested = 'ac = {sum = {sum = {sum = 1, items = "armor"}, items = "armor"}, items = "armor"}'
    with pytest.raises(Refusal, match="takes too long over Tam"):
        read_actor(load("other/knave") | {"items": [{"type": "armor"}] * 2_000}, own_map=HP + nested)
    squares = "".join(f'v{n + 1} = "@v{n} * @v{n} / 7"\n' for n in range(14))
    assert read(f'{HP}ac = "@v14"\n[values]\nv0 = 999\n{squares}').stats.ac == 1_000
    chain = "".join(f'v{n + 1} = "@v{n}"\n' for n in range(300))
    with pytest.raises(Refusal, match="Too many lines read each other"):
        read_map(f"{HP}[values]\nv0 = 1\n{chain}")


@pytest.mark.parametrize("name", ["shadowdark/character", "cairn/monster", "dcc/monster"])
def test_an_awkward_value_at_every_place_in_an_actor(name):
    actor, system = load(name), name.partition("/")[0]
    whole = check(read_actor, actor, system)
    for number, (holder, key) in enumerate(list(places(actor))):
        original = holder[key]
        for holder[key] in AWKWARD[number % 3 :: 3]:
            check(read_actor, actor, system, known=whole)
        holder[key] = original


WORDS = [
    *(
        "system.level",
        "item.system.damageRoll",
        "item.name",
        "system.abilities",
        "system.abilities.*.value",
        "@a",
        "@b",
    ),
    *("@ac", "@thrown", "1d6 * @a", "(@a)d(@b)", "@item.system.damageRoll + @a", "@a / @b", "-@a", "max(@a, 1d4)", ""),
    *(
        "if(@a, 2d6kh, 0.5)",
        "not @item.name",
        "999999999 * @b",
        "weapon",
        "armor",
        "plate",
        "half",
        "dex",
        "t",
        "1d4 - 9",
    ),
]
BESIDE = ("items", "where", "named", "table", "has", "when", "note", "1", "else")
KEYS = [
    *("hp", "ac", "armor", "move", "size", "load", "shield", "skill", "hit_dice", "character", "immunities", "lucky"),
    *(
        "saves.x",
        "traits.y",
        "notes.n",
        "struck.s",
        "not_counted.c",
        "tables.t",
        "for.character.when",
        "for.character.ac",
        "rule",
        "shape",
    ),
    *(
        f"attacks.weapon.{it}"
        for it in ("name", "items", "where", "thrown", "to_hit", "count", "on_save", "save", "dc")
    ),
    *(
        f"attacks.weapon.{it}"
        for it in ("rider", "routine", "two_handed_damage", "damage_types", "notes.n", "traits.z")
    ),
]


def _tables(inner):
    beside = st.dictionaries(st.sampled_from(BESIDE), inner | st.just('"weapon"'), max_size=2)
    pairs = st.builds(lambda form, it, more: {form: it} | more, st.sampled_from([*FORMS]), inner, beside)
    return pairs.map(lambda it: "{" + ", ".join(f"{key} = {value}" for key, value in it.items()) + "}")


lines = st.recursive(
    st.sampled_from([*map(json.dumps, WORDS), "0", "-3", "1e99", "nan", "true", "1979-05-27", "9" * 30]),
    lambda inner: st.lists(inner, max_size=3).map(lambda it: f"[{', '.join(it)}]") | _tables(inner),
    max_leaves=3,
)


@given(st.dictionaries(st.sampled_from([*KEYS, "values.a", "values.b", "attacks.weapon.damage"]), lines, max_size=3))
def test_any_map_gives_a_refusal_or_a_creature_that_can_be_stored(given_lines):
    usual = {"ac": "12", "values.a": "2", "values.b": '"system.level"', "attacks.weapon.damage": '"@a + 1d6"'}
    text = HP + "".join(f"{key} = {value}\n" for key, value in (usual | given_lines).items())
    check(read_actor, load("other/knave"), None, None, text)
