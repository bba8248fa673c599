"""From a command to an event, or a refusal. Nothing here changes the world: `apply` does that."""

from typing import assert_never

from msgspec import ValidationError, convert, to_builtins
from msgspec.structs import replace

from fistful.dice import Dice
from fistful.errors import Refusal
from fistful.rules import find_variant, make_rule
from fistful.rules.options import describe
from fistful.table import commands
from fistful.table.adjustments import decide_adjust
from fistful.table.combatants import decide_put
from fistful.table.corrections import decide_correction
from fistful.table.events import Event, Outcome
from fistful.table.hand_edits import reconcile
from fistful.table.overrides import decide_overrides, decide_two_weapons
from fistful.table.state import Encounter, Settings
from fistful.table.strikes import decide_attack
from fistful.table.turn import Turn


class _WatchedDice:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self.faces: list[int] = []

    def roll(self, count: int, sides: int, purpose: str) -> tuple[int, ...]:
        faces = self._dice.roll(count, sides, purpose)
        self.faces += faces
        return faces


def decide(turn: Turn, command: commands.Command) -> Event | None:
    """None when the scribe reports something that the world already knows."""
    turn.sender.must_be_allowed(command.type)
    dice = _WatchedDice(turn.dice)
    outcome = _outcome(replace(turn, dice=dice), command)
    if outcome is None:
        return None
    sender = turn.sender
    return Event(
        turn.seq, turn.id, turn.at, sender.user, sender.gm, command, turn.world.rule, tuple(dice.faces), outcome
    )


def _outcome(turn: Turn, command: commands.Command) -> Outcome | None:
    match command:
        case commands.MakeAttack():
            return decide_attack(turn, command)
        case commands.Adjust():
            return decide_adjust(turn, command)
        case commands.Undo() | commands.Confirm() | commands.SetDamage() | commands.Retarget():
            return decide_correction(turn, command)
        case commands.PutCombatant():
            return decide_put(turn, command)
        case commands.ReportSheet():
            return reconcile(turn, command.combatant, command.sheet, command.crossed)
        case commands.RemoveCombatant():
            turn.world.combatant(command.combatant)
            return Outcome(removed=command.combatant)
        case commands.SetOverrides():
            return decide_overrides(turn, command)
        case commands.SetTwoWeapons():
            return decide_two_weapons(turn, command)
        case commands.SetRule():
            return _new_rule(turn, command)
        case commands.SetSettings():
            return _new_settings(turn, command)
        case commands.SetRoster():
            return Outcome(names=command.names)
        case commands.SetRound():
            encounter = Encounter(command.encounter, command.round, command.name)
            return None if encounter == turn.world.encounter else Outcome(encounter=encounter)
        case commands.EndEncounter():
            return Outcome(ends_encounter=True) if turn.world.encounter else None
        case commands.ApproveGm() | commands.RevokeBrowser() | commands.ReadmitBrowser():
            # Credentials are kept beside the log. The event records who changed them, and when.
            return Outcome()
    assert_never(command)


def _new_rule(turn: Turn, command: commands.SetRule) -> Outcome:
    rule = make_rule(command.variant, command.options, command.name)
    variant = find_variant(rule.variant)
    changed = [describe(variant.options[name], value) for name, value in rule.options.items()]
    return Outcome(rule=rule, action=turn.action("rule", rule.title, notes=(variant.summary, *changed)))


def _new_settings(turn: Turn, command: commands.SetSettings) -> Outcome:
    try:
        return Outcome(settings=convert(to_builtins(turn.world.settings) | command.settings, Settings))
    except ValidationError as error:
        valid = ", ".join(Settings.__struct_fields__)
        raise Refusal("bad_request", f"{error}. The settings are: {valid}.") from None
