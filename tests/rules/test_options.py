import pytest

from fistful.errors import Refusal
from fistful.rules import Rule, find_variant, make_rule, register
from fistful.rules.options import describe


@pytest.mark.parametrize(
    ("variant", "row"),
    [
        ("movement", ("movement", 0, 0, "per_die", "defender", False, True)),
        ("sized", ("sized", 0, 0, "per_die", "defender", False, True)),
        ("agility", ("agility", 0, 0, "per_die", "defender", False, True)),
        ("comparison", ("flat", 1, 1, "cap", "defender", False, True)),
        ("tactical", ("armor_class", 2, 0, "none", "attacker", True, False)),
        ("classic", ("armor_class", 0, 0, "none", "attacker", True, False)),
    ],
)
def test_each_d20_variant_is_a_preset_of_the_same_options(variant, row):
    names = ("defense", "faster", "nimbler", "armor", "ties", "naturals", "offhand")
    assert Rule(variant).all_options() == {"base": 10, "max_to_hit": None, **dict(zip(names, row, strict=True))}


def test_options_may_be_written_as_people_type_them():
    typed = {"Defence": "Armour Class", "naturals": "Yes", "faster": "+2", "max-to-hit": 3.0}
    options = {"defense": "armor_class", "naturals": True, "faster": 2, "max_to_hit": 3}
    assert make_rule(" Movement ", typed) == Rule("movement", options)


def test_a_rule_holds_only_what_differs_from_its_variant():
    house = make_rule("classic", {"ties": "attacker", "max_to_hit": 3})
    assert (house.options, house.title) == ({"max_to_hit": 3}, "Classic (house rule)")
    assert house.changed({"max_to_hit": "none"}).title == "Classic"
    assert make_rule("classic", name="Friday").title == "Friday"


@pytest.mark.parametrize(
    ("variant", "options", "words"),
    [
        ("wildr", {}, 'Did you mean "wilder"'),
        ("wilder", {"armor": "cap"}, "Choose from: pool, ties"),
        ("wilder", {"ties": "attacker"}, "Choose from: defender, reroll"),
        ("classic", {"armor": None}, "Choose from: per_die, cap, per_hit, none"),
        ("classic", {"faster": 21}, "a whole number from 0 to 20"),
        ("classic", {"faster": 1.5}, "a whole number"),
        ("classic", {"faster": True}, "a whole number"),
        ("classic", {"faster": None}, "a whole number"),
        ("classic", {"max_to_hit": "lots"}, 'or "none"'),
        ("classic", {"naturals": "maybe"}, "Use true or false"),
        ("classic", {"armor": "cap", "Armour": "none"}, "given twice"),
    ],
)
def test_a_wrong_variant_option_or_value_is_refused_with_the_valid_ones(variant, options, words):
    with pytest.raises(Refusal, match=words):
        make_rule(variant, options)


def test_a_setting_is_described_in_a_gms_words():
    options = find_variant("classic").options
    assert describe(options["ties"], "attacker") == "Ties: A tie hits"
    assert describe(options["naturals"], False) == "Natural 1 and 20: off"
    assert describe(options["max_to_hit"], None) == "Highest attack bonus: unset"


def test_an_id_cannot_be_registered_twice():
    with pytest.raises(ValueError, match="already registered"):
        register(find_variant("classic"))
