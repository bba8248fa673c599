"""Who fights a simulated fight, and how."""

from collections import Counter
from typing import Literal

from msgspec import Struct
from msgspec.structs import force_setattr, replace

from fistful.errors import ErrorCode, Refusal
from fistful.rules import Attack, StatBlock, State, Strike
from fistful.rules.variant import routine_strikes

MAX_SIDE = 200
STALEMATE_ROUNDS = 100
# The latest round in which one strike can be tried.
MAX_ROUND = 10_000
# Enough for a win rate to within one point, and for a session's many encounters, about two.
FIGHTS = 10_000
FIGHTS_PER_ENCOUNTER = 2_000
# Fixed unless asked for, so that a change in the figures comes from a change in the question.
SEED = 1

Targets = Literal["focus", "spread"]
First = Literal["party", "foes", "random"]

_TARGETS: dict[Targets, str] = {"focus": "the first enemy still standing", "spread": "a random enemy still standing"}
_FIRST: dict[First, str] = {
    "party": "The party strikes first",
    "foes": "The foes strike first",
    "random": "Each round a coin decides which side strikes first",
}


class Tactics(Struct, frozen=True, forbid_unknown_fields=True):
    targets: Targets = "focus"
    first: First = "party"

    def __str__(self) -> str:
        return (
            f"{_FIRST[self.first]}. Each creature uses an attack with uses or a recharge when it can, and otherwise "
            f"its first attack or routine. Each swing goes to {_TARGETS[self.targets]}. Nobody flees or heals unless "
            f"the rule says so, and {STALEMATE_ROUNDS} rounds is a stalemate. Advantage, like any toggle, counts only "
            "where it is ticked."
        )


class Plan(Struct, frozen=True):
    fights: int = FIGHTS
    seed: int = SEED
    tactics: Tactics = Tactics()
    # Ticked for everyone.
    toggles: tuple[str, ...] = ()


class Fighter(Struct, frozen=True):
    """It starts with these hit points, and with each of the `counters` that is not at its start."""

    stats: StatBlock
    hp: int
    temp: int = 0
    counters: tuple[tuple[str, int], ...] = ()
    # What else its sheet says that it does.
    not_counted: tuple[str, ...] = ()

    @classmethod
    def unhurt(cls, stats: StatBlock, not_counted: tuple[str, ...] = ()) -> "Fighter":
        return cls(stats, stats.hp, not_counted=not_counted)

    def ticked(self, toggles: tuple[str, ...]) -> "Fighter":
        return replace(self, stats=replace(self.stats, toggles=self.stats.toggles + toggles)) if toggles else self

    @property
    def state(self) -> State:
        return State(self.hp, self.temp, self.counters)


class Lineup(Struct, frozen=True):
    """Each side acts, and under focus fire is attacked, in the order given. The party gets the trait `pc`."""

    party: tuple[Fighter, ...]
    foes: tuple[Fighter, ...]

    def __post_init__(self) -> None:
        for name, side in (("The party has", self.party), ("The foes have", self.foes)):
            if not side:
                raise Refusal(
                    ErrorCode.EMPTY_SIDE, f"{name} nobody who can fight. Give each side a creature that is up."
                )
            if len(side) > MAX_SIDE:
                raise Refusal(
                    ErrorCode.OVER_LIMIT, f"{name} {len(side):,} creatures, and the limit is {MAX_SIDE}. Use fewer."
                )
        for field, side in (("party", self.party), ("foes", self.foes)):
            force_setattr(self, field, tuple(replace(it, stats=with_pc(it.stats, field == "party")) for it in side))

    @property
    def fighters(self) -> tuple[Fighter, ...]:
        return self.party + self.foes

    def strikes(self) -> Counter[Strike]:
        """Every strike that could be made, counted once for each pair of creatures that could make it."""
        party, foes = (Counter(fighter.stats for fighter in side) for side in (self.party, self.foes))
        strikes = Counter[Strike]()
        for attackers, targets in ((party, foes), (foes, party)):
            for attacker in attackers:
                for target in targets:
                    for strike in (*limited_strikes(attacker, target), *turn_strikes(attacker, target)):
                        strikes[strike] += attackers[attacker] * targets[target]
        return strikes


def with_pc(stats: StatBlock, character: bool) -> StatBlock:
    """With the trait `pc`, as the table fills it in, unless the stats have their own."""
    return stats if "pc" in stats.traits else replace(stats, traits={"pc": int(character)} | stats.traits)


def turn_of(stats: StatBlock) -> tuple[Attack, ...]:
    """The attacks that it can make in every turn: the first that is not limited, with its routine."""
    free = tuple([it for it in stats.attacks if not is_limited(it)])
    return tuple([it for it in free if it.routine == free[0].routine]) if free and free[0].routine else free[:1]


def is_limited(attack: Attack) -> bool:
    return attack.uses is not None or attack.recharge is not None


def turn_strikes(attacker: StatBlock, target: StatBlock, round: int = 1) -> list[Strike]:
    return routine_strikes(attacker, turn_of(attacker), target, round=round)


def limited_strikes(attacker: StatBlock, target: StatBlock, round: int = 1) -> list[Strike]:
    """Each takes a whole turn. They come before its routine, whenever one is ready."""
    return [Strike(attacker, it, target, round=round) for it in attacker.attacks if is_limited(it)]
