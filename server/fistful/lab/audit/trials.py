"""One rule tried on every creature of a bestiary, against one hero."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.audit.bestiary import Skipped, steady
from fistful.lab.audit.hero import Speeds, hero_attack
from fistful.lab.duel_length import duel, is_steady, rounds_that_differ, simulated_duel
from fistful.lab.simulate.lineup import turn_strikes, with_pc
from fistful.rules import Rule, StatBlock, Strike
from fistful.rules.batch.batch import Batch
from fistful.rules.chances import ending
from fistful.rules.stats import Armor
from fistful.rules.totals import Total

# Under a rule that remembers, so many creatures each fight so many duels.
MOST_SIMULATED = 60
FIGHTS = 500


class Matchup(Struct, frozen=True):
    """The hero and one creature. `hit` is the hero's chance, and `taken` the creature's mean damage in each armor.

    `harms` is whether the hero can do it any damage, or wound it by a step. A `reason` is why a figure is missing.
    """

    name: str
    hit: Fraction | None
    harms: bool
    taken: dict[Armor, Fraction]
    reason: str | None


class Bout(Struct, frozen=True):
    """A duel's mean length, and the creature's threat: the mean damage that it does before the hero fells it.

    One that was simulated has a `margin`, and no threat.
    """

    rounds: float
    threat: float | None
    margin: float | None = None


class Flaws(Struct, frozen=True):
    """Creatures by name. `skipped` are those that the rule could not judge, in whole or in part.

    `judged` counts those that it could at least strike at. `unharmed` can be hit, but never for any damage.
    """

    judged: int
    unhittable: list[str]
    unharmed: list[str]
    armor_worse: dict[Armor, list[str]]
    unmissable: list[str]
    skipped: list[Skipped]

    @property
    def counts(self) -> tuple[int, int, int, int, int]:
        armor = sum(map(len, self.armor_worse.values()))
        return len(self.skipped), len(self.unhittable), len(self.unharmed), armor, len(self.unmissable)

    @property
    def faults(self) -> tuple[int, ...]:
        """From the worst kind down. Skipped creatures lead, or a rule could come first by judging nobody."""
        skipped, unhittable, unharmed, *others = self.counts
        return skipped - self.judged, unhittable + unharmed, *others

    def worse_than(self, other: "Flaws") -> bool:
        """In any one kind. A creature that could not be hit, and now is hit in vain, is no worse."""
        ours, theirs = ((*it.faults, len(it.unhittable), *map(len, it.armor_worse.values())) for it in (self, other))
        return any(after > before for after, before in zip(ours, theirs, strict=True))


class Trials:
    def __init__(self, hero: StatBlock, creatures: tuple[StatBlock, ...], speeds: Speeds) -> None:
        hero = steady(hero) if is_steady(hero_attack(hero)) else hero
        self._hero, self._creatures = with_pc(hero, True), [with_pc(steady(it), False) for it in creatures]
        self._armors = list(speeds)
        bare = replace(self._hero, shield=False, load="none", ac=None)
        outfits = [replace(bare, armor=armor, move=move) for armor, move in speeds.items()]
        turns = []
        for creature in self._creatures:
            turns += [[self._strike_at(creature)], *(turn_strikes(creature, it) for it in outfits)]
        self._strikes = Batch(turns)
        self._duels: dict[range, Batch] = {}
        self._flaws: dict[str, Flaws] = {}

    def matchups(self, rule: Rule) -> list[Matchup]:
        return [
            Matchup(
                it.name,
                hit=ours.hit if ours else None,
                harms=bool(ours and (ours.harms or self._wounds(rule, it, ours))),
                taken={armor: turn.mean for armor, turn in theirs.items()},
                reason=reason,
            )
            for it, ours, theirs, reason in self._meetings(rule)
        ]

    def flaws(self, rule: Rule) -> Flaws:
        """A search comes back to the same rule, above all to the one that it began with."""
        if rule.id not in self._flaws:
            self._flaws[rule.id] = self._find_flaws(rule)
        return self._flaws[rule.id]

    def _find_flaws(self, rule: Rule) -> Flaws:
        met = list(self._meetings(rule))
        # Under a rule with no roll to hit, nobody was meant to be missed.
        may_miss = rule.compares
        return Flaws(
            judged=sum(ours is not None for _, ours, _, _ in met),
            unhittable=[it.name for it, ours, _, _ in met if ours and not ours.can_hit],
            unharmed=[
                it.name
                for it, ours, _, _ in met
                if ours and ours.can_hit and not (ours.harms or self._wounds(rule, it, ours))
            ],
            armor_worse={
                armor: [it.name for it, _, theirs, _ in met if theirs and theirs[armor].does_more_than(theirs["none"])]
                for armor in self._armors
                if armor != "none"
            },
            unmissable=[it.name for it, ours, _, _ in met if may_miss and ours and not ours.can_miss],
            skipped=[Skipped(it.name, reason) for it, _, _, reason in met if reason],
        )

    def bouts(self, rule: Rule) -> list[Bout | None]:
        """For each creature. The hero, with his own stats, strikes first."""
        if rule.remembers:
            step = simulated_every(len(self._creatures))
            return [None if place % step else self._simulated(rule, it) for place, it in enumerate(self._creatures)]
        rounds = rounds_that_differ(rule)
        if rounds not in self._duels:
            pairs = [pair for it in self._creatures for pair in ((self._hero, it), (it, self._hero))]
            self._duels[rounds] = Batch([turn_strikes(*pair, number) for pair in pairs for number in rounds])
        odds = self._duels[rounds].under(rule)
        sides = [odds[start : start + len(rounds)] for start in range(0, len(odds), len(rounds))]
        return list(map(self._bout, self._creatures, sides[::2], sides[1::2]))

    def _strike_at(self, creature: StatBlock) -> Strike:
        return Strike(self._hero, self._hero.attack(), creature)

    def _wounds(self, rule: Rule, creature: StatBlock, ours: Total) -> bool:
        """With no odds, nobody can say that it never happens."""
        if not (labels := wounding_steps(rule)):
            return False
        with suppress(Refusal):
            return any(
                label in labels for label in ending(rule, [self._strike_at(creature)], ours.distribution()).steps
            )
        return True

    def _simulated(self, rule: Rule, creature: StatBlock) -> Bout | None:
        try:
            rounds, margin = simulated_duel(rule, self._hero, creature, FIGHTS)
        except Refusal:
            return None
        return Bout(rounds, None, margin)

    def _meetings(self, rule: Rule) -> Iterator[tuple[StatBlock, Total | None, dict[Armor, Total], str | None]]:
        """Each creature, the hero's strike, its turn at each armor, and why either is missing."""
        odds, width = self._strikes.under(rule), 1 + len(self._armors)
        for place, creature in enumerate(self._creatures):
            ours, *theirs = odds[place * width : (place + 1) * width]
            taken = {armor: it for armor, it in zip(self._armors, theirs, strict=True) if isinstance(it, Total)}
            hits, whole = ours if isinstance(ours, Total) else None, len(taken) == len(theirs)
            reason = None if hits and whole else next(it.message for it in (ours, *theirs) if isinstance(it, Refusal))
            yield creature, hits, taken if whole else {}, reason

    def _bout(self, creature: StatBlock, *sides: list[Total | Refusal]) -> Bout | None:
        try:
            ours, theirs = map(_while_changing, sides)
            first, second = (tuple([it.swings for it in side]) for side in (ours, theirs))
            fought = duel(first, self._hero.hp, second, creature.hp)
        except Refusal:
            return None
        return Bout(fought.rounds, sum([turns * it.rough_mean for turns, it in zip(fought.turns, theirs, strict=True)]))


def simulated_every(creatures: int) -> int:
    return -(-creatures // MOST_SIMULATED)


def wounding_steps(rule: Rule) -> list[str]:
    """Those that can bring a target down by something other than a swing's damage."""
    return [
        it.label
        for file in rule.engine.book.files
        for it in file.steps
        if "target" in it.hurt or (file.down and ("target" in it.set or "target" in it.add))
    ]


def _while_changing(rounds: list[Total | Refusal]) -> list[Total]:
    """One side's turns, up to the one that it then keeps making."""
    while len(rounds) > 1 and rounds[-1] is rounds[-2]:
        rounds.pop()
    for turn in rounds:
        if isinstance(turn, Refusal):
            raise turn.with_traceback(None)
    return cast(list[Total], rounds)
