"""The GM's own changes to counters: setting one, and a rest."""

from fistful.errors import ErrorCode, Refusal, quoted, suggest
from fistful.rules.parts import TARGET_HEALTH, Phrase, StepDone
from fistful.table.commands import Rest, SetCounter
from fistful.table.context import Context
from fistful.table.counters.muster import Muster, standing_of
from fistful.table.counters.tallies import tally
from fistful.table.events import Aftermath, Asked, Consequence, Count, Patch, Rolled, Row, Wording
from fistful.words import find_word


def decide_set_counter(context: Context, command: SetCounter) -> Patch | None:
    world = context.world
    if unplayable := world.unplayable:
        raise unplayable
    name, declared = world.combatant(command.combatant).figure.appearance().name, world.rule.counters
    if (counter := find_word(command.counter, declared)) is None:
        valid = suggest(command.counter, declared) if declared else "It has none."
        raise Refusal(ErrorCode.UNKNOWN_COUNTER, f"The rule in play has no counter {quoted(command.counter)}. {valid}")
    standing = standing_of(world, command.combatant)
    most = standing.most(counter)
    if not 0 <= command.value <= most:
        message = f"{name}'s {declared[counter].label} goes from 0 to {most}. Give a number in that range."
        raise Refusal(ErrorCode.OVER_LIMIT, message)
    if command.value == standing.value(counter):
        return None
    change = Consequence("target", counter, command.value, "set", standing.start(counter), most)
    return Patch(
        tallies={command.combatant: tally(context, command.combatant, [Count(context.seq, 0, counter, (change,))])}
    )


def decide_rest(context: Context, command: Rest) -> Patch | None:
    """On a card, so that it can be undone. None if nobody has anything to get back."""
    world, muster = context.world, Muster(context)
    if unplayable := world.unplayable:
        raise unplayable
    for key in dict.fromkeys(command.combatants):
        combatant = world.combatant(key)
        due = {
            name: it
            for name, it in world.rule.counters.items()
            if it.reset and combatant.counters.get(name) is not None
        }
        if not due or combatant.figure.left_out:
            continue
        standing = standing_of(world, key)
        phrases = [
            Phrase(it.worded(old, new, standing.most(name)), "target", 0 if it.status else TARGET_HEALTH, counter=True)
            for name, it in due.items()
            if (old := standing.value(name)) != (new := standing.start(name))
        ]
        wording, state = Wording(steps=((StepDone("", tuple(phrases)),),) if phrases else ()), muster.state(key)
        rolled = Rolled(wording=wording, states=(state, state))
        resets = tuple([Consequence("target", name, 0, "reset", standing.start(name)) for name in due])
        muster.add(Row(Asked(context.participant(key, None)[0]), rolled, Aftermath(consequences=resets)))
    return muster.patch(context.action("rest", "Rest")) if muster.rows else None
