"""Deciding who is at the table."""

from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.sheets.reading import Reading
from fistful.table.commands import PutCombatant
from fistful.table.events import Change, Outcome, SheetSeen
from fistful.table.hand_edits import reconcile
from fistful.table.overrides import layers, overridden
from fistful.table.state import MAX_COMBATANTS, Figure, Health
from fistful.table.turn import Turn


def decide_put(turn: Turn, command: PutCombatant) -> Outcome | None:
    """None when the scribe sends a sheet that has not changed."""
    known = turn.world.combatants.get(command.combatant)
    figure = _figure(turn, command, known.figure if known else Figure(command.reading))
    if known is None:
        return _arrival(turn, command, figure)
    if command.sheet is None:
        return Outcome(figures={command.combatant: figure})
    outcome = reconcile(turn, command.combatant, command.sheet)
    if figure == known.figure:
        return outcome
    return replace(outcome or Outcome(), figures={command.combatant: figure})


def _figure(turn: Turn, command: PutCombatant, old: Figure) -> Figure:
    given = {field: getattr(command, field) for field in ("owners", "hidden", "tokens", "family")}
    figure = replace(
        old,
        reading=_keeping_maximum(command.reading, old.reading),
        **{field: value for field, value in given.items() if value is not None},
    )
    return overridden(figure, layers(turn.world.overrides, command.combatant, figure))


def _keeping_maximum(new: Reading, old: Reading) -> Reading:
    """A maximum that was estimated from current hit points must not sink with every wound."""
    if "hp" in new.estimated and old.stats.hp > new.stats.hp:
        return replace(new, stats=replace(new.stats, hp=old.stats.hp))
    return new


def _arrival(turn: Turn, command: PutCombatant, figure: Figure) -> Outcome:
    if len(turn.world.combatants) >= MAX_COMBATANTS:
        raise Refusal("over_limit", f"A world holds at most {MAX_COMBATANTS:,} combatants. Delete some old tokens.")
    sheet = command.sheet
    health = (sheet and sheet.health) or command.health or Health(figure.stats.hp)
    return Outcome(
        figures={command.combatant: figure},
        changes={command.combatant: Change(health)},
        seen=SheetSeen(command.combatant, sheet, turn.seq) if sheet else None,
    )
