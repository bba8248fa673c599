import random

import pytest

from fistful.dice import ScriptedDice, SeededDice, SystemDice
from fistful.errors import Refusal


def test_the_same_seed_gives_the_same_faces():
    assert SeededDice(1).roll(50, 6, "") == SeededDice(1).roll(50, 6, "") != SeededDice(2).roll(50, 6, "")


@pytest.mark.parametrize("dice", [SeededDice(1), SystemDice()], ids=["seeded", "system"])
def test_every_face_comes_up_and_no_other(dice):
    assert set(dice.roll(1000, 6, "")) == {1, 2, 3, 4, 5, 6}


def test_real_dice_leave_the_global_generator_alone():
    before = random.getstate()
    SystemDice().roll(10, 6, "")
    assert random.getstate() == before


def test_scripted_faces_come_in_order():
    dice = ScriptedDice([9, 5, 2])
    assert (dice.roll(1, 20, "attack"), dice.roll(2, 6, "damage")) == ((9,), (5, 2))
    dice.finish()


def test_too_few_faces_say_which_roll_needs_how_many():
    with pytest.raises(Refusal, match=r"1 given, and the damage roll \(3d6\) needs 2 more"):
        ScriptedDice([5]).roll(3, 6, "damage")


def test_faces_left_over_are_refused():
    dice = ScriptedDice([9, 5])
    dice.roll(1, 20, "attack")
    with pytest.raises(Refusal, match="2 given, and 1 rolled"):
        dice.finish()


@pytest.mark.parametrize("face", [0, 7])
def test_a_face_that_the_die_lacks_is_refused_by_its_place(face):
    with pytest.raises(Refusal, match=f"Face number 2 is {face}, but a d6 shows 1 to 6"):
        ScriptedDice([1, face]).roll(2, 6, "damage")
