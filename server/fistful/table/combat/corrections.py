"""Deciding the GM's corrections to a card. Nothing is edited: each is a new event."""

from collections.abc import Sequence
from itertools import dropwhile

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.rules import State
from fistful.table.combat.actions import corrected_action
from fistful.table.combat.redeciding import aimed_again, as_ruled, dealing, figure_of, with_damage
from fistful.table.combat.revising import Revision
from fistful.table.combat.strikes import attacker_as_found, has_dealt_extras, roll_row
from fistful.table.commands import Confirm, Correction, Retarget, SetDamage, Undo
from fistful.table.context import Context
from fistful.table.counters.muster import Muster, state_after
from fistful.table.events import Action, Participant, Patch, Rolled, Row


def decide_correction(context: Context, command: Correction) -> Patch:
    card = corrected_action(context.world, context.past, command.event)
    revision = Revision(context, card)
    muster = Muster(context, context.rule_at(card.seq) if isinstance(command, Retarget) else None)
    for place in _chosen_rows(context, card, command):
        row = card.rows[place]
        match command:
            case Undo():
                revision.put(place, row.becoming(status="undone"), "undo")
            case Confirm():
                revision.put(place, row.becoming(status="applied"), "confirm")
            case SetDamage():
                new = dealing(context, card, with_damage(row, command.damage))
                revision.put(place, new, "set_damage", damage=command.damage, rolled=row.rolled.damage)
            case Retarget():
                others = [it for at, it in enumerate(revision.rows) if at != place]
                asked = replace(row.asked, extras=()) if has_dealt_extras(row.asked, others) else row.asked
                new = _retargeted(context, command, card, replace(row, asked=asked), revision.rows[:place], muster)
                # The next strike that is moved finds the target as this one leaves it.
                muster.add(new.becoming(consequences=tuple([it for it in new.consequences if it.who == "target"])))
                revision.put(place, new, "retarget", old_target=row.asked.target)
    return revision.patch()


def _chosen_rows(context: Context, action: Action, command: Correction) -> list[int]:
    """The named row, or else every row that the correction can act on."""
    count = len(action.rows)
    if not count:
        raise Refusal(ErrorCode.UNKNOWN_EVENT, f"Event {action.seq} changed the rule. Set the old rule again instead.")
    if isinstance(command, SetDamage) and action.kind in ("clock", "rest"):
        raise Refusal(
            ErrorCode.NOT_A_STRIKE, "That card has no damage of its own to change. Undo it, or use Heal or harm."
        )
    if command.strike is not None and command.strike >= count:
        raise Refusal(
            ErrorCode.UNKNOWN_STRIKE, f"Event {action.seq} has no strike {command.strike}. Use 0 to {count - 1}."
        )
    named = range(count) if command.strike is None else [command.strike]
    chosen = [place for place in named if action.rows[place].aftermath.status != "undone"]
    if not chosen:
        raise Refusal(ErrorCode.ALREADY_UNDONE, "That is already undone, so nothing changed.")
    if isinstance(command, Confirm):
        chosen = [place for place in chosen if action.rows[place].aftermath.status == "held"]
        if not chosen:
            raise Refusal(ErrorCode.ALREADY_APPLIED, "That is already applied, so nothing changed.")
    if isinstance(command, Retarget):
        chosen = [place for place in chosen if action.rows[place].asked.target.now(context.world) != command.target]
        # A strike at the next enemy was never meant for the first.
        chosen = [place for place in chosen if command.strike is not None or not action.rows[place].asked.cause]
        if not chosen:
            raise Refusal(ErrorCode.SAME_TARGET, "That is already the target. Target another token first.")
    if isinstance(command, SetDamage) and command.damage in ("resisted", "unresisted"):
        chosen = [place for place in chosen if action.rows[place].if_set_to(str(command.damage)) is not None]
        if not chosen:
            left = "left to apply" if command.damage == "resisted" else "to take back"
            raise Refusal(ErrorCode.ALREADY_APPLIED, f"There is no resistance {left}, so nothing changed.")
    if isinstance(command, SetDamage) and isinstance(command.damage, int) and len(chosen) > 1:
        raise Refusal(ErrorCode.UNKNOWN_STRIKE, f'Event {action.seq} has {count} strikes. Name one with "strike".')
    return chosen


def _retargeted(
    context: Context, command: Retarget, card: Action, row: Row, earlier: Sequence[Row], muster: Muster
) -> Row:
    """The same dice, attacker and rule as at the time, against the new target as it is now. Nobody has chosen yet."""
    attacker, rule = row.asked.attacker, context.rule_at(card.seq)
    if attacker is None:
        raise Refusal(ErrorCode.NOT_A_STRIKE, "Only a strike can be moved. Undo this, and adjust the other token.")
    if command.target == attacker.now(context.world):
        raise Refusal(ErrorCode.OWN_TARGET, f"{attacker.name} made this strike. Target another token first.")
    target, stats = context.participant(command.target, command.target_token)
    states = row.rolled.states
    if rule.has_state:
        own = _attacker_after(context, attacker, [row] if row.asked.cause else [*earlier, row])
        states = attacker_as_found(row.asked, states[0], own), muster.state(command.target)
    aimed = aimed_again(context, card, Row(replace(row.asked, target=target, choices=()), Rolled(states=states)), stats)
    moved = roll_row(rule, aimed, context.dice, row.rolled.rolls)
    if moved.rolled.hits or moved.rolled.damage or (row.amount and not row.rolled.hits):
        # What the GM ruled of one target's resistances says nothing of another's.
        moved = dealing(
            context, card, as_ruled(moved, [it for it in row.aftermath.amendments if it.damage != "unresisted"])
        )
    moved = moved.becoming(landings=tuple([it for it in row.aftermath.landings if it.who == "self"]))
    return moved if row.aftermath.landed else context.holding(moved, card.visibility)


def _attacker_after(context: Context, attacker: Participant, rows: Sequence[Row]) -> State:
    """As the last of these rows finds it: from how its first strike did, through what the others have become."""
    rows = list(dropwhile(lambda it: it.asked.attacker != attacker, rows))
    live = [it for it in rows[:-1] if it.aftermath.status != "undone"]
    changes = [change for it in live for change in it.consequences_for(attacker.combatant)]
    return state_after(rows[0].rolled.states[0], changes, figure_of(context, attacker).stats.hp)
