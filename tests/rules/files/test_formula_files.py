from random import Random

import pytest

from fistful.dice import SeededDice
from fistful.errors import Refusal
from fistful.rules import bundled_rules, make_rule, odds, resolve
from fistful.rules.files import Place, place_of, write_formulas, write_rule
from fistful.sheets import read_creature
from tests.rules.formula.files import rule_of
from tests.rules.strikes import strike


@pytest.mark.parametrize(
    ("top", "outcome", "details", "says"),
    [
        ('defense = "10 + @target.mov"', "", {"field": "defense", "position": 5}, 'Did you mean "@target.move"?'),
        ("", 'when = "@margin >"', {"field": "outcome.1.when", "position": 9}, 'In "when" of outcome 1, at its end'),
        ('bonus = "@margin"', "", {"field": "bonus", "position": 0}, "Move this to an [[outcome]]"),
        ("", 'damage = "1 + @face"', {"field": "outcome.1.damage", "position": 4}, "Only each_die"),
        ('each_die = "@weapon"', "", {"field": "each_die", "position": 0}, "cannot roll @weapon"),
        ('through_armor = "@dex"', "", {"field": "through_armor", "position": 0}, "has no attacker"),
        ("", 'damage = "(@dice)d6"', {"field": "outcome.1.damage", "position": 1}, "cannot be rolled"),
        ('roll = "1 + 101d6"', "", {"field": "roll", "position": 4}, "at most 100 dice of 100 sides"),
        ('roll = "99d6 + 99d6"', 'damage = "99d6 + 9d6"', {"field": "outcome.1.damage", "position": 0}, "300 dice"),
        (f'roll = "{"1+" * 250}1"', "", {"field": "roll"}, "over 500 characters"),
        ("", '[[outcome]]\nlabel = "More"\n' * 20, {"field": "outcome"}, "at most 20 outcomes"),
        ("", 'bonus = "1"', {"field": "outcome.1"}, "belongs at the top"),
        ("[options]\nbonus = 2", "", {"field": "options.bonus"}, "belongs at the top"),
        ('[toggles]\nroll = "2d6"', "", {"field": "toggles.roll"}, "belongs at the top"),
        ("[options]\nrage = 1\n[traits]\nRage = 0", "", {"field": "traits.rage"}, "already declared in [options]"),
        ('[traits]\nlevel = "needed"', "", {"field": "traits.level"}, 'or "required"'),
        ("[options]\ncap = {value = 3, from = 5}", "", {"field": "options.cap"}, "not from 5 to 1,000"),
        ("", 'hit = "maybe"', {"field": "outcome.1.hit"}, "Use yes or no"),
        ('variant = "movement"', "", {}, "either a variant or outcomes"),
        ('when = "1"', "", {}, "put it below a line [[outcome]]"),
        ("", '[toggles]\nwhen = "@margin > 0"', {"field": "toggles.when"}, "put it below a line [[outcome]]"),
        ("", '[options]\ndamage = "@dice"', {"field": "options.damage"}, "put it below a line [[outcome]]"),
        ("[toggles]\nflank = true", "", {"line": 3}, 'Write flank = "Flank"'),
        ("[options]\nflank = true", "", {"field": "options.flank"}, "tick box under [toggles]"),
        ("", '[[outcome]]\nlabel = "Miss"\nhit = false', {"field": "outcome.2"}, "hit = false and damage = 0"),
        ("", '[[outcome]]\nlabel = "miss"\ndamage = 0', {"field": "outcome.2"}, "hit = false and damage = 0"),
    ],
)
def test_a_mistake_names_its_field_and_place_and_says_what_to_write(top, outcome, details, says):
    with pytest.raises(Refusal) as refused:
        rule_of(top, outcome)
    assert refused.value.message.startswith("rule.toml: ") and says in refused.value.message
    fixes = ("swap", "rename", "rewrite", "declare", "move")
    assert {key: it for key, it in refused.value.details.items() if key not in fixes} == details


@pytest.mark.parametrize(
    ("typed", "position", "says"),
    [
        ("@natural == 19 or 20", 18, "Write @natural >= 19."),
        ("@natural == 19-20", 12, "Write @natural >= 19."),
        ("@margin => 0", 8, "Write @margin >= 0"),
        ("@margin <> 0", 8, "Write @margin != 0"),
        ("true", 0, "yes is 1"),
        ("@attacker.dex", 0, "Write @dex:"),
        ("@target.level", 0, "put level = 0 below"),
        ("@traget.dex", 0, 'Did you mean "@target.dex"?'),
        ("@target.max_hp", 0, "That is the maximum, and @target.hp_left is what is left."),
        ("@target.luck", 0, "A stat is written as in"),
        ("@damage", 0, "write @weapon"),
        ("@prowessd6", 0, "(@prowess)d6"),
        ("@prowess d6", 9, "(@prowess)d6"),
        ("1d6 fire", 4, "1d6[fire]"),
        ("@weapon * 50%", 12, "@weapon * 0.5"),
    ],
)
def test_a_formula_written_as_it_is_spoken_is_told_what_to_write(typed, position, says):
    with pytest.raises(Refusal) as refused:
        rule_of(outcome=f'when = "{typed}"')
    assert says in refused.value.message and refused.value.details["position"] == position


