"""Simulated fights against rolled ones, for rules and encounters that nobody would think to write."""

from contextlib import suppress
from random import Random

import pytest
from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.simulate.lineup import Fighter, Lineup, Plan, Tactics
from fistful.lab.simulate.simulation import simulate
from fistful.rules import Attack
from fistful.rules.arrays import tables
from fistful.rules.files import add_on_of, with_add_ons, write_rule
from tests.lab.rolled_fights import disagreements, roll_out
from tests.rules.test_generated_mixes import generated

CLOCKS = [
    'on = "round"\nwhen = "@side_down and 1d2 > 1"\nset.self.worn = 2',
    'on = "turn"\nwhen = "@worn"\nhurt.self = "1d2 - 1"',
    'on = "turn"\nwhen = "@hp_left == 0 and 1d4 == 1"\nheal.self = 2',
    'on = "turn_end"\nadd.self.worn = "1d2 - 1"',
    'when = "@hit and not @saved"\nadd.target.worn = 1',
    'when = "@downed"\nswing = "next"',
]
# So that no fight drags on.
FATIGUE = '[[then]]\nlabel = "Tires"\non = "round"\nhurt.self = "(@round > 3) * 1d4"'


def encounter(chance):
    rule, (strike, *_) = generated(chance)
    add_on = [
        'name = "Clock"',
        *chance.sample(['idle = "@worn == 2"', 'down = "@worn == 2"'], chance.random() < 0.6),
        "[counters]\nworn = " + chance.choice(["{max = 2}", '{max = 2, reset = "round"}', '{max = 2, reset = "turn"}']),
        *(f'[[then]]\nlabel = "Clock {at}"\n{it}' for at, it in enumerate(chance.sample(CLOCKS, 2))),
        FATIGUE,
    ]
    save = {"save": "breath", "on_save": chance.choice(["half", "none"]), "area": chance.randint(1, 3)}
    limited = [
        replace(strike.attack, name="Blast", count=1, uses=1, **save),
        Attack("Breath", damage="@hp_left", recharge=5, **save),
        Attack("Dart", damage="1d3", ranged=True, uses=2, recharge=3, save="breath", dc=21),
    ]

    def fighter():
        stats = chance.choice([strike.attacker, strike.target])
        attacks = (*stats.attacks, *chance.sample(limited, chance.choice([0, 0, 1, 2])))
        return Fighter(replace(stats, hp=6, attacks=attacks, saves={"breath": 11}), *chance.choice([(6, 0), (3, 1)]))

    lineup = Lineup(*(tuple(fighter() for _ in range(chance.randint(1, 3))) for _ in range(2)))
    tactics = Tactics(chance.choice(["focus", "spread"]), chance.choice(["party", "foes", "random"]))
    return with_add_ons(rule, [add_on_of("\n".join(add_on))]), lineup, tactics


def playable(chance):
    """A few rules cannot be counted at all."""
    while True:
        rule, lineup, tactics = encounter(chance)
        with suppress(Refusal):
            simulate(rule, lineup, Plan(1))
            return rule, lineup, tactics


@pytest.mark.parametrize("seed", range(6))
def test_simulated_fights_agree_with_rolled_ones_from_tables_and_taken_apart(seed, monkeypatch):
    rule, lineup, tactics = playable(Random(seed))
    rolled = roll_out(rule, lineup, tactics, 60)
    for patience in (tables._PATIENCE, -(10**9)):
        monkeypatch.setattr(tables, "_PATIENCE", patience)
        assert not disagreements(simulate(rule, lineup, Plan(2_000, 1, tactics)), rolled), write_rule(rule)
