"""Deciding healing, and damage that needs no hit."""

from msgspec.structs import replace

from fistful.dice import Formula, parse_formula
from fistful.errors import Refusal
from fistful.rules import find_variant
from fistful.rules.plain import roll_plain
from fistful.rules.rolling import Tray
from fistful.table.commands import Adjust
from fistful.table.events import Outcome, Row
from fistful.table.ledger import land
from fistful.table.turn import Turn


def decide_adjust(turn: Turn, command: Adjust) -> Outcome:
    target, stats = turn.party(command.combatant, command.token)
    formula, healing = _amount(command)
    rule, tray = turn.world.rule, Tray(turn.dice)
    through_armor = find_variant(rule.variant).through_armor
    if command.armor and not healing and through_armor:
        result = through_armor(formula, stats, rule.all_options(), tray)
        amount, parts = result.damage, result.parts
    else:
        amount, parts = roll_plain("Healing" if healing else "Damage", formula, tray)
    row = Row(target, rolls=tray.rolls(), damage=amount, healing=healing)
    rows, changes = land(turn, [replace(row, swings=(parts,)) if parts else row])
    return Outcome(action=turn.action("adjust", command.reason or "", rows, command.visibility), changes=changes)


def _amount(command: Adjust) -> tuple[Formula, bool]:
    """What to roll, and whether it heals."""
    match command.hp, command.damage, command.healing:
        case int(hp), None, None:
            return Formula(number=abs(hp)), hp > 0
        case None, str(damage), None:
            return parse_formula(damage), False
        case None, None, str(healing):
            return parse_formula(healing), True
    raise Refusal("bad_request", 'Give exactly one of "hp", "damage" and "healing".')