@pytest.mark.parametrize(
    ("line", "says"), [('when = "@margin > 0', "quotation mark is never"), ("[[outcome]", "heading is never")]
)
def test_what_is_left_open_is_named(line, says):
    with pytest.raises(Refusal, match=says):
        rule_of(outcome=line)


def test_a_mistake_in_a_whole_outcome_is_placed_at_its_heading():
    text = 'name = "Ours"\n[[outcome]]\nlabel = "Hit"\n[[outcome]]\nwhen = "1"\n'
    with pytest.raises(Refusal) as refused:
        rule_of(text=text)
    assert place_of(refused.value, text) == Place(3, 0)


def test_formulas_with_no_outcome_are_told_to_add_one():
    with pytest.raises(Refusal, match=r"Add a line \[\[outcome\]\]"):
        rule_of(text='name = "Ours"\nroll = "3d6"')


def test_formulas_may_be_typed_as_loosely_as_a_stat_file():
    typed = "Name: Ours\nRoll = 3d6\nDefence = “@target.armour + 10”\n[[Outcomes]]\nLabel = Hit\nWhen = @margin >= 0\n"
    tidy = rule_of('roll = "3d6"\ndefense = "@target.armor + 10"', 'when = "@margin >= 0"')
    assert odds(rule_of(text=typed), strike()) == odds(tidy, strike())


def test_a_file_is_saved_with_its_comments_and_its_changed_options():
    text = make_rule("capped-movement").script.text
    assert write_rule(rule_of(text=text)) == text
    saved = write_rule(make_rule("capped-movement", {"cap": 12}, "Friday"))
    assert saved == text.replace("value = 16", "value = 12").replace("Capped movement", "Friday")


def test_a_file_laid_out_some_other_way_keeps_its_changed_options():
    rule = rule_of("options = {edge = 1}", 'damage = "@edge"').changed({"edge": 4})
    assert odds(rule_of(text=write_rule(rule)), strike()).damage.high == 4


def test_a_variant_written_out_leaves_out_what_is_off():
    assert "move" not in write_formulas(make_rule("classic"))
    assert "move" in write_formulas(make_rule("classic", {"faster": 1}))


def test_a_variant_written_out_takes_another_modifier():
    text = write_formulas(make_rule("classic")) + '[[modifier]]\nlabel = "fog"\nattack = -2\n'
    assert [modifier.label for modifier in rule_of(text=text).script.modifiers][-2:] == ["long range", "fog"]


def test_a_damaged_file_plays_or_is_refused():
    chance, played = Random(1), 0
    slips = ["", "", "@", "(", ")", '"', "[", "]", "=", "\n", "0", "-", "d", "x", "/", "99", ".", "{}", "[]", "true"]
    for _ in range(1_500):
        lines = [line for line in chance.choice(bundled_rules()).script.text.split("\n") if not line.startswith("#")]
        text = "\n".join(lines)
        place = chance.randrange(len(text))
        try:
            rule = rule_of(text=text[:place] + chance.choice(slips) + text[place + chance.randint(0, 4) :])
            resolve(rule, strike(), SeededDice(1))
            odds(rule, strike())
            played += 1
        except Refusal as refusal:
            assert refusal.message.isprintable() and "None" not in refusal.message
    assert 100 < played < 1_400


def test_traits_are_read_for_a_creature_and_its_attacks():
    text = (
        'name = "Bob"\nhp = 9\ntraits = {Level = "+3", prone = true}\n[[attacks]]\nname = "Axe"\ntraits = {shock = 2}'
    )
    stats = read_creature(text.encode(), "bob.toml").reading.stats
    assert (stats.traits, stats.attack().traits) == ({"level": 3, "prone": 1}, {"shock": 2})


@pytest.mark.parametrize(
    ("traits", "says"),
    [
        ("3", "cannot be"),
        ("{level = 1.5}", "whole number"),
        ('{"2nd" = 1}', "starting with a letter"),
        ("{dex = 1}", "is a stat"),
    ],
)
def test_a_wrong_trait_is_refused(traits, says):
    with pytest.raises(Refusal, match=says):
        read_creature(f'name = "Bob"\nhp = 9\ntraits = {traits}'.encode(), "bob.toml")


def test_a_variants_summary_is_written_out_only_with_its_own_options():
    assert "Speed keeps you" in write_formulas(make_rule("movement"))
    assert "Speed keeps you" not in write_formulas(make_rule("movement", {"defense": "agility"}))
