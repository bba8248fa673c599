"""Rounds and turns: the counters that they reset, and the steps that are done by them."""

from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal, quoted
from fistful.rules.standing import tick
from fistful.rules.state import Clock
from fistful.rules.tray import Tray
from fistful.table.commands import SetRound
from fistful.table.context import Context
from fistful.table.counters.muster import Muster
from fistful.table.counters.tallies import consequence_of
from fistful.table.events import Aftermath, Asked, Patch, Rolled, Row, Wording
from fistful.table.state import Encounter

# With no combat tracker running, this long with no strike ends a fight.
LULL_MINUTES = 30


def before_an_attack(context: Context, muster: Muster) -> None:
    """Outside a combat, each attack is a round of its own."""
    if context.world.encounter is None:
        muster.expire("fight" if _after_a_lull(context) else "round")
        muster.expire("turn")


def _after_a_lull(context: Context) -> bool:
    struck_at = context.world.struck_at
    return not struck_at or context.at - struck_at > LULL_MINUTES * 60_000


def decide_end(context: Context) -> Patch | None:
    if context.world.encounter is None:
        return None
    muster = Muster(context)
    if context.world.rule.has_state:
        muster.expire("fight")
    return replace(muster.patch(), ends_encounter=True)


def decide_round(context: Context, command: SetRound) -> Patch | None:
    world = context.world
    known = [it for it in (*world.other_encounters, world.encounter) if it]
    old = next((it for it in known if it.id == command.encounter), None)
    combatants = (old.combatants if old else ()) if command.combatants is None else command.combatants
    if command.turn and command.turn not in combatants:
        raise Refusal(ErrorCode.BAD_REQUEST, f'The "turn" {quoted(command.turn)} is not among "combatants". Add it.')
    reached = max(old.reached, old.round) if old else 0
    new = Encounter(command.encounter, command.round, command.name, reached=max(reached, command.round))
    if not world.rule.has_state:
        # Its turns would only fill the log.
        return None if new == world.encounter else Patch(encounter=new)
    new = replace(new, combatants=tuple(dict.fromkeys(combatants)), turns=old.turns if old else ())
    ended = [it for it in known if it is not old and command.others is not None and it.id not in command.others]
    elsewhere = {key for it in known if it is not old and it not in ended for key in it.combatants} - set(combatants)
    clock = _Clock(context, command, new, elsewhere)
    # A combat that is begun after the first blows is the same fight, and its wounds go on bleeding.
    begun_late = not known and not _after_a_lull(context)
    if (old is None and not begun_late) or ended:
        clock.muster.expire("fight", sparing=elsewhere.union(old.combatants if old else ()))
    clock.muster.round = max(reached, 1)
    if command.round > reached:
        if old and reached:
            clock.end_round(old)
        clock.begin_round(command.round)
    if command.round == new.reached > 0 and command.turn:
        clock.begin_turn(command.turn)
    new = replace(new, turns=tuple(clock.turns))
    patch = clock.muster.patch(context.action("clock", f"Round {command.round}"))
    if new == world.encounter and not ended:
        return None
    return replace(patch, encounter=new, ended=tuple([it.id for it in ended]))


class _Clock:
    """`elsewhere` are in another combat, and keep its time."""

    def __init__(self, context: Context, command: SetRound, encounter: Encounter, elsewhere: set[str]) -> None:
        self._context, self._elsewhere = context, elsewhere
        self._tokens, self._hidden = command.tokens, set(command.hidden)
        self.muster, self.turns = Muster(context, encounter=encounter), list(encounter.turns)
        self._due = set() if context.world.settings.paused else {it.on for it in context.world.rule.steps}

    def begin_round(self, number: int) -> None:
        self.muster.round, self.turns = number, []
        self.muster.expire("round", sparing=self._elsewhere)
        for key in sorted(self.muster.party, key=lambda key: not self.muster.party[key]):
            self._tick("round", key)

    def begin_turn(self, key: str) -> None:
        if key in self.turns:
            return
        self._end_turn()
        self.turns.append(key)
        if key in self.muster.party:
            self.muster.expire("turn", [key])
            self._tick("turn", key)

    def end_round(self, old: Encounter) -> None:
        """With the turns that the tracker skipped, and those of whoever is not in it."""
        for key in old.combatants:
            self.begin_turn(key)
        self._end_turn()
        self.muster.expire("turn", sparing=self._elsewhere | set(self.turns))

    def _end_turn(self) -> None:
        if self.turns and self.turns[-1] in self.muster.party:
            self._tick("turn_end", self.turns[-1])

    def _tick(self, on: Clock, key: str) -> None:
        if on not in self._due:
            return
        context, muster, rule = self._context, self.muster, self._context.world.rule
        creature, stats = context.participant(key, self._tokens.get(key))
        state, tray = muster.state(key), Tray(context.dice)
        asked = Asked(replace(creature, hidden=creature.hidden or key in self._hidden), round=muster.round, on=on)
        try:
            ticked = tick(rule, on, stats, state, muster.round, tray)
            changes = [replace(it, who="target") for it in ticked.changes]
            consequences = tuple([consequence_of(rule, it, stats, muster.round) for it in changes])
        except Refusal as refusal:
            if refusal.code != ErrorCode.MISSING_STAT:
                raise
            # The tracker has moved on whatever is said here, so the GM is told and the others have their steps.
            wording = Wording(gm_caveats=(refusal.message,))
            muster.add(Row(asked, Rolled(tray.rolls(), wording=wording, states=(state, state))))
            return
        if ticked.steps:
            wording = Wording((ticked.parts,), steps=(ticked.steps,))
            rolled = Rolled(tray.rolls(), wording=wording, states=(state, state))
            muster.add(context.holding(Row(asked, rolled, Aftermath(consequences=consequences)), "public"))
