"""Taking a step that a card offers, and taking it back. Both are corrections."""

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal, quoted
from fistful.table.combat.actions import corrected_action
from fistful.table.combat.redeciding import aimed_again, with_choices
from fistful.table.combat.revising import Revision
from fistful.table.combat.strikes import has_dealt_extras, must_be_able, roll_row
from fistful.table.commands import Choose
from fistful.table.context import Context
from fistful.table.counters.muster import Muster, standing_of
from fistful.table.events import Action, Chosen, Participant, Patch, Rolled, Row
from fistful.table.offers import Open, all_offers, caused_by


def decide_choose(context: Context, command: Choose) -> Patch:
    if not context.sender.gm:
        context.world.must_not_be_paused()
    card, found = _offer(context, command)
    _must_be_payable(context, card, found)
    revision, row = Revision(context, card), card.rows[found.strike]
    chosen = Chosen(context.seq, found.strike, found.swing, found.offer.step, found.offer.who)
    # A step that asks nobody has been done already, and offers only its swing.
    if not any(it.number == chosen.swing and chosen.step in it.steps for it in row.rolled.made):
        if not row.rolled.damage and has_dealt_extras(row.asked, card.rows):
            row = replace(row, asked=replace(row.asked, extras=()))
        new = with_choices(context, card, row, [*row.asked.choices, chosen])
        revision.put(found.strike, _held_as_before(context, card, row, new), "choose", step=chosen.step)
    if found.offer.next:
        place = caused_by(card.rows, chosen.strike, chosen.swing, chosen.step)
        new = _next_strike(context, command, card, chosen, None if place is None else card.rows[place], revision)
        revision.put(len(card.rows) if place is None else place, context.holding(new, card.visibility))
    return revision.patch()


def choice_at(context: Context, seq: int) -> Choose | None:
    known = 1 <= seq < context.seq and seq not in context.world.corrected
    command = context.past(seq).command if known else None
    return command if isinstance(command, Choose) else None


def decide_take_back(context: Context, choice: Choose, seq: int) -> Patch:
    """Undoes the `choose` that is event `seq`."""
    card = corrected_action(context.world, context.past, choice.event)
    revision = Revision(context, card)
    live = [(place, row) for place, row in enumerate(card.rows) if row.aftermath.status != "undone"]
    for place, row in live:
        if row.asked.cause and row.asked.cause.event == seq:
            revision.put(place, row.becoming(status="undone"), "undo")
        for taken in [it for it in row.asked.choices if it.event == seq]:
            new = with_choices(context, card, row, [it for it in row.asked.choices if it is not taken])
            revision.put(place, _held_as_before(context, card, row, new), "take_back", step=taken.step)
    if revision.rows == list(card.rows):
        raise Refusal(ErrorCode.ALREADY_UNDONE, "That choice no longer stands, so nothing changed.")
    return revision.patch()


def _offer(context: Context, command: Choose) -> tuple[Action, Open]:
    """A player gets the same answer for a card that is not theirs to see as for one that is not there."""
    world, sender = context.world, context.sender
    none = Refusal(
        ErrorCode.NOT_OFFERED, f"That card does not offer you {quoted(command.step)} now, so nothing changed."
    )
    try:
        card = corrected_action(world, context.past, command.event)
    except Refusal as refusal:
        raise refusal if sender.gm else none from None
    asked = command.step.casefold()
    fitting = (
        it
        for it in all_offers(card)
        if it.offer.step.casefold() == asked
        and command.strike in (None, it.strike)
        and command.swing in (None, it.swing)
        if sender.gm or (sender.user in it.chooser.owners and _is_shown(card, it, sender.user))
    )
    if (found := next(fitting, None)) is None:
        raise none
    if not sender.gm:
        sender.must_own(world, _present(context, found.chooser))
        if card.seq not in world.offered:
            raise Refusal(
                ErrorCode.NOT_OFFERED, f"It is too late for {quoted(found.offer.step)}. The GM can still take it."
            )
    return card, found


def _is_shown(card: Action, found: Open, user: str) -> bool:
    if card.visibility == "blind":
        return False
    return card.visibility == "public" or user == card.user or user in card.rows[found.strike].asked.target.owners


def _must_be_payable(context: Context, card: Action, found: Open) -> None:
    rule = context.rule_at(card.seq)
    for cost in [it for it in found.offer.costs if it.track]:
        assert cost.track
        payer = card.rows[found.strike].asked.participant(cost.who)
        key = _present(context, payer)
        if standing_of(context.world, key, rule).value(cost.track) - _owed(context, key, cost.track) < -cost.amount:
            name = payer.name if context.sender.controls(payer.owners) or not payer.hidden else "Something unseen"
            message = f"{name} has too little {rule.counters[cost.track].label} left for {quoted(found.offer.step)}."
            raise Refusal(ErrorCode.CANNOT_PAY, f"{message} The GM can set it in the creature's Fistful stats.")


def _owed(context: Context, combatant_id: str, counter: str) -> int:
    """What players' choices will take from a counter once the GM applies their rows."""
    world = context.world
    cards = [corrected_action(world, context.past, seq) for seq in world.offered if world.settings.confirm_damage]
    held = [row for card in cards for row in card.rows if row.aftermath.status == "held"]
    return -sum(
        min(it.amount, 0)
        for row in held
        for it in row.consequences
        if it.choice and (it.counter, it.how) == (counter, "add")
        if row.asked.participant(it.who).now(world) == combatant_id
    )


def _present(context: Context, participant: Participant) -> str:
    if (key := participant.now(context.world)) is None:
        raise Refusal(ErrorCode.UNKNOWN_COMBATANT, "That creature's token has been deleted, so nothing changed.")
    return key


def _held_as_before(context: Context, card: Action, old: Row, new: Row) -> Row:
    """Once the GM has let a row land, a choice in it waits for nobody."""
    if old.aftermath.landed or any(it.kind == "confirm" for it in old.aftermath.amendments):
        return new
    return context.holding(new.becoming(status="applied"), card.visibility)


def _next_strike(
    context: Context, command: Choose, card: Action, cause: Chosen, undone: Row | None, revision: Revision
) -> Row:
    """One swing, at the creatures as they are now. If it was made before and `undone`, it has the same dice."""
    first = card.rows[cause.strike].asked
    assert first.attacker
    attacker, rule = _present(context, first.attacker), context.rule_at(card.seq)
    if command.target is None or command.target in (attacker, first.target.now(context.world)):
        raise Refusal(ErrorCode.SAME_TARGET, f"{quoted(cause.step)} strikes at another enemy. Target one first.")
    target, stats = context.participant(command.target, command.target_token)
    muster = Muster(context, rule)
    must_be_able(context, muster.standing(attacker), first.attacker.name)
    if muster.is_down(command.target):
        raise Refusal(ErrorCode.DOWN, f"{target.name} is already down. Target another enemy.")
    muster.foresee(card.rows[cause.strike], revision.rows[cause.strike])
    # Cover was the other target's.
    modifiers = tuple([it for it in first.modifiers if not it.defense])
    asked = replace(
        first, target=target, modifiers=modifiers, count=1, off_hand=False, extras=(), choices=(), cause=cause
    )
    row = Row(asked, Rolled(states=(muster.state(attacker), muster.state(command.target))))
    return roll_row(rule, aimed_again(context, card, row, stats), context.dice, undone.rolled.rolls if undone else ())
