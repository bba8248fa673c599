import re
from pathlib import Path

import pytest

from fistful.errors import Refusal
from fistful.rules import Attack, Rule, StatBlock, make_rule, variants
from fistful.rules.files import read_rule, write_rule
from fistful.sheets import decode_text, read_creature, sample
from tests.sheets.actors import ACTORS

ZOE = StatBlock("Zoë", 14, move=6, dex=1, armor="platemail", shield=True, attacks=(Attack("Sword", damage="1d8"),))
TOML = """name = "Zoë"
hp = 14
move = 6
dex = 1
armor = "platemail"
shield = true
[[attacks]]
name = "Sword"
damage = "1d8"
"""
JSON = """{"name": "Zoë", "hp": 14, "move": 6, "dex": 1, "armor": "platemail", "shield": true,
"attacks": [{"name": "Sword", "damage": "1d8"}]}"""
BY_HAND = """Name: Zoë
HP = 14
Move = 6"   # in plate
Dex = +1
Armour = “Plate Mail”
Shield = Yes
[Attacks.Sword]
Damage = 1-8
"""


def stats(text: str) -> StatBlock:
    return read_creature(text.encode(), "zoe.toml").reading.stats


@pytest.mark.parametrize("text", [TOML, JSON], ids=["toml", "json"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(text, ending, encoding):
    saved = text.replace("\n", ending).encode(encoding)
    assert decode_text(saved, "zoe") == text
    creature = read_creature(saved, "zoe")
    assert (creature.reading.stats, creature.hp) == (ZOE, 14)


@pytest.mark.parametrize(
    "text",
    [
        BY_HAND,
        TOML.replace("[[attacks]]", "[attacks]"),
        f"```toml\n{TOML}```\n",
        "// Zoë's sheet\n" + JSON.replace("}]}", "},], // the end\n}"),
        re.sub('"([^"]*)"', r"“\1”", JSON),
        f'{{"stats": {JSON}, "notes": []}}',
    ],
    ids=["by hand", "one attack", "code fence", "comments and commas", "curly quotes", "printed by stats"],
)
def test_slips_with_only_one_meaning_are_read(text):
    assert stats(text) == ZOE


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('name = "Bob"\n[[attacks]]\nname = "Sword"\nhp = 14', "move this one above the first [[attacks]]"),
        ('name = "Bob"\nhp 14', 'zoe.toml, line 2, cannot be read: "hp 14"'),
        ('name = "Bob\nhp = 14', "line 1"),
        ("name = Bob hp = 14", "line 1"),
        ('name = "Bob"\nhp = 1\nhp = 2\n', "line 3"),
        ('{"name": "Bob",\n"hp": 14\n"move": 6}', "line 3"),
        ('{"name": "Bob", "hp": 1, "hp": 2}', '"hp" twice'),
        ('{"name": "Bob", "hp": NaN}', 'zoe.toml: "hp" cannot be "nan"'),
        (f"[{JSON}]", "holds a list"),
        ("# to do", "is empty"),
        ("\x89PNG\0\0\0\0\0\0", "not plain text"),
        pytest.param('{"name": ' + "[" * 100_000, "nested too deeply", id="deep JSON"),
        pytest.param("name = " + "[\n" * 5_000, "nested too deeply", id="deep TOML"),
        pytest.param('{"hp": ' + "9" * 5_000 + "}", "number too long", id="long number"),
        pytest.param("a" + ".a" * 500 + " = 1", "nested too deeply", id="dotted key"),
        pytest.param("#" * 2_001, "2,000 a line", id="long line"),
        pytest.param(" " * 10_000_001, "at most 10 MB", id="big file"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(text, says):
    with pytest.raises(Refusal, match=re.escape(says)):
        stats(text)


def test_a_file_that_starts_from_another_changes_a_save_under_any_spelling():
    changed = read_creature(b'from = "bob"\nsaves = {Wands = 3, Dexterity = 4}', "bob.toml", follow=sample)
    assert changed.reading.stats.saves == sample("bob").reading.stats.saves | {"wand": 3, "dex": 4}


def test_an_exported_actor_is_told_from_a_stat_file_by_its_shape():
    assert read_creature((ACTORS / "ose/troll.json").read_bytes(), "troll.txt").reading.stats.ac == 14


def test_the_example_in_the_manual_reads_with_no_notes():
    page = (Path(__file__).parents[3] / "docs/stats.md").read_text(encoding="utf-8")
    reading = read_creature(re.findall(r"```toml\n(.*?)```", page, re.DOTALL)[0].encode(), "stats.md").reading
    assert (reading.stats.name, len(reading.stats.attacks), reading.notes) == ("Bob", 2, ())


@pytest.mark.parametrize(
    "rule",
    [
        *(Rule(variant.id) for variant in variants()),
        make_rule("sized", {"armor": "none", "naturals": True, "max_to_hit": 0}, 'Zoë\'s "fair" rule'),
    ],
    ids=lambda rule: rule.title,
)
def test_a_saved_rule_reads_back_the_same(rule):
    assert read_rule(write_rule(rule).encode(), "rule.toml") == rule


def test_an_unset_option_stays_unset():
    saved = write_rule(Rule("movement", {"max_to_hit": None}))
    assert read_rule(saved.encode(), "rule.toml").all_options()["max_to_hit"] is None


def test_a_rule_may_be_typed_as_loosely_as_a_stat_file():
    typed = 'Name: Ours\nVariant = Movement\n[Options]\nDefence = Armour Class\nFaster = "+2"\nNaturals = y\n'
    options = {"defense": "armor_class", "faster": 2, "naturals": True}
    assert read_rule(typed.encode("utf-16"), "rule.toml") == Rule("movement", options, "Ours")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('name = "Ours"', 'needs "variant"'),
        ('variant = "movment"', 'Did you mean "movement"?'),
        ('variant = "movement"\nfaster = 2', "put it below a line [options]"),
        ('variant = "movement"\n[options]\nname = "Ours"', "move this one above it"),
        ('variant = "wilder"\n[options]\nfaster = 2', "Choose from: pool, ties."),
        ('variant = "movement"\n[options]\narmor = "soak"', "Choose from: per_die, cap, per_hit, none."),
        ('variant = "movement"\n[options]\nfaster = [2]', "from 0 to 20"),
    ],
)
def test_a_wrong_rule_is_refused_with_what_would_be_right(text, says):
    with pytest.raises(Refusal, match=f"^rule.toml: .*{re.escape(says)}"):
        read_rule(text.encode(), "rule.toml")
