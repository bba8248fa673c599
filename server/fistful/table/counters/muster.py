"""The creatures as a rule reads them, while the rows of one new card change them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.rules import Rule, State
from fistful.rules.standing import Standing
from fistful.rules.state import RESETS, Reset
from fistful.table.context import Context
from fistful.table.counters.tallies import changed, counted, tally
from fistful.table.events import Action, Consequence, Count, Patch, Row
from fistful.table.ledger import land
from fistful.table.state import Counters, Encounter, Health, World


def own_state(health: Health, counters: Counters) -> State:
    return State(health.hp, health.temp, tuple([(key, it) for key, it in counters.items() if it is not None]))


def state_after(state: State, changes: Sequence[Consequence], max_hp: int) -> State:
    health = Health(max_hp if state.hp is None else state.hp, state.temp)
    for it in changes:
        health = health if it.counter else health.shifted(it.amount, max_hp)
    after = own_state(health, changed(dict(state.counters), changes))
    return replace(after, side=state.side, allies_down=state.allies_down)


def standing_of(world: World, combatant_id: str, rule: Rule | None = None) -> Standing:
    it = world.combatants[combatant_id]
    return Standing(rule or world.rule, it.figure.played_stats, own_state(it.health, it.counters), world.round)


class Muster:
    """Each row sees what those before it leave, even while they wait for the GM."""

    def __init__(self, context: Context, rule: Rule | None = None, encounter: Encounter | None = None) -> None:
        self._context, self._combatants = context, context.world.combatants
        self._rule, self._encounter = rule or context.world.rule, encounter or context.world.encounter
        self.round = context.world.round
        self.rows: list[Row] = []
        self._health: dict[str, Health] = {}
        self._counters: dict[str, Counters] = {}
        self._counts: dict[str, list[Count]] = {}
        self._down: dict[str, bool] = {}

    def state(self, key: str) -> State:
        state = own_state(self._health_of(key), self._counters_of(key))
        if not self._rule.reads_sides or key not in self.party:
            return state
        allies = [other for other, side in self.party.items() if side == self.party[key] and other != key]
        return replace(state, side=len(allies) + 1, allies_down=sum(map(self.is_down, allies)))

    def standing(self, key: str) -> Standing:
        state = own_state(self._health_of(key), self._counters_of(key))
        return Standing(self._rule, self._combatants[key].figure.played_stats, state, self.round)

    def is_down(self, key: str) -> bool:
        if key not in self._down:
            self._down[key] = self._health_of(key).hp == 0
            # A creature that lacks a stat is told so when it strikes or is struck, and holds up nobody else.
            with suppress(Refusal):
                self._down[key] = self.standing(key).down
        return self._down[key]

    @cached_property
    def party(self) -> dict[str, bool]:
        """Everyone in the fight, and whether they are on the players' side."""
        keys = self._encounter.combatants if self._encounter else ()
        figures = {key: it.figure for key in keys if (it := self._combatants.get(key)) and not it.figure.left_out}
        # Before players are given their characters, the kind of sheet still tells the sides apart.
        owned = any(it.owners for it in figures.values())
        return {key: bool(it.owners) if owned else it.reading.character for key, it in figures.items()}

    def expire(self, reset: Reset, keys: Iterable[str] | None = None, sparing: Collection[str] = ()) -> None:
        """Puts back the counters that last so long: those of these combatants, or everyone's."""
        due = [name for name, it in self._rule.counters.items() if it.reset in RESETS[reset]]
        for key in (self._combatants if keys is None else keys) if due else ():
            if (counters := self._counters_of(key)) and key not in sparing:
                place = self._context.seq, len(self.rows)
                self._count(key, [Count(*place, name, expires=True) for name in due if name in counters], True)

    def add(self, row: Row) -> None:
        for it in row.consequences:
            key = row.asked.participant(it.who).combatant
            if it.counter:
                count = Count(self._context.seq, len(self.rows), it.counter, (it,))
                self._count(key, [count], row.aftermath.status == "applied")
            else:
                self._down.pop(key, None)
                self._health[key] = self._health_of(key).shifted(it.amount, self._combatants[key].max_hp)
        self.rows.append(row.becoming(down=self.is_down(row.target_id)) if self._rule.judges_standing else row)

    def foresee(self, old: Row, new: Row) -> None:
        """What a choice in an earlier row changes besides, which lands with that row."""
        more = Counter(new.consequences) - Counter(old.consequences)
        for it in more.elements():
            if it.counter and (key := new.asked.participant(it.who).now(self._context.world)):
                self._count(key, [Count(0, 0, it.counter, (it,))], False)

    def patch(self, card: Action | None = None) -> Patch:
        """All of it lands. With rows, they go on this card."""
        rows, changes = land(self._context, self.rows)
        tallies = {key: tally(self._context, key, counts) for key, counts in self._counts.items() if counts}
        return Patch(action=replace(card, rows=rows) if card and rows else None, changes=changes, tallies=tallies)

    def _count(self, key: str, counts: list[Count], lands: bool) -> None:
        self._counters[key] = counted(self._counters_of(key), counts)
        self._down.pop(key, None)
        if lands:
            self._counts.setdefault(key, []).extend(counts)

    def _health_of(self, key: str) -> Health:
        return self._health.get(key) or self._combatants[key].health

    def _counters_of(self, key: str) -> Counters:
        return self._counters.get(key, self._combatants[key].counters)
