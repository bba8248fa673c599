"""Formulas, dice sources and exact distributions. The names listed here are public."""

from fistful.dice.distribution import Distribution
from fistful.dice.formula import DiceTerm, Formula, parse_formula
from fistful.dice.sources import Dice, ScriptedDice, SeededDice, SystemDice

__all__ = [
    "Dice",
    "DiceTerm",
    "Distribution",
    "Formula",
    "ScriptedDice",
    "SeededDice",
    "SystemDice",
    "parse_formula",
]
