"""Moving a strike to another target keeps its faces, and rolls only dice that are newly needed."""

from fistful.dice import ScriptedDice
from fistful.rules import Rule, resolve
from tests.rules.strikes import creature, play, strike

PLATE, LEATHER, HORSE = creature(move=6, armor="plate"), creature(move=9, armor="leather"), creature(move=24)


def moved(variant, earlier, strike, new_faces=()):
    dice = ScriptedDice(new_faces)
    result = resolve(Rule(variant), strike, dice, earlier.rolls)
    dice.finish()
    return result


def test_the_same_faces_give_new_sums():
    first = play("movement", strike(PLATE), [15, 6])
    assert (first.damage, moved("movement", first, strike(LEATHER)).damage) == (2, 5)


def test_a_miss_that_becomes_a_hit_rolls_only_its_damage_and_other_swings_keep_theirs():
    first = play("movement", strike(LEATHER, count=2), [8, 15, 5])
    second = moved("movement", first, strike(PLATE, count=2), [6])
    assert [(roll.swing, roll.faces) for roll in second.rolls] == [(0, (8,)), (0, (6,)), (1, (15,)), (1, (5,))]


def test_moving_away_and_back_cannot_reroll_damage():
    first = play("movement", strike(LEATHER, damage="1d6+1d6"), [15, 1, 6])
    away = moved("movement", first, strike(HORSE, damage="1d6+1d6"))
    assert away.hits == 0
    assert moved("movement", away, strike(LEATHER, damage="1d6+1d6")) == first


def test_a_bigger_pool_adds_dice_and_a_smaller_one_sets_the_last_aside():
    first = play("wilder", strike(creature(guard=2)), [5, 1, 2])
    bigger = moved("wilder", first, strike(creature(guard=3)), [6])
    smaller = moved("wilder", bigger, strike(creature(guard=1)))
    assert [result.hits for result in (first, bigger, smaller)] == [1, 0, 1]
    assert moved("wilder", smaller, strike(creature(guard=3))) == bigger
