"""What the rule editor is told after a keystroke."""

import pytest

from fistful.lab.trial import Sample, try_add_on, try_file
from fistful.rules import StatBlock, make_rule

SAMPLE = Sample(None, None, None, (), 1, 0)
RULE = """name = "Ours"
defense = "10 + @target.level"

[traits]
level = "required"

[[outcome]]
label = "Critical"
when = "@natural == 20"

[[outcome]]
label = "Hit"
when = "@margin > 0"
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "rest"),
    [
        ("@target.level", "@target.levle", 1, '@target.levle"'),
        ("@margin > 0", "@margin > > 0", 12, '> 0"'),
        ('label = "Hit"', 'label = "Hit" when', 11, 'label = "Hit" when'),
    ],
)
def test_a_mistake_is_pointed_at(old, new, line, rest):
    text = RULE.replace(old, new)
    place = try_file(text, SAMPLE).remarks[0].range.start
    assert (place.line, text.split("\n")[place.line][place.column :]) == (line, rest)


def test_sample_creatures_have_every_trait_and_the_first_card_is_a_hit():
    trial = try_file(RULE, SAMPLE)
    assert (trial.problem, trial.card.rows[0].hits, trial.odds[0].items[0].label) == (None, 1, "Chance to hit")


def test_each_outcome_and_step_has_its_chance_on_the_line_of_its_heading():
    chances = try_file(RULE, SAMPLE).chances
    assert [(it.line, it.label, it.chance) for it in chances] == [(6, "Critical", 0.05), (10, "Hit", 0.55)]
    add_on = 'name = "Fury"\n\n[[then]]\nlabel = "Fury"\nwhen = "@natural > 15"\ndamage = "@damage + 1"'
    chances = try_add_on(add_on, SAMPLE, make_rule("classic")).chances
    assert [(it.line, it.label, it.chance) for it in chances] == [(2, "Fury", 0.25)]


def test_a_mistake_in_a_ticked_add_on_has_no_place_in_the_base():
    (remark,) = try_file(RULE, SAMPLE, ['name = "Fury"\n\n[[then']).remarks
    assert "line 3" in remark.message and (remark.range, remark.fix) == (None, None)


def test_a_creature_that_lacks_a_trait_is_no_mistake_in_the_file():
    trial = try_file(RULE, Sample(None, StatBlock("Rat", 3), None, (), 1, 0))
    assert (trial.remarks, 'Rat has no "level"' in trial.problem) == ([], True)


@pytest.mark.parametrize(
    ("old", "new", "warnings"),
    [
        ("", "", []),
        ('when = "@margin > 0"', "", []),
        ('when = "@natural == 20"', "", ['"Critical" always happens']),
        ('label = "Hit"', 'label = "Graze"\nhit = false', ['"Graze" is a miss that does']),
        ('label = "Hit"', 'label = "Graze"\nhit = false\ndamage = 1', []),
    ],
)
def test_what_a_file_may_say_but_hardly_means_is_warned_of(old, new, warnings):
    trial = try_file(RULE.replace(old, new), SAMPLE)
    assert trial.card
    assert all(found.message.startswith(words) for found, words in zip(trial.remarks, warnings, strict=True))


@pytest.mark.parametrize("default", ['"required"', "0"])
def test_a_trait_that_is_nearly_the_one_which_the_rule_reads_is_named(default):
    rat = StatBlock("Rat", 3, traits={"levle": 5})
    trial = try_file(RULE.replace('"required"', default), Sample(None, rat, None, (), 1, 0))
    assert '"levle"' in (trial.problem or str(trial.odds))
    assert "Find a repair" not in str(trial.odds)
